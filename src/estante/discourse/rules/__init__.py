"""The rule sets that the engine can run."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING, Protocol

from estante.errors import UnknownNameError

if TYPE_CHECKING:
    from estante.discourse.lexicon import AnaphoraLexicon
    from estante.discourse.mentions import Mention
    from estante.discourse.tree import Segment, Visible


class RuleSet(Protocol):
    """Reads one document, so it may remember what it has seen."""

    def __init__(self, lexicon: "AnaphoraLexicon") -> None: ...

    def admits(self, mention: "Mention") -> bool:
        """Whether the mention is a term of its sentence's segment."""

    def same(self, one: "Mention", other: "Mention") -> bool:
        """Whether two foci count as equal."""

    def interpret(self, segment: "Segment", visible: "Visible") -> int:
        """Link the segment's anaphors and order its lists; give the depth of the point of interpretation."""


RULES = {"full": "full:FullRules", "thesis": "thesis:ThesisRules"}


def load_rules(name: str) -> type[RuleSet]:
    if name not in RULES:
        raise UnknownNameError("unknown.rule-set", name, RULES)
    return resolve_name(f"{__name__}.{RULES[name]}")
