"""Reports as one self-contained HTML page: no script, and nothing fetched when it is opened.

A report's template lies in its package's ``templates`` folder and begins ``{% extends "base.html" %}``.
It fills the blocks ``title``, ``lead``, ``content`` and, for rules of its own, ``style``. Values are escaped.
``t("code", name=value)`` gives a message, and the filters ``percent``, ``thousands`` and ``decimals`` a
number, all in the locale in force.
"""

from functools import cache
from os import PathLike
from typing import TYPE_CHECKING, Any

from estante.formats.output import text_output
from estante.messages import Message, current_locale, format_number

if TYPE_CHECKING:
    from jinja2 import Environment


def render_page(package: str, template: str, /, **values: Any) -> str:
    """Fill `template` of `package` with `values`."""
    return _environment(package).get_template(template).render(values, locale=current_locale())


def write_page(path: str | PathLike[str], package: str, template: str, /, **values: Any) -> None:
    """Write the page that `render_page` gives, whole or not at all."""
    page = render_page(package, template, **values)
    with text_output(path) as stream:
        stream.write(page)


@cache
def _environment(package: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined, pass_context

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("estante.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # The optimiser would work out a filter on a constant once, in the locale of the first page.
        optimized=False,
        finalize=pass_context(lambda _, value: value.translated() if isinstance(value, Message) else value),
    )
    environment.globals["t"] = Message
    environment.filters["percent"] = lambda share, digits=1: format_number(share, f".{digits}%")
    environment.filters["decimals"] = lambda number, digits=2: format_number(number, f".{digits}f")
    environment.filters["thousands"] = format_number
    return environment
