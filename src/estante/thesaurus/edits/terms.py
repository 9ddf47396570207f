"""A built thesaurus's terms with people's edits laid over them.

A term is a number: its own in the file, or a negative one if the file lacks it. A merged term keeps its
number, and `heir` leads from it to the term that stands for it.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from estante.collection.database import AMONG
from estante.formats.text import typed_key
from estante.thesaurus.edits.model import (
    ADDED,
    ALTERNATIVES,
    DELETED,
    FIELD,
    LABEL,
    LINK,
    MERGED,
    NO_LINK,
    TermEdit,
)
from estante.thesaurus.file import ThesaurusFile
from estante.thesaurus.model import EXPANSIONS_APART, LONGEST_LABEL, NAMING_TERMS_APART, Term
from estante.thesaurus.spelling import spellings


class EditedTerms:
    """The terms of `file` after `edits`, the oldest first."""

    def __init__(self, file: ThesaurusFile, edits: Sequence[TermEdit] = ()) -> None:
        self.file, self.language = file, str(file.about["language"])
        #: The edited aspects of each term, and where each merged one went.
        self.values: defaultdict[int, dict[str, str]] = defaultdict(dict)
        self.merged: dict[int, int] = {}
        #: The edits of links in their order: two terms, and what the second is to the first.
        self.links: list[tuple[int, int, str]] = []
        #: The key that each added term was first given.
        self.added: dict[int, str] = {}
        #: Acronyms from the glossary, by the term that they stand for.
        self.acronyms: defaultdict[int, list[str]] = defaultdict(list)
        self._built: dict[int, Term] = {}
        #: All the terms, once they have been read.
        self.everything: dict[int, Term] | None = None
        self._numbers: dict[str, int] = {}
        self._absorbed: defaultdict[int, set[int]] = defaultdict(set)
        #: The terms that the file lacks, and the terms that people's work keeps even so.
        self._outside: list[int] = []
        self._kept: set[int] = set()
        self._names: defaultdict[str, list[tuple[int, str]]] = defaultdict(list)
        #: For a term that was put in a built field, a term of that field: a rebuild may rename the field.
        self._fellows: dict[int, int] = {}
        #: The names that people gave to fields, by `typed_key`.
        self._own_fields: dict[str, str] = {}
        if keys := sorted({key for edit in edits for key in (edit.term, edit.other)}):
            sql = f"SELECT number FROM terms WHERE key {AMONG}"
            self.load([number for (number,) in file.query(sql, json.dumps(keys))])
        for edit in edits:
            self.apply(edit)
        self._join_namesakes()

    def load(self, numbers: Iterable[int] | None = None) -> None:
        """Read these terms, or all, in one query."""
        wanted = None if numbers is None else [number for number in numbers if number not in self._built]
        found = self.file.terms(wanted) if wanted != [] else {}
        self._built |= found
        self._numbers |= {term.key: number for number, term in found.items()}

    def built(self, number: int) -> Term:
        """The term before any edit."""
        if number not in self._built:
            self.load([number])
        return self._built[number]

    def all_built(self) -> dict[int, Term]:
        if self.everything is None:
            self.load()
            self.everything = self._built
        return self._built

    def anchor(self, number: int) -> tuple[str, str]:
        """The key and the label by which an edit names a term. `resolve` leads back."""
        return self.added.get(number, self.built(number).key), self.built(number).label

    def resolve(self, key: str, label: str) -> int:
        """The term that an edit names. One that the file lacks gets a number of its own."""
        if (number := self._numbers.get(key)) is None:
            if (number := self.file.spelt(spellings(label, self.language))) is None:
                self._outside.append(number := -1 - len(self._outside))
                self._built[number] = Term(key, label, 0, 0.0)
                self._index(number, label)
            self._numbers[key] = number
        return number

    def apply(self, edit: TermEdit) -> None:
        number, aspect, value = self.resolve(edit.term, edit.term_label), edit.aspect, edit.value
        if aspect == LINK:
            other = self.resolve(edit.other, edit.other_label)
            self.links.append((number, other, value))
            self._kept.update(() if value == NO_LINK else (number, other))
        elif aspect == MERGED:
            self._merge(number, self.resolve(edit.other, edit.other_label) if value else None)
        else:
            if aspect == ADDED:
                self.added[number], aspect = edit.term, LABEL
                self.values[number].pop(DELETED, None)
            elif aspect == FIELD and edit.other:
                self._fellows[number] = self.resolve(edit.other, edit.other_label)
            elif aspect == FIELD:
                self._fellows.pop(number, None)
                self._own_fields[typed_key(value)] = value
            self.values[number][aspect] = value
            self._kept.update([number] if value and aspect not in (DELETED, FIELD) else ())
            for name in value.splitlines() if aspect in (LABEL, ALTERNATIVES) else ():
                self._index(number, name)

    @property
    def touched(self) -> set[int]:
        """The terms that are not as they were built."""
        return {*self.values, *self.merged, *self.merged.values(), *self._outside}

    @property
    def touched_any(self) -> bool:
        return bool(self.values or self.merged or self._outside)

    def value(self, number: int, aspect: str) -> str:
        """An edited aspect of a term, else ""."""
        return self.values[number].get(aspect, "") if number in self.values else ""

    def heir(self, number: int) -> int | None:
        """The term that stands for this one: itself, or the one that it was merged into; None if deleted."""
        while number in self.merged:
            number = self.merged[number]
        gone = self.value(number, DELETED) or (number < 0 and number not in self._kept)
        return None if gone else number

    def members(self, number: int) -> list[int]:
        """A term, then those merged into it."""
        return [number, *(x for each in sorted(self._absorbed.get(number, ())) for x in self.members(each))]

    def label(self, number: int) -> str:
        return self.value(number, LABEL) or self.built(number).label

    def term(self, number: int) -> Term:
        """With its edited label and field, and the occurrences of all that were merged into it."""
        term = self.built(number)
        field = self.field(number)
        if number not in self.values and not self._absorbed.get(number) and field == term.field:
            return term
        frequency = sum(self.built(each).frequency for each in self.members(number))
        return replace(term, label=self.label(number), field=field, frequency=frequency)

    def field(self, number: int) -> str:
        """The name of a term's field."""
        if number in self._fellows and (joined := self.built(self._fellows[number]).field):
            return self.field_name(joined)
        edited = self.values.get(number, {}).get(FIELD)
        return self.field_name(self.built(number).field) if edited is None else edited

    def field_name(self, built: str) -> str:
        """A built field's name, after the edits of the terms that it is named after."""
        if not (built and self.touched_any):
            return built
        heirs = (heir for x in self._naming_terms.get(built, ()) if (heir := self.heir(x)) is not None)
        return NAMING_TERMS_APART.join(dict.fromkeys(map(self.label, heirs))) or built

    def field_called(self, name: str) -> tuple[str, int | None]:
        """The field that `name` spells in any case: its name, and a term of it if it is a built one."""
        key = typed_key(name)
        for built, naming in self._naming_terms.items():
            if naming and key in (typed_key(built), typed_key(shown := self.field_name(built))):
                return shown, naming[0]
        return self._own_fields.get(key, name), None

    def own_alternatives(self, number: int) -> list[str]:
        """As edited; until then, its acronyms or expansion that are no terms themselves."""
        if ALTERNATIVES in self.values.get(number, ()):
            return self.value(number, ALTERNATIVES).splitlines()
        names = filter(None, [self.built(number).expansion, *self.acronyms.get(number, ())])
        # Of several expansions, none can be stated.
        return [name for name in names if EXPANSIONS_APART not in name and not self.candidates(name)]

    def alternatives(self, number: int) -> tuple[str, ...]:
        """Its other labels, with those of the terms merged into it."""
        names = (x for each in self.members(number) for x in (self.label(each), *self.own_alternatives(each)))
        return tuple(dict.fromkeys(names))[1:]

    def text(self, number: int, aspect: str) -> str:
        """Its note or definition, else that of a term merged into it."""
        return next(filter(None, (self.value(each, aspect) for each in self.members(number))), "")

    def find(self, text: str) -> int | None:
        """The term that `text` spells, by any label that it has or had when built."""
        return next((heir for x in self.candidates(text) if (heir := self.heir(x)) is not None), None)

    def candidates(self, text: str) -> list[int]:
        """All that `text` may name, the likeliest first, whether merged or deleted or not."""
        if len(text) > LONGEST_LABEL:
            return []
        spelt = spellings(text, self.language)
        named = [
            (step == 0 and name == self.label(number), number)
            for step, spelling in enumerate(spelt)
            for number, name in self._names.get(spelling, ())
            if name
            in (self.label(number), self.built(number).label, *self.value(number, ALTERNATIVES).splitlines())
        ]
        built = self.file.spelt(spelt)
        found = [*(x for exact, x in named if exact), built, *(x for exact, x in named if not exact)]
        return [number for number in found if number is not None]

    @cached_property
    def _naming_terms(self) -> dict[str, list[int]]:
        """The terms that each built field is named after."""
        sql = "SELECT field, label, number FROM terms WHERE instr(field, label)"
        numbers = {(field, label): number for field, label, number in self.file.query(sql)}
        return {
            field: [numbers[field, x] for x in field.split(NAMING_TERMS_APART) if (field, x) in numbers]
            for field, _ in numbers
        }

    def _index(self, number: int, name: str) -> None:
        for spelling in spellings(name, self.language):
            self._names[spelling].append((number, name))

    def _merge(self, number: int, into: int | None) -> None:
        """Undoing a revision may leave a later merge that would close a circle; it is passed over."""
        if number in self.merged:
            self._absorbed[self.merged.pop(number)].discard(number)
        if into is not None and into not in self.members(number):
            self.merged[number] = into
            self._absorbed[into].add(number)
            self._kept.add(into)

    def _join_namesakes(self) -> None:
        """A rebuild or an undoing may give a second term the label that someone chose. The two are one."""
        for number in [x for x, values in self.values.items() if LABEL in values and self.heir(x) == x]:
            for other in self.candidates(label := self.label(number)):
                both = self.heir(other) == other != number == self.heir(number)
                if both and self.label(other).casefold() == label.casefold():
                    self._merge(other, number)
