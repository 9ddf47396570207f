"""The categoriser as a scikit-learn estimator."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from estante.api.categorize import sort_documents
from estante.api.collection import open_collection
from estante.categorize.categories import Categories
from estante.categorize.saving import load_sorter, save_sorter
from estante.categorize.sorter import Sorter
from estante.collection.labels import Label
from estante.errors import EstanteError
from estante.formats.document import Document
from estante.formats.text import storable

Texts = Iterable[Any]


class Categorizer(ClassifierMixin, BaseEstimator):
    """Sorts texts into `categories`, learning from the unlabelled texts given to `fit`.

    Texts are a list, an array, or a pandas or Polars column. An empty or missing text has the category "".
    `method_options` are the further fields of `estante.SortOptions`, such as ``{"encoder": ...}``.
    """

    def __init__(
        self,
        categories: Categories | None = None,
        *,
        method: str = "default",
        language: str | None = None,
        allow_none: bool = False,
        multi_label: bool = False,
        method_options: dict[str, Any] | None = None,
    ) -> None:
        self.categories = categories
        self.method = method
        self.language = language
        self.allow_none = allow_none
        self.multi_label = multi_label
        self.method_options = method_options

    def fit(self, X: Texts, y: Texts | None = None) -> Self:
        """Learn from texts. `y` may give some of them a category, and the others None, "" or -1."""
        texts = _texts(X)
        if not texts or self.categories is None:
            raise EstanteError("Give the Categorizer its categories, and `fit` some texts to learn from.")
        given = [] if y is None else list(y)
        if y is not None and len(given) != len(texts):
            raise EstanteError(
                f"There are {len(texts)} texts and {len(given)} labels. Use None for no label."
            )
        examples = {
            str(row): str(name) for row, name in enumerate(given) if not _missing(name) and name != -1
        }
        options = {"method": self.method, "allow_none": self.allow_none, "multi_label": self.multi_label}
        with open_collection(language=self.language) as collection:
            collection.documents.add(Document(str(row), text) for row, text in enumerate(texts))
            sorting = sort_documents(
                collection, self.categories, examples=examples, **options, **self.method_options or {}
            )
            self.labels_ = _categories(sorting)
            return self._adopt(sorting.sorter)

    def fit_predict(self, X: Texts, y: Texts | None = None) -> np.ndarray:
        """Learn from texts and return their categories."""
        return self.fit(X, y).labels_

    def predict(self, X: Texts) -> np.ndarray:
        """Each text's category."""
        return _categories(self.explain(X))

    def predict_proba(self, X: Texts) -> np.ndarray:
        """Each text's chance of each category, in the order of `classes_`."""
        check_is_fitted(self)
        columns = [self.sorter_.model.names.index(name) for name in self.classes_]
        return self.sorter_.judge_texts(_texts(X)).probabilities()[:, columns]

    def explain(self, X: Texts) -> list[Label]:
        """Each text's category with its confidence, runner-up, deciding words and further categories."""
        check_is_fitted(self)
        texts = _texts(X)
        return self.sorter_.labels([str(row) for row in range(len(texts))], self.sorter_.judge_texts(texts))

    def save(self, path: str | PathLike[str]) -> None:
        """Write the model that `load` and `estante classify` read."""
        check_is_fitted(self)
        save_sorter(self.sorter_, path)

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """A fitted Categorizer, from `save` or from `estante categorize --save`."""
        sorter = load_sorter(path)
        return cls(
            dict.fromkeys(sorter.model.names),
            method=sorter.method,
            language=sorter.model.language,
            allow_none=sorter.allow_none,
            multi_label=sorter.multi_label,
        )._adopt(sorter)

    def _adopt(self, sorter: Sorter) -> Self:
        self.sorter_ = sorter
        self.classes_ = np.array(sorted(sorter.model.names), dtype=object)
        self.keywords_ = dict(zip(sorter.model.names, map(list, sorter.model.keywords), strict=True))
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags


def _texts(values: Texts) -> list[str]:
    if isinstance(values, str | bytes):
        raise EstanteError("Give a list of texts, not one text: [text].")
    shape: tuple[int, ...] = getattr(values, "shape", ())
    if len(shape) == 2:
        if shape[1] != 1:
            raise EstanteError(f"The table has {shape[1]} columns. Give only the one that holds the text.")
        values = np.asarray(values, dtype=object)[:, 0]
    return [_text(value) for value in values]


def _text(value: Any) -> str:
    if isinstance(value, bytes | PathLike | Mapping | list | tuple | Document):
        raise EstanteError(
            f"A text must be a string, not {type(value).__name__}. For files, use estante.add_documents."
        )
    return "" if _missing(value) else storable(str(value))


def _missing(value: Any) -> bool:
    """None, NaN or pandas's NA, none of which is surely equal to itself."""
    return value is None or not (isinstance(same := value == value, bool | np.bool_) and same)


def _categories(labels: Iterable[Label]) -> np.ndarray:
    return np.array([label.category or "" for label in labels], dtype=object)
