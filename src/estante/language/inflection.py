"""Telling a word's inflections from the other words that share its stem, without a parse."""

import re

from estante.language.words import fold, irregular_forms

#: The end of a Portuguese singular, and what may take its place in the plural.
_PT_PLURALS = {"": ("s", "es"), "ao": ("oes", "aes"), "l": ("is",), "il": ("is", "eis"), "m": ("ns",)}
_PT_INFINITIVE = re.compile("(?:[aei]r|por)$")
_PT_DERIVED = re.compile(
    "(?:ao|oes|mentos?|mente|ntes?|ncias?|ancas?|or|ores|oras?|vel|veis|dades?|iv[ao]s?)$"
)
_PT_FUTURE = re.compile("[aeio]rao$")
_EN_ENDING = re.compile("(?<=..)(?:i?e[sd]|y?ing|ys|yed|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"(.)\1$")


def inflects(word: str, other: str, language: str) -> bool:
    """Whether `other`, which has the stem of `word`, is a form of it.

    In Portuguese that is its singular or plural, or the conjugation of an infinitive: "casa" has "casas",
    but neither "caso" nor "casamento".
    """
    word, other = fold(word), fold(other)
    irregular = irregular_forms(language)
    if language != "pt":
        bases = [irregular.get(each, each) for each in (word, other)]
        return len({_DOUBLED.sub(r"\1", _EN_ENDING.sub("", base)).rstrip("e") for base in bases}) == 1
    if word == other or other in _plurals(word) or word in _plurals(other):
        return True
    conjugated = other in irregular or _PT_FUTURE.search(other) or not _PT_DERIVED.search(other)
    return bool(_PT_INFINITIVE.search(word) and conjugated)


def _plurals(singular: str) -> set[str]:
    return {
        singular.removesuffix(end) + plural
        for end, plurals in _PT_PLURALS.items()
        if singular.endswith(end)
        for plural in plurals
    }
