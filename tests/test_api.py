"""The public API is closed, documented and as the reference page says."""

import ast
import inspect
import re
import sys

import pytest

import estante
from tools.write_reference import PAGE, definition, members, reference

#: A collection's own parts, and a model's: the architecture's, and no part of the API.
INNER = {"Collection", "Sorter", "Language", "Structure"}


def test_the_reference_page_is_up_to_date():
    assert PAGE.read_text("utf-8") == reference(), "make reference"


@pytest.mark.parametrize("name", sorted(set(estante.__all__) - INNER))
def test_the_types_that_a_call_takes_and_returns_are_exported(name):
    thing = getattr(estante, name)
    node, lines = definition(thing)
    assert ast.get_docstring(node)
    shown = [ast.unparse(node.args), ast.unparse(node.returns)] if inspect.isfunction(thing) else []
    shown += [code for code, _ in members(node, lines)] if inspect.isclass(thing) else []
    scope = vars(sys.modules[thing.__module__])
    used = [scope.get(word) for word in re.findall(r"\b[A-Z]\w+", " ".join(shown))]
    ours = {each.__name__ for each in used if inspect.isclass(each) and each.__module__.startswith("estante")}
    assert ours <= set(estante.__all__)
