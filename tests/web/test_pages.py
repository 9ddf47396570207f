import json
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import html

import estante
from estante.api import judging, review
from estante.progress import track
from estante.web.builds import ALLOWANCES
from estante.web.marking import between_words, pieces
from estante.web.site import url

MARKUP = '<u class="x">&amp;</u>'
SCREENS = [
    "/",
    "/categories",
    "/sorting",
    "/review",
    "/search",
    "/concordance",
    "/names",
    "/thesaurus",
    "/judging",
    "/docs",
]


def select(response, path):
    return html.fromstring(response.raise_for_status().text).xpath(path)


def typed(client, described):
    """The editor's form with these names and words in place of its rows. A name that stays keeps its row."""
    (seen,) = select(client.get("/categories"), "//textarea[@id='rows']/text()")
    rows = {row["name"]: row | {"removed": True} for row in json.loads(seen)}
    for place, (name, words) in enumerate(described.items()):
        row = rows.get(name, {"key": f"new-{place}", "name": name})
        rows[name] = row | {"words": words, "place": place, "removed": False}
    return {"seen": seen, "rows": json.dumps(list(rows.values()))}


def answer(client, document, category=None):
    """The address that Review's button for this category posts to."""
    with client.site.connect() as collection:
        ids = {each.path: each.id for each in estante.stored_categories(collection)}
        version = collection.documents[document].key
    return url("/review/correct", id=document, version=str(version), category=category and ids[category])


def undoing(response):
    return select(response, "//*[@id='undo']/@data-action")[0]


@pytest.mark.parametrize("address", SCREENS[1:-1])
def test_an_empty_collection_says_what_to_do(empty, address):
    assert select(empty.get(address), "//main//a/text()") == ["Add documents"]


@pytest.mark.parametrize("language", ["pt", "en"])
def test_every_screen_shows_people_s_text_as_text_and_labels_its_controls(client, language):
    text = f"O hospital de Lisboa {MARKUP} abriu. Ele recebe {MARKUP} pacientes."
    client.post(
        "/api/documents", json={"documents": [{"id": MARKUP, "text": text, "metadata": {MARKUP: MARKUP}}]}
    )
    client.work("/categories", **typed(client, {MARKUP: "hospital", "Escola": MARKUP}))
    glossary = {"file": ("g.txt", f"hospital: {MARKUP}\ntribunal: um órgão\n")}
    (form,) = html.fromstring(client.post("/thesaurus/glossary", files=glossary).text).forms
    client.work(form.action, keep="true")
    client.post("/thesaurus/describe?term=hospital", data={"note": MARKUP})
    client.work("/build/names")
    client.work("/judging/setup", terms="hospital", methods=["default"])
    client.post(answer(client, MARKUP, MARKUP))
    with client.site.connect() as collection:
        related = judging.judging_sheet(collection, MARKUP, "hospital")[0].related
        judging.record_verdict(collection, MARKUP, "hospital", related, "not sure", f"</textarea>{MARKUP}")
    showing = [
        *(
            "/review",
            "/search?q=Lisboa+hospital&expand=1",
            "/concordance?q=hospital",
            "/names",
        ),
        *("/thesaurus?term=hospital&glossary=1", "/thesaurus/edits", "/judging/judges", "/judging/results"),
        *(url(f"/document{part}", id=MARKUP) for part in ("", "/names", "/similar")),
        url("/review", id=MARKUP),
        url("/thesaurus", term=MARKUP),
        url("/judging/sheet", judge=MARKUP),
    ]
    for address in [
        *showing,
        *SCREENS,
        "/judging/setup",
        *(url(f"/document/{x}", id=MARKUP) for x in ("links", "tree")),
    ]:
        page = html.fromstring(
            client.get(address, headers={"accept-language": language}).raise_for_status().text
        )
        assert MARKUP in page.text_content() or address not in showing, address
        assert not page.xpath("//u | //script[not(@src)] | //style | //@style"), address
        assert all(link.startswith(("/", "#")) for link in page.xpath("//@src | //@href | //@action"))
        controls = "(//input[not(@type='hidden')] | //select | //textarea)"
        assert not page.xpath(f"{controls}[not(@aria-label or ancestor::label)]"), address


