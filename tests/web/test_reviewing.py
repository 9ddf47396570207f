"""Answers that teach: several categories, the workbook, learning unasked, and labels from elsewhere."""

import csv
import threading

import openpyxl
import pytest
from playwright.sync_api import expect

import estante
from estante.api.teaching import unlearned_answers
from estante.web import learner
from tests.web.driving import button, saved


def answers(shelf):
    with estante.open_collection(shelf) as collection:
        return {x.id: (x.category, *x.also) for x in collection.labels if x.corrected}


def post_answers(client, count):
    doubts = client.get("/api/review", params={"limit": count}).json()
    given = [{"id": x["label"]["id"], "categories": ["Saúde"], "version": x["version"]} for x in doubts]
    client.post("/api/answers", json={"answers": given}).raise_for_status()


def waiting(client):
    """The unlearned answers, once the learning has ended."""
    if job := client.site.learner.last:
        client.finish(f"/jobs/{job.id}")
    with client.site.connect() as collection:
        return unlearned_answers(collection)


def test_several_categories_learning_and_the_workbook_in_a_browser(serve, tab, shelf, tmp_path):
    with estante.open_collection(shelf) as collection:
        for doubt in estante.review_queue(collection, learner.BATCH - 2):
            estante.correct_label(collection, doubt.label.id, "Cultura")
    page = tab(serve(shelf)[1])
    page.goto("/review")
    reviewed, before = page.locator("#reviewed"), answers(shelf)
    first = reviewed.inner_text()
    for key in "+321", "2":
        page.keyboard.type(key)
        page.wait_for_timeout(350)  # the same key sooner is a bounce
    expect(page.locator("#picks li")).to_have_text(["Economia", "Saúde"])
    page.keyboard.press("Enter")
    expect(page.locator("#saved")).to_contain_text(f"{first} → Economia; Saúde")

    second = reviewed.inner_text()
    page.locator("[data-path=Esporte]").dblclick(modifiers=["Shift"])
    page.locator("[data-path=Cultura]").click()
    page.locator("#together").click()
    expect(reviewed).not_to_have_text(second)
    third, place = reviewed.inner_text(), page.locator("#sheet").bounding_box()
    expect(page.locator("#learning")).to_contain_text("Learned from your answers")
    assert (reviewed.inner_text(), page.locator("#sheet").bounding_box()) == (third, place)
    assert answers(shelf) == before | {first: ("Economia", "Saúde"), second: ("Esporte", "Cultura")}
    page.keyboard.press("u")
    expect(reviewed).to_have_text(second)
    expect(page.locator("#learning")).to_contain_text("Learn from 1 answer")
    saved(page)

    page.get_by_text("Answer in Excel instead").click()
    with page.expect_download() as download:
        button(page, "Download the workbook").click()
    download.value.save_as(tmp_path / "doubts.xlsx")
    book = openpyxl.load_workbook(tmp_path / "doubts.xlsx")
    book["review"]["E2"], book["review"]["F2"] = "justica", "Saúde"
    book.save(tmp_path / "doubts.xlsx")
    page.get_by_label("Send the answers").set_input_files(tmp_path / "doubts.xlsx")
    expect(page.locator("#saved")).to_contain_text("Saved 1 new answer. Learned")
    assert answers(shelf)[book["review"]["A2"].value] == ("Justiça", "Saúde")


def test_slow_learning_holds_up_no_answer_and_misses_none(client, monkeypatch):
    done = threading.Event()

    def slowly(collection):
        sorting = estante.relearn(collection)
        learned.set()
        done.wait(60)
        return sorting

    learned = threading.Event()
    monkeypatch.setattr(learner, "relearn", slowly)
    post_answers(client, learner.BATCH)
    learned.wait(60)
    post_answers(client, 2)
    page = client.get("/review").text
    done.set()
    assert ("You can go on" in page, 'class="strip' in page, waiting(client)) == (True, False, 2)


