"""The audit's sampling and estimators, on made-up populations whose truth is known."""

from collections import Counter

import numpy as np
import pytest
from scipy.stats import binomtest

from estante.evaluation.audit import Audited, Population, audit_figures
from estante.evaluation.estimates import answers_needed, proportion, safe_confidence
from estante.evaluation.sampling import RATES, bands_of, design_weights, priorities

NAMES = ["A > a", "A > b", "B > c", "B > d", "C", "D", "E", "rare"]
PATHS = ["A", "B", *NAMES]


def test_every_first_part_of_the_order_is_drawn_at_the_bands_rates():
    labels, bands = np.arange(400) % 7, np.arange(400) % 5
    drawn = np.array([priorities(labels, bands, np.random.default_rng(x)) < 0.3 for x in range(600)])
    assert np.abs(drawn.mean(axis=0) - 0.3 * RATES[bands]).max() < 0.07
    stratum = drawn[:, (labels == 0) & (bands == 0)]
    assert np.abs(stratum.sum(axis=1) - 0.3 * stratum.shape[1]).max() < 1


@pytest.mark.parametrize(
    ("bands", "expected"),
    [
        pytest.param([0, 0, 4], [50, 50, 40], id="each-band-answered"),
        pytest.param([0, 0], [70, 70], id="a-band-unanswered"),
    ],
)
def test_weights_add_up_to_the_documents(bands, expected):
    sizes = np.array([[100.0, 0, 0, 0, 40]])
    assert design_weights(sizes, np.zeros(len(bands), int), np.array(bands)).tolist() == expected


@pytest.mark.parametrize("hits", [0, 3, 100, 200])
def test_equal_weights_give_the_exact_interval(hits):
    found, exact = proportion(np.arange(200) < hits, np.full(200, 1e6)), binomtest(hits, 200).proportion_ci()
    assert (found.low, found.high) == pytest.approx((exact.low, exact.high), abs=1e-3)


def drawn(share, answers):
    return proportion(np.arange(answers) < round(share * answers), np.full(answers, 1e6))


@pytest.mark.parametrize(("share", "unknown"), [(1, 0), (0, 0), (0.5, 0), (0.9, 0), (1, 0.02), (0.8, 0.02)])
def test_the_answers_asked_for_bring_the_further_end_of_the_interval_to_the_margin(share, unknown):
    more = answers_needed(drawn(share, 40), 0.05, 40, 10**9, unknown)
    then = drawn(share, 40 + more).allowing_for(unknown)
    assert max(then.high - then.estimate, then.estimate - then.low) == pytest.approx(0.05, abs=0.001)


def test_answers_are_enough_only_if_both_ends_are_within_the_margin():
    # With no error in n answers the lower end is 0.025 ** (1 / n), which passes 95% at 72.
    assert [answers_needed(drawn(1, n), 0.05, n, 10**9) for n in (40, 71, 72)] == [32, 1, 0]
    assert answers_needed(drawn(0.5, 100), 0.0001, 100, 150) == 50
    assert answers_needed(drawn(1, 400), 0.05, 400, 10**9, unknown=0.1) is None


def test_choosing_the_threshold_does_not_break_its_guarantee():
    confidences, random = np.linspace(0, 1, 400), np.random.default_rng(0)

    def chosen(rate):
        wrong = random.random(400) < rate
        return safe_confidence(np.linspace(0, 0.9, 10), confidences, wrong, np.full(400, 1e3), 0.1)

    assert sum(chosen(0.101) is not None for _ in range(400)) <= 20
    assert chosen(0.01) == 0


def test_intervals_hold_and_shares_are_closer_than_a_plain_samples():
    random, count = np.random.default_rng(1), 3000
    truth = random.choice(8, count, p=[0.2, 0.1, 0.2, 0.1, 0.2, 0.1, 0.095, 0.005])
    confidences = random.beta(5, 1, count).round(3)
    labels = np.where((random.random(count) < confidences) & (truth < 7), truth, random.choice(3, count))
    bands, given = bands_of(confidences), [NAMES[x] for x in labels]
    shares = np.bincount(truth) / count
    shares = np.array([shares[:2].sum(), shares[2:4].sum(), *shares])
    population = Population(Counter(zip([0] * count, bands, given, strict=True)), Counter(confidences), 0, {})
    held, errors = [], []
    for _ in range(150):
        drawn = np.argsort(priorities(labels, bands, random))[:200]
        sample = [Audited(0, bands[x], given[x], given[x], confidences[x], (NAMES[truth[x]],)) for x in drawn]
        found = audit_figures(PATHS, population, sample, 0.05, 0.05)
        pairs = zip(
            [found.accuracy, *found.shares.values()], [(labels == truth).mean(), *shares], strict=True
        )
        held.append([each.low <= right <= each.high for each, right in pairs])
        errors.append([each.estimate for each in found.shares.values()] - shares)
    assert np.mean(held, axis=0).min() >= 0.93
    assert np.abs(np.mean(errors, axis=0)).max() < 0.004
    assert np.sqrt(np.square(errors).mean() / (shares * (1 - shares) / 200).mean()) < 0.7
