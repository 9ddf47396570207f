import pytest
from lxml import html

import estante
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
