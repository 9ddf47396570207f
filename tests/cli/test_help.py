"""Every command and option has help in the catalogue, and the catalogue has no other help."""

import re
import subprocess
import sys
from pathlib import Path

import click
import pytest

import estante.cli
from estante.api.export import TABLES
from estante.cli import cli
from estante.experiments.studies import STUDIES
from estante.messages import SOURCE_LOCALE, locales
from tools.compile_messages import sections

TRANSLATED = [locale for locale in locales() if locale != SOURCE_LOCALE]


def commands(group=cli):
    yield group
    for name in group.list_commands(None) if isinstance(group, click.Group) else ():
        yield from commands(group.get_command(None, name))


def entries(locale, section):
    """Those of a section and of its parts, such as ``help.thesaurus``."""
    parts = (part for name, part in sections(locale).items() if name.partition(".")[0] == section)
    return {entry.context: entry for part in parts for entry in part if entry.id}


@pytest.mark.parametrize("locale", TRANSLATED)
def test_help_is_whole_and_none_is_orphaned(locale):
    written, used = entries(locale, "help"), set()
    for command in commands():
        used |= {command.code} | {f"{command.code}.epilog"} & set(written)
        options = [each for each in command.params if isinstance(each, click.Option)]
        assert [each.opts for each in options if not command.code_of(each)] == [], command.code
        used |= set(map(command.code_of, options))
    assert used == set(written)
    assert [code for code, entry in written.items() if entry.string in ("", entry.id)] == []


@pytest.mark.parametrize("locale", TRANSLATED)
def test_a_translation_keeps_the_options_and_the_columns(locale):
    def shape(words):
        return set(re.findall("--[a-z-]+", str(words))), str(words).count(" | ")

    for code, entry in (entries(locale, "help") | entries(locale, "cli")).items():
        assert shape(entry.string) == shape(entry.id), code


def test_the_source_holds_no_help():
    assert [command.name for command in commands() if command.callback and command.callback.__doc__] == []
    sources = Path(estante.cli.__file__).parent.glob("*.py")
    assert [path.name for path in sources if re.search(r"\b(help|epilog)=", path.read_text("utf-8"))] == []


@pytest.mark.parametrize(
    ("name", "parameter", "registry"), [("export", "what", TABLES), ("experiment", "study", STUDIES)]
)
def test_choices_that_are_spelt_out_are_their_registrys(name, parameter, registry):
    """These registries import NumPy, which help should not wait for."""
    (found,) = (each for each in cli.get_command(None, name).params if each.name == parameter)
    assert list(found.type.choices) == list(registry)


def test_no_commands_help_imports_a_heavy_library():
    script = """
import sys
from estante.cli import cli
for name in cli.list_commands(None):
    for sub in getattr(cli.get_command(None, name), "commands", [None]):
        cli([*filter(None, [name, sub]), "--help"], standalone_mode=False)
sys.exit(sorted({"numpy", "spacy", "arro3", "sklearn", "fastapi", "rich"} & set(sys.modules)) or 0)
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8")
    assert (done.returncode, done.stderr) == (0, "")
