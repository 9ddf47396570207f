"""The bar of stages, the Sorting screen, and what all screens say alike."""

import pytest
from lxml import html

import estante
from estante.api.workflow import WorkDone
from estante.web.workflow import stages


def bar(response):
    """Each stage's state and detail, and the stage that the screen belongs to."""
    page = html.fromstring(response.text)
    shown = [(li.get("class"), li.findtext(".//small") or "") for li in page.xpath("//*[@id='stages']//li")]
    return shown, page.xpath("string(//*[@aria-current='step']/b)")


@pytest.mark.parametrize(
    ("work", "states"),
    [
        pytest.param(
            (0, 0, False, False, 0, 0, 0), "next blocked blocked blocked blocked blocked", id="empty"
        ),
        pytest.param(
            (9, 1, False, False, 0, 0, 0), "done next blocked blocked blocked blocked", id="one-category"
        ),
        pytest.param((9, 2, False, False, 0, 0, 0), "done done next blocked blocked blocked", id="unsorted"),
        pytest.param((900, 2, True, False, 49, 0, 0), "done done done next open open", id="few-answers"),
        pytest.param((900, 2, True, False, 50, 0, 0), "done done done done next open", id="enough"),
        pytest.param((9, 2, True, False, 4, 0, 0), "done done done done next open", id="small"),
        pytest.param((900, 2, True, False, 0, 20, 19), "done done done open next open", id="review-left-out"),
        pytest.param((900, 2, True, False, 3, 20, 20), "done done done done done next", id="audited"),
        pytest.param((900, 3, True, True, 3, 20, 20), "done done next done done open", id="outdated"),
        pytest.param((0, 2, True, False, 0, 0, 0), "next done blocked blocked blocked blocked", id="emptied"),
    ],
)
def test_what_is_done_and_what_comes_next(work, states):
    assert [stage.state for stage in stages(WorkDone(*work))] == states.split()


def test_the_bar_follows_the_collection_on_every_kind_of_page(client):
    with client.site.connect() as collection:
        for category in ("Cultura", "Saúde"):
            estante.correct_label(collection, "001.txt", category)
        first, *_ = estante.draw_audit(collection, 5)
        estante.answer_audit(collection, first.id, None)
        estante.save_categories(
            collection, [*estante.stored_categories(collection), estante.Category("Lazer")]
        )
    details = ["168 documents", "9 categories", "out of date", "1 answer", "1 of 5", ""]
    expected = list(zip(["done", "done", "next", "done", "open", "open"], details, strict=True))
    assert bar(client.get("/audit")) == (expected, "Audit")
    assert bar(client.get("/names")) == bar(client.get("/judging/results")) == (expected, "")
    assert bar(client.get("/nowhere")) == ([("open", "")] * 6, "")


def test_a_stage_that_cannot_begin_leads_to_the_one_before(empty):
    empty.upload({"a.txt": "O hospital abriu."})
    for address in ("/sorting", "/review", "/audit", "/tables"):
        assert html.fromstring(empty.get(address).text).xpath("//main//a/@href") == ["/categories"]


def test_a_parent_counts_its_children_and_a_large_scheme_shows_its_top(client, monkeypatch):
    def rows():
        table = html.fromstring(client.get("/sorting").text).xpath("//*[@id='distribution']/tbody/tr")
        return {row.findtext("th/a"): int(row.findtext("td")) for row in table}

    with client.site.connect() as collection:
        scheme = {"Lazer > Esporte": "futebol", "Saúde": "hospital", "Lazer > Cultura": "teatro"}
        counts = estante.sort_documents(collection, scheme).counts()
    sport, culture = counts["Lazer > Esporte"], counts["Lazer > Cultura"]
    top = {"Lazer": sport + culture, "Saúde": counts["Saúde"]}
    assert rows() == top | {"Esporte": sport, "Cultura": culture}
    assert list(rows()) == ["Lazer", "Esporte", "Cultura", "Saúde"]
    monkeypatch.setattr("estante.web.pages.sorting.ROWS", 3)
    assert rows() == top


def test_a_removal_is_confirmed(client):
    assert "1 document was removed" in client.work("/document/remove?id=001.txt").text
    assert "001.txt" not in client.texts()


def test_an_undo_says_so_and_no_link_repeats_it(client):
    done = html.fromstring(client.post("/thesaurus/add", data={"label": "posto avançado"}).text)
    undone = html.fromstring(client.post(done.get_element_by_id("done").action).text)
    assert "Undone" in undone.get_element_by_id("news").text_content()
    assert [link for link in undone.xpath("//@href") if "news" in link] == []


def test_a_page_past_the_end_leads_to_the_last(client):
    client.drop({"foto.psd": "x"})
    for address in (
        "/?",
        "/search?",
        "/search?q=hospital",
        "/concordance?q=escola",
        "/thesaurus?",
        "/document?id=001.txt",
    ):
        (pager,) = html.fromstring(client.get(f"{address}&skip=90000").text).find_class("pager")
        assert ("90,0" in pager.text_content(), len(pager.findall("a"))) == (False, 1), address
        assert not html.fromstring(client.get(pager.find("a").get("href")).text).xpath("//p[@class='pager']")
