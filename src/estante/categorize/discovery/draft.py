"""A discovery that someone is editing, kept in its collection with the steps that can be taken back.

The groups' names and words are people's work, and are in the database. Which document is in which, the model
and the map are derived files, which a removal erases; the groups are then placed again.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields, replace
from secrets import token_hex
from typing import Any
from zipfile import BadZipFile

import numpy as np

from estante.categorize.discovery.assignments import Assignments
from estante.categorize.discovery.maps import IDS, Placement
from estante.categorize.discovery.result import Discovery
from estante.categorize.saving import load_sorter, save_sorter
from estante.collection import Collection
from estante.collection.scheme import Category
from estante.errors import InputError
from estante.formats.output import replacing

_SETTING, _VERSION = "discovery", 1
#: How many steps can be taken back.
STEPS = 20


@dataclass(frozen=True, slots=True)
class Step:
    """The groups after one edit. Each has an `id` that stays through the edits, and is never given again."""

    #: What was asked for, as JSON values.
    request: Mapping[str, Any]
    found: Sequence[Category]
    paths: Sequence[str | None]
    #: Names the derived files.
    stem: str
    #: Edits in a row with the same `typing` are one step.
    typing: int | None = None


class StoredDraft:
    """Change it within a transaction of the database."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        kept = collection.database.setting(_SETTING) or {}
        kept = kept if kept.get("version") == _VERSION else {}
        #: The oldest first; none if there is no draft.
        self.steps = [Step(**x | {"found": _categories(x["found"])}) for x in kept.get("steps", ())]
        self._last_id: int = kept.get("last_id", 0)

    def read(self) -> tuple[Discovery, Placement] | None:
        """The last step's groups and map, or None if its files are gone or damaged."""
        step, collection = self.steps[-1], self._collection
        try:
            sorter = load_sorter(collection.derived(f"{step.stem}.model", to_write=False))
            with (
                collection.derived(f"{step.stem}.npz", to_write=False).open("rb") as file,
                np.load(file) as npz,
            ):
                arrays = dict(npz)
        except (InputError, OSError, ValueError, EOFError, NotImplementedError, BadZipFile):
            return None
        # The labels' words and flags are not kept: the sorting that ends a draft makes its own.
        blank = np.full(len(arrays["keys"]), "", object)
        assignments = Assignments(*(arrays.get(each.name, blank) for each in fields(Assignments)))
        given, paths = _categories(json.loads(arrays["given"].tobytes())), tuple(step.paths)
        discovery = Discovery(
            collection, tuple(step.found), given, sorter, paths, assignments, arrays["typicality"]
        )
        return discovery, Placement(arrays["drawn"], arrays["points"])

    def edit(self, discovery: Discovery, typing: int | None = None) -> None:
        """Add a step in which no document has moved but with its group."""
        last = self.steps[-1]
        earlier = self.steps[:-1] if typing is not None and typing == last.typing else self.steps
        self._keep([*earlier, replace(last, found=discovery.found, paths=discovery._paths, typing=typing)])

    def add(
        self, request: Mapping[str, Any], discovery: Discovery, placement: Placement, *, afresh: bool = False
    ) -> None:
        """Add a step with files of its own, or `afresh` begin with it. New groups get their ids."""
        stem, collection = f"discovery-{token_hex(6)}", self._collection
        arrays: dict[str, Any] = {
            x.name: getattr(discovery._assignments, x.name) for x in fields(Assignments)
        }
        arrays = {name: array for name, array in arrays.items() if array.dtype != object}
        given = np.frombuffer(json.dumps(list(map(asdict, discovery.given))).encode(), np.uint8)
        arrays |= {"given": given, "typicality": discovery._typicality, "drawn": placement.keys}
        save_sorter(discovery.sorter, collection.derived(f"{stem}.model"))
        with replacing(collection.derived(f"{stem}.npz")) as draft, draft.open("wb") as file:
            np.savez(file, points=placement.points, **arrays)
        step = Step(request, self._numbered(discovery.found), discovery._paths, stem)
        self._keep([step] if afresh else [*self.steps, step])

    def undo(self) -> None:
        """Take the last step back, unless it is the only one."""
        self._keep([*self.steps[:-2], replace(self.steps[-2], typing=None)] if self.steps[1:] else self.steps)

    def discard(self) -> None:
        self._keep([])

    def _numbered(self, found: Sequence[Category]) -> list[Category]:
        """Leaves first, since colours go by id and parents have none."""
        parents, ids = {each.parents for each in found}, {}
        if all(each.id is None for each in found):
            self._last_id += -self._last_id % IDS
        for each in sorted((x for x in found if x.id is None), key=lambda x: x.levels in parents):
            self._last_id = ids[each.path] = self._last_id + 1
        return [replace(each, id=ids.get(each.path, each.id)) for each in found]

    def _keep(self, steps: list[Step]) -> None:
        self.steps = steps[-STEPS - 1 :]
        kept = {"version": _VERSION, "last_id": self._last_id, "steps": list(map(asdict, self.steps))}
        self._collection.database.set(_SETTING, kept)
        used = {step.stem for step in self.steps}
        for file in self._collection.derived(_SETTING).parent.glob("discovery-*"):
            if file.stem not in used:
                file.unlink(missing_ok=True)


def _categories(stored: Sequence[Mapping[str, Any]]) -> tuple[Category, ...]:
    return tuple(
        Category(**{**x, "words": tuple(x["words"]), "parents": tuple(x["parents"])}) for x in stored
    )
