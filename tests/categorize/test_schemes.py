"""Schemes with levels, codes and definitions. The samples are model-written, in the manner of real ones."""

import datetime
import json
import logging
from contextlib import suppress

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given, settings
from hypothesis import strategies as st

from estante.categorize.categories import (
    Category,
    Description,
    as_categories,
    describe,
    excluded_text,
    find_category,
    format_categories,
    is_catch_all,
    parse_categories,
    read_categories,
    write_categories,
)
from estante.errors import EstanteError, InputError

TREE = ["Saúde", "Saúde > Hospitais", "Saúde > Outros", "Ensino", "Ensino > Escolas", "Ensino > Outros"]
SKOS = "@prefix s: <http://www.w3.org/2004/02/skos/core#> . @prefix : <urn:x:> .\n"


def paths(scheme):
    return [category.path for category in scheme]


def coded(scheme):
    return [(category.code, len(category.parents)) for category in scheme]


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        if isinstance(content, str):
            (tmp_path / name).write_text(content, "utf-8")
        else:
            book = openpyxl.Workbook()
            for row in content:
                book.active.append(row)
            book.save(tmp_path / name)
        return read_categories(tmp_path / name, **options)

    return read


FORMS = {
    "paths.txt": "Saúde > Hospitais\nEnsino>Escolas\nsaude > Outros\nEnsino\nEnsino › Outros",
    "tabs.txt": "Saúde\n\tHospitais\n\tOutros\nEnsino\n\tEscolas\n\tOutros",
    "one-space.txt": "Saúde\n Hospitais\n Outros\nEnsino\n Escolas\n Outros",
    "bullets.txt": "Saúde\n- Hospitais\n- Outros\nEnsino\n- Escolas\n- Outros",
    "colons.txt": "Saúde:\n  - Hospitais\n  - Outros\nEnsino:\n  - Escolas\n  - Outros",
    "sections.txt": "Saúde:\nHospitais\nOutros\n\nEnsino:\nEscolas\nOutros",
    "title.txt": "Prefeitura\n1. Saúde\n1.1. Hospitais\n1.2. Outros\n2. Ensino\n2.1. Escolas\n2.2. Outros",
    "restarts.txt": "1. Saúde\n   1. Hospitais\n   2. Outros\n2. Ensino\n   1. Escolas\n   2. Outros",
    "roman.txt": "I - Saúde\na) Hospitais;\nb) Outros\nII - Ensino\na) Escolas\nb) Outros",
    "axes.txt": "Eixo 1 – Saúde\n1.1 Hospitais\n1.2 Outros\nEixo 2 – Ensino\n2.1 Escolas\n2.2 Outros",
    "digits.txt": "04 Saúde\n0406 Hospitais\n0411 Outros\n10 Ensino\n1006 Escolas\n1011 Outros",
    "ids.txt": "77 Saúde\n  512 Hospitais\n  9 Outros\n8 Ensino\n  31 Escolas\n  640 Outros",
    "first.md": "# Saúde\n- Hospitais\n- Outros\n# Ensino\n- Escolas\n- Outros",
    "second.md": "# Menu\n## Saúde\n### Hospitais\n### Outros\n## Ensino\n* Escolas\n* Outros",
    "table.md": "| Área | Assunto |\n|---|---|\n| Saúde | Hospitais |\n"
    "| | Outros |\n| Ensino | Escolas |\n| | Outros |",
    "apart.txt": "Assuntos da Câmara Municipal\n\nSaúde\n  Hospitais\n  Outros\nEnsino\n  Escolas\n  Outros",
    "pasted.txt": "Área\tAssunto\nSaúde\tHospitais\nSaúde\tOutros\nEnsino\tEscolas\nEnsino\tOutros",
    "merged.csv": "Plano;\n\nNível 1;Nível 2\nSaúde;Hospitais\n;Outros\n\nEnsino;Escolas\n;Outros",
    "steps.csv": "Assunto,\nSaúde,\n,Hospitais\n,Outros\nEnsino,\n,Escolas\n,Outros",
    "bare.csv": "Saúde,Hospitais\nSaúde,Outros\nEnsino,Escolas\nEnsino,Outros",
    "right.csv": "Categoria,Área\nHospitais,Saúde\nOutros,Saúde\nEscolas,Ensino\nOutros,Ensino",
    "unknown.csv": "Pasta,Assunto,Prazo\nSaúde,Hospitais,5\n"
    "Saúde,Outros,5\nEnsino,Escolas,2\nEnsino,Outros,2",
    "by-name.csv": "Name,Parent\nHospitais,Saúde\n"
    "Saúde,\nOutros,Saúde\nEnsino,\nEscolas,Ensino\nOutros,Ensino",
    "by-id.csv": "id,parent_id,name\n7,3,Hospitais\n"
    "3,0,Saúde\n8,3,Outros\n4,0,Ensino\n9,4,Escolas\n1,4,Outros",
    "depths.csv": "Nível,Nome\n1,Saúde\n2,Hospitais\n2,Outros\n1,Ensino\n2,Escolas\n2,Outros",
    "ranks.csv": "Seção;Divisão;Denominação\nA;;Saúde\n"
    ";01;Hospitais\n;02;Outros\nB;;Ensino\n;05;Escolas\n;06;Outros",
    "codes.csv": "Código;Descrição\n1;Saúde\n2;Ensino\n1.1;Hospitais\n2.1;Escolas\n1.2;Outros\n2.2;Outros",
    "sums.csv": "Tema;Subtema;Qtd\nSaúde;Hospitais;4\n;Outros;1\nEnsino;Escolas;2\n;Outros;1\nTotal;;8",
    "nested.json": json.dumps(
        {"Saúde": {"Hospitais": [], "Outros": None}, "Ensino": {"Escolas": {}, "Outros": ""}}
    ),
    "records.json": json.dumps(
        {
            "categories": [
                {"name": "Saúde", "children": [{"name": "Hospitais"}, {"name": "Outros"}]},
                {"name": "Ensino", "children": ["Escolas", "Outros"]},
            ]
        }
    ),
}


