"""The catalogue is whole, and is all that the code says."""

import ast
import pickle
import re
from functools import cache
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
#: What takes a code, and the code's place among its arguments.
CODE_AT = dict.fromkeys(["Message", "EstanteError", "UnknownNameError", "warn", "inform", "track"], 0)
CODE_AT |= {"InputError": 1, "ColumnError": 1}
CODE_AT |= dict.fromkeys(["BusyError", "DamagedError", "FetchError", "TooSmallError", "WorkersLostError"], 0)
#: The families of codes whose f-string has only a section for a stem, and so would cover all of it.
UNSTEMMED = [
    r"cli\.(alignment|placeholder|reason|relation|role)\..*",
    r"evaluation\..*-by",
    r"tabulation\.(more|fewer)",
]


@cache
def nodes():
    """Every node of the source, with its file."""
    trees = {path.relative_to(SOURCE): ast.parse(path.read_bytes()) for path in SOURCE.rglob("*.py")}
    return [(path, node) for path, tree in trees.items() for node in ast.walk(tree)]


def patterns(node):
    """A regular expression for each string that an expression spells out; an f-string's places take any."""
    match node:
        case ast.Constant(str(text)):
            return [re.escape(text)]
        case ast.JoinedStr(parts):
            return ["".join(re.escape(x.value) if isinstance(x, ast.Constant) else ".*" for x in parts)]
        case ast.IfExp(_, one, other):
            return patterns(one) + patterns(other)
        case ast.BoolOp(_, values):
            return [pattern for value in values for pattern in patterns(value)]
        case ast.BinOp(left, ast.Add(), right) if patterns(left) or patterns(right):
            return [a + b for a in patterns(left) or [".*"] for b in patterns(right) or [".*"]]
    return []


def unknown_codes(call):
    """What a call spells out where a code belongs, and the catalogue lacks."""
    at = CODE_AT.get(getattr(call.func, "id", None))
    given = [each.value for each in call.keywords if each.arg == "doing"]
    given += [] if at is None else call.args[at : at + 1]
    return [
        ast.unparse(x)
        for x in given
        if not all(any(map(re.compile(p).fullmatch, CODES)) for p in patterns(x))
    ]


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
    for path, call in nodes():
        if isinstance(call, ast.Call) and getattr(call.func, "id", "") in CODE_AT.keys() - {
            "UnknownNameError"
        }:
            codes = [x.value for x in call.args if isinstance(x, ast.Constant) and x.value in CODES]
            given = {keyword.arg for keyword in call.keywords}
            if codes and None not in given:
                assert places(CODES[codes[0]].id) <= given, f"{path}:{call.lineno}"


def test_the_source_gives_only_codes_of_the_catalogue():
    calls = ((path, node) for path, node in nodes() if isinstance(node, ast.Call))
    assert [f"{path}:{call.lineno}: {code}" for path, call in calls for code in unknown_codes(call)] == []


@pytest.mark.parametrize(
    "call",
    [
        'EstanteError("The file is empty.")',
        'InputError("formats.empty", "is empty")',
        'Message("formats.empty" if empty else "formats.no-such-code")',
        'warn(f"{n} files were skipped")',
        'inform("Reading " + name)',
        'track("Reading", 3)',
        'layers.map(count, doing="Counting")',
    ],
)
def test_words_in_a_codes_place_are_noticed(call):
    assert unknown_codes(ast.parse(call, mode="eval").body)


def test_a_code_that_reaches_its_message_by_a_variable_is_in_the_catalogue():
    sections_used = "|".join({code.partition(".")[0] for code in CODES})
    like_a_code = re.compile(rf"(?:{sections_used})\.[a-z.]+-[a-z.-]*[a-z]")
    texts = {
        node.value for _, node in nodes() if isinstance(node, ast.Constant) and isinstance(node.value, str)
    }
    assert set(filter(like_a_code.fullmatch, texts)) - CODES.keys() == set()


def test_every_entry_is_used():
    """It is enough that an f-string or a template could make it. Help and the page have exact tests."""
    written = {node.value for _, node in nodes() if isinstance(node, ast.Constant)}
    made = {pattern for _, node in nodes() if isinstance(node, ast.JoinedStr) for pattern in patterns(node)}
    for template in SOURCE.glob("*/templates/*"):
        found = re.findall(r"""["']([\w.-]+)["']( ~)?""", template.read_text("utf-8"))
        written.update(text for text, _ in found)
        made.update(re.escape(stem) + ".*" for stem, joined in found if joined)
    stemmed = [pattern for pattern in made if re.match(r"[a-z]+\\\.[a-z]", pattern)]
    family = re.compile("|".join([*stemmed, *UNSTEMMED]))
    codes = {code.removesuffix(FOR_THE_PAGE) for code in CODES if not code.startswith(("help.", "web."))}
    assert sorted(code for code in codes - written if not family.fullmatch(code)) == []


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
