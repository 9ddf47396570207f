"""What was filled in or typed over a page, set beside the printed text that it answers."""

import ctypes
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import pypdfium2
from pypdfium2 import raw

from estante.formats.pdf.glyphs import Box, Glyphs

_TICKED, _UNTICKED = "[x]", "[ ]"
_TICK_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW
#: The flag of a field that shows dots for what is typed (ISO 32000-1, table 228).
_PASSWORD = 1 << 13


class Entry(NamedTuple):
    """An answer or a typed note, and where it is."""

    text: str
    box: Box


def annotations(page: pypdfium2.PdfPage, *subtypes: int) -> Iterator[Any]:
    """Those of these kinds. Each is closed when the next is asked for."""
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        try:
            if raw.FPDFAnnot_GetSubtype(annotation) in subtypes:
                yield annotation
        finally:
            raw.FPDFPage_CloseAnnot(annotation)


def entries(page: pypdfium2.PdfPage) -> list[Entry]:
    """The page's visible answers and typed notes, from the top down."""
    found = []
    for annotation in annotations(page, raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT):
        if raw.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
            continue
        if raw.FPDFAnnot_GetSubtype(annotation) == raw.FPDF_ANNOT_FREETEXT:
            text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents")
        elif page.pdf.formenv:
            text = _answer(page.pdf.formenv.raw, annotation)
        else:  # a field that the document does not list, as after merging files
            text = _string(raw.FPDFAnnot_GetStringValue, annotation, b"V")
        raw.FPDFAnnot_GetRect(annotation, rectangle := raw.FS_RECTF())
        left, right = sorted((rectangle.left, rectangle.right))
        bottom, top = sorted((rectangle.bottom, rectangle.top))
        if text.strip():
            found.append(Entry("\n".join(text.strip().splitlines()), Box(left, bottom, right, top)))
    return sorted(found, key=lambda entry: (-entry.box.top, entry.box.left))


def _answer(form: Any, field: Any) -> str:
    kind = raw.FPDFAnnot_GetFormFieldType(form, field)
    if kind in _TICK_BOXES:
        return _TICKED if raw.FPDFAnnot_IsChecked(form, field) else _UNTICKED
    if kind < 0:
        return _string(raw.FPDFAnnot_GetStringValue, field, b"V")
    if kind in _CHOICES:
        options = range(raw.FPDFAnnot_GetOptionCount(form, field))
        if chosen := [at for at in options if raw.FPDFAnnot_IsOptionSelected(form, field, at)]:
            return "; ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, field, at) for at in chosen)
    elif kind != raw.FPDF_FORMFIELD_TEXTFIELD or raw.FPDFAnnot_GetFormFieldFlags(form, field) & _PASSWORD:
        return ""
    return _string(raw.FPDFAnnot_GetFormFieldValue, form, field)


def _string(getter: Callable[..., int], *arguments: Any) -> str:
    """PDFium is asked for a string's size in bytes, and then for the string."""
    size = getter(*arguments, None, 0)
    buffer = ctypes.create_string_buffer(size)
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), size)
    return buffer.raw[:-2].decode("utf-16-le", "ignore")


def place_entries(glyphs: Glyphs, found: list[Entry]) -> None:
    """An answer follows the text to its left, else the line above it. A tick precedes its label."""
    cells = {at: glyphs.cell(at) for at, character in enumerate(glyphs.text) if not character.isspace()}
    before: dict[int, str] = {}
    after: dict[int, list[tuple[bool, float, str]]] = {}
    for text, box in found:
        # A tall field's question is level with its first line.
        first_line = box._replace(bottom=max(box.bottom, box.top - 24))
        level = [at for at, cell in cells.items() if cell.level_with(first_line)]
        left = max((at for at in level if cells[at].x < box.left), key=lambda at: cells[at].x, default=None)
        right = min((at for at in level if cells[at].x > box.right), key=lambda at: cells[at].x, default=None)
        to_left = box.left - cells[left].right if left is not None else float("inf")
        if text in (_TICKED, _UNTICKED) and right is not None and cells[right].left - box.right < to_left:
            before[right] = f"{before.get(right, '')}{text} "
            continue
        above = _line_above(glyphs, cells, box)
        if left is not None and (above is None or to_left < 8 * (cells[above].bottom - box.top) + 40):
            after.setdefault(left, []).append((False, box.left, f" {text} "))
        else:
            after.setdefault(-1 if above is None else above, []).append((True, 0, f"\n{text}\n"))
    for at, text in before.items():
        glyphs.mended[at] = text + glyphs.mended[at]
    for at, answers in after.items():
        text = "".join(answer for *_, answer in sorted(answers, key=lambda answer: answer[:2]))
        text = text.replace("\n\n", "\n").replace("  ", " ")
        if at < 0:
            top = text.lstrip()
            glyphs.mended[:1] = [top + "".join(glyphs.mended[:1])]
        else:
            glyphs.mended[at] += text.rstrip() if glyphs.text[at + 1 : at + 2].isspace() else text


def _line_above(glyphs: Glyphs, cells: dict[int, Box], box: Box) -> int | None:
    """The last character of the nearest phrase above a box, over it if any is."""
    higher = [at for at, cell in cells.items() if cell.y > box.top]
    over = [at for at in higher if box.left - cells[at].height < cells[at].x < box.right]
    if not higher:
        return None
    last = min(over or higher, key=lambda at: (round(cells[at].y), at))
    for at in range(last + 1, len(glyphs.text)):
        if at in cells:
            if not cells[at].level_with(cells[last]) or cells[at].left - cells[last].right > cells[at].height:
                break
            last = at
    return last
