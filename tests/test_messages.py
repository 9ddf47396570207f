"""The catalogue is whole, and is all that the code says."""

import ast
import pickle
import re
from pathlib import Path
from string import Formatter

import pytest

import estante
from estante.errors import InputError
from estante.messages import FOR_THE_PAGE, Message, locales, speaking, user_locale
from tools.compile_messages import compiled, sections

SOURCE = Path(estante.__file__).parent
ENTRIES = [
    (name, entry)
    for locale in locales()
    for name, section in sections(locale).items()
    for entry in section
    if entry.id
]
CODES = {entry.context: entry for _, entry in ENTRIES if entry.context}


def forms(words):
    return [words] if isinstance(words, str) else list(words)


def places(words):
    fields = (field for form in forms(words) for _, field, _, _ in Formatter().parse(form))
    return set(filter(None, fields))


def test_the_compiled_catalogue_is_up_to_date():
    assert [path for path, data in compiled().items() if path.read_bytes() != data] == [], "make messages"


def test_every_entry_is_translated_with_the_same_places():
    for _, entry in ENTRIES:
        assert all(forms(entry.string)) and not entry.fuzzy, entry.id
        assert places(entry.string) == places(entry.id), entry.context


def test_a_code_is_in_its_sections_file():
    assert [entry.context for name, entry in ENTRIES if not (entry.context or name).startswith(name)] == []


def test_the_page_is_never_told_to_use_a_terminal():
    """An entry that only the command can reach is flagged `terminal-only`."""
    terminal = re.compile(r"(?<![\w-])--[a-z]|\bestante [a-z]+")
    for code, entry in CODES.items():
        if not code.startswith(("help.", "cli.")) and "terminal-only" not in entry.flags:
            shown = CODES.get(code + FOR_THE_PAGE, entry)
            assert not terminal.search(" ".join(forms(shown.id) + forms(shown.string))), code
            assert places(shown.id) <= places(entry.id), code


def test_calls_give_a_code_every_value_that_it_needs():
    for path in SOURCE.rglob("*.py"):
        for call in (node for node in ast.walk(ast.parse(path.read_bytes())) if isinstance(node, ast.Call)):
            codes = [
                each.value for each in call.args if isinstance(each, ast.Constant) and each.value in CODES
            ]
            given = {keyword.arg for keyword in call.keywords}
            maker = getattr(call.func, "id", "")
            if (
                codes
                and None not in given
                and maker in ("Message", "EstanteError", "InputError", "warn", "inform")
            ):
                assert places(CODES[codes[0]].id) <= given, f"{path}:{call.lineno}"


def test_a_message_can_be_said_again_in_another_language():
    error = InputError("a.csv", "language.page.count", 3, n=2500, language=Message("language.name.en"))
    copy = pickle.loads(pickle.dumps(error))
    assert (type(copy), copy.code, copy.line) == (InputError, "language.page.count", 3)
    assert str(copy).startswith("a.csv, line 3: 2,500 in English")
    with speaking("pt_BR"):
        assert str(copy).startswith("a.csv, linha 3: 2.500 em inglês")


def test_a_users_braces_stay_text():
    assert "'{0} {x!r}'" in Message("thesaurus.unknown-term", term="{0} {x!r}")


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        ({"LANG": "pt_BR.UTF-8"}, "pt"),
        ({"LANG": "pt_BR.UTF-8", "LC_ALL": "C"}, "en"),
        ({"LANG": "en_US", "LANGUAGE": "gl:pt_PT:en"}, "pt"),
        ({"LANG": "pt_BR", "ESTANTE_LOCALE": "en"}, "en"),
        ({"ESTANTE_LOCALE": "PT-br"}, "pt"),
        ({"LANG": "de_DE"}, "en"),
    ],
)
def test_the_users_locale(monkeypatch, variables, expected):
    for name in ("ESTANTE_LOCALE", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"):
        monkeypatch.setenv(name, variables.get(name, ""))
    assert user_locale() == expected
