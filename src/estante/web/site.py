"""What the server holds for as long as it runs."""

from functools import partial
from pathlib import Path
from urllib.parse import urlencode

from estante import Collection, build, open_collection
from estante.api.removal import finish_removals
from estante.web.intake import Intake
from estante.web.jobs import Job, Jobs
from estante.web.learner import Learner
from estante.web.uploads import Uploads


class Site:
    """One collection's folder, with its jobs and the uploads on their way in."""

    def __init__(self, path: Path, workers: int | None = None, scheduler: str | None = None) -> None:
        self.path, self._workers, self._scheduler = path, workers, scheduler
        self.jobs = Jobs(self.connect)
        self.learner = Learner(self.jobs)
        self.uploads = Uploads(path)

    def resume(self) -> None:
        """Take up what the last server left: name the files that never went in, and make its removals."""
        with self.connect() as collection:
            if collection.read_only:
                return
            Intake(self.uploads, collection).list_lost()
            self.uploads.sweep()
            if collection.owed_removals():
                self.remove_owed()

    def close(self) -> None:
        """Delete the uploaded bytes that nothing will read."""
        if self.jobs.idle:
            self.uploads.sweep()

    def remove_owed(self, then: str = "/") -> Job:
        """Start on the removals that the collection has noted."""
        return self.jobs.start("remove", finish_removals, then)

    def connect(self, language: str | None = None) -> Collection:
        """A collection for one request or job. It remembers a `language`, and leaves removals to a job."""
        return open_collection(
            self.path,
            language=language,
            workers=self._workers,
            scheduler=self._scheduler,
            finish_removals=False,
        )

    def build(self, kind: str, subject: str = "", then: str = "/") -> Job:
        """Start building a product, unless that is under way."""
        work = partial(build, product=kind, subject=subject)
        return self.jobs.under_way(kind, subject) or self.jobs.start(kind, work, then, subject)


def url(path: str, /, **query: object) -> str:
    """An address with the parameters that have a value. Ids travel so, as they may hold any character."""
    given = urlencode({name: value for name, value in query.items() if value})
    return f"{path}?{given}" if given else path


def local(address: str) -> str:
    """The address if it is one of this server's pages, else the first page."""
    ours = address.startswith("/") and not address.startswith(("//", "/\\")) and address.isprintable()
    return address if ours else "/"
