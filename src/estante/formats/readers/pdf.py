"""PDF files: their text layer, with the breaks that came from the page's width mended."""

import re
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from threading import Lock

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD

from estante.errors import InputError
from estante.formats.document import Document
from estante.formats.office import opening
from estante.formats.readers import LocatedDocument, Source

# PDFium must not be entered by two threads at once.
_PDFIUM = Lock()

# PDFium puts U+FFFE or U+0002 for a hyphen that ends a line. In Portugal a word's own hyphen is repeated.
_BROKEN = re.compile(r"\b([^\W\d_]+)(?:[\ufffe\x02\xad]\n?|- *\n+ *)(-?)([^\W\d_]+)")
_OWN_HYPHEN = re.compile(
    r".*(?:ou|eu|iu|[ae]m|ndo)-(?:se|lhes?)|.*[áêô]-l[oa]s?|.*a-feiras?|(?:vice|pós|recém)-.*"
)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)?")
_SENTENCE_END = tuple('.!?:…"”»')
#: A line at least this share of the usual width ran out of room.
_FULL_LINE = 0.75


def read_pdf(source: Source) -> Iterator[LocatedDocument]:
    """One document, a paragraph a line."""
    with opening(source.path, "pdf"), _PDFIUM:
        text = "\n".join(_pages(source.path))
    if not text.strip():
        raise InputError(source.path, "formats.no-text-layer")
    yield LocatedDocument(Document(source.name, mend(text)))


def _pages(path: Path) -> Iterator[str]:
    try:
        pdf = pypdfium2.PdfDocument(path.read_bytes())
    except pypdfium2.PdfiumError as error:
        if error.err_code == FPDF_ERR_PASSWORD:
            raise InputError(path, "formats.encrypted") from error
        raise
    with closing(pdf):
        for page in pdf:
            with closing(page), closing(page.get_textpage()) as layer:
                yield layer.get_text_range()


def mend(text: str) -> str:
    """Join the lines of each paragraph, and the halves of words hyphenated at their ends."""
    text = re.sub(r"\r\n?", "\n", text)
    words = set(_WORD.findall(text.lower()))
    lines = [line.strip() for line in text.split("\n")]
    widths = sorted(len(part) for line in lines for part in re.split("[\ufffe\x02]", line))
    full = _FULL_LINE * widths[len(widths) * 9 // 10]
    joined = "".join(
        line + (" " if _runs_on(line, following, full) else "\n")
        for line, following in zip(lines, [*lines[1:], ""], strict=True)
    )
    mended = _BROKEN.sub(lambda broken: _rejoined(broken, words), joined)
    return re.sub("[\ufffe\x02]", "-", mended).strip()


def _runs_on(line: str, following: str, full: float) -> bool:
    if not line or not following or line.endswith(("-", "\xad")):
        return False
    return following[0].islower() or (len(line) >= full and not line.endswith(_SENTENCE_END))


def _rejoined(broken: re.Match[str], words: set[str]) -> str:
    """Keep a hyphen that is the word's own, judging first by how the rest of the text spells it."""
    start, repeated, end = broken.groups()
    whole, hyphenated = start + end, f"{start}-{end}"
    if not repeated and whole.lower() in words:
        return whole
    own = repeated or hyphenated.lower() in words or _OWN_HYPHEN.fullmatch(hyphenated.lower())
    return hyphenated if own or (end[0].isupper() and not start.isupper()) else whole
