"""The label-free model with what the answers taught. It holds weights, and no example."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise
from typing import Any, Self

import numpy as np

from estante.categorize.algebra import sigmoid, softmax
from estante.categorize.default.model import LinearModel
from estante.categorize.explaining import DECIDING, FAINT
from estante.categorize.learning.grams import GramSpace
from estante.categorize.learning.reading import Reading, read
from estante.categorize.model import ModelState, Predictions
from estante.categorize.sorter import MIN_FIT
from estante.collection import Batch, Layer
from estante.language.models import Language

#: The key of this model's own values, and the start of its arrays' names, beside the label-free model's.
KEY = "taught"
_ARRAYS = ("used", "gram_weights", "dense_weights")


@dataclass(frozen=True, slots=True)
class Prior:
    """How the label-free view is read, once answers have shown how far the scheme suits."""

    #: Factors for the probability that a document fits nothing, and for its log odds about `MIN_FIT`.
    misfit: float
    sharpness: float
    #: The least probability of "none of these", which is one more class; 0 if nobody has answered so.
    none: float
    #: Added to each probability before its log, so that answers can overturn any.
    floor: float
    #: The weight of the probabilities' roots among the dense features, by which confusions are learned.
    root_weight: float

    def view(self, predictions: Predictions) -> tuple[np.ndarray, np.ndarray]:
        """(texts, classes) probabilities and (texts,) fit. The misfit that goes is spread evenly."""
        before = np.clip(np.nan_to_num(predictions.fit, nan=1), 1e-4, 1 - 1e-6).astype(float)[:, None]
        fit, count = 1 - self.misfit * (1 - before), predictions.probabilities.shape[1]
        probabilities = (before * predictions.probabilities + (fit - before) / count) / fit
        if self.none:
            fit = np.minimum(fit, 1 - self.none)
            return np.hstack([fit * probabilities, 1 - fit]), fit[:, 0]
        pivot = np.log(MIN_FIT / (1 - MIN_FIT))
        return probabilities, sigmoid(pivot + self.sharpness * (np.log(fit / (1 - fit)) - pivot))[:, 0]

    def dense(self, reading: Reading, probabilities: np.ndarray) -> np.ndarray:
        """(texts, dimensions + classes)."""
        return np.hstack([reading.dense, self.root_weight * np.sqrt(probabilities)], dtype=np.float32)


@dataclass(frozen=True, slots=True)
class TaughtModel:
    """``softmax(trust * log(prior + floor) + grams @ gram_weights + dense @ dense_weights)``."""

    names: Sequence[str]
    keywords: Sequence[Sequence[str]]
    base: LinearModel
    spaces: Sequence[GramSpace]
    prior: Prior
    trust: float
    #: A further category must be this share as likely as the best; None leaves them to the label-free model.
    further_ratio: float | None
    #: The columns of the grams that some example has, and their (used, classes) weights.
    used: np.ndarray
    gram_weights: np.ndarray
    dense_weights: np.ndarray

    #: Under this `trust`, the label-free model's deciding words decided nothing.
    _EXPLAINING_TRUST = 0.4
    #: A further category of the label-free model goes if it is now less likely than this share of the best.
    _REFUTED_RATIO = 0.01

    @property
    def language(self) -> str:
        return self.base.language

    @property
    def cost(self) -> float:
        return 1.5 * self.base.cost

    def layers(self, language: Language) -> tuple[Layer, ...]:
        return self.base.layers(language)

    def predict(self, batch: Batch) -> Predictions:
        return self.predict_reading(read(self.base, [batch], self.spaces)[0])

    def predict_reading(self, reading: Reading) -> Predictions:
        before, count = reading.prior, len(self.names)
        probabilities, fit = self.prior.view(before)
        # In double precision, so that no trace of the batch's shape outlives the rounding to single.
        scores = self.prior.dense(reading, probabilities) @ self.dense_weights.astype(float)
        scores += reading.grams[:, self.used] @ self.gram_weights
        scores += self.trust * np.log(probabilities + self.prior.floor)
        scores = scores.astype(np.float32).astype(float)
        if self.prior.none:
            fit = 1 - softmax(scores)[:, count]
        probabilities = softmax(scores[:, :count])
        best, ratios = probabilities.argmax(axis=1), probabilities / probabilities.max(axis=1, keepdims=True)
        if self.further_ratio is None:
            mask = before.multi_label_mask & (ratios > self._REFUTED_RATIO)
        else:
            mask = ratios >= self.further_ratio
        fit = np.where(np.isnan(before.fit), np.nan, fit)
        return Predictions(probabilities, fit, mask, self._deciding_words(reading, best), before.foreign)

    def _deciding_words(self, reading: Reading, best: np.ndarray) -> list[tuple[str, ...]]:
        """The label-free model's where it agrees, and otherwise those that the answers weighted most."""
        words = list(reading.prior.words)
        overruled = best != reading.prior.probabilities.argmax(axis=1)
        rows = np.flatnonzero(overruled | (self.trust < self._EXPLAINING_TRUST))
        columns, places, known = np.intersect1d(self.used, reading.columns, True, return_indices=True)
        cells = reading.grams[rows][:, columns].sorted_indices()
        text, gram = np.repeat(np.arange(len(rows)), np.diff(cells.indptr)), places[cells.indices]
        weight = cells.data * (
            self.gram_weights[gram, best[rows][text]] - self.gram_weights.mean(axis=1)[gram]
        )
        heaviest = np.maximum.reduceat(np.pad(weight, (0, 1)), cells.indptr[:-1])
        kept = np.flatnonzero(weight > FAINT * np.abs(heaviest[text]))
        kept = kept[np.lexsort([-weight[kept], text[kept]])]
        ranked = known[cells.indices[kept]].tolist()
        ends = np.searchsorted(text[kept], np.arange(len(rows) + 1))
        for row, (start, end) in zip(rows.tolist(), pairwise(ends.tolist()), strict=True):
            words[row] = tuple(reading.lexicon.distinct(ranked[start:end], DECIDING))
        return words

    def state(self) -> ModelState:
        values, arrays = replace(self.base, names=self.names).state()
        own = {"keywords": self.keywords, "prior": asdict(self.prior), "trust": self.trust}
        mine = {name: getattr(self, name) for name in _ARRAYS}
        for kind, space in enumerate(self.spaces):
            mine |= {f"hashes_{kind}": space.hashes, f"idf_{kind}": space.idf}
        values = values | {KEY: own | {"further_ratio": self.further_ratio}}
        return values, arrays | {f"{KEY}_{name}": array for name, array in mine.items()}

    @classmethod
    def restore(cls, base: Any, values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Self:
        """The model of this state, around the label-free one that was restored from it."""
        own = values[KEY] | {"prior": Prior(**values[KEY]["prior"])}
        spaces = [GramSpace(arrays[f"{KEY}_hashes_{kind}"], arrays[f"{KEY}_idf_{kind}"]) for kind in range(2)]
        own |= {name: arrays[f"{KEY}_{name}"] for name in _ARRAYS}
        return cls(base.names, base=base, spaces=spaces, **own)
