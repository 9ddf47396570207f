"""A query among the options, and the options that choose documents."""

import re
from collections.abc import Sequence
from functools import wraps
from typing import Any

import click

import estante
from estante.api.messages import Message
from estante.cli.options import Callback
from estante.cli.wording import Command, option


class Querying(Command):
    """A command whose words may start with a dash, even ``-hotel``, or be ``--`` alone."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.help_option_names, ctx.ignore_unknown_options = ["--help"], True
        end = args.index("--") if "--" in args else len(args)
        before, after = ["--help" if word == "-h" else word for word in args[:end]], args[end:]
        if after == ["--"] or "--collection" in after[:-1]:
            after[0] = "-- "  # it is the query or stands before it, and does not end the options
        return super().parse_args(ctx, before + after)


def refuse_options(words: Sequence[str]) -> None:
    """Beside other words, one like ``--expnd`` is a mistyped option and not text."""
    for word in filter(re.compile("--[a-z][a-z-]*(=.*)?").fullmatch, words):
        raise click.NoSuchOption(word)


def spelling(callback: Callback) -> Callback:
    """Give a command --date-order and --decimal, gathered in its `spelling` argument."""

    @option("--date-order", type=click.Choice(["dmy", "mdy", "ymd"], False))
    @option("--decimal", type=click.Choice(["comma", "point"], False))
    @wraps(callback)
    def gathered(date_order: str | None, decimal: str | None, **given: Any) -> Any:
        return callback(spelling=estante.Spelling(date_order, decimal), **given)

    return gathered


def conditions(callback: Callback) -> Callback:
    """Give a command --where, as a mapping, and `spelling`."""

    def parsed(ctx: click.Context, param: click.Parameter, given: tuple[str, ...]) -> dict[str, list[str]]:
        try:
            return estante.parse_where(given) if given else {}
        except estante.EstanteError as error:
            raise click.BadParameter(Message("cli.bad-where", **error.message.values)) from error

    return option("--where", metavar="KEY=VALUE", multiple=True, callback=parsed)(spelling(callback))


def filters(callback: Callback) -> Callback:
    """Give a command --category, `conditions`, --entity and --in-language, gathered in `within`."""

    @option("--category", metavar="NAME")
    @conditions
    @option("--entity", metavar="NAME")
    @option("--in-language", metavar="CODE")
    @wraps(callback)
    def gathered(**given: Any) -> Any:
        chosen = [given.pop(name) for name in ("category", "where", "entity", "in_language", "spelling")]
        return callback(within=estante.Filters(*chosen), **given)

    return gathered
