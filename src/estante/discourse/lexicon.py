"""What anaphora resolution needs to know of a language's words, from ``reference`` and ``nouns``."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from estante.errors import EstanteError
from estante.language.profile import profile
from estante.text.analyser import name_words
from estante.text.vectors import shipped_vectors

# A feature is a set of bits, the values that a word may have: two words agree when their sets meet.
MASCULINE, FEMININE, NEUTER, ANY_GENDER = 1, 2, 4, 7
SINGULAR, PLURAL, ANY_NUMBER = 1, 2, 3
PERSON, GROUP, ANIMAL, PLACE, THING, ANY_ANIMACY = 1, 2, 4, 8, 16, 31

GENDERS = {"M": MASCULINE, "F": FEMININE, "N": NEUTER}
NUMBERS = {"S": SINGULAR, "P": PLURAL}

#: The lists of the language's ``names.txt`` that add to a section. Their words have no accents.
_FROM_NAMES = {
    "male": ("man",),
    "female": ("woman",),
    "honorifics": ("title",),
    "legal-form": ("legal-form",),
    "countries": ("country",),
    "places": ("country", "place"),
    "institution-heads": ("state", "institution", "company"),
    "thing-heads": ("event", "document"),
}

#: On a scale from -1 (things) to 1 (people), an unlisted noun names a person above this, and may above 0.
_PERSONHOOD = 0.5

Features = tuple[int, int, int]


class AnaphoraLexicon:
    """Lower-case forms of the small words, and lemmas of the others."""

    def __init__(self, language: str) -> None:
        """A language without a grammar is refused: no other's rules stand in for its own."""
        if (grammar := profile(language).grammar) is None:
            raise EstanteError("discourse.no-grammar", language=profile(language).name)
        self.language, self.grammar = language, grammar
        sections = defaultdict(list, profile(language).sections("reference", "nouns", "layout"))
        for ours, headings in _FROM_NAMES.items():
            sections[ours] += [word for heading in headings for word in name_words(language).get(heading, ())]
        #: The plain sections of those files, by name. One that the language lacks is empty.
        self.lists = defaultdict(frozenset, {name: frozenset(words) for name, words in sections.items()})
        #: Gender, number and animacy of third-person forms.
        self.pronouns = _forms(sections["pronouns"])
        self.possessives, self.reflexives = _forms(sections["possessives"]), _forms(sections["reflexives"])
        #: From a member to its collectives, a part to its wholes, a person's role to where it is played.
        self.collectives, self.wholes, self.settings = (
            _relation((parts, wholes) for wholes, parts in _pairs(sections[name]))
            for name in ("collectives", "parts", "roles")
        )
        #: From a noun to the nouns that it can take up: its synonyms and its kinds.
        self.kinds = _relation((general, general + kinds) for general, kinds in _pairs(sections["kinds"]))
        self.collective_nouns = frozenset[str]().union(*self.collectives.values())
        self.person_endings = tuple(sections["person-endings"])
        #: Endings that people share with things: "padeiro", "dinheiro".
        self.agent_endings = tuple(sections["agent-endings"])
        self.abstract_endings = tuple(sections["abstract-endings"])
        things = [it for nouns in self.kinds.values() for it in nouns if not it.endswith(self.person_endings)]
        human = [group for member in sections["people"] for group in self.collectives.get(member, ())]
        self.animacies = dict.fromkeys(sections["not-people"] + things, THING)
        self.animacies |= dict.fromkeys(sections["animals"], ANIMAL)
        self.animacies |= dict.fromkeys(sections["for-places"], PLACE)
        self.animacies |= dict.fromkeys(sections["institutions"] + human, GROUP)
        self.animacies |= dict.fromkeys(sections["people"] + sections["epithets"], PERSON)

    def animacy(self, lemma: str) -> int:
        """What a common noun names."""
        if known := self.animacies.get(lemma):
            return known
        if lemma.endswith(self.person_endings):
            return PERSON
        return _by_vector(self.language, lemma) if lemma.endswith(self.agent_endings) else THING

    def is_concrete(self, lemma: str) -> bool:
        """Whether nothing says that the noun cannot be, or have, a part."""
        listed = lemma in self.lists["abstract"] or lemma in self.lists["unreferring"]
        return not (listed or lemma.endswith(self.abstract_endings))

    def natural_gender(self, lemma: str, animacy: int) -> int:
        """The gender of the pronouns that take a word up, where nouns have none of their own."""
        if animacy & PERSON:
            if lemma in self.lists["male"]:
                return MASCULINE
            if lemma in self.lists["female"]:
                return FEMININE
            return MASCULINE | FEMININE if animacy == PERSON else ANY_GENDER
        return ANY_GENDER if animacy == ANIMAL else NEUTER


lexicon_for = cache(AnaphoraLexicon)


def features(gender: str, number: str, animacy: int = ANY_ANIMACY) -> Features:
    """The bit sets for letters such as ``F`` and ``P``. An empty letter agrees with everything."""
    return GENDERS.get(gender, ANY_GENDER), NUMBERS.get(number, ANY_NUMBER), animacy


@lru_cache(maxsize=50_000)
def _by_vector(language: str, lemma: str) -> int:
    score = shipped_vectors(language).of([lemma])[0] @ _person_direction(language)
    return PERSON if score > _PERSONHOOD else PERSON | THING if score > 0 else THING


@cache
def _person_direction(language: str) -> np.ndarray:
    """Ridge regression on word vectors, from the listed people (1) and the other listed nouns (-1)."""
    lexicon = lexicon_for(language)
    people, epithets = lexicon.lists["people"], lexicon.lists["epithets"]
    nouns = sorted({*lexicon.animacies, *lexicon.lists["abstract"], *lexicon.wholes} - epithets)
    vectors = shipped_vectors(language).of(nouns)
    signs = np.array([1.0 if noun in people else -1.0 for noun in nouns])
    return np.linalg.solve(vectors.T @ vectors + np.eye(vectors.shape[1]), vectors.T @ signs)


def _pairs(entries: Iterable[str]) -> list[list[list[str]]]:
    return [[side.split(",") for side in entry.split(">")] for entry in entries]


def _relation(pairs: Iterable[tuple[list[str], list[str]]]) -> dict[str, frozenset[str]]:
    related: dict[str, frozenset[str]] = defaultdict(frozenset)
    for words, others in pairs:
        for word in words:
            related[word] |= set(others) - {""}
    return dict(related)


def _forms(entries: Iterable[str]) -> dict[str, Features]:
    return {
        form: features(gender, number, PERSON | ANIMAL if person else ANY_ANIMACY)
        for (form,), (gender, number, person) in _pairs(entries)
    }
