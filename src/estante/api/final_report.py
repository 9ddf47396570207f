"""One report to hand in: the distribution, the trends, typical documents and the method."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np

from estante.api.audit import Audit, audit_notes, last_audit
from estante.api.filters import Filters
from estante.api.languages import document_language
from estante.api.tabulate import allowed_mask, report_sections, tabulate
from estante.categorize.sorting import Sorting, required_sorting
from estante.collection import Collection
from estante.collection.scheme import LEVEL
from estante.errors import EstanteError, UnknownNameError
from estante.formats.output import check_outside
from estante.formats.text import StrPath, typed_key
from estante.messages import Message, current_locale, format_number, locales, speaking
from estante.reports.report import Bar, Cell, Indented, Percent, Quotation, Report, Section
from estante.tabulation.column_reader import ColumnReader
from estante.tabulation.columns import Columns
from estante.tabulation.groups import by_category, holds_years
from estante.tabulation.sections import heading
from estante.tabulation.spelling import Spelling
from estante.text.excerpts import excerpt

#: Typical documents for each category, chosen among the surest; a page of a larger scheme has one of each.
TYPICAL, _CANDIDATES, _SMALL_SCHEME = 3, 20, 12
#: The rows that fill a page, and the categories whose typical documents it shows. The workbook has all.
_ON_PAGE = 40
#: A shorter text says too little to stand for its category.
_TELLING_CHARACTERS = 60


def write_report(
    collection: Collection,
    path: StrPath,
    *,
    by: str | Sequence[str] | None = None,
    level: int = 1,
    spelling: Spelling | None = None,
    title: str | None = None,
    locale: str | None = None,
) -> None:
    """Write a report on the whole collection, as a page that prints (.html) or as a workbook (.xlsx).

    The categories of one `level` are crossed with each of `by`, which are as in `tabulate`; without any, with
    the first column of dates. `locale` is ``pt`` or ``en``, and by default the language of the messages.
    """
    if (ending := Path(path).suffix.lower()) not in (".html", ".htm", ".xlsx"):
        raise EstanteError("tabulation.report-format", path=path)
    if locale is not None and locale not in locales():
        raise UnknownNameError("unknown.language", locale, locales())
    check_outside(path)
    sorting, within = required_sorting(collection), Filters(spelling=spelling or Spelling())
    asked = _date_column(collection) if by is None else [by] if isinstance(by, str) else by
    tables = [tabulate(collection, each, level=level, within=within) for each in asked]
    counts, audit = _counts(collection), last_audit(collection)
    with speaking(locale or current_locale()):
        sections = [*_distribution(counts, len(collection.documents), audit, _has_several(sorting))]
        sections += [*report_sections(tables), *_typical(sorting, counts)]
        method = " ".join(_method(sorting, audit))
        sections.append(Section("method", Message("tabulation.report.method"), (), (), method))
        sections.sort(key=_is_long_tree)  # it goes last, so that the findings are on the first pages
        headline = _headline(sorting, audit)
        warnings = [] if audit else [Message("tabulation.report.unaudited")]
        name, (year, month, day) = collection.path.resolve().name, date.today().isoformat().split("-")
        lead = Message("tabulation.report.lead", name=name, year=year, month=month, day=day)
        report = Report(title or Message("tabulation.report.title"), lead, sections, headline, warnings)
        (report.write_workbook if ending == ".xlsx" else report.write_page)(path)


def _is_long_tree(section: Section) -> bool:
    return section.name == "distribution-tree" and section.only == "page" and len(section.rows) > _ON_PAGE


def _headline(sorting: Sorting, audit: Audit | None) -> dict[str, str]:
    headline: dict[str, str] = {
        Message("tabulation.column.documents"): format_number(len(sorting.collection.documents)),
        Message("tabulation.report.categories"): format_number(len(sorting.names)),
    }
    if audit:
        caption = Message("tabulation.report.accuracy", low=audit.accuracy.low, high=audit.accuracy.high)
        headline[caption] = format_number(audit.accuracy.estimate, ".0%")
    return headline


def _date_column(collection: Collection) -> list[str]:
    """The first column of dates, or else of years."""
    columns, years = Columns(collection), []
    for name in columns.names():
        if (reader := ColumnReader(columns.column(name), Spelling())).kind == "date":
            return [name]
        years += [name] * holds_years(reader)
    return years[:1]


def _counts(collection: Collection) -> dict[str, int]:
    """The documents in or under each category of every level; under "", those in none."""
    allowed, counts = allowed_mask(collection, Filters()), dict[str, int]()
    for level in range(1, _depth(collection.labels.names()) + 1):
        rows = by_category(collection, allowed, level)
        sizes = np.bincount(rows.codes, minlength=len(rows.groups)).tolist()
        counts |= {"" if x.residual else x.name: size for x, size in zip(rows.groups, sizes, strict=True)}
    return counts


def _has_several(sorting: Sorting) -> bool:
    return sorting.multi_label or sorting.collection.labels.answers.has_several()


def _depth(paths: Sequence[str]) -> int:
    return max((path.count(LEVEL) + 1 for path in paths), default=1)


def _distribution(
    counts: dict[str, int], total: int, audit: Audit | None, several: bool
) -> Iterator[Section]:
    """The top level, and then the whole tree; each category before its smaller siblings."""
    estimates = {**audit.shares, "": audit.none} if audit else {}
    shares = {x: estimates[x].estimate if x in estimates else count / total for x, count in counts.items()}
    parents = {path.rpartition(LEVEL)[0] for path in counts}

    def place(path: str) -> list[tuple[float, str]]:
        levels = path.split(LEVEL)
        above = (LEVEL.join(levels[: depth + 1]) for depth in range(len(levels)))
        return [(-shares[each] if each else 1, each) for each in above]

    def row(path: str, name: Cell) -> list[Cell]:
        cells: list[Cell] = [
            name if path else Message("tabulation.no-category"),
            counts[path],
            Percent(counts[path] / total),
        ]
        if audit:
            found = estimates.get(path)
            cells += (
                [Percent(found.estimate), Percent(found.low), Percent(found.high)] if found else [None] * 3
            )
        return [*cells, Bar(shares[path] / (max(shares.values()) or 1))]

    names = ["category", "documents", *(["sorted", "audited", "low", "high"] if audit else ["estimated"])]
    header, paths = [*map(heading, names), ""], sorted(counts, key=place)
    note: str = Message("tabulation.report.audited-note" if audit else "tabulation.estimates")
    if several:
        note += " " + Message(
            "tabulation.report.several-audited" if audit else "tabulation.report.several-note"
        )
    top = [row(path, path) for path in paths if LEVEL not in path]
    yield Section("distribution", Message("tabulation.report.distribution"), header, top, note)
    if len(top) < len(paths):
        tree = [row(x, Indented(x.rpartition(LEVEL)[2], x.count(LEVEL), x in parents)) for x in paths]
        whole = Section(
            "distribution-tree", Message("tabulation.report.every-level"), header, tree, note, only="page"
        )
        yield from (whole, replace(whole, rows=[row(path, path) for path in paths], only="workbook"))


def _typical(sorting: Sorting, counts: dict[str, int]) -> Iterator[Section]:
    tree = sorting.collection.labels.scheme.tree()
    ids = sorted(
        (x for x in tree.in_force if counts.get(tree.paths[x])), key=lambda x: -counts[tree.paths[x]]
    )
    found = [rows for id_ in ids if (rows := _typical_of(sorting.collection, id_))]
    header = list(map(heading, ["category", "document", "opening"]))
    title, note = Message("tabulation.report.typical"), Message("tabulation.report.typical-note")
    yield Section("typical", title, header, [row for rows in found for row in rows], note, only="workbook")
    each = TYPICAL if len(found) <= _SMALL_SCHEME else 1
    shown = [
        [None if at else row[0], *row[1:]] for rows in found[:_ON_PAGE] for at, row in enumerate(rows[:each])
    ]
    cut = [Message("tabulation.report.typical-some", shown=_ON_PAGE)] * (len(found) > _ON_PAGE)
    yield Section("typical", title, header, shown, " ".join([note, *cut]), only="page")


def _typical_of(collection: Collection, category: int) -> list[list[Cell]]:
    """The surest documents that open differently, and that are not too short if others will do."""
    distinct: dict[str, tuple[str | None, str, str]] = {}
    for label in collection.labels.surest(category, _CANDIDATES):
        opening = excerpt(collection.documents[label.id].text)
        distinct.setdefault(typed_key(opening[:_TELLING_CHARACTERS]), (label.category, label.id, opening))
    chosen = sorted(distinct.values(), key=lambda each: len(each[2]) < _TELLING_CHARACTERS)[:TYPICAL]
    return [
        [path, id_, Quotation(opening, document_language(collection, id_))] for path, id_, opening in chosen
    ]


def _method(sorting: Sorting, audit: Audit | None) -> Iterator[Message]:
    """The sentences that are true of this collection."""
    labels, total = sorting.collection.labels, len(sorting.collection.documents)
    yield Message("tabulation.method.scope", n=total, categories=len(sorting.names))
    if (depth := _depth(sorting.names)) > 1:
        yield Message("tabulation.method.levels", n=depth)
    how = "borrowed" if not (labels.sorting or {}).get("options") else sorting.options.method
    yield Message(f"tabulation.method.{how}")
    yield Message("tabulation.method.several" if sorting.multi_label else "tabulation.method.single")
    if answered := len(labels.memberships()[1]):
        yield Message("tabulation.method.answers", n=answered)
    if outside := labels.answers.count_outside() if how in ("default", "neural") else 0:
        yield Message("learning.method-outside", n=outside)
    elif not answered:
        yield Message("tabulation.method.no-answers")
    if blank := sum(sorting.blanks().values()):
        yield Message("tabulation.method.blank", n=blank)
    if sorting.outdated:
        yield Message("tabulation.method.outdated")
    if audit is None:
        yield Message("tabulation.method.no-audit")
        return
    right = {name: getattr(audit.accuracy, name) for name in ("estimate", "low", "high")}
    yield Message("tabulation.method.audit", n=audit.answers, **right)
    yield from audit_notes(audit)
