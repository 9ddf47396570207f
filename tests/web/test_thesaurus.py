import pytest
from lxml import html

import estante
from estante.api.draft import draft_of
from estante.web.site import url


def screen(client, term, language="en"):
    response = client.get(url("/thesaurus", term=term), headers={"accept-language": language})
    return html.fromstring(response.raise_for_status().text)


def press(client, term, label, name):
    (address,) = screen(client, term).xpath(
        "//*[@aria-label=$label]/button[.=$name][not(@disabled)]/@data-action", label=label, name=name
    )
    return html.fromstring(client.post(address).raise_for_status().text)


@pytest.fixture
def guess(shelf):
    """A term, and the label of a link of its whose type is a guess."""
    with estante.open_collection(shelf) as collection, estante.open_thesaurus(collection) as thesaurus:
        entries = thesaurus.entries(10)
        return next((each.term.label, link.label) for each in entries for link in each.links if not link.sure)


@pytest.mark.parametrize(("language", "word"), [("en", "guess"), ("pt", "palpite")])
def test_a_guess_is_marked_until_it_is_approved(client, guess, language, word):
    term, label = guess

    def marks():
        return screen(client, term, language).xpath("//li[.//b=$x]//*[@class='guess']/text()", x=label)

    assert marks() == [word]
    client.post("/thesaurus/reviewer", data={"judge": "Inês <u>"})
    approved = press(client, term, label, "Approve")
    assert ("Approved by Inês <u>." in approved.text_content(), marks()) == (True, [])
    press(client, term, label, "Take back")
    assert marks() == [word]


def test_a_rejected_link_leaves_the_export_until_it_is_taken_back(client, guess):
    term, label = guess
    before = client.get("/thesaurus/download?format=csv").text
    assert not screen(client, term).xpath("//*[@class='verdicts']/button[not(@disabled)]")
    client.post("/thesaurus/reviewer", data={"judge": "Ana"})
    assert "Rejected by Ana." in press(client, term, label, "Reject").text_content()
    assert screen(client, term).xpath("//ul[@class='links']//b/text()") == [label]
    assert f",{term},{label}\r\n" in before
    assert f",{term},{label}\r\n" not in client.get("/thesaurus/download?format=csv").text
    assert client.get("/judging").url.path == "/judging/setup"
    press(client, label, term, "Take back")
    assert client.get("/thesaurus/download?format=csv").text == before


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("", "<urn:estante:term:hospital>"),
        (" https://example.org/t ", "<https://example.org/t/hospital>"),
        ("example.org", "O URI base deve ser"),
    ],
)
def test_the_base_uri(client, typed, expected):
    (form,) = screen(client, "hospital").xpath("//form[@class='skos']")
    query = dict(form.form_values()) | {"base_uri": typed}
    assert expected in client.get(form.action, params=query, headers={"accept-language": "pt"}).text


def submit(client, page, button, **typed):
    """Press a form's button as a browser would, and give the page that follows."""
    (pressed,) = page.xpath("(//button[normalize-space()=$name])[1]", name=button)
    form = next(pressed.iterancestors("form"))
    data = {name: [x for key, x in form.form_values() if key == name] for name, _ in form.form_values()}
    data |= {pressed.get("name"): pressed.get("value")} if pressed.get("name") else {}
    response = client.post(pressed.get("formaction") or form.action, data=data | typed)
    return html.fromstring(response.raise_for_status().text)


def done(page):
    return page.xpath("normalize-space(//*[@id='done']/span)")


def test_editing_and_undoing(client):
    stale = screen(client, "escola")
    page = submit(client, screen(client, "escola"), "Save", note="<b>minha</b>")
    assert (done(page), page.xpath("//b[.='minha']")) == ("Note on “escola”: <b>minha</b>", [])
    page = submit(client, stale, "Save", label="Escola")
    assert (done(page), "<b>minha</b>" in page.text_content()) == ("Renamed “escola” to “Escola”.", True)
    page = submit(client, page, "Merge", other="universidade")
    assert submit(client, page, "Prefer “universidade”").xpath("//article//h2/text()") == ["universidade"]
    page = submit(client, screen(client, "zepelim"), "Add it as a term")
    page = submit(client, page, "Add the link", related="teatro", relation="broader")
    assert done(page) == "“teatro” is broader than “zepelim”."
    assert submit(client, page, "Undo").xpath("//ol[@class='links']//b") == []
    submit(client, screen(client, "teatro"), "Delete this term")
    history = html.fromstring(client.get("/thesaurus/edits").text)
    assert done(submit(client, history, "↩ teatro")) == "Restored “teatro”."


