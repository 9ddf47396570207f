"""One request for a page, with the collection that it works on."""

from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from fastapi import Depends, Query, Request
from starlette.responses import (
    Response,
)

from estante import Collection, last_sorting
from estante.api import page
from estante.api.workflow import work_done
from estante.web.builds import NotBuiltError, is_quick
from estante.web.jobs import Work
from estante.web.responses import download, go, render
from estante.web.site import Site
from estante.web.wording import named
from estante.web.workflow import stages

if TYPE_CHECKING:
    from estante import Sorting

#: How many results to pass over.
Skip = Annotated[int, Query(ge=0, le=10**9)]


class Visit:
    """What a route works with."""

    def __init__(self, request: Request, collection: Collection) -> None:
        self.request, self.collection = request, collection
        self.site: Site = request.app.state.site

    def page(self, template: str, /, status: int = 200, **values: Any) -> Response:
        # A function, so that a part of a page, which has no bar of stages, asks the collection nothing.
        values["stages"] = cache(lambda: stages(work_done(self.collection)))
        return render(self.request, template, status, **values)

    def require(self, kind: str, subject: str = "") -> None:
        """Go on only if the API calls that follow will not be long in building this product."""
        if self.site.jobs.under_way(kind, subject) or not is_quick(self.collection, kind, subject):
            raise NotBuiltError(kind, subject)

    def in_background(self, kind: str, work: Work, then: str, back: str = "") -> Response:
        """Start a job, and show its progress."""
        return go(f"/jobs/{self.site.jobs.start(kind, work, then, back=back).id}")

    def download(self, name: str, write: Callable[[Path], object], subject: str = "") -> Response:
        """A download named for the collection or a `subject`, in the visitor's language."""
        file = Path(name)
        subject = page.storable(subject or self.site.path.resolve().name)
        shown = f"{subject} - {named('file', file.stem)}{file.suffix}"
        return download(self.request, name, write, shown)

    def require_documents(self) -> None:
        if not len(self.collection.documents):
            raise MissingError("documents", "/")

    def require_sorting(self) -> "Sorting":
        self.require_documents()
        if (sorting := last_sorting(self.collection)) is None:
            raise MissingError("sorting", "/categories")
        return sorting


class MissingError(Exception):
    """An earlier step has not been taken: `what` names its words in ``web.missing``, and `where` its page."""

    def __init__(self, what: str, where: str) -> None:
        self.what, self.where = what, where


def _visit(request: Request) -> Iterator[Visit]:
    with request.app.state.site.connect() as collection:
        yield Visit(request, collection)


Visiting = Annotated[Visit, Depends(_visit)]
