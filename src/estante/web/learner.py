"""Learning from the reviewer's answers unasked, in the background."""

import threading
import time

from estante import Collection, relearn
from estante.api.teaching import learns_unasked, unlearned_answers
from estante.web.jobs import UNASKED, Job, Jobs

#: The answers, or answers taken back, after which it learns.
BATCH = 10
#: After learning for more than `QUICK_SECONDS`, it rests `REST` times as long.
QUICK_SECONDS, REST = 5.0, 3


class Learner:
    """Starts one job at a time, and only when no other work waits."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs, self._lock = jobs, threading.Lock()
        self._rested = 0.0
        #: How many answers were unlearned when the last job began.
        self._tried = 0

    @property
    def last(self) -> Job | None:
        """Its last job, unless someone has asked for a sorting since."""
        job = self._jobs.last(UNASKED, "relearn", "sort")
        return job if job and job.kind == UNASKED else None

    def consider(self, collection: Collection) -> None:
        """Start if a batch of answers waits. After a failure, it takes another batch."""
        with self._lock:
            if not self._jobs.idle or time.monotonic() < self._rested or not learns_unasked(collection):
                return
            failed = (job := self.last) and job.problem and not job.stopping
            if (waiting := unlearned_answers(collection)) >= BATCH + (self._tried if failed else 0):
                self._tried = waiting
                self._jobs.start(UNASKED, self._learn, "/review")

    def _learn(self, collection: Collection) -> int:
        start = time.monotonic()
        try:
            return relearn(collection).changed or 0
        finally:
            if (taken := time.monotonic() - start) > QUICK_SECONDS:
                self._rested = time.monotonic() + REST * taken