@pytest.mark.parametrize("name", FORMS)
def test_every_form_gives_the_same_tree(read, name):
    scheme = read(name, FORMS[name])
    assert paths(scheme) == TREE
    assert not any(category.words for category in scheme)


def test_decimal_classes_with_notes_below_their_names():
    scheme = parse_categories(
        "000 ADMINISTRAÇÃO\n010 ORGANIZAÇÃO\nIncluem-se os documentos sobre a criação e\n"
        "os estatutos do órgão.\n"
        "011 COMISSÕES\nNota: Quanto às de licitação, classificar no código 031.\n"
        "011.1 ATAS\n011.11 MINUTAS\n020 PESSOAL\n900 DIVERSOS"
    )
    assert coded(scheme) == [
        ("000", 0),
        ("010", 1),
        ("011", 2),
        ("011.1", 3),
        ("011.11", 4),
        ("020", 1),
        ("900", 0),
    ]
    assert scheme[1].definition == "Incluem-se os documentos sobre a criação e os estatutos do órgão."
    assert scheme[2].exclusions == "Quanto às de licitação, classificar no código 031."


def test_short_sentences_are_definitions_between_names_and_categories_in_a_row():
    scheme = parse_categories("1 Gestão\n1.1 Compras\nContratos e obras.\n1.2 Tributos\nImpostos e taxas.")
    assert [category.definition for category in scheme] == ["", "Contratos e obras.", "Impostos e taxas."]
    menu = parse_categories("Conta\n  Esqueci a senha.\n  Quero sair.")
    assert paths(menu) == ["Conta", "Conta > Esqueci a senha.", "Conta > Quero sair."]


def test_lettered_sections_with_listed_notes():
    scheme = parse_categories(
        "A AGRICULTURA\n01 LAVOURAS\n01.1 Temporárias\n01.11-3 Cereais\nEsta classe compreende:\n- o arroz\n"
        "Esta classe não compreende:\n- as sementes\n0111-3/01 Arroz\nB EXTRAÇÃO\n05 CARVÃO, EXCETO TURFA"
    )
    assert [depth for _, depth in coded(scheme)] == [0, 1, 2, 3, 4, 0, 1]
    assert "arroz" in scheme[3].definition
    assert [excluded_text(scheme[at]) for at in (3, 6)] == ["as sementes", "TURFA"]


