"""Coreference by repeated words: the same name, or the same head with modifiers that fit."""

from collections.abc import Sequence

from estante.discourse.lexicon import PERSON, PLURAL, SINGULAR, AnaphoraLexicon
from estante.discourse.mentions import BARE, DEMONSTRATIVE, INDEFINITE, OBJECT, SUBJECT, Mention

#: How many earlier mentions of each word are remembered.
REMEMBERED = 6
#: How many sentences back a common noun may reach. A name reaches any distance.
REACH = 30


class Seen:
    """A document's latest mentions of each head and of each word of a name, the last first."""

    def __init__(self, lexicon: AnaphoraLexicon) -> None:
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
        for other in self._heads.get(mention.key, ()):
            # The tagger takes some nouns for names; but a person called Rosa is no flower.
            is_like = other.animacy & mention.animacy and other.number & mention.number
            if _may_be_one(mention, other) if other.name else is_like:
                return other
        if mention.term.isupper() and (spelt := self._initials.get(mention.key)):
            return spelt if not spelt.entity.animacy & PERSON or len(spelt.name) > 2 else None
        for other in (*self._names.get(name[-1], ()), *self._names.get(name[0], ())):
            is_fuller = set(name) < set(other.name) and other.entity.animacy & mention.animacy
            if is_fuller and _may_be_one(mention, other) and _shortens(mention, other):
                return other
        return self._surname_of(mention)

    def _surname_of(self, mention: Mention) -> Mention | None:
        """A headline gives the surname before the text gives the full name."""
        surname = mention.name[-1]
        if mention.animacy & PERSON and surname not in self._names and not _has_small_words(mention):
            for other in self._heads.get(surname, ()):
                is_person = other.name and other.kind == BARE and other.entity.animacy & PERSON
                if is_person and _may_be_one(mention, other):
                    return other
        return None

    def same_head(self, mention: Mention) -> Mention | None:
        """The phrase with this head and number that fits best; then one in a chain; then the latest."""
        earlier = self._heads.get(mention.key)
        if not earlier or (mention.kind != DEMONSTRATIVE and mention.term in self._unreferring):
            return None
        best, antecedent = (0, True), None
        for other in earlier:
            if mention.sentence - other.sentence > REACH:
                break
            agrees = other.number & mention.number and other.entity.animacy & mention.animacy
            merit = _fit(mention, other), other.entity.mentions > 1
            if agrees and other.reach < mention.first and merit > best:
                best, antecedent = merit, other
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
            fits = mention.kind == DEMONSTRATIVE or mention.modifiers.issubset(other.name)
            if fits and other.number & mention.number and other.reach < mention.first:
                return other
        return None


def _remember(index: dict[str, Sequence[Mention]], word: str, mention: Mention) -> None:
    index[word] = (mention, *index.get(word, ())[: REMEMBERED - 1])


def _may_be_one(name: Mention, other: Mention) -> bool:
    """Mr Smith is not Mrs Smith."""
    return not (name.sexed and other.sexed) or bool(name.gender & other.gender)


def _shortens(short: Mention, full: Mention) -> bool:
    """A person goes by any part of the name; anything else by its beginning, or by a last word used bare."""
    if full.entity.animacy == PERSON or short.speaks:
        return True
    if short.name[0] == full.name[0]:
        return len(short.name) > 1 or not _has_small_words(full)
    return short.kind == BARE and not _has_small_words(full)


def _has_small_words(name: Mention) -> bool:
    """Whether the name is like "Universidade de Lisboa", whose last word names something else."""
    return any(map(str.islower, name.term.split()))


def _fit(mention: Mention, other: Mention) -> int:
    """0 if the phrases name different things; more, the surer it is that they name the same."""
    ours = mention.modifiers
    if mention.kind >= BARE:
        return int(_same_kind(mention, other))
    if ours <= other.entity.modifiers:
        return 3 if ours else 2
    if mention.kind == DEMONSTRATIVE:
        return 1
    if other.kind == BARE and ours.isdisjoint(other.modifiers):
        return 0
    # New modifiers are let in where they contradict no old one of their own sort.
    qualities = ours - mention.complements, other.modifiers - other.complements
    return int(not _clash(mention.complements, other.complements) and not _clash(*qualities))


def _same_kind(mention: Mention, other: Mention) -> bool:
    """Without an article a noun names a kind or a substance, unless it only fills out a verb or a phrase."""
    if mention.kind != BARE or other.kind == INDEFINITE:
        return False
    if mention.modifiers:
        return mention.modifiers <= other.modifiers
    # "Take action", "with children", "from limb to limb".
    filler = mention.role == OBJECT or (mention.number == PLURAL and mention.role != SUBJECT)
    return not (filler or mention.established or mention.sentence == other.sentence)


def _clash(ours: frozenset[str], theirs: frozenset[str]) -> bool:
    return bool(ours and theirs) and ours.isdisjoint(theirs)
