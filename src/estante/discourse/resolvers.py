"""The ways in which a document's anaphors can be resolved. Each is imported only when it is used."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from estante.errors import UnknownNameError

if TYPE_CHECKING:
    from estante.discourse.finding.words import ParsedDocument
    from estante.discourse.lexicon import AnaphoraLexicon
    from estante.discourse.tree import Interpretation

#: Each one's CPU seconds for a million characters. The encoder uses every core by itself, so it gets 0.
RULES = {"learned": 5.0, "neural": 0.0, "full": 1.5, "thesis": 1.5}
DEFAULT_RULES = "learned"


def check_rules(name: str) -> None:
    if name not in RULES:
        raise UnknownNameError("unknown.rule-set", name, RULES)


def resolve(
    documents: "Iterable[ParsedDocument]", rules: str, lexicon: "AnaphoraLexicon"
) -> "Iterator[tuple[int, Interpretation]]":
    """Each document's key, with its linked mentions and its tree."""
    if rules in ("learned", "neural"):
        from estante.discourse.ranking.resolver import resolve_by_ranking

        yield from resolve_by_ranking(documents, lexicon, encoder=rules == "neural")
        return
    from estante.discourse.finding import find_mentions
    from estante.discourse.rules.full import FullRules
    from estante.discourse.rules.thesis import ThesisRules
    from estante.discourse.tree import interpret

    for key, text, sentences in documents:
        rule_set = FullRules(lexicon) if rules == "full" else ThesisRules()
        yield key, interpret(find_mentions(sentences, text, lexicon), rule_set)