@pytest.mark.parametrize(
    "codes",
    [
        [f"2.{n}" for n in range(1, 13)],
        sorted(map(str, range(1, 25))),
        [f"{n:03}" for n in range(10, 40)],
        [str(n) for n in range(100, 260, 10)],
    ],
)
def test_codes_that_only_count_do_not_nest(read, codes):
    scheme = read("a.csv", "code,name\n" + "\n".join(f"{code},Tema {code}" for code in codes))
    assert coded(scheme) == [(code, 0) for code in codes]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        pytest.param([2, 2.8, 2.9, 2.1, 2.11], ["2", "2.8", "2.9", "2.10", "2.11"], id="numbers"),
        pytest.param(
            [1, datetime.date(2024, 2, 1), datetime.date(2001, 2, 1), datetime.date(2024, 1, 3)],
            ["1", "1.2", "1.2.1", "1.3"],
            id="dates",
        ),
        pytest.param(["1", "01/jan", "1-Feb", "1,3"], ["1", "1.1", "1.2", "1.3"], id="as-shown"),
        pytest.param([0, 10, 11, 11.1, 100], ["000", "010", "011", "011.1", "100"], id="zeros"),
    ],
)
def test_codes_that_a_spreadsheet_changed(read, cells, expected):
    scheme = read(
        "a.xlsx", [["Código", "Assunto"], *([cell, f"Tema {'abcde'[at]}"] for at, cell in enumerate(cells))]
    )
    assert [category.code for category in scheme] == expected
    assert scheme[1].parents == ("Tema a",)


def test_a_sheet_gives_every_field(read):
    header = ["Área", "Código", "Assunto", "Palavras-chave", "Nota de escopo", "Não inclui"]
    rows = [
        ["Gestão", "1.1", "Órgãos: criação", "autarquia", "Estrutura, exceto cargos.", "Estatais."],
        [None, "1.2", "Compras"],
    ]
    assert read("a.xlsx", [header, *rows]) == [
        Category("Gestão"),
        Category(
            "Órgãos: criação", ("autarquia",), ("Gestão",), "1.1", "Estrutura.", "Exceto cargos. Estatais."
        ),
        Category("Compras", (), ("Gestão",), "1.2"),
    ]


def test_words_that_could_head_columns_are_no_header(read):
    scheme = read("a.csv", "Trabalho,função,atividade\nEnsino,nota,classe,tema\nArte,título")
    assert [(each.name, each.words[0]) for each in scheme] == [
        ("Trabalho", "função"),
        ("Ensino", "nota"),
        ("Arte", "título"),
    ]


@pytest.mark.parametrize(
    ("items", "as_words", "notice"),
    [
        (["vacina", "SUS"], True, None),
        (["Vacina", "Médico"], True, "schemes.read-as-words"),
        (["Atenção básica", "Hospitais"], False, "schemes.read-as-children"),
        (["Vacinas: dose", "Hospitais"], False, None),
    ],
)
def test_items_under_a_name_are_words_or_children(caplog, items, as_words, notice):
    caplog.set_level(logging.INFO, "estante")
    scheme = parse_categories("Saúde:\n" + "".join(f"  - {item}\n" for item in items) + "Arte")
    assert (scheme[0].words, len(scheme)) == ((tuple(items), 2) if as_words else ((), 4))
    assert [record.msg.code for record in caplog.records] == [notice] * bool(notice)


@pytest.mark.parametrize(
    "names",
    [
        ["D. Pedro", "3 Poderes", "A Fazenda", "I Guerra", "Área 51", "B2B", "5G"],
        ["1 ano", "10 anos", "1.500 metros", "2.000 metros"],
        ["Idade >60", ">= 5 anos", "x>2", "<b>"],
        ["IPTU", "Multas", "Taxas", "ISS", "Obras", "Lixo"],
        [
            "Quero cancelar o meu cartão de crédito agora mesmo.",
            "Não consigo entrar na minha conta pelo celular.",
        ],
    ],
)
def test_a_flat_list_stays_flat(names):
    assert parse_categories("\n".join(names)) == list(map(Category, names))


