import numpy as np
import pytest
from sklearn.cluster import AgglomerativeClustering
from sklearn.metrics import adjusted_rand_score

from estante.text.algebra import unit
from estante.text.clustering import agglomerate, by_size, kmeans, silhouette


def test_kmeans_finds_directions_and_numbers_them_by_size():
    truth = np.repeat([0, 1, 2], [30, 20, 10])
    rows = unit(np.eye(3)[truth] + np.random.default_rng(0).normal(0, 0.1, (60, 3)))
    assert kmeans(rows, 3).tolist() == truth.tolist()


def test_kmeans_makes_no_more_clusters_than_distinct_rows():
    assert kmeans(np.eye(2)[[0, 0, 0, 1]], 4).tolist() == [0, 0, 0, 1]


@pytest.mark.parametrize("seed", range(3))
def test_a_weight_in_wards_merging_is_a_repeated_row(seed):
    random = np.random.default_rng(seed)
    rows, weights = random.normal(size=(30, 4)), random.integers(1, 4, 30)
    expected = AgglomerativeClustering(5).fit_predict(np.repeat(rows, weights, axis=0))
    assert adjusted_rand_score(expected, np.repeat(agglomerate(rows, 5, weights), weights)) == 1


def test_silhouette_runs_from_mixed_to_apart():
    rows = np.eye(2)[[0, 0, 1, 1]]
    assert [silhouette(rows, np.array(x)) for x in ([0, 0, 1, 1], [0, 1, 0, 1])] == [1, 0]


def test_by_size_counts_weights():
    assert by_size(np.array([7, 7, 3]), np.array([1, 1, 5])).tolist() == [1, 1, 0]
