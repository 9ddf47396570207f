"""The view of a document's chains and tree, which the page and `--format html` share.

Python gives the markup and the whole document's data. The script shows a part at a time, so that a chain can
be followed through a long text with no request.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from importlib.resources import files
from typing import TYPE_CHECKING, Any

from estante.discourse.analysis import Discourse
from estante.discourse.view.data import chain_data, tree_data
from estante.discourse.view.words import key_to_tree, script_words
from estante.formats.pages import page_starts
from estante.messages import current_locale
from estante.reports.maps import script_source
from estante.reports.report import report_templates

if TYPE_CHECKING:
    from jinja2 import Environment

_PANES = {"chains": chain_data, "tree": tree_data}
#: They make one module, as a file that stands alone can import nothing.
_SCRIPTS = ("view.js", "chains.js", "tree.js")


def view_markup(analysis: Discourse, pane: str, start: int = 0) -> str:
    """The HTML of the pane ``chains`` or ``tree``, which opens at the character `start`."""
    return _templates().get_template("view.html").render(_values(analysis, [pane], start))


def view_page(analyses: Iterable[Discourse]) -> Iterator[str]:
    """One page that needs no other file, piece by piece. Its policy lets only its own script run."""
    script = view_script()
    digest = script_source(script)
    views = (_values(analysis, list(_PANES)) for analysis in analyses)
    page = _templates().get_template("views.html")
    return page.generate(
        views=views, script=script, digest=digest, style=view_style(), locale=current_locale()
    )


@cache
def view_script() -> str:
    return "\n".join((files(__name__) / name).read_text("utf-8") for name in _SCRIPTS)


@cache
def view_style() -> str:
    return (files(__name__) / "view.css").read_text("utf-8")


def _values(analysis: Discourse, panes: Sequence[str], start: int = 0) -> dict[str, Any]:
    data: dict[str, Any] = {pane: _PANES[pane](analysis) for pane in panes}
    data |= {"text": analysis.text, "pages": page_starts(analysis.text), "words": script_words()}
    encoded = json.dumps(data, ensure_ascii=False, separators=(",", ":"))
    return {"id": analysis.id, "panes": panes, "start": start, "data": encoded, "key": key_to_tree()}


@cache
def _templates() -> "Environment":
    from jinja2 import ChoiceLoader, PackageLoader

    loaders = [PackageLoader("estante.discourse"), PackageLoader("estante.reports")]
    return report_templates().overlay(loader=ChoiceLoader(loaders))
