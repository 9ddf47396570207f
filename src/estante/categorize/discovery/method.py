"""From documents to named groups, and from those to the labels that sorting by them gives."""

from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import replace
from functools import cached_property

import numpy as np

from estante.categorize.categories import Category, is_catch_all
from estante.categorize.default.method import fit_reading
from estante.categorize.default.reading import read_sample
from estante.categorize.discovery.assignments import Assignments, assign
from estante.categorize.discovery.grouping import (
    choose_count,
    find_groups,
    find_missed,
    find_parents,
    without_strays,
)
from estante.categorize.discovery.naming import Namer
from estante.categorize.discovery.parameters import PARAMETERS, DiscoveryParameters
from estante.categorize.discovery.pile import Pile, build_pile
from estante.categorize.discovery.result import Discovery
from estante.categorize.model import SortingTask
from estante.categorize.options import SortOptions
from estante.categorize.parameters import PARAMETERS as SORTER
from estante.categorize.sorter import MIN_FIT, Sorter
from estante.collection import Collection
from estante.collection.scheme import in_tree_order, leaves
from estante.errors import EstanteError
from estante.language.models import Language
from estante.progress import warn
from estante.text.algebra import unit
from estante.text.clustering import members
from estante.text.sampling import draw_sample


class Discoverer:
    """Reads a sample of a collection's documents, or of those with the keys `among`, to find their groups."""

    def __init__(
        self,
        collection: Collection,
        among: Set[int] | None,
        language: Language,
        options: SortOptions,
        p: DiscoveryParameters = PARAMETERS,
    ) -> None:
        self._collection, self._among, self._language, self._options = collection, among, language, options
        self._p, self._sample = p, draw_sample(collection, [], SORTER.sampling, among)
        self._require(len(self._sample.texts))
        self._reading = read_sample(collection, self._sample, language, options, SORTER)

    def groups(
        self, count: int | None, scheme: Sequence[Category] = (), parent: Category | None = None
    ) -> Discovery:
        """The documents' groups in two levels, or in one under a `parent` that is in the `scheme`."""
        pile, p = self._pile, self._p.grouping
        self._check(count, 2)
        labels = find_groups(pile, int(count or choose_count(pile, p)), p)
        discovery = self._named(labels, scheme, parent)
        for _ in range(p.recuts if count else 0):
            if len(_used(discovery)) > labels.max():
                break
            placed = discovery.places()[self._rows_in(discovery._assignments)]
            labels = without_strays(pile, placed, int(labels.max()) + 1, p)
            discovery = self._named(labels, scheme, parent)
        return self._filled(discovery, [], count)

    def missed(self, count: int | None, scheme: Sequence[Category]) -> Discovery:
        """The groups among the documents that fit nothing in a scheme, or go to its "Other"."""
        known, pile = leaves(scheme), self._pile
        self._check(count, 1)
        _, assignments = self.sort(scheme, known)
        rows = self._rows_in(assignments)
        placed = assignments.places[rows, 0]
        leftovers = np.array([is_catch_all(each) and not each.parents for each in known])
        unfit = (assignments.fit[rows] < MIN_FIT) | leftovers[placed]
        labels = find_missed(pile, placed, unfit, count and int(count), self._p.grouping)
        found = self._namer(scheme).categories(labels, np.arange(labels.max() + 1))
        return self._filled(self.placed(scheme, found, [*known, *found]), known, count)

    def sort(self, scheme: Sequence[Category], categories: Sequence[Category]) -> tuple[Sorter, Assignments]:
        """The documents in these leaves of a `scheme`, as `sort_documents` would put them."""
        task = SortingTask(categories, self._language, self._options, self._sample, scheme=scheme)
        model, known = fit_reading(self._collection, task, self._reading)
        sorter = Sorter(self._options.method, model)
        return sorter, assign(self._collection, sorter, self._among, known)

    @cached_property
    def _pile(self) -> Pile:
        self._require(int(self._reading.teaches.sum()))
        return build_pile(self._reading, self._language.code, SORTER, self._p.pile)

    def _require(self, distinct: int) -> None:
        if distinct < (least := self._p.grouping.min_documents):
            raise EstanteError("discovery.too-few", n=distinct, least=least)

    def _check(self, count: int | None, least: int) -> None:
        most = min(len(self._pile) // 2, self._p.grouping.max_count)
        if count is not None and count not in range(least, most + 1):
            raise EstanteError(
                "discovery.bad-count", count=count, least=least, most=most, documents=len(self._pile)
            )

    def _namer(self, scheme: Sequence[Category]) -> Namer:
        texts = [self._reading.texts[row][1] for row in self._pile.rows]
        return Namer(self._pile, texts, self._language.code, [x.name for x in scheme], self._p.naming)

    def _named(self, labels: np.ndarray, scheme: Sequence[Category], parent: Category | None) -> Discovery:
        """The pile's groups with their parents and names, and the documents sorted into them."""
        p = self._p.grouping
        parents = find_parents(self._pile, labels, p) if parent is None else np.arange(labels.max() + 1)
        found = self._namer(scheme).categories(labels, parents)
        found = [found[group] for group in np.argsort(parents, kind="stable")]
        if parent is not None:
            found = [replace(each, parents=parent.levels) for each in found]
        return self.placed(scheme, found, found)

    def _filled(self, discovery: Discovery, known: Sequence[Category], count: int | None) -> Discovery:
        """Without the groups that the sorter leaves empty, as it does when their words are another's."""
        scheme, offered = discovery.given, len(leaves(discovery.found))
        given = {each.levels for each in scheme}
        while len(kept := _used(discovery)) < len(leaves(discovery.found)):
            if len(known) + len(kept) < 2:
                raise EstanteError("discovery.all-alike")
            siblings = Counter(each.parents for each in kept)
            kept = [
                x if siblings[x.parents] > 1 or x.parents in given else replace(x, parents=()) for x in kept
            ]
            discovery = self.placed(scheme, kept, [*known, *kept])
        if count and len(kept) < offered:
            warn("discovery.fewer", count=count, n=offered - len(kept))
        return discovery

    def _rows_in(self, assignments: Assignments) -> np.ndarray:
        return assignments.rows_of(np.array(self._sample.keys)[self._pile.rows])

    def placed(
        self, scheme: Sequence[Category], found: Sequence[Category], categories: Sequence[Category]
    ) -> Discovery:
        """Sort into the `categories`, of which those `found` are new."""
        whole, pile = in_tree_order([*scheme, *found]), self._pile
        sorter, assignments = self.sort(whole, categories)
        rows, typicality = self._rows_in(assignments), np.zeros(len(assignments), np.float32)
        labels = assignments.places[rows, 0]
        cosines = np.einsum(
            "ij,ij->i", pile.vectors, unit(members(labels, pile.weights) @ pile.vectors)[labels]
        )
        typicality[rows] = (1 + cosines) * assignments.confidences[rows, 0] * pile.weights**0.2
        old, paths = {each.levels for each in scheme}, tuple(each.path for each in categories)
        new = tuple(each for each in whole if each.levels not in old)
        return Discovery(self._collection, new, tuple(scheme), sorter, paths, assignments, typicality)


def _used(discovery: Discovery) -> list[Category]:
    """The groups that have documents."""
    groups = leaves(discovery.found)
    return [groups[place] for place in np.unique(discovery.places()) if place >= 0]
