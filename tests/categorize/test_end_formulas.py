"""The bootstrapping's equations and the classifiers, on tables small enough to work out by hand."""

from math import log, sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from estante.categorize.algebra import softmax
from estante.categorize.categories import Category
from estante.categorize.end import bootstrapping as b
from estante.categorize.end.classifiers import CLASSIFIERS, TrainingSet, classifier_name
from estante.categorize.end.confidence import agreement, sharpness
from estante.categorize.end.scorers import from_arrays, to_arrays, unit_tfidf
from estante.categorize.end.trees import TreeTables
from estante.errors import EstanteError

TERMS = ["gol", "clube", "banco", "taxa", "ano"]
WEIGHTS = [
    [0.5, 0.5, 0.0, 0.0, 0.25],
    [0.0, 0.0, 0.5, 0.25, 0.25],
    [0.0, 0.5, 0.0, 0.0, 0.0],
    [0.0, 0.0, 0.0, 0.0, 0.0],
]


def table(rows):
    return csr_array(np.array(rows, float))


@pytest.fixture
def trees():
    columns = {b.analyser_for("pt").term_key(term): column for column, term in enumerate(TERMS)}
    return TreeTables(columns, TERMS, table(WEIGHTS), table(WEIGHTS))


@pytest.mark.parametrize(("first", "second", "expected"), [(0.5, 0.125, 0.0390625), (0.25, 0.25, 0.0625)])
def test_similarity_in_a_document_is_the_thesis_s(first, second, expected):
    assert b.document_similarity(first, second) == expected


@given(arrays(float, (4, 5), elements=st.sampled_from([0, 0, 0.125, 0.5, 1])), st.sets(st.integers(0, 4)))
def test_similarity_to_a_category_is_the_double_sum(weights, words):
    expected = [
        sum(row[term] * row[word] * (1 - abs(row[term] - row[word])) for row in weights for word in words)
        / 24
        for term in range(5)
    ]
    assert b.category_similarity(csr_array(weights), sorted(words), 6) == pytest.approx(expected)


def test_a_keyword_scores_by_its_lead():
    assert b.keyword_scores(np.array([[0.1, 0.5, 0.2], [0.4, 0.4, 0]])) == pytest.approx([0.8, 0.4])


def test_a_term_is_a_candidate_of_its_nearest_category_only(trees):
    sport, money = b.characteristic_words(trees, [["Gols", "gol"], ["BANCOS", "ausente"]], "pt")
    assert sport == b.CategoryTerms([0], 1, [1, 4])
    assert money == b.CategoryTerms([2], 2, [3])


@pytest.mark.parametrize(
    ("keywords", "means", "labels"),
    [
        (0, [[0.5, 0], [0, 0.5 / 2], [0, 0], [0, 0]], [0, 1, -1, -1]),
        (1, [[0.5, 0], [0, 0.75 / 3], [0.25, 0], [0, 0]], [0, 1, 0, -1]),
        (9, [[1.25 / 3, 0], [0.25 / 3, 0.75 / 3], [0.5 / 3, 0], [0, 0]], [0, 1, 0, -1]),
    ],
)
def test_labels_follow_mean_relevance_and_skip_untouched_documents(trees, keywords, means, labels):
    words = b.characteristic_words(trees, [["gol"], ["banco", "ausente"]], "pt")
    assert b.relevance_to_categories(trees.relevance, words, keywords) == pytest.approx(np.array(means))
    assert b.first_labels(trees, words, keywords).tolist() == labels


def test_the_expanded_set_has_name_words_and_synonyms():
    expanded = b.expand(Category("Veículo", ("carro",)), {"carro": ["automóvel"], "casa": ["lar"]})
    assert expanded == ["Veículo", "carro", "automóvel"]


# The last document is left out, so its word is never seen.
TRAINING = TrainingSet(
    table([[2, 0, 0, 0], [1, 1, 0, 0], [0, 1, 2, 0], [0, 0, 0, 9]]),
    np.array([[1.0, 0], [1, 0], [0, 1], [0, 0]]),
)
A, B = log(3 / 2), log(3)
C, D = log(7 / 3), log(7 / 2)


