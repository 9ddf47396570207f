"""One case's undisturbed run, and the trials that kill it and are compared with that."""

import os
import random
import re
import shutil
import signal
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import chdir, suppress
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from pathlib import Path

import httpx
from starlette.testclient import TestClient

from benchmarks.kills.commands import attempt, run_as_main, run_here
from benchmarks.kills.processes import Child, Write, in_fork, orphans
from benchmarks.kills.starts import HERE, Start, made
from benchmarks.kills.states import NONE, REST, State, list_files, read_state
from benchmarks.kills.visits import Request, Visit, settled
from estante.collection import runner
from estante.web.app import create_app
from estante.web.guard import Access
from estante.web.site import Site

OPENS, KEPT, WHOLE, ALONE, SAME, TIDY = CHECKS = (
    "Opens and is sound",
    "No confirmed write lost",
    "Wholly before or after",
    "No stray process",
    "Same result",
    "No stray file",
)
SERVE = "serve --port 0 --no-browser --workers 1"
#: The exit status of a command that refuses, as one does whose work is done already.
REFUSED = 2


@dataclass(frozen=True)
class Case:
    """Something that writes."""

    #: Its row of the table.
    group: str
    start: Start
    #: A command line or, where there is no command, a call of the library.
    command: str | Callable[[], object]
    #: What is asked of the server that `command` starts.
    visit: Visit | None = None
    #: A command that must work after the kill as it does before or after, and in the end print the same.
    probe: str | None = None
    #: The parts of the state that are promised to grow a shard at a time, not to change at once.
    gradual: tuple[str, ...] = ()
    #: What takes a second run's place once the work is done, if that would do it twice, as restoring would.
    instead: str | Callable[[], object] | None = None
    #: Whether even this little work goes to worker processes.
    pool: bool = False
    #: Its share of the kills, which is smaller where a trial is costly.
    weight: float = 1.0

    @property
    def name(self) -> str:
        return self.visit.__name__ if self.visit else getattr(self.command, "__name__", self.command)


