"""Documents as coloured points, in the form that ``templates/map.js`` draws for the page and for a report."""

import colorsys
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from hashlib import sha256
from importlib.resources import files
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

GREY = "#9aa3ad"
#: How a template writes a map's data.
COMPACT_JSON = {"separators": (",", ":"), "ensure_ascii": False}
#: Each can be seen on white and on black, and the next differs most from it.
_PALETTE = "1f77c9 e8730c 21a05a d6336c 8e5bd9 c9a400 14a9b8 a0623a ea7fc4 7fa82b 5560e0 e2503c".split()  # noqa: SIM905
#: The steps across the plane in which a point is sent.
_STEPS = 9_999


def colour(number: int) -> str:
    """The colour of a group, counted from 0. After the palette, hues go round by the golden angle."""
    if number < len(_PALETTE):
        return f"#{_PALETTE[number]}"
    shares = colorsys.hls_to_rgb(number * 0.381966 % 1, (0.38, 0.5, 0.62)[number % 3], 0.6)
    return "#" + bytes(round(255 * share) for share in shares).hex()


@dataclass(frozen=True, slots=True)
class MapGroup:
    """The points of one colour."""

    #: ``Parent > Child``.
    path: str
    colour: str
    #: Its documents, on the map or not.
    size: int


@dataclass(frozen=True, slots=True)
class DocumentMap:
    """A row for each point. A selection is listed in this order."""

    keys: "np.ndarray"
    #: (points, 2), within the unit square.
    points: "np.ndarray"
    #: (points,): each one's place among the `groups`.
    places: "np.ndarray"
    groups: Sequence[MapGroup]
    #: Each one's id and opening, where there will be no server to ask; None for one that is withheld.
    documents: Sequence[tuple[str, str] | None] | None = None

    @property
    def total(self) -> int:
        """The documents, of which the points may be a sample."""
        return sum(group.size for group in self.groups)

    def data(self) -> dict[str, Any]:
        """What the script reads, as JSON values."""
        x, y = (self.points.T * _STEPS).round().astype(int).tolist()
        data = {"x": x, "y": y, "places": self.places.tolist(), "groups": list(map(asdict, self.groups))}
        return data | (
            {"keys": self.keys.tolist()} if self.documents is None else {"documents": self.documents}
        )


def inline_script() -> tuple[str, str]:
    """The script's text, and the source by which a report's policy lets it and nothing else run."""
    text = (files(__package__) / "templates" / "map.js").read_text("utf-8")
    return text, script_source(text)


def script_source(script: str) -> str:
    """What names an inline script in a content security policy."""
    return f"sha256-{b64encode(sha256(script.encode()).digest()).decode()}"
