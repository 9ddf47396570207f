"""The fitted model: a classifier of the texts as one of the four modes rewrites them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from estante.categorize.algebra import softmax
from estante.categorize.end.counts import count
from estante.categorize.end.scorers import Scorer, from_arrays, to_arrays
from estante.categorize.end.support import CategorySupport, multi_label_mask, probability_of_fitting
from estante.categorize.explaining import deciding_words
from estante.categorize.model import ModelState, Predictions
from estante.collection import Batch, Layer
from estante.discourse.layer import discourse_layer
from estante.discourse.modes import rewrite
from estante.discourse.resolvers import DEFAULT_RULES
from estante.discourse.structure import structures
from estante.language.models import Language
from estante.text.bags import Bags, Vocabulary, read_bags
from estante.text.words import has_words

_VALUES = ("names", "keywords", "text_mode", "sharpness")


@dataclass(frozen=True, slots=True)
class EndModel:
    names: Sequence[str]
    keywords: Sequence[Sequence[str]]
    text_mode: int
    vocabulary: Vocabulary
    #: ``probabilities = softmax(sharpness * scores)``.
    sharpness: float
    scorer: Scorer
    support: CategorySupport
    reader: Callable[[Sequence[str], str], Bags] = read_bags
    #: How anaphors were resolved in the texts that it learned from.
    rules: str = DEFAULT_RULES
    cost = 0.5

    @property
    def language(self) -> str:
        return self.vocabulary.language

    def layers(self, language: Language) -> tuple[Layer, ...]:
        return () if self.text_mode == 1 else (discourse_layer(language, self.rules),)

    def predict(self, batch: Batch) -> Predictions:
        bags = self.reader(self._rewritten(batch), self.language)
        features = count(bags, self.vocabulary)
        probabilities = softmax(self.sharpness * self.scorer.scores(features.terms))
        best, support = probabilities.argmax(axis=1), self.support.of(bags, features, self.language)
        filled = np.array([has_words(text) for text in batch.texts], bool)
        return Predictions(
            probabilities,
            np.where(filled, probability_of_fitting(support, best), np.nan),
            multi_label_mask(support, probabilities),
            deciding_words(bags, features, self.scorer.influence(), np.zeros((0, len(self.names))), best),
            np.zeros(len(bags), bool),
        )

    def state(self) -> ModelState:
        kind, arrays = to_arrays(self.scorer)
        support = {"meanings": self.support.meanings, "described": self.support.described}
        values = {name: getattr(self, name) for name in _VALUES} | self.vocabulary.state()
        return values | {"scorer": kind, "rules": self.rules}, arrays | support

    def _rewritten(self, batch: Batch) -> Sequence[str]:
        if self.text_mode == 1:
            return batch.texts
        (table,) = batch.tables.values()
        pairs = zip(structures(table), batch.texts, strict=True)
        return [rewrite(structure, text, self.text_mode) for structure, text in pairs]

    @classmethod
    def restore(cls, values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> "EndModel":
        return cls(
            **{name: values[name] for name in _VALUES},
            vocabulary=Vocabulary.restore(values),
            scorer=from_arrays(values["scorer"], arrays),
            support=CategorySupport(arrays["meanings"], arrays["described"]),
            rules=values.get("rules", "full"),
        )
