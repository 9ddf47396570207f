from contextlib import suppress

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from estante.categorize.categories import Category, as_categories, parse_categories, read_categories
from estante.errors import InputError

EXPECTED = [Category("Saúde", ("vacina", "posto médico")), Category("Ciência, Arte")]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("clean.txt", "Saúde: vacina, posto médico\nCiência, Arte\n"),
        ("spacing.txt", "\r\n  Saúde : vacina;  posto\xa0médico;\r\n\r\nCiência, Arte:\r\n"),
        ("tabs.txt", "Categoria\tPalavras\nSaúde\tvacina\tposto médico\nCiência, Arte\t\n"),
        ("bullets.txt", "Minhas categorias:\n• Saúde: vacina, posto médico\n- Ciência, Arte\n"),
        ("numbers.txt", "# rascunho\n1. Saúde – vacina, posto médico\n2) Ciência, Arte\n"),
        ("listed.txt", "Saúde:\n  - vacina\n  - posto médico\nCiência, Arte\n"),
        ("brazil.csv", "Lista;\n\nCategoria;Palavras-chave\nSaúde;vacina, posto médico\nCiência, Arte;\n"),
        ("bare.csv", 'Saúde,vacina,posto médico\n"Ciência, Arte"\n'),
        ("reordered.tsv", "nº\tpalavras\tnome\n1\tvacina, posto médico\tSaúde\n2\t\tCiência, Arte\n"),
        ("object.json", '{"Saúde": ["vacina", "posto médico"], "Ciência, Arte": null}'),
    ],
)
def test_categories_as_people_write_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode("cp1252"))
    assert read_categories(tmp_path / name) == EXPECTED


def test_a_spreadsheet_of_two_columns(tmp_path):
    book = openpyxl.Workbook()
    for row in [["Categoria", "Exemplos"], ["Saúde", "vacina\nposto médico"], [], ["Ciência, Arte"]]:
        book.active.append(row)
    book.save(tmp_path / "a.xlsx")
    assert as_categories(tmp_path / "a.xlsx") == EXPECTED


@pytest.mark.parametrize(
    "value",
    [
        {"Saúde": "vacina, posto médico", "Ciência, Arte": []},
        ["Saúde: vacina, posto médico", "Ciência, Arte"],
        EXPECTED,
    ],
)
def test_categories_from_python_values(value):
    assert as_categories(value) == EXPECTED


def test_names_come_back_as_typed():
    names = ["Categoria A", "SAU\u0301DE", "=Soma", "+18", "C#", "010.1 Normas", "Rio - Niterói"]
    assert [category.name for category in parse_categories("\n".join(names))] == names


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no category"),
        ("Saúde, Arte, Esporte", "only one category"),
        ("Saúde\n\nArte\nSAUDE: x", "line 4: the category 'SAUDE' is repeated: 'Saúde' is already on line 1"),
        ("Arte\n: vacina", "line 2: a category has no name"),
        pytest.param("\n".join(f"c{n}" for n in range(2001)), "more than 2,000", id="too-many"),
    ],
)
def test_a_bad_list_names_the_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_categories(text)


@given(st.text() | st.text("aBé1:;,.-•# \t\n\r"))
def test_any_text_gives_categories_or_a_message(text):
    with suppress(InputError):
        categories = parse_categories(text)
        assert len(categories) >= 2
        assert all(category.name and all(category.words) for category in categories)


WORDS = st.from_regex(r"[a-zé]{1,6}( [a-z]{1,6})?", fullmatch=True)


@given(
    st.dictionaries(st.from_regex(r"X[a-z]{1,6}", fullmatch=True), st.lists(WORDS, unique=True), min_size=2)
)
def test_a_written_list_is_read_back(written):
    text = "\n".join(f"{name}: {', '.join(words)}" for name, words in written.items())
    assert {category.name: list(category.words) for category in parse_categories(text)} == written


def test_a_word_file(tmp_path):
    document = docx.Document()
    for line in ["Categorias", "Saúde: vacina, médico", "Esporte"]:
        document.add_paragraph(line)
    document.save(tmp_path / "c.docx")
    assert read_categories(tmp_path / "c.docx") == [
        Category("Saúde", ("vacina", "médico")),
        Category("Esporte"),
    ]


@pytest.mark.parametrize(
    "text",
    [
        pytest.param('"Saúde: vacina, médico"\nEsporte', id="saved-as-text-by-a-spreadsheet"),
        pytest.param("- **Saúde:** vacina, médico\n- **Esporte**", id="markdown-bold"),
        pytest.param("Lista de temas:\n\nSaúde: vacina, médico\nEsporte", id="title"),
    ],
)
def test_wrapping_is_no_part_of_a_name(text):
    assert parse_categories(text) == [Category("Saúde", ("vacina", "médico")), Category("Esporte")]
