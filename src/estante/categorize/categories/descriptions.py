"""What is said of a category: a list of words, or sentences on what belongs and what does not."""

import re
import unicodedata
from collections.abc import Iterable
from typing import NamedTuple

from estante.categorize.categories.vocabulary import any_of
from estante.collection.scheme import Category

#: The words from which a stretch between commas is a clause: before a full stop, and anywhere.
_CLAUSE_WORDS, _LONG_CLAUSE_WORDS = 4, 8
_SEPARATOR = re.compile(r"[,;|\t\r\n]")
_SENTENCE_END = re.compile(r"(?<=[\w)\"”]{2}[.!?])(?<!\b[A-Z][a-z]\.)\s+(?=[A-ZÀ-Þ])")


class Description(NamedTuple):
    """The three fields of a `Category` that say what it is about."""

    words: tuple[str, ...] = ()
    definition: str = ""
    exclusions: str = ""


def describe(text: str, role: str = "description") -> Description:
    """Read a text as words or as a definition, and set apart what it excludes.

    The `role` of its column or label may say which it is: "words", "definition" or "exclusions".
    """
    if not re.search(r"\w", text):
        return Description()
    if role == "exclusions":
        return Description(exclusions=_spaced(text))
    if role == "words":
        return Description(_words(text))
    kept, excluded = _split_exclusions(text.replace("\xa0", " "))
    if role == "definition" or _is_prose(kept):
        return Description((), _spaced(kept), excluded)
    return Description(_words(kept.rstrip(". ") if excluded else kept), "", excluded)


def joined(descriptions: Iterable[Description]) -> Description:
    """Several descriptions of one category as one."""
    words, definitions, exclusions = zip(Description(), *descriptions, strict=True)
    return Description(
        tuple(dict.fromkeys(word for some in words for word in some)),
        " ".join(filter(None, definitions)),
        " ".join(filter(None, exclusions)),
    )


def opens_with_cue(text: str) -> bool:
    """Whether a text starts as only a definition does: "Compreende…", "This class excludes…"."""
    cue = any_of("includes", "excludes")
    return re.match(rf"\s*(?:{any_of('subjects')}\s(?:\w+\s){{0,2}})?{cue}(?::|\s+\S)", text) is not None


def is_sentence(text: str) -> bool:
    """Whether a text is too much of a sentence to be a name."""
    return text.rstrip().endswith(".") and len(text.split()) >= _LONG_CLAUSE_WORDS


def is_short_sentence(text: str) -> bool:
    """Whether a text has a capital, several words and a full stop that is no abbreviation's."""
    return (
        text[:1].isupper()
        and " " in text
        and re.search(r"[^\W\d]{3}\.$", text) is not None
        and not text.endswith((" etc.", " Ltda."))
    )


def excluded_text(category: Category) -> str:
    """The subjects that a category excludes, also in its name, without cues or where they go instead."""
    sentences = _SENTENCE_END.split(f"{_split_exclusions(category.name)[1]} {category.exclusions}".strip())
    subjects = (re.split(any_of("refers"), sentence)[0] for sentence in sentences)
    cue = rf"(?:^{any_of('subjects')} (?:\w+ ){{0,2}})?{any_of('excludes', 'clause-excludes')}:?"
    return "; ".join(filter(None, (_spaced(re.sub(cue, "", text)).strip(" ,.") for text in subjects)))


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _words(text: str) -> tuple[str, ...]:
    words = (_spaced(part).strip('"“” ') for part in _SEPARATOR.split(text))
    return tuple(dict.fromkeys(word for word in words if re.search(r"\w", word)))


def _is_prose(text: str) -> bool:
    text = text.strip()
    parts = [len(part.split()) for part in _SEPARATOR.split(text) if part.strip()]
    if not parts:
        return False
    if max(parts) >= _LONG_CLAUSE_WORDS or (opens_with_cue(text) and (text[0].isupper() or text[-1] == ".")):
        return True
    if not text[0].isupper():
        return False
    if text.endswith(".") or _SENTENCE_END.search(text):
        return max(parts) >= _CLAUSE_WORDS or parts[-1] > 2 or (len(parts) == 1 and is_short_sentence(text))
    lower = sum(word.islower() for word in text.split())
    return parts[0] > _CLAUSE_WORDS and 2 * lower > sum(parts)


def _split_exclusions(text: str) -> tuple[str, str]:
    """A text without its excluding sentences and clauses, and those as sentences."""
    opening = rf"{any_of('excludes')}|(?:^|(?<=[,;(])|(?<=[,;] )){any_of('clause-excludes')}"
    cue = re.compile(rf"(?:{opening})(?=:?\s*\S)")
    kept, excluded = [], []
    for sentence in _SENTENCE_END.split(unicodedata.normalize("NFC", text).strip()):
        start = 0
        pieces = []
        while found := cue.search(sentence, start):
            before = sentence[start : found.start()]
            whole = not start and re.fullmatch(rf"(?:{any_of('subjects')} (?:\w+ ){{0,2}})?", before)
            end = _clause_end(sentence, found.end(), whole=bool(whole), bracketed=before.endswith("("))
            excluded.append(sentence[0 if whole else found.start() : end])
            if not whole:
                pieces.append(re.sub(rf" {any_of('conjunctions')}$", "", before.rstrip()).rstrip(" ,;(–—-"))
            start = end + (before.endswith("(") and sentence[end : end + 1] == ")")
        rest = ("".join(pieces) + sentence[start:]).lstrip(" ,;")
        if not start and re.search(any_of("refers"), sentence):
            excluded.append(sentence)
        elif re.search(r"\w", rest):
            kept.append(rest + "." * (sentence.endswith(".") and not rest.endswith(".")))
    if not excluded:
        return text, ""
    sentences = (_spaced(clause).rstrip(" ,;.") for clause in excluded)
    return " ".join(kept), " ".join(f"{clause[0].upper()}{clause[1:]}." for clause in sentences)


def _clause_end(sentence: str, start: int, *, whole: bool, bracketed: bool) -> int:
    """An exclusion runs to its bracket, to a clause that includes again, or from mid-sentence to a ";"."""
    ends = rf"[,;\n] ?(?:{any_of('conjunctions')} )?{any_of('includes')}"
    ends += r"|\)" if bracketed else "" if whole else "|;"
    found = re.compile(ends).search(sentence, start)
    return found.start() if found else len(sentence)