def test_a_restart_takes_up_the_batch_and_a_failure_is_not_repeated(shelf, visitor, monkeypatch):
    tries = []

    def failing(collection):
        tries.append(collection)
        raise estante.EstanteError("categories.too-few")

    with visitor(shelf) as client, monkeypatch.context() as patch:
        patch.setattr(learner, "relearn", failing)
        post_answers(client, learner.BATCH)
        assert waiting(client) == learner.BATCH
        assert ("learning from them failed" in client.get("/review").text, len(tries)) == (True, 1)
    with visitor(shelf) as client:
        client.get("/review")
        assert waiting(client) == 0


def test_a_saved_model_is_not_replaced_unasked(client, tmp_path):
    with client.site.connect() as collection:
        estante.last_sorting(collection).save(tmp_path / "mine.model")
        estante.classify_documents(collection, tmp_path / "mine.model")
    post_answers(client, learner.BATCH)
    assert client.site.learner.last is None


@pytest.mark.parametrize("bad", [{"categories": ["Culinária"]}, {"version": 10**6}, {"id": "none"}])
def test_the_api_records_all_answers_or_none(client, shelf, bad):
    good = {"id": "001.txt", "categories": ["Saúde", "cultura"]}
    assert client.post("/api/answers", json={"answers": [good, good | bad]}).is_client_error
    assert answers(shelf) == {}
    (label,) = client.post("/api/answers", json={"answers": [good]}).json()["labels"]
    assert (label["category"], label["also"]) == ("Saúde", ["Cultura"])


def test_the_address_of_a_removed_document_leads_to_the_next(client):
    assert 'id="reviewed"' in client.get("/review?id=removed.txt").text


def test_last_year_s_labels_give_the_categories_and_their_mistakes_are_mended(serve, tab, shelf, tmp_path):
    with estante.open_collection(shelf) as collection:
        surest = sorted(collection.labels, key=lambda label: -label.confidence)
        rows = [[" ".join(collection.documents[x.id].text.split()), x.category] for x in surest[:110]]
        rows.sort(key=lambda row: row[1] != "Esporte")
        later = [estante.Document(x.id, collection.documents[x.id].text) for x in surest[110:]]
    right = rows[0][1]
    for row, wrong in zip(rows, ("Justiça", "Cultura", "Tecnologia"), strict=False):
        row[1] = wrong
    with (tmp_path / "2023.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([["Relato", "Categoria"], *rows])
    with estante.open_collection(tmp_path / "new", create=True, workers=1) as collection:
        estante.add_documents(collection, later)
    page = tab(serve(tmp_path / "new")[1])
    page.goto("/categories")
    page.get_by_label("Choose the table and sort").set_input_files(tmp_path / "2023.csv")
    expect(page.locator("#distribution tbody tr")).to_have_count(8)
    expect(page.locator("#how")).to_contain_text("keeps 110 examples")
    for line, verdict in enumerate((f"Change to “{right}”", "Keep", "Forget"), 2):
        suspect = page.locator("#suspects li", has=page.get_by_text(f"2023.csv, row {line}", exact=True))
        suspect.get_by_role("button", name=verdict).press("Enter")
        expect(suspect).to_have_count(0)
    with estante.open_collection(tmp_path / "new") as collection:
        paths = collection.labels.scheme.tree().paths
        kept = {x.line: paths[x.answer[0]] for x in collection.labels.answers.outside()}
    assert (kept[2], kept[3], 4 in kept) == (right, rows[1][1], False)


def test_a_table_s_own_categories_join_the_scheme_only_if_asked(client):
    def send(**options):
        table = "text,category\nA receita leva alho,Culinária\nO hospital abriu,SAUDE\n"
        reply = client.post("/categories/examples", files={"file": ("2023.csv", table)}, data=options)
        page = client.finish(reply.url).text
        with client.site.connect() as collection:
            return page, [each.path for each in estante.stored_categories(collection)]

    page, before = send()
    assert ("2023.csv" in page, "Culinária" in before) == (True, False)
    assert send(extend="on")[1] == send(extend="on")[1] == [*before, "Culinária"]
