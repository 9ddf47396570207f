"""Language identification: the language of one text, or of most of a sample, from its function words.

A text's language depends on it and on the main language alone, so every layer and index that asks gets
the same answer.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cache

from estante.errors import EstanteError
from estante.language.profile import FOREIGN_WORDS, LANGUAGES, profile, read_sections
from estante.messages import Message
from estante.text.words import split

SAMPLE_CHARACTERS = 1_000
#: Running text is a third function words. With fewer than this share, a long sample is in no known language.
LEAST_SHARE = 0.02
LONG_SAMPLE = 80
#: Fewer function words than this, as in a few titles, do not tell languages apart: "as", "no", "a".
FEW_MARKERS = 5
#: The share of such words that a language must have, and the place by frequency of one that it lacks.
KNOWN_SHARE = 0.7
UNKNOWN_RANK = 10**6
#: The least share of a collection that must be in one of our languages for it to be read.
LEAST_OURS = 0.1

#: Raised whenever a text would get another language: a change here, in a ``stop.txt`` or in ``foreign.txt``.
VERSION = "1"
#: The code of a text in another alphabet.
UNDETERMINED = "und"
#: The characters in each of the stretches, spread over a long text, by which it is judged.
STRETCH, STRETCHES = 200, 12
#: Running text has at least this share of its language's listed words. A list of names or titles has fewer.
RUNNING_SHARE = 0.15
#: One telling word is enough in a text of this many words, if none speaks against it.
SENTENCE = 5
_SPELT = re.compile(r"(?<![\w./@'\u2019-])[^\W\d_]+(?![\w/@-]|\.\w)")
#: "Rio de Janeiro" and "Bank of England" are at home in any language.
_LINK_IN_NAME = re.compile(r"\b[A-ZÀ-Ý]\w+ [a-z]{2,3} (?=[A-ZÀ-Ý]\w)")
_SENTENCE_START = re.compile(r"(?:^\W*|[.!?]\s+)[A-ZÀ-Ý](?=\w*\s+[a-zà-ÿ])")


def reading_languages(texts: Iterable[str], main: str) -> list[str]:
    """The one of `LANGUAGES` that each text is read in: `main`, unless it is surely in another of them."""
    return [code if code in LANGUAGES else main for code in map(recogniser(main), texts)]


@cache
def recogniser(main: str) -> Callable[[str], str]:
    """A function from a text to its language, which may be a foreign one. In doubt it is `main`."""
    others = frozenset[str]().union(*(words for code, words in _markers().items() if code != main))
    telling, own = (
        {spelling.encode() for word in words for spelling in (word, word.upper(), word.capitalize())}
        for words in (others - _markers()[main], _markers()[main] - others)
    )

    def language(text: str) -> str:
        # Most texts end here, in a few microseconds: a glance shows next to no word of another language.
        middle = len(text) // 2
        glance = text if middle <= STRETCH else f"{text[:STRETCH]} {text[middle : middle + STRETCH]}"
        encoded = glance.encode(errors="replace")
        if len(encoded) > 1.4 * len(glance) and _in_another_alphabet(_stretches(text)):
            return UNDETERMINED
        words = encoded.split()
        if not (found := telling.intersection(words)) or len(own.intersection(words)) > 2 * len(found):
            return main
        return _weighed(_stretches(text), main)

    return language


def known_codes() -> list[str]:
    """Every language that a document may be found to be in."""
    return [*_markers(), UNDETERMINED]


def _stretches(text: str) -> str:
    """A short text whole; of a long one, stretches from all over it, without the words that they cut."""
    if len(text) <= STRETCH * STRETCHES:
        return text
    starts = range(0, len(text) - STRETCH, len(text) // STRETCHES)
    return " ".join(word for at in starts for word in text[at : at + STRETCH].split()[1:-1] or [text[at]])


def _in_another_alphabet(text: str) -> bool:
    alphabets = Counter(unicodedata.name(letter, "").partition(" ")[0] for letter in text if letter.isalpha())
    ours = alphabets["LATIN"] + alphabets["MATHEMATICAL"] + alphabets["FULLWIDTH"]
    return alphabets.total() - ours > max(ours, SENTENCE)


def _weighed(text: str, main: str) -> str:
    """The language with the most function words, if those that `main` lacks are twice its own."""
    text = _LINK_IN_NAME.sub(" ", unicodedata.normalize("NFC", text))
    # A capital marks a name or a title ("The Times", "Los Angeles"), except at the start of a sentence.
    plain = text.lower() if text.isupper() else _SENTENCE_START.sub(lambda start: start[0].lower(), text)
    spelt, markers = _SPELT.findall(plain), _markers()
    words = Counter(filter(str.islower, spelt))

    def count(among: Iterable[str]) -> int:
        return sum(map(words.__getitem__, among))

    found = {code: listed.intersection(words) for code, listed in markers.items()}
    best = max(found, key=lambda code: (count(found[code]), code == main))
    telling, against = found[best] - found[main], count(found[main] - found[best])
    if count(telling) <= 2 * against or count(found[best]) < RUNNING_SHARE * words.total():
        return main
    if best not in LANGUAGES:
        return best if len(telling) > 2 or (len(telling) == 2 and not against) else main
    accented = [word for word in words if not word.isascii() and _by_letters(word) == main]
    if count(telling) <= 2 * (against + count(accented)):
        return main
    # Lone letters also number items and name variables.
    strong = sum(len(word) > 1 for word in telling)
    enough = strong > 1 or (strong and len(spelt) >= SENTENCE and not against)
    return best if enough and count(found[best]) >= RUNNING_SHARE * len(spelt) else main


def recognise(texts: Sequence[str]) -> str:
    """The code of the language that most of the texts are in; an error names any other language."""
    votes: Counter[str] = Counter()
    sample: list[str] = []
    known, lettered = 0, None
    for text in texts:
        words = split(text[:SAMPLE_CHARACTERS])
        hits = Counter(code for word in words for code in _languages_of().get(word, ()))
        best = max(_markers(), key=hits.__getitem__)
        if hits[best]:
            votes[best] += 1
        sample += words
        known += hits[best]
        lettered = lettered or _by_letters(text)
    ours = {"languages": [profile(code).name for code in LANGUAGES], "codes": "|".join(LANGUAGES)}
    if not sample:
        raise EstanteError("text.no-words")
    few_markers = known < max(FEW_MARKERS, LEAST_SHARE * len(sample))
    if few_markers and set(votes) <= set(LANGUAGES) and (code := language_by_vocabulary(sample)):
        return code
    if len(sample) >= LONG_SAMPLE and known < LEAST_SHARE * len(sample) and not lettered:
        raise EstanteError("text.unknown-language", **ours)
    if not votes:
        if lettered:
            return lettered
        raise EstanteError("text.too-little", **ours)
    code = min(votes, key=lambda name: (-votes[name], name not in LANGUAGES, name))
    if code not in LANGUAGES:
        # Related languages share many function words, so only a sure answer speaks for one of ours.
        sure = Counter(_weighed(text[:SAMPLE_CHARACTERS], code) for text in texts)
        if sure[best := max(LANGUAGES, key=sure.__getitem__)] < LEAST_OURS * len(texts):
            raise EstanteError("text.foreign", found=Message(f"language.name.{code}"), **ours)
        return best
    return code


def _by_letters(text: str) -> str | None:
    letters = set(text.lower())
    return next((code for code in LANGUAGES if not letters.isdisjoint(profile(code).own_letters)), None)


def language_by_vocabulary(words: list[str]) -> str | None:
    """The language in which the words are commoner, by Zipf's law, if it has most of them."""
    import numpy as np

    from estante.text.vectors import shipped_vectors

    spelt = [word for word in words if word.isalpha()]
    ranks = {code: shipped_vectors(code).rows(spelt) for code in LANGUAGES}
    code = min(ranks, key=lambda code: np.log1p(np.where(ranks[code] < 0, UNKNOWN_RANK, ranks[code])).sum())
    return code if np.count_nonzero(ranks[code] >= 0) > KNOWN_SHARE * len(spelt) else None


@cache
def _languages_of() -> dict[str, list[str]]:
    """The languages that have each function word."""
    found: dict[str, list[str]] = {}
    for code, words in _markers().items():
        for word in words:
            found.setdefault(word, []).append(code)
    return found


@cache
def _markers() -> dict[str, frozenset[str]]:
    """Each language's function words. Ours come first, and so win a tie."""
    foreign = {code: frozenset(words) for code, words in read_sections(FOREIGN_WORDS).items()}
    ours = {code: profile(code).stop_words for code in LANGUAGES}
    return ours | foreign | ours
