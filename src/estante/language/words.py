"""Words without a parse: their plain spelling, their stems, and the lists of them."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

WORD = re.compile(r"[^\W_]+")

_MARKS = re.compile("[\u0300-\u036f]")

# Snowball's Portuguese keeps irregular plurals apart from their singulars, and knows its suffixes only
# with their accents. These endings of a folded word are put in the singular and given the accents back.
_PT_ENDINGS = {
    "coes": "ção", "cao": "ção", "oes": "ão", "aes": "ão", "aos": "ão", "ao": "ão",
    "aveis": "ável", "avel": "ável", "iveis": "ível", "ivel": "ível",
    "encias": "ência", "encia": "ência", "ancias": "ância", "ancia": "ância", "ancas": "ança", "anca": "ança",
    "ais": "al", "eis": "el", "ois": "ol", "uis": "ul", "ns": "m",
    "arias": "ario", "aria": "ario", "orias": "orio", "oria": "orio", "issimos": "issimo",
}  # fmt: skip
_PT_ENDING = re.compile(f"(?<=..)(?:{'|'.join(_PT_ENDINGS)})$")
# "Português", "portuguesa" and "portugueses"; "hipótese" and "hipóteses".
_PT_ES = re.compile("(?<=...es)[aeo]s?$")


def lower(text: str) -> str:
    """Lower case with composed accents, so that one word has one spelling."""
    return unicodedata.normalize("NFC", text).lower()


def fold(text: str) -> str:
    """Lower case without accents: ``Eleições`` gives ``eleicoes``."""
    return text.lower() if text.isascii() else _MARKS.sub("", unicodedata.normalize("NFKD", text)).lower()


def split(text: str) -> list[str]:
    """A text's runs of letters and digits, in lower case."""
    return WORD.findall(lower(text))


def stems(words: Iterable[str], language: str) -> list[str]:
    """Keys that a word's inflections share, however they are accented or capitalised."""
    import Stemmer

    irregular = irregular_forms(language)
    bases = [irregular.get(folded, folded) for folded in map(fold, words)]
    stemmer = Stemmer.Stemmer(language, 0)
    if language != "pt":
        return list(stemmer.stemWords(bases))
    return [_portuguese_stem(base, stemmer.stemWord) for base in bases]


@cache
def word_list(name: str) -> tuple[str, ...]:
    """The entries of ``data/NAME.txt``: separated by white space, ``#`` starting a comment line."""
    lines = (Path(__file__).with_name("data") / f"{name}.txt").read_text("utf-8").splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words only, in lower case with their accents: nothing that could name a topic."""
    return frozenset(word_list(f"stop-{language}"))


def _portuguese_stem(word: str, snowball: Callable[[str], str]) -> str:
    mended = _PT_ES.sub("", _PT_ENDING.sub(lambda ending: _PT_ENDINGS[ending[0]], word))
    # Snowball spares a word's first three letters, but up to the second vowel if it starts with one, and so
    # keeps "anos" from "ano" and "usou" from "usar". A consonant put in front has all words treated alike.
    stem = snowball(f"x{mended}")[1:] if mended[:1] in "aeiou" else snowball(mended)
    if stem == word and len(word) > 3 and word[-1] == "s" and word[-2] not in "is":  # "dias", "gols"
        return _portuguese_stem(word[:-1], snowball)
    return fold(stem)


@cache
def irregular_forms(language: str) -> dict[str, str]:
    """The base of each folded form that no rule for endings would find."""
    entries = (entry.split(":") for entry in word_list(f"irregular-{language}"))
    return {form: base for base, forms in entries for form in forms.split(",")}
