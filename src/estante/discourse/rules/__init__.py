"""The rule sets by which `tree.interpret` can read a document."""

from pkgutil import resolve_name
from typing import TYPE_CHECKING

from estante.errors import UnknownNameError

if TYPE_CHECKING:
    from estante.discourse.tree import RuleSet

RULES = {"full": "full:FullRules", "thesis": "thesis:ThesisRules"}


def load_rules(name: str) -> "type[RuleSet]":
    if name not in RULES:
        raise UnknownNameError("unknown.rule-set", name, RULES)
    return resolve_name(f"{__name__}.{RULES[name]}")
