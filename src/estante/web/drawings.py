"""Where things go in the page's two drawings. The templates turn these places into SVG."""

from collections.abc import Sequence
from itertools import combinations
from math import cos, pi, sin
from typing import NamedTuple

from estante import DiscourseNode, TermEntry, TermLink

#: The height of a sentence's row; the style sheet has the same.
ROW = 72
TREE_WIDTH, TREE_STEP = 168, 21
GRAPH_RADII = 170, 112


class Joint(NamedTuple):
    """A composite segment, and the bracket from it to its children."""

    node: DiscourseNode
    x: float
    y: float
    path: str


def joints(nodes: Sequence[DiscourseNode]) -> list[Joint]:
    """A tree, given from the root down, lying on its side. Its sentences are rows that begin at x = 0."""
    leaves = [node.id for node in nodes if node.left is None]
    y = {leaf: (row + 0.5) * ROW for row, leaf in enumerate(leaves)}
    height = dict.fromkeys(leaves, 0)
    composites = [(node, node.left, node.right) for node in reversed(nodes) if node.left and node.right]
    for node, left, right in composites:
        y[node.id], height[node.id] = (y[left] + y[right]) / 2, 1 + max(height[left], height[right])
    step = min(TREE_STEP, (TREE_WIDTH - 8) / max([1, *height.values()]))
    x = {name: round(-level * step, 1) for name, level in height.items()}
    return [
        Joint(node, x[node.id], y[node.id], f"M{x[left]} {y[left]}H{x[node.id]}V{y[right]}H{x[right]}")
        for node, left, right in composites
    ]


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
