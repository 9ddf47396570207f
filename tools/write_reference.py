"""Write docs/reference.md from the docstrings of all that `import estante` offers.

make reference
"""

import ast
import inspect
import re
import textwrap
from pathlib import Path

import estante

PAGE = Path(__file__).resolve().parents[1] / "docs" / "reference.md"
LEAD = """# Python reference

Everything here is `estante.NAME`. The page is made from the docstrings by `make reference`; each job's own
page shows the calls at work. `StrPath` is a string or a `pathlib.Path`.
"""
#: Each job, and words by which its modules are known. The first that fits takes a name.
JOBS = {
    "Errors and messages": "errors messages",
    "Reports and frames": "reports frames table_writers",
    "HAREM": "harem",
    "Judging": "judging",
    "Thesaurus": "thesaurus document_terms",
    "Search and concordance": "search hits filters concordance api.results facets",
    "Names": "entities names name_",
    "Languages, parsing and discourse": "discourse language models collection.table",
    "Copies": "duplicates",
    "Tables and the final report": "tabulat columns final_report",
    "Evaluating": "evaluation experiments audit",
    "Discovering": "discovery clusterer",
    "Sorting": "categorize estimator review label scheme categories demo",
    "Collections": "estante",
}


def job_of(thing):
    module = thing.__module__
    return next(job for job, words in JOBS.items() if any(word in module for word in words.split()))


def definition(thing):
    """Its syntax tree and its lines."""
    source = textwrap.dedent(inspect.getsource(thing))
    return ast.parse(source).body[0], source.splitlines()


def signature(function, name=None):
    arguments = re.sub(r"^(self|cls)(, |$)", "", ast.unparse(function.args))
    returns = "" if name or function.returns is None else f" -> {ast.unparse(function.returns)}"
    return unquoted(f"{name or function.name}({arguments}){returns}")


def unquoted(code):
    return re.sub(r"(: |-> )'([^']+)'", r"\1\2", code).replace("str | PathLike[str]", "StrPath")


def prose(node):
    return re.sub(r"``(.+?)``", r"`\1`", ast.get_docstring(node) or "")


def members(node, lines):
    """A line for each public field, property and method."""
    for member in node.body:
        if isinstance(member, ast.AnnAssign) and not member.target.id.startswith("_"):
            before = "\n".join(lines[: member.lineno - 1]) + "\n"
            comment = re.search(r"(?: *#: .*\n)*\Z", before)[0].replace("#: ", "").replace("``", "`")
            yield unquoted(ast.unparse(member)), comment
        elif isinstance(member, ast.FunctionDef) and not member.name.startswith("_"):
            is_property = any("property" in ast.unparse(each) for each in member.decorator_list)
            shown = (
                unquoted(f"{member.name}: {ast.unparse(member.returns)}")
                if is_property
                else signature(member)
            )
            yield shown, prose(member)


def entry(name, thing):
    node, lines = definition(thing)
    if isinstance(node, ast.FunctionDef):
        return f"### {name}\n\n`{signature(node)}`\n\n{prose(node)}\n"
    made = [f"`{signature(each, name)}`\n\n" for each in node.body if getattr(each, "name", "") == "__init__"]
    listed = [
        f"- `{code}`" + (f" — {' '.join(words.split())}" if words.strip() else "") + "\n"
        for code, words in members(node, lines)
    ]
    return f"### {name}\n\n{''.join(made)}{prose(node)}\n" + "\n" * bool(listed) + "".join(listed)


def reference():
    things = {name: getattr(estante, name) for name in estante.__all__}
    index, sections = ["| job | calls |", "|---|---|"], []
    for job in reversed(JOBS):
        names = sorted((x for x in things if job_of(things[x]) == job), key=lambda x: (x[0].isupper(), x))
        calls = ", ".join(f"`{name}`" for name in names if name[0].islower())
        index.append(f"| [{job}](#{job.lower().replace(',', '').replace(' ', '-')}) | {calls} |")
        sections += [f"## {job}\n", *(entry(name, things[name]) for name in names)]
    return "\n".join([LEAD, *index, "", *sections])


if __name__ == "__main__":
    PAGE.write_text(reference(), "utf-8", newline="\n")
