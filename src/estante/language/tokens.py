"""The token table: one row for each word, with the same columns and labels in every language."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import groupby
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from estante.collection.layers import Batch, Layer
from estante.language.models import Language

if TYPE_CHECKING:
    import pyarrow as pa

    from estante.language.parsing.rows import Rows

#: Raised whenever a text would get other rows.
VERSION = 2


def token_layer(language: Language) -> Layer:
    """The layer of words. Offsets count characters of the text as given; `head` counts a document's rows.

    Its columns are doc, sentence, start, end, form, lemma, pos, gender, number, feats, dep and head.
    """
    version = f"{VERSION}-{language.model_name()}"
    return Layer("tokens", version, partial(_compute, language), doing="language.parsing", cost=8.0)


def parse_texts(
    language: Language, texts: Iterable[Any], *, text_column: str | Sequence[str] | None = None
) -> "pa.Table":
    """Parse texts that are in no collection into an Arrow table with a row for each word.

    `texts` are strings, dicts, or a pandas or Polars frame or column; a missing value is an empty text.
    `text_column` names the key or column that has the text, where that is not clear. The table's columns
    are doc (the text's index), sentence, start, end, form, lemma, pos, gender, number, feats, dep and head.
    """
    from estante.formats.frames import as_texts

    texts = as_texts(texts, text_column)
    return _compute(language, Batch(range(len(texts)), texts, [None] * len(texts), {}))


def _compute(language: Language, batch: Batch) -> "pa.Table":
    import pyarrow as pa

    from estante.language.parsing.rows import SCHEMA, from_analyses

    tables, documents = [], zip(batch.keys, batch.texts, batch.analyses, strict=True)
    for raw, group in groupby(documents, key=lambda document: document[2] is None):
        keys, texts, analyses = zip(*group, strict=True)
        if rows := _parsed(language, keys, texts) if raw else from_analyses(keys, analyses):
            tables.append(rows.table())
    whole = pa.concat_tables(tables or [pa.Table.from_batches([], SCHEMA)])
    return whole.unify_dictionaries().combine_chunks()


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
