"""The search screen: opening, narrowing, unfolding and downloading results."""

import csv
import html
import io
import re

import numpy as np
import pytest
from playwright.sync_api import expect

import estante
from estante.text import encoder
from estante.web.pages import search

FILLER = "Nada de novo se passou ali naquele dia de sol. " * 300
LETTER = (
    "Peço a revisão da ponte velha, que foi entregue sem vistoria e já mostra rachas em todos os pilares."
)


def links(page, pattern):
    """The address and the groups of each link whose content matches."""
    return [(html.unescape(x), *rest) for x, *rest in re.findall(f'<a href="([^"]*)">{pattern}', page)]


def total(page):
    return int(re.search(r'class="count" role="status"><b>(\d+)', page)[1])


@pytest.fixture
def site(empty):
    documents = [
        estante.Document(
            "ata", f"{FILLER}\f{FILLER}\f{FILLER} As <b>pontes</b> caíram.\f{FILLER} Outra ponte."
        ),
        *(estante.Document(f"carta{n}", LETTER, {"uf": "R&J", "data": "2021-03-04"}) for n in range(3)),
        *(
            estante.Document(
                f"n{n}", f"Ponte {n * 37}.", {"uf": ["SP", "", "<i>"][n % 3], "data": f"202{n % 2}-05-20"}
            )
            for n in range(25)
        ),
        estante.Document("viaduto", "O viaduto ruiu."),
        *(estante.Document(f"sol{n}", "Fez sol.") for n in range(5)),
    ]
    with empty.site.connect() as collection:
        estante.add_documents(collection, documents)
    return empty


def test_a_result_opens_at_its_passage_and_cites_its_page(site):
    ((address, page),) = links(site.get("/search?q=pontes+caíram").text, r"ata, p\. (\d)")
    opened = site.get(address).text
    assert page == "3" and address.endswith("#found") and opened.count('id="found"') == 1
    assert re.findall(r'<mark class="hit"[^>]*>(\w+)', opened) == ["pontes", "caíram", "ponte"]
    assert "p. 3" in opened and "As <b>" not in opened and "Next match" in opened


def test_every_count_opens_that_many_documents(site):
    counted = links(site.get("/search/facets?q=ponte").text, r"<span>([^<]*)</span> <b>(\d+)")
    assert {"2020", "2021", "SP", "R&amp;J", "&lt;i&gt;"} < {name for _, name, _ in counted}
    assert [total(site.get(address).text) for address, *_ in counted] == [int(n) for *_, n in counted]


def test_a_download_has_every_result_under_the_filters(site):
    def downloaded(**asked):
        content = site.get("/search.csv", params={"q": "ponte", **asked}).content.decode("utf-8-sig")
        return [row["id"] for row in csv.DictReader(io.StringIO(content))]

    assert len(downloaded(skip=20)) == 29
    assert downloaded(where="uf=R&J") == ["carta0", "carta1", "carta2"]
    assert site.get("/search.xlsx?q=ponte").content.startswith(b"PK")


def test_meaning_is_prepared_by_a_job_and_then_searched(site, monkeypatch):
    def by_subject(texts, *_):
        rows = [[1, 0] if re.search("viaduto|elevado", text) else [0, 1] for text in texts]
        return np.array(rows, np.float32).reshape(-1, 2)

    monkeypatch.setattr(encoder, "_encode", by_subject)
    monkeypatch.setattr(search, "has_encoder", lambda: True)
    (offer,) = re.findall(r'href="([^"]*)">Search by meaning too', site.get("/search?q=elevado").text)
    assert "Prepare the search by meaning" in site.get(html.unescape(offer)).text
    site.work("/build/semantic")
    page = site.get("/search?q=elevado&semantic=on").text
    assert total(page) == 1 and "found by meaning" in page and "O viaduto ruiu." in page


def test_without_the_extra_words_still_find(site, monkeypatch):
    monkeypatch.setattr(search, "has_encoder", lambda: False)
    page = site.get("/search?q=ponte&semantic=on").text
    assert total(page) == 29 and "[neural]" in page


def test_in_a_browser(site, serve, tab):
    page = tab(serve(site.site.path)[1])
    page.goto("/search?q=ponte")
    page.locator("#facets").get_by_role("link", name="R&J 3").click()
    expect(page.locator(".hits > li > a")).to_have_text(["carta0"])
    page.get_by_text("2 copies, exact or near").click()
    expect(page.locator(".hits > li > a")).to_have_text(["carta0", "carta1", "carta2"])
    page.goto("/search?q=caíram")
    page.get_by_role("link", name="ata, p. 3").click()
    expect(page.locator("mark.hit")).to_be_in_viewport()
