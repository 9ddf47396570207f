import csv
import json
import random

import openpyxl
import pytest

import estante
from estante import Document, EstanteError, Filters, Spelling, parse_where, tabulate
from estante.api.browsing import browse_documents

ROWS = [
    ("Obras", {"data": "15/01/2024", "local": "Recife - PE", "valor": "1.234,56"}),
    ("Obras", {"data": "02/04/2024", "local": "recife -  pe", "valor": "900"}),
    ("Saúde > Vacinas", {"data": "31/01/2024 10:00", "local": "Recife - PE", "valor": "1.000"}),
    ("Saúde > Hospitais", {"data": "ontem", "local": "=São Paulo", "valor": "n/d"}),
    ("", {"data": "", "local": "1..2"}),
]


def found(collection, within):
    return sorted(hit.id for hit in browse_documents(collection, within=within, limit=1000).hits)


def test_months_with_none_missing_and_nothing_dropped(shelve):
    table = tabulate(shelve(ROWS), "DATA:month", level=1)
    assert table.columns == ["2024-01", "2024-02", "2024-03", "2024-04", "(unreadable)", "(empty)"]
    assert table.categories == ["Saúde", "Obras", "(no category)"]
    assert table.counts == [[1, 0, 0, 0, 1, 0], [1, 0, 0, 1, 0, 0], [0, 0, 0, 0, 0, 1]]
    assert (table.cell(0, 0).share, table.cell(0, 1).share) == (0.5, None)
    assert "“ontem”" in table.notes[0]


def test_spellings_are_one_value_and_corrections_count(shelve):
    collection = shelve(ROWS)
    estante.correct_label(collection, "d2", "Obras")
    table = tabulate(collection, "local")
    assert table.counts[table.categories.index("Obras")][table.columns.index("Recife - PE")] == 3


@pytest.mark.parametrize(
    ("conditions", "ids"),
    [
        (["data=2024-01..2024-03"], "d0 d2"),
        (["data=..15/01/2024"], "d0"),
        (["data=01/02/2024.."], "d1"),
        (["data>2024-01"], "d1"),
        (["data=2024..2024"], "d0 d1 d2"),
        (["data=jan/24"], "d0 d2"),
        (["valor>1000"], "d0"),
        (["valor=1.000.."], "d0 d2"),
        (["valor>=900", "valor<1.234,56"], "d1 d2"),
        (["valor=(empty)", "valor=n/d"], "d3 d4"),
        (["local=1..2"], "d4"),
        (["local=PE"], ""),
    ],
)
def test_conditions(shelve, conditions, ids):
    assert found(shelve(ROWS), Filters(where=parse_where(conditions))) == ids.split()


def test_a_filter_that_matches_nothing_shows_what_exists(shelve, caplog):
    collection = shelve(ROWS)
    found(collection, Filters(where={"LOCAL": "PE"}))
    assert "are: “Recife - PE”" in caplog.text
    with pytest.raises(EstanteError, match="from 2024-01-15 to 2024-04-02"):
        tabulate(collection, "local", within=Filters(where={"data": "2025.."}))


@pytest.mark.parametrize(
    ("by", "conditions"),
    [
        (["data:quarter", "tags"], []),
        (["data:year"], []),
        (["valor"], []),
        (["data:month"], ["data=2023-02-15..2023-05-10"]),
        (["valor", "tags"], ["valor>3", "tags=a", "tags=b"]),
    ],
)
def test_every_cell_leads_to_as_many_documents_as_it_counts(shelve, by, conditions):
    rng, names = random.Random(0), ["Obras", "Saúde > Vacinas;Obras", "Saúde > Vacinas;Saúde > Hospitais", ""]

    def metadata():
        return {
            "data": rng.choice([*(45000 + rng.randrange(-70, 120) for _ in range(6)), "2023", None, "?"]),
            "valor": rng.choice([round(rng.expovariate(0.1), 3), rng.randrange(9), "x"]),
            "tags": rng.choices(["a", "A", "b", "c"], k=rng.randrange(4)),
        }

    collection = shelve([(rng.choice(names), metadata()) for _ in range(120)])
    estante.correct_label(collection, "d1", "Obras")
    table = tabulate(collection, by, level=1, within=Filters(where=parse_where(conditions)))
    assert any(note.code == "tabulation.several-labels" for note in table.notes)
    for cell in table.cells():
        typed = Filters(cell.filters.category, parse_where(estante.format_where(cell.filters.where)))
        assert len(found(collection, typed)) == cell.count, cell


