"""An edit as a sentence."""

from estante.messages import Message
from estante.thesaurus.edits.model import LINK, TermEdit

#: A longer note or definition is cut.
_SHOWN = 80


def describe_edit(edit: TermEdit) -> Message:
    """What an edit did, in the locale in force."""
    value = edit.value.replace("\n", "; ")
    value = value if len(value) <= _SHOWN else f"{value[:_SHOWN]}…"
    name = f"link-{edit.value}" if edit.aspect == LINK else edit.aspect + "-cleared" * (not edit.value)
    return Message(f"editing.did.{name}", term=edit.term_label, other=edit.other_label, value=value)
