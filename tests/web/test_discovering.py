import json
import shutil

import pytest
from lxml import html
from playwright.sync_api import expect

import estante
from estante.api import discovery_draft as drafts
from estante.api.categories import remove_category, rename_category
from estante.categorize.discovery import maps
from tests.web.driving import centre, saved

MARKUP = "</script><u>\"x'&"


@pytest.fixture(scope="module")
def discovered(demo, tmp_path_factory):
    path = tmp_path_factory.mktemp("discovered")
    with estante.open_collection(path, create=True, workers=1) as collection:
        estante.add_documents(collection, demo / "noticias")
        estante.add_documents(
            collection, [estante.Document(MARKUP, f"{MARKUP} O hospital vacinou pacientes.")]
        )
        drafts.start_draft(collection, drafts.Request(5))
    return path


@pytest.fixture
def pile(discovered, tmp_path):
    return shutil.copytree(discovered, tmp_path / "pile")


@pytest.fixture
def editor(visitor, pile):
    with visitor(pile) as client:
        yield client


def tree(response):
    return html.fromstring(response.raise_for_status().text)


def groups(response):
    """Each leaf's id, with its name and size."""
    rows = tree(response).xpath("//ul[@id='groups']/li[not(contains(@class, 'parent'))]")
    return {
        int(x.get("data-item")): (x.get("data-name"), int(x.xpath("string(button[@data-group])")))
        for x in rows
    }


def drawn(response):
    """Each point's key, with its group's path and its place."""
    data = json.loads(tree(response).get_element_by_id("map").get("data-map"))
    columns = zip(data["keys"], data["places"], data["x"], data["y"], strict=True)
    return {key: (data["groups"][place]["path"], x, y) for key, place, x, y in columns}


def counts(client):
    with client.site.connect() as collection:
        return estante.last_sorting(collection).counts()


def test_an_empty_categories_screen_offers_to_discover(editor):
    assert "Continue with the groups" in editor.get("/categories").text
    (form,) = tree(editor.post("/discover/discard")).xpath("//form[@id='discover']")
    assert not list(editor.site.path.glob("derived/discovery*"))
    page = editor.work(form.action, **form.fields)
    assert sum(size for _, size in groups(page).values()) == len(drawn(page)) == len(editor.texts())


def test_edits_outlast_a_restart_and_become_the_categories(editor, visitor, pile):
    before = groups(editor.get("/discover"))
    large, second, third, dropped, _ = sorted(before, key=lambda id_: -before[id_][1])
    editor.post("/discover/rename", params={"group": second, "name": 'Saúde, "etc."'}).raise_for_status()
    editor.post("/discover/merge", data={"chosen": [third, second]})
    editor.post(f"/discover/drop?group={dropped}")
    after = groups(editor.work(f"/discover/split?group={large}"))
    assert after[second] == ('Saúde, "etc."', before[second][1] + before[third][1])
    assert after.keys().isdisjoint([large, third, dropped])
    assert sum(after[id_][1] for id_ in after.keys() - before.keys()) == before[large][1]
    with visitor(pile) as again:
        assert groups(again.get("/language/pt?then=/discover")) == after
        assert again.work("/discover/adopt").url.path == "/sorting"
        sizes = {path.split(" > ")[-1]: size for path, size in counts(again).items()}
        assert sizes.keys() == {name for name, _ in after.values()}
        assert sizes['Saúde, "etc."'] >= 0.7 * after[second][1]
        assert again.post("/discover/adopt").status_code == 400


