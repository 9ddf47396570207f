"""Running a command line on the working folder's collection."""

import shlex
import sys
from pathlib import Path

from click.testing import CliRunner

from estante import cli


def run_as_main(line: str) -> None:
    """As the `estante` script does, in a process that then ends."""
    sys.argv = ["estante", *_arguments(line)]
    cli.main()


def attempt(line: str) -> tuple[int, str]:
    """In this process: the exit status, and what was printed."""
    result = CliRunner().invoke(cli.cli, _arguments(line), catch_exceptions=False)
    return result.exit_code, result.output if result.exit_code else result.stdout


def run_here(*lines: str) -> None:
    for line in lines:
        status, said = attempt(line)
        if status:
            raise RuntimeError(f"{line}: {said}")


def _arguments(line: str) -> list[str]:
    """The path is absolute, since what is cached of one collection must not serve for another."""
    return [str(Path(word).resolve()) if word == "collection" else word for word in shlex.split(line)]
