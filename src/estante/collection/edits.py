"""Telling an edit of a text from an unrelated text. In doubt, it is unrelated.

The two are aligned word by word. What they share counts only if other documents do not have it too, since a
letterhead, a form or a formula says nothing of which text this is. Misspellings cost nothing, additions and
cuts little, words put in the place of others much, and figures and names so put most: they are what two
copies of a form differ by.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from rapidfuzz.distance import Indel, Levenshtein

#: Two stretches whose letters are this alike are one stretch, mistyped or misread.
RESPELT = 0.7
#: The words of their own that two texts must share for each word, and each figure or name, that was swapped.
PER_WORD, PER_PARTICULAR, PER_WORD_IF_LIKELY = 6, 25, 3
#: A text of this many words may gain `GROWTH` for each that is its own.
SUBSTANTIAL, GROWTH = 8, 20
#: So may a shorter one, at its end, if it has this many of its own; otherwise it may gain one for each.
DISTINCT = 4
#: A text of fewer words than this may gain words only at its end.
FEW = 6
#: Another text that has all of one this long is a copy of it or quotes it, and shows no formula.
_QUOTABLE = 20
#: Among this many texts, a run of words that only one other has is chance.
_CROWD = 100
#: Aligning takes time by the square of this.
_MOST_WORDS = 50_000

_WORD = re.compile(r"\d+(?:[.,/:-]\d+)*(?!\w)|\w+")
_MARKS = re.compile("[\u0300-\u036f\u00ad]")


@dataclass(slots=True)
class _Difference:
    #: The positions, in the old text, of the words that stayed.
    kept: list[int] = field(default_factory=list)
    lost: Counter[str] = field(default_factory=Counter)
    gained: Counter[str] = field(default_factory=Counter)
    respelt: int = 0
    #: Whether a name is among the respelt words: Maria may be a slip for Mário, or someone else.
    respelt_name: bool = False
    #: The places where one figure or name took another's.
    particulars: int = 0
    #: The first position, in the old text, at which words were lost or gained.
    first_change: int = _MOST_WORDS


class EditTest:
    """Compares texts against a `background` of other documents, which is read only if it is needed."""

    def __init__(self, background: Callable[[], Iterable[str]]) -> None:
        self._background = background

    def is_edit(self, old: str, new: str, *, strict: bool = False, likely: bool = False) -> bool:
        """Whether `new` is a version of `old`. If `strict`, no figure or name may have changed.

        An edit is `likely` in a file that is otherwise as it was, and then takes less evidence.
        """
        (written, before), (rewritten, after) = _words(old), _words(new)
        if not before or not after:  # a text may be filled in; emptying one would lose it
            return not old.strip() or old.split() == new.split()
        if before == after:
            return True
        found = _compare(before, after, written, rewritten)
        lost, gained = (found.lost - found.gained).total(), (found.gained - found.lost).total()
        if not (lost or gained or found.particulars or found.respelt_name):
            return True
        # A text that is misread throughout has misread figures and names too.
        particulars = max(0, found.particulars - found.respelt // 3)
        continued = not found.lost and found.first_change >= len(before)
        whole = continued and not found.respelt_name and len(before) >= (2 if likely else SUBSTANTIAL)
        if whole and gained <= GROWTH * len(before):  # all of it is there, however common its words
            return True
        if likely:
            needed = max(2, PER_WORD_IF_LIKELY * (min(lost, gained) + particulars), lost)
        elif particulars > (0 if strict else 1):
            return False
        else:
            needed = max(3, PER_WORD * min(lost, gained) + PER_PARTICULAR * particulars, lost)
        # One word before or within a few, as "not", makes another text of them. Words after them do not.
        roomy = likely or len(before) >= SUBSTANTIAL
        if len(found.kept) < needed or (gained > lost and len(before) < FEW and not (likely or continued)):
            return False
        own = self._own_words(before, found.kept, {hash(old), hash(new)})
        return own >= needed and gained <= own * (GROWTH if roomy or own >= DISTINCT else 1)

    def _own_words(self, words: Sequence[str], kept: Sequence[int], pair: set[int]) -> int:
        """How many of the `kept` words are in no run of three that other texts have."""
        common: set[int] = set()
        holders, texts = self._holders
        by_chance, whole = int(len(texts) >= _CROWD), f" {' '.join(words)} "

        @cache
        def is_other(holder: int) -> bool:
            return holder not in pair and (len(words) < _QUOTABLE or whole not in texts[holder])

        for at, run in enumerate(_runs(words)):
            if sum(map(is_other, holders.get(run, ()))) > by_chance:
                common.update((at, at + 1, at + 2))
        return sum(at not in common for at in kept)

    @cached_property
    def _holders(self) -> tuple[dict[int, tuple[int, ...]], dict[int, str]]:
        """For each run of three words, up to four texts that have it; and each text's spaced words."""
        holders: dict[int, tuple[int, ...]] = {}
        texts = {hash(text): f" {' '.join(_words(text)[1])} " for text in self._background()}
        for holder, text in texts.items():
            for run in set(_runs(text.split())):
                if len(known := holders.get(run, ())) < 4:
                    holders[run] = (*known, holder)
        return holders, texts


