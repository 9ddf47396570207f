"""Ending at once and quietly on Ctrl-C or SIGTERM, whatever the command is doing."""

import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress

#: How long the command has to unwind. A long call into C, or code that swallows the interrupt, is cut off.
GRACE_SECONDS = 1.5

_SIGNALS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]


def run_stoppable(command: Callable[[], object]) -> None:
    """Run `command`. A signal unwinds it as KeyboardInterrupt, and the exit status is 128 plus its number."""
    heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]
    received: list[int] = []

    def interrupt(number: int, frame: object) -> None:
        if not received:
            received.append(number)
            sys.unraisablehook = lambda failure: None
            threading.excepthook = lambda failure: None
            raise KeyboardInterrupt

    try:
        try:
            for number in heeded:
                signal.signal(number, interrupt)
            _start_watchdog()
            command()
        finally:
            for number in () if received else heeded:
                signal.signal(number, signal.SIG_DFL)
    except BaseException as error:
        # An interrupted library may fail in any way. A command may also take the signal as its end.
        if not received or (isinstance(error, SystemExit) and not error.code):
            raise
        _clear_up()
        sys.exit(128 + received[0])


def _start_watchdog() -> None:
    """Python's handler waits for a call into C to return; the wake-up descriptor is written at once."""
    if os.name != "posix":
        return
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    signal.set_wakeup_fd(writing, warn_on_full_buffer=False)

    def watch() -> None:
        while (number := os.read(reading, 1)[0]) not in _SIGNALS:
            pass
        time.sleep(GRACE_SECONDS)
        _clear_up()
        os._exit(128 + number)

    threading.Thread(target=watch, daemon=True).start()


def _clear_up() -> None:
    if leftovers := sys.modules.get("estante.formats.output"):
        with suppress(AttributeError):  # it was being imported, so nothing was written
            leftovers.clear_own()
    if os.isatty(2):
        os.write(2, b"\x1b[?25h")  # a progress bar hides the cursor
