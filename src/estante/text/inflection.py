"""Which forms are inflections of one word: by the language's lexicon, and by endings for words that it lacks.

A stem cannot tell: "partido", "partida" and "parte" share one, and "pai" and "pais" do not.
"""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from estante.language.profile import profile, read_word_list
from estante.text.words import fold, normalise

#: In a language's folder; ``language/LEXICONS.md`` gives its format.
LEXICON = "lexicon.txt"
#: Marks a form that its word finds, but that stands for another word when it is typed.
FOLLOWS = "~"
#: The fewest letters that the forms share, of a word that the lexicon lacks.
SHORTEST_ROOT = 3
#: Only a verb has more forms than this.
NOMINAL_FORMS = 6
_CACHED_WORDS = 20_000
#: Brazil writes "bebê" where Portugal writes "bebé".
_TIMBRES = str.maketrans("êô", "éó")
#: The accents that no reform took away: a tilde, and the stress on a last vowel.
_LASTING = re.compile("[ãõ]|[áéíóú](?=s?$)")


@dataclass(frozen=True, slots=True)
class Reading:
    """A spelling as one of the forms of one word."""

    spelling: str
    forms: frozenset[str]
    #: Whether whoever types the spelling is likely to mean this word.
    leads: bool


class Lexicon:
    """A language's words with their forms. The file is searched as it lies, so there is nothing to load."""

    def __init__(self, language: str) -> None:
        folder, self._stops = profile(language).folder, profile(language).stop_words
        self._table = (folder / LEXICON).read_bytes() if (folder / LEXICON).is_file() else b""
        listed = read_word_list(folder / "endings.txt") if (folder / "endings.txt").is_file() else ()
        self._regular = [entry.replace("-", "").split(",") for entry in listed]
        self._line, self._endings = lru_cache(_CACHED_WORDS)(self._read_line), cache(self._read_endings)
        self.readings = lru_cache(_CACHED_WORDS)(self._read)
        self.forms = lru_cache(_CACHED_WORDS)(self._forms)

    def __bool__(self) -> bool:
        return bool(self._table)

    def __contains__(self, form: str) -> bool:
        """Whether it has this very spelling."""
        return form in self._stops or any(x.spelling == form for x in self.readings(fold(form)))

    def finds(self, word: str, other: str) -> bool:
        """Whether `other` is one of the `forms` of `word`, even with its accents lost or outdated."""
        forms = self.forms(word)
        return other in forms or (other not in self and any(_is_spelling(other, x) for x in forms))

    def _forms(self, word: str) -> frozenset[str]:
        """The inflections of a word in lower case, itself among them."""
        readings = [x for x in self.readings(fold(word)) if _is_spelling(word, x.spelling)]
        own = [x for x in readings if x.spelling == word]
        if word.endswith("ê") and len(word) > SHORTEST_ROOT:  # "bebê" is a verb only before a pronoun
            own = [x for x in readings if x.spelling == word.translate(_TIMBRES)] or own
        found = {word}.union(*(x.forms for x in own or readings if x.leads))
        if all(len(x.forms) == 1 for x in readings) and word not in self._stops:
            taken = self.__contains__ if own else self._has_paradigm
            found.update(form for form in self._by_ending(word) if not taken(form))
        # Typed without accents, "pais" may be "país". But "e" is not "é", nor "faca" a form of "fazer".
        if word.isascii() and not (own and word in self._stops):
            found.update(*(x.forms for x in readings if x.leads and len(x.forms) <= NOMINAL_FORMS))
        return frozenset(found)

    def _has_paradigm(self, form: str) -> bool:
        """Whether it is a stop word, or is listed with other forms. Some words are listed without theirs."""
        readings = self.readings(fold(form))
        return form in self._stops or any(x.spelling == form and len(x.forms) > 1 for x in readings)

    def _by_ending(self, word: str) -> set[str]:
        found: set[str] = set()
        for endings in self._regular if word.isalpha() else ():
            shortest = SHORTEST_ROOT - (len(endings[0]) if endings[1:] == [f"{endings[0]}s"] else 0)
            for ending in endings:
                cut = len(word) - len(ending)
                if cut >= shortest and word[cut:] == (fold(ending) if word.isascii() else ending):
                    found.update(word[:cut] + other for other in endings)
        return found

    def _read(self, folded: str) -> tuple[Reading, ...]:
        """Each word that has a form with these letters, whatever its accents."""
        found = []
        for cut in range(len(folded) + 1):
            if (entries := self._line(folded[:cut])) is None:
                break
            for entry in entries:
                root, _, paradigm = entry.partition("#")
                root = root or folded[:cut]
                endings, by_letters = self._endings(paradigm)
                for ending, leads in by_letters.get(folded[cut:], ()):
                    found.append(Reading(root + ending, frozenset(root + x for x in endings), leads))
        return tuple(found)

    def _read_endings(self, paradigm: str) -> tuple[list[str], dict[str, list[tuple[str, bool]]]]:
        """A paradigm's endings; and by their folded letters, each with whether it leads."""
        marked = [entry.partition("-")[::2] for entry in self._line(f"#{paradigm}") or ()]
        by_letters: dict[str, list[tuple[str, bool]]] = {}
        for mark, ending in marked:
            by_letters.setdefault(fold(ending), []).append((ending, mark != FOLLOWS))
        return [ending for _, ending in marked], by_letters

    def _read_line(self, key: str) -> list[str] | None:
        """The entries on the line of `key`; None if no line so much as starts with it."""
        table, start = self._table, key.encode(errors="replace")
        low, high = 0, len(table)  # both stay at the start of a line
        while low < high:
            middle = table.rfind(b"\n", 0, (low + high) // 2) + 1
            if table[middle : middle + len(start)] < start:
                low = table.index(b"\n", middle) + 1
            else:
                high = middle
        line = table[low : table.find(b"\n", low)]
        if not line.startswith(start):
            return None
        return line[len(start) :].decode().split() if line.startswith(b"\t", len(start)) else []


def _is_spelling(written: str, listed: str) -> bool:
    """Whether it is the listed form, with accents lost or outdated: "idéia" is "ideia", "Irã" not "irá"."""
    if fold(written) != fold(listed):
        return False
    listed = listed.translate(_TIMBRES)
    return all(listed.startswith(x[0], x.start()) for x in _LASTING.finditer(written.translate(_TIMBRES)))


@cache
def lexicon(language: str) -> Lexicon:
    return Lexicon(language)


def inflections(word: str, language: str) -> frozenset[str]:
    """The forms that a word finds, in lower case: "brasileiro" has "brasileiras", and "ser" has "foi"."""
    return lexicon(language).forms(normalise(word))


def inflects(word: str, other: str, language: str) -> bool:
    """Whether the concordance of `word` has `other`. Not always both ways: "foi" finds "é" and "vai"."""
    return lexicon(language).finds(normalise(word), normalise(other))
