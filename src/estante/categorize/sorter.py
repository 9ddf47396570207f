"""A fitted model with the user's rules for turning its predictions into labels."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256
from math import isnan

import numpy as np

from estante.categorize.model import Model, Predictions, ShardPredictions, concatenate
from estante.collection import Batch, Collection, Layer, Shard
from estante.collection.documents import SHARD_DOCUMENTS
from estante.collection.label import FITS_NOTHING, OTHER_LANGUAGE, Label
from estante.formats.document import Document
from estante.language.models import Language
from estante.text.analyser import analyser_for
from estante.text.recognition import language_for

#: The format in which a new sorter is saved.
FORMAT = 2
#: With `allow_none`, a document less likely than this to belong anywhere is left without a category.
MIN_FIT = 0.66
#: Without it, a document less likely than this to belong anywhere is flagged.
FLAGGED_FIT = 0.55
DIGITS = 3
#: Raised whenever the same model would give a document another label.
VERSION = 2


@dataclass(frozen=True, slots=True)
class Sorter:
    """What `--save` keeps and `classify` applies. It stays in the `format` that it was fitted for."""

    method: str
    model: Model
    allow_none: bool = False
    multi_label: bool = False
    format: int = FORMAT

    def predict_shards(
        self, collection: Collection, shards: Sequence[Shard] | None = None
    ) -> ShardPredictions:
        """The keys and predictions of each shard, or of these."""
        predict, layers, cost = partial(_predict, self.model), self._layers(collection), self.model.cost
        return collection.layers.map(predict, *layers, doing="categorize.sorting", cost=cost, shards=shards)

    def stamp(self, collection: Collection, ids: Sequence[int]) -> str:
        """A digest of all that decides the labels, by which a sorting knows that it can go on."""
        values, arrays = self.model.state()
        versions = [analyser_for(self.model.language).version, *(x.lineage for x in self._layers(collection))]
        rules = [VERSION, self.method, self.allow_none, self.multi_label]
        digest = sha256(json.dumps([rules, versions, list(ids), values]).encode())
        for array in arrays.values():
            digest.update(array.tobytes())
        return digest.hexdigest()

    def _layers(self, collection: Collection) -> tuple[Layer, ...]:
        return self.model.layers(language_for(collection, self.model.language))

    def predict_texts(self, texts: Sequence[str]) -> Predictions:
        """The predictions for a few texts, in order."""
        if not texts:
            return self.predict_texts([""]).take(np.arange(0))
        if not self.model.layers(Language(self.model.language)):
            starts = range(0, len(texts), SHARD_DOCUMENTS)
            batches = (Batch.of_texts(texts[start : start + SHARD_DOCUMENTS]) for start in starts)
            return concatenate([self.model.predict(batch) for batch in batches])
        with Collection() as collection:
            collection.documents.add(Document(str(number), text) for number, text in enumerate(texts))
            return concatenate([predictions for _, predictions in self.predict_shards(collection)])

    def labels(self, ids: Sequence[str], predictions: Predictions) -> list[Label]:
        """One label for each id."""
        names, fit, foreign = self.model.names, predictions.fit.tolist(), predictions.foreign.tolist()
        joint = predictions.probabilities * np.nan_to_num(predictions.fit)[:, None]
        order = _best_two(predictions.probabilities)
        top = np.take_along_axis(joint if self.allow_none else predictions.smoothed(), order, axis=1)
        confidences, labels = top.astype(float).round(DIGITS).tolist(), []
        for row, (id_, (best, second)) in enumerate(zip(ids, order.tolist(), strict=True)):
            (high, low), words = confidences[row], predictions.words[row]
            if isnan(fit[row]):
                labels.append(Label(id_, None))
            elif self.allow_none and fit[row] < MIN_FIT:
                labels.append(Label(id_, None, high, names[best], high, flag=FITS_NOTHING))
            else:
                also = tuple(names[x] for x in _further(predictions, row, best)) if self.multi_label else ()
                flag = OTHER_LANGUAGE if foreign[row] else FITS_NOTHING if fit[row] < FLAGGED_FIT else None
                labels.append(Label(id_, names[best], high, names[second], low, words, also, flag=flag))
        return labels


def _best_two(probabilities: np.ndarray) -> np.ndarray:
    """(documents, 2): the likeliest category and the next; of equals, the first."""
    best, rest = probabilities.argmax(axis=1), probabilities.copy()
    rest[np.arange(len(best)), best] = -1
    return np.column_stack([best, rest.argmax(axis=1)])


def _further(predictions: Predictions, row: int, best: int) -> list[int]:
    """The other categories that a document is about, the likeliest first."""
    places = (place for place in np.flatnonzero(predictions.multi_label_mask[row]).tolist() if place != best)
    return sorted(places, key=lambda place: -predictions.probabilities[row, place])


def _predict(model: Model, batch: Batch) -> tuple[Sequence[int], Predictions]:
    return batch.keys, model.predict(batch)
