"""CoNLL-U, as https://universaldependencies.org/format.html defines it."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

from conllu.exceptions import ParseException
from conllu.parser import DEFAULT_FIELDS, parse_line

from estante.errors import InputError
from estante.formats.analysed.assembly import (
    Event,
    NewDocument,
    NewParagraph,
    Sentence,
    Token,
    Written,
    in_cycle,
)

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
            yield NewDocument((opening[1] or "").strip())
        elif _NEW_PARAGRAPH.match(line):
            yield NewParagraph()


def _fields(line: str, source: str, number: int) -> dict[str, Any]:
    columns = line.split("\t") if "\t" in line else line.split()
    if len(columns) != len(DEFAULT_FIELDS) or not all(map(str.strip, columns)):
        filled = sum(bool(column.strip()) for column in columns)
        problem = (
            f"a word in CoNLL-U has 10 columns between tabs, and this has {filled}. Write _ in an empty one."
        )
        raise InputError(source, problem, number)
    try:
        fields = parse_line("\t".join(" ".join(column.split()) for column in columns), DEFAULT_FIELDS)
    except (ParseException, ValueError) as error:
        raise InputError(
            source, "its ID or HEAD is not a word's number. Correct that column.", number
        ) from error
    return {**fields, "feats": columns[5].strip().strip("_")}


def _sentence(rows: Sequence[_Row], source: str) -> Sentence:
    words = [(number, row) for number, row in rows if not isinstance(row["id"], tuple)]
    tokens = [_token(row, index, len(words), source, number) for index, (number, row) in enumerate(words)]
    if cycle := in_cycle([token.head for token in tokens]):
        raise InputError(source, "the HEAD column leads back to this word. Correct it.", words[cycle[0]][0])
    written: list[Written] = []
    covered = 0
    for number, row in rows:
        first, kind, last = row["id"] if isinstance(row["id"], tuple) else (row["id"], "", row["id"])
        if kind == "-" and not covered + 1 == first <= last <= len(words):
            problem = f"the range {first}-{last} does not name the words that follow it. Correct its ID."
            raise InputError(source, problem, number)
        if kind != "." and last > covered:
            written.append(
                Written(row["form"], last - covered, (row["misc"] or {}).get("SpaceAfter") != "No")
            )
            covered = last
    return Sentence(tokens, written)


def _token(row: dict[str, Any], index: int, size: int, source: str, line: int) -> Token:
    if row["id"] != index + 1:
        problem = f"word {index + 1} should come here. Renumber it, or end the sentence with an empty line."
        raise InputError(source, problem, line)
    head = row["head"]
    if head is not None and (not 0 <= head <= size or head == index + 1):
        raise InputError(source, f"its HEAD, {head}, is not another word of this sentence. Correct it.", line)
    return Token(
        row["form"],
        row["form"] if row["lemma"] == "_" else row["lemma"],
        row["upos"].strip("_") or "X",
        row["feats"],
        row["deprel"].strip("_").lower() or ("dep" if head else "root"),
        head - 1 if head else index,
    )
