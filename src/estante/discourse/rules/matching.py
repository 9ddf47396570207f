"""Coreference by repeated words: the same name, or the same head with modifiers that fit."""

from collections import defaultdict, deque
from functools import partial

from estante.discourse.mentions import BARE, DEFINITE, DEMONSTRATIVE, INDEFINITE, Mention
from estante.language.lexicon import PERSON, PLURAL, SINGULAR, Lexicon

#: How many earlier mentions of each word are remembered.
REMEMBERED = 6
#: How many sentences back a common noun may reach.
NOUN_REACH = 30


class Seen:
    """A document's latest mentions of each head and of each word of a name."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._unreferring = lexicon.lists["unreferring"]
        self._heads: dict[str, deque[Mention]] = defaultdict(partial(deque, maxlen=REMEMBERED))
        self._names: dict[str, deque[Mention]] = defaultdict(partial(deque, maxlen=REMEMBERED))
        self._exact: dict[tuple[str, ...], Mention] = {}

    def add(self, mention: Mention) -> None:
        if not (name := mention.name):
            self._heads[mention.term].appendleft(mention)
            return
        self._exact[name] = mention
        if len(name) > 1:
            self._exact.setdefault(("".join(word[:1] for word in name),), mention)
            for word in (name[0], name[-1]):
                self._names[word].appendleft(mention)

    def same_name(self, mention: Mention) -> Mention | None:
        """The name itself, what its initials stand for, or a person's fuller name."""
        name = mention.name
        if found := self._exact.get(name):
            return found if found.name == name or mention.term.isupper() else None
        if mention.animacy & PERSON or len(name) > 1:
            for other in (*self._names.get(name[-1], ()), *self._names.get(name[0], ())):
                if other.entity.animacy & mention.animacy and set(name) < set(other.name):
                    return other
        return None

    def same_head(self, mention: Mention) -> Mention | None:
        """The latest phrase with this head and number that the mention adds nothing to."""
        if mention.kind == INDEFINITE or (
            mention.term in self._unreferring and mention.kind != DEMONSTRATIVE
        ):
            return None
        for other in self._heads.get(mention.term, ()):
            if mention.sentence - other.sentence > NOUN_REACH:
                break
            if other.number & mention.number and other.last < mention.first and _fits(mention, other):
                return other
        return None

    def plural_of(self, mention: Mention, reach: int) -> Mention | None:
        """The set that a singular is drawn from, when the head is the same (3.2.2.2)."""
        if mention.number == SINGULAR and mention.term not in self._unreferring:
            for other in self._heads.get(mention.term, ()):
                if other.number == PLURAL and mention.sentence - other.sentence <= reach:
                    return other
        return None

    def named_after(self, mention: Mention) -> Mention | None:
        """ "A universidade" takes up "a Universidade de Coimbra"."""
        for other in self._names.get(mention.term, ()):
            if other.number & mention.number and other.last < mention.first:
                return other
        return None


def _fits(mention: Mention, other: Mention) -> bool:
    if mention.kind == BARE:
        return (
            mention.modifiers == other.modifiers
            and other.kind in (BARE, DEFINITE)
            and not mention.established
        )
    if mention.kind == DEMONSTRATIVE:
        return True
    if mention.established and not mention.modifiers:
        return False
    return mention.modifiers <= other.modifiers
