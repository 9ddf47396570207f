"""The categories by the documents' columns, and the report to hand in."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import APIRouter, Query
from pydantic import Field
from starlette.responses import Response

import estante
from estante.api.messages import Message
from estante.web.filters import FilterForm
from estante.web.responses import picture
from estante.web.visit import Visit, Visiting

if TYPE_CHECKING:
    from estante import Tabulation

router = APIRouter()

#: The most that the screen shows of a table's columns and cells, and of the cells that stand out.
COLUMNS, CELLS, STANDING = 60, 6_000, 20
Unit = Literal["", "month", "quarter", "year", "range", "value"]


class TableForm(FilterForm):
    by: str = ""
    unit: Unit = ""
    then: str = ""
    then_unit: Unit = ""
    #: The depth of the scheme; a greater one than it has gives its leaves.
    level: Annotated[int, Field(ge=1)] = 1
    #: Of the report.
    title: str = ""
    locale: str = ""

    @property
    def columns(self) -> list[str]:
        pairs = (self.by, self.unit), (self.then, self.then_unit)
        return [f"{name}:{unit}" if unit else name for name, unit in pairs if name]


Asking = Annotated[TableForm, Query()]


@router.get("/tables")
def tables(visit: Visiting, asked: Asking) -> Response:
    visit.require_sorting()
    try:
        return _page(visit, asked, _table(visit, asked) if asked.columns else None)
    except estante.EstanteError as error:
        return _page(visit, asked, None, error.message)


@router.get("/tables.svg")
def plot(visit: Visiting, asked: Asking) -> Response:
    return picture(_table(visit, asked).plot())


@router.get("/tables.{extension}")
def whole_table(visit: Visiting, extension: Literal["xlsx", "csv"], asked: Asking) -> Response:
    return visit.download(f"table.{extension}", _table(visit, asked).write)


@router.get("/report.{extension}")
def report(visit: Visiting, extension: Literal["html", "xlsx"], asked: Asking) -> Response:
    def write(path: Path) -> None:
        how: dict[str, Any] = {
            "by": asked.columns or None,
            "level": asked.level,
            "title": asked.title.strip(),
        }
        spelling, locale = asked.filters().spelling, asked.locale or None
        estante.write_report(visit.collection, path, spelling=spelling, locale=locale, **how)

    try:
        return visit.download(f"report.{extension}", write)
    except estante.EstanteError as error:  # the form is where the order of dates can be chosen
        return _page(visit, asked, None, error.message)


def _page(visit: Visit, asked: TableForm, table: "Tabulation | None", *notices: Message) -> Response:
    scheme = estante.stored_categories(visit.collection)
    return visit.page(
        "tables",
        asked=asked,
        table=table,
        notices=notices,
        categories=scheme,
        depth=max((len(each.levels) for each in scheme), default=1),
        columns=estante.column_names(visit.collection),
        width=table and max(10, min(COLUMNS, CELLS // len(table.categories))),
        listed=STANDING,
    )


def _table(visit: Visit, asked: TableForm) -> "Tabulation":
    return estante.tabulate(visit.collection, asked.columns, level=asked.level, within=asked.filters())
