"""Which cells of a table of counts stand out.

Each cell is the corner of a 2 x 2 table of documents: in its row or not, and in its column or not. That holds
even where a document is in several rows or columns. If the two are independent, the count is hypergeometric.
"""

import numpy as np

from estante.evaluation.significance import holm

#: The probability that any cell is marked in a table where nothing is going on.
ALPHA = 0.05


def adjusted_residuals(counts: np.ndarray, rows: np.ndarray, columns: np.ndarray, total: int) -> np.ndarray:
    """Haberman's (1973) ``(O - E) / sqrt(E (1 - R/N) (1 - C/N))``, with ``E = R C / N``.

    `counts` is (r, c); `rows` (r,) and `columns` (c,) count the documents in each. 0 where O cannot vary.
    """
    row_shares, column_shares = rows / max(total, 1), columns / max(total, 1)
    expected = np.outer(row_shares, columns)
    deviation = np.sqrt(expected * np.outer(1 - row_shares, 1 - column_shares))
    return np.divide(counts - expected, deviation, out=np.zeros(counts.shape), where=deviation > 0)


def exact_p_values(counts: np.ndarray, rows: np.ndarray, columns: np.ndarray, total: int) -> np.ndarray:
    """Fisher's exact test of each cell: twice the smaller tail. NaN where the count cannot vary.

    A correction looks far into the tails, where the residuals' normal curve is wrong even for expected
    counts well over five. A lower tail is the upper tail of the next cell in the 2 x 2 table, and that is
    summed outwards by ``P(k + 1) / P(k) = (R - k)(C - k) / ((k + 1)(N - R - C + k + 1))``.
    """
    varies = np.outer((rows > 0) & (rows < total), (columns > 0) & (columns < total))
    at_row, at_column = np.nonzero(varies)
    k, r, c = counts[varies].astype(np.int64), rows[at_row], columns[at_column]
    lower = k * total < r * c
    k, c = np.where(lower, r - k, k), np.where(lower, total - c, c)
    log_factorial = np.concatenate([[0], np.cumsum(np.log(np.arange(1, total + 1)))])
    margins = sum(log_factorial[x] for x in (r, total - r, c, total - c)) - log_factorial[total]
    term = np.exp(margins - sum(log_factorial[x] for x in (k, r - k, c - k, total - r - c + k)))
    tails, active = term.copy(), np.arange(len(k))
    while len(active):
        term = term * (r - k) * (c - k) / ((k + 1) * (total - r - c + k + 1))
        tails[active] += term
        going = term > 1e-12 * tails[active]
        active, term, k, r, c = active[going], term[going], k[going] + 1, r[going], c[going]
    p_values = np.full(counts.shape, np.nan)
    p_values[varies] = np.minimum(2 * tails, 1)
    return p_values


def corrected_p_values(p_values: np.ndarray) -> np.ndarray:
    """By Holm's method, over the cells that were tested. NaN, no test, gives 1."""
    tested, corrected = ~np.isnan(p_values), np.ones(p_values.shape)
    corrected[tested] = holm(p_values[tested])
    return corrected