def _words(text: str) -> tuple[list[str], list[str]]:
    """The words without accents: as written, and in lower case."""
    written = _WORD.findall(_MARKS.sub("", unicodedata.normalize("NFKD", text)))
    return written, [word.lower() for word in written]


def _runs(words: Sequence[str]) -> Iterable[int]:
    return map(hash, zip(words, words[1:], words[2:], strict=False))


def _compare(before: list[str], after: list[str], written: list[str], rewritten: list[str]) -> _Difference:
    found = _Difference()
    for start, end, new_start, new_end in _gaps(before[:_MOST_WORDS], after[:_MOST_WORDS], found.kept):
        old, new = written[start:end], rewritten[new_start:new_end]
        figures = [{word for word in side if word[0].isdigit() and word[-1].isdigit()} for side in (old, new)]
        renumbered = bool(figures[0] - figures[1] and figures[1] - figures[0])
        named = all(any(word[0].isupper() for word in side) for side in (old, new))
        spellings = "".join(before[start:end]), "".join(after[new_start:new_end])
        if not renumbered and _respelt(*spellings, len(before)):
            found.kept += range(start, end)
            found.respelt += not named
            found.respelt_name |= named and start > 0
        else:
            found.first_change = min(found.first_change, start)
            found.lost.update(before[start:end])
            found.gained.update(after[new_start:new_end])
            found.particulars += renumbered or named
    found.lost.update(before[_MOST_WORDS:])
    found.gained.update(after[_MOST_WORDS:])
    return found


def _gaps(before: list[str], after: list[str], kept: list[int]) -> list[tuple[int, int, int, int]]:
    """The stretches in which the texts differ. The positions of the other words go into `kept`."""
    gaps, end, new_end = [], 0, 0
    for start, new_start, size in Levenshtein.opcodes(before, after).as_matching_blocks():
        if (start, new_start) != (end, new_end):
            gaps.append((end, start, new_end, new_start))
        end, new_end = start + size, new_start + size
        kept += range(start, end)
    return gaps


def _respelt(old: str, new: str, words: int) -> bool:
    """Whether a stretch of a text of so many `words` was only mistyped or misread.

    One wrong letter in a short word is a slip too, unless that word is nearly all the text. In a short text,
    letters put before a word are none: they make "insatisfeito" of "satisfeito".
    """
    shorter, longer = sorted((old, new), key=len)
    if not shorter or len(longer) > 200:
        return False
    alone = words < 3
    if words < SUBSTANTIAL and longer.endswith(shorter) and len(longer) - len(shorter) > (0 if alone else 1):
        return False
    slip = not alone and len(longer) > 1 and Indel.distance(old, new) <= 2
    return slip or Indel.normalized_similarity(old, new) >= RESPELT
