"""The manual's examples run, and the manual covers the product."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

import estante
from estante.cli import cli
from tools.compile_messages import sections

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```$', re.DOTALL | re.MULTILINE)


def path_of(page):
    return page.relative_to(ROOT).as_posix()


def commands(group=cli, path=()):
    context = click.Context(group)
    for name in group.list_commands(context):
        command = group.get_command(context, name)
        yield (*path, name), command
        if isinstance(command, click.Group):
            yield from commands(command, (*path, name))


@pytest.mark.parametrize(
    "page",
    [p for p in PAGES if re.search("```(sh|python)", p.read_text("utf-8"))],
    ids=path_of,
)
def test_examples_run(page, run, tmp_path, monkeypatch):
    """Each page starts in a folder with the demo's files. Blocks marked `console` are not run."""
    monkeypatch.chdir(estante.write_demo(tmp_path))
    names = {}
    for kind, title, body in BLOCK.findall(page.read_text("utf-8")):
        if title:
            Path(title).write_text(body, "utf-8")
        elif kind == "python":
            exec(body, names)
        elif kind == "sh":
            for line in body.replace("\\\n", " ").splitlines():
                if words := shlex.split(line, comments=True):
                    assert words[0] == "estante"
                    run(*words[1:])


@pytest.mark.parametrize("page", PAGES, ids=path_of)
def test_links_lead_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)#]+)", BLOCK.sub("", page.read_text("utf-8"))):
        assert (page.parent / target).exists(), target


def test_the_readme_lists_every_page():
    readme = PAGES[0].read_text("utf-8")
    assert [path for path in map(path_of, PAGES[1:]) if f"({path})" not in readme] == []


@pytest.mark.parametrize(
    "page", [ROOT / "docs/inicio.md", ROOT / "docs/web.md", *sorted(ROOT.glob("docs/page/*.md"))], ids=path_of
)
def test_the_pages_guides_name_real_buttons(page):
    """What they put in bold begins one of the interface's phrases."""
    locale = "pt" if page.name == "inicio.md" else "en"
    entries = [entry for section in sections("pt").values() for entry in section if entry.id]
    said = [entry.string if locale == "pt" else entry.id for entry in entries]
    phrases = [(each if isinstance(each, str) else each[0]).casefold() for each in said]
    bold = re.findall(r"\*\*(\w.*?)\*\*", page.read_text("utf-8"))
    assert bold
    assert [x for x in bold if not any(phrase.startswith(x.casefold()) for phrase in phrases)] == []


def test_every_picture_is_small_and_shown():
    shown = {
        (page.parent / target).resolve()
        for page in PAGES
        for target in re.findall(r"\]\((\S+\.png)\)", page.read_text("utf-8"))
    }
    assert shown == set(ROOT.glob("docs/images/**/*.png"))
    assert [each.name for each in shown if each.stat().st_size >= 100_000] == []


def test_the_site_builds_with_every_link_and_anchor(tmp_path):
    subprocess.run([sys.executable, "-m", "tools.build_site", tmp_path], cwd=ROOT, check=True)
    assert 'href="docs/inicio.html"' in (tmp_path / "index.html").read_text("utf-8")


def test_every_command_is_in_the_manual():
    manual = "".join(page.read_text("utf-8") for page in PAGES)
    for path, command in commands():
        assert command.hidden or f"estante {' '.join(path)}" in manual, path


def test_every_public_name_resolves_and_is_documented():
    assert [name for name in estante.__all__ if not getattr(estante, name).__doc__] == []


def test_help_imports_no_heavy_library():
    script = (
        "import sys; from estante.cli import cli; cli(['--help'], standalone_mode=False); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"numpy", "spacy", "arro3", "sklearn", "fastapi", "rich"}.isdisjoint(loaded)


def test_the_architecture_page_names_what_is_there():
    page = (ROOT / "docs/architecture.md").read_text("utf-8")
    named = re.findall(r"`(?!tests|tools)(\w+/[\w/]+\.py)(?::(\w+))?`", page)
    assert len(named) > 40
    for path, name in named:
        source = (ROOT / "src/estante" / path).read_text("utf-8")
        assert not name or re.search(rf"^(?:def |class )?{name}\b", source, re.MULTILINE), name
