"""Discovering in the page: groups that are kept while they are edited, until they become categories."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from estante.api.categories import save_categories, stored_categories
from estante.api.discovery import split_group
from estante.api.filters import Filters, allowed_keys
from estante.categorize.discovery.draft import StoredDraft
from estante.categorize.discovery.groups import Group, walk
from estante.categorize.discovery.maps import Placement
from estante.categorize.discovery.method import Discoverer
from estante.categorize.discovery.result import Discovery
from estante.categorize.options import SortOptions
from estante.collection import Collection
from estante.collection.scheme import Category, leaves
from estante.errors import EstanteError
from estante.messages import Message
from estante.reports.maps import DocumentMap
from estante.text.recognition import language_for

#: Held while a model is made, so that a removal waits to erase it.
_LOCK = "discovery"


@dataclass(frozen=True, slots=True)
class Request:
    """What to find groups in. If the collection has categories, it is what they miss."""

    count: int | None = None
    #: The id of the category to divide.
    split: int | None = None
    #: As in `Filters`.
    where: Mapping[str, Any] = field(default_factory=dict)
    #: Only the documents of the last addition.
    latest: bool = False


@dataclass(frozen=True, slots=True)
class DraftGroup:
    """One line of the screen."""

    #: Outlasts the edits, as a path does not.
    id: int
    group: Group
    depth: int
    #: The places, among the map's groups, of this one or of those under it.
    places: Sequence[int]


@dataclass(frozen=True, slots=True)
class Draft:
    """The groups as they stand."""

    request: Request
    summary: Message
    findings: Sequence[Message]
    groups: Sequence[DraftGroup]
    map: DocumentMap
    #: Whether they will join other categories.
    adding: bool
    #: How many steps can be taken back.
    steps: int


class UnplacedError(EstanteError):
    """A removal erased which documents are in which group. `place_again` mends it."""


def has_draft(collection: Collection) -> bool:
    return bool(StoredDraft(collection).steps)


def read_draft(collection: Collection) -> Draft:
    stored = _stored(collection)
    discovery, placement = _read(stored)
    by_path = {each.path: each for each in discovery.found}
    place_of = {each.path: place for place, each in enumerate(leaves(discovery.found))}
    groups = [
        DraftGroup(
            by_path[x.path].id or 0, x, depth, [place_of[y.path] for y, _ in walk([x]) if not y.children]
        )
        for x, depth in walk(discovery.groups)
    ]
    request, drawn = Request(**stored.steps[-1].request), discovery._map(placement)
    adding, steps = bool(discovery.given), len(stored.steps) - 1
    return Draft(request, discovery.summary(), discovery.findings, groups, drawn, adding, steps)


def start_draft(collection: Collection, request: Request) -> None:
    """Find the groups, and keep them as the draft. Any that there was is one step back."""
    with collection.locks.hold(_LOCK):
        scheme, parent, discoverer = _reader(collection, request)
        if scheme and parent is None:
            discovery = discoverer.missed(request.count, scheme)
        else:
            discovery = discoverer.groups(request.count, scheme, parent)
        placement = discovery._placement()
        with collection.database.transaction():
            StoredDraft(collection).add(asdict(request), discovery, placement)


def find_again(collection: Collection, count: int | None) -> None:
    """Start over on the same documents, for another number of groups."""
    request = Request(**_stored(collection).steps[-1].request)
    start_draft(collection, replace(request, count=count))


def place_again(collection: Collection) -> None:
    """Sort today's documents into the draft's groups, as they were left."""
    with collection.locks.hold(_LOCK):
        step = _stored(collection).steps[-1]
        scheme, parent, discoverer = _reader(collection, Request(**step.request))
        found = _under(parent, step.found)
        categories = [*(leaves(scheme) if parent is None else ()), *leaves(found)]
        if len(categories) < 2:
            raise EstanteError("web.categories.too-few")
        discovery = discoverer.placed(scheme, found, categories)
        placement = discovery._placement()
        with _editing(collection) as stored:
            stored.add(step.request, discovery, placement, afresh=True)


def rename_group(collection: Collection, group: int, name: str) -> tuple[list[str], int]:
    """Returns the paths of the leaves, and how many steps can now be taken back."""
    edited = _edit(collection, lambda x: x.renamed(_path(x, group), name), typing=group)
    return [each.path for each in leaves(edited.found)], len(_stored(collection).steps) - 1


def merge_groups(collection: Collection, groups: Sequence[int]) -> int | None:
    """The largest keeps its name. Returns its id."""

    def merged(discovery: Discovery) -> Discovery:
        paths = [_path(discovery, group) for group in groups]
        return discovery.merged(sorted(paths, key=lambda path: -len(discovery.keys(path))))

    return next((x.id for x in leaves(_edit(collection, merged).found) if x.id in groups), None)


def drop_group(collection: Collection, group: int) -> None:
    _edit(collection, lambda x: x.without(_path(x, group)))


def divide_group(collection: Collection, group: int) -> None:
    """In two. If the draft is edited while this works, it works again on the edited one."""
    with collection.locks.hold(_LOCK):
        while True:
            before = _stored(collection)
            discovery, placement = _read(before)
            divided = split_group(discovery, _path(discovery, group))
            with _editing(collection) as stored:
                if (step := stored.steps[-1]) == before.steps[-1]:
                    return stored.add(step.request, divided, placement)


def undo_step(collection: Collection, steps: int) -> None:
    """Take back the last edit. `steps` is how many its author saw, so that asking twice undoes one."""
    with _editing(collection) as stored:
        if len(stored.steps) > steps:
            stored.undo()


def discard_groups(collection: Collection) -> None:
    with collection.database.transaction():
        StoredDraft(collection).discard()


def draft_scheme(collection: Collection) -> list[Category]:
    """Today's categories, with the groups among them."""
    step, scheme = _stored(collection).steps[-1], stored_categories(collection)
    parent = _divided(scheme, Request(**step.request))
    return [*scheme, *(replace(each, id=None) for each in _under(parent, step.found))]


