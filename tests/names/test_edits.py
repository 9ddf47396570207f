"""Merging, splitting, renaming and hiding names, in the library, the command and the page."""

import re
import shutil
from html import unescape

import pytest
from fastapi.testclient import TestClient

import estante
from estante.web.app import create_app
from estante.web.site import Site

COURT = "Supremo Tribunal Federal"


def edit_all(collection):
    estante.merge_names(collection, ["Ana Silva", "Silva"])
    estante.split_name(collection, COURT, "stf")
    estante.rename_name(collection, "Quintela", "Rui M. Quintela")
    estante.rename_name(collection, "Lisboa", kind="organização")
    estante.hide_names(collection, "Luanda")


EDITED = {
    "Ana Silva": {"Ana Silva", "Silva"},
    COURT: {COURT},
    "STF": {"STF"},
    "Rui M. Quintela": {"Rui Quintela", "Quintela"},
    "Lisboa": {"Lisboa"},
}


def test_edits_last_and_are_undone(shelf, collection, listed, ids, tmp_path):
    before = estante.list_entities(collection)
    edit_all(collection)
    assert listed(collection) == EDITED
    assert (ids(collection, "Ana Silva"), ids(collection, "rui m quintela")) == ("12", "02")
    assert list(listed(collection, hidden=True)) == ["Luanda"]
    assert "Lisboa" in listed(collection, kind="ORGANIZACAO")
    shutil.rmtree(collection.path / "derived")
    assert listed(collection) == EDITED
    estante.export_collection(collection, tmp_path / "export")
    other = shelf()
    for _ in range(2):
        estante.add_documents(other, tmp_path / "export")
    assert (listed(other), len(estante.list_name_edits(other))) == (EDITED, 5)
    assert estante.undo_name_edit(collection, 2).action == "split"
    assert listed(collection)[COURT] == {COURT, "STF"}
    for _ in range(4):
        estante.undo_name_edit(collection)
    assert estante.list_entities(collection) == before


@pytest.mark.parametrize("heading", ["Corte Suprema", "STF"])
def test_a_renaming_is_undone_after_a_merge(collection, listed, heading):
    renaming = estante.rename_name(collection, COURT, heading)
    estante.merge_names(collection, [heading, "Luanda"])
    assert listed(collection)[heading] == {COURT, "STF", "Luanda"}
    estante.undo_name_edit(collection, renaming.number)
    assert listed(collection)[COURT] == {COURT, "STF", "Luanda"}


def test_a_surname_of_several_people_edits_none_of_them(shelf):
    collection = shelf("[P Ana Silva] falou. Depois, [P Silva] saiu.", "[P Rui Silva] chegou.")
    for typed in ("Silva", "silva"):
        with pytest.raises(estante.EstanteError, match="Ana Silva, Rui Silva"):
            estante.hide_names(collection, typed)


def test_edits_hold_for_later_documents(shelf, collection, listed):
    edit_all(collection)
    shelf.add(collection, {3: "[P Rui Manuel Quintela] foi a [L LUANDA]. [P Rui Quintela] viu o [O STF]."})
    assert listed(collection) == EDITED | {
        "Rui M. Quintela": {"Rui Manuel Quintela", "Rui Quintela", "Quintela"}
    }


def test_edits_outlast_the_writing_that_they_were_made_on(shelf, listed):
    collection = shelf("[P Rui Quintela] em [L Luanda]", "[P RUI QUINTELA] sai de [L LUANDA]")
    estante.hide_names(collection, "Rui Quintela")
    estante.rename_name(collection, "Luanda", "Luanda (Angola)")
    estante.remove_documents(collection, "0")
    assert listed(collection) == {"Luanda (Angola)": {"LUANDA"}}


def test_one_edit_after_another(shelf, listed):
    collection = shelf("[O Vale S.A.]", "[O Vale]", "[O Acme]")
    estante.split_name(collection, "Vale", "Vale S.A.")
    estante.merge_names(collection, ["Acme", "Vale S.A."])
    estante.hide_names(collection, ["Acme", "Vale"])
    estante.hide_names(collection, "Acme", hidden=False)
    assert listed(collection) == {"Acme": {"Acme", "Vale S.A."}}
    estante.split_name(collection, "Acme", "Acme")
    assert listed(collection) == {"Acme": {"Acme"}, "Vale S.A.": {"Vale S.A."}}


