"""Words as parallel arrays, and the token table that is made of them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from estante.collection.arrays import from_codes, from_numpy
from estante.collection.table import LayerTable
from estante.formats.analysed.assembly import load_words

_LETTERS = {"Masc": "M", "Fem": "F", "Sing": "S", "Plur": "P"}
_COLUMNS = (
    "doc",
    "sentence",
    "start",
    "end",
    "form",
    "lemma",
    "pos",
    "gender",
    "number",
    "feats",
    "dep",
    "head",
)


class Tag(NamedTuple):
    """What is known of a word apart from its place. Words that share it share all work on it."""

    form: str
    lemma: str
    pos: str
    feats: str = ""


@dataclass(frozen=True, slots=True)
class Rows:
    """The words of consecutive documents."""

    tags: Sequence[Tag]
    #: Each word's index in `tags`.
    tag: np.ndarray
    doc: np.ndarray
    #: Whether the word opens a sentence.
    opens: np.ndarray
    start: np.ndarray
    end: np.ndarray
    #: Labels, as an array of objects.
    dep: np.ndarray
    #: An index into these same arrays.
    head: np.ndarray

    @classmethod
    def empty(cls) -> "Rows":
        return cls([], *np.empty((7, 0), np.int64))

    def where(self, field: str, *values: str) -> np.ndarray:
        """Whether each word's tag has one of these values in that field."""
        return np.array([getattr(tag, field) in values for tag in self.tags], dtype=bool)[self.tag]

    def retagged(self, chosen: np.ndarray, **fields: str) -> "Rows":
        """The same words, with these fields changed in the tags of those chosen."""
        kinds, inverse = np.unique(self.tag[chosen], return_inverse=True)
        tag = self.tag.copy()
        tag[chosen] = len(self.tags) + inverse
        changed = [self.tags[kind]._replace(**fields) for kind in kinds]
        return replace(self, tags=[*self.tags, *changed], tag=tag)

    def table(self) -> LayerTable:
        """The token table, in which sentences and heads are counted within each document."""
        first = np.searchsorted(self.doc, self.doc)
        sentence = np.cumsum(self.opens)
        counted = {"sentence": sentence - sentence[first], "head": self.head - first}
        numbers = {"start": self.start, "end": self.end, **counted}
        columns = {name: from_numpy(values.astype(np.int32)) for name, values in numbers.items()}
        columns["doc"] = from_numpy(self.doc.astype(np.int64))
        columns["dep"] = from_codes(self.dep.tolist(), np.arange(len(self.dep)))
        for name in ("Gender", "Number"):
            letters = [_LETTERS.get(feature(tag.feats, name), "") for tag in self.tags]
            columns[name.lower()] = from_codes(letters, self.tag)
        for field in Tag._fields:
            columns[field] = from_codes([getattr(tag, field) for tag in self.tags], self.tag)
        return LayerTable(columns).select(_COLUMNS)


def from_analyses(keys: Sequence[int], analyses: Sequence[str]) -> Rows | None:
    """The rows of documents that came already analysed."""
    documents = [load_words(analysis) for analysis in analyses]
    if not (words := [word for document in documents for word in document]):
        return None
    sizes = np.array([len(document) for document in documents])
    sentence, start, end, head = np.array([(w.sentence, w.start, w.end, w.head) for w in words]).T
    return Rows(
        tags=[Tag(word.form, word.lemma, word.pos, word.feats) for word in words],
        tag=np.arange(len(words)),
        doc=np.repeat(keys, sizes),
        opens=sentence != np.roll(sentence, 1),
        start=start,
        end=end,
        dep=np.array([word.dep for word in words], dtype=object),
        head=head + np.repeat(np.cumsum(sizes) - sizes, sizes),
    )


@lru_cache(maxsize=2**14)
def feature(feats: str, name: str) -> str:
    """The value of one feature in a string such as ``Gender=Fem|Number=Sing``; empty if it is absent."""
    return next((pair.partition("=")[2] for pair in feats.split("|") if pair.startswith(f"{name}=")), "")


def among(labels: np.ndarray, *wanted: str) -> np.ndarray:
    """Whether each label is one of those wanted."""
    return np.fromiter(map(frozenset(wanted).__contains__, labels), dtype=bool, count=len(labels))


def cased(tag: Tag) -> Tag:
    """A lemma in lower case, except that a proper name is its own lemma."""
    if tag.pos != "PROPN":
        return tag._replace(lemma=tag.lemma.lower())
    recased = tag.form.isupper() and tag.lemma != tag.form and len(tag.form) > 2
    return tag._replace(lemma=tag.form.title() if recased else tag.form)
