"""Categories and Review in real Chromium."""

import csv
import io

import pytest
from playwright.sync_api import expect

import estante
from tests.web.driving import Line, button, centre, saved


def row(page, name):
    return page.locator("#scheme > li").filter(has=page.get_by_label(f"More about “{name}”", exact=True))


def retype(page, name, field, text):
    control = row(page, name).locator(f"[name={field}]")
    control.fill(text)
    page.keyboard.press("Tab")


def submit(page, name="Sort the documents"):
    with page.expect_navigation(url="**/sorting" if "Sort" in name else "**/categories?allow_none=*"):
        button(page, name).click()


def choose(page, typed):
    page.keyboard.type(typed)
    page.keyboard.press("Enter")


def answers(shelf):
    with estante.open_collection(shelf) as collection:
        return collection.labels.corrections()


def scheme(shelf):
    with estante.open_collection(shelf) as collection:
        return {each.path: each for each in estante.stored_categories(collection)}


@pytest.fixture
def open_page(serve, tab, shelf):
    """Open tabs on one server, over a collection with three answers."""
    with estante.open_collection(shelf) as collection:
        collection.labels.correct({"001.txt": "Esporte", "002.txt": "Cultura", "003.txt": "Cultura"})
    address = serve(shelf)[1]

    def open_at(path, **options):
        page = tab(address, **options)
        page.on("dialog", lambda leaving: leaving.accept())
        page.goto(path)
        return page

    return open_at


def test_answers_follow_renames_moves_and_merges_and_a_removal_is_announced(open_page, shelf):
    page, before = open_page("/categories"), len(scheme(shelf))
    retype(page, "Esporte", "name", "Desporto")
    retype(page, "Saúde", "name", "Esporte")
    button(row(page, "Cultura"), "Remove this category").click()
    expect(page.get_by_role("dialog")).to_contain_text("Answers that return to review: 2")
    button(page, "Confirm").click()
    button(page, "Sort the documents").click()
    expect(page.locator("#job")).to_contain_text("2 answers are in 'Cultura'")
    page.get_by_role("link", name="Continue").click()
    assert (len(scheme(shelf)), answers(shelf)["001.txt"]) == (before - 1, "Desporto")
    expect(page.locator("#outcome")).to_contain_text("The last sorting changed")
    page.get_by_role("link", name="Choose another").click()
    expect(page.locator("#stranded")).to_contain_text("2 answers say “Cultura”")
    expect(open_page("/review").locator("#sheet")).to_contain_text("put this document in “Cultura”")

    page.get_by_role("combobox", name="Give them to").focus()
    choose(page, "ESPOR")
    button(page, "Give the answers").click()
    expect(page.locator("#stranded")).to_have_count(0)
    button(page, "Add a category").click()
    choose(page, "Lazer")
    for name, action, other, stake in (
        ("Esporte", "Merge into…", "desp", 2),
        ("Desporto", "Move to…", "laz", 3),
    ):
        page.get_by_label(f"More about “{name}”").click()
        button(row(page, name), action).click()
        expect(page.get_by_role("dialog")).to_contain_text(f"Answers that go with it: {stake}")
        choose(page, other)
        page.keyboard.press("Enter")
    submit(page, "Apply without sorting")
    assert list(answers(shelf).values()) == ["Lazer > Desporto"] * 3
    count = row(page, "Lazer").locator(".size")
    expect(page.locator("#pending")).to_be_empty()
    documents = count.locator("b").inner_text()
    count.click()
    expect(page.locator(".count")).to_have_text(f"{documents} documents")


