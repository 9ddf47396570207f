"""What every method of sorting takes and gives."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, Protocol

import numpy as np

from estante.categorize.categories import Category
from estante.categorize.options import METHODS, SortOptions
from estante.categorize.parameters import PARAMETERS, SorterParameters
from estante.collection import Batch, Collection, Layer
from estante.language.models import Language
from estante.text.sampling import Sample


@dataclass(frozen=True, slots=True)
class SortingTask:
    """What to learn, and from which documents."""

    #: The leaves, which documents go to. Models and labels call each by its path.
    categories: Sequence[Category]
    language: Language
    options: SortOptions
    sample: Sample
    #: The category, by its place in `categories`, that a person gave each of these rows of the sample.
    #: Only ``end`` reads them: the other methods learn from answers afterwards, in `learning`.
    examples: Mapping[int, int] = field(default_factory=dict)
    #: Each word's synonyms, for a method that wants them.
    synonyms: Mapping[str, Sequence[str]] | None = None
    parameters: SorterParameters = PARAMETERS
    #: The whole tree, with the parents and what was said of them.
    scheme: Sequence[Category] = ()
    #: The places of the categories that have answers, and so need no telling words.
    taught: Set[int] = frozenset()


@dataclass(frozen=True, slots=True)
class Predictions:
    """A model's view of some documents, a row each."""

    #: (documents, categories): the probability of each category, given that one of them is right.
    probabilities: np.ndarray
    #: (documents,): the probability that any category is right; NaN for a document without words.
    fit: np.ndarray
    #: (documents, categories): whether the document is also about each.
    multi_label_mask: np.ndarray
    #: The words that weighed most for the best category.
    words: Sequence[tuple[str, ...]]
    #: (documents,): whether it is in another language than the model's.
    foreign: np.ndarray

    def take(self, rows: np.ndarray) -> "Predictions":
        words, mask = [self.words[row] for row in rows], self.multi_label_mask[rows]
        return Predictions(self.probabilities[rows], self.fit[rows], mask, words, self.foreign[rows])

    def smoothed(self) -> np.ndarray:
        """``fit * p + (1 - fit) / categories``: the probabilities when there must be a category."""
        fit = np.nan_to_num(self.fit)[:, None]
        return np.asarray(fit * self.probabilities + (1 - fit) / self.probabilities.shape[1])


#: The keys of each shard's documents, with the predictions for them.
ShardPredictions = Iterable[tuple[Sequence[int], Predictions]]
#: A model as JSON values and arrays of numbers.
ModelState = tuple[dict[str, Any], dict[str, np.ndarray]]


def concatenate(parts: Sequence[Predictions]) -> Predictions:
    """Several batches' predictions as one."""
    arrays = zip(*((x.probabilities, x.fit, x.multi_label_mask, x.foreign) for x in parts), strict=True)
    probabilities, fit, mask, foreign = map(np.concatenate, arrays)
    return Predictions(probabilities, fit, mask, [words for part in parts for words in part.words], foreign)


class Model(Protocol):
    """A fitted sorter. It travels to workers, and predicts alike for a document in any batch."""

    @property
    def names(self) -> Sequence[str]:
        """The categories' paths."""

    @property
    def language(self) -> str: ...

    @property
    def keywords(self) -> Sequence[Sequence[str]]:
        """The words learned for each category, the most telling first."""

    @property
    def cost(self) -> float:
        """Roughly the CPU seconds of `predict` for a million characters; 0 keeps it out of the workers."""

    def layers(self, language: Language) -> tuple[Layer, ...]:
        """The layers that `predict` reads from its batch."""

    def predict(self, batch: Batch) -> Predictions: ...

    def state(self) -> ModelState: ...


class Method(Protocol):
    """A module that fits models and restores saved ones."""

    def fit(self, collection: Collection, task: SortingTask) -> tuple[Model, ShardPredictions | None]:
        """The model and, if fitting has already made them, its predictions for every document."""

    def restore(self, values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Model: ...


def load_method(name: str) -> Method:
    """The module of a method in `METHODS`."""
    method: Method = resolve_name(METHODS[name])
    return method
