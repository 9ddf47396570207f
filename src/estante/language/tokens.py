"""The token table: one row for each word, with the same columns and labels in every language."""

from collections.abc import Callable, Sequence, Set
from functools import partial
from itertools import groupby
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from estante.collection.layers import Batch, Layer
from estante.language.mixture import by_language, model_version, shard_variants
from estante.language.models import Language

if TYPE_CHECKING:
    from estante.collection.table import LayerTable
    from estante.language.parsing.rows import Rows

#: Raised whenever a text would get other rows.
VERSION = 2


def token_layer(language: Language) -> Layer:
    """The layer of words. Offsets count characters of the text as given; `head` counts a document's rows.

    Its columns are doc, sentence, start, end, form, lemma, pos, gender, number, feats, dep and head.
    """
    version = f"{VERSION}-{language.model_name()}"
    variants, lacking = shard_variants(language, model_version)
    return Layer("tokens", version, _parser(language, lacking), "language.parsing", 8.0, variants=variants)


def parse_texts(language: Language, texts: Sequence[str]) -> "LayerTable":
    """The layer's rows for texts that are in no collection. `doc` is a text's index."""
    return _parser(language)(Batch.of_texts(texts))


def no_rows() -> "LayerTable":
    from estante.language.parsing.rows import Rows

    return Rows.empty().table()


def _parser(language: Language, lacking: Set[str] = frozenset()) -> "Callable[[Batch], LayerTable]":
    computes = {x.code: partial(_compute, x) for x in language.each() if x.code not in lacking}
    return partial(by_language, computes, language)


def _compute(language: Language, batch: Batch) -> "LayerTable":
    from estante.collection.table import concat
    from estante.language.parsing.rows import from_analyses

    tables, documents = [], zip(batch.keys, batch.texts, batch.analyses, strict=True)
    for raw, group in groupby(documents, key=lambda document: document[2] is None):
        keys, texts, analyses = zip(*group, strict=True)
        if rows := _parsed(language, keys, texts) if raw else from_analyses(keys, analyses):
            tables.append(rows.table())
    return concat(tables or [no_rows()])


def _parsed(language: Language, keys: Sequence[int], texts: Sequence[str]) -> "Rows | None":
    from estante.language.parsing.passages import passages
    from estante.language.parsing.pipeline import pipeline_for

    pipeline = pipeline_for(language)
    found = [
        (words, key)
        for key, text in zip(keys, texts, strict=True)
        for passage in passages(text, language.code)
        if (words := pipeline.splitter.words(passage))
    ]
    if not found:
        return None
    rows = pipeline.parse(*zip(*found, strict=True))
    convert = language.profile.to_universal
    return resolve_name(convert)(rows, pipeline) if convert else rows
