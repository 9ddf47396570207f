"""Coreference by repeated words: the same name, or the same head with modifiers that fit."""

from collections.abc import Sequence

from estante.discourse.mentions import BARE, DEMONSTRATIVE, INDEFINITE, Mention
from estante.language.lexicon import PERSON, PLURAL, SINGULAR, Lexicon

#: How many earlier mentions of each word are remembered.
REMEMBERED = 6
#: How many sentences back a common noun may reach. A name reaches any distance.
REACH = 30


class Seen:
    """A document's latest mentions of each head and of each word of a name, the last first."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._unreferring = lexicon.lists["unreferring"]
        self._heads: dict[str, Sequence[Mention]] = {}
        self._names: dict[str, Sequence[Mention]] = {}
        self._initials: dict[str, Mention] = {}

    def add(self, mention: Mention) -> None:
        _remember(self._heads, mention.key, mention)
        if len(name := mention.name) > 1:
            self._initials["".join([word[:1] for word in name])] = mention
            _remember(self._names, name[0], mention)
            _remember(self._names, name[-1], mention)

    def same_name(self, mention: Mention) -> Mention | None:
        """The name itself, what its initials stand for, or a fuller form of it."""
        name = mention.name
        if same := self._heads.get(mention.key):
            return same[0]
        if mention.term.isupper() and (spelt := self._initials.get(mention.key)):
            return spelt if not spelt.entity.animacy & PERSON or len(spelt.name) > 2 else None
        for other in (*self._names.get(name[-1], ()), *self._names.get(name[0], ())):
            if set(name) < set(other.name) and other.entity.animacy & mention.animacy:
                linked = len(other.term.split()) > len(other.name)
                if len(name) > 1 or not linked or other.entity.animacy == PERSON or mention.speaks:
                    return other
        return None

    def same_head(self, mention: Mention) -> Mention | None:
        """The latest phrase with this head and number whose modifiers fit."""
        earlier = self._heads.get(mention.key)
        if not earlier or (mention.kind != DEMONSTRATIVE and mention.term in self._unreferring):
            return None
        best, antecedent = 0, None
        for other in earlier:
            if mention.sentence - other.sentence > REACH:
                break
            agrees = other.number & mention.number and other.last < mention.first
            if agrees and (fit := _fit(mention, other)) > best:
                best, antecedent = fit, other
        return antecedent

    def plural_of(self, mention: Mention, reach: int) -> Mention | None:
        """The set that a singular is drawn from, when the head is the same (3.2.2.2)."""
        if mention.number == SINGULAR:
            for other in self._heads.get(mention.key, ()):
                if other.number == PLURAL and mention.sentence - other.sentence <= reach:
                    return other
        return None

    def named_after(self, mention: Mention) -> Mention | None:
        """The name that holds this noun: "a universidade" takes up "a Universidade de Coimbra"."""
        for other in self._names.get(mention.term, ()):
            if other.number & mention.number and other.last < mention.first:
                return other
        return None


def _remember(index: dict[str, Sequence[Mention]], word: str, mention: Mention) -> None:
    index[word] = (mention, *index.get(word, ())[: REMEMBERED - 1])


def _fit(mention: Mention, other: Mention) -> int:
    """0 if the phrases name different things; more, the surer it is that they name the same."""
    ours = mention.modifiers
    if mention.kind >= BARE:
        # Without an article a noun names a kind or a substance, the same one whenever the words are the same.
        return int(mention.kind == BARE and ours == other.modifiers and other.kind != INDEFINITE)
    if ours <= other.entity.modifiers:
        return 3 if ours else 2
    # New modifiers are let in where they cannot contradict old ones.
    adds = not (other.modifiers or mention.established) or not ours.isdisjoint(other.modifiers)
    return int(adds or mention.kind == DEMONSTRATIVE)
