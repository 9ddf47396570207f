"""The fitted model: a classifier of the texts as one of the four modes rewrites them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from estante.categorize.algebra import softmax
from estante.categorize.end.classifiers.scorers import Scorer, from_arrays, to_arrays
from estante.categorize.end.counts import count
from estante.categorize.end.support import Support, also_about, chance_of_fitting
from estante.categorize.explaining import deciding_words
from estante.categorize.model import Predictions
from estante.collection import Batch, Layer
from estante.discourse.layer import discourse_layer
from estante.discourse.modes import rewrite
from estante.discourse.structure import structures
from estante.language.models import Language
from estante.text.bags import read_bags
from estante.text.words import has_words

_VALUES = ("names", "keywords", "language", "text_mode", "stems", "sharpness")


@dataclass(frozen=True, slots=True)
class EndModel:
    names: Sequence[str]
    keywords: Sequence[Sequence[str]]
    language: str
    text_mode: int
    stems: Sequence[str]
    #: The factor that turns the scores into logarithms of chances.
    sharpness: float
    scorer: Scorer
    support: Support

    @property
    def cost(self) -> float:
        return 0.5

    def layers(self, language: Language) -> tuple[Layer, ...]:
        return () if self.text_mode == 1 else (discourse_layer(language),)

    def judge(self, batch: Batch) -> Predictions:
        bags = read_bags(self._rewritten(batch), self.language)
        features = count(bags, self.stems)
        chances = softmax(self.sharpness * self.scorer.scores(features.terms))
        best, support = chances.argmax(axis=1), self.support.of(bags, features, self.language)
        filled = np.array([has_words(text) for text in batch.texts], bool)
        return Predictions(
            chances,
            np.where(filled, chance_of_fitting(support, best), np.nan),
            also_about(support, chances),
            deciding_words(bags, features, self.scorer.influence(), np.zeros((0, len(self.names))), best),
        )

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        kind, arrays = to_arrays(self.scorer)
        support = {"meanings": self.support.meanings, "described": self.support.described}
        return {name: getattr(self, name) for name in _VALUES} | {"scorer": kind}, arrays | support

    def _rewritten(self, batch: Batch) -> Sequence[str]:
        if self.text_mode == 1:
            return batch.texts
        (table,) = batch.tables.values()
        pairs = zip(structures(table), batch.texts, strict=True)
        return [rewrite(structure, text, self.text_mode) for structure, text in pairs]


def restore(values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> EndModel:
    """The model whose `state` this is."""
    return EndModel(
        **{name: values[name] for name in _VALUES},
        scorer=from_arrays(values["scorer"], arrays),
        support=Support(arrays["meanings"], arrays["described"]),
    )