def test_the_workbook_goes_out_and_comes_back(client):
    sent = client.get("/thesaurus/workbook.xlsx").content
    assert "0 changes" in client.post("/thesaurus/edits", files={"file": ("t.xlsx", sent)}).text
    refused = client.post("/thesaurus/edits", files={"file": ("meu.csv", b"term,merge into\nescola,xyzzy\n")})
    assert (refused.status_code, "meu.csv, line 2" in refused.text) == (400, True)


def test_a_link_rejected_in_a_study_is_seen_and_restored(client):
    client.work("/judging/setup", terms="hospital", methods=["default"], top=3)
    link = client.get("/api/thesaurus?term=hospital").json()["links"][0]
    client.post(
        url("/judging/verdict", judge="A", term="hospital", related=link["key"], verdict="not similar")
    )
    (row,) = screen(client, "hospital").xpath("//ul[@class='links']/li")
    assert "0 for, 1 against, 0 not sure" in row.text_content()
    page = submit(client, html.fromstring(html.tostring(row)), "Save")
    assert page.xpath("//ol[@class='links']//b/text()")[0] == link["label"]


def test_a_sheet_leads_only_to_the_judges_own_pages(client):
    client.work("/judging/setup", terms="hospital", methods=["default"], top=1)
    client.work("/build/index")
    waiting, seen = ["/judging/sheet?judge=A"], set()
    while waiting:
        seen.add(address := waiting.pop())
        page = html.fromstring(client.get(address).raise_for_status().text)
        waiting += {x for x in page.xpath("//a/@href") if not x.startswith(("#", "/language"))} - seen
    assert {x.partition("?")[0] for x in seen} == {"/judging/sheet", "/judging/context", "/judging/welcome"}


def test_a_glossary_is_shown_before_it_replaces_anything(client):
    page = html.fromstring(
        client.post("/thesaurus/glossary", files={"file": ("g.txt", b"escola\nzepelim")}).text
    )
    assert "Not found (1): zepelim" in page.text_content()
    assert "zepelim" not in submit(client, page, "Cancel").text_content()
    assert client.get("/api/thesaurus?term=escola").json()["concept"] is None


def test_a_branch_becomes_the_draft_of_the_categories(client):
    for below in ("teatro", "universidade"):
        client.post(url("/thesaurus/link", term=below), data={"related": "hospital", "relation": "broader"})
    submit(client, screen(client, "hospital"), "Use its narrower terms as categories")
    with client.site.connect() as collection:
        stored, rows = draft_of(collection)
    assert {"teatro", "universidade"} <= {row.name for row in rows} - {row.name for row in stored}


def test_a_renamed_term_leads_to_the_words_that_were_counted(client):
    page = submit(client, screen(client, "escola"), "Save", label="liceu público")
    page = submit(client, page, "Merge", other="universidade")
    links = page.xpath("//article/*[@class='heading']//a/@href")
    assert links == [url("/concordance", q="escola"), url("/concordance", q="universidade")]
    uses = html.fromstring(client.get(url("/judging/context", q="liceu público")).text)
    assert "escola" in uses.xpath("//mark/text()")


def test_the_box_of_other_labels_parts_them_as_the_workbook_does(client):
    page = submit(client, screen(client, "escola"), "Save", alternatives="ateneu; educandário\r\nliceu")
    assert page.xpath("//article/p/*[@class='chip']/text()")[:3] == ["ateneu", "educandário", "liceu"]


def test_each_change_of_a_form_is_told_on_its_own_line(client):
    page = submit(
        client, screen(client, "escola"), "Save", definition="Onde se ensina.\nE se aprende.", note="Rever"
    )
    assert page.xpath("//*[@id='done']/span/text()") == [
        "Definition of “escola”: Onde se ensina. E se aprende.",
        "Note on “escola”: Rever",
    ]


def test_a_review_that_ties_the_judges_can_be_taken_back(client):
    client.post("/thesaurus/add", data={"label": "zepelim"})
    client.post(url("/thesaurus/review", judge="Rui", term="escola", related="zepelim", verdict="similar"))
    client.post("/thesaurus/reviewer", data={"judge": "Ana"})
    press(client, "escola", "zepelim", "Reject")
    assert screen(client, "escola").xpath("//ul[@class='links']//b/text()") == ["zepelim"]
    press(client, "escola", "zepelim", "Take back")
    assert screen(client, "escola").xpath("//ol[@class='links']//b/text()")[0] == "zepelim"
