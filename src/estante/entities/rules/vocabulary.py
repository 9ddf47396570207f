"""A language's words for the rules, as parts of regular expressions."""

import re
from collections import defaultdict
from functools import cache

from estante.formats.entities import Entity, EntityLabel
from estante.language.profile import profile
from estante.text.words import fold

TIME, AMOUNT = "TEMPO", "VALOR"
IDENTIFIER, CONTACT, CASE, LAW = "IDENTIFICADOR", "CONTATO", "PROCESSO", "LEGISLACAO"
#: The categories that only rules give.
RULE_CATEGORIES = (LAW, CASE, IDENTIFIER, CONTACT)

#: White space within a paragraph.
GAP = r"(?:[^\S\n]{1,3}\n?|\n)[^\S\n]{0,8}"
#: Where a number starts and ends, if it is not part of a longer code.
START, END = r"(?<![^\Wº])(?<!\d[.,/-])", r"(?!\w|[.,/-]\d)"
#: The same for a number whose shape is plain enough to be read in a range, or in a row with commas.
LOOSE_START, LOOSE_END = r"(?<![^\Wº])(?<!\d\.)", r"(?!\w|\.\d)"
#: A year of two digits is in the 2000s below this.
_CENTURY_PIVOT = 35
#: How far before a number the word that says what it is may stand.
_CUE_REACH = 45
_COUNTED = re.compile(r" ?%| ([a-zà-ÿ]+s)\b")
_NEVER = "(?!)"


class Vocabulary:
    """The lists of ``patterns.txt``. A language without that file has only the rules that need no words."""

    def __init__(self, language: str) -> None:
        own = profile(language)
        files = [name for name in ("patterns", "dates") if (own.folder / f"{name}.txt").is_file()]
        self.lists = defaultdict(list, own.sections(*files))
        numbered = enumerate(self.lists["months"], 1)
        self.lists["month"] = [f"{number}={forms}" for number, forms in numbered]
        self.stop_words = own.stop_words
        self._values: dict[str, dict[str, str]] = defaultdict(dict)
        self._forms: dict[str, list[str]] = defaultdict(list)
        for heading, entries in self.lists.items():
            for entry in entries:
                value, _, forms = entry.replace("_", " ").rpartition("=")
                for form in forms.split(",") if value else [forms]:
                    self._values[heading][fold(form)] = value
                    self._forms[heading].append(form)

    def any_of(self, *headings: str) -> str:
        """What matches any form under these headings, the longest first."""
        forms = sorted((form for each in headings for form in self._forms[each]), key=len, reverse=True)
        if not forms:
            return _NEVER
        # Looking at the first letter alone spares most places of a text the whole list.
        first = {x for form in forms for one in (form[0], fold(form[0])) for x in (one, one.upper())}
        return f"(?:(?=[{re.escape(''.join(sorted(first)))}])(?:{'|'.join(map(_pattern, forms))}))"

    def value(self, written: str, *headings: str) -> str:
        """What a form stands for; empty if it is not listed."""
        form = fold(" ".join(written.split()))
        return next((self._values[each][form] for each in headings if form in self._values[each]), "")

    def cue_end(self, heading: str, text: str, start: int) -> int:
        """Where the last of a list's words ends, of those shortly before a place in a text; else 0."""
        cues = _cue(self, heading).finditer(text, max(0, start - _CUE_REACH), start)
        return max((cue.end() for cue in cues), default=0)

    def is_count(self, text: str, end: int) -> bool:
        """Whether the number that ends here is of things, as in "1500 casos" and "40%"."""
        counted = _COUNTED.match(text, end)
        return counted is not None and counted[1] not in self.stop_words


@cache
def vocabulary(language: str) -> Vocabulary:
    return Vocabulary(language)


def entity(
    match: re.Match[str], category: str, kind: str | None, value: str | None, group: int = 0
) -> Entity:
    return Entity(*match.span(group), match[group], (EntityLabel(category, kind),), value=value)


def full_year(written: str) -> int:
    year = int(written)
    return year if len(written) > 2 else year + (2000 if year < _CENTURY_PIVOT else 1900)


def digits(written: str) -> str:
    return re.sub(r"\D", "", written)


@cache
def _cue(words: Vocabulary, heading: str) -> re.Pattern[str]:
    return re.compile(rf"\b{words.any_of(heading)}\b")


def _pattern(form: str) -> str:
    """A form with or without its accents, across line breaks, and in any case unless it has a capital."""
    letters = "".join(GAP if x == " " else _letter(x) for x in form)
    return f"(?i:{letters})" if form == form.lower() else letters


def _letter(letter: str) -> str:
    if letter == "c":  # the months are listed without accents
        return "[cç]"
    plain = fold(letter)
    return re.escape(letter) if plain == letter.lower() or letter in "ºª" else f"[{letter}{plain}]"
