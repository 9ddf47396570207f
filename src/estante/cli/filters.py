"""What `search` and `concordance` share: the options that choose documents."""

from functools import wraps
from typing import Any

import click

from estante.cli.options import Command


def filters(command: Command) -> Command:
    """Give a command --category, --where and --entity, gathered in its `within` argument."""

    @click.option("--category", metavar="NAME", help="Only the documents in this category.")
    @click.option("--where", metavar="KEY=VALUE", multiple=True, help="Only those with this metadata.")
    @click.option("--entity", metavar="NAME", help="Only those that mention this name, in any variant.")
    @wraps(command)
    def gathered(category: str | None, where: tuple[str, ...], entity: str | None, **given: Any) -> Any:
        from estante.api.search_options import Filters

        values: dict[str, list[str]] = {}
        for pair in where:
            key, sign, value = pair.partition("=")
            if not sign:
                raise click.BadParameter(
                    f"write KEY=VALUE, such as ano=2020, not {pair!r}.", param_hint="--where"
                )
            values.setdefault(key.strip(), []).append(value)
        return command(within=Filters(category, values, entity), **given)

    return gathered


def counted(count: int, noun: str) -> str:
    """``1 document``, ``1,200 documents``."""
    return f"{count:,} {noun}{'s' * (count != 1)}"
