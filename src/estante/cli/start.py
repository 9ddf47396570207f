"""`estante start`, which is what `estante` alone does at a terminal, and `estante shortcut`."""

import os
import sys
import traceback
from pathlib import Path

import click

from estante.api.messages import EstanteError, Message, inform
from estante.cli.options import POSITIVE
from estante.cli.paths import FOLDER
from estante.cli.printing import say
from estante.cli.wording import command, flag, option

#: A second start ends once the browser has the address. Some browsers return only when they are closed.
_BROWSER_SECONDS = 10
_RESTARTED = "ESTANTE_LEFT_CONSOLE"

_folder = option("--folder", type=FOLDER, envvar="ESTANTE_HOME", show_envvar=True)


@command()
@_folder
@flag("--demo")
@flag("--no-browser")
@flag("--windowless")
@option("--workers", type=POSITIVE)
def start(folder: Path | None, demo: bool, no_browser: bool, windowless: bool, workers: int | None) -> None:
    from estante.web.browser import show_failure
    from estante.web.home.instance import Instance, default_folder

    folder = folder or default_folder()
    if not windowless:
        _open(folder, demo, workers, browser=not no_browser, printing=no_browser or sys.stdout.isatty())
        return
    if _left_console():
        return
    try:
        with (instance := Instance(folder)).logging():
            try:
                _open(folder, demo, workers, browser=not no_browser, printing=False)
            except (EstanteError, OSError):
                raise
            except Exception as error:
                traceback.print_exc()
                raise EstanteError("shelf.failed", log=instance.log) from error
    except (EstanteError, OSError) as error:
        if not no_browser:
            show_failure(str(error))
        raise


def _left_console() -> bool:
    """Start again with no window, if there is one: the pythonw.exe that some versions of uv make opens it."""
    if sys.platform == "win32" and not os.environ.pop(_RESTARTED, None):
        import ctypes
        import subprocess

        if ctypes.windll.kernel32.GetConsoleWindow():
            python = Path(sys.executable).with_name("python.exe")  # its workers share its hidden console
            subprocess.Popen(
                [python, "-P", "-m", "estante", *sys.argv[1:]],
                env=os.environ | {_RESTARTED: "1"},
                creationflags=subprocess.CREATE_NO_WINDOW,
            )
            return True
    return False


def _open(folder: Path, demo: bool, workers: int | None, *, browser: bool, printing: bool) -> None:
    """The address holds the token, so it is printed only for someone who needs it, and never in a log."""
    from estante.web.home.instance import Instance

    instance, page = Instance(folder), ""
    if demo:
        from estante.api.shelf import Shelf, key_of

        page = f"collections/{key_of(Shelf(folder).demo())}"

    def announce(address: str) -> None:
        address = address.replace("/?", f"/{page}?")
        if printing:
            click.echo(address)
            inform("cli.start.running" if running else "cli.start.serving")
        if browser:
            instance.browse(address).join(_BROWSER_SECONDS if running else 0)

    with instance.claim() as running:
        if running:
            announce(running)
        else:
            from estante.web.home.app import serve_shelf

            serve_shelf(folder, instance, announce, workers)


@command()
@_folder
@flag("--remove")
def shortcut(folder: Path | None, remove: bool) -> None:
    from estante.web.home.instance import default_folder
    from estante.web.home.shortcuts import make_shortcuts, remove_shortcuts

    if remove:
        say("cli.shortcut.removed", paths=remove_shortcuts() or Message("cli.shortcut.none"))
    else:
        say("cli.shortcut.made", paths=make_shortcuts(folder or default_folder()))