def test_what_was_typed_outlasts_a_reload_a_mistake_suggestions_and_an_older_tab(open_page, shelf):
    page, older = open_page("/categories"), open_page("/categories")
    line = Line(page)
    retype(page, "Cultura", "words", "ópera")
    line.next().abort()
    expect(page.locator(".unsaved")).to_be_visible()
    line.open()
    page.reload()
    expect(row(page, "Cultura").locator("[name=words]")).to_have_value("ópera")

    retype(page, "Esporte", "name", "cultura")
    button(page, "Sort the documents").click()
    expect(page.locator("main > [role=alert]")).to_contain_text("is there twice")
    expect(page.locator("[aria-invalid]")).to_be_focused()
    retype(page, "cultura", "name", "Desporto")
    button(page, "Suggest words").click()
    word = row(page, "Cultura").locator(".chip").first.get_attribute("value")
    row(page, "Cultura").locator(".chip").first.click()
    submit(page, "Apply without sorting")

    retype(older, "Cultura", "words", "fado")
    expect(row(older, "Desporto")).to_be_visible()
    submit(older)
    assert (scheme(shelf)["Cultura"].words, answers(shelf)["001.txt"]) == (
        ("ópera", word, "fado"),
        "Desporto",
    )


def test_what_was_typed_outlasts_a_switch_of_language(open_page):
    page = open_page("/categories")
    page.get_by_text("Already have a list?").click()
    page.get_by_label("One category a line").fill("Lazer")
    page.get_by_label("Allow more than one").check()
    row(page, "Cultura").locator("[name=words]").fill("ópera")
    page.get_by_role("link", name="Português").click()
    expect(page.get_by_label("Permitir mais de uma")).to_be_checked()
    expect(page.locator("#outline")).to_have_value("Lazer")
    expect(page.locator("#scheme [name=words]").nth(4)).to_have_value("ópera")


def test_sort_stop_and_learn_keep_the_words(open_page, shelf):
    page = open_page("/categories")
    retype(page, "Esporte", "name", "Desporto")
    retype(page, "Desporto", "words", "golo, estádio")
    page.get_by_label("Allow more than one").check()
    with estante.open_collection(shelf) as collection, collection.locks.hold("sorting"):
        button(page, "Sort the documents").click()  # it fails, as a stopped one does, before any label is new
        page.get_by_role("link", name="Go back").click()
    expect(page.get_by_label("Allow more than one")).to_be_checked()
    page.goto("/review")
    button(page, "Learn from 3 answers").click()
    expect(page.locator("#saved")).to_contain_text("Learned from your answers")
    button(page, "Undo").click()
    expect(page.locator("#saved")).to_contain_text("Undone: your answer about 003.txt was taken back.")
    assert (scheme(shelf)["Desporto"].words, answers(shelf)["001.txt"]) == (("golo", "estádio"), "Desporto")


def test_a_large_tree_is_pasted_filtered_downloaded_and_answered_by_typing(open_page, shelf):
    lines = []
    for top in range(1, 11):
        lines.append(f"{top} Área {top}")
        for middle in range(1, 7):
            lines.append(f"{top}.{middle} Ramo {middle}")
            lines += [f"{top}.{middle}.{leaf} Tema {leaf}: hospital" for leaf in range(1, 11)]
    lines.append("10.6.11 Saúde suína: Compreende as matérias que tratam das doenças dos porcos.")
    page = open_page("/categories")
    page.get_by_text("Already have a list?").click()
    page.get_by_label("One category a line").fill("\n".join(lines))
    button(page, "Use the pasted list").click()
    expect(page.locator("#shown")).to_have_text("Categories: 601")
    expect(page.locator("#pending")).to_contain_text("Answers that return to review: 3")
    page.get_by_label("Filter the categories").fill("SUINA")
    expect(page.locator("#scheme > li")).to_have_count(3)
    with page.expect_download() as download:
        page.get_by_role("link", name="As text").click()
    assert "Área 10 > Ramo 6 > Saúde suína" in download.value.path().read_text("utf-8-sig")
    submit(page, "Apply without sorting")

    page.goto("/review")
    expect(page.locator("#reasons")).to_contain_text("because theirs was removed")
    page.keyboard.type("saude su")
    expect(page.get_by_role("option", selected=True)).to_contain_text("doenças dos porcos")
    page.keyboard.press("Enter")
    expect(page.locator("#reviewed")).to_have_text("002.txt")
    choose(page, "/3.2.1")
    expect(page.locator("#reviewed")).to_have_text("003.txt")
    pigs = "Área 10 > Ramo 6 > Saúde suína"
    assert answers(shelf) == {"001.txt": pigs, "002.txt": "Área 3 > Ramo 2 > Tema 1", "003.txt": "Cultura"}

    page.goto("/search")
    page.get_by_role("combobox", name="Category").focus()
    choose(page, "area 10")
    expect(page.locator(".hits a")).to_have_text(["001.txt"])


