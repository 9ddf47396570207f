"""The categoriser as a scikit-learn estimator."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from estante.api.categorize import sort_documents
from estante.api.collection import open_collection
from estante.categorize.categories import Categories, as_categories, path_key
from estante.categorize.saving import load_sorter, save_sorter
from estante.categorize.sorter import Sorter
from estante.collection.label import Label
from estante.collection.scheme import leaves
from estante.errors import EstanteError
from estante.formats.document import Document
from estante.formats.frames import as_texts, is_missing, items_of
from estante.formats.text import StrPath

Texts = Iterable[Any]


class Categorizer(ClassifierMixin, BaseEstimator):
    """Sorts texts into `categories`, or into the classes of `y`, learning from all the texts given to `fit`.

    Texts are a list of strings or dicts, an array, or a pandas or Polars column or frame; `text_column` names
    the text among several, or lists those to join. A missing text is an empty one, and has the category "".
    `method_options` are the further fields of `estante.SortOptions`, such as ``{"encoder": ...}``.
    """

    classes_: np.ndarray
    _no_class: Any

    def __init__(
        self,
        categories: Categories | None = None,
        *,
        method: str = "default",
        language: str | None = None,
        allow_none: bool = False,
        multi_label: bool = False,
        text_column: str | Sequence[str] | None = None,
        method_options: dict[str, Any] | None = None,
    ) -> None:
        self.categories = categories
        self.method = method
        self.language = language
        self.allow_none = allow_none
        self.multi_label = multi_label
        self.text_column = text_column
        self.method_options = method_options

    def fit(self, X: Texts, y: Texts | None = None) -> Self:
        """Learn from texts. `y` may give some of them a category, and the others None, "" or -1.

        Integers count the categories in sorted order, as `LabelEncoder` does, unless they are their names.
        Predictions are then integers too: -1 for no category if `y` has it or `allow_none` is set, and
        otherwise the commonest class.

        Without `categories`, every value of `y` but None, NaN and "" is a class, -1 too, and predictions are
        of its type. `suspects_` has the labels that look wrong, with their rows as ids.
        """
        texts = as_texts(X, self.text_column)
        if not texts or (self.categories is None and y is None):
            raise EstanteError("categorize.nothing-to-fit")
        labels = [None] * len(texts) if y is None else _labels(y, self.categories is not None)
        if len(labels) != len(texts):
            raise EstanteError("categorize.label-count", texts=len(texts), labels=len(labels))
        if self.categories is None:
            classes = _own_classes(labels)
            categories = as_categories(dict.fromkeys(classes))
        else:
            categories = as_categories(self.categories)
            classes = _classes([category.path for category in leaves(categories)], labels)
        names = {class_: name for name, class_ in classes.items()}
        examples = {str(row): str(names.get(x, x)) for row, x in enumerate(labels) if x is not None}
        options: dict[str, Any] = {"method": self.method, "allow_none": self.allow_none}
        options["multi_label"] = self.multi_label
        with open_collection(language=self.language) as collection:
            collection.documents.add(Document(str(row), text) for row, text in enumerate(texts))
            options |= self.method_options or {}
            sorting = sort_documents(collection, categories, examples=examples, **options)
            self._adopt(sorting.sorter, classes)
            if self.classes_.dtype != object:
                blank = self.allow_none or (None in labels and self.categories is not None)
                spare = self.classes_.dtype.kind != "b" and -1 not in names
                self._no_class = -1 if blank and spare else max(names, key=labels.count)
            self.labels_, self.suspects_ = self._as_classes(sorting), sorting.suspects()
        return self

    def fit_predict(self, X: Texts, y: Texts | None = None) -> np.ndarray:
        """Learn from texts and return their categories."""
        return self.fit(X, y).labels_

    def predict(self, X: Texts) -> np.ndarray:
        """Each text's category."""
        return self._as_classes(self.explain(X))

    def predict_proba(self, X: Texts) -> np.ndarray:
        """(texts, categories): each category's probability, in the order of `classes_`."""
        check_is_fitted(self)
        columns = [self.sorter_.model.names.index(name) for name in self._class_of]
        return self.sorter_.predict_texts(as_texts(X, self.text_column)).smoothed()[:, columns]

    def explain(self, X: Texts) -> list[Label]:
        """Each text's category with its confidence, runner-up, deciding words and further categories."""
        check_is_fitted(self)
        texts = as_texts(X, self.text_column)
        return self.sorter_.labels([str(row) for row in range(len(texts))], self.sorter_.predict_texts(texts))

    def save(self, path: StrPath) -> None:
        """Write the model that `load` and `estante classify` read."""
        check_is_fitted(self)
        save_sorter(self.sorter_, path)

    @classmethod
    def load(cls, path: StrPath) -> Self:
        """A fitted Categorizer, from `save` or from `estante categorize --save`."""
        sorter = load_sorter(path)
        return cls(
            dict.fromkeys(sorter.model.names),
            method=sorter.method,
            language=sorter.model.language,
            allow_none=sorter.allow_none,
            multi_label=sorter.multi_label,
        )._adopt(sorter, _classes(sorter.model.names, []))

    def _adopt(self, sorter: Sorter, classes: dict[str, Any]) -> Self:
        self.sorter_, self._class_of = sorter, classes
        self._no_class = ""
        named = isinstance(classes[sorter.model.names[0]], str)
        self.classes_ = np.array(list(classes.values()), object if named else None)
        self.keywords_ = dict(zip(sorter.model.names, map(list, sorter.model.keywords), strict=True))
        return self

    def _as_classes(self, labels: Iterable[Label]) -> np.ndarray:
        classes = [self._class_of.get(label.category or "", self._no_class) for label in labels]
        return np.array(classes, self.classes_.dtype)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array, tags.target_tags.required = True, False, False
        return tags


