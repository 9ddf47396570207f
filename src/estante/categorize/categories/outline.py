"""Text with a category a line: a flat list, paths, or an outline by indentation, headings and numbers."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from estante.categorize.categories.descriptions import (
    describe,
    is_sentence,
    is_short_sentence,
    opens_with_cue,
)
from estante.categorize.categories.lines import Line, divide, read_line
from estante.categorize.categories.nesting import nest, settle_numbers
from estante.categorize.categories.tree import Entry, split_path, too_many
from estante.categorize.categories.vocabulary import FIELDS, is_catch_all, is_title, role_of
from estante.collection.scheme import Category
from estante.formats import limits
from estante.formats.text import shorten
from estante.messages import Message

#: Unmarked lines above a numbered or bulleted outline are its title, up to this many.
_TITLE_LINES = 4
#: Capitalised items under ``Name:`` are categories if this share of them has several words.
_PHRASES = 0.4
#: Among marked lines, an unmarked one with more words than this is prose.
_NAME_WORDS = 11


@dataclass(eq=False, slots=True)
class _Item:
    """A line that names something, with the texts below it that describe it, each under its role."""

    line: Line
    texts: list[tuple[str, list[str]]] = field(default_factory=list)
    code: str = ""

    @property
    def opens_list(self) -> bool:
        return ":" in self.line.body and self.line.body.endswith((":", ","))


def read_outline(text: str, source: str) -> tuple[list[Entry], list[Message]]:
    """A text's entries, and notices of what was decided where it could be read in two ways."""
    lines = _filled_lines(text, source)
    settle_numbers(lines)
    items, notices = _items(lines), []
    while items and _is_heading(items[0].line):
        del items[0]
    title = next((at for at, item in enumerate(items) if item.line.marked), 0)
    if _is_title(items[:title], items[title:]):
        notices.append(Message("schemes.title", source=source, title=shorten(items[0].line.text, 80)))
        del items[:title]
    levels = [item.line.heading for item in items if item.line.heading]
    if len(levels) > 2 and 0 < items[0].line.heading < min(levels[1:]) and not items[0].line.code:
        notices.append(Message("schemes.title", source=source, title=shorten(items.pop(0).line.text, 80)))
    entries = dict(zip(items, nest([item.line for item in items]), strict=True))
    if notice := _fold_words(entries):
        notices.append(Message(notice, source=source))
    if _stands_apart(entries):
        notices.append(Message("schemes.title", source=source, title=shorten(entries.pop(items[0]).name, 80)))
    nested = any(entry.parent for entry in entries.values())
    for item, entry in entries.items():
        entry.name, rest = divide(item.line.body)
        entry.code = item.code or (None if item.line.in_plain_list and not nested else entry.code)
        (_, wrapped), *texts = item.texts
        described = [("description", [rest, *wrapped]), *texts]
        entry.descriptions[:0] = [describe(" ".join(parts), role) for role, parts in described]
    return list(entries.values()), notices


def _filled_lines(text: str, source: str) -> list[Line]:
    """Without blank lines, rules and comments. ``#`` opens a heading only if each has a list below it."""
    typed = text.replace("\ufeff", "").splitlines()
    filled = [(at, line) for at, line in enumerate(typed, 1) if re.search(r"\w", line)]
    if len(filled) > limits.SCHEME_LINES:
        raise too_many(source)
    lines = [read_line(line, at) for at, line in filled if not line.lstrip().startswith("```")]
    marks = sum(line.heading == 1 for line in lines)
    heads = [
        line
        for line, after in pairwise(lines)
        if line.heading == 1 and after.heading != 1 and after.marked and not line.body[:1].islower()
    ]
    kept = set(heads) if len(heads) > 1 and 2 * len(heads) > marks else set()
    if kept:  # with those among them that have no children
        kept |= {line for line in lines[lines.index(heads[0]) :] if not line.body[:1].islower()}
    return [line for line in lines if line.heading != 1 or line in kept]


def _items(lines: Sequence[Line]) -> list[_Item]:
    """Join to each category the lines that go on describing it."""
    items: list[_Item] = []
    # Short sentences are definitions if they alternate with names; in a row, they are a menu's items.
    short = [
        not line.marked
        and is_short_sentence(line.text)
        and not _has_name(line.text)
        and not opens_with_cue(line.text)
        for line in lines
    ]
    alternate = sum(short) > 1 and not any(a and b for a, b in pairwise(short))
    for line in lines:
        if not items or line.literal or line.heading or not _continues(items[-1], line, alternate=alternate):
            items.append(_Item(line, [("description", [])]))
    return items


def _continues(item: _Item, line: Line, *, alternate: bool) -> bool:
    """Add `line` to `item` if it describes it."""
    head, (_, parts) = item.line, item.texts[-1]
    if parts and line.bullet and (parts[0].endswith(":") or not parts[0]):
        parts.append(line.text.rstrip(";.") + ";")  # the items of "This class includes:"
        return True
    if line.code:
        return False
    below = line.indent > head.indent or bool((head.code or head.heading) and not line.marked)
    label, rest = divide(line.text)
    role = role_of(label, exactly=True) if below and not line.bullet and ":" in line.text else ""
    if role == "code" and rest and "," not in rest:
        item.code = rest
    elif role in FIELDS and role != "code":
        item.texts.append((role, [rest]))
    elif (
        not (line.bullet or rest) and line.text[0].islower() and (_is_unfinished(item) or _lists(item, line))
    ):
        parts.append(line.text)
    elif _is_definition(line, head, below=below, alternate=alternate):
        item.texts.append(("definition", [line.text]))
    else:
        return False
    return True


