"""A name as it is listed, and its key: what is left when the differences that never matter are gone."""

import re
from collections.abc import Sequence
from functools import lru_cache
from unicodedata import normalize

from estante.entities.categories import PERSON
from estante.entities.name_lists import NameLists
from estante.entities.rules.vocabulary import AMOUNT, RULE_CATEGORIES, TIME
from estante.language.characters import UNSEEN
from estante.text.words import WORD, fold, normalise

#: Dates and amounts, which are listed only when asked for.
NOT_NAMES = (TIME, AMOUNT)
#: What these say lies in their punctuation too, and they have no short forms.
VALUED = (*NOT_NAMES, *RULE_CATEGORIES)

_DOTTED = re.compile(r"\b(?:[^\W\d_][./]){1,8}[^\W\d_]\b")
_OPENING = re.compile(r"(?:[^\W\d_]+-)?([^\W\d_]+)[.ªº]* (?=(\w+))")
#: What a tagger takes for the end of a person's name: a dash and the words after it, or the next sentence.
_TRAILING = re.compile(r" [-–—&] .*|(?<=[^\W\d_]{5})\. .*")
#: Shorter words are doubled in names: Bora Bora, Duran Duran.
_REPEATED_LETTERS = 5
_EDGES = " []\"“”«»‘’',;:-–—"
#: A word in capitals is taken for an acronym up to this length.
ACRONYM_LETTERS = 4


@lru_cache(maxsize=50_000)
def listed_form(text: str, category: str | None, lists: NameLists) -> tuple[str, str]:
    """A mention without its titles, article, possessive and quotation marks; and its key.

    A name of one word keeps its accents in the key, and a short one its capitals: Irã is not IRA.
    """
    written = normalize("NFC", " ".join(UNSEEN.sub("", text).split()))
    if category in NOT_NAMES:
        return written, fold(written)
    written = _trimmed(written, category, lists) or written
    undotted = written if category == PERSON else _DOTTED.sub(lambda x: re.sub("[./]", "", x[0]), written)
    words = WORD.findall(undotted)
    # A firm called "Quintela & Cia" is not its founder.
    least = len(WORD.findall(undotted.partition("&")[0])) + 1 if "&" in undotted else 1
    while category != PERSON and len(words) > least and normalise(words[-1]) in lists.legal_forms:
        del words[-1]
    if len(words) == 1:
        (word,) = words
        return written, word if word.isupper() and len(word) <= ACRONYM_LETTERS else normalise(word)
    folded = [lists.abbreviations.get(word, word) for word in map(fold, words)]
    folded[1:-1] = [lists.links.get(word, word) for word in folded[1:-1]]
    return written, " ".join(folded) or written


def abbreviates(short: Sequence[str], full: Sequence[str], lists: NameLists) -> bool:
    """Some of a person's folded words or their initials, in order; but not a father's name for his son's."""
    if full[-1] in lists.generations and short[-1] != full[-1] and len(short) > 1:
        return False
    if short[0] != full[0] and short[0] in lists.given and (len(short) > 1 or short[0] != full[-1]):
        return False
    return has_words_of(full, short)


def has_words_of(full: Sequence[str], short: Sequence[str]) -> bool:
    """Whether a name has these words in this order. An initial stands for a word."""
    remaining = iter(full)
    return all(any(word in (other, other[0]) for other in remaining) for word in short)


def is_distinctive(key: str, lists: NameLists) -> bool:
    """Whether a name is rare enough to mean the same in other documents: "Lula", but not "Silva"."""
    words = (word for word in fold(key).split() if len(word) > 1 and word not in lists.stop)
    return not all(word in lists.common or word in lists.given or word in lists.generations for word in words)


def _trimmed(written: str, category: str | None, lists: NameLists) -> str:
    for ending in lists.possessives:
        written = written.removesuffix(ending)
    if category == PERSON:
        written = _TRAILING.sub("", written)
    written = written.strip(_EDGES) if written.count('"') != 2 else written
    if (
        (half := written[: len(written) // 2])
        and written == f"{half} {half}"
        and len(half) > _REPEATED_LETTERS
    ):
        written = half  # a heading that runs into its first sentence
    while opening := _OPENING.match(written):
        word = fold(opening[1])
        # In "ministro da Saúde" the office is the name.
        title = category == PERSON and word in lists.titles and fold(opening[2]) not in lists.stop
        if not title and word not in lists.articles:
            break
        written = written[opening.end() :]
    return written
