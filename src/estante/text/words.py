"""What a word is, in any language: where it starts and ends, and which spellings are the same word.

A word is a run of letters and digits. Combining accents, and characters that a reader cannot see, lie inside
it and do not count: "va\\N{SOFT HYPHEN}cina" is "vacina", even across the line break that the hyphen allowed.
"""

import re
import unicodedata

from estante.language.characters import INVISIBLE, UNSEEN

#: A longer run of letters is known by its first this many.
LONGEST_WORD = 64

_ACCENTS = "\u0300-\u036f"
_BREAK = r"\xad\r?\n"

#: A word in a text as it was given. The one group lets `WORD.split` keep the words.
WORD = re.compile(rf"([^\W_]++(?:(?:{_BREAK}|[{_ACCENTS}{INVISIBLE}])++[^\W_]*+)*+)")

_MARKS = re.compile(f"{_BREAK}|[{_ACCENTS}{INVISIBLE}]")
_NOT_WORD = re.compile(r"[\W_]+")
# Ligatures, as PDFs have them, and full-width letters. Unicode's NFKC would also make "nº" into "no".
_VARIANTS = "\ufb00-\ufb06\uff10-\uff19\uff21-\uff3a\uff41-\uff5a"
_TYPOGRAPHIC = re.compile(f"[{_VARIANTS}]+")
_UNUSUAL = re.compile(f"[{INVISIBLE}{_VARIANTS}]")
_ASCII_SIGNS = bytes(code if code > 127 or chr(code).isalnum() else ord(" ") for code in range(256))


def normalise(text: str) -> str:
    """Lower case with composed accents, and without ligatures or invisible characters."""
    if text.isascii():
        return text.lower()
    if _UNUSUAL.search(text):
        text = _TYPOGRAPHIC.sub(lambda run: unicodedata.normalize("NFKC", run[0]), UNSEEN.sub("", text))
    return unicodedata.normalize("NFC", text).lower()


def fold(text: str) -> str:
    """Lower case without accents or invisible characters: ``Eleições`` gives ``eleicoes``."""
    return text.lower() if text.isascii() else _MARKS.sub("", unicodedata.normalize("NFKD", text)).lower()


def letters(text: str) -> str:
    """Only the letters and digits."""
    return text if text.isalnum() else _NOT_WORD.sub("", text)


def split(text: str) -> list[str]:
    """The form, which is the one spelling, of each of a text's words."""
    return [letters(normalise(word))[:LONGEST_WORD] for word in WORD.findall(text)]


def chunks(text: str) -> list[bytes]:
    """A text in UTF-8, cut at ASCII's spaces and signs. No cut falls within a word, and most chunks are one.

    This is several times as quick as `WORD`, which then has to read each different chunk only once.
    """
    whole = re.sub(_BREAK, "", text) if "\xad" in text else text
    return whole.lower().encode(errors="replace").translate(_ASCII_SIGNS).split()


def has_words(text: str) -> bool:
    return WORD.search(text) is not None
