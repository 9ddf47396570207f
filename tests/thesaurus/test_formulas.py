"""Weights, reduction and similarity, against values worked out by hand and their plain definitions."""

from math import log, log2

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse

from estante.text.svd import truncated_svd
from estante.thesaurus import weights
from estante.thesaurus.methods.syntactic import rebuilt_jaccard
from estante.thesaurus.pair_counts import PairCounter
from estante.thesaurus.similarity import Neighbours, nearest, sparse_cosine, strongest, weighted_jaccard

COUNTS = sparse.csr_array(np.array([[3, 1, 0], [1, 1, 2]], dtype=np.float32))
counts = arrays(
    np.float32, st.tuples(st.integers(2, 7), st.integers(0, 7)), elements=st.sampled_from([0, 0, 1, 2, 5])
)


def plain_jaccard(rows):
    minima, maxima = (each(rows[:, None], rows).sum(axis=2) for each in (np.minimum, np.maximum))
    return minima / np.maximum(maxima, 1e-9)


@pytest.mark.parametrize(
    ("formula", "expected"),
    [
        (weights.without_singletons, [[3, 0, 0], [0, 0, 2]]),
        (weights.local_weights, [[log(4), log(2), 0], [log(2), log(2), log(3)]]),
        (lambda matrix: weights.positive_pmi(matrix, 1), [[log2(1.5), 0, 0], [0, 0, 1]]),
        (
            # The tables are 3 1 / 1 3 and 2 2 / 0 4; the other pairs are no likelier than chance.
            weights.mutual_information,
            [[0.75 * log2(1.5) - 0.25, 0, 0], [0, 0, 0.25 + 0.25 * log2(2 / 3) + 0.5 * log2(4 / 3)]],
        ),
    ],
)
def test_weights(formula, expected):
    np.testing.assert_allclose(formula(COUNTS).toarray(), expected, atol=1e-6)


def test_a_context_weighs_less_the_more_evenly_terms_share_it():
    expected = [1 + 0.75 * log2(0.75) + 0.25 * log2(0.25), 0, 1]
    np.testing.assert_allclose(weights.global_weights(COUNTS), expected, atol=1e-6)


@given(counts)
def test_jaccard_is_minima_over_maxima(dense):
    matrix, size = sparse.csr_array(dense), len(dense)
    local, overall = weights.local_weights(matrix), weights.global_weights(matrix)
    found, others = weighted_jaccard(local, overall)(np.arange(size)), ~np.eye(size, dtype=bool)
    np.testing.assert_allclose(found[others], plain_jaccard(np.log1p(dense) * overall)[others], atol=1e-4)


def test_cosine_is_the_same_through_dense_and_sparse_columns():
    dense = np.random.default_rng(0).poisson(np.geomspace(0.02, 2, 30), (300, 30)).astype(
        np.float32
    ) + np.eye(300, 30)
    units = dense / np.maximum(np.linalg.norm(dense, axis=1, keepdims=True), 1e-9)
    found = sparse_cosine(sparse.csr_array(dense))(np.arange(5))
    np.testing.assert_allclose(found, units[:5] @ units.T, atol=1e-5)


@given(counts)
def test_a_full_reduction_keeps_the_rows_products(dense):
    reduced = truncated_svd(sparse.csr_array(dense), 250)
    rows = reduced.left * reduced.values
    np.testing.assert_allclose(rows @ rows.T, dense @ dense.T, atol=0.05)


def test_t5_is_the_jaccard_of_the_rebuilt_matrix_clipped_at_zero():
    dense = np.random.default_rng(0).poisson(0.5, (20, 150)).astype(np.float32)
    left, values, right = np.linalg.svd(dense, full_matrices=False)
    rebuilt = left[:, :6] * values[:6] @ right[:6]
    assert rebuilt.min() < 0
    matrix, everyone = sparse.csr_array(dense), np.tile(np.arange(20), (20, 1))
    found = rebuilt_jaccard([(matrix, truncated_svd(matrix, 6))], Neighbours(everyone, np.ones((20, 20))))
    np.testing.assert_allclose(found, plain_jaccard(np.maximum(rebuilt, 0)), atol=1e-3)


def test_neighbours_are_other_terms_with_a_positive_score_and_ties_go_by_key():
    table = np.array([[9, 2, 2, 3], [2, 9, 0, -1], [2, 0, 9, 0], [0, 0, 0, 9]], dtype=np.float32)
    assert nearest(lambda rows: table[rows], 4, 2).terms.tolist() == [[3, 1], [0, -1], [0, -1], [-1, -1]]


def test_strongest_columns():
    assert strongest(COUNTS, 3).terms.tolist() == [[0, 1, -1], [2, 0, 1]]


def test_a_tally_grows_with_what_it_is_given():
    tally = PairCounter()
    tally.add(np.array([0, 0]), np.array([1, 1]))
    tally.matrix((0, 0))
    tally.add(np.array([0, 1]), np.array([1, 2]))
    assert tally.matrix((3, 3)).toarray().tolist() == [[0, 3, 0], [0, 0, 1], [0, 0, 0]]