def test_each_step_is_taken_back_once_and_no_point_moves(editor):
    first = editor.get("/discover")
    one, other, *_ = groups(first)
    for name in ("S", "Sa", "Saúde!"):
        editor.post("/discover/rename", params={"group": one, "name": name})
    renamed, merged = editor.get("/discover"), editor.post("/discover/merge", data={"chosen": [one, other]})
    assert {key: x[1:] for key, x in drawn(merged).items()} == {key: x[1:] for key, x in drawn(first).items()}
    undo = tree(merged).get_element_by_id("undo").action
    assert groups(editor.post(undo)) == groups(editor.post(undo)) == groups(renamed)
    assert drawn(editor.post("/discover/undo?steps=1")) == drawn(first)
    assert len(groups(editor.work("/discover/again", count="3"))) == 3
    assert drawn(editor.post("/discover/undo?steps=1")) == drawn(first)


def test_mistakes_are_explained_and_change_nothing(editor):
    before = groups(editor.get("/discover"))
    one, *others = before
    assert "at least two groups" in editor.post("/discover/merge", data={"chosen": [one]}).text
    assert "without the sign" in editor.post("/discover/rename", params={"group": one, "name": "a > b"}).text
    assert "merged or dropped meanwhile" in editor.post("/discover/drop?group=999").text
    assert "must be from 2" in editor.work("/discover/again", count="5000").text
    assert groups(editor.get("/discover")) == before
    for each in others:
        editor.post(f"/discover/drop?group={each}")
    assert editor.post("/discover/adopt").status_code == 400
    assert groups(editor.post(f"/discover/drop?group={one}")) == {}


def test_a_removal_erases_the_files_and_keeps_the_names(editor):
    one, *_ = groups(editor.get("/discover"))
    editor.post("/discover/rename", params={"group": one, "name": "Meu nome"})
    before = groups(editor.get("/discover"))
    with editor.site.connect() as collection:
        estante.remove_documents(collection, MARKUP)
    assert not list(editor.site.path.glob("derived/discovery*"))
    assert "Place the documents again" in editor.get("/discover").text
    page = editor.work("/discover/place")
    assert {id_: x[0] for id_, x in groups(page).items()} == {id_: x[0] for id_, x in before.items()}
    assert len(drawn(page)) == len(editor.texts())


def test_a_category_is_split_under_the_name_that_it_has_by_then(client):
    before = counts(client)
    largest = max(before, key=before.get)
    option = tree(client.get("/discover")).xpath("//select[@name='split']/option")[0]
    page = client.work("/discover", split=option.get("value"), count="2")
    assert sum(size for _, size in groups(page).values()) == len(drawn(page)) == before[largest]
    with client.site.connect() as collection:
        rename_category(collection, largest, "Outro nome")
    client.work("/discover/adopt")
    parts = {f"Outro nome > {name}" for name, _ in groups(page).values()}
    assert counts(client).keys() == before.keys() - {largest} | parts


@pytest.mark.parametrize(
    "among", [{"among": "latest"}, {"among": "column", "column": "data", "value": "2024-03"}], ids=str
)
def test_what_the_scheme_misses_among_this_months(client, among):
    texts = client.texts()
    with client.site.connect() as collection:
        labels = {label.id: label.category for label in estante.last_sorting(collection)}
        remove_category(collection, "Esporte")
        new = [id_ for at, id_ in enumerate(texts) if at % 2 or labels[id_] == "Esporte"]
        month = [estante.Document(f"new-{id_}", texts[id_], {"data": "2024-03-15"}) for id_ in new]
        estante.add_documents(collection, month)
        ids = collection.documents.ids_of(collection.documents.keys_of(x.id for x in month).values())
    before, page = set(labels.values()) - {"Esporte"}, client.work("/discover", count="1", **among)
    ((name, _),) = groups(page).values()
    assert drawn(page).keys() == ids.keys()
    found = [labels[ids[key].removeprefix("new-")] for key, x in drawn(page).items() if x[0] == name]
    assert found.count("Esporte") > len(found) / 2
    client.work("/discover/adopt")
    assert counts(client).keys() == {*before, name}


