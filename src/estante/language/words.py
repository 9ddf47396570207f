"""Words without a parse: their plain spelling, their stems, and the lists of them."""

import re
import unicodedata
from collections.abc import Iterable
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
}  # fmt: skip
_PT_ENDING = re.compile(f"(?<=..)(?:{'|'.join(_PT_ENDINGS)})$")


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

    folded = [fold(word) for word in words]
    stemmer = Stemmer.Stemmer(language, 0)
    if language != "pt":
        return list(stemmer.stemWords(folded))
    irregular = _irregular_plurals()
    mended = [_PT_ENDING.sub(_restored, irregular.get(word, word)) for word in folded]
    return [fold(stem) for stem in stemmer.stemWords(mended)]


@cache
def word_list(name: str) -> tuple[str, ...]:
    """The entries of ``data/NAME.txt``: separated by white space, ``#`` starting a comment line."""
    lines = (Path(__file__).with_name("data") / f"{name}.txt").read_text("utf-8").splitlines()
    return tuple(word for line in lines if not line.startswith("#") for word in line.split())


@cache
def stop_words(language: str) -> frozenset[str]:
    """Function words only, in lower case with their accents: nothing that could name a topic."""
    return frozenset(word_list(f"stop-{language}"))


def _restored(ending: re.Match[str]) -> str:
    return _PT_ENDINGS[ending[0]]


@cache
def _irregular_plurals() -> dict[str, str]:
    return dict(pair.split(">") for pair in word_list("plurals-pt"))
