"""A golden collection made ready once, against which any number of runs are scored."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import chain

from estante.errors import EstanteError, UnknownNameError
from estante.evaluation.harem.alignment import Aligned, align, select
from estante.evaluation.harem.editions import (
    Path,
    Scenario,
    inventory,
    labels_used,
    parse_scenario,
    paths,
    recognise_edition,
)
from estante.evaluation.harem.listing import Alignment, list_alignments
from estante.evaluation.harem.measures import MEASURES, CreditRules
from estante.evaluation.harem.outcomes import Outcome
from estante.evaluation.harem.pairing import pair_documents
from estante.evaluation.harem.tallies import MeasureScore, score_of, total
from estante.evaluation.harem.terms import Mentions, find_mentions
from estante.evaluation.wording import UNSTATED, column
from estante.formats.entities import AnnotatedFile
from estante.messages import Message

GROUPINGS = ("category", "genre", "variety")


@dataclass(frozen=True, slots=True)
class Gold:
    """A golden collection, with the edition and the scenario that it is scored under."""

    file: AnnotatedFile
    mentions: tuple[Mentions, ...]
    scenario: Scenario
    #: The labels of the edition and those that the collection uses.
    known: frozenset[Path]

    def heading(self) -> tuple[str, int, str]:
        """What every result says first: the gold's file, the edition and the scenario."""
        return self.file.source, self.scenario.edition, self.scenario.name


@dataclass(frozen=True, slots=True)
class Run:
    """A run aligned with each gold document, before any scenario's filter."""

    source: str
    aligned: tuple[Aligned, ...]
    #: The measures that the two files allow.
    measures: tuple[str, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class HaremScore:
    """What `score_harem` gives: the `measures` by name, and in `alignments` the outcome of each entity."""

    gold: str
    edition: int
    scenario: str
    run: str
    documents: int
    measures: dict[str, MeasureScore]
    #: For each grouping asked for, the measures of each of its groups.
    by: dict[str, dict[str, dict[str, MeasureScore]]]
    warnings: tuple[str, ...]
    alignments: tuple[Alignment, ...] = field(repr=False)


def prepare_gold(gold: AnnotatedFile, edition: int | None = None, scenario: str = "total") -> Gold:
    """Number the gold's terms, recognise its edition unless one is given, and read the scenario."""
    edition = recognise_edition(gold) if edition is None else edition
    known = frozenset(paths(inventory(edition))) | labels_used(gold)
    mentions = tuple(map(find_mentions, gold.documents))
    return Gold(gold, mentions, parse_scenario(scenario, edition, known), known)


def align_run(gold: Gold, run: AnnotatedFile) -> Run:
    """Align a run, document by document."""
    documents, warnings = pair_documents(gold.file, run, gold.known)
    aligned = tuple(map(align, gold.mentions, map(find_mentions, documents)))
    depths = {len(label) for label in labels_used(gold.file)}
    sides = gold.file.documents, documents
    marked = {
        None: True,
        "categories": 1 in depths,
        "types": 2 in depths,
        "2008": 1 in depths and gold.scenario.edition == 2008,
        "morphology": all(any(x.gender for each in side for x in each.every_entity()) for side in sides),
    }
    allowed = tuple(name for name, measure in MEASURES.items() if marked[measure.needs])
    placed = tuple(Message("common.in-file", source=run.source, problem=warning) for warning in warnings)
    return Run(run.source, aligned, allowed, placed)


def score_run(gold: Gold, run: Run, groupings: Iterable[str] = ()) -> HaremScore:
    """Every measure that the files allow, overall and by the `groupings`."""
    by = {grouping: _score_by(gold, run, grouping) for grouping in map(str.lower, groupings)}
    measures = score(run.aligned, gold.scenario, run.measures)
    alignments = tuple(list_alignments(run.aligned, gold.scenario))
    return HaremScore(*gold.heading(), run.source, len(run.aligned), measures, by, run.warnings, alignments)


def score(aligned: Sequence[Aligned], scenario: Scenario, measures: Iterable[str]) -> dict[str, MeasureScore]:
    """The named measures, pooled over the documents."""
    selected = [select(document, scenario) for document in aligned]
    settled: dict[CreditRules, list[Outcome]] = {}
    scores = {}
    for name in measures:
        measure = MEASURES[name]
        if measure.rules not in settled:
            settled[measure.rules] = list(chain.from_iterable(measure.rules(selected, scenario)))
        scores[name] = score_of(total(map(measure.tallier(scenario), settled[measure.rules])), measure.rates)
    return scores


def _score_by(gold: Gold, run: Run, grouping: str) -> dict[str, dict[str, MeasureScore]]:
    """Scores for each category, as a scenario of its own, or for the documents of each genre or variety."""
    if grouping not in GROUPINGS:
        raise UnknownNameError("unknown.grouping", grouping, GROUPINGS)
    if grouping == "category":
        mentions = (each for document in run.aligned for each in (*document.gold, *document.system))
        used = {label[0] for mention in mentions for label in mention.labels if gold.scenario.keeps(label)}
        return {name: score(run.aligned, gold.scenario.only(name), run.measures) for name in sorted(used)}
    groups: defaultdict[str, list[Aligned]] = defaultdict(list)
    for document in run.aligned:
        groups[getattr(document.gold.document, grouping) or UNSTATED].append(document)
    if list(groups) == [UNSTATED]:
        raise EstanteError("evaluation.no-facts", source=gold.file.source, grouping=column(grouping))
    return {name: score(groups[name], gold.scenario, run.measures) for name in sorted(groups)}
