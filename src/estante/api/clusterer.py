"""Discovery as a scikit-learn estimator."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from estante.api.collection import open_collection
from estante.api.discovery import discover
from estante.collection.label import Label
from estante.formats.document import Document
from estante.formats.frames import as_texts


class Clusterer(ClusterMixin, BaseEstimator):
    """Finds `n_clusters` named groups among texts, or as many as it chooses, and puts new texts in them.

    Texts are what `Categorizer` takes. A label is a place in `names_`, and -1 for a text without words. After
    `fit`, `labels_` and `confidences_` have a value for each text; `groups_` is the tree of groups, whose
    typical documents have their rows as ids; and `categories_` is the same as a scheme for `Categorizer`.
    """

    def __init__(
        self,
        n_clusters: int | None = None,
        *,
        method: str = "default",
        encoder: str | None = None,
        language: str | None = None,
        text_column: str | Sequence[str] | None = None,
    ) -> None:
        self.n_clusters = n_clusters
        self.method = method
        self.encoder = encoder
        self.language = language
        self.text_column = text_column

    def fit(self, X: Iterable[Any], y: object = None) -> Self:
        """Find the groups. `y` is ignored."""
        texts = as_texts(X, self.text_column)
        with open_collection(language=self.language) as collection:
            collection.documents.add(Document(str(row), text) for row, text in enumerate(texts))
            found = discover(collection, self.n_clusters, method=self.method, encoder=self.encoder)
            self.sorter_, self.groups_, self.categories_ = found.sorter, found.groups, found.categories()
            self.names_ = np.array([group.path for group in found.leaves], object)
            labels = sorted(found, key=lambda label: int(label.id))
        self.n_clusters_, self.labels_ = len(self.names_), self._places(labels)
        self.confidences_ = np.array([label.confidence for label in labels], float)
        return self

    def predict(self, X: Iterable[Any]) -> np.ndarray:
        """Each text's group."""
        check_is_fitted(self)
        texts = as_texts(X, self.text_column)
        return self._places(self.sorter_.labels([""] * len(texts), self.sorter_.predict_texts(texts)))

    def predict_proba(self, X: Iterable[Any]) -> np.ndarray:
        """(texts, groups): each group's probability, in the order of `names_`."""
        check_is_fitted(self)
        columns = [self.sorter_.model.names.index(name) for name in self.names_]
        return self.sorter_.predict_texts(as_texts(X, self.text_column)).smoothed()[:, columns]

    def _places(self, labels: Iterable[Label]) -> np.ndarray:
        place_of = {name: place for place, name in enumerate(self.names_)}
        return np.array([place_of.get(label.category, -1) for label in labels], np.int64)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags
