"""The files of a retrieval experiment: queries, relevance judgements (qrels) and TREC runs."""

import math
import re
from array import array
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from urllib.parse import quote

from estante.errors import InputError
from estante.formats import limits
from estante.formats.grid import recognised
from estante.formats.output import text_output
from estante.formats.tables import SPREADSHEETS, looks_like_json, read_rows
from estante.formats.text import StrPath, lines, open_text, source_name

#: Each query's documents with their scores, best first.
Run = dict[str, list[tuple[str, float]]]

_QUERIES = {"id": ("qid", "query_id", "_id"), "text": ("query", "texto", "consulta", "title")}
_QRELS = {
    "query": ("qid", "query_id", "consulta", "topic"),
    "doc": ("docid", "docno", "document", "documento", "corpus_id"),
    "grade": ("relevance", "rel", "score", "relevância", "nota"),
}
_DECIMALS = 6
_SPACE = re.compile(r"\s")
_QRELS_NAMES = [(name, *aliases) for name, aliases in _QRELS.items()]


def trec_id(name: str) -> str:
    """An id as one column of a run: its white space is percent-encoded."""
    return _SPACE.sub(lambda space: quote(space[0]), name)


def read_queries(path: StrPath) -> dict[str, str]:
    """Each query's text by its id, from a table with the columns `id` and `text`."""
    queries: dict[str, str] = {}
    for row in read_rows(path, _QUERIES):
        if not row["id"]:
            raise InputError(row.source, "search.no-query-id", row.line)
        if queries.setdefault(row["id"], row["text"]) != row["text"]:
            raise InputError(row.source, "search.repeated-query", row.line, id=row["id"])
    if not queries:
        raise InputError(source_name(path), "search.no-queries")
    return queries


def read_qrels(path: StrPath) -> dict[str, dict[str, float]]:
    """Each query's grades by document, from TREC's four columns or a table of `query`, `doc`, `grade`."""
    source = source_name(path)
    if _is_table(path):
        rows = ((row.line, row["query"], row["doc"], row["grade"]) for row in read_rows(path, _QRELS))
    else:
        split = _columns(path, (3, 4), "search.qrels-columns")
        rows = ((line, x[0], x[-2], x[-1]) for line, x in split if recognised(x, _QRELS_NAMES) < 2)
    qrels: dict[str, dict[str, float]] = {}
    for line, query, document, cell in rows:
        if not (query and document):
            raise InputError(source, "search.incomplete-qrel", line)
        grade = _number(cell, "search.bad-grade", source, line)
        if qrels.setdefault(trec_id(query), {}).setdefault(trec_id(document), grade) != grade:
            raise InputError(source, "search.two-grades", line, document=document, query=query)
    if not any(grade > 0 for grades in qrels.values() for grade in grades.values()):
        raise InputError(source, "search.nothing-relevant")
    return qrels


def read_run(path: StrPath) -> Run:
    """A six-column run, `in_trec_order`. As in trec_eval, its column of ranks is not used."""
    source = source_name(path)
    found: Run = {}
    for line, cells in _columns(path, (6,), "search.run-columns"):
        score = _number(cells[4], "search.bad-score", source, line)
        _number(cells[3], "search.bad-rank", source, line)
        found.setdefault(cells[0], []).append((cells[2], score))
    if not found:
        raise InputError(source, "search.empty-run")
    return {query: in_trec_order(scored) for query, scored in found.items()}


def in_trec_order(scored: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """As trec_eval ranks documents: by falling score in single precision, and among equals by falling id."""
    listed = list(scored)
    singles = array("f", [score for _, score in listed])
    rising = sorted(zip(singles, listed, strict=True), key=lambda x: (x[0], x[1][0]))
    return [each for _, each in reversed(rising)]


def as_written(scored: Iterable[tuple[str, float]]) -> list[tuple[str, float]]:
    """A ranking as it would be read back from a run, so that it scores as its file does."""
    return in_trec_order((trec_id(document), round(score, _DECIMALS)) for document, score in scored)


def write_run(
    path: StrPath | None, run: Iterable[tuple[str, Sequence[tuple[str, float]]]], name: str = "estante"
) -> None:
    """Write `run_queries(...).items()` as ``query Q0 document rank score name``; with no `path`, print it."""
    with text_output(path) as stream:
        for query, ranking in run:
            stream.writelines(
                f"{trec_id(query)} Q0 {trec_id(document)} {rank} {score:.{_DECIMALS}f} {name}\n"
                for rank, (document, score) in enumerate(ranking, 1)
            )


def _is_table(path: StrPath) -> bool:
    if Path(path).suffix.lower() in SPREADSHEETS:
        return True
    with open_text(path) as stream:
        top = list(islice(lines(stream, source_name(path)), limits.HEADER_ROWS))
    header = any(recognised(re.split(r"[,;|\t]", line), _QRELS_NAMES) >= 2 for line in top)
    return header or looks_like_json("".join(top))


def _columns(path: StrPath, counts: tuple[int, ...], problem: str) -> Iterator[tuple[int, list[str]]]:
    source = source_name(path)
    with open_text(path) as stream:
        for number, line in enumerate(lines(stream, source), 1):
            if len(cells := line.split()) in counts:
                yield number, cells
            elif cells and not cells[0].startswith("#"):
                raise InputError(source, problem, number, columns=len(cells))


def _number(cell: str, problem: str, source: str, line: int) -> float:
    with suppress(ValueError):
        if math.isfinite(value := float(cell.replace(",", "."))):
            return value
    raise InputError(source, problem, line, cell=cell[:40])
