"""The token table: one row for each word, with the same columns and labels in both languages."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import groupby
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from estante.collection.layers import Batch, Layer
from estante.language.models import Language

if TYPE_CHECKING:
    import pyarrow as pa

    from estante.language.parsing.rows import Rows

#: Raised whenever a text would get other rows.
VERSION = 1


def token_layer(language: Language) -> Layer:
    """The layer of words. Offsets count characters of the text as given; `head` counts a document's rows.

    Its columns are doc, sentence, start, end, form, lemma, pos, gender, number, feats, dep and head.
    """
    version = f"{VERSION}-{language.model_name()}"
    return Layer("tokens", version, partial(_compute, language), doing="language.parsing", cost=8.0)


def parse_texts(language: Language, texts: Iterable[str]) -> "pa.Table":
    """The token table of texts that are in no collection; `doc` is each text's index."""
    texts = list(texts)
    return _compute(language, Batch(range(len(texts)), texts, [None] * len(texts), {}))


def _compute(language: Language, batch: Batch) -> "pa.Table":
    import pyarrow as pa

    from estante.language.parsing.rows import SCHEMA

    tables = [rows.table() for rows in _rows(language, batch)]
    return (
        pa.concat_tables(tables or [pa.Table.from_batches([], SCHEMA)]).unify_dictionaries().combine_chunks()
    )


def _rows(language: Language, batch: Batch) -> "Iterator[Rows]":
    from estante.language.parsing.rows import from_analyses

    documents = zip(batch.keys, batch.texts, batch.analyses, strict=True)
    for raw, group in groupby(documents, key=lambda document: document[2] is None):
        keys, texts, analyses = zip(*group, strict=True)
        rows = _parsed(language, keys, texts) if raw else from_analyses(keys, analyses)
        if rows is not None:
            yield rows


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
    universal: Rows = resolve_name(language.profile.to_universal)(rows, pipeline)
    return universal
