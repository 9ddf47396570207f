import csv
import shutil

import openpyxl
import pytest

import estante
from estante import EstanteError
from estante.api.thesaurus import stored_thesaurus


class Book:
    """A workbook in someone's spreadsheet program."""

    def __init__(self, collection, path):
        self.collection, self.path = collection, path
        estante.write_thesaurus_workbook(collection, path)
        book = openpyxl.load_workbook(path, read_only=True)
        tables = {name: list(book[name].values) for name in ("terms", "links")}
        self.sheets = {
            x: [dict(zip(rows[0], row, strict=False)) for row in rows[1:]] for x, rows in tables.items()
        }

    def term(self, label):
        return next(row for row in self.sheets["terms"] if row["term"] == label)

    def link(self, *ends):
        return next(row for row in self.sheets["links"] if {row["term"], row["related"]} == set(ends))

    def send(self):
        """Save it with its rows and columns turned round, and give the edits and the conflicts."""
        book = openpyxl.Workbook()
        for name, rows in self.sheets.items():
            (sheet := book.create_sheet(name)).append(header := list(rows[0])[::-1])
            for row in rows[::-1]:
                sheet.append([row.get(column) for column in header])
        book.save(self.path)
        changes = estante.read_thesaurus_workbook(self.collection, self.path)
        made = changes.revision.edits if changes.revision else ()
        return {(each.aspect, each.term_label, each.value) for each in made}, changes.conflicts


@pytest.fixture
def book(collection, tmp_path):
    return Book(collection, tmp_path / "t.xlsx")


def test_every_kind_of_edit_goes_in_once(book, collection):
    assert book.send() == (set(), ())
    book.term("escola").update(term="Escola", note="primeira\r\nsegunda", alternatives="liceu;ginásio")
    book.term("teatro")["delete"] = "Sim"
    book.term("universidade")["merge into"] = "Escola"
    book.sheets["terms"] += [
        {"term": "zepelim", "note": 12},
        {**book.term("vacina"), "term": "soro antiofídico"},
    ]
    book.link("hospital", "médico")["decision"] = "delete"
    book.sheets["links"].append({"term": "zepelim", "relation": "Mais geral", "related": "vacinas"})
    assert book.send() == (
        {
            ("label", "escola", "Escola"),
            ("note", "Escola", "primeira\nsegunda"),
            ("alternatives", "Escola", "liceu\nginásio"),
            ("deleted", "teatro", "yes"),
            ("merged", "universidade", "yes"),
            ("added", "zepelim", "zepelim"),
            ("note", "zepelim", "12"),
            ("added", "soro antiofídico", "soro antiofídico"),
            ("link", book.link("hospital", "médico")["term"], "none"),
            ("link", "zepelim", "broader"),
        },
        (),
    )
    assert book.send() == (set(), ())
    shutil.rmtree(collection.derived(""))
    assert book.send() == (set(), ())
    again = Book(collection, book.path)
    again.term("teatro")["delete"] = again.term("universidade")["merge into"] = None
    again.link("hospital", "médico")["decision"] = None
    assert {(aspect, value) for aspect, _, value in again.send()[0]} == {
        ("deleted", ""),
        ("merged", ""),
        ("link", "related"),
    }


def test_a_stale_workbook_overwrites_nothing(book, collection):
    book.sheets["terms"].append({"term": "zepelim"})
    book.term("vacina")["note"] = "primeira"
    book.send()
    with estante.edit_thesaurus(collection) as editor:
        editor.describe("escola", note="da página", definition="da página")
        editor.describe("vacina", note="")
        editor.link("hospital", "médico", "part")
        editor.delete("zepelim")
    book.term("escola")["note"] = book.term("hospital")["note"] = "da planilha"
    book.link("hospital", "médico")["relation"] = "synonym"
    made, conflicts = book.send()
    assert (made, len(conflicts)) == ({("note", "hospital", "da planilha")}, 4)
    assert stored_thesaurus(collection).entry("escola").definition == "da página"
    book.term("hospital")["note"] = "corrigida"
    assert book.send()[0] == {("note", "hospital", "corrigida")}


