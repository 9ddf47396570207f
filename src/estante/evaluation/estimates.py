"""What a weighted sample says of all the documents: proportions, corrected shares and a safe confidence."""

from dataclasses import dataclass
from math import ceil

import numpy as np
from scipy.special import betaincinv

from estante.evaluation.sampling import Flags, Floats, Ints

#: How often an interval, or the bound on unread labels, may be wrong.
RISK = 0.05
#: From Clopper and Pearson's limits (0) towards Jeffreys's (0.5). Shares take it, since two exact intervals
#: added together are wider than they need be.
_SHARE_LENIENCY = 0.15


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure from 0 to 1, with its 95% interval."""

    estimate: float
    low: float
    high: float

    @property
    def margin(self) -> float:
        """Half the interval's width."""
        return (self.high - self.low) / 2

    def allowing_for(self, unknown: float) -> "Estimate":
        """Widened to hold whatever the truth is about this share of the documents."""
        return Estimate(self.estimate, self.low * (1 - unknown), self.high + (1 - self.high) * unknown)


def proportion(
    hits: Flags, weights: Floats, leniency: float = 0.0, outside: Flags | bool = False
) -> Estimate | None:
    """p = Σ w·hit / Σ w, with a binomial interval at the effective size p(1 - p) / var(p).

    That is Korn and Graubard's interval. var(p) = Σ w(w - 1)(hit - p)² / (Σ w)², and both take one more hit
    and one more miss of average weight, so that a sample with no error does not pass for certainty.
    An answer from `outside` the documents that it stands for settles none of them, and has w(w + 1).
    """
    if not (total := weights.sum()):
        return None
    share, count = min(1.0, float(weights @ hits / total)), len(weights)
    spread = weights * np.where(outside, weights + 1, np.maximum(weights - 1, 0))
    if not spread.any():  # every document was read
        return Estimate(share, share, share)
    smooth = (share * count + 1) / (count + 2)
    squares = spread @ (hits - smooth) ** 2 + spread.mean() * (smooth**2 + (1 - smooth) ** 2)
    size = smooth * (1 - smooth) * total**2 / squares * (count + 2) / count
    low = 1 - _upper_limit(1 - share, size, RISK / 2, leniency)
    return Estimate(share, low, _upper_limit(share, size, RISK / 2, leniency))


def _upper_limit(share: float, size: float, risk: float, leniency: float = 0.0) -> float:
    if share > 1 - 1e-9:
        return 1.0
    return max(share, float(betaincinv(share * size + 1 - leniency, (1 - share) * size + leniency, 1 - risk)))


def corrected_counts(labelled: Floats, bands: Ints, labels: Ints, truth: Ints, weights: Floats) -> Floats:
    """(categories,): the documents truly in each, by prediction-powered inference tuned for each band.

    count[k] = Σ w·[truth = k] + Σ_b λ[b] · (labelled[b, k] - Σ w·[band = b, label = k])

    `labelled` is (bands, categories) and counts all the documents; the others are (answers,). λ[b] is how
    often the band's labels were right, so a poor model is leaned on little.
    """
    depth, width = labelled.shape
    seen = np.zeros_like(labelled)
    np.add.at(seen, (bands, labels), weights)
    power = np.bincount(bands, labels == truth, depth) / (np.bincount(bands, minlength=depth) + 1)
    counts = np.maximum(np.bincount(truth, weights, width) + power @ (labelled - seen), 0)
    return np.asarray(counts * labelled.sum() / counts.sum())


def count_limits(
    inside: float, outside: float, labelled: Flags, belongs: Flags, weights: Floats
) -> tuple[float, float]:
    """The 95% limits of the documents that belong to a category, from answers that are (answers,).

    They are a proportion of those labelled with it (`inside`) plus one of the others (`outside`). The two
    intervals are joined by their distances from the estimates, in quadrature (Zou and Donner's MOVER).
    """
    centre = below = above = 0.0
    for size, part in ((inside, labelled), (outside, ~labelled)):
        found = proportion(belongs[part], weights[part], _SHARE_LENIENCY) or Estimate(0.5, 0, 1)
        centre += size * found.estimate
        below += (size * (found.estimate - found.low)) ** 2
        above += (size * (found.high - found.estimate)) ** 2
    return centre - below**0.5, centre + above**0.5


def answers_needed(
    found: Estimate, margin: float, answers: int, documents: int, unknown: float = 0.0
) -> int | None:
    """How many more answers bring both ends of ``found.allowing_for(unknown)`` within `margin` of its figure.

    None if the `unknown` share alone reaches further. The effective size ∝ 1 / (1 / answers - 1 / documents).
    """
    growth = 1.0
    for share, limit in ((found.estimate, found.high), (1 - found.estimate, 1 - found.low)):
        if limit + (1 - limit) * unknown <= share + margin:
            continue
        if (1 - share) * unknown >= margin:
            return None
        wanted = (share + margin - unknown) / (1 - unknown)
        growth = max(growth, _size_for(share, wanted) / _size_for(share, limit))
    if growth == 1:
        return 0
    total = 1 / ((1 / answers - 1 / documents) / growth + 1 / documents)
    return max(min(ceil(total), documents) - answers, 1)


def _size_for(share: float, limit: float) -> float:
    """The effective size, from 1 to 10¹², at which `share` has this upper limit."""
    low, high = 1.0, 1e12
    while high > low * 1.0001:
        middle = (low * high) ** 0.5
        low, high = (middle, high) if _upper_limit(share, middle, RISK / 2) > limit else (low, middle)
    return high


def safe_confidence(
    candidates: Floats, confidences: Floats, wrong: Flags, weights: Floats, error_rate: float
) -> float | None:
    """The lowest of the `candidates` from which at most `error_rate` of the labels are wrong, if any is.

    Each is a test, from the highest down. They share `RISK`, and one that passes hands its part on (Wiens's
    fallback procedure), so the guarantee covers the choice. A candidate with too few answers to pass even
    with no error takes no part.
    """
    tests = []
    for candidate in np.unique(candidates)[::-1]:
        above = confidences >= candidate
        if total := weights[above].sum():
            spread = weights[above] @ np.maximum(weights[above] - 1, 0)
            size = total**2 / max(spread, 1e-3)
            if _upper_limit(0, size, RISK) <= error_rate:
                tests.append((float(candidate), weights[above] @ wrong[above] / total, size))
    safe, risk = None, 0.0
    for candidate, rate, size in tests:
        risk += RISK / len(tests)
        if _upper_limit(rate, size, risk) <= error_rate:
            safe = candidate
        else:
            risk = 0.0
    return safe
