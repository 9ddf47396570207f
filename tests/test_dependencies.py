"""pyproject.toml declares the libraries that the source imports, and no others; and `api` holds no SQL."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SOURCE = ROOT / "src" / "estante"
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
EXTRAS = {name: listed for name, listed in PROJECT["optional-dependencies"].items() if name != "dev"}
REQUIREMENTS = [*PROJECT["dependencies"], *(each for listed in EXTRAS.values() for each in listed)]
#: Starlette imports it to read an upload, but leaves it to its users to install.
LOADED_BY_OTHERS = {"python-multipart"}
SQL = re.compile(
    r"\b(SELECT .*FROM|INSERT .*INTO|UPDATE .*SET|DELETE FROM|(CREATE|DROP|ALTER) .*TABLE|PRAGMA)\b",
    re.DOTALL,
)


def nodes(folder):
    return ((path, node) for path in folder.rglob("*.py") for node in ast.walk(ast.parse(path.read_bytes())))


def canonical(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def test_what_is_imported_is_what_is_declared():
    modules = set()
    for _, node in nodes(SOURCE):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and not node.level:
            modules.add(node.module)
    libraries = {name.partition(".")[0] for name in modules} - {*sys.stdlib_module_names, "estante"}
    installed = packages_distributions()
    providers = [set(map(canonical, installed.get(name, [name]))) for name in libraries]  # arro3 has two
    declared = set(map(canonical, REQUIREMENTS))
    assert [each for each in providers if not each & declared] == []
    assert declared - set().union(*providers) == LOADED_BY_OTHERS


def test_every_dependency_has_a_lower_bound():
    assert [each for each in REQUIREMENTS if ">=" not in each] == []


def test_the_api_holds_no_sql():
    def holding(folder):
        texts = (
            (path, node) for path, node in nodes(folder) if isinstance(node, ast.Constant | ast.JoinedStr)
        )
        return {path.name for path, node in texts if SQL.search(ast.unparse(node))}

    assert holding(SOURCE / "collection"), "the pattern should know SQL when it sees it"
    assert holding(SOURCE / "api") == set()