class Trials:
    """`sabotage` is called in each process that is to be killed."""

    def __init__(self, case: Case, root: Path, sabotage: Callable[[], object]) -> None:
        self._case, self._sabotage = case, sabotage
        self._start, self._folder, self._copy = made(root, case.start), root / "trial", root / "copy"
        self._requests: Sequence[Request] = ()
        self._warm_up(root / "warm")
        _copy(self._start, self._folder)
        #: The state before any write is confirmed, and after each.
        self._states = [self._inspect()]
        child = Child(self._folder, self._work)
        child.trace()
        status, _ = self._follow(child, confirmed=lambda: self._states.append(self._inspect()))
        if status or orphans():
            raise RuntimeError(f"{case.name} failed undisturbed:\n{child.log.read_text()}")
        self._writes, self._files = list(child.writes()), list_files(self._folder)
        self._result = self._inspect()
        if self._case.visit and any(before == after for before, after in pairwise(self._states)):
            raise RuntimeError(f"A request of {case.name} wrote nothing.")

    def moments(self, chance: random.Random) -> Iterator[Write]:
        """Without end. Like calls in a row count as one, so that a long write does not crowd out a rename."""
        runs = [list(run) for _, run in groupby(self._writes, lambda write: (write.call, write.file))]
        while True:
            yield from map(chance.choice, chance.sample(runs, len(runs)))

    def kill(self, moment: Write) -> dict[str, object] | None:
        """What is wrong, by check. None if threads took another course, and the kill fell on no write."""
        _copy(self._start, self._folder)
        child = Child(self._folder, lambda: (self._sabotage(), self._work()))
        child.trace(moment)
        status, confirmed = self._follow(child)
        faults: dict[str, object] = {ALONE: left} if (left := orphans()) else {}
        fatal = any((x.call, x.number) == (moment.call, moment.number) for x in child.writes())
        if status != -signal.SIGKILL or not fatal:
            return None
        try:
            state = self._inspect()
        except ChildProcessError as error:
            return dict.fromkeys([KEPT, WHOLE, SAME, TIDY], "not checked") | faults | {OPENS: error}
        allowed = self._states[confirmed : confirmed + 2]
        faults |= {KEPT: self._lost(state, allowed), WHOLE: self._torn(state, allowed)}
        faults |= self._run_again(confirmed, done=state.get("work") == allowed[-1].get("work"))
        return {check: fault for check, fault in faults.items() if fault}

    def _lost(self, state: State, allowed: list[State]) -> list[str]:
        """What was there before the write that was cut short, and is there after it, must be there now."""
        lasting = frozenset.intersection(*(each.get("work", NONE) for each in allowed))
        return sorted(lasting - state.get("work", NONE))

    def _torn(self, state: State, allowed: list[State]) -> dict[str, object]:
        torn = {}
        for part in {*state, *allowed[0], *allowed[-1]} - {REST, "printed"}:
            found, before, after = (each.get(part, NONE) for each in (state, allowed[0], allowed[-1]))
            between = part in self._case.gradual and before & after <= found <= before | after
            if found not in (before, after) and not between:
                torn[part] = min(sorted(found ^ before), sorted(found ^ after), key=len)
        return torn

    def _run_again(self, confirmed: int, *, done: bool) -> dict[str, object]:
        """On the folder as the kill left it. Only what was `done` already may be refused."""
        child = Child(self._folder, partial(self._work, self._case.instead if done else None))
        status, _ = self._follow(child, confirmed, done=done)
        if orphans() or (status and not (done and status == REFUSED)):
            return {SAME: f"exit status {status}: {child.log.read_text()}", TIDY: "not checked"}
        stray = list(list_files(self._folder) - self._files)
        try:
            result = self._inspect()
        except ChildProcessError as error:
            return {SAME: error, TIDY: stray}
        parts = {x: result.get(x, NONE) ^ self._result.get(x, NONE) for x in result | self._result}
        return {SAME: {part: sorted(rows) for part, rows in parts.items() if rows}, TIDY: stray}

    def _work(self, instead: str | Callable[[], object] | None = None) -> None:
        if self._case.pool:
            runner.POOL_SECONDS = 0
        if callable(command := instead or self._case.command):
            command()
        else:
            run_as_main(f"{command} {HERE}")

    def _follow(
        self, child: Child, first: int = 0, *, done: bool = False, confirmed: Callable[[], object] = int
    ) -> tuple[int, int]:
        """Let it run: its exit status, and how many writes it confirmed. A command's end confirms its one."""
        child.go()
        if not self._case.visit:
            if not (status := child.wait()):
                confirmed()
            return status, int(not status)
        count, refusal = first, 0
        try:
            with suppress(httpx.TransportError), _client(child) as client:
                client.get("/jobs")  # it is up, even if nothing is left to ask
                for request in self._requests[first:]:
                    if (response := request(client)).is_error and not (done and count == first):
                        response.raise_for_status()
                    count += 1
                    settled(client, response)
                    confirmed()
        except httpx.HTTPStatusError as error:
            refusal = error.response.status_code
        finally:
            os.kill(child.pid, signal.SIGINT)
        status = child.wait()
        return refusal or status, count

    def _inspect(self) -> State:
        """In a copy, since opening a collection mends it."""
        _copy(self._folder, self._copy)
        return in_fork(self._copy, partial(_inspect, self._case.probe))

    def _warm_up(self, folder: Path) -> None:
        """Do the work once in this process, whose forks then find the libraries and models loaded."""
        case = self._case
        _copy(self._start, folder)
        with chdir(folder):
            if case.visit:
                self._requests, access = case.visit(folder / "collection"), Access()
                app = create_app(Site(folder / "collection", 1), access)
                with TestClient(app, "http://127.0.0.1", headers=_bearer(access.token)) as client:
                    client.follow_redirects = False
                    for request in self._requests:
                        settled(client, request(client))
            elif callable(case.command):
                case.command()
            else:
                run_here(f"{case.command} {HERE}")
            _inspect(case.probe)


def _inspect(probe: str | None) -> State:
    state = read_state(Path.cwd())
    if probe:
        status, printed = attempt(f"{probe} {HERE}")
        state |= {"status": frozenset([printed.replace(str(Path.cwd()), "") if status else ""])}
        state |= {"printed": frozenset(f"{n} {line}" for n, line in enumerate(printed.splitlines()))}
    return state


def _client(server: Child) -> httpx.Client:
    """A client of the address that the server prints."""
    while not (found := re.search(r"(http://127\.0\.0\.1:\d+)/\?token=(\w+)\n", server.log.read_text())):
        if not server.running:
            raise httpx.ConnectError("The server ended before it listened.")
        time.sleep(0.005)
    plain = {"trust_env": False, "verify": False}  # no proxy, and no certificates to load for plain HTTP
    return httpx.Client(base_url=found[1], headers=_bearer(found[2]), timeout=120, **plain)


def _bearer(token: str) -> dict[str, str]:
    return {"Authorization": f"Bearer {token}"}


def _copy(source: Path, target: Path) -> None:
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(source, target)
