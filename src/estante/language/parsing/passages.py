"""Cutting a text into passages that no sentence crosses, without what is layout and not language.

The cleaning follows Granada (2011, section 4.1). Marks are overwritten with spaces, never removed, so a
passage's characters keep their offsets.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

from estante.language.profile import profile

#: The parser is given at most this many characters at a time.
LONGEST = 5_000
#: The widths, in characters, at which pages and editors wrap their lines.
WRAP_WIDTHS = range(30, 161)

# A form feed is only a space: a page may end within a sentence.
_LINE = re.compile(r"([^\n\r\v\x85\u2028\u2029]*)(?:\r\n|.|\Z)", re.DOTALL)
_ROMAN = r"(?=[IVXL])L?X{0,3}(?:IX|IV|V?I{0,3})"
_NUMBER = r"\d{1,4}(?:\.\d{1,4})*(?:\.?[º°ª]|o\b)?(?:-[A-Z]{1,2}\b)?"
_BRACKETED = r"\((?:\d{1,3}[a-z]?|[a-zA-Z]|[ivxl]{2,6}|[IVX]{2,4})\)"
# "Art. 5º Todos são…" opens an article; "Art. 5º da Constituição…" is a phrase.
_MARKER = rf"""(?: \s* [“‘"']? (?:
        (?: (?: (?i:DIVISIONS) | §§? ) \s{{0,3}} (?:{_NUMBER}|{_ROMAN}) | (?i:UNNUMBERED) )
            (?: \s{{0,3}}[.:–—-]+(?=\s|$) | (?=\s*$|\s+[A-ZÀ-Ý(“"§]) )
        | (?:{_BRACKETED})+ (?=\s|$|[A-Z])
        | (?:\d{{1,3}}|[a-zA-Z]|[ivx]{{2,4}}|{_ROMAN}) \) (?=\s|\w{{2}})
        | (?:\d{{1,3}}(?:\.\d{{1,2}})*|[a-z]|[ivx]{{2,4}}|(?=[IVX]{{2}}|I\.){_ROMAN}) \. (?=\s+[^\s\d]|\s*$)
        | \d{{1,2}}(?:\.\d{{1,2}})+ (?=\s+[A-ZÀ-Ý][^A-Z])
        | (?:\d{{1,3}}|{_ROMAN}(?:-[A-Z])?) \s{{1,3}}[–—-] (?=\s*[^\s\d])
        | (?:[*+>–—]|--?|\#{{1,6}}) (?=\s|$) | [•◦▪■●‣·\uf0b7]
    ) ){{1,4}}"""
_INLINE_MARKER = re.compile(rf"(?<=[\s—]){_BRACKETED}(?=\s+\w)")
_FIRST_ITEMS = ("(1)", "(a)", "(A)", "(i)")
_RULE = re.compile(r"([-_=*.·─])(?: ?\1){3,}")
_CELL = re.compile(r"[^|\t]+")
_LETTER = re.compile(r"[^\W\d_]")
_CUTS = tuple(map(re.compile, (r"(?s).*\w{5}[.!?][\"”’)]?\s", r"(?s).*[.!?;:]\s", r"(?s).*,\s", r"(?s).*\s")))


class Passage(NamedTuple):
    """A paragraph, heading, list item or table cell, and where it starts in the document."""

    start: int
    text: str


class _Layout(NamedTuple):
    marker: re.Pattern[str]
    #: The end of the line before a list's last item.
    last_item: re.Pattern[str]
    stop_words: frozenset[str]


@cache
def _layout(language: str) -> _Layout:
    lists = profile(language).sections("layout")
    divisions, unnumbered, conjunctions = (
        "|".join(map(re.escape, lists.get(name, ()))).replace("_", r"\s") or "(?!)"
        for name in ("divisions", "unnumbered", "conjunctions")
    )
    marker = re.compile(_MARKER.replace("DIVISIONS", divisions).replace("UNNUMBERED", unnumbered), re.VERBOSE)
    return _Layout(marker, re.compile(f"[;,] (?:{conjunctions})$"), profile(language).stop_words)


def passages(text: str, language: str) -> Iterator[Passage]:
    """The stretches of a text to be parsed, in order."""
    layout = _layout(language)
    for start, end in _blocks(text, layout):
        block = _RULE.sub(_blank, text[start:end])
        if marker := layout.marker.match(block):
            block = _blank(marker) + block[marker.end() :]
        if _is_table_row(block, layout):
            cells = (cell for cell in _CELL.finditer(block) if _LETTER.search(cell[0]))
            found = [Passage(start + cell.start(), cell[0]) for cell in cells]
        else:
            found = [Passage(start, _without_inline_markers(block))]
        for passage in found:
            yield from (piece for piece in _shortened(passage) if piece.text.strip())


def unwrapped(text: str, language: str) -> str:
    """The text with spaces for the line breaks that only wrap a paragraph. Offsets stay the same."""
    pieces, done = list[str](), 0
    for start, end in _blocks(text, _layout(language)):
        pieces += text[done:start], text[start:end].replace("\r", " ").replace("\n", " ")
        done = end
    return "".join([*pieces, text[done:]])


def _blocks(text: str, layout: _Layout) -> Iterator[tuple[int, int]]:
    """The spans of lines, with those that were only wrapped joined."""
    spans = [line.span(1) for line in _LINE.finditer(text)]
    lines = [text[start:end].strip() for start, end in spans]
    opening = None
    for index, (start, end) in enumerate(spans):
        if lines[index]:
            opening = start if opening is None else opening
            if not _runs_on(lines, index, layout):
                yield opening, end
                opening = None


def _runs_on(lines: Sequence[str], index: int, layout: _Layout) -> bool:
    """Whether the break after this line is only where the page ended."""
    line, following = lines[index], lines[index + 1] if index + 1 < len(lines) else ""
    if not following or _is_table_row(line, layout) or _is_table_row(following, layout):
        return False
    last = line.rsplit(None, 1)[-1]
    unfinished = last in layout.stop_words and not layout.last_item.search(line[-16:])
    if layout.marker.match(following):
        return unfinished and _is_full(lines, index)
    if unfinished or last.endswith(",") or _breaks_a_sentence(lines, index, layout):
        return True
    if not _is_full(lines, index):
        return False
    if line.isupper():
        return following.isupper() and (last.lower() in layout.stop_words or len(line) > 60)
    nearby = range(max(index - 3, 0), min(index + 4, len(lines) - 1))
    return any(_breaks_a_sentence(lines, other, layout) for other in nearby)


def _breaks_a_sentence(lines: Sequence[str], index: int, layout: _Layout) -> bool:
    line, following = lines[index : index + 2]
    return (
        following[:1].islower()
        and not line.endswith((";", ":", ".", "!", "?"))
        and not layout.marker.match(following)
        and (_is_full(lines, index) or len(line) >= WRAP_WIDTHS.stop or line.endswith("-"))
    )


def _is_full(lines: Sequence[str], index: int) -> bool:
    """Whether the next line's first word would have taken this one close to the width of those around."""
    width = max(map(len, lines[max(index - 2, 0) : index + 3]))
    word = lines[index + 1].partition(" ")[0]
    return width in WRAP_WIDTHS and len(lines[index]) + len(word) >= 0.8 * width


def _is_table_row(line: str, layout: _Layout) -> bool:
    """Cells between bars, or short ones between tabs. A tab after an item's marker parts no cells."""
    if "\t" not in line:
        return line.count("|") > 1
    marker = layout.marker.match(line)
    cells = line[marker.end() if marker else 0 :].strip().split("\t")
    return len(cells) > 2 or (len(cells) == 2 and len(line) < 60)


def _without_inline_markers(block: str) -> str:
    """Blank "(1) …, (2) …" within a sentence; a lone "(12)" is a date, an age or a reference."""
    markers = _INLINE_MARKER.findall(block)
    return _INLINE_MARKER.sub(_blank, block) if len(markers) > 1 and markers[0] in _FIRST_ITEMS else block


def _shortened(passage: Passage) -> Iterator[Passage]:
    """Cut what is too long at the end of a sentence, else of a clause, else of a word."""
    start, text = passage
    done = 0
    while len(text) - done > LONGEST:
        cuts = (cut.match(text, done + LONGEST // 2, done + LONGEST) for cut in _CUTS)
        end = next((cut.end() for cut in cuts if cut), done + LONGEST)
        yield Passage(start + done, text[done:end])
        done = end
    yield Passage(start + done, text[done:])


def _blank(match: re.Match[str]) -> str:
    return " " * len(match[0])
