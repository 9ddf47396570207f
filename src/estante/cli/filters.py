"""What `search` and `concordance` share: a query among the options, and the options that choose documents."""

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


def filters(callback: Callback) -> Callback:
    """Give a command --category, --where, --entity and --in-language, gathered in its `within` argument."""

    @option("--category", metavar="NAME")
    @option("--where", metavar="KEY=VALUE", multiple=True)
    @option("--entity", metavar="NAME")
    @option("--in-language", metavar="CODE")
    @wraps(callback)
    def gathered(
        category: str | None,
        where: tuple[str, ...],
        entity: str | None,
        in_language: str | None,
        **given: Any,
    ) -> Any:
        values: dict[str, list[str]] = {}
        for pair in where:
            key, sign, value = pair.partition("=")
            if not sign:
                raise click.BadParameter(Message("cli.bad-where", given=pair), param_hint="--where")
            values.setdefault(key.strip(), []).append(value)
        return callback(within=estante.Filters(category, values, entity, in_language), **given)

    return gathered