@pytest.mark.parametrize(
    ("address", "status"),
    [
        ("/nowhere", 404),
        ("/document?id=nenhum", 400),
        ("/document?id=001.txt&skip=999999", 200),
        ("/document?id=001.txt&start=9&end=2", 200),
        ("/review?skip=-1", 422),
        ("/review?skip=99999999999999999999", 422),
        ("/review?skip=9999&within=nenhuma", 200),
        ("/search?q=%22%00*(&skip=500", 200),
        ("/search?category=nenhuma", 400),
        ("/concordance?q=a&sort=nenhuma", 400),
        ("/thesaurus?method=nenhum", 400),
        ("/thesaurus/download?format=pdf", 400),
        ("/judging/sheet?judge=+&term=x", 400),
        ("/judging/plot.svg", 400),
        ("/jobs/forgotten", 200),
    ],
)
def test_an_odd_address_gets_a_page(client, address, status):
    response = client.get(address)
    assert (response.status_code, "<h1" in response.text) == (status, True)


@pytest.mark.parametrize(
    ("name", "words", "said"),
    [
        ("", "", "Sorting needs at least two categories."),
        ("", "escola", "A row has no name."),
        ("saude", "", "The category 'saude' is there twice."),
        ("A > B", "", "The name 'A > B' holds"),
    ],
)
def test_a_mistake_in_the_categories_keeps_what_was_typed(client, name, words, said):
    response = client.post("/categories", data=typed(client, {"Saúde": "posto de vacina", name: words}))
    assert (response.status_code, "posto de vacina" in client.get("/categories").text) == (400, True)
    assert html.fromstring(response.text).xpath("//main//*[@role='alert']/text()")[0].startswith(said)


def test_corrections_outlast_relearning_and_undo_takes_back_only_its_own(client):
    client.work("/categories", **typed(client, {"Saúde": "hospital", "Cultura": "teatro"}), allow_none="on")
    first = select(client.get("/review"), "//*[@id='reviewed']/text()")[0]
    reply = client.post(answer(client, first))
    second = select(reply, "//*[@id='reviewed']/text()")[0]
    client.post(answer(client, second, "Saúde"))
    undo_second = undoing(client.post(answer(client, second, "Cultura")))
    assert "changed category" in client.work("/review/relearn").text
    for address in (undoing(reply), undo_second, undo_second):
        client.post(address)
    with client.site.connect() as collection:
        assert collection.labels.corrections() == {second: "Saúde"}
        assert estante.last_sorting(collection).sorter.allow_none


def test_a_stopped_sorting_takes_back_nothing_that_was_typed(client):
    go_on = threading.Event()
    client.site.jobs.start("sort", lambda collection: go_on.wait(60), "/")
    job = client.post("/categories", data=typed(client, {"Saúde": "posto", "Lazer": "ócio"})).url.path
    client.post(f"{job}/stop")
    go_on.set()
    assert "was stopped" in client.finish(job).text
    client.work("/review/relearn")
    with client.site.connect() as collection:
        assert [each.words for each in estante.stored_categories(collection)] == [("posto",), ("ócio",)]
        assert estante.last_sorting(collection).blanks() == {}


def test_an_answer_about_a_text_that_has_changed_is_refused(client):
    address, text = answer(client, "001.txt", "Cultura"), client.texts()["001.txt"]
    client.post("/api/documents", json={"documents": [{"id": "001.txt", "text": f"{text} Errata."}]})
    assert client.post(address).status_code == 400
    with client.site.connect() as collection:
        assert collection.labels.corrections() == {}


def test_a_correction_can_be_undone_after_relearning(client):
    undo = undoing(client.post(answer(client, "001.txt", "Cultura")))
    client.work("/review/relearn")
    client.post(undo)
    with client.site.connect() as collection:
        assert review.label_of(collection, "001.txt").runner_up is not None
        assert estante.last_sorting(collection).examples() == {}


def test_the_page_keeps_a_command_s_examples_and_options(client, tmp_path, monkeypatch):
    examples = {"001.txt": "Esporte", "002.txt": "Cultura"}
    monkeypatch.chdir(tmp_path)
    (tmp_path / "s.tsv").write_text("hospital\tclínica\n", "utf-8")
    with client.site.connect() as collection:
        estante.sort_documents(collection, examples=examples, method="end", keywords=2, synonyms="s.tsv")
        monkeypatch.chdir(collection.path)
        again = review.relearn(collection)
        assert again.options == estante.SortOptions("end", keywords=2, synonyms=str(tmp_path / "s.tsv"))
        assert again.examples() == examples
    client.work("/categories", **typed(client, {"Saúde": "hospital", "Cultura": "teatro"}))
    with client.site.connect() as collection:
        assert estante.last_sorting(collection).examples()["002.txt"] == "Cultura"


