"""Making edits: each is checked against the thesaurus as the earlier ones left it."""

import unicodedata
from collections.abc import Iterable

from estante.errors import EstanteError, UnknownNameError
from estante.formats.text import storable, typed_key
from estante.text.words import split
from estante.thesaurus.curation import Curation
from estante.thesaurus.edits import model
from estante.thesaurus.edits.model import Revision, TermEdit
from estante.thesaurus.model import LONGEST_LABEL, RELATIONS

LONGEST_TEXT = 5_000

#: A term by any of its labels, or by its number in a `Curation`.
_Named = str | int


class ThesaurusEditor:
    """Changes a thesaurus's terms and links. `edit_thesaurus` gives one, and stores its `edits` at the end.

    A term may be named by any of its labels, in any inflection. What would change nothing is no edit.
    """

    def __init__(self, curation: Curation) -> None:
        self.edits: list[TermEdit] = []
        #: What `undo_revision` takes, once the edits are stored.
        self.revision: Revision | None = None
        self._curation, self._terms = curation, curation.terms

    def add(self, label: str) -> None:
        """Add a term, or bring back a deleted one. The next build looks for it in the documents."""
        label = _label(label)
        if self._terms.find(label) is not None:
            return
        if deleted := [x for x in self._terms.candidates(label) if self._terms.value(x, model.DELETED)]:
            self.restore(deleted[0])
        else:
            self._record(TermEdit(model.ADDED, " ".join(split(label)), label, "", "", label))

    def delete(self, term: _Named) -> None:
        """Take a term out, with its links."""
        self._set(self._number(term), model.DELETED, model.YES)

    def restore(self, term: _Named) -> None:
        """Make a deleted or merged term a term of its own again."""
        terms = self._terms
        named = [term] if isinstance(term, int) else terms.candidates(term)
        away = (x for x in named if x in terms.merged or terms.value(x, model.DELETED))
        if (number := next(away, None)) is None:
            self._number(term)
            return
        label = terms.label(number)
        if any(
            x != number and terms.heir(x) == x and terms.label(x) == label for x in terms.candidates(label)
        ):
            raise EstanteError("editing.restore-clash", label=label)
        if number in terms.merged:
            self._edit(model.MERGED, number, "")
        self._set(number, model.DELETED, "")

    def rename(self, term: _Named, label: str) -> None:
        """Give a term another label. One of its own alternatives changes places with the label."""
        number, label = self._number(term), _label(label)
        if label in self._terms.alternatives(number):
            self.prefer(number, label)
        elif label != self._terms.label(number):
            self._check_free(number, label)
            self._edit(model.LABEL, number, label)

    def prefer(self, term: _Named, label: str) -> None:
        """Make `label` preferred, and the present label an alternative. Another term's means a merge."""
        terms, number, label = self._terms, self._number(term), _label(label)
        if (other := terms.find(label)) is not None and other != number:
            self.merge(number, other)
        elif label != (old := terms.label(number)):
            kept = [each for each in terms.own_alternatives(number) if each != label]
            self._edit(model.LABEL, number, label)
            self._edit(model.ALTERNATIVES, number, "\n".join([old, *kept]))

    def merge(self, term: _Named, into: _Named) -> None:
        """Make two terms one. `into` keeps its label and URI, and gains the other's labels and links."""
        number, heir = self._number(term), self._number(into)
        if number != heir:
            self._edit(model.MERGED, number, model.YES, heir)
        elif not (isinstance(term, str) and self._terms.candidates(term)[0] in self._terms.merged):
            raise EstanteError("editing.merge-itself", term=self._terms.label(number))

    def describe(
        self,
        term: _Named,
        *,
        definition: str | None = None,
        note: str | None = None,
        field: str | None = None,
        alternatives: Iterable[str] | None = None,
    ) -> None:
        """Set what is given; empty text clears it. `alternatives` are labels that are no terms themselves."""
        terms, number = self._terms, self._number(term)
        for aspect, text in ((model.DEFINITION, definition), (model.NOTE, note)):
            if text is not None and (text := _text(text)) != terms.text(number, aspect):
                for member in [number] if text else terms.members(number):
                    self._set(member, aspect, text)
        if field is not None:
            field, fellow = terms.field_called(_label(field)) if field.strip() else ("", None)
            if field != terms.field(number) and not (field and field == terms.value(number, model.FIELD)):
                self._edit(model.FIELD, number, field, fellow)
        if alternatives is not None:
            given = [alternatives] if isinstance(alternatives, str) else alternatives
            labels = [
                x for x in dict.fromkeys(map(_label, filter(str.strip, given))) if x != terms.label(number)
            ]
            if labels != (before := terms.own_alternatives(number)):
                for label in set(labels) - set(before):
                    self._check_free(number, label)
                self._edit(model.ALTERNATIVES, number, "\n".join(labels))

    def add_alternatives(self, term: _Named, labels: Iterable[str]) -> None:
        """Give a term more labels, and keep those that it has."""
        number = self._number(term)
        self.describe(number, alternatives=[*self._terms.own_alternatives(number), *labels])

    def rename_field(self, field: str, name: str) -> None:
        """Put all the terms of a field in one of another name."""
        listed = self._curation.listed()
        members = [
            x for x, term in listed.items() if term.field and typed_key(term.field) == typed_key(field)
        ]
        if not members:
            known = sorted({term.field for term in listed.values()} - {""})
            raise UnknownNameError("editing.unknown-field", field, map(repr, known))
        for number in members:
            if typed_key(name := _label(name)) != typed_key(field):
                self.describe(number, field=name)
            elif name != listed[number].field:
                self._edit(model.FIELD, number, name)

    def link(self, term: _Named, related: _Named, relation: str = "related") -> None:
        """Add a link, retype one or accept a guess. `relation` is what `related` is to `term`."""
        if relation not in RELATIONS:
            raise UnknownNameError("judging.unknown-relation", relation, RELATIONS)
        one, other = self._pair(term, related)
        if relation in ("broader", "narrower"):
            below, above = (one, other) if relation == "broader" else (other, one)
            if below in self._curation.ancestors(above, without=below):
                raise EstanteError(
                    "editing.circle", below=self._terms.label(below), above=self._terms.label(above)
                )
        if self._curation.edited_link(one, other) != relation:
            self._edit(model.LINK, one, relation, other)

    def unlink(self, term: _Named, related: _Named) -> None:
        """Remove a link, whichever method proposes it."""
        one, other = self._pair(term, related)
        if self._curation.edited_link(one, other) != model.NO_LINK:
            self._edit(model.LINK, one, model.NO_LINK, other)

    def _number(self, term: _Named) -> int:
        return term if isinstance(term, int) else self._curation.number(term)

    def _pair(self, term: _Named, related: _Named) -> tuple[int, int]:
        if (one := self._number(term)) == (other := self._number(related)):
            names = (x if isinstance(x, str) else self._terms.label(x) for x in (term, related))
            raise EstanteError("thesaurus.same-term", term=next(names), related=next(names))
        return one, other

    def _check_free(self, number: int, label: str) -> None:
        if (other := self._terms.find(label)) is not None and other != number:
            raise EstanteError("editing.label-taken", label=label, term=self._terms.label(other))

    def _set(self, number: int, aspect: str, value: str) -> None:
        if self._terms.value(number, aspect) != value:
            self._edit(aspect, number, value)

    def _edit(self, aspect: str, number: int, value: str, other: int | None = None) -> None:
        far = ("", "") if other is None else self._terms.anchor(other)
        self._record(TermEdit(aspect, *self._terms.anchor(number), *far, value))

    def _record(self, edit: TermEdit) -> None:
        self._curation.apply(edit)
        self.edits.append(edit)


def _label(text: str) -> str:
    label = " ".join(_text(text[:LONGEST_TEXT]).split())
    if not any(split(label)) or len(label) > LONGEST_LABEL:
        raise EstanteError("editing.bad-label", label=label[:40], most=LONGEST_LABEL)
    return label


def _text(text: str) -> str:
    """With plain line breaks, and without the control and invisible characters that XML cannot hold."""
    if len(text) > LONGEST_TEXT:
        raise EstanteError("editing.long-text", most=LONGEST_TEXT)
    lines = (" ".join(line.split()) for line in unicodedata.normalize("NFC", storable(text)).splitlines())
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines).strip()