def test_a_double_click_or_a_held_key_answers_only_the_document_that_was_seen(open_page, shelf):
    page = open_page("/review")
    reviewed, seen = page.locator("#reviewed"), []
    point = centre(page.locator("[data-answer]").first)
    presses = (
        (
            lambda: page.mouse.click(*point),
            lambda: (page.mouse.down(click_count=2), page.mouse.up(click_count=2)),
        ),
        (lambda: page.keyboard.down("2"), lambda: (page.keyboard.down("2"), page.keyboard.up("2"))),
    )
    for first, second in presses:
        seen.append(reviewed.inner_text())
        first()
        expect(reviewed).not_to_have_text(seen[-1])
        second()
        saved(page)
    assert answers(shelf).keys() == {"001.txt", "002.txt", "003.txt", *seen}


def test_a_slow_line_drops_nothing_and_undo_means_the_answer_on_its_way(open_page, shelf):
    page, before = open_page("/review"), answers(shelf)
    first, line = page.locator("#reviewed").inner_text(), Line(page)
    page.keyboard.press("1")
    page.keyboard.press("u")
    line.next().continue_()
    line.next().continue_()
    saved(page)
    assert (answers(shelf), page.locator("#reviewed").inner_text()) == (before, first)

    page.keyboard.press("3")
    button(page, "No category").press("Enter")
    line.lose_reply()
    expect(page.locator(".unsaved")).to_contain_text(first)
    line.open()
    button(page, "Try again").click()
    saved(page)
    assert answers(shelf) == before | {first: ""}
    page.keyboard.press("u")
    expect(page.locator("#saved")).to_contain_text(f"{first} → {list(scheme(shelf))[2]}")
    expect(page.locator("#reviewed")).to_have_text(first)
    assert answers(shelf)[first] == list(scheme(shelf))[2]


def test_review_explains_blanks_and_the_download_is_the_user_s_sheet(serve, tab, tmp_path):
    sheet = tmp_path / "pedidos.csv"
    sheet.write_text(
        "CEP,Relato\n01310-101,O hospital não tem médico\n04001-000,A escola não tem professor\n", "utf-8"
    )
    with estante.open_collection(tmp_path / "new", create=True, language="pt", workers=1) as collection:
        estante.add_documents(collection, sheet, text_column="Relato")
        estante.sort_documents(collection, {"Saúde": "hospital", "Ensino": "escola"})
        collection.labels.correct({document.id: "Saúde" for document in collection.documents})
        collection.documents.add([estante.Document("novo", "A escola fechou")])  # a kill before its label
    page = tab(serve(tmp_path / "new")[1])
    page.goto("/review")
    page.keyboard.press("s")
    expect(page.locator("#sheet")).to_contain_text("having skipped some")
    expect(page.locator("#reasons")).to_contain_text("1 document came after the sorting")
    button(page, "Sort again").click()
    expect(page.locator("#saved")).to_contain_text("Learned")
    expect(page.locator("#reasons p")).to_have_count(0)
    page.goto("/sorting")
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    first = next(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
    assert (first["CEP"], first["Relato"], first["category"]) == (
        "01310-101",
        "O hospital não tem médico",
        "Saúde",
    )
