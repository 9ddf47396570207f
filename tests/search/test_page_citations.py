"""Hits, concordance lines and names cite the page of a PDF."""

import csv
import json

import pytest
from reportlab.pdfgen.canvas import Canvas

import estante
from estante.entities.tokens import tokenise
from estante.language.parsing.passages import passages

PAGES = [
    "A sessão foi aberta para que se votasse o orça-",
    "mento da cidade. Depois falou o deputado Carlos",
    "Alberto Souza sobre a ponte que caiu em Recife.",
]


@pytest.fixture
def shelf(tmp_path):
    canvas = Canvas(str(tmp_path / "ata.pdf"))
    for line in PAGES:
        canvas.drawString(50, 700, line)
        canvas.showPage()
    canvas.save()
    with estante.open_collection(tmp_path / "c", create=True, language="pt") as collection:
        estante.add_documents(collection, [tmp_path / "ata.pdf", estante.Document("b", "Outra ponte.")])
    return tmp_path / "c"


def test_in_the_library(shelf):
    with estante.open_collection(shelf) as collection:
        hits = estante.search_collection(collection, "ponte").hits
        assert {hit.id: hit.page for hit in hits} == {"ata.pdf": 3, "b": None}
        assert "\f" not in "".join(hit.snippet.text for hit in hits)
        for term, page in [("orçamento", 1), ("cidade", 2), ("Carlos Alberto", 2)]:
            assert [line.page for line in estante.concordance(collection, term).lines] == [page]
        names = {" ".join(x.text.split()): x.page for x in estante.document_entities(collection, "ata.pdf")}
        assert names["Recife"] == 3
        assert [page for name, page in names.items() if name.endswith("Carlos Alberto Souza")] == [2]


def test_in_the_command(shelf, run, tmp_path):
    for command in (["search", "Recife"], ["concordance", "Recife"], ["entities", "--format", "text"]):
        assert ", p. 3" in run(*command, "--collection", shelf).stdout
    for command in (["search", "Recife"], ["concordance", "Recife"], ["entities"]):
        run(*command, "--collection", shelf, "--output", tmp_path / "out.csv")
        with (tmp_path / "out.csv").open(encoding="utf-8-sig") as table:
            assert [row["page"] for row in csv.DictReader(table) if "Recife" in str(row)] == ["3"]
    assert "Carlos Alberto Souza" in (tmp_path / "out.csv").read_text("utf-8")
    documents = map(json.loads, run("entities", "--collection", shelf, "--json").stdout.splitlines())
    assert [x["page"] for each in documents for x in each["entities"] if x["text"] == "Recife"] == [3]


def test_a_page_break_is_only_a_space_to_the_parser_and_the_tagger():
    assert len(list(passages("Falou Carlos \fAlberto.", "pt"))) == 1
    paged, plain = (tokenise(f"Falou Carlos {gap}Alberto.\n{gap}Fim.").words.gaps for gap in ("\f", ""))
    assert paged.tolist() == plain.tolist()
