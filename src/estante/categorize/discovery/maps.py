"""Where documents go on a map."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from estante.categorize.default.model import LinearModel
from estante.categorize.discovery.assignments import vectors_of
from estante.collection import Collection
from estante.collection.scheme import Category
from estante.messages import Message
from estante.progress import track
from estante.reports.maps import GREY, DocumentMap, MapGroup, colour
from estante.text.layout import lay_out

#: More documents are shown by a sample of this many.
POINTS = 100_000
#: In a draft, each discovery's ids begin after a multiple of this, and so its colours with the first.
IDS = 1_000


class Placement(NamedTuple):
    """The documents that are on a map, and their (documents, 2) points."""

    keys: np.ndarray
    points: np.ndarray


def drawn_rows(documents: int) -> np.ndarray:
    """Which of so many documents a map shows, in order."""
    return np.sort(np.random.default_rng(0).permutation(documents)[:POINTS])


def place_documents(
    collection: Collection, model: LinearModel, keys: np.ndarray, labels: np.ndarray
) -> Placement:
    """These documents by the model's vectors, with those of one label together."""
    vectors = vectors_of(collection, model, keys.tolist())
    with track("map.drawing"):
        return Placement(keys, lay_out(vectors, labels))


def groups_map(
    placement: Placement,
    rows: np.ndarray,
    labels: np.ndarray,
    paths: Sequence[str | None],
    found: Sequence[Category],
) -> DocumentMap:
    """The `found` leaves in colour; then in grey any category that was given, and the documents in neither.

    `labels` has every document's place among the `paths`, or -1; `rows` says which of them each point is.
    """
    colours: dict[str | None, str] = {
        each.path: colour(place if each.id is None else (each.id - 1) % IDS)
        for place, each in enumerate(found)
    }
    place_of = {path: place for place, path in enumerate(dict.fromkeys([*colours, *paths, None]))}
    places = np.array([place_of[path] for path in (*paths, None)])[labels]
    sizes = np.bincount(places, minlength=len(place_of))
    groups = [
        MapGroup(path or Message("map.no-group"), colours.get(path, GREY), int(sizes[place]))
        for path, place in place_of.items()
    ]
    return DocumentMap(placement.keys, placement.points, places[rows], groups)