def test_a_name_that_could_label_a_note_is_a_category():
    scheme = parse_categories("Arte:\n- museu\nNotas:\n- boletim\nCódigo Penal:\n- crime")
    assert scheme == [
        Category("Arte", ("museu",)),
        Category("Notas", ("boletim",)),
        Category("Código Penal", ("crime",)),
    ]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("below.txt", "Saúde:\nvacina, leito\n\nEnsino\nescola, aluno\nObras: ponte"),
        ("equals.txt", "Saúde = vacina, leito\nEnsino = escola, aluno\nObras = ponte"),
        ("across.csv", "Saúde;Ensino;Obras\nvacina;escola;ponte\nleito;aluno;"),
        (
            "note.csv",
            "Nome;Palavras\nSaúde;vacina, leito\nEnsino;escola, aluno\nObras;ponte\n;\nFonte: IBGE;",
        ),
    ],
)
def test_words_and_notes_are_never_categories(read, name, content):
    found = {each.path: each.words for each in read(name, content)}
    assert found == {"Saúde": ("vacina", "leito"), "Ensino": ("escola", "aluno"), "Obras": ("ponte",)}


def test_comments_and_a_stray_space_make_no_levels():
    assert paths(parse_categories("# Social\nSaúde\n Ensino\n# Resto\nArte")) == ["Saúde", "Ensino", "Arte"]


def test_a_spaced_sign_divides_levels_in_every_form():
    assert as_categories([Category("Idade > 60"), "Arte"])[1] == Category("60", parents=("Idade",))


def test_given_categories_keep_their_identity_and_gain_their_parents():
    scheme = as_categories(
        [Category("B", parents=("A",), id=7), Category("C", id=2), Category("D", parents=("A",))]
    )
    assert [(each.path, each.id) for each in scheme] == [("A", None), ("A > B", 7), ("A > D", None), ("C", 2)]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Lei n. 8.112, servidor público", Description(("Lei n. 8.112", "servidor público"))),
        ("excluir conta, arquivo salvo", Description(("excluir conta", "arquivo salvo"))),
        ("vacina, médico, exceto planos", Description(("vacina", "médico"), "", "Exceto planos.")),
        (
            "Compreende rios, lagos. Nao\xa0inclui mares.",
            Description((), "Compreende rios, lagos.", "Nao inclui mares."),
        ),
        (
            "Trata de rios; não abrange mares; inclui lagos.",
            Description((), "Trata de rios; inclui lagos.", "Não abrange mares."),
        ),
        (
            "Covers codes (except PINs), and locks.",
            Description((), "Covers codes, and locks.", "Except PINs."),
        ),
        (
            "Covers fees but does not include fines.",
            Description((), "Covers fees.", "Does not include fines."),
        ),
        ("Questions about a card that is late", Description((), "Questions about a card that is late")),
    ],
)
def test_words_definitions_and_exclusions(text, expected):
    assert describe(text) == expected


def test_where_an_excluded_subject_goes_is_not_excluded():
    category = Category(
        "A", exclusions="Não inclui a aposentadoria, que se classifica em previdência. Exceto férias."
    )
    assert excluded_text(category) == "a aposentadoria; férias"


def test_catch_alls():
    names = ["OUTROS", "Demais tributos", "Diversos", "Other", "Misc.", "Services n.e.c.", "Saúde - outros"]
    others = ["Outono", "Diversão", "Clínica geral", "Otherness", "Relações com outros países"]
    assert [name for name in names + others if is_catch_all(Category(name))] == names


