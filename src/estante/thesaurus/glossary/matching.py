"""Which of a glossary's entries the documents use, told without a parse."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from estante.language.profile import profile
from estante.text.words import split
from estante.thesaurus.model import Concept
from estante.thesaurus.spelling import spellings

#: No more text than this is searched.
MOST_CHARACTERS = 5_000_000


@dataclass(frozen=True, slots=True)
class GlossaryCheck:
    """What a glossary's file holds, and how much of it the documents use."""

    concepts: tuple[Concept, ...]
    #: The labels of the entries that were not found in the text.
    absent: tuple[str, ...]
    #: False if only the first documents of a large collection were searched.
    complete: bool
    #: The entries of the collection's present glossary, which this one would replace.
    replaces: int


def absent_entries(
    concepts: Sequence[Concept], texts: Iterable[str], language: str
) -> tuple[list[str], bool]:
    """The labels of the concepts that no text names in any inflection, and whether all texts were read."""
    pairs = (pair.split(">") for pair in profile(language).word_list("phrase-articles"))
    articles = {word for word, rest in pairs if not rest}
    readings = cache(lambda word: frozenset(spellings(word, language) if word not in articles else ()))

    def read(text: str) -> list[frozenset[str]]:
        return list(filter(None, map(readings, split(text))))

    wanted = defaultdict(list)
    for number, concept in enumerate(concepts):
        for name in filter(None, map(read, concept.names)):
            for first in name[0]:
                wanted[first].append((number, name))
    missing, characters, complete = set(range(len(concepts))), 0, True
    for text in texts:
        if not missing or characters > MOST_CHARACTERS:
            complete = not missing
            break
        characters += len(text)
        words = read(text)
        for at, own in enumerate(words):
            for number, name in (each for first in own for each in wanted.get(first, ())):
                window = words[at : at + len(name)]
                if (
                    number in missing
                    and len(window) == len(name)
                    and all(map(frozenset.intersection, name, window))
                ):
                    missing.remove(number)
    return [concepts[number].label for number in sorted(missing)], complete
