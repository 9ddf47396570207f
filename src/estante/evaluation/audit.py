"""An audit's figures, from its answers and from counts of the documents that they stand for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from estante.evaluation import estimates
from estante.evaluation.estimates import Estimate, proportion
from estante.evaluation.labels import LEVEL
from estante.evaluation.sampling import RATES, Flags, Floats, design_weights

#: The path that stands for no category.
NONE = ""
#: The parts of the documents, the surest first, that are tried as safe to take unread.
_PARTS = np.linspace(0.1, 1, 10)


class Audited(NamedTuple):
    """A drawn document that has been answered."""

    #: Documents that came after a draw are the next draw's wave.
    wave: int
    band: int
    #: The model's choice at the draw, and now.
    drawn_label: str
    label: str
    confidence: float
    #: The right categories, the main one first; empty if the person could not tell.
    truth: tuple[str, ...]
    #: Whether it has had an example or a correction since the draw.
    taught: bool = False


@dataclass(frozen=True, slots=True)
class Population:
    """The documents that an audit speaks for, counted."""

    #: Those that could be drawn, by wave, band and the label that they had then.
    strata: Mapping[tuple[int, int, str], int]
    #: Those of them that have a label and have not taught the model, by today's confidence.
    confidences: Mapping[float, int]
    #: Those of them that have taught it since.
    taught: int
    #: Those that were never to be drawn, as a person had given their category; by that category.
    known: Mapping[str, int]


@dataclass(frozen=True, slots=True)
class Unread:
    """With 95% certainty, at most the chosen share of the labels from this confidence up are wrong."""

    confidence: float
    documents: int


@dataclass(frozen=True, slots=True)
class AuditFigures:
    """What an audit's answers say. Categories of every level go by their paths, each parent first."""

    #: Of the model's labels of today, on the documents that have no example or correction.
    accuracy: Estimate
    #: Each category's true share of the `documents`, and the share that fits none.
    shares: dict[str, Estimate]
    none: Estimate
    #: None where the sample has no document labelled with the category, or none that belongs to it.
    precision: dict[str, Estimate | None]
    recall: dict[str, Estimate | None]
    #: The documents that the figures are about, and those of them whose category a person had given.
    documents: int
    known: int
    #: The answers used, and the "cannot tell" ones, which only widen the intervals.
    answers: int
    undecided: int
    #: About how many more answers would bring the ``accuracy``, and all the ``shares``, within the margin.
    #: None where the answers "cannot tell" keep a range wider than that.
    more_answers: dict[str, int | None]
    #: None if the answers vouch for no confidence at the chosen error rate.
    unread: Unread | None


@dataclass(frozen=True, slots=True)
class Audit(AuditFigures):
    """An audit's figures, and how far they hold."""

    #: As asked for: they decide `more_answers` and `unread`.
    margin: float
    error_rate: float
    #: The sample's documents, those with no answer, and those of these that come before an answered one.
    drawn: int
    unanswered: int
    skipped: int
    #: Answers whose category was removed or divided. They count as `undecided` until they are given again.
    stranded: int
    #: Answered documents that have had an example or a correction since the draw.
    taught: int
    #: The documents that the figures are not about: those added since the draw.
    uncovered: int
    #: The categories that the scheme has gained since the audit began.
    new_categories: tuple[str, ...]


