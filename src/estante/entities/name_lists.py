"""The words that grouping and the plain guidelines consult, folded, for all the languages of a collection."""

from dataclasses import dataclass
from functools import cache

from estante.language.profile import profile
from estante.text.analyser import name_words
from estante.text.words import fold


@dataclass(frozen=True, slots=True, eq=False)
class NameLists:
    titles: frozenset[str]
    articles: frozenset[str]
    legal_forms: frozenset[str]
    designators: frozenset[str]
    generations: frozenset[str]
    given: frozenset[str]
    #: Given names and surnames that many people have.
    common: frozenset[str]
    countries: frozenset[str]
    #: Countries, towns, and words such as "Rio".
    places: frozenset[str]
    stop: frozenset[str]
    possessives: tuple[str, ...]
    plural_endings: tuple[str, ...]
    #: The word that each form of a link such as "da" stands for.
    links: dict[str, str]
    #: The word that each abbreviation such as "Jr." stands for.
    abbreviations: dict[str, str]
    #: The written forms of one place, and of one organisation.
    same_places: tuple[list[str], ...]
    same_organisations: tuple[list[str], ...]
    #: The category that each word or pair of words points to: in a name, and beside a mention.
    first_words: dict[str, str]
    last_words: dict[str, str]
    before: dict[str, str]
    after: dict[str, str]
    generic: frozenset[str]


@cache
def name_lists(*languages: str) -> NameLists:
    """A key must not depend on its document's language: "Universidade do Porto" is one name in all."""
    names = [name_words(code) for code in languages]
    others = [profile(code).sections("name-links", "name-groups", "name-kinds") for code in languages]

    def entries(heading: str) -> list[str]:
        return [entry for lists in others for entry in lists.get(heading, ())]

    def words(*headings: str) -> frozenset[str]:
        listed = (word for lists in names for heading in headings for word in lists.get(heading, ()))
        # In name-links.txt "article" is another list: the articles that are joined to a preposition.
        added = (
            fold(word).replace("_", " ")
            for heading in headings
            if heading != "article"
            for word in entries(heading)
        )
        return frozenset([*listed, *added])

    def forms(heading: str) -> tuple[list[str], ...]:
        return tuple(entry.replace("_", " ").split(",") for entry in entries(heading))

    def meanings(heading: str) -> dict[str, str]:
        return dict(entry.partition(">")[::2] for entry in entries(heading))

    def kinds(heading: str) -> dict[str, str]:
        listed = (entry.partition("=") for entry in entries(heading))
        return {fold(word).replace("_", " "): kind for kind, _, own in listed for word in own.split(",")}

    return NameLists(
        titles=words("title", "office"),
        articles=words("article"),
        legal_forms=words("legal-form"),
        designators=words("designator"),
        generations=words("generation"),
        given=words("man", "woman", "given"),
        common=words("man", "woman", "surname"),
        countries=words("country"),
        places=words("country", "place", "nature"),
        stop=frozenset(fold(word) for code in languages for word in profile(code).stop_words),
        possessives=tuple(entries("possessive")),
        plural_endings=tuple(entries("plural")),
        links=meanings("variants"),
        abbreviations=meanings("abbreviation"),
        same_places=forms("same-place"),
        same_organisations=forms("same-organisation"),
        first_words=kinds("first-word"),
        last_words=kinds("last-word"),
        before=kinds("before"),
        after=kinds("after"),
        generic=words("generic"),
    )
