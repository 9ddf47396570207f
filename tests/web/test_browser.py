"""The page in real Chromium, against a real server on loopback."""

import csv
from urllib.parse import urlsplit

from playwright.sync_api import expect

import estante
from estante.api import judging


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def drop(page, *paths):
    """Drag from the desktop, which a script's own events cannot do with a folder."""
    page.wait_for_load_state()
    session = page.context.new_cdp_session(page)
    data = {"items": [], "files": list(map(str, paths)), "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        session.send("Input.dispatchDragEvent", {"type": kind, "x": 300, "y": 300, "data": data})


def downloaded(page, name):
    with page.expect_download() as download:
        page.get_by_role("link", name=name, exact=True).click()
    return download.value.path().read_text("utf-8-sig")


def test_upload_sort_correct_and_download(serve, tab, demo, tmp_path):
    server, address = serve(tmp_path / "new")
    page = tab(address)
    page.get_by_label("Choose a folder").set_input_files(demo / "noticias")
    expect(page.locator("#added")).to_contain_text(f"{len(list(demo.glob('noticias/*')))} documents added")
    (tmp_path / "caixa" / "1994").mkdir(parents=True)
    (tmp_path / "caixa" / "1994" / "solto.txt").write_text("O hospital abriu.")
    (tmp_path / "foto.psd").write_text("x")
    drop(page, tmp_path / "caixa", tmp_path / "foto.psd")
    expect(page.locator("#left-out")).to_contain_text("foto.psd")
    expect(page.locator("#added")).to_contain_text("1 document added")

    page.get_by_role("link", name="Sort into categories").click()
    for row, (name, word) in enumerate(
        [("Saúde", "hospital"), ("Esporte", "futebol"), ("Cultura", "teatro")]
    ):
        page.get_by_label("Category", exact=True).nth(row).fill(name)
        page.get_by_label("Words, separated").nth(row).fill(word)
    press(page, "Suggest words")
    word = page.locator(".offered button").first.get_attribute("value")
    press(page, f"+ {word}")
    expect(page.get_by_label("Words, separated").first).to_have_value(f"hospital, {word}")
    press(page, "Sort the documents")
    page.locator("#job, #outcome").wait_for()
    page.goto(page.url)
    page.get_by_role("link", name="Review the least certain").click()

    page.wait_for_load_state()
    reviewed = page.locator("#reviewed")
    first = reviewed.inner_text()
    page.keyboard.press("2")
    expect(page.locator("#saved")).to_contain_text(f"{first} → Esporte")
    expect(reviewed).not_to_have_text(first)
    page.keyboard.press("u")
    expect(reviewed).to_have_text(first)
    page.keyboard.press("3")
    expect(page.locator("#saved")).to_contain_text(f"{first} → Cultura")
    press(page, "Learn from 1 answer")
    page.locator("#stage-sorting").click()
    rows = {row["id"]: row for row in csv.DictReader(downloaded(page, "CSV").splitlines())}
    assert (rows[first]["category"], float(rows[first]["confidence"])) == ("Cultura", 1)
    assert rows["caixa/1994/solto.txt"]["category"] == "Saúde"

    page.goto("/review")
    server.kill()
    server.wait()
    page.keyboard.press("1")
    expect(page.get_by_role("alert")).to_contain_text("Not saved")
    with estante.open_collection(tmp_path / "new") as collection:
        assert collection.labels.corrections() == {first: "Cultura"}


def test_two_judges_with_a_restart_in_the_middle(serve, tab, shelf, run):
    server, address = serve(shelf)
    first, second = tab(address), tab(address)
    first.get_by_role("link", name="Judging").click()
    first.get_by_label("Key terms to judge").fill("hospital")
    first.get_by_label("T3").check()
    first.get_by_label("Related terms from each method").fill("3")
    press(first, "Prepare the study")
    first.get_by_label("Your name").wait_for()
    for page, name in ((first, "A"), (second, "B")):
        page.goto("/judging")
        page.get_by_label("Your name").fill(name)
        press(page, "Start judging")
        page.wait_for_url("**/sheet?*term=*")
    pool = first.locator(".pool > li > a").all_inner_texts()
    for judged in (1, 2):
        first.keyboard.press("1")
        second.keyboard.press("2")
        for page in (first, second):
            expect(page.locator("#key-terms")).to_contain_text(f"{judged}/{len(pool)}")
    press(first, f"Move “{pool[1]}” up")
    expect(first.locator(".order span")).to_have_text([pool[1], pool[0]])
    first.locator(".pool summary").first.click()
    first.locator(".pool textarea").first.fill("<b>1 só</b> às vezes")
    expect(first.locator(".pool [role=status]").first).to_have_text("Comment saved.")
    run("thesaurus", "build", "--collection", shelf, "--method", "t2")

    server.kill()
    server.wait()
    first.goto(serve(shelf, urlsplit(address).port)[1])
    first.goto("/judging")
    first.get_by_label("Your name").fill("a")
    press(first, "Start judging")
    expect(first.locator(".order span")).to_have_text([pool[1], pool[0]])
    expect(first.locator(".pool textarea").first).to_have_value("<b>1 só</b> às vezes")
    for row in first.locator(".pool > li").all()[2:]:
        press(row, "Not sure")
    first.get_by_role("link", name="All judged").click()
    first.wait_for_url("**/welcome?*")
    first.goto("/judging")
    first.get_by_role("link", name="Results").click()
    assert "<b>1 só</b> às vezes" in downloaded(first, "Download TSV")
    with estante.open_collection(shelf) as collection:
        assert [judging.judging_progress(collection, judge)[0].judged for judge in "AB"] == [len(pool), 2]


def test_a_phone_in_portuguese(serve, tab, shelf):
    name = "pasta/" + "comprido" * 20
    with estante.open_collection(shelf) as collection:
        text = "A médica chegou cedo ao hospital. Ela atendeu os pacientes. O hospital estava cheio."
        estante.add_documents(collection, [estante.Document(name, text)])
    page = tab(serve(shelf)[1], locale="pt-BR", viewport={"width": 360, "height": 700})
    expect(page.get_by_role("link", name="Tesauro", exact=True)).to_be_visible()
    screens = [
        "/",
        "/categories",
        "/sorting",
        "/review",
        "/search?q=médica",
        "/concordance?q=hospital",
        "/thesaurus",
    ]
    for address in [*screens, "/judging", "/docs", f"/document?id={name}&view=links"]:
        page.goto(address)
        expect(page.locator("p.waiting")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, address
    page.locator(".dv-text .dv-mention").first.focus()
    expect(page.locator(".dv-lit")).to_have_text(["A médica", "Ela"])


def test_reviewing_a_link_by_keyboard(serve, tab, shelf):
    page = tab(serve(shelf)[1])
    page.goto("/thesaurus?term=hospital")
    listed = page.locator("ol.links b")
    labels = listed.all_inner_texts()
    page.get_by_label("Your name").fill("Ana")
    page.keyboard.press("Enter")
    page.wait_for_url("**#reviewer")
    page.get_by_role("button", name="Reject").first.press("Enter")
    expect(page.locator("li:has(.rejected) b")).to_have_text(labels[:1])
    expect(page.get_by_role("button", name="Take back")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.locator(".rejected")).to_have_count(0)
    expect(page.get_by_role("button", name="Reject").first).to_be_focused()
