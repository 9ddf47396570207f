"""The closed forms and iterations, against the long way round."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from estante.categorize import algebra
from estante.categorize.default.views import Ridge
from estante.text.algebra import unit
from estante.text.bags import read_bags
from estante.text.svd import truncated_svd
from estante.text.words import split


@pytest.fixture
def random():
    return np.random.default_rng(7)


def test_ridge_leaves_each_row_out(random):
    rows, targets = random.standard_normal((12, 4), np.float32), random.standard_normal((12, 2), np.float32)
    deviations, expected = targets - targets.mean(axis=0), []
    for row in range(12):
        others, theirs = np.delete(rows, row, 0), np.delete(deviations, row, 0)
        expected.append(rows[row] @ np.linalg.solve(others.T @ others + 2 * np.eye(4), others.T @ theirs))
    assert np.allclose(Ridge(rows, np.ones(12), 2.0).predict(targets), expected, atol=1e-4)


def test_the_latent_space_has_the_largest_singular_values(random):
    matrix = (random.standard_normal((60, 5)) @ random.standard_normal((5, 80))).astype(np.float32)
    svd = truncated_svd(csr_array(matrix), 8)
    coordinates, values = svd.coordinates, svd.values
    assert np.allclose(values[:5], np.linalg.svd(matrix, compute_uv=False)[:5], rtol=1e-3)
    assert np.allclose(coordinates @ coordinates.T, matrix @ matrix.T, atol=0.5)


def test_conjugate_gradients_reach_the_ridge_solution(random):
    terms = csr_array(unit((random.random((80, 300)) < 0.05).astype(np.float32)))
    dense, targets = unit(1 + random.standard_normal((80, 6), np.float32)), random.standard_normal((80, 3))
    both = np.hstack([terms.toarray(), dense])
    found = algebra.ridge_weights(terms, dense, truncated_svd(terms, 10).coordinates, targets, 0.2, 12)
    assert np.allclose(
        np.vstack(found), both.T @ np.linalg.solve(both @ both.T + 0.2 * np.eye(80), targets), atol=0.01
    )


@given(st.lists(st.text(), max_size=4))
def test_bags_split_as_the_rest_of_estante_does(texts):
    bags = read_bags(texts, "en")
    for number, text in enumerate(texts):
        found = [bags.words[word] for word in bags.word[bags.text == number]]
        assert found == [word for word in split(text) if word in bags.words]
        assert bags.filled[number] == bool(split(text))
