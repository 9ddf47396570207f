from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import KDTree

from estante.text.algebra import unit
from estante.text.layout import PARAMETERS, lay_out

FEW_LANDMARKS = replace(PARAMETERS, landmarks=200)


def subjects(rows, count, noise=0.12):
    random = np.random.default_rng(0)
    labels = random.integers(count, size=rows)
    return unit(unit(random.normal(size=(count, 32)))[labels] + random.normal(0, noise, (rows, 32))), labels


def with_their_like(points, labels):
    return (labels[KDTree(points).query(points, 4)[1][:, 1:]] == labels[:, None]).mean()


@pytest.mark.parametrize("rows", [50, 1_500])
def test_groups_stand_apart_and_no_point_hides_another(rows):
    vectors, labels = subjects(rows, 5, noise=0.3)
    points = lay_out(vectors, labels, FEW_LANDMARKS)
    assert with_their_like(points, labels) > 0.95
    assert len(np.unique(points, axis=0)) == rows
    assert np.ptp(points, axis=0).max() == pytest.approx(1)


def test_subjects_within_one_group_stand_apart_too():
    vectors, labels = subjects(900, 6)
    assert with_their_like(lay_out(vectors, labels // 3, FEW_LANDMARKS), labels) > 0.95


def test_neither_the_order_nor_the_numbers_of_the_groups_matter():
    vectors, labels = subjects(500, 4)
    order = np.random.default_rng(1).permutation(500)
    shuffled = lay_out(vectors[order], 2 - labels[order], FEW_LANDMARKS)
    assert np.array_equal(lay_out(vectors, labels, FEW_LANDMARKS)[order], shuffled)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "vectors",
    [
        pytest.param(np.zeros((0, 4)), id="none"),
        pytest.param(np.eye(4)[:1], id="one"),
        pytest.param(np.eye(4)[:2], id="two"),
        pytest.param(np.full((30, 4), 0.5), id="copies"),
        pytest.param(np.zeros((30, 4)), id="without-words"),
    ],
)
def test_any_pile_has_a_place_for_each(vectors):
    points = lay_out(vectors, np.zeros(len(vectors), int))
    assert np.unique(points, axis=0).shape == (len(vectors), 2)
    assert ((points >= 0) & (points <= 1)).all()
