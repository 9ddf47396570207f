"""CoNLL-U, as https://universaldependencies.org/format.html defines it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_line

from estante.errors import InputError
from estante.formats.analysed import assembly
from estante.formats.analysed.assembly import Event, SurfaceToken, UdSentence, UdWord, in_cycle

_NEW_DOCUMENT = re.compile(r"#\s*newdoc(?:[ _]id\s*=(.*))?$")
_NEW_PARAGRAPH = re.compile(r"#\s*newpar\b")

_Row = tuple[int, dict[str, Any]]


def read(lines: Iterable[str], source: str) -> Iterator[Event]:
    rows: list[_Row] = []
    for number, line in enumerate(map(str.strip, chain(lines, [""])), 1):
        if line and not line.startswith("#"):
            rows.append((number, _fields(line, source, number)))
        elif rows and not line:
            yield _sentence(rows, source)
            rows = []
        elif opening := _NEW_DOCUMENT.match(line):
            yield assembly.NewDocument((opening[1] or "").strip())
        elif _NEW_PARAGRAPH.match(line):
            yield assembly.NewParagraph()


def _fields(line: str, source: str, number: int) -> dict[str, Any]:
    columns = line.split("\t") if "\t" in line else line.split()
    if len(columns) != len(DEFAULT_FIELDS) or not all(map(str.strip, columns)):
        filled = sum(bool(column.strip()) for column in columns)
        raise InputError(source, "formats.conllu.columns", number, n=filled)
    try:
        fields = parse_line("\t".join(" ".join(column.split()) for column in columns), DEFAULT_FIELDS)
    except (ParseException, ValueError) as error:
        raise InputError(source, "formats.conllu.not-a-number", number) from error
    return {**fields, "feats": columns[5].strip().strip("_")}


def _sentence(rows: Sequence[_Row], source: str) -> UdSentence:
    words = [(number, row) for number, row in rows if not isinstance(row["id"], tuple)]
    tokens = [_token(row, index, len(words), source, number) for index, (number, row) in enumerate(words)]
    if cycle := in_cycle([token.head for token in tokens]):
        raise InputError(source, "formats.conllu.cycle", words[cycle[0]][0])
    written: list[SurfaceToken] = []
    covered = 0
    for number, row in rows:
        first, kind, last = row["id"] if isinstance(row["id"], tuple) else (row["id"], "", row["id"])
        if kind == "-" and not covered + 1 == first <= last <= len(words):
            raise InputError(source, "formats.conllu.range", number, first=first, last=last)
        if kind != "." and last > covered:
            space_after = (row["misc"] or {}).get("SpaceAfter") != "No"
            written.append(SurfaceToken(row["form"], last - covered, space_after))
            covered = last
    return UdSentence(tokens, written)


def _token(row: dict[str, Any], index: int, size: int, source: str, line: int) -> UdWord:
    if row["id"] != index + 1:
        raise InputError(source, "formats.conllu.order", line, word=index + 1)
    head = row["head"]
    if head is not None and (not 0 <= head <= size or head == index + 1):
        raise InputError(source, "formats.conllu.head", line, head=head)
    lemma = row["form"] if row["lemma"] == "_" else row["lemma"]
    dep = row["deprel"].strip("_").lower() or ("dep" if head else "root")
    pos = row["upos"].strip("_") or "X"
    return UdWord(row["form"], lemma, pos, row["feats"], dep, head - 1 if head else index)