def test_a_planted_cell_stands_out(shelve):
    rows = [(name, {"uf": uf}) for name in ("Obras", "Saúde > Vacinas") for uf in "ABCDEFGH" * 20]
    first = tabulate(shelve(rows + [("Obras", {"uf": "C"})] * 60), "uf").standing_out()
    assert {(x.category, x.values, x.stands_out) for x in first} == {
        ("Obras", ("C",), "more"),
        ("Saúde > Vacinas", ("C",), "fewer"),
    }


def test_doubtful_dates_matter_to_months_and_not_to_years(shelve):
    collection = shelve([("Obras", {"data": "01/02/2024"})])
    assert tabulate(collection, "data:year").columns == ["2024"]
    with pytest.raises(EstanteError, match="--date-order"):
        tabulate(collection, "data:month")
    assert tabulate(collection, "data:month", within=Filters(spelling=Spelling("dmy"))).columns == ["2024-02"]


def test_the_columns_follow_edits_and_removals(shelve):
    collection = shelve(ROWS)
    tabulate(collection, "local")
    collection.documents.add([Document("d0", "Pedido número 0", {"local": "Xiquexique"})])
    assert "Xiquexique" in tabulate(collection, "local").columns
    estante.remove_documents(collection, ["d0"])
    assert not any(b"Xiquexique" in x.read_bytes() for x in collection.path.rglob("*") if x.is_file())
    assert tabulate(collection, "local").documents == 4


def test_the_command_writes_each_format(shelve, run, tmp_path):
    words = ["tabulate", "--collection", shelve(ROWS).path, "--by", "local", "--by", "data:quarter"]
    for name in ("t.xlsx", "t.csv", "t.html"):
        run(*words, "--output", tmp_path / name)
    workbook = openpyxl.load_workbook(tmp_path / "t.xlsx")
    assert [cell.data_type for cell in workbook["counts by local"][1] if cell.value == "=São Paulo"] == ["s"]
    with (tmp_path / "t.csv").open(encoding="utf-8-sig") as file:
        assert sum(int(row["count"]) for row in csv.DictReader(file)) == 5
    cells = json.loads(run(*words, "--json").stdout)["cells"]
    assert sum(cell["count"] for cell in cells) == 5
    assert "Recife - PE · 2024-Q1" in run(*words).stdout


@pytest.mark.parametrize("what", ["documents", "labels"])
def test_an_export_takes_filters(shelve, run, tmp_path, what):
    words = ["--what", what, "--category", "Obras", "--where", "valor>1000", "-o", tmp_path / "some.jsonl"]
    run("export", "--collection", shelve(ROWS).path, *words)
    assert json.loads((tmp_path / "some.jsonl").read_text("utf-8"))["id"] == "d0"


def test_an_unaudited_report_calls_its_shares_estimates(shelve, tmp_path):
    collection = shelve(ROWS)
    estante.correct_label(collection, "d3", "Obras")
    estante.write_report(collection, tmp_path / "r.html", locale="pt", title="<b>Ouvidoria")
    page = (tmp_path / "r.html").read_text("utf-8")
    for words in (
        "&lt;b&gt;Ouvidoria",
        "não foi auditada",
        "data (mês)",
        "categoria de 1 documento",
        "Pedido número 2",
    ):
        assert words in page
    assert "proporção auditada" not in page
    estante.write_report(collection, tmp_path / "r.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "r.xlsx")["Distribution"].values)
    assert rows[3:5] == [("category", "documents", "estimated share"), ("Obras", 3, 0.6)]


def test_an_audited_report_has_the_audits_intervals_at_every_level(shelve, tmp_path):
    collection = shelve([(name, {}) for name in ("Obras", "Saúde > Vacinas") * 50])
    for item in estante.draw_audit(collection, 30):
        estante.answer_audit(collection, item.id, "Saúde > Vacinas" if int(item.id[1:]) % 4 else "Obras")
    estante.write_report(collection, tmp_path / "r.xlsx")
    workbook, shares = openpyxl.load_workbook(tmp_path / "r.xlsx"), estante.score_audit(collection).shares
    rows = {row[0]: row[3:] for row in workbook["Distribution at every level"].values}
    for path, share in shares.items():
        assert rows[path] == pytest.approx((share.estimate, share.low, share.high))
    assert "(30 in all)" in " ".join(line or "" for (line,) in workbook["Summary"].values)
