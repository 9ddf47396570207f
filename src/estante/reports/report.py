"""A result laid out once as tables and charts, for the terminal, a folder of files or a page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from os import PathLike
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, NamedTuple

from estante.formats.output import text_output
from estante.formats.sheets import Formatted, Sheet
from estante.formats.table_writers import write_sheets, write_table
from estante.messages import SOURCE_LOCALE, Message, current_locale, format_number
from estante.reports.maps import COMPACT_JSON, DocumentMap, inline_script
from estante.reports.plots import draw_bars, figure, inline_svg, save_figure

if TYPE_CHECKING:
    from jinja2 import Environment
    from matplotlib.figure import Figure


class Bar(NamedTuple):
    """A cell drawn as a bar, whose `length` is from 0 to 1."""

    length: float


class Percent(NamedTuple):
    """A cell with a share, shown as a percentage."""

    share: float
    digits: int = 1


class Quotation(NamedTuple):
    """A cell with a document's text, in its own language."""

    text: str
    language: str


class Chips(NamedTuple):
    """A cell with words of the documents, each set apart."""

    words: Sequence[str]
    language: str


class Indented(NamedTuple):
    """A cell with a node of a tree, `depth` levels below the top."""

    name: str
    depth: int
    is_parent: bool


#: A file gets only the first field of a cell that has several.
Cell = str | int | float | Bar | Percent | Quotation | Chips | Indented | None


@dataclass(frozen=True, slots=True)
class Chart:
    """A plot that is drawn only if it is asked for."""

    draw: Callable[["Figure"], None]
    #: In inches.
    height: float = 3.6

    def rendered(self, render: Callable[["Figure"], str | None]) -> str | None:
        with figure(height=self.height) as drawing:
            self.draw(drawing)
            return render(drawing)


@dataclass(frozen=True, slots=True)
class Section:
    """A table, with its plot if it has one.

    A header or a cell that is a `Message` is translated for people, and English in a file.
    """

    #: The stem of its files.
    name: str
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    note: str = ""
    chart: Chart | None = None
    digits: int = 4
    #: Left out at the terminal, and folded on the page.
    detail: bool = False
    #: ``page`` or ``workbook``, if the other has no use for it.
    only: str | None = None

    def write_table(self, path: str | PathLike[str] | None) -> None:
        """Write the table in the format that the extension names, the same in every locale."""
        header = [str(_plain(name)) for name in self.header]
        write_table(path, header, ([_plain(cell) for cell in row] for row in self.rows))


@dataclass(frozen=True, slots=True)
class Report:
    """Sections under a title, below the headline figures (name to value) and the warnings."""

    title: str
    lead: str
    sections: Sequence[Section]
    headline: Mapping[str, str] = field(default_factory=dict)
    warnings: Sequence[str] = ()
    #: Above the sections, on the page alone.
    map: DocumentMap | None = None

    def write_page(self, path: str | PathLike[str]) -> None:
        """Write one self-contained HTML page."""
        plots = {x.name: x.chart.rendered(inline_svg) for x in self.sections if x.chart}
        script, allowed = inline_script() if self.map else (None, None)
        template = report_templates().get_template("report.html")
        page = template.render(
            report=self, plots=plots, locale=current_locale(), script=script, allowed=allowed
        )
        with text_output(path) as stream:
            stream.write(page)

    def write_workbook(self, path: str | PathLike[str]) -> None:
        """Write the headline figures and the prose on a first sheet, and each table on its own."""
        locale, sections = current_locale(), [x for x in self.sections if x.only != "page"]
        prose = [self.lead, *self.warnings, *(f"{name}: {value}" for name, value in self.headline.items())]
        prose += [text for x in sections if not x.header for text in ("", x.title, x.note)]
        lines = [[line] for paragraph in prose for line in wrap(paragraph, 110) or [""]]
        sheets = [Sheet(Message("reports.summary"), [self.title], lines)]
        for section in (x for x in sections if x.header):
            titles = [[section.title], [section.note], []]
            sheets.append(replace(as_sheet(section, locale), name=section.title, titles=titles))
        write_sheets(path, sheets)

    def write_folder(self, folder: str | PathLike[str]) -> None:
        """Write each table as CSV and each plot as PNG."""
        for section in self.sections:
            section.write_table(Path(folder, f"{section.name}.csv"))
            if section.chart:
                section.chart.rendered(partial(save_figure, path=Path(folder, f"{section.name}.png")))


def bar_chart(axis: str, names: Sequence[str], series: Mapping[str, Sequence[float]], label: str) -> Chart:
    """Bars for the first 40 names; `label` formats their values."""
    shown = {name: values[:40] for name, values in series.items()}

    def draw(drawing: "Figure") -> None:
        axes = drawing.subplots()
        draw_bars(axes, names[:40], shown, label)
        axes.set_xlabel(axis)
        if label.endswith("%}"):
            axes.xaxis.set_major_formatter("{x:.0%}")

    return Chart(draw, min(1.1 + len(names[:40]) * (0.12 + 0.14 * len(series)), 20))


def as_sheet(section: Section, locale: str) -> Sheet:
    """A section's table, with shares as percentages and no bars."""
    columns = range(len(section.header))
    kept = [at for at in columns if not any(isinstance(row[at], Bar) for row in section.rows)]
    header, *rows = ([_for_sheet(row[at], locale) for at in kept] for row in (section.header, *section.rows))
    return Sheet(section.name, header, rows)


def _for_sheet(cell: Cell, locale: str) -> Cell | Formatted:
    if isinstance(cell, Percent):
        return Formatted(cell.share, f"{0:.{cell.digits}%}")
    return cell.translated(locale) if isinstance(cell, Message) else _plain(cell)


def _plain(cell: Cell) -> Cell:
    if isinstance(cell, Chips):
        return ", ".join(cell.words)
    if isinstance(cell, tuple):
        return cell[0]
    return cell.translated(SOURCE_LOCALE) if isinstance(cell, Message) else cell


@cache
def report_templates() -> "Environment":
    """Values escaped, and words and numbers in today's locale."""
    from jinja2 import Environment, PackageLoader, StrictUndefined, pass_context

    environment = Environment(
        loader=PackageLoader("estante.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # The optimiser would work out a filter on a constant once, in the locale of the first page.
        optimized=False,
        finalize=pass_context(lambda _, value: value.translated() if isinstance(value, Message) else value),
    )
    environment.globals["t"] = Message
    environment.filters["percent"] = lambda share, digits=1: format_number(share, f".{digits}%")
    environment.filters["decimals"] = lambda number, digits=2: format_number(number, f".{digits}f")
    environment.filters["thousands"] = environment.globals["figure"] = format_number
    environment.policies["json.dumps_kwargs"] = COMPACT_JSON
    return environment
