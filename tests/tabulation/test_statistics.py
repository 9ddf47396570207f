import numpy as np
import pytest
from scipy.stats import hypergeom

from estante.tabulation.statistics import adjusted_residuals, corrected_p_values, exact_p_values


def margins(counts):
    return counts, counts.sum(1), counts.sum(0), int(counts.sum())


@pytest.mark.parametrize("mean", [0.7, 30, 20_000])
def test_p_values_are_scipys(mean):
    counts, rows, columns, total = table = margins(np.random.default_rng(1).poisson(mean, (6, 7)))
    law = hypergeom(total, rows[:, None], columns)
    expected = np.minimum(2 * np.minimum(law.cdf(counts), law.sf(counts - 1)), 1)
    assert exact_p_values(*table) == pytest.approx(expected, rel=1e-5)


def test_residuals_by_hand():
    # E = 20, and the variance is 20 x 1/2 x 1/2.
    assert adjusted_residuals(*margins(np.array([[30, 10], [10, 30]])))[0, 0] == pytest.approx(10 / 5**0.5)


def test_holm_by_hand():
    assert corrected_p_values(np.array([np.nan])) == [1]
    assert corrected_p_values(np.array([0.03, np.nan, 0.01, 0.04])) == pytest.approx([0.06, 1, 0.03, 0.06])


def test_false_alarms_are_rare_in_sparse_tables():
    chances = np.outer(1 / np.arange(1, 31), 1 / np.arange(1, 13))
    tables = np.random.default_rng(0).multinomial(800, chances.ravel() / chances.sum(), 200)
    assert (
        sum(corrected_p_values(exact_p_values(*margins(x.reshape(30, 12)))).min() <= 0.05 for x in tables)
        <= 10
    )
