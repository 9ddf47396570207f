"""Reports as one self-contained HTML page: no script, and nothing fetched when it is opened.

A report's template lies in its package's ``templates`` folder and begins ``{% extends "base.html" %}``.
It fills the blocks ``title``, ``lead``, ``content`` and, for rules of its own, ``style``. Values are escaped.
"""

from functools import cache
from os import PathLike
from typing import TYPE_CHECKING, Any

from estante.formats.output import text_output

if TYPE_CHECKING:
    from jinja2 import Environment


def render_page(package: str, template: str, /, **values: Any) -> str:
    """Fill `template` of `package` with `values`. Numbers have the filters ``percent`` and ``thousands``."""
    return _environment(package).get_template(template).render(values)


def write_page(path: str | PathLike[str], package: str, template: str, /, **values: Any) -> None:
    """Write the page that `render_page` gives, whole or not at all."""
    page = render_page(package, template, **values)
    with text_output(path) as stream:
        stream.write(page)


@cache
def _environment(package: str) -> "Environment":
    from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

    environment = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("estante.reports")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = lambda share, digits=1: f"{share:.{digits}%}"
    environment.filters["thousands"] = lambda number: f"{number:,}"
    return environment