def test_replacing_a_label_everywhere_is_only_a_renaming(book):
    for row in (*book.sheets["terms"], *book.sheets["links"]):
        row.update({name: "nosocômio" for name in ("term", "related") if row.get(name) == "hospital"})
    assert book.send() == ({("label", "hospital", "nosocômio")}, ())


def test_it_has_every_link_that_skos_states(book, collection, tmp_path):
    from rdflib import SKOS, Graph

    estante.export_thesaurus(thesaurus := stored_thesaurus(collection), tmp_path / "t.ttl", "skos")
    graph = Graph().parse(tmp_path / "t.ttl")
    label = {node: str(text) for node, text in graph[: SKOS.prefLabel]}
    stated = {frozenset(map(label.get, pair)) for pair in graph[: SKOS.related | SKOS.broader]}
    assert stated <= {frozenset((row["term"], row["related"])) for row in book.sheets["links"]}
    shown = {(x.label, link.label) for x in thesaurus.terms() for link in thesaurus.stated(x.label)}
    assert all(pair in shown and pair[::-1] in shown for pair in map(tuple, stated))


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        ({"term": "hospital"}, "already names another term"),
        ({"term": None}, "A term is missing"),
        ({"note": "=ver acima"}, "holds a formula"),
        ({"delete": "talvez"}, "cannot hold 'talvez'"),
        ({"merge into": "hospitl"}, "nearest spellings"),
        ({"ref": "e1-abc"}, "'ref' is not as Estante wrote"),
    ],
)
def test_a_mistake_names_its_row_and_changes_nothing(book, collection, cells, message):
    book.sheets = {"terms": [book.term("vacina"), book.term("escola")]}
    book.term("vacina")["note"] = "boa"
    book.term("escola").update(cells)
    with pytest.raises(EstanteError, match=f"line 2: .*{message}"):
        book.send()
    assert estante.thesaurus_history(collection) == []


def test_one_sheet_saved_as_csv(book, collection, tmp_path):
    book.term("escola")["note"] = "ação; reação"
    with (tmp_path / "t.csv").open("w", encoding="cp1252", newline="") as file:
        (writer := csv.DictWriter(file, book.sheets["terms"][0], delimiter=";")).writeheader()
        writer.writerows([*book.sheets["terms"][:80], book.term("escola")])
    (made,) = estante.read_thesaurus_workbook(collection, tmp_path / "t.csv").revision.edits
    assert (made.term, made.value) == ("escola", "ação; reação")


def test_a_workbook_without_its_refs_accepts_no_guess(book):
    book.sheets = {
        "links": [{name: x for name, x in row.items() if name != "ref"} for row in book.sheets["links"][:9]]
    }
    with pytest.raises(EstanteError, match="lost its column 'ref'"):
        book.send()


def test_an_export_is_no_workbook(collection, tmp_path):
    estante.export_thesaurus(stored_thesaurus(collection), tmp_path / "t.csv", top=1)
    with pytest.raises(EstanteError, match="is an export"):
        estante.read_thesaurus_workbook(collection, tmp_path / "t.csv")


def test_a_table_with_the_standards_headings(collection, tmp_path):
    with estante.edit_thesaurus(collection) as editor:
        editor.describe("escola", alternatives=["liceu"])
    (path := tmp_path / "own.csv").write_text(
        "Tesauro\n\nDescritor;Nota de escopo;UP;TG;TR;Excluir;Autor\n"
        'escola;A pública;ginásio;estabelecimento letivo;"hospital; vacina";;Ana\n'
        "estabelecimento letivo;;;;;;\nteatro;;;;;x;\n",
        "cp1252",
    )
    changes = estante.read_thesaurus_workbook(collection, path)
    assert changes.rows == 3
    assert [each.endswith("not read: 'Autor'.") for each in changes.conflicts] == [True]
    with stored_thesaurus(collection) as thesaurus:
        school = thesaurus.entry("escola")
        assert "teatro" not in thesaurus
    assert (school.note, school.alternatives) == ("A pública", ("liceu", "ginásio"))
    assert {x.label: x.relation for x in school.links if x.approved} == {
        "estabelecimento letivo": "broader",
        "hospital": "related",
        "vacina": "related",
    }
    assert estante.read_thesaurus_workbook(collection, path).revision is None
