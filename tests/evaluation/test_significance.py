from itertools import combinations, product
from math import comb

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from estante.errors import EstanteError
from estante.evaluation.harem.comparison import alike_groups, block_figures
from estante.evaluation.significance import compare_blocks, compare_means, holm

# Earnings, then the two denominators.
block = st.tuples(st.sampled_from([0, 0.25, 1]), st.integers(1, 2), st.integers(1, 2))
couples = st.lists(st.tuples(block, block), min_size=3, max_size=7).map(
    lambda rows: np.array(rows, dtype=float)
)


def gap(rows):
    return abs(block_figures(rows[:, 0].sum(0)) - block_figures(rows[:, 1].sum(0)))


@settings(max_examples=15)
@given(couples, st.sampled_from([None, 2]))
def test_p_agrees_with_full_enumeration(rows, sample):
    size = sample or len(rows)
    gaps = [
        gap(np.array([rows[at, ::way] for at, way in zip(drawn, ways, strict=True)]))
        for drawn in combinations(range(len(rows)), size)
        for ways in product([1, -1], repeat=size)
    ]
    tests = compare_blocks(rows[:, 0], rows[:, 1], block_figures, 19_999, sample=sample)
    assert [test.p for test in tests] == pytest.approx(
        (np.array(gaps) >= gap(rows) - 1e-12).mean(0), abs=0.015
    )
    assert [test.pseudo_difference.mean for test in tests] == pytest.approx(np.mean(gaps, 0), abs=0.01)


@given(couples)
def test_identical_systems_give_p_of_one(rows):
    assert [test.p for test in compare_blocks(rows[:, 0], rows[:, 0], block_figures, 99)] == [1, 1, 1]


@pytest.mark.parametrize(("wins", "losses"), [(64, 50), (128, 100), (65, 63)])
def test_many_equal_blocks_give_the_sign_test(wins, losses):
    exact = 2 * sum(comb(wins + losses, k) for k in range(losses + 1)) / 2 ** (wins + losses)
    assert compare_means([1] * wins + [0] * losses, [0] * wins + [1] * losses).p == pytest.approx(
        exact, abs=0.015
    )


def test_p_is_uniform_when_nothing_differs():
    random = np.random.default_rng(0)
    p = np.sort([compare_means(*random.random((2, 30)), 499, seed).p for seed in range(400)])
    # Kolmogorov's bound for 400 values, at 1%.
    assert abs(p - np.arange(1, 401) / 400).max() < 1.63 / 20


def test_the_seed_decides_and_the_order_of_items_does_not():
    a, b = np.random.default_rng(0).random((2, 40))
    assert compare_means(a, b).p == compare_means(a[::-1], b[::-1]).p != compare_means(a, b, seed=1).p


def test_the_smallest_p_and_the_means():
    test = compare_means([1] * 50, [0.5] * 50, 999)
    assert (test.a, test.b, test.difference, test.p) == (1, 0.5, 0.5, 0.001)


@pytest.mark.parametrize("arguments", [([], []), ([1], [1, 2]), ([1], [1], 0), ([1], [1], 10**7)])
def test_impossible_tests_are_refused(arguments):
    with pytest.raises(EstanteError):
        compare_means(*arguments)


def test_holm():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_groups_overlap_when_only_neighbours_are_alike():
    p = [[1, 0.5, 0.01, 0.01], [0.5, 1, 0.5, 0.01], [0.01, 0.5, 1, 0.05], [0.01, 0.01, 0.05, 1]]
    assert alike_groups("abcd", p, 0.05) == (("a", "b"), ("b", "c"), ("d",))
