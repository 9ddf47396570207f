"""The tables of a judging study (Granada 2011, chapter 6). An unjudged pair counts for nothing."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import accumulate, combinations
from operator import attrgetter
from typing import TYPE_CHECKING

from estante.evaluation.agreement import cohen_kappa, fleiss_kappa
from estante.thesaurus.judging.model import NOT_SURE, SIMILAR, VERDICTS, JudgedPool, Judgement, Proposal

if TYPE_CHECKING:
    pass

#: The places of a judge's order that the cumulative counts reach (Figure 6.1).
PLACES = 25

Pair = tuple[str, str]
_pair = attrgetter("term", "related")


@dataclass(frozen=True, slots=True)
class VerdictCounts:
    """How many of a method's pairs got each verdict."""

    similar: int
    not_similar: int
    not_sure: int
    total: int
    #: Of similar pairs; None if there is no pair.
    share: float | None


@dataclass(frozen=True, slots=True)
class JudgeResults:
    """One judge's view of each method."""

    #: Tables 6.1 to 6.3.
    verdicts: dict[str, VerdictCounts]
    #: The same for each key term, by its label (Table 6.6).
    by_term: dict[str, dict[str, VerdictCounts]]
    #: The method's terms among the judge's first 1, 2, … similar ones (Figures 6.1 to 6.6).
    cumulative: dict[str, list[int]]
    #: What the other judges, where they agree, said of this one's "not sure" pairs (Table 6.7).
    not_sure: dict[str, VerdictCounts]
    #: The verdicts once those answers take the place of "not sure" (Table 6.8).
    settled: dict[str, VerdictCounts]


@dataclass(frozen=True, slots=True)
class Agreement:
    """Two judges on the pairs that both judged."""

    judges: tuple[str, str]
    pairs: int
    kappa: float | None


@dataclass(frozen=True, slots=True)
class JudgeComment:
    """What a judge wrote about a pair, by its labels. `verdict` is "" if they gave none."""

    term: str
    related: str
    judge: str
    verdict: str
    comment: str


@dataclass(frozen=True, slots=True)
class StudyResults:
    """Every table of the study, by method."""

    #: The different pairs in the pool, and how many of them each method proposed.
    pairs: int
    proposed: dict[str, int]
    judges: dict[str, JudgeResults]
    #: Similar for any judge (Table 6.4), and for every one who judged the pair (Table 6.5).
    union: dict[str, VerdictCounts]
    intersection: dict[str, VerdictCounts]
    #: The share of "similar" among all verdicts on the method's first 1, 2, … neighbours, if ranks are known.
    precision: dict[str, list[float | None]]
    #: Over the three verdicts, and over "similar" against the other two.
    fleiss_kappa: float | None
    fleiss_kappa_similar: float | None
    agreement: list[Agreement]
    comments: list[JudgeComment]
    #: The key terms for which a method gave no neighbour. Its shares then rest on fewer terms.
    uncovered: dict[str, list[str]]


def study_results(study: JudgedPool) -> StudyResults:
    """Count each pair once for every method that proposed it."""
    methods: dict[str, list[Proposal]] = defaultdict(list)
    for proposal in sorted(study.proposals, key=lambda proposal: proposal.method):
        methods[proposal.method].append(proposal)
    said = study.by_pair()
    answers = {pair: [judgement.verdict for judgement in given.values()] for pair, given in said.items()}
    anyone = {pair: min(given, key=VERDICTS.index) for pair, given in answers.items()}
    everyone = {pair: max(given, key=VERDICTS.index) for pair, given in answers.items()}
    return StudyResults(
        len(set(map(_pair, study.proposals))),
        {method: len(proposals) for method, proposals in methods.items()},
        {judge: _of_judge(judge, methods, said) for judge in study.judges},
        _by_method(methods, anyone),
        _by_method(methods, everyone),
        {method: _precision(proposals, answers) for method, proposals in methods.items()},
        fleiss_kappa(answers.values()),
        fleiss_kappa([answer == SIMILAR for answer in given] for given in answers.values()),
        [_agreement(first, second, said.values()) for first, second in combinations(study.judges, 2)],
        _comments(study),
        _uncovered(methods),
    )


def _comments(study: JudgedPool) -> list[JudgeComment]:
    labels = {_pair(each): (each.term_label, each.related_label) for each in study.proposals}
    written = (x for x in (*study.judgements, *study.remarks) if x.comment and _pair(x) in labels)
    comments = (JudgeComment(*labels[_pair(x)], x.judge, x.verdict, x.comment) for x in written)
    return sorted(comments, key=attrgetter("term", "related", "judge"))


def _uncovered(methods: Mapping[str, list[Proposal]]) -> dict[str, list[str]]:
    covered = {method: {each.term_label for each in proposals} for method, proposals in methods.items()}
    terms = set().union(*covered.values())
    return {method: sorted(terms - own) for method, own in covered.items() if terms - own}


def _of_judge(
    judge: str, methods: Mapping[str, list[Proposal]], said: Mapping[Pair, dict[str, Judgement]]
) -> JudgeResults:
    own = {pair: given[judge] for pair, given in said.items() if judge in given}
    verdicts = {pair: judgement.verdict for pair, judgement in own.items()}
    unsure = (pair for pair, verdict in verdicts.items() if verdict == NOT_SURE)
    others = {pair: {x.verdict for x in said[pair].values() if x.judge != judge} for pair in unsure}
    borrowed = {pair: given.pop() if len(given) == 1 else NOT_SURE for pair, given in others.items()}
    terms: dict[str, dict[str, list[Proposal]]] = defaultdict(lambda: {method: [] for method in methods})
    cumulative = {}
    for method, proposals in methods.items():
        for proposal in proposals:
            terms[proposal.term_label][method].append(proposal)
        places = Counter(own[pair].rank for pair in map(_pair, proposals) if verdicts.get(pair) == SIMILAR)
        cumulative[method] = list(accumulate(places[place] for place in range(1, PLACES + 1)))
    return JudgeResults(
        _by_method(methods, verdicts),
        {term: _by_method(terms[term], verdicts) for term in sorted(terms)},
        cumulative,
        _by_method(methods, borrowed),
        _by_method(methods, verdicts | borrowed),
    )


def _by_method(
    methods: Mapping[str, list[Proposal]], verdicts: Mapping[Pair, str]
) -> dict[str, VerdictCounts]:
    tables = {}
    for method, proposals in methods.items():
        counts = Counter(verdicts[pair] for pair in map(_pair, proposals) if pair in verdicts)
        share = counts[SIMILAR] / counts.total() if counts else None
        similar, not_similar, not_sure = (counts[verdict] for verdict in VERDICTS)
        tables[method] = VerdictCounts(similar, not_similar, not_sure, counts.total(), share)
    return tables


def _precision(proposals: list[Proposal], answers: Mapping[Pair, list[str]]) -> list[float | None]:
    at_rank: dict[int, list[str]] = defaultdict(list)
    for proposal in proposals:
        at_rank[proposal.rank or 0] += answers.get(_pair(proposal), [])
    so_far = accumulate(Counter(at_rank[rank]) for rank in range(1, max(at_rank) + 1))
    return [counts[SIMILAR] / counts.total() if counts else None for counts in so_far]


def _agreement(first: str, second: str, said: Iterable[dict[str, Judgement]]) -> Agreement:
    both = [given for given in said if first in given and second in given]
    ours, theirs = ([given[judge].verdict for given in both] for judge in (first, second))
    return Agreement((first, second), len(both), cohen_kappa(ours, theirs))