def test_removing_a_document_erases_its_names_from_the_edits(collection):
    edit_all(collection)
    estante.remove_documents(collection, "1")
    assert [edit.action for edit in estante.list_name_edits(collection)] == ["split", "rename", "hide"]
    files = [path for path in collection.path.rglob("*") if path.is_file()]
    assert [path for path in files if re.search(b"Ana Silva|Lisboa", path.read_bytes())] == []


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        (["merge", "STF", COURT], "two or more different"),
        (["merge", "STF", "Nobody"], "No name was found"),
        (["split", "Lisboa", "Lisboa"], "leave it at least one"),
        (["split", "STF", "TSE"], "Its variants are: STF, Supremo"),
        (["rename", "Lisboa", "Luanda"], "Merge the two"),
        (["rename", "Lisboa", " "], "needs a word"),
        (["rename", "Lisboa"], "another heading"),
        (["unhide", "Lisboa"], "Lisboa is not hidden"),
        (["undo"], "No name has been edited"),
        (["undo", "7"], "no edit number 7"),
    ],
)
def test_mistakes(run, collection, arguments, problem):
    assert problem in run("entities", *arguments, "--collection", collection.path, status=2).stderr
    assert estante.list_name_edits(collection) == []


def test_the_commands(run, collection, listed):
    def entities(*arguments):
        return run("entities", *arguments, "--collection", collection.path).stdout

    assert entities("merge", "Ana Silva", "Silva") == "Edit 1: Merged “Silva” into “Ana Silva”.\n"
    entities("split", COURT, "STF")
    entities("rename", "Quintela", "Rui M. Quintela")
    entities("hide", "Luanda", "Lisboa")
    entities("unhide", "Lisboa")
    assert listed(collection) == EDITED
    assert "Brought back" in entities("undo")
    assert len(entities("edits").splitlines()) == 1 + 4


@pytest.fixture
def client(collection):
    estante.list_entities(collection)
    app = create_app(Site(collection.path, workers=1))
    headers = {"authorization": f"Bearer {app.state.access.token}"}
    with TestClient(app, base_url="http://localhost:8765", headers=headers) as client:
        yield client


def test_the_page_edits(client, collection, listed):
    assert "Merged “Silva”" in client.post("/names/merge", data={"name": ["Ana Silva", "Silva"]}).text
    client.post("/names/split", data={"name": COURT, "variant": ["STF"]})
    renamed = client.post("/names/rename", data={"name": "Quintela", "heading": "<b>Rui", "kind": "PESSOA"})
    assert "&lt;b&gt;Rui</h1>" in renamed.text and "<b>Rui" not in renamed.text
    client.post("/names/edits/3/undo")
    client.post("/names/rename", data={"name": "Quintela", "heading": "Rui M. Quintela"})
    assert "name=Luanda" not in client.post("/names/hide", data={"name": "Luanda"}).text
    assert listed(collection) == EDITED
    assert client.post("/names/merge").status_code == client.post("/names/hide").status_code == 400


def test_the_page_says_what_an_edit_did(client):
    client.post("/names/rename", data={"name": "Lisboa", "heading": "Olisipo", "kind": "ORGANIZACAO"})
    merged = client.post("/names/merge", data={"name": ["Olisipo", "Luanda"]})
    assert "Olisipo</h1>" in merged.text
    assert "da espécie Organização." in client.get("/names", headers={"accept-language": "pt"}).text


def test_a_rows_count_is_the_list_that_it_opens(shelf, client, collection):
    shelf.add(collection, {3: " ".join(f"[O Firma {n}x]," for n in range(120))})
    estante.list_entities(collection)
    first, second = (client.get("/names", params={"skip": skip}).text for skip in (0, 100))
    assert "126 names" in first and second.count('href="/name?') == 26
    for page in (client.get("/names?where=data%3D2024-03").text, client.get("/name?name=STF").text):
        links = re.findall(r'href="(/search\?entity[^"]*)"[^>]*>(\d+)<', page)
        found = [
            re.search(r'role="status"><b>(\d+) document', client.get(unescape(x)).text)[1] for x, _ in links
        ]
        assert found == [count for _, count in links] != []


def test_a_surname_that_was_given_to_one_person_offers_the_others(shelf, client, collection):
    shelf.add(collection, {3: "[P Rui Silva] chegou."})
    estante.merge_names(collection, ["Ana Silva", "Silva"])
    page = client.get("/name?name=Silva").text
    assert "Ana Silva</h1>" in page and "also part of other names" in page and "name=Rui+Silva" in page


def test_a_surname_in_the_page(client):
    assert "entity=Ana+Silva" in client.get("/search?entity=Silva").text
    assert "name=Ana+Silva" in client.get("/name?name=Silva").text
    view = client.get("/document/names?id=1").text
    link = re.search(r'href="([^"]*)">Silva<', view)[1]
    assert "Ana Silva</h1>" in client.get(unescape(link)).text
    assert client.get("/name?name=Nobody").status_code == 404
    assert b"<gexf" in client.get("/names.gexf").content
    assert len(client.get("/names.csv?q=silva").text.splitlines()) == 3
