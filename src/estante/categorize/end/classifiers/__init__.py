"""The classifiers that can learn from the first labels. Adding one takes a function and an entry."""

import re
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol

from estante.errors import UnknownNameError

if TYPE_CHECKING:
    from estante.categorize.end.classifiers.scorers import Scorer
    from estante.categorize.end.classifiers.training import TrainingSet

#: The five of the thesis (Table 5.4), then the others.
THESIS = {
    "naive-bayes": "counting:naive_bayes",
    "simple-naive-bayes": "counting:simple_naive_bayes",
    "tfidf": "counting:tfidf",
    "tfidf-words": "counting:tfidf_words",
    "prind": "counting:prind",
}
CLASSIFIERS = THESIS | {"svm": "learning:svm", "knn": "learning:knn", "maxent": "learning:maxent"}
_ALSO_CALLED = {
    "nb": "naive-bayes",
    "nb-simple": "simple-naive-bayes",
    "rocchio": "tfidf",
    "tfidf-rocchio": "tfidf",
    "maximum-entropy": "maxent",
}


class Classifier(Protocol):
    def __call__(self, training: "TrainingSet") -> "Scorer": ...


def classifier_name(typed: str) -> str:
    """The name in `CLASSIFIERS`, whatever the case and the signs between its words."""
    spellings = {name: name for name in CLASSIFIERS} | _ALSO_CALLED
    for spelling, name in spellings.items():
        if spelling.replace("-", "") == re.sub(r"[\W_]", "", typed.lower()):
            return name
    raise UnknownNameError("unknown.classifier", typed, CLASSIFIERS)


def load_classifier(name: str) -> Classifier:
    classifier: Classifier = resolve_name(f"{__name__}.{CLASSIFIERS[classifier_name(name)]}")
    return classifier
