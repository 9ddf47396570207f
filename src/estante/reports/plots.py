"""Plots in one house style, drawn without pyplot or a display. Matplotlib is imported on first use.

Draw and save inside the block, where the style is in force::

    with figure(7, 4) as drawing:
        drawing.subplots().plot(sizes, accuracies)
        save_figure(drawing, "curve.png")
"""

import io
import re
import threading
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from estante.errors import EstanteError
from estante.formats.output import replacing
from estante.formats.text import shorten
from estante.messages import Message

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

#: Okabe and Ito's colours, then two of Tol's: all stay apart under the common kinds of colour blindness.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#56b4e9", "#cc79a7", "#332288", "#999933")
INK, MUTED, RULE = "#22272e", "#66707c", "#dfe3e8"

_STYLE: dict[str, Any] = {
    "axes.axisbelow": True,
    "axes.edgecolor": MUTED,
    "axes.grid": True,
    "axes.labelcolor": INK,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlelocation": "left",
    "axes.titlesize": 11,
    "axes.titleweight": "bold",
    "figure.constrained_layout.use": True,
    "font.size": 9.5,
    "grid.color": RULE,
    "image.cmap": "Blues",
    "legend.frameon": False,
    "lines.linewidth": 1.8,
    "lines.markersize": 4.5,
    "savefig.dpi": 150,
    "svg.hashsalt": "estante",
    "text.color": INK,
    "text.parse_math": False,
    "xtick.color": MUTED,
    "xtick.labelcolor": INK,
    "ytick.color": MUTED,
    "ytick.labelcolor": INK,
}
#: The metadata that would make two drawings of the same figure differ.
_UNDATED: dict[str, dict[str, Any]] = {
    "png": {"Software": None},
    "svg": dict.fromkeys(["Date", "Creator", "Format", "Type"]),
}
# Matplotlib's settings belong to the whole process.
_drawing = threading.RLock()


@contextmanager
def figure(width: float = 7, height: float = 4) -> Iterator["Figure"]:
    """An empty figure of this size in inches, with the house style in force until the block ends."""
    from matplotlib.figure import Figure

    with _styled():
        yield Figure(figsize=(width, height))


def save_figure(drawing: "Figure", path: str | PathLike[str]) -> None:
    """Write a figure whole, as PNG or SVG by the extension. The same figure gives the same bytes."""
    kind = Path(path).suffix.lower().lstrip(".")
    if kind not in _UNDATED:
        raise EstanteError("reports.plot-format", path=path, endings=[f".{name}" for name in _UNDATED])
    with replacing(path) as partial:
        partial.write_bytes(_render(drawing, kind))


def inline_svg(drawing: "Figure") -> str:
    """A figure as an ``<svg>`` element that an autoescaping template takes as it is."""
    from markupsafe import Markup

    svg = _render(drawing, "svg").decode()
    # Each figure of a page needs its own ids, and its style rule must not reach the rest of the page.
    prefix = f"f{sha256(svg.encode()).hexdigest()[:8]}-"
    svg = re.sub(r"<!--.*?-->", "", svg[svg.index("<svg") :], flags=re.DOTALL)
    svg = svg.replace("*{stroke", "svg *{stroke")
    return Markup(re.sub(r'( id="|href="#|url\(#)', rf"\1{prefix}", svg))


def draw_bars(
    axes: "Axes", names: Sequence[str], series: Mapping[str, Sequence[float]], label: str = "{:g}"
) -> None:
    """Horizontal bars, a group for each name from the top down, each with its value formatted by `label`."""
    height = 0.8 / max(len(series), 1)
    bars: list[Any] = []
    separators = str.maketrans(",.", Message("common.separators"))
    for number, values in enumerate(series.values()):
        places = [row - 0.4 + height * (number + 0.5) for row in range(len(names))]
        bars.append(axes.barh(places, values, height * 0.92))
        texts = [label.format(value).translate(separators) for value in values]
        axes.bar_label(bars[-1], texts, padding=3, fontsize=8)
    axes.set_yticks(range(len(names)), [short(name) for name in names])
    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
    axes.margins(x=0.12)
    axes.grid(axis="y", visible=False)
    axes.tick_params(axis="y", length=0)
    if len(series) > 1:
        labels = [short(name) for name in series]
        columns = min(len(labels), 80 // (max(map(len, labels)) + 6))
        axes.figure.legend(bars, labels, loc="outside lower center", ncols=columns)


def short(text: str, limit: int = 40) -> str:
    """A user's text as a label: printable, on one line, and cut in the middle if it is long."""
    text = " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())
    if len(text) <= limit:
        return text
    return shorten(text, limit // 2) + shorten(text[::-1], limit // 2 - 1)[-2::-1]


@contextmanager
def _styled() -> Iterator[None]:
    import matplotlib as mpl

    defaults = {key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"}
    style: Any = defaults | _STYLE | {"axes.prop_cycle": f"cycler(color={list(COLOURS)})"}
    with _drawing, mpl.rc_context(style):
        yield


def _render(drawing: "Figure", kind: str) -> bytes:
    from estante.reports.ticks import localise_ticks

    for axes in drawing.axes:
        localise_ticks(axes.xaxis)
        localise_ticks(axes.yaxis)
    image = io.BytesIO()
    with _styled(), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from")
        drawing.savefig(image, format=kind, metadata=_UNDATED[kind])
    return image.getvalue()
