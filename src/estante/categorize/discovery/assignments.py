"""Each document's group by the sorter, in arrays that a million documents leave small."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, fields
from functools import partial

import numpy as np

from estante.categorize.default.model import LinearModel
from estante.categorize.model import Predictions, ShardPredictions
from estante.categorize.sorter import Sorter
from estante.collection import Batch, Collection, Shard
from estante.language.models import Language


@dataclass(frozen=True, slots=True)
class Assignments:
    """A row for each document, in the collection's order."""

    keys: np.ndarray
    #: (documents, 2): the place of its category and of the runner-up, or -1; and the confidence in each.
    places: np.ndarray
    confidences: np.ndarray
    #: (documents,): the probability that any category is right; NaN for a document without words.
    fit: np.ndarray
    #: (documents,), of objects: the deciding words between spaces, and the flag of a `Label`.
    words: np.ndarray
    flags: np.ndarray

    def __len__(self) -> int:
        return len(self.keys)

    def rows_of(self, keys: Sequence[int] | np.ndarray) -> np.ndarray:
        """The row of each of these keys, which must all be there."""
        order = np.argsort(self.keys)
        return np.asarray(order[np.searchsorted(self.keys, keys, sorter=order)])


def assign(
    collection: Collection, sorter: Sorter, among: Set[int] | None, known: ShardPredictions | None
) -> Assignments:
    """The sorter's labels for every document, or for these keys. Fitting may have made them `known`."""
    if known is None:
        known = sorter.predict_shards(collection, shards_with(collection, among))
    place_of = {None: -1} | {name: place for place, name in enumerate(sorter.model.names)}
    parts = [_compact(sorter, place_of, *_chosen(keys, predictions, among)) for keys, predictions in known]
    columns = (np.concatenate([getattr(part, x.name) for part in parts]) for x in fields(Assignments))
    return Assignments(*columns)


def document_vectors(
    collection: Collection, model: LinearModel, among: Set[int] | None
) -> Iterator[tuple[Sequence[int], np.ndarray]]:
    """The keys and the (documents, dimensions) vectors of each shard that has any of these documents."""
    layers, shards = model.layers(Language(model.language)), shards_with(collection, among)
    return collection.layers.map(
        partial(_vectors, model), *layers, doing="discovery.placing", cost=model.cost, shards=shards
    )


def vectors_of(collection: Collection, model: LinearModel, keys: Sequence[int]) -> np.ndarray:
    """(keys, dimensions) in 16 bits; zeros for a document that is gone."""
    row_of = {key: row for row, key in enumerate(keys)}
    vectors = np.zeros((len(keys), len(model.centre)), np.float16)
    for shard, rows in document_vectors(collection, model, row_of.keys()):
        kept = [place for place, key in enumerate(shard) if key in row_of]
        vectors[[row_of[shard[place]] for place in kept]] = rows[kept]
    return vectors


def shards_with(collection: Collection, among: Set[int] | None) -> list[Shard]:
    documents = collection.documents
    return [x for x in documents.shards() if among is None or not among.isdisjoint(documents.keys(x.number))]


def _vectors(model: LinearModel, batch: Batch) -> tuple[Sequence[int], np.ndarray]:
    parts, order = model.read(batch)
    return batch.keys, np.vstack([inputs.dense(model.centre) for inputs, _ in parts])[order].astype(
        np.float16
    )


def _chosen(
    keys: Sequence[int], predictions: Predictions, among: Set[int] | None
) -> tuple[np.ndarray, Predictions]:
    rows = np.flatnonzero([among is None or key in among for key in keys])
    return np.array(keys, np.int64)[rows], predictions.take(rows)


def _compact(
    sorter: Sorter, place_of: dict[str | None, int], keys: np.ndarray, predictions: Predictions
) -> Assignments:
    labels = sorter.labels([""] * len(keys), predictions)
    return Assignments(
        keys,
        np.array([(place_of[x.category], place_of[x.runner_up]) for x in labels], np.int32).reshape(-1, 2),
        np.array([(x.confidence, x.runner_up_confidence) for x in labels], np.float32).reshape(-1, 2),
        predictions.fit,
        np.array([" ".join(x.words) for x in labels], object),
        np.array([x.flag for x in labels], object),
    )
