"""The most that Estante reads. Each limit lies well above what real collections need."""

import os
from pathlib import Path

from estante.errors import InputError

MIB = 2**20

#: A file that is read whole. JSON Lines, CSV, TSV and IRaMuTeQ files stream, and may be of any size.
FILE_BYTES = 512 * MIB
#: One line of a text file, or one cell of a table.
RECORD_CHARACTERS = 64_000_000
#: The contents of a DOCX, XLSX or ODS file once unpacked.
EXPANDED_BYTES = 2048 * MIB
#: How many times its own size such a file may grow, once its contents pass `SMALL_ARCHIVE_BYTES`.
EXPANSION = 200
SMALL_ARCHIVE_BYTES = 32 * MIB
#: The rectangle that holds all the filled cells of a sheet. Calamine enforces this one itself.
SHEET_CELLS = 100_000_000
#: The same for a sheet that fills under a tenth of it, without its empty rows.
SPARSE_SHEET_CELLS = 20_000_000
#: Excel's own limit.
SHEET_COLUMNS = 16_384
#: The pictures of one page as stored, and the size to which a page is reduced for OCR.
IMAGE_PIXELS = 80_000_000
OCR_PIXELS = 36_000_000
#: The time that Tesseract has for one page.
OCR_SECONDS = 180
#: A table's texts, counted once for each cell that repeats them: this much, or so many times the file's size.
REPEATED_BYTES = 512 * MIB
REPETITION = 50
#: The filled cells of an ODS file that stand in rows written once for many.
REPEATED_CELLS = 200_000
#: Lists and objects inside one another in JSON.
NESTING = 100
#: Filled rows among which a table's header is looked for.
HEADER_ROWS = 50
#: A scheme: the categories that documents go to, its levels, and the filled lines or rows of its file.
CATEGORIES = 2000
CATEGORY_LEVELS = 10
SCHEME_LINES = 40_000
#: A scheme in SKOS or OWL, which must be parsed before its concepts can be counted.
SCHEME_RDF_CHARACTERS = 20_000_000
#: What reading one file may take: so much, and so much more for each MiB of it.
READING_BYTES, READING_BYTES_PER_MIB = 1024 * MIB, 30 * MIB
READING_SECONDS, READING_SECONDS_PER_MIB = 20, 15
#: More processes than this would only wait for the one that stores the documents.
READING_PROCESSES = 16
#: Archives and attachments inside one another, and the bytes that each inner file counts for besides its own.
CONTAINER_LEVELS = 5
INNER_FILE_BYTES = 8192


def allowance(size: int) -> tuple[int, float]:
    """The bytes of memory and the seconds of work that reading a file of `size` bytes may take."""
    memory = READING_BYTES + READING_BYTES_PER_MIB * size // MIB
    return memory, READING_SECONDS + READING_SECONDS_PER_MIB * size / MIB


def unpacked_bytes(size: int) -> int:
    """What an archive or a mailbox of `size` bytes may unpack to, at all its levels together."""
    return min(max(EXPANDED_BYTES, 10 * size), max(SMALL_ARCHIVE_BYTES, EXPANSION * size))


def check_size(source: str | os.PathLike[str], size: int) -> None:
    """Refuse a file too large to be read whole."""
    if size > FILE_BYTES:
        raise InputError(source, "formats.too-large", limit=FILE_BYTES // MIB)


def check_archive(path: Path) -> None:
    """Refuse an office file that would unpack to too much, by the sizes that its index declares."""
    import zipfile  # every command imports the limits

    with zipfile.ZipFile(path) as archive:
        expanded = sum(member.file_size for member in archive.infolist())
    allowed = min(EXPANDED_BYTES, max(SMALL_ARCHIVE_BYTES, EXPANSION * path.stat().st_size))
    if expanded > allowed:
        raise InputError(path, "formats.unpacks-too-large", size=expanded // MIB, limit=allowed // MIB)
