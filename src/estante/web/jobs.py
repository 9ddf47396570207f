"""Long work, done in order on one background thread. It outlives a page, but not the server."""

import logging
import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from estante import Collection, EstanteError
from estante.api.messages import Advance, Message, log, reporting_to
from estante.web.wording import explained

#: The most jobs that are kept, and the most warnings of each.
REMEMBERED, NOTICES = 100, 20

#: The kind of job that nobody asked for. No page announces it, and it gives way to any other.
UNASKED = "learn"

Work = Callable[[Collection], Any]


class StoppedError(EstanteError):
    """Someone asked for the job to stop."""


@dataclass(eq=False, slots=True)
class Step:
    """One stage of a job, as `track` announced it."""

    description: Message
    total: int | None
    done: int = 0
    finished: bool = False


@dataclass(eq=False, slots=True)
class Job:
    """A piece of work, and what has come of it so far."""

    #: Names its title, ``web.jobs.KIND``.
    kind: str
    work: Work
    #: The page to show afterwards.
    then: str
    #: What it is about, where jobs of a kind differ.
    subject: str = ""
    #: The page to return to if it fails, where that is another.
    back: str = ""
    id: str = field(default_factory=lambda: secrets.token_hex(8))
    #: ``waiting``, ``running``, ``done`` or ``failed``.
    state: str = "waiting"
    steps: dict[str, Step] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)
    result: Any = None
    problem: Message | None = None
    #: Someone has been shown how it ended.
    seen: bool = False
    #: Someone has asked for it to stop at its next report.
    stopping: bool = False

    @property
    def ended(self) -> bool:
        return self.state in ("done", "failed")

    @property
    def stoppable(self) -> bool:
        """Half a removal would pass for the whole."""
        return self.kind not in ("remove", "undo")

    @contextmanager
    def step(self, description: Message, total: int | None) -> Iterator[Advance]:
        step = self.steps[description] = Step(description, total)

        def advance(units: int) -> None:
            step.done += units
            if self.stopping:
                raise StoppedError("web.job.stopped")

        advance(0)
        yield advance
        step.finished = True


class Jobs:
    """The queue. A job gets a collection of its own from `connect`."""

    def __init__(self, connect: Callable[[], Collection]) -> None:
        self._connect = connect
        self._jobs: list[Job] = []
        self._waiting: deque[Job] = deque()
        self._lock = threading.Lock()

    def start(self, kind: str, work: Work, then: str, subject: str = "", back: str = "") -> Job:
        job = Job(kind, work, then, subject, back)
        with self._lock:
            for each in self._waiting:
                each.stopping |= each.kind == UNASKED
            self._waiting.append(job)
            self._jobs = [*self._jobs, job][-REMEMBERED - len(self._waiting) :]
            if len(self._waiting) == 1:
                threading.Thread(target=self._drain, daemon=True).start()
        return job

    @property
    def idle(self) -> bool:
        return all(job.ended for job in self._jobs)

    def unfinished(self) -> list[Job]:
        return [job for job in self._jobs if not job.ended]

    def find(self, job_id: str) -> Job | None:
        return next((job for job in self._jobs if job.id == job_id), None)

    def last(self, *kinds: str) -> Job | None:
        return next((job for job in reversed(self._jobs) if job.kind in kinds), None)

    def under_way(self, kind: str, subject: str = "") -> Job | None:
        same = (job for job in self._jobs if (job.kind, job.subject) == (kind, subject))
        return next((job for job in same if not job.ended), None)

    def noteworthy(self) -> Job | None:
        """The job that every page mentions: the one under way, else the last if its end went unseen."""
        asked = [job for job in self._jobs if job.kind != UNASKED]
        unseen = (job for job in asked[-1:] if not job.seen)
        return next((job for job in asked if not job.ended), next(unseen, None))

    def _drain(self) -> None:
        while True:
            self._run(self._waiting[0])
            with self._lock:
                self._waiting.popleft()
                if not self._waiting:
                    return

    def _run(self, job: Job) -> None:
        job.state = "running"
        try:
            with noting(job.notices), reporting_to(job.step), self._connect() as collection:
                job.result = job.work(collection)
            job.state = "done"
        except Exception as error:  # the queue goes on, whatever happened
            if not isinstance(error, EstanteError | OSError):
                logging.getLogger("uvicorn.error").exception("The job %r failed.", job.kind)
            job.problem, job.state = explained(error), "failed"


@contextmanager
def noting(notices: list[str]) -> Iterator[list[str]]:
    """Add this thread's warnings to `notices`, since nobody who uses the page reads the log."""
    log.addHandler(handler := _Notices(notices))
    try:
        yield notices
    finally:
        log.removeHandler(handler)


class _Notices(logging.Handler):
    """Keeps the warnings of the thread that made it, each once."""

    def __init__(self, kept: list[str]) -> None:
        super().__init__(logging.WARNING)
        self._kept, self._thread = kept, threading.get_ident()

    def emit(self, record: logging.LogRecord) -> None:
        notice = record.msg if isinstance(record.msg, Message) else record.getMessage()
        if record.thread == self._thread and notice not in self._kept and len(self._kept) < NOTICES:
            self._kept.append(notice)