def test_deciding_words_are_marked_in_any_inflection(client):
    with client.site.connect() as collection:
        label = estante.Label("a", "Saúde", words=("hospital", "médico"))
        assert review.deciding_spans(collection, label, "Os Hospitais têm médicas e camas") == [
            (3, 12),
            (17, 24),
        ]


@pytest.mark.parametrize(
    ("address", "kind"),
    [("/names", "names"), ("/search?entity=Lisboa", "names"), ("/search?q=vacina", "index")],
)
def test_a_request_offers_a_build_and_does_not_wait_for_it(client, monkeypatch, address, kind):
    monkeypatch.setitem(ALLOWANCES, "index", 10)
    (offer,) = select(client.get(address), "//main//form/@action")
    assert offer.startswith(f"/build/{kind}?")
    assert client.site.jobs.last(kind) is None
    assert select(client.get(address), "//main//form/@action") == [offer]
    arrived = client.work(offer)
    assert arrived.url.raw_path.decode() == address
    assert select(arrived, "//main//li | //main//td")


def test_no_request_waits_for_a_download_however_short_the_document(client, monkeypatch):
    monkeypatch.setattr(estante.Language, "is_fetched", False)
    (offer,) = select(client.get("/document/links?id=001.txt"), "//main//form/@action")
    assert offer.startswith("/build/discourse?subject=001.txt")


def test_a_job_shows_on_every_page_lets_people_work_and_can_be_stopped(client):
    begun, go_on = threading.Event(), threading.Event()

    def slow(collection):
        with track("language.parsing", 4) as advance:
            advance(1)
            begun.set()
            go_on.wait(60)
            advance(1)

    address = f"/jobs/{client.site.jobs.start('thesaurus', slow, '/').id}"
    queued = client.site.jobs.start("sort", lambda collection: len(collection.documents), "/")
    begun.wait(60)
    assert select(client.get(address), "//progress/@value | //progress/@max") == ["1", "4"]
    assert address in client.post(answer(client, "001.txt", "Cultura")).text
    client.post(f"{address}/stop")
    go_on.set()
    assert "was stopped" in client.finish(address).text
    client.finish(f"/jobs/{queued.id}")
    assert queued.result == len(client.texts())


def test_judges_are_blind_and_their_verdicts_curate_the_download(client):
    assert (
        "The nearest are: hospital"
        in client.post("/judging/setup", data={"terms": "hospitl", "methods": "t3"}).text
    )
    client.work("/judging/setup", terms="hospitais", methods=["default", "t3"], top=3)
    sheet = client.get("/judging/sheet?judge=A")
    assert "t3" not in sheet.text
    before = client.get("/api/thesaurus?term=hospital").json()["links"][0]["key"]
    assert f"\nhospital,{before}," in client.get("/thesaurus/download?format=csv").text
    pair = {"judge": "A", "term": "hospital", "related": before}
    client.post(url("/judging/comment", **pair), data={"comment": "não serve"})
    client.post(url("/judging/verdict", **pair, verdict="not similar"))
    assert f"\nhospital,{before}," not in client.get("/thesaurus/download?format=csv").text
    for extension in ("tsv", "xml"):
        assert "não serve" in client.get(f"/judging/judgements.{extension}").text
    assert client.get("/judging/plot.svg").text.startswith("<svg")


@pytest.mark.parametrize(
    ("address", "holding"),
    [
        ("/labels.csv", "category,"),
        ("/categories.txt", "Saúde: "),
        ("/concordance.csv?q=hospital", "id,line,left,match"),
        ("/thesaurus/download?format=skos", "skos:Concept"),
        ("/thesaurus/download?format=xml", "hospital"),
    ],
)
def test_downloads(client, address, holding):
    response = client.get(address)
    assert holding in response.text
    assert response.headers["content-disposition"].startswith("attachment")


def test_the_innermost_span_names_a_piece():
    cut = pieces("a casa de Ana", [(2, 13, "outer"), (10, 13, "inner")])
    assert [(x.text, x.kind) for x in cut] == [("a ", None), ("casa de ", "outer"), ("Ana", "inner")]


@given(
    st.text(max_size=30),
    st.lists(st.tuples(st.integers(0, 40), st.integers(0, 40), st.just("k"))),
    st.integers(0, 35),
)
def test_pieces_keep_the_text_and_cover_the_spans(text, spans, start):
    cut, start = pieces(text, spans, start), between_words(text, start)
    assert "".join(piece.text for piece in cut) == text[start:]
    marked = {piece.start + step for piece in cut if piece.kind for step in range(len(piece.text))}
    assert marked == {at for a, b, _ in spans for at in range(max(a, start), min(b, len(text)))}
