"""The products that take long to build, and the rule that no request waits for one."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass

from estante.api.discourse import discourse_of
from estante.api.entities import document_entities, list_entities
from estante.api.search import search_collection
from estante.api.thesaurus import open_thesaurus
from estante.collection import Collection
from estante.collection.documents import SHARD_CHARACTERS
from estante.progress import Advance, reporting_to
from estante.web.jobs import Jobs


@dataclass(frozen=True, slots=True)
class Build:
    """How to make a product, given a subject: a document's id, a method's name or nothing."""

    make: Callable[[Collection, str], object]
    #: The characters that a request may work through by itself, in place of a job.
    allowance: int = 0


def _thesaurus(collection: Collection, method: str) -> None:
    with open_thesaurus(collection, method or None):
        pass


#: A shard closes with the document that fills it, and so runs over.
_ONE_SHARD = 2 * SHARD_CHARACTERS

BUILDS = {
    "index": Build(lambda collection, _: search_collection(collection, ""), _ONE_SHARD),
    "names": Build(lambda collection, _: list_entities(collection, top=1)),
    "thesaurus": Build(_thesaurus),
    "tagging": Build(document_entities, _ONE_SHARD),
    "discourse": Build(discourse_of, _ONE_SHARD),
}


class NotBuiltError(Exception):
    """A request needs a product that a job must build first."""

    def __init__(self, kind: str, subject: str = "") -> None:
        self.kind, self.subject = kind, subject


@contextmanager
def needing(jobs: Jobs, kind: str, subject: str = "") -> Iterator[None]:
    """Run API calls, and stop them as they announce a step beyond the allowance of `kind`.

    The API builds whatever is missing on first use, and every such build announces its size first. So
    there is no second opinion here on what is up to date.
    """

    def refuse_long(description: str, total: int | None) -> AbstractContextManager[Advance]:
        if total is None or total > BUILDS[kind].allowance:
            raise NotBuiltError(kind, subject)
        return nullcontext(lambda done: None)

    if jobs.under_way(kind, subject):
        raise NotBuiltError(kind, subject)
    with reporting_to(refuse_long):
        yield
