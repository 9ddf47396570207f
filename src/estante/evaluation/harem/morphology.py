"""Gender and number, as First HAREM judges them."""

from estante.evaluation.harem.alignment import Pair
from estante.evaluation.harem.outcomes import Outcome
from estante.evaluation.harem.tallies import MeasureSums
from estante.evaluation.harem.terms import AlignableEntity

#: When two fields are judged together, the verdict is the first of these that either has.
_PRECEDENCE = ("wrong", "over-specified", "missing", "correct")


def tally_morphology(outcome: Outcome, fields: tuple[str, ...]) -> MeasureSums:
    """Judge the `fields` (``gender``, ``number`` or both). A gold entity without morphology is left out."""
    answered = sum(pair.system.entity.gender is not None for pair in outcome.pairs)
    if outcome.gold is None:
        return MeasureSums(answered=answered, spurious=answered)
    if outcome.gold.entity.gender is None:
        return MeasureSums()
    verdicts = [
        min((_verdict(outcome.gold, pair, field) for field in fields), key=_PRECEDENCE.index)
        for pair in outcome.pairs
    ]
    right = (pair for pair, verdict in zip(outcome.pairs, verdicts, strict=True) if verdict == "correct")
    earned = sum(1 if pair.credit == 1 else 0.5 for pair in right)
    missing = verdicts.count("missing") if verdicts else 1
    return MeasureSums(earned, answered, 1, 0, missing, verdicts.count("over-specified"))


def _verdict(gold: AlignableEntity, pair: Pair, field: str) -> str:
    wanted, given = getattr(gold.entity, field), getattr(pair.system.entity, field)
    if given is None or (pair.credit < 1 and gold.words[:1] != pair.system.words[:1]):
        return "missing"
    if given == wanted:
        return "correct"
    if given == "?":
        return "missing"
    return "over-specified" if wanted == "?" else "wrong"
