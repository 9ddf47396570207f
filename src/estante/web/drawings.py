"""Where things go in the drawing of a term's neighbours. The template turns these places into SVG."""

from collections.abc import Sequence
from itertools import combinations
from math import cos, pi, sin
from typing import NamedTuple

from estante import TermEntry, TermLink

GRAPH_RADII = 170, 112


class Spoke(NamedTuple):
    """A neighbour on the ring around a term, which is at the origin."""

    link: TermLink
    x: int
    y: int


def ring(entry: TermEntry, neighbours: Sequence[TermEntry]) -> tuple[list[Spoke], list[tuple[Spoke, Spoke]]]:
    """A term's neighbours clockwise from the top, and the pairs of them that are each other's too."""
    angles = (2 * pi * (place + 0.5) / len(entry.links) for place in range(len(entry.links)))
    spokes = [
        Spoke(link, round(GRAPH_RADII[0] * sin(angle)), round(-GRAPH_RADII[1] * cos(angle)))
        for link, angle in zip(entry.links, angles, strict=True)
    ]
    near = {(each.term.key, link.key) for each in neighbours for link in each.links}
    pairs = combinations(spokes, 2)
    return spokes, [(a, b) for a, b in pairs if {(a.link.key, b.link.key), (b.link.key, a.link.key)} <= near]
