"""The numbers on a plot's axes, with the separators of the locale in force."""

from collections.abc import Sequence

from matplotlib import ticker
from matplotlib.axis import Axis

from estante.messages import Message, format_number


def localise_ticks(axis: Axis) -> None:
    """Ticks that are words, such as a user's categories, stay as they are."""
    formatter = axis.get_major_formatter()
    if isinstance(formatter, ticker.ScalarFormatter | ticker.StrMethodFormatter | ticker.PercentFormatter):
        axis.set_major_formatter(_Localised(formatter))
    # A logarithmic axis writes its numbers as formulas, and formulas are off so that `$` stays text.
    if isinstance(formatter, ticker.LogFormatter):
        axis.set_major_formatter(lambda value, _: format_number(value, ",.10g"))
    if isinstance(axis.get_minor_formatter(), ticker.LogFormatter):
        axis.set_minor_formatter(ticker.NullFormatter())


class _Localised(ticker.Formatter):
    def __init__(self, english: ticker.Formatter) -> None:
        self._english, self._separators = english, str.maketrans(",.", Message("common.separators"))

    def __call__(self, x: float, pos: int | None = None) -> str:
        return self._english(x, pos).translate(self._separators)

    def set_locs(self, locs: Sequence[float]) -> None:
        self._english.set_locs(list(locs))

    def get_offset(self) -> str:
        return self._english.get_offset().translate(self._separators)
