"""How much each term matters in a document's tree (Bossois 2010, equations 3.18 and 3.20).

A term is in lower case: a noun's lemma, a name, each word of a name, or a noun with one modifier
("dado pessoal", "direito de trabalho"). A pronoun counts as the term that it was resolved to.
`Analyser.term_key` gives what a term and a user's word or phrase have in common.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from typing import TypeVar

from estante.discourse.structure import SEPARATOR, Structure

FOCUS_WEIGHT, LIST_WEIGHT = 0.6, 0.4

Key = TypeVar("Key", bound=Hashable)


def mention_terms(structure: Structure) -> list[tuple[str, ...]]:
    """The terms that each mention is found by."""
    own = [
        tuple(dict.fromkeys([term, *aliases.lower().split(SEPARATOR)])) if aliases else (term,)
        for term, aliases in zip(map(str.lower, structure.term), structure.aliases, strict=True)
    ]
    return [own[referent] if referent >= 0 else () for referent in structure.referents()]


def relevance_values(structure: Structure, keys: Sequence[Iterable[Key]]) -> dict[Key, float]:
    """Equation 3.20, VR, for whatever each mention counts as: its `mention_terms`, or its chain.

    It sums (0.6 f + 0.4 g) / (depth + 1) over the segments. f is 1 where the key is a focus, and g is its
    share of the explicit list plus its share of the implicit one.
    """
    values: dict[Key, float] = defaultdict(float)
    for depth, lists in zip(structure.depths(), structure.lists(), strict=True):
        for key in _foci(lists, keys):
            values[key] += FOCUS_WEIGHT / (depth + 1)
        for members in lists:
            for member in members:
                for key in keys[member]:
                    values[key] += LIST_WEIGHT / len(members) / (depth + 1)
    return dict(values)


def weights(structure: Structure, keys: Sequence[Iterable[Key]]) -> dict[Key, float]:
    """Equation 3.18: 0.6 of the share of segments where a key is a focus, and 0.4 of where it is listed."""
    in_focus: Counter[Key] = Counter()
    listed: Counter[Key] = Counter()
    for lists in structure.lists():
        in_focus.update(set(_foci(lists, keys)))
        listed.update({key for members in lists for member in members for key in keys[member]})
    segments = len(structure.type)
    return {key: (FOCUS_WEIGHT * in_focus[key] + LIST_WEIGHT * listed[key]) / segments for key in listed}


def _foci(lists: tuple[list[int], list[int]], keys: Sequence[Iterable[Key]]) -> Iterable[Key]:
    return dict.fromkeys(key for members in lists if members for key in keys[members[0]])
