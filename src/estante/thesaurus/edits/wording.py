"""An edit as a sentence."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from estante.formats.text import shorten
from estante.messages import Message
from estante.thesaurus.edits.model import ADDED, ALTERNATIVES, LABEL, LINK, Revision, TermEdit

#: A longer note or definition is cut.
_SHOWN = 80


def describe_edit(edit: TermEdit) -> Message:
    """What an edit did, in the locale in force."""
    value = shorten(edit.value.replace("\n", "; " if edit.aspect == ALTERNATIVES else " "), _SHOWN)
    name = f"link-{edit.value}" if edit.aspect == LINK else edit.aspect + "-cleared" * (not edit.value)
    return Message(f"editing.did.{name}", term=edit.term_label, other=edit.other_label, value=value)


def as_seen(revisions: Iterable[Revision]) -> Iterator[Revision]:
    """The revisions, the oldest first, with each term under the label that the earlier edits gave it."""
    labels: dict[str, str] = {}
    for revision in revisions:
        own, edits = labels.copy() if revision.undone else labels, []
        for edit in revision.edits:
            term, other = own.get(edit.term, edit.term_label), own.get(edit.other, edit.other_label)
            edits.append(replace(edit, term_label=term, other_label=other))
            if edit.aspect in (ADDED, LABEL):
                own[edit.term] = edit.value
        yield replace(revision, edits=tuple(edits))
