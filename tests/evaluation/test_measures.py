from math import log2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from estante.evaluation.agreement import cohen_kappa, fleiss_kappa
from estante.evaluation.labels import accuracy, confusion, expected_calibration_error, macro_f1
from estante.evaluation.ranking import ndcg, precision_at, reciprocal_rank


def test_a_document_without_a_category_is_wrong_but_no_category():
    gold, given = ["a", "a", "b", "b"], ["a", "b", "b", None]
    assert accuracy(gold, given) == 0.5
    assert macro_f1(gold, given) == pytest.approx((2 / 3 + 1 / 2) / 2)
    matrix = confusion(gold, given)
    assert (matrix.categories, matrix.counts.tolist()) == (
        ("a", "b", None),
        [[1, 1, 0], [0, 1, 1], [0, 0, 0]],
    )


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1))
def test_macro_f1_agrees_with_scikit_learn(pairs):
    from sklearn.metrics import f1_score

    gold, predicted = zip(*pairs, strict=True)
    assert macro_f1(gold, predicted) == pytest.approx(
        f1_score(gold, predicted, average="macro", zero_division=0)
    )


@pytest.mark.parametrize(
    ("measured", "expected"),
    [
        pytest.param(
            lambda: expected_calibration_error([0.95, 0.95, 0.25, 1], [1, 0, 0, 1]), 1.15 / 4, id="ece"
        ),
        pytest.param(
            lambda: expected_calibration_error([0.3, 0.25], [1, 0]), 0.225, id="ece-upper-edge-inside"
        ),
        pytest.param(lambda: expected_calibration_error([], []), 0, id="ece-empty"),
        pytest.param(lambda: reciprocal_rank("abc", {"c"}), 1 / 3, id="rank"),
        pytest.param(lambda: reciprocal_rank("abc", {"c"}, 2), 0, id="rank-past-k"),
        pytest.param(lambda: precision_at("aab", {"a", "b"}, 5), 2 / 5, id="precision-repeat-and-short-list"),
        pytest.param(
            lambda: ndcg("xba", {"a": 3, "b": 1, "x": -1}, 3),
            (1 / log2(3) + 1.5) / (3 + 1 / log2(3)),
            id="ndcg",
        ),
        pytest.param(lambda: ndcg("b", {"a": 3, "b": 1}, 1), 1 / 3, id="ndcg-ideal-cut-at-k"),
        pytest.param(lambda: ndcg("a", {"a": 0}), 0, id="ndcg-nothing-relevant"),
        pytest.param(lambda: cohen_kappa("yyyn", "yynn"), 0.5, id="cohen"),
        pytest.param(lambda: fleiss_kappa(["yyy", "yyn", "nnn", "y"]), 22 / 40, id="fleiss"),
    ],
)
def test_values_worked_by_hand(measured, expected):
    assert measured() == pytest.approx(expected)


def test_undefined_figures_are_not_made_up():
    assert [cohen_kappa("", ""), cohen_kappa("yy", "yy"), fleiss_kappa(["y"]), fleiss_kappa(["yy"])] == [
        None
    ] * 4