def _labels(y: Texts, named: bool) -> list[Any]:
    """Names, integers, and None for no label, which -1 also is where the categories are `named`.

    pandas makes floats of integers among missing values.
    """
    values = (next(iter(x.values())) if isinstance(x, dict) and len(x) == 1 else x for x in items_of(y))
    labels = (None if is_missing(x) or x == "" or (named and x == -1) else x for x in values)
    return [int(x) if isinstance(x, float | np.number) and float(x).is_integer() else x for x in labels]


def _own_classes(labels: Sequence[Any]) -> dict[str, Any]:
    """A category's name for each distinct label, in sorted order. Labels that read alike get a number."""
    given = {x.item() if isinstance(x, np.generic) else x for x in labels} - {None}
    if len({isinstance(x, str) for x in given}) > 1 or any(isinstance(x, float) for x in given):
        raise EstanteError("learning.not-classes")
    classes, taken = dict[str, Any](), {""}
    for label in sorted(given):
        name = plain = " ".join(re.sub(r"[>›]", " ", str(label)).split())
        for number in count(2):
            if path_key(name) not in taken:
                break
            name = f"{plain} ({number})".strip()
        taken.add(path_key(name))
        classes[name] = label
    return classes


def _classes(names: Sequence[str], labels: Sequence[Any]) -> dict[str, Any]:
    """What stands for each category in `y` and in the predictions, in the order of `classes_`."""
    given, names = set(labels) - {None}, sorted(names)
    numeric = all(name.isdecimal() for name in names)
    integers = given and all(type(x) is int for x in given)
    if not integers or (not numeric and {*map(str, given)} <= {*names}):
        return {name: name for name in names}
    if numeric:
        if given <= set(map(int, names)) and len(set(map(int, names))) == len(names):
            return {name: int(name) for name in sorted(names, key=int)}
        if names != sorted(names, key=int):  # they may have been encoded in either order
            raise EstanteError("categorize.ambiguous-integers", n=len(names), names=names)
    # An encoder that never met some category numbers the later ones one too low.
    if min(given) < 0 or max(given) >= len(names) or (None not in labels and max(given) < len(names) - 1):
        raise EstanteError("categorize.ambiguous-integers", n=len(names), names=names)
    return {name: number for number, name in enumerate(names)}