def test_word_headings_and_list_levels(tmp_path):
    document = docx.Document()
    styles = ["Title", "Heading 1", "List Bullet", "List Bullet 2", "Heading 1", "Heading 2", "Normal"]
    texts = ["Prefeitura", "Saúde", "Hospitais", "Leitos", "Ensino", "Escolas", "Compreende as creches."]
    for text, style in zip(texts, styles, strict=True):
        document.add_paragraph(text, style)
    document.save(tmp_path / "a.docx")
    scheme = read_categories(tmp_path / "a.docx")
    assert paths(scheme) == [
        "Saúde",
        "Saúde > Hospitais",
        "Saúde > Hospitais > Leitos",
        "Ensino",
        "Ensino > Escolas",
    ]
    assert scheme[-1].definition == "Compreende as creches."


def test_the_numbers_that_word_shows_are_codes(tmp_path):
    document, w = docx.Document(), nsdecls("w")
    levels = "".join(
        f'<w:lvl w:ilvl="{at}"><w:numFmt w:val="decimal"/><w:lvlText w:val="{text}"/></w:lvl>'
        for at, text in enumerate(["%1.", "%1.%2"])
    )
    numbering = document.part.numbering_part.element
    numbering.insert(0, parse_xml(f'<w:abstractNum {w} w:abstractNumId="90">{levels}</w:abstractNum>'))
    numbering.append(parse_xml(f'<w:num {w} w:numId="90"><w:abstractNumId w:val="90"/></w:num>'))
    for path in TREE:
        listed = f'<w:numPr {w}><w:ilvl w:val="{path.count(">")}"/><w:numId w:val="90"/></w:numPr>'
        document.add_paragraph(path.split(" > ")[-1])._p.get_or_add_pPr().append(parse_xml(listed))
    document.save(tmp_path / "a.docx")
    scheme = read_categories(tmp_path / "a.docx")
    assert paths(scheme) == TREE
    assert [category.code for category in scheme] == ["1", "1.1", "1.2", "2", "2.1", "2.2"]


def test_a_table_in_word(tmp_path):
    document = docx.Document()
    table = document.add_table(0, 2)
    for line in FORMS["codes.csv"].splitlines():
        for cell, text in zip(table.add_row().cells, line.split(";"), strict=True):
            cell.text = text
    document.save(tmp_path / "a.docx")
    assert paths(read_categories(tmp_path / "a.docx")) == TREE


def test_skos(read, caplog):
    caplog.set_level(logging.INFO, "estante")
    text = SKOS + (
        ':z s:prefLabel "Saúde"@pt, "Health"@en; s:notation "2"; s:narrower :c .'
        ':b s:prefLabel "Ensino"@pt; s:notation "10" .'
        ':c s:prefLabel "Vacinas"@pt-BR, "Vaccines"@en; s:altLabel "dose"@pt, "jab"@en; s:broader :b;'
        '   s:scopeNote "Humanas, exceto soros."@pt .'
    )
    assert read("a.ttl", text) == [
        Category("Saúde", code="2"),
        Category("Vacinas", ("dose",), ("Saúde",), None, "Humanas.", "Exceto soros."),
        Category("Ensino", code="10"),
    ]
    assert "several broader" in caplog.text
    assert paths(read("a.ttl", text, language="en")) == ["Health", "Health > Vaccines", "Ensino"]


@pytest.mark.parametrize(
    ("name", "content", "code"),
    [
        (
            "a.ttl",
            SKOS + ':a s:prefLabel "A"; s:broader :b . :b s:prefLabel "B"; s:broader :a .',
            "schemes.cycle",
        ),
        ("a.csv", "id,parent,name\n1,2,Aa\n2,1,Bb", "schemes.cycle"),
        ("a.csv", "id,parent,name\n1,,Aa\n2,9,Bb", "schemes.unknown-parent"),
        ("a.txt", "A > B\nA > b", "categorize.repeated-line"),
        ("a.txt", "A > B > C", "categorize.one-category"),
        ("a.txt", "A > B\nA > ", "categorize.nameless"),
        pytest.param("a.txt", "\n".join("  " * n + "X" for n in range(11)), "schemes.too-deep", id="deep"),
        pytest.param("a.json", '{"A":' * 90 + "{}" + "}" * 90, "schemes.too-deep", id="deep-json"),
    ],
)
def test_a_bad_scheme_names_the_cause(read, name, content, code):
    with pytest.raises(InputError) as raised:
        read(name, content)
    assert raised.value.code == code


