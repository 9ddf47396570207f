"""The documents that a model is fitted on: each text once, chosen and ordered by its content alone."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from hashlib import sha256

import numpy as np

from estante.collection import Batch, Collection
from estante.text.words import has_words, normalise

_ROW = np.dtype([("later", "?"), ("digest", "u8"), ("key", "i8"), ("size", "i8")])


@dataclass(frozen=True, slots=True)
class SamplingParameters:
    """The bounds of a sample. However long the documents are, `min_documents` are taken."""

    max_documents: int = 20_000
    max_characters: int = 25_000_000
    min_documents: int = 500


@dataclass(frozen=True, slots=True)
class Sample:
    #: Each row's text and its document's key. Of texts that differ only in case or spacing, the least.
    texts: Sequence[str]
    keys: Sequence[int]
    #: The row in `texts` of each document that has one; repeated texts share a row.
    rows: Mapping[int, int]
    #: Whether every document has a row, but for those without a letter or digit, which never do.
    whole: bool


def draw_sample(
    collection: Collection, first: Sequence[int], bounds: SamplingParameters, among: Set[int] | None = None
) -> Sample:
    """The texts with the lowest digests, after those of the keys `first`; only `among` some, if given.

    A repeated text would vouch for itself through its copy, which leaving one out is there to prevent.
    """
    kept, written = np.zeros(0, _ROW), 0
    for found in collection.layers.map(_digests, doing="text.sampling", cost=0.02):
        if among is not None:
            found = found[np.array([key in among for key in found["key"].tolist()], bool)]
        found["later"] = ~np.isin(found["key"], first)
        kept, written = np.concatenate([kept, found]), written + len(found)
        if len(kept) > 4 * bounds.max_documents:
            kept = _lowest(kept, bounds)
    row_of = {digest: row for row, digest in enumerate(np.sort(_lowest(kept, bounds)["digest"]).tolist())}
    pairs = zip(kept["key"].tolist(), kept["digest"].tolist(), strict=True)
    rows = {key: row_of[digest] for key, digest in pairs if digest in row_of}
    least: dict[int, tuple[str, int]] = {}
    for keys in np.array_split(list(rows), len(rows) // 500 + 1):
        for document in collection.documents.by_keys(keys.tolist()):
            row, entry = rows[document.key], (document.text, document.key)
            least[row] = min(least.get(row, entry), entry)
    chosen = [least[row] for row in range(len(least))]
    return Sample([text for text, _ in chosen], [key for _, key in chosen], rows, len(rows) == written)


def _digests(batch: Batch) -> np.ndarray:
    found = np.zeros(len(batch.keys), _ROW)
    plain = [b" ".join(normalise(text).encode().split()) for text in batch.texts]
    found["digest"] = np.frombuffer(b"".join(sha256(text).digest()[:8] for text in plain), "<u8")
    found["key"], found["size"] = batch.keys, [len(text) for text in plain]
    return found[np.array([has_words(text) for text in batch.texts], bool)]


def _lowest(rows: np.ndarray, bounds: SamplingParameters) -> np.ndarray:
    rows = rows[np.lexsort([rows["digest"], rows["later"]])]
    rows = rows[np.sort(np.unique(rows["digest"], return_index=True)[1])][: bounds.max_documents]
    fitting = int(np.searchsorted(np.cumsum(rows["size"]), bounds.max_characters))
    return rows[: max(bounds.min_documents, fitting)]
