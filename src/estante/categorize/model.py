"""What every method of sorting takes and gives."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from estante.categorize.categories import Category
from estante.categorize.options import METHODS, SortOptions
from estante.language.models import Language

if TYPE_CHECKING:
    from estante.collection import Batch, Collection, Layer


@dataclass(frozen=True, slots=True)
class Task:
    """What to learn."""

    categories: Sequence[Category]
    language: Language
    options: SortOptions
    #: The category, by its place in `categories`, that a person gave each of these documents' keys.
    examples: Mapping[int, int] = field(default_factory=dict)
    #: Each word's synonyms, for a method that wants them.
    synonyms: Mapping[str, Sequence[str]] | None = None


@dataclass(frozen=True, slots=True)
class Predictions:
    """A model's view of some documents, a row each."""

    #: For each category, the chance that it is the best one; rows sum to 1.
    chances: np.ndarray
    #: The chance that the document belongs to any category at all; NaN for a document without words.
    fit: np.ndarray
    #: For each category, whether the document is also about it.
    about: np.ndarray
    #: The words that weighed most for the best category.
    words: Sequence[tuple[str, ...]]

    def take(self, rows: np.ndarray) -> "Predictions":
        return Predictions(
            self.chances[rows], self.fit[rows], self.about[rows], [self.words[row] for row in rows]
        )

    def probabilities(self) -> np.ndarray:
        """The chances when every document must have a category: the less it fits, the more even they are."""
        fit = np.nan_to_num(self.fit)[:, None]
        return np.asarray(fit * self.chances + (1 - fit) / self.chances.shape[1])


def joined(parts: Sequence[Predictions]) -> Predictions:
    """Several batches' verdicts as one."""
    chances, fit, about = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("chances", "fit", "about")
    )
    return Predictions(chances, fit, about, [words for part in parts for words in part.words])


class Model(Protocol):
    """A fitted sorter. It travels to workers, and judges a document alike in any batch."""

    @property
    def names(self) -> Sequence[str]:
        """The categories, as typed."""

    @property
    def language(self) -> str: ...

    @property
    def keywords(self) -> Sequence[Sequence[str]]:
        """The words learned for each category, the most telling first."""

    @property
    def cost(self) -> float:
        """Roughly the CPU seconds of `judge` for a million characters; 0 keeps it out of the workers."""

    def layers(self, language: Language) -> "tuple[Layer, ...]":
        """The layers that `judge` reads from its batch."""

    def judge(self, batch: "Batch") -> Predictions: ...

    def state(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """All that `Method.restore` needs: JSON values, and arrays of numbers."""


@dataclass(frozen=True, slots=True)
class Fitted:
    """A model and, where fitting already judged every document, those verdicts with their keys."""

    model: Model
    judged: Iterable[tuple[Sequence[int], Predictions]] | None = None


class Method(Protocol):
    """A module that fits models and restores saved ones."""

    def fit(self, collection: "Collection", task: Task) -> Fitted: ...

    def restore(self, values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Model: ...


def load_method(name: str) -> Method:
    """The module of a method in `METHODS`."""
    method: Method = resolve_name(METHODS[name])
    return method
