"""The survey of an Excel 97-2003 workbook, by xlrd."""

import io
from collections import defaultdict
from pathlib import Path
from typing import Any

import xlrd

from estante.formats.number_formats import is_date, is_plain
from estante.formats.workbooks.survey import BUILT_IN, Survey, allowed_text, check_text

#: What a cell that points to a shared string takes in the file.
_CELL_BYTES = 14


def survey(path: Path) -> dict[str, Survey]:
    """Sheets are read only if some number has a format, or if their texts could pass the limit."""
    sheets: dict[str, Survey] = defaultdict(Survey)
    size = 0
    try:
        with xlrd.open_workbook(path, io.StringIO(), formatting_info=True, on_demand=True) as book:
            codes = _codes(book)
            most = max(map(len, book._sharedstrings), default=0) * path.stat().st_size // _CELL_BYTES
            for name in book.sheet_names() if codes or most > allowed_text(path) else ():
                for number, row in enumerate(book.sheet_by_name(name).get_rows(), 1):
                    for column, cell in enumerate(row):
                        if cell.ctype == xlrd.XL_CELL_TEXT:
                            size += len(cell.value)
                        elif cell.xf_index in codes:
                            sheets[name].formats[column][number] = codes[cell.xf_index]
                book.unload_sheet(name)
    except Exception:  # Calamine reads some old files on which xlrd fails, in many ways
        sheets = {}
    check_text(path, size)
    return sheets


def _codes(book: Any) -> dict[int, str]:
    known = {key: each.format_str for key, each in book.format_map.items()} | BUILT_IN
    used = {each.xf_index: known.get(each.format_key) or "" for each in book.xf_list if not each.is_style}
    return {index: code for index, code in used.items() if not (is_plain(code) or is_date(code))}