def audit_figures(
    paths: Sequence[str], population: Population, sample: Sequence[Audited], margin: float, error_rate: float
) -> AuditFigures:
    """`paths` has parents too. Every wave of the `population` has an answer with a truth in the `sample`."""
    sizes = np.zeros((max(wave for wave, _, _ in population.strata) + 1, len(RATES)))
    for (wave, band, _), count in population.strata.items():
        sizes[wave, band] += count
    decided = [each for each in sample if each.truth]
    weights, all_weights = _weights(sizes, decided), _weights(sizes, sample)
    undecided = np.array([not each.truth for each in sample])
    unknown, known = float(all_weights @ undecided / sizes.sum()), sum(population.known.values())
    documents = int(sizes.sum()) + known

    shares = _shares([*paths, NONE], population, decided, weights)
    needed = partial(
        estimates.answers_needed, margin=margin, answers=len(decided), documents=documents - known
    )
    unknown_of_all = unknown * (1 - known / documents)
    for_shares = [needed(each, unknown=unknown_of_all) for each in shares.values()]
    shares = {path: each.allowing_for(unknown_of_all) for path, each in shares.items()}

    scoring, taught = _untaught(decided, weights, population.taught), np.array([x.taught for x in decided])
    if not scoring.any():  # no other document is left to speak for
        scoring, taught = weights, np.zeros_like(taught)
    labels = [each.drawn_label if each.taught else each.label for each in decided]
    truth = [label if label in x.truth else x.truth[0] for label, x in zip(labels, decided, strict=True)]
    accuracy = proportion(np.array(labels) == np.array(truth), scoring, outside=taught) or Estimate(0, 0, 1)
    precision: dict[str, Estimate | None] = {}
    recall: dict[str, Estimate | None] = {}
    given, right = _members(paths, labels), _members(paths, truth)
    doubted = _members(paths, [each.label for each in sample]) @ (all_weights * undecided)
    for path, labelled, belongs, doubt in zip(paths, given, right, doubted.tolist(), strict=True):
        for figures, hits, among in ((precision, belongs, labelled), (recall, labelled, belongs)):
            found = proportion(hits[among], scoring[among], outside=taught[among])
            figures[path] = found and found.allowing_for(doubt / (doubt + float(scoring[among].sum())))

    more = {
        "accuracy": needed(accuracy, unknown=unknown),
        "shares": None if None in for_shares else max(count or 0 for count in for_shares),
    }
    none, unread = shares.pop(NONE), _unread(population, sample, all_weights, error_rate)
    counts = documents, known, len(decided), int(undecided.sum())
    return AuditFigures(
        accuracy.allowing_for(unknown), shares, none, precision, recall, *counts, more, unread
    )


def _weights(sizes: Floats, sample: Sequence[Audited]) -> Floats:
    return design_weights(sizes, np.array([x.wave for x in sample]), np.array([x.band for x in sample]))


def _members(paths: Sequence[str], leaves: Sequence[str]) -> Flags:
    """(paths, leaves): whether the leaf is the path or lies under it."""
    ended = np.array([leaf + LEVEL for leaf in leaves])
    return np.array([np.char.startswith(ended, path + LEVEL) for path in paths])


def _shares(
    paths: Sequence[str], population: Population, sample: Sequence[Audited], weights: Floats
) -> dict[str, Estimate]:
    """They lean on the labels as they were at the draw, which no audit answer can have influenced."""
    places = {path: place for place, path in enumerate(paths)}
    labelled = np.zeros((len(RATES), len(paths)))
    for (_, band, label), count in population.strata.items():
        labelled[band, places[label]] += count
    bands, labels, truth = np.array([(x.band, places[x.drawn_label], places[x.truth[0]]) for x in sample]).T
    counts = estimates.corrected_counts(labelled, bands, labels, truth, weights)
    known = np.array([population.known.get(path, 0) for path in paths])
    drawable, shares = labelled.sum(), {}
    for path, under in zip(paths, _members(paths, paths), strict=True):
        inside, count = labelled[:, under].sum(), counts[under].sum()
        low, high = estimates.count_limits(inside, drawable - inside, under[labels], under[truth], weights)
        figures = np.array([count, min(low, count), max(high, count)]) + known[under].sum()
        shares[path] = Estimate(*(figures / (drawable + known.sum())).clip(0, 1).tolist())
    return shares


def _untaught(sample: Sequence[Audited], weights: Floats, taught: int) -> Floats:
    """The weights with which answers score the model.

    Drawn documents that have since taught it stand for the others that have, and drop out with them. If they
    stand for more than those, they were picked from the audit, likely for being wrong, and to drop them would
    flatter the model: they keep that excess of weight, with the label that they had before they taught.
    """
    since = np.array([each.taught for each in sample])
    return np.where(since, weights * max(0, 1 - taught / (weights @ since or 1)), weights)


def _unread(
    population: Population, sample: Sequence[Audited], weights: Floats, error_rate: float
) -> Unread | None:
    """Here "cannot tell" is an error. A document that has taught the model can count only against it."""
    if not (counts := Counter(population.confidences)):
        return None
    levels = np.array(sorted(counts, reverse=True))
    reached = np.cumsum([counts[level] for level in levels])
    candidates = levels[np.searchsorted(reached, _PARTS * reached[-1])]
    confidences = np.array([each.confidence for each in sample])
    wrong = np.array([(x.drawn_label if x.taught else x.label) not in x.truth for x in sample])
    scoring = _untaught(sample, weights, population.taught) * (wrong | [not x.taught for x in sample])
    safe = estimates.safe_confidence(candidates, confidences, wrong, scoring, error_rate)
    return None if safe is None else Unread(safe, int(reached[levels >= safe][-1]))
