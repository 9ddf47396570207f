"""What a term's spelling tells without a parse: its singular, its acronym and its affixes."""

from collections.abc import Container
from functools import cache, lru_cache
from itertools import islice, product

from estante.language.profile import profile
from estante.text.words import fold, split

#: The most singular readings tried for one phrase.
_READINGS = 48
#: Words of one family share this many first letters.
_ROOT = 3


def singulars(word: str, language: str) -> list[str]:
    """The profile's singulars that are long enough to be a term."""
    return [singular for singular in profile(language).singulars(word) if len(singular) > 2]


def singular_among(word: str, known: Container[str], language: str) -> str:
    """The word's singular if that is a known word, else the word."""
    readings = singulars(word, language)
    # The accent of "juízes" is not in "juiz".
    readings += [fold(singular) for singular in readings if len(singular) < len(word) - 1]
    return next((singular for singular in readings if singular in known), word)


def spellings(text: str, language: str) -> list[str]:
    """A term's words as typed, then without accents, then in the singular: the most exact first."""
    words = split(text)
    readings = product(*filter(None, (word_readings(word, language) for word in words)))
    found = [" ".join(words), *map(" ".join, islice(readings, _READINGS))]
    return [spelling for spelling in dict.fromkeys(found) if spelling]


def abbreviates(acronym: str, phrase: str, language: str) -> bool:
    """Whether the acronym is made of the beginnings of all the phrase's content words, in order."""
    letters, words = fold(acronym), split(phrase)
    if not (1 < len(letters) <= 10 and len(words) > 1 and letters not in map(fold, words)):
        return False
    rests = {letters}
    if acronym[-1].islower() and acronym[:-1].isupper():  # "ONGs"
        rests.add(letters[:-1])
    for word in words:
        taken = {
            rest[size:]
            for rest in rests
            for size in range(1, len(rest) + 1)
            if fold(word).startswith(rest[:size])
        }
        rests = taken | rests if word in profile(language).stop_words else taken
    return "" in rests


def initials(phrase: str, language: str) -> str:
    """The first letters of a phrase's content words."""
    return "".join(fold(word)[:1] for word in split(phrase) if word not in profile(language).stop_words)


def has_article(phrase: str, language: str) -> bool:
    """Whether an article, alone or in a contraction, stands in a phrase: "objeto do contrato"."""
    return not _contractions(language).keys().isdisjoint(split(phrase))


def root_of(word: str) -> str:
    """The first letters, which the words of one family share."""
    return fold(word)[:_ROOT]


def of_one_family(word: str, other: str, language: str) -> bool:
    """Whether two words start alike ("candidato", "candidatura") and are more than two spellings of one.

    Spellings swap some letters: "defence", "defense". An accent alone may make another word: "força".
    """
    word, other = fold(word), fold(other)
    swaps = str.maketrans(dict(pair.split(">") for pair in profile(language).sections("affixes")["respelt"]))
    respelt = word != other and word.translate(swaps) == other.translate(swaps)
    return root_of(word) == root_of(other) and not respelt


@lru_cache(maxsize=2**16)
def word_readings(word: str, language: str) -> list[str]:
    """A word without accents and without the article in it, then its singulars; nothing for an article."""
    bare = fold(_contractions(language).get(word, word))
    return [bare, *singulars(bare, language)] if bare else []


@cache
def _contractions(language: str) -> dict[str, str]:
    return dict(pair.split(">") for pair in profile(language).word_list("phrase-articles"))
