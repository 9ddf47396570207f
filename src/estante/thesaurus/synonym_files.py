"""A user's synonyms: TeP's database, a MyThes thesaurus (LibreOffice's ``.dat``), or rows of terms."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import cell_text, recognised
from estante.formats.tables import SPREADSHEETS, looks_like_json, read_grids, read_rows
from estante.formats.text import StrPath, read_text, source_name, typed_key
from estante.text.words import has_words, normalise

#: The terms of one row or set. Each is linked to all the others, so the cost is its square.
MAX_SET = 1000

_COLUMNS = {
    "term": ("termo", "word", "palavra"),
    "synonym": ("synonyms", "sinônimo", "sinônimos", "related", "relacionado"),
}
_NAMES = [(name, *aliases) for name, aliases in _COLUMNS.items()]
_TEP = re.compile(r"\s*\d+\.\s*\[[^\]]*\]\s*\{([^{}]*)\}\s*(?:<[\d,\s]*>\s*)?")
_MYTHES_ENTRY = re.compile(r"([^|]*)\|\s*\d+\s*")
_MYTHES_SENSE = re.compile(r"\s*(?:-|\([^|]*)?\s*\|")
_NOTE = re.compile(r"\([^()]*\)")
_OTHER_RELATION = re.compile(r"\((?:ant[oôó]n|generic|related|similar)", re.IGNORECASE)
_SEPARATOR = re.compile(r"[,;|\t]")

#: Terms, and the synonyms that each of them has.
Entry = tuple[list[str], list[str]]


def read_synonyms(path: StrPath) -> dict[str, list[str]]:
    """Each term's synonyms, in lower case and in the file's order. The content tells the format.

    TeP's sets and a row's pairs hold both ways; a MyThes entry holds from its headword.
    """
    synonyms: dict[str, dict[str, None]] = {}
    for terms, others in _entries(path):
        if max(len(terms), len(others)) > MAX_SET:
            raise InputError(source_name(path), "thesaurus.many-synonyms", term=terms[0][:40], most=MAX_SET)
        for term in terms:
            synonyms.setdefault(term, {}).update(dict.fromkeys(other for other in others if other != term))
    if not any(synonyms.values()):
        raise InputError(source_name(path), "thesaurus.no-synonyms")
    return {term: list(others) for term, others in synonyms.items() if others}


def _entries(path: StrPath) -> Iterator[Entry]:
    if Path(path).suffix.lower() in SPREADSHEETS:
        rows = (list(map(cell_text, cells)) for grid in read_grids(path, _NAMES) for _, cells in grid.rows)
        return _table(path) if _has_header(path) else _both_ways(rows)
    text = read_text(path)
    lines = [(n, line) for n, line in enumerate(text.splitlines(), 1) if line.lstrip()[:1] not in ("", "#")]
    top = [line for _, line in lines[: limits.HEADER_ROWS]]
    if any(map(_TEP.fullmatch, top)):
        return _tep(lines, source_name(path))
    if any(_MYTHES_ENTRY.fullmatch(a) and _MYTHES_SENSE.match(b) for a, b in pairwise(top)):
        return _mythes(line for _, line in lines)
    if looks_like_json(text[:4096]) or any(recognised(_SEPARATOR.split(line), _NAMES) == 2 for line in top):
        return _table(path)
    return _both_ways(_text_rows([line for _, line in lines]))


def _tep(lines: list[tuple[int, str]], source: str) -> Iterator[Entry]:
    """``263. [Verbo] {consentir, deixar} <973>``: the last number points to the antonyms."""
    started = False
    for number, line in lines:
        if found := _TEP.fullmatch(line):
            started, terms = True, _terms([found[1]])
            yield terms, terms
        elif started:
            raise InputError(source, "thesaurus.bad-tep", number)


def _mythes(lines: Iterable[str]) -> Iterator[Entry]:
    """``word|2``, then a line ``(noun)|synonym|other (antonym)`` for each sense."""
    head: list[str] = []
    for line in lines:
        if not line.lstrip().startswith("(") and (entry := _MYTHES_ENTRY.fullmatch(line)):
            head = _terms([entry[1]])
        elif head:
            label, *cells = line.split("|")
            if not _OTHER_RELATION.search(label):
                kept = (cell for cell in [label, *cells] if not _OTHER_RELATION.search(cell))
                yield head, _terms(_NOTE.sub("", cell) for cell in kept)


def _has_header(path: StrPath) -> bool:
    rows = chain.from_iterable(islice(grid.rows, limits.HEADER_ROWS) for grid in read_grids(path, _NAMES))
    return any(recognised(cells, _NAMES) == 2 for _, cells in rows)


def _table(path: StrPath) -> Iterator[Entry]:
    """Named columns. Where one gives the relation, as in a thesaurus's export, only synonyms count."""
    rows = read_rows(path, _COLUMNS, {"relation": ("relação",)})
    alike = (row for row in rows if not row["relation"] or typed_key(row["relation"])[:3] in ("syn", "sin"))
    return _both_ways([row["term"], row["synonym"]] for row in alike if row["term"])


def _text_rows(lines: list[str]) -> Iterator[list[str]]:
    """Cells between any of the usual signs; in a file that has none, two words with a space between."""
    rows = [re.split(r"[,;|\t:]|=>?", line) for line in lines if not line.lower().startswith("sep=")]
    if all(len(row) == 1 for row in rows):
        return (words for (line,) in rows if len(words := line.split()) == 2)
    return iter(rows)


def _both_ways(rows: Iterable[list[str]]) -> Iterator[Entry]:
    for row in rows:
        if terms := _terms(row):
            yield terms[:1], terms[1:]
            yield terms[1:], terms[:1]


def _terms(cells: Iterable[str]) -> list[str]:
    parts = (part.strip().strip("\"'“”[]") for cell in cells for part in _SEPARATOR.split(cell))
    return [" ".join(normalise(part).split()) for part in parts if has_words(part)]
