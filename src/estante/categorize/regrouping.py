"""A fitted model whose categories have since been renamed, merged or removed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from estante.categorize.model import Model, ModelState, Predictions
from estante.collection import Batch, Layer
from estante.errors import EstanteError
from estante.language.models import Language


def regrouped(model: Model, names: Sequence[str]) -> Model:
    """The model with these names for its categories: one name for several merges them, and "" drops one."""
    inner: Any = model
    if isinstance(model, _Regrouped):
        new = dict(zip(model.names, names, strict=True))
        inner, names = model.inner, [new.get(name, "") for name in model.inner.names]
    renamed: Model = replace(inner, names=list(names))
    return renamed if all(names) and len(set(names)) == len(names) else _Regrouped(renamed)


@dataclass(frozen=True, slots=True)
class _Regrouped:
    """Merged categories add their probabilities; those of dropped ones go to "no category is right"."""

    inner: Model

    @property
    def names(self) -> list[str]:
        return list(filter(None, dict.fromkeys(self.inner.names)))

    @property
    def language(self) -> str:
        return self.inner.language

    @property
    def keywords(self) -> list[list[str]]:
        pairs = list(zip(self.inner.names, self.inner.keywords, strict=True))
        groups = ([words for each, words in pairs if each == name] for name in self.names)
        return [list(filter(None, dict.fromkeys(chain(*zip_longest(*lists))))) for lists in groups]

    @property
    def cost(self) -> float:
        return self.inner.cost

    def layers(self, language: Language) -> tuple[Layer, ...]:
        return self.inner.layers(language)

    def predict(self, batch: Batch) -> Predictions:
        members, old = self._members(), self.inner.predict(batch)
        summed = old.probabilities @ members + 1e-12
        kept = summed.sum(axis=1)
        explained = members[old.probabilities.argmax(axis=1), summed.argmax(axis=1)]
        words = [each if still else () for each, still in zip(old.words, explained, strict=True)]
        mask = old.multi_label_mask @ members
        return Predictions(summed / kept[:, None], old.fit * kept, mask, words, old.foreign)

    def state(self) -> ModelState:
        self._members()
        return self.inner.state()

    def _members(self) -> np.ndarray:
        """(fitted categories, categories): which went into which."""
        if len(self.names) < 2:
            raise EstanteError("categories.model-outdated")
        return np.asarray(np.array(self.inner.names)[:, None] == np.array(self.names))
