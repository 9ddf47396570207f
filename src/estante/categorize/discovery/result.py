"""What was discovered, and the edits by which a person makes it a scheme."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from estante.categorize.categories import Category, find_category, path_key, split_path, write_categories
from estante.categorize.discovery.assignments import Assignments, vectors_of
from estante.categorize.discovery.groups import Group, TypicalDocument, walk
from estante.categorize.discovery.maps import Placement, drawn_rows, groups_map, place_documents
from estante.categorize.discovery.openings import own_opening
from estante.categorize.sheet import write_given_labels
from estante.categorize.sorter import DIGITS, FLAGGED_FIT, Sorter
from estante.collection import Collection
from estante.collection.label import REMOVED, Label
from estante.collection.scheme import LEVEL, branch, in_tree_order, leaves
from estante.errors import EstanteError
from estante.formats.text import StrPath
from estante.messages import Message
from estante.reports.maps import DocumentMap

TYPICAL = 3
#: A group is swollen if this many of its documents, and this share of them, fit no group.
MIN_UNFIT, MIN_UNFIT_SHARE = 20, 1 / 3
_BATCH = 1_000


@dataclass(frozen=True, eq=False)
class Discovery:
    """The groups found in some documents. Iterating gives each document's `Label`.

    Every edit returns a new one. Use it while the collection is open.
    """

    collection: Collection = field(repr=False)
    #: The groups as categories in tree order, and the scheme that they add to, if one was given.
    found: tuple[Category, ...]
    given: tuple[Category, ...]
    #: The model that placed the documents, with the groups as they were before any edit.
    sorter: Sorter = field(repr=False)
    #: Today's path of each place in the assignments; None for a group that was dropped.
    _paths: tuple[str | None, ...] = field(repr=False)
    _assignments: Assignments = field(repr=False)
    #: (documents,): how well each stands for its group; 0 outside the sample, and for a form letter's copies.
    _typicality: np.ndarray = field(repr=False)

    @cached_property
    def groups(self) -> tuple[Group, ...]:
        """The groups at the top, each with its children."""
        own = {each.levels for each in self.found}
        return tuple(self._group(each) for each in self.found if each.parents not in own)

    @property
    def leaves(self) -> tuple[Group, ...]:
        """The groups that documents are in."""
        return tuple(group for group, _ in walk(self.groups) if not group.children)

    def categories(self) -> list[Category]:
        """The whole scheme, for `sort_documents` or `save_categories`: any that was given, and the groups."""
        return in_tree_order([*self.given, *self.found])

    def __len__(self) -> int:
        return len(self._assignments)

    def __iter__(self) -> Iterator[Label]:
        return self._labels(np.arange(len(self)))

    def documents(self, path: str, limit: int | None = None, skip: int = 0) -> list[Label]:
        """A group's documents, or a stretch of them: the most typical first, then the surest."""
        return list(self._labels(self._ranked(find_category(self.categories(), path).path)[skip:][:limit]))

    def keys(self, path: str | None = None) -> np.ndarray:
        """The keys in the collection of a group's documents, or of all in the order of their labels."""
        rows = slice(None) if path is None else self._rows(find_category(self.categories(), path).path)
        return np.array(self._assignments.keys[rows])

    def places(self) -> np.ndarray:
        """(documents,): each one's place among the `leaves`, or -1 if it is in none of them."""
        place_of: dict[str | None, int] = {each.path: place for place, each in enumerate(leaves(self.found))}
        return np.array([*(place_of.get(x, -1) for x in self._paths), -1])[self._assignments.places[:, 0]]

    def vectors(self, keys: Sequence[int] | None = None) -> np.ndarray:
        """(documents, dimensions) in 16 bits, of length 1, for all or for these keys; for a map."""
        wanted = self._assignments.keys.tolist() if keys is None else list(keys)
        return vectors_of(self.collection, self._model, wanted)

    def summary(self) -> Message:
        """What was found, in a sentence."""
        count, inside = len(leaves(self.found)), int(np.count_nonzero(self.places() >= 0))
        if not self.given or (self.found and self.found[0].parents):
            return Message("discovery.found", n=count, documents=inside)
        if not count:
            return Message("discovery.nothing-missed")
        return Message("discovery.missed", n=count, documents=inside, total=len(self))

    @property
    def findings(self) -> list[Message]:
        """A warning for each group whose size is largely of documents that merely had none nearer."""
        groups, places = leaves(self.found), self.places() + 1
        sizes, unfit = (
            np.bincount(x, minlength=len(groups) + 1)[1:].tolist()
            for x in (places, places[self._assignments.fit < FLAGGED_FIT])
        )
        return [
            Message("discovery.swollen", name=group.path, count=count, size=size)
            for group, count, size in zip(groups, unfit, sizes, strict=True)
            if count >= max(MIN_UNFIT, MIN_UNFIT_SHARE * size)
        ]

    def renamed(self, path: str, name: str) -> "Discovery":
        """With another name for a group."""
        group, name = find_category(self.found, path), " ".join(name.split())
        if not path_key(name) or len(split_path(name)) > 1:
            raise EstanteError("discovery.bad-name", name=name)
        levels = (*group.parents, name)
        others = (each for each in self.categories() if each != group)
        if path_key(LEVEL.join(levels)) in {path_key(each.path) for each in others}:
            raise EstanteError("discovery.name-taken", name=name)
        depth = len(levels)
        return self._moved(lambda old: (*levels, *old[depth:]) if old[:depth] == group.levels else old)

    def merged(self, paths: Sequence[str]) -> "Discovery":
        """With these groups, and any under them, as one that has the first's name and the words of all."""
        chosen = [find_category(self.found, path) for path in paths]
        parts = list(dict.fromkeys(each for group in chosen for each in branch(self.found, group)))
        if len(leaves(parts)) < 2:
            raise EstanteError("discovery.merge-two")
        first = next(x for x in chosen if not any(x.parents == other.levels for other in parts))
        words = tuple(
            word for word in _in_turn([(x.name, *x.words) for x in leaves(parts)]) if word != first.name
        )
        joined, gone = replace(first, words=words), {each.levels for each in parts}
        edited = replace(self, found=tuple(joined if each == first else each for each in self.found))
        return edited._moved(lambda old: first.levels if old in gone else old)

    def without(self, path: str) -> "Discovery":
        """Without a group and any under it. Its documents are in none until they are sorted."""
        gone = {each.levels for each in branch(self.found, find_category(self.found, path))}
        return self._moved(lambda old: None if old in gone else old)

    def with_parts(self, parts: "Discovery") -> "Discovery":
        """With one group divided as in the discovery of its own documents. `split_group` does both."""
        ours, theirs = self._assignments, parts._assignments
        rows, places = (
            ours.rows_of(theirs.keys),
            np.where(theirs.places < 0, -1, theirs.places + len(self._paths)),
        )

        def put(old: np.ndarray, new: np.ndarray) -> np.ndarray:
            result = old.copy()
            result[rows] = new
            return result

        assignments = replace(
            ours,
            places=put(ours.places, places),
            confidences=put(ours.confidences, theirs.confidences * ours.confidences[rows, :1]),
            words=put(ours.words, theirs.words),
        )
        divided = next(each for each in self.found if each.levels == parts.found[0].parents)
        paths = (*(None if path == divided.path else path for path in self._paths), *parts._paths)
        at = self.found.index(divided) + 1
        found = (*self.found[:at], *parts.found, *self.found[at:])
        typicality = put(self._typicality, parts._typicality)
        whole = replace(self, found=found, _paths=paths, _assignments=assignments, _typicality=typicality)
        if not divided.parents:
            return whole
        # There are two levels, so a child's parts take its place.
        return whole._moved(lambda old: (*divided.parents, old[-1]) if old[:-1] == divided.levels else old)

    def write(self, path: StrPath) -> None:
        """Write the `categories` as a file that sorting takes: .txt, .xlsx or .csv."""
        write_categories(path, self.categories())

    def write_labels(self, path: StrPath | None) -> None:
        """Write each document's group as a labels file: .xlsx, .csv, .tsv or .jsonl; with None, print CSV."""
        write_given_labels(self.collection, path, list(filter(None, self._paths)), iter(self))

    def write_report(self, path: StrPath, *, all_openings: bool = False) -> None:
        """Write one self-contained HTML page: the map, and each group's size, words and typical documents.

        It holds no other document's id or text, unless `all_openings` lets every point of the map be read.
        """
        from estante.categorize.discovery.report import discovery_report

        drawn, language = self._map(self._placement()), self.sorter.model.language
        report = discovery_report(self.collection, self.groups, drawn, language, all_openings)
        replace(report, warnings=[*report.warnings, *self.findings]).write_page(path)

    def _placement(self) -> Placement:
        rows, every = drawn_rows(len(self)), self._assignments
        return place_documents(self.collection, self._model, every.keys[rows], every.places[rows, 0])

    def _map(self, placement: Placement) -> DocumentMap:
        """The points by today's groups, the most typical first."""
        every, rows = self._assignments, self._assignments.rows_of(placement.keys)
        order = np.lexsort([-every.confidences[rows, 0], -self._typicality[rows]])
        ordered = Placement(placement.keys[order], placement.points[order])
        return groups_map(ordered, rows[order], every.places[:, 0], self._paths, leaves(self.found))

    @property
    def _model(self) -> Any:
        return self.sorter.model

    def _moved(self, move: Callable[[tuple[str, ...]], tuple[str, ...] | None]) -> "Discovery":
        """With each group at the levels that `move` gives it, or gone. A parent left childless goes."""
        moved = {each.path: move(each.levels) for each in self.found}
        ends, found = [moved[each.path] for each in leaves(self.found)], {}
        for each in self.found:
            levels = moved[each.path]
            if levels is None or not any(end and end[: len(levels)] == levels for end in ends):
                continue
            if levels not in found or levels == each.levels:
                found[levels] = replace(each, name=levels[-1], parents=levels[:-1])
        today = {path: LEVEL.join(levels) if levels in found else None for path, levels in moved.items()}
        paths = tuple(path and today.get(path, path) for path in self._paths)
        ordered = (x for x in in_tree_order([*self.given, *found.values()]) if x.levels in found)
        return replace(self, found=tuple(ordered), _paths=paths)

    def _rows(self, path: str) -> np.ndarray:
        inside = [x is not None and f"{x}{LEVEL}".startswith(f"{path}{LEVEL}") for x in self._paths]
        return np.flatnonzero(np.array([*inside, False])[self._assignments.places[:, 0]])

    def _ranked(self, path: str) -> np.ndarray:
        rows = self._rows(path)
        return rows[np.lexsort([-self._assignments.confidences[rows, 0], -self._typicality[rows]])]

    def _group(self, category: Category) -> Group:
        children = tuple(self._group(each) for each in self.found if each.parents == category.levels)
        if children:
            words, typical = _in_turn([x.words for x in children]), _in_turn([x.typical for x in children])
            words, size = category.words or words[: len(children[0].words)], sum(x.size for x in children)
            return Group(category.name, category.path, words, size, typical[:TYPICAL], children)
        rows = self._ranked(category.path)
        documents = self.collection.documents.by_keys(self._assignments.keys[rows[:TYPICAL]].tolist())
        typical = tuple(TypicalDocument(each.id, own_opening(each.text, self._model)) for each in documents)
        return Group(category.name, category.path, category.words, len(rows), typical)

    def _labels(self, rows: np.ndarray) -> Iterator[Label]:
        """Those of the documents that are still in the collection."""
        every, paths = self._assignments, (*self._paths, None)
        for start in range(0, len(rows), _BATCH):
            some = rows[start : start + _BATCH]
            keys, confidences = every.keys[some].tolist(), every.confidences[some].astype(float).round(DIGITS)
            ids = self.collection.documents.ids_of(keys)
            columns = every.places[some].tolist(), confidences.tolist(), every.words[some], every.flags[some]
            for key, (best, second), (high, low), words, flag in zip(keys, *columns, strict=True):
                if key not in ids:
                    continue
                path, other, words = paths[best], paths[second], tuple(words.split())
                if path is None:
                    yield Label(ids[key], None, reason=None if best < 0 else REMOVED)
                elif other in (path, None):
                    yield Label(
                        ids[key], path, round(high + low, DIGITS) if other else high, words=words, flag=flag
                    )
                else:
                    yield Label(ids[key], path, high, other, low, words, flag=flag)


def _in_turn(lists: Sequence[Sequence[Any]]) -> tuple[Any, ...]:
    """Each list's first, then each one's second and so on, without repeats."""
    return tuple(filter(None, dict.fromkeys(chain.from_iterable(zip_longest(*lists)))))