def test_the_map_of_a_sorting_follows_corrections_and_removals(client):
    before = drawn(client.get("/map"))
    key, (path, *spot) = next(iter(before.items()))
    ((id_, opening, address),) = client.get(f"/map/documents?key={key}&key=999999").json().values()
    assert opening[:20] in tree(client.get(address)).text_content()
    other = next(each for each in counts(client) if each != path)
    with client.site.connect() as collection:
        estante.correct_label(collection, id_, other)
        assert drawn(client.get("/map")) == before | {key: (other, *spot)}
        estante.remove_documents(collection, id_)
    assert drawn(client.get("/map")).keys() == before.keys() - {key}


def test_more_documents_than_points_are_shown_by_a_sample(editor, monkeypatch):
    monkeypatch.setattr(maps, "POINTS", 60)
    page = editor.work("/discover/again", count="")
    assert (len(drawn(page)), f"a sample of 60 of the {len(editor.texts())}" in page.text) == (60, True)


def test_the_screen_by_pointer_and_by_keyboard(serve, tab, pile):
    page = tab(serve(pile)[1], viewport={"width": 1280, "height": 900})
    page.goto("/discover")
    canvas, tip, listed = page.locator("canvas"), page.locator(".map-tip"), page.locator(".map-selection li")
    heading, row = page.locator(".map-selection b").first, page.locator("#groups li:not(.parent)").first
    row.get_by_role("textbox").fill('Novo "nome" <u')
    expect(heading).to_have_text(f"Documents selected: {row.locator('[data-group]').inner_text().strip()}")
    expect(listed.first).to_contain_text('Novo "nome" <u')
    saved(page)
    page.reload()
    expect(row.get_by_role("textbox")).to_have_value('Novo "nome" <u')

    canvas.press("ArrowRight")
    first = tip.locator("b").inner_text()
    canvas.press("Enter")
    expect(listed.first.get_by_role("link")).to_have_text(first)
    canvas.press("Escape")
    expect(listed).to_have_count(0)

    def circle_all():
        (x, y), box = centre(canvas), canvas.bounding_box()
        page.keyboard.down("Shift")
        for at, (across, down) in enumerate([(-1, -1), (1, -1), (1, 1), (-1, 1)]):
            page.mouse.move(x + across * (box["width"] / 2 - 8), y + down * (box["height"] / 2 - 8))
            at or page.mouse.down()
        page.mouse.up()
        page.keyboard.up("Shift")
        return int(heading.inner_text().split()[-1])

    total = circle_all()
    assert f"in {total} documents" in page.locator("h1").inner_text()
    expect(listed).to_have_count(20)
    page.get_by_role("button", name="Show more").click()
    expect(listed).to_have_count(40)
    page.get_by_role("button", name="Zoom in").click()
    assert circle_all() < total


def test_the_report_has_the_map_and_keeps_text_as_text(browser, pile, tmp_path):
    with estante.open_collection(pile, workers=1) as collection:
        found = estante.discover(collection, 5)
        found.write_report(report := tmp_path / "report.html", all_openings=True)
        found.write_report(plain := tmp_path / "plain.html")
        (label,) = (each for each in found if each.id == MARKUP)
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("console", lambda line: faults.append(line.text))
    page.on(
        "request",
        lambda request: request.url in (report.as_uri(), plain.as_uri()) or faults.append(request.url),
    )
    page.goto(report.as_uri())
    page.locator(".map-legend button").filter(has=page.get_by_text(label.category, exact=True)).click()
    while (more := page.get_by_role("button", name="Show more")).is_visible():
        more.click()
    expect(page.locator(".map-selection li p", has_text=f"{MARKUP} O hospital")).to_have_count(1)
    assert page.locator("u").count() == 0
    page.goto(plain.as_uri())
    page.locator(".map-legend button").first.click()
    expect(page.locator(".map-selection li b")).to_have_text([each.id for each in found.leaves[0].typical])
    expect(more).to_be_hidden()
    assert faults == []
    page.close()
