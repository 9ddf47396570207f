"""A run's alignments as rows, for a person to go through its mistakes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from estante.evaluation.harem import values
from estante.evaluation.harem.alignment import Aligned, Pair, select
from estante.evaluation.harem.editions import (
    Scenario,
)
from estante.evaluation.harem.outcomes import with_partial_credit
from estante.evaluation.harem.terms import AlignableEntity


@dataclass(frozen=True, slots=True)
class Alignment:
    """A pair, a missing entity or a spurious one, as identification counts it."""

    document: str
    #: ``correct``, ``partial by shortage``, ``partial by excess``, ``missing`` or ``spurious``.
    outcome: str
    credit: float
    gold: str | None
    gold_label: str | None
    system: str | None
    system_label: str | None
    #: Whether a pair shares a category.
    same_category: bool | None
    #: The offset of the gold entity, or of a spurious one in the run's text.
    start: int


def list_alignments(aligned: Sequence[Aligned], scenario: Scenario) -> Iterator[Alignment]:
    """The alignments in the order of the gold's documents and of their text."""
    for document in aligned:
        rows = [
            _row(document.gold.document.id, outcome.gold, pair, scenario)
            for outcome in with_partial_credit(select(document, scenario))
            for pair in outcome.pairs or [None]
        ]
        yield from sorted(rows, key=lambda row: row.start)


def _row(document: str, gold: AlignableEntity | None, pair: Pair | None, scenario: Scenario) -> Alignment:
    system = pair.system if pair else None
    start = next(mention.entity.start for mention in (gold, system) if mention)
    if not (gold and pair):
        outcome = "missing" if gold else "spurious"
        return Alignment(document, outcome, 0.0, *_shown(gold), *_shown(system), None, start)
    partial = "partial by shortage" if len(pair.system.words) < len(gold.words) else "partial by excess"
    same = bool(values.category(gold.labels, pair.system.labels, scenario))
    outcome = "correct" if pair.credit == 1 else partial
    return Alignment(document, outcome, pair.credit, *_shown(gold), *_shown(system), same, start)


def _shown(mention: AlignableEntity | None) -> tuple[str | None, str | None]:
    if mention is None:
        return None, None
    return " ".join(mention.entity.text.split()), " | ".join(map("/".join, mention.labels))
