"""A Word file as the outline that its heading styles and list levels show, or as its table."""

import re
import zipfile
from collections import defaultdict
from pathlib import Path
from typing import Any

from estante.formats.office import opening
from estante.formats.readers.docx import main_part, paragraph_text, read_part

#: Twentieths of a point in a space of indentation.
_SPACE = 180
_LEVELS = 9


def read_word(path: Path) -> tuple[str, list[list[str]]]:
    """The paragraphs as text, and the rows of the tables if those hold most of the document."""
    with opening(path, "word"), zipfile.ZipFile(path) as archive:
        body = read_part(archive, main_part(archive))
        styles, numbering = (
            list(read_part(archive, name)) if name in archive.namelist() else []
            for name in ("word/styles.xml", "word/numbering.xml")
        )
        outline = _Outline(styles, numbering)
        text = "\n".join(map(outline.line, body.iter("{*}p")))
        rows = [[_cell_text(cell) for cell in row.iterfind("{*}tc")] for row in body.iter("{*}tr")]
    rows = [row for row in rows if any(row)]
    tabled = sum(len(cell.split()) for row in rows for cell in row)
    return text, rows if len(rows) > 1 and 2 * tabled > len(text.split()) else []


def _cell_text(cell: Any) -> str:
    return "\n".join(map(paragraph_text, cell.iter("{*}p"))).strip()


def _value(element: Any, path: str = "", attribute: str = "val") -> str:
    """An attribute of the element at `path`, whatever the namespaces; "" if there is none."""
    found = element.find("/".join(f"{{*}}{step}" for step in path.split("/"))) if path else element
    attributes = {} if found is None else found.attrib
    return next((value for name, value in attributes.items() if name.endswith(f"}}{attribute}")), "")


class _Outline:
    """Paragraphs as lines, with the numbers that Word shows and does not store (ECMA-376, 17.9)."""

    def __init__(self, styles: list[Any], numbering: list[Any]) -> None:
        self._styles = {
            _value(style, "", "styleId"): style for style in styles if _value(style, "", "styleId")
        }
        self._lists = {_value(each, "", "numId"): _value(each, "abstractNumId") for each in numbering}
        self._levels = {
            (_value(each, "", "abstractNumId"), int(_value(level, "", "ilvl"))): level
            for each in numbering
            for level in each.iterfind("{*}lvl")
        }
        self._counts: defaultdict[str, list[int]] = defaultdict(lambda: [0] * _LEVELS)

    def line(self, paragraph: Any) -> str:
        text, style = paragraph_text(paragraph), self._styles.get(_value(paragraph, "pPr/pStyle"))
        name = "" if style is None else _value(style, "name").lower()
        if not text.strip() or name in ("title", "subtitle") or name.startswith("toc "):
            return ""

        def setting(path: str, attribute: str = "val") -> str:
            inherited = "" if style is None else _value(style, f"pPr/{path}", attribute)
            return _value(paragraph, f"pPr/{path}", attribute) or inherited

        level = min(int(setting("numPr/ilvl") or 0), _LEVELS - 1)
        listed = setting("numPr/numId") not in ("", "0")
        mark = self._mark(setting("numPr/numId"), level) if listed else ""
        # The built-in styles "heading 2" and "List Bullet 2" say their level in their names.
        styled = re.fullmatch(r"(heading|list)[a-z ]*?(?: (\d))?", name)
        rank = int(styled[2] or 1) if styled else 1
        if (styled and styled[1] == "heading") or setting("outlineLvl") not in ("", "9"):
            rank = int(setting("outlineLvl") or rank - 1) + 1
            return f"#{'#' * rank} {mark}{text.strip()}"
        if listed or (styled and styled[2]):
            return "    " * max(level, rank - 1) + mark + text.strip()
        left = setting("ind", "left") or setting("ind", "start")
        return " " * min(int(left) // _SPACE if left.isdecimal() else 0, 80) + text

    def _mark(self, list_id: str, level: int) -> str:
        """The item's number; or a bullet, also for letters, which are seldom anyone's codes."""
        definition, counts = self._lists.get(list_id, ""), self._counts[list_id]
        counts[level:] = [counts[level] + 1] + [0] * (_LEVELS - level - 1)
        shown = [self._levels.get((definition, at)) for at in range(level + 1)]
        if (own := shown[level]) is None or _value(own, "numFmt") != "decimal":
            return "- "
        numbers = [
            max(count, 1) - 1 + int((each is not None and _value(each, "start")) or 1)
            for each, count in zip(shown, counts, strict=False)
        ]
        places = [int(place) - 1 for place in re.findall(r"%([1-9])", _value(own, "lvlText"))]
        return ".".join(str(numbers[at]) for at in places or [level] if at <= level) + ". "
