"""An edit sets one aspect of a term or of a link. The latest edit of an aspect holds."""

from dataclasses import dataclass

#: The aspects of a term whose value is text. `ALTERNATIVES` has one label on each line.
LABEL, ALTERNATIVES, DEFINITION, NOTE, FIELD = "label", "alternatives", "definition", "note", "field"
#: `ADDED` has the label as its value. `DELETED` and `MERGED` have `YES`, or "" once that is taken back.
ADDED, DELETED, MERGED, YES = "added", "deleted", "merged", "yes"
#: A link's value is its type, or `NO_LINK`.
LINK, NO_LINK = "link", "none"


@dataclass(frozen=True, slots=True)
class TermEdit:
    """One change. Terms are named by their key, and by their built label in case a rebuild changes keys."""

    #: added, deleted, merged, label, alternatives, definition, note, field or link.
    aspect: str
    term: str
    term_label: str
    #: The other end of a link, the term that this one is merged into, or one whose field it joins.
    other: str
    other_label: str
    value: str


@dataclass(frozen=True, slots=True)
class Revision:
    """Edits that were made together, and are undone together."""

    id: str
    #: In UTC, as ISO 8601.
    time: str
    #: The id of the workbook that they came in, or "".
    workbook: str
    undone: bool
    edits: tuple[TermEdit, ...]