def adopt_groups(collection: Collection) -> None:
    """Make the groups categories of the collection, beside any that it has, and end the draft."""
    with _editing(collection) as stored:
        if len(leaves(scheme := draft_scheme(collection))) < 2:
            raise EstanteError("web.categories.too-few")
        save_categories(collection, scheme)
        stored.discard()


def _stored(collection: Collection) -> StoredDraft:
    if not (stored := StoredDraft(collection)).steps:
        raise EstanteError("web.discover.no-draft")
    return stored


def _read(stored: StoredDraft) -> tuple[Discovery, Placement]:
    if (kept := stored.read()) is None:
        raise UnplacedError("web.discover.unplaced")
    return kept


@contextmanager
def _editing(collection: Collection) -> Iterator[StoredDraft]:
    with collection.database.transaction():
        yield _stored(collection)


def _edit(
    collection: Collection, change: Callable[[Discovery], Discovery], typing: int | None = None
) -> Discovery:
    with _editing(collection) as stored:
        discovery, _ = _read(stored)
        if (edited := change(discovery)).found != discovery.found:
            stored.edit(edited, typing)
    return edited


def _path(discovery: Discovery, group: int) -> str:
    for each in discovery.found:
        if each.id == group:
            return each.path
    raise EstanteError("web.discover.group-gone")


def _reader(collection: Collection, request: Request) -> tuple[list[Category], Category | None, Discoverer]:
    """Today's scheme, the category to divide, and the documents that were asked for, read."""
    scheme, documents = stored_categories(collection), collection.documents
    parent, limits = _divided(scheme, request), [allowed_keys(collection, Filters(where=request.where))]
    if parent is not None:
        limits.append(collection.labels.keys_in(parent.id or 0))
    if request.latest:
        limits.append(set(documents.keys_of(collection.additions.ids()).values()))
    given = [keys for keys in limits if keys is not None]
    among = set.intersection(*given) if given else None
    if not len(documents) or among == set():
        raise EstanteError("discovery.no-documents")
    return scheme, parent, Discoverer(collection, among, language_for(collection), SortOptions())


def _divided(scheme: Sequence[Category], request: Request) -> Category | None:
    parent = next((each for each in leaves(scheme) if each.id == request.split), None)
    if request.split is not None and parent is None:
        raise EstanteError("web.discover.category-gone")
    return parent


def _under(parent: Category | None, found: Sequence[Category]) -> list[Category]:
    """The parts of a category follow it, if it has been renamed or moved meanwhile."""
    return list(found) if parent is None else [replace(each, parents=parent.levels) for each in found]
