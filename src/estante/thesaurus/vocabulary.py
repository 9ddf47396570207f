"""From the counts of candidates to one entry for each: its keys, its label and how it is used."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from estante.text.words import normalise
from estante.thesaurus.spelling import singular_among

#: A label is in lower case if this share of its occurrences are.
LOWER_SHARE = 0.15
#: And in the singular if this share are: "contrato administrativo", but "dados pessoais".
SINGULAR_SHARE = 0.25


class Usage(NamedTuple):
    """A candidate's occurrences that repeat no earlier one, and how many of those have each flag."""

    fresh: int = 0
    preferred: int = 0
    parsed: int = 0
    closed: int = 0
    bare: int = 0


@dataclass(frozen=True)
class VocabularyEntry:
    """A candidate, put together from the keys that the parser gave it."""

    key: str
    #: The place of its head among the words of `key`.
    head: int
    keys: tuple[str, ...]
    written: Counter[str]
    usage: Usage

    @cached_property
    def words(self) -> list[str]:
        return self.key.split()

    @cached_property
    def mentions(self) -> int:
        return self.written.total()

    @property
    def is_phrase(self) -> bool:
        return " " in self.key

    @property
    def is_name(self) -> bool:
        return self.label[0].isupper() and self.label.rpartition(" ")[2][0].isupper()

    @cached_property
    def label(self) -> str:
        """The commonest form, singular and in lower case unless it is nearly always written otherwise."""
        if len(self.written) == 1:
            return next(iter(self.written))
        forms: dict[str, int] = defaultdict(int)
        for written, count in self.written.items():
            forms[normalise(written)] += count
        ranked = sorted(forms, key=lambda each: (-forms[each], each))
        alike = ranked[:1] + [x for x in ranked[1:] if _outline(x) == _outline(ranked[0])]
        least = SINGULAR_SHARE * sum(map(forms.__getitem__, alike))
        singular = (x for x in alike if forms[x] >= least and self.words[self.head] in x.split())
        form = next(singular, ranked[0])
        if self.written[form] >= LOWER_SHARE * forms[form]:
            return form
        cased = (written for written in self.written if normalise(written) == form)
        # A phrase in capitals comes from a heading.
        return min(cased, key=lambda each: (" " in each and each.isupper(), -self.written[each], each))


def _outline(form: str) -> list[str]:
    """What a change of number leaves of a form, and a change from "de" to "da" does not."""
    return [word[:2] for word in form.split()]


def gather(
    written: Counter[tuple[str, str, int]], usages: Mapping[str, Usage], language: str
) -> list[VocabularyEntry]:
    """The entries of these occurrences, which are counted by key, written form and place of the head."""
    entries: dict[str, VocabularyEntry] = {}
    for (key, form, head), count in written.most_common():
        if key not in entries:
            entries[key] = VocabularyEntry(key, head, (key,), Counter(), usages[key])
        entries[key].written[form] += count
    # The parser gives some words two lemmas, so entries are joined by their keys and again by their labels.
    merged = _merged(list(entries.values()), lambda entry: entry.key, language)
    return _merged(merged, lambda entry: normalise(entry.label), language)


def _merged(
    entries: list[VocabularyEntry], spelling: Callable[[VocabularyEntry], str], language: str
) -> list[VocabularyEntry]:
    """One entry for those spelt alike but for number."""
    spelt = [spelling(entry).replace("-", " ").split() for entry in entries]
    known = {
        word for entry, words in zip(entries, spelt, strict=True) if entry.usage.fresh > 1 for word in words
    }
    singular = {word: singular_among(word, known, language) for word in set().union(*spelt)}
    groups = defaultdict(list)
    for entry, words in zip(entries, spelt, strict=True):
        groups[tuple(map(singular.__getitem__, words))].append(entry)
    return [_joined(group) if group[1:] else group[0] for group in groups.values()]


def _joined(entries: Iterable[VocabularyEntry]) -> VocabularyEntry:
    """Under the commonest key, or a singular in use."""
    group = sorted(entries, key=lambda entry: (-entry.mentions, entry.key))
    usual = group[0].key
    group.sort(
        key=lambda entry: len(entry.key) >= len(usual) or entry.key not in map(normalise, entry.written)
    )
    return replace(
        group[0],
        keys=tuple(key for entry in group for key in entry.keys),
        written=sum((entry.written for entry in group), Counter()),
        usage=Usage(*map(sum, zip(*(entry.usage for entry in group), strict=True))),
    )
