"""Click's commands and parameters, with their words taken from the catalogue when they are shown.

``help.thesaurus.show`` is a command's help, and ``help.thesaurus.show.--top`` an option's. Where that is
missing, ``help.thesaurus.--top`` serves the whole group, and ``help.--top`` every command.
"""

import gettext
import os
import re
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any

import click

from estante.api.messages import DOMAIN, FOLDER, SOURCE_LOCALE, Message, is_code, speaking


@contextmanager
def in_locale(locale: str) -> Iterator[None]:
    """Have Estante and Click speak `locale`. Click asks gettext's default domain, which reads LANGUAGE."""
    with ExitStack() as stack:
        stack.enter_context(speaking(locale))
        if locale != SOURCE_LOCALE:
            gettext.bindtextdomain(DOMAIN, FOLDER)
            stack.callback(gettext.textdomain, gettext.textdomain())
            gettext.textdomain(DOMAIN)
            if gettext.find(DOMAIN, FOLDER) != gettext.find(DOMAIN, FOLDER, [locale]):
                stack.enter_context(variable("LANGUAGE", locale))
        yield


@contextmanager
def variable(name: str, value: str) -> Iterator[None]:
    """Set an environment variable inside the block."""
    before, os.environ[name] = os.environ.get(name), value
    try:
        yield
    finally:
        del os.environ[name]
        os.environ.update({} if before is None else {name: before})


def word_for(kind: str, name: str) -> str:
    """What people call a name that programs read in English, such as a relation; without words, the name."""
    code = f"cli.{kind}.{re.sub('[ _]', '-', name.lower())}"
    return Message(code) if is_code(code) else name


def _placeholders(text: str) -> str:
    return re.sub("[A-Z]{2,}(?: RANGE)?", lambda word: word_for("placeholder", word[0]), text)


class Command(click.Command):
    #: The code of its group.
    within = "help"

    @property
    def code(self) -> str:
        return f"{self.within}.{self.name}"

    def code_of(self, option: click.Parameter) -> str | None:
        """The code of an option's help: the command's own, else its group's, else the shared one."""
        return next(
            filter(is_code, (f"{at}.{option.opts[0]}" for at in (self.code, self.within, "help"))), None
        )

    def collect_usage_pieces(self, ctx: click.Context) -> list[str]:
        return list(map(_placeholders, super().collect_usage_pieces(ctx)))

    def get_short_help_str(self, limit: int = 45) -> str:
        self.help = Message(self.code)
        return super().get_short_help_str(limit)

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # A paragraph of several lines is a table, which \b keeps Click from wrapping.
        self.help = "\n\n".join("\b\n" * ("\n" in part) + part for part in Message(self.code).split("\n\n"))
        self.epilog = Message(code) if is_code(code := f"{self.code}.epilog") else None
        for option in self.params:
            if isinstance(option, click.Option) and (found := self.code_of(option)):
                option.help = Message(found)
        super().format_help(ctx, formatter)


class Group(Command, click.Group):
    command_class = Command

    def add_command(self, cmd: Any, name: str | None = None) -> None:
        cmd.within = self.code
        super().add_command(cmd, name)


class _Parameter(click.Parameter):
    def make_metavar(self, *context: Any, **how: Any) -> str:
        return _placeholders(super().make_metavar(*context, **how))


class _Option(_Parameter, click.Option): ...


class _Argument(_Parameter, click.Argument): ...


command = partial(click.command, cls=Command)
option = partial(click.option, cls=_Option)
argument = partial(click.argument, cls=_Argument)
flag = partial(option, is_flag=True)
#: An option whose help shows its default.
setting = partial(option, show_default=True)
