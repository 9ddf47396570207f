"""The view's words, in the locale in force."""

from estante.discourse.mentions import ACCOMMODATION, FORMS, RELATIONS
from estante.discourse.tree import SEGMENT_TYPES
from estante.messages import Message

_PHRASES = (
    *("hint", "no-chains", "chain", "place", "first", "subject-of", "confidence", "by-rule", "elsewhere"),
    *("part", "page", "more", "rows", "fold", "folded", "after-one", "after-many", "topic", "opening"),
    *("nothing", "leaned-on"),
)
#: The script fills these in.
_PLACES = {name: f"{{{name}}}" for name in ("name", "number", "total", "first", "last", "share", "text")}


def script_words() -> dict[str, str]:
    words: dict[str, str] = {name: Message(f"discourse.view.say.{name}", **_PLACES) for name in _PHRASES}
    words |= {name: Message(f"discourse.view.kind.{name}") for name in FORMS}
    words |= {name: Message(f"discourse.view.link.{name}") for name in RELATIONS if name != ACCOMMODATION}
    words |= {name: Message(f"discourse.segment.{name}") for name in SEGMENT_TYPES[1:]}
    words |= {name: Message(f"discourse.{name}") for name in ("focus", "list", "null")}
    return words | {f"key-{name}": Message(f"discourse.view.key.{name}") for name in _labels()}


def key_to_tree() -> list[tuple[str, str]]:
    """Each label that a drawing of the tree has, and what it means."""
    return [(label, Message(f"discourse.view.key.{name}")) for name, label in _labels().items()]


def _labels() -> dict[str, str]:
    focus, members = Message("discourse.focus"), Message("discourse.list")
    return {
        **{name: Message(f"discourse.segment.{name}") for name in SEGMENT_TYPES[1:]},
        "basic": "SB3",
        "composite": "SC3",
        "explicit": f"{focus}-exp",
        "implicit": f"{focus}-imp",
        "lists": f"{members}-exp, {members}-imp",
        "null": Message("discourse.null"),
        "dropped": "∅",
    }
