"""BM25 (Robertson and Zaragoza 2009): score(d) = Σ_t weight(t) · saturation(t, d).

The formulas are the same for numbers and for arrays.
"""

from math import log
from typing import Any

K1, B = 1.2, 0.6
#: How soon a word's repeats in the query stop adding weight.
K3 = 1.0
#: Each of a document's first content words counts this many times: titles and leads name the subject.
LEAD_WORDS, LEAD_WEIGHT = 10, 3


def idf(df: float, documents: int) -> float:
    """ln(1 + (N - df + 0.5) / (df + 0.5)): inverse document frequency in the form that is always positive."""
    return log(1 + (max(documents - df, 0) + 0.5) / (df + 0.5))


def saturation(tf: Any, length: Any, mean_length: float) -> Any:
    """tf / (tf + k1 · (1 - b + b · length / mean_length)), from 0 to 1."""
    return tf / (tf + K1 * (1 - B) + K1 * B / mean_length * length)


def query_saturation(repeats: int) -> float:
    """(k3 + 1) · n / (k3 + n): what a word weighs when the query has it n times."""
    return (K3 + 1) * repeats / (K3 + repeats)


def impact(mean_length: float, code: Any) -> Any:
    """What a posting's packed counts are worth: the token's share of its stem's saturation."""
    length, of_stem, of_token = code >> 16, code >> 8 & 0xFF, code & 0xFF
    return saturation(of_stem, length, mean_length) * of_token / of_stem