def _lists(item: _Item, line: Line) -> bool:
    """Whether a line is a list, right below a capitalised name that has no words beside it."""
    head = item.line
    bare = head.body[:1].isupper() and not divide(head.body)[1] and item.texts == [("description", [])]
    return bare and line.indent == head.indent and "," in line.text and not re.search("[:>]", line.text)


def _is_unfinished(item: _Item) -> bool:
    """Whether its last text stops in mid-sentence, as text copied from a page does at each line."""
    _, parts = item.texts[-1]
    if parts:
        return not parts[-1].endswith(".")
    said = divide(item.line.body)[1]
    return len(said.split()) > 5 and not said.endswith((".", ":")) and bool(describe(said[:400]).definition)


def _is_definition(line: Line, head: Line, *, below: bool, alternate: bool) -> bool:
    """Whether a line is prose on the category above, and not a category that is named by a sentence."""
    if opens_with_cue(line.text) and (below or line.text.endswith((".", ":"))):
        return True
    name, said = divide(head.body)
    if line.bullet or _has_name(line.text) or is_sentence(name):
        return False
    wrapped = head.marked and len(line.text.split()) > _NAME_WORDS
    sentence = is_sentence(line.text) or (alternate and is_short_sentence(line.text))
    return wrapped or (sentence and (below or not said))


def _has_name(text: str) -> bool:
    name, rest = divide(text)
    return bool(rest) and len(name.split()) < (16 if ":" in text else 8)


def _is_heading(line: Line) -> bool:
    """A title such as "Categorias:", or the header of two columns."""
    name, rest = divide(line.body)
    if line.literal or line.code or len(split_path(name)) > 1:
        return False
    return (
        role_of(name) == "name" and role_of(re.split("[,;\t]", rest)[0]) in FIELDS if rest else is_title(name)
    )


def _is_title(first: Sequence[_Item], others: Sequence[_Item]) -> bool:
    """Whether the only unmarked lines at the margin are a few at the top that describe nothing."""
    if not 0 < len(first) <= _TITLE_LINES or len(others) < 2 or others[0].line.stop == "[":
        return False
    margin = others[0].line.indent
    if any(item.line.literal or item.opens_list or item.line.indent < margin for item in first):
        return False
    plain = not any(divide(item.line.body)[1] for item in first)
    return plain and all(item.line.marked or item.line.indent > margin for item in others)


def _stands_apart(entries: dict[_Item, Entry]) -> bool:
    """Whether the first line is a long name above a blank line, and the only childless one at the top."""
    parents = {entry.parent for entry in entries.values()} - {None}
    tops = [item for item, entry in entries.items() if entry.parent is None]
    lone = [
        item for item in tops if entries[item] not in parents and not is_catch_all(Category(item.line.body))
    ]
    if len(parents) < 2 or lone != list(entries)[:1]:
        return False
    first, second = tops[0].line, tops[1].line
    bare = not (first.marked or first.literal or ":" in first.body or tops[0].texts[1:])
    return bare and len(first.body.split()) > 3 and (second.number or 0) > (first.number or 0) + 1


def _fold_words(entries: dict[_Item, Entry]) -> str | None:
    """Turn the items under ``Name:`` into its words, unless they show that they are categories.

    Gives the code of a notice if only their capitals and lengths decided.
    """
    below = defaultdict(list)
    for item, entry in entries.items():
        below[entry.parent].append(item)

    def is_bare(item: _Item) -> bool:
        coded = item.line.code and not item.line.in_plain_list
        return not (
            coded or ":" in item.line.body or item.line.heading or item.texts[1:] or entries[item] in below
        )

    groups = {head: below[entry] for head, entry in entries.items() if entry in below}
    lists = {head: items for head, items in groups.items() if all(map(is_bare, items))}
    worded = {
        head
        for head, items in lists.items()
        if all(item.line.body[:1].islower() and "," in item.line.body for item in items) or head.opens_list
    }
    named = {
        head
        for head in worded
        if head.line.body.endswith(":") and not any(item.line.body[:1].islower() for item in lists[head])
    }
    notice = None
    if any(head.opens_list and head not in lists and entries[head].parent is None for head in groups):
        worded -= named
    elif named and named == worded:
        names = [item.line.body for head in named for item in lists[head]]
        phrases = sum(" " in name for name in names) >= _PHRASES * len(names)
        as_children = phrases or any(is_catch_all(Category(name)) for name in names)
        notice = "schemes.read-as-children" if as_children else "schemes.read-as-words"
        worded = set() if as_children else worded
    for head in worded:
        for item in lists[head]:
            entries[head].descriptions.append(describe(item.line.body))
            del entries[item]
    return notice