def cosine(first, second):
    return np.dot(first, second) / sqrt(np.dot(first, first) * np.dot(second, second))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("naive-bayes", [log(2 / 3 * 4 / 7 * 2 / 7) / sqrt(3), log(1 / 3 * 1 / 6 * 2 / 6) / sqrt(3)]),
        ("simple-naive-bayes", [log(4 / 7 * 2 / 7) / sqrt(3), log(1 / 6 * 2 / 6) / sqrt(3)]),
        ("tfidf", [cosine([A, A, 0], [3 * A, A, 0]), cosine([A, A, 0], [0, A, 2 * B])]),
        ("tfidf-words", [cosine([C, D, 0], [3 * C, D, 0]), cosine([C, D, 0], [0, D, 2 * D])]),
        ("prind", [(1 + 3 / 5) / 3, 2 / 5 / 3]),
    ],
)
def test_the_five_classifiers_follow_their_definitions(name, expected):
    assert CLASSIFIERS[name](TRAINING).scores(table([[1, 1, 0, 1]]))[0] == pytest.approx(expected)


def generated(categories):
    random, labels = np.random.default_rng(0), np.arange(120) % categories
    rates = random.gamma(0.5, 1, (categories, 60))
    return table(random.poisson(rates[labels] + 2)), labels


@pytest.mark.parametrize("categories", [2, 4])
def test_classifiers_answer_as_scikit_learn_s(categories):
    from sklearn.linear_model import LogisticRegression
    from sklearn.naive_bayes import MultinomialNB
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.svm import LinearSVC

    counts, labels = generated(categories)
    training = TrainingSet(counts[:81], np.eye(categories)[labels[:81]])
    vectors = unit_tfidf(counts, training.idf)
    peers = {
        "naive-bayes": (MultinomialNB(), counts),
        "svm": (LinearSVC(C=0.1, class_weight="balanced"), vectors),
        "maxent": (LogisticRegression(class_weight="balanced"), vectors),
        "knn": (KNeighborsClassifier(9, metric="cosine", weights=lambda far: 1 + (1 - far) / 9), vectors),
    }
    for name, (peer, rows) in peers.items():
        expected = peer.fit(rows[:81], labels[:81]).predict(rows[81:])
        answers = CLASSIFIERS[name](training).scores(counts[81:]).argmax(axis=1)
        assert answers.tolist() == expected.tolist(), name


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_classifier_is_plain_arrays_and_scores_an_empty_document(name):
    scorer, counts = CLASSIFIERS[name](TRAINING), table([[1, 0, 0, 0], [0, 0, 3, 0], [0, 0, 0, 0]])
    kind, saved = to_arrays(scorer)
    scores = from_arrays(kind, saved).scores(counts)
    assert all(array.dtype.kind in "if" for array in saved.values())
    assert np.isfinite(scores).all()
    assert scores[:2].argmax(axis=1).tolist() == [0, 1]


@pytest.mark.parametrize(
    ("typed", "name"),
    [("Naive Bayes", "naive-bayes"), ("NB-Simple", "simple-naive-bayes"), ("TFIDF/Rocchio", "tfidf")],
)
def test_a_classifier_is_found_as_the_thesis_spells_it(typed, name):
    assert classifier_name(typed) == name


def test_an_unknown_classifier_lists_the_known():
    with pytest.raises(EstanteError, match=r"naive-bayes.*maxent"):
        classifier_name("forest")


def test_labels_that_cannot_be_foretold_lower_the_agreement():
    counts, labels = generated(4)
    true, shuffled = (
        agreement(CLASSIFIERS["naive-bayes"], TrainingSet(counts, np.eye(4)[each]), 120)
        for each in (labels, np.random.default_rng(0).permutation(labels))
    )
    assert true > 0.75
    assert shuffled < 0.45


@pytest.mark.parametrize("confidence", [0.5, 0.8])
def test_sharpness_gives_the_mean_confidence_asked_for(confidence):
    scores = 100 * np.random.default_rng(0).normal(size=(200, 4))
    chances = softmax(sharpness(scores, confidence) * scores)
    assert chances.max(axis=1).mean() == pytest.approx(confidence, abs=1e-3)
