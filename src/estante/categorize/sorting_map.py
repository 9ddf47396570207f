"""The map of a sorted collection. Its points are kept; their colours follow the labels of the moment."""

from zipfile import BadZipFile

import numpy as np

from estante.categorize.default.model import LinearModel
from estante.categorize.discovery.maps import Placement, drawn_rows, place_documents
from estante.categorize.discovery.method import Discoverer
from estante.categorize.options import SortOptions
from estante.categorize.saving import load_sorter
from estante.categorize.sorting import MODEL_FILE, required_sorting
from estante.collection import Collection
from estante.collection.products import BuildStatus, Product
from estante.collection.scheme import leaves
from estante.formats.output import replacing
from estante.messages import Message
from estante.reports.maps import GREY, DocumentMap, MapGroup, colour
from estante.text.recognition import language_for

_FILE, _VERSION = "map.npz", 1


class StoredMap(Product):
    """Stale when the documents have changed, or have been sorted by another scheme."""

    def __init__(self, collection: Collection) -> None:
        super().__init__("map", collection.locks)
        self._collection = collection
        self._placement = Placement(np.zeros(0, np.int64), np.zeros((0, 2)))

    def status(self) -> BuildStatus:
        try:
            with self._collection.derived(_FILE, to_write=False).open("rb") as file, np.load(file) as stored:
                if stored["state"].tolist() == self._state():
                    self._placement = Placement(stored["keys"], stored["points"])
                    return BuildStatus(True)
        except (OSError, ValueError, KeyError, EOFError, NotImplementedError, BadZipFile):
            pass
        return BuildStatus(False, self._collection.documents.shards())

    def read(self) -> DocumentMap:
        """The documents coloured by category, corrections included; the surest come first."""
        self.build()
        counts, (keys, points) = required_sorting(self._collection).counts(), self._placement
        paths = list(filter(None, counts))
        groups = [MapGroup(path, colour(place), counts[path]) for place, path in enumerate(paths)]
        if blank := len(self._collection.documents) - sum(group.size for group in groups):
            groups.append(MapGroup(Message("tabulation.no-category"), GREY, blank))
        places, confidences = self._labels(keys, paths)
        order = np.argsort(-confidences, kind="stable")
        return DocumentMap(keys[order], points[order], places[order], groups)

    def _state(self) -> list[str]:
        labels = self._collection.labels
        sorted_by = (labels.sorting or {}).get("scheme"), labels.unsorted()
        return list(map(str, (_VERSION, self._collection.documents.revision, *sorted_by)))

    def _update(self, status: BuildStatus) -> None:
        collection, state = self._collection, self._state()
        paths = required_sorting(collection).names
        keys = np.fromiter((key for _, key in collection.documents.ids()), np.int64)
        keys = keys[drawn_rows(len(keys))]
        self._placement = place_documents(collection, self._model(), keys, self._labels(keys, paths)[0])
        with replacing(collection.derived(_FILE)) as draft, draft.open("wb") as file:
            np.savez(file, state=state, keys=keys, points=self._placement.points)

    def _labels(self, keys: np.ndarray, paths: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Each one's place among the `paths`, or the one after them; and the confidence in it."""
        ids = self._collection.documents.ids_of(keys.tolist())
        place_of = {x: at for at, x in enumerate(paths)}
        by_id = self._collection.labels.of(list(ids.values()))
        labels = [by_id.get(ids.get(key, "")) for key in keys.tolist()]
        places = [place_of.get((x and x.category) or "", len(paths)) for x in labels]
        return np.array(places, np.intp), np.array([(x and x.confidence) or 0 for x in labels])

    def _model(self) -> LinearModel:
        """The sorting's own; a new one if that was erased, or is of a method that has no vectors."""
        collection = self._collection
        if (path := collection.derived(MODEL_FILE, to_write=False)).is_file():
            model: object = load_sorter(path).model
            for wrapped in ("inner", "base"):
                model = getattr(model, wrapped, model)
            if isinstance(model, LinearModel):
                return model
        scheme = collection.labels.scheme.listed()
        reader = Discoverer(collection, None, language_for(collection), SortOptions())
        fitted = reader.sort(scheme, leaves(scheme))[0].model
        assert isinstance(fitted, LinearModel)
        return fitted