def test_the_limit_counts_leaves():
    assert len(as_categories([f"P{n // 10} > C{n}" for n in range(2000)])) == 2200


CELLS = st.sampled_from(
    [
        "",
        "",
        "Código",
        "Nome",
        "Pai",
        "Nível",
        "Nível 1",
        "Área",
        "Nº",
        "1",
        "1.1",
        "²",
        "A",
        "Arte",
        "x, y",
        " ",
        "Exceto a.",
    ]
)


@settings(derandomize=True)
@given(st.lists(st.lists(CELLS, max_size=4), max_size=6))
def test_any_table_gives_a_tree_or_a_message(tmp_path_factory, rows):
    path = tmp_path_factory.getbasetemp() / "any.csv"
    path.write_text("\n".join(map(";".join, rows)), "utf-8")
    with suppress(InputError):
        scheme = read_categories(path)
        assert as_categories(scheme) == scheme


NAMES = st.sampled_from(
    [
        "Saúde",
        "ENSINO",
        "arte",
        "Outros",
        "Categorias",
        "A: b",
        "1. Um",
        "1.1 Dois",
        "- x",
        "# y",
        "Rio - Sul, Norte",
        "a; b",
        "=1+1",
        "**z**",
        "[2] w",
        "Nota",
        "Inclui tudo.",
        "2024",
        "I",
        "Nome",
    ]
)
SAID = st.sampled_from(
    [
        ((), "", ""),
        (("vacina", "posto médico"), "", ""),
        (("exceto isto", "Uma frase que tem mais de oito palavras ao todo"), "", ""),
        ((), "Compreende rios: todos, mesmo os secos.", "Não inclui mares."),
        (("dose",), "rios, lagos", "mares"),
    ]
)


@st.composite
def schemes(draw):
    levels = draw(st.lists(st.lists(NAMES, min_size=1, max_size=3).map(tuple), max_size=5, unique=True))
    categories = []
    for *parents, name in draw(st.permutations([*levels, ("Um",), ("Dois",)])):
        words, definition, exclusions = draw(SAID)
        code = draw(st.sampled_from([None, None, "1", "1.1", "2.10", "010", "0", "A", "SAU", "a b"]))
        categories.append(Category(name, words, tuple(parents), code, definition, exclusions))
    return as_categories(categories)


@pytest.mark.parametrize("extension", [".txt", ".csv", ".xlsx"])
@settings(derandomize=True, max_examples=60)
@given(schemes())
def test_a_written_scheme_reads_back(tmp_path_factory, extension, scheme):
    path = tmp_path_factory.getbasetemp() / f"written{extension}"
    write_categories(path, scheme)
    assert read_categories(path) == scheme


def test_an_ordinary_scheme_is_written_plainly():
    text = "[1] Saúde\n[1.1] Saúde > Vacinas: dose, gripe\nRios: Compreende rios. Não inclui mares.\n"
    assert format_categories(parse_categories(text)) == text


@pytest.mark.parametrize(
    "typed", ["Saúde > Hospitais", " SAUDE>hospitais ", "hospitais", "1.1", "1.1.", "1.1 Hospitais"]
)
def test_a_category_is_found_as_people_type_it(typed):
    assert find_category(parse_categories(FORMS["title.txt"]), typed).path == "Saúde > Hospitais"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Outros", "several categories.*Saúde > Outros, Ensino > Outros"),
        ("Hospitas", "nearest: Saúde > Hospitais"),
        ("zzz", "Use one of: Saúde > Hospitais"),
        ("Ensino", "has subcategories.*Ensino > Escolas"),
    ],
)
def test_none_or_several_is_an_error(typed, message):
    with pytest.raises(EstanteError, match=message):
        find_category(as_categories(TREE), typed, leaf=True)


def test_a_name_shared_with_a_parent_means_the_leaf_where_one_is_wanted():
    scheme = as_categories(["Jogos > Jogos", "Jogos > Bonecas"])
    assert [find_category(scheme, "jogos", leaf=leaf).path for leaf in (False, True)] == [
        "Jogos",
        "Jogos > Jogos",
    ]
