"""Bringing documents in, in Chromium, against a real server that is killed where the case needs it."""

import os
import re
import time

import pytest
from playwright.sync_api import expect

import estante

JANUARY = ["O hospital da cidade recebeu as vacinas.", "A escola do bairro abre na segunda-feira."]
FEBRUARY = ["Ontem um time venceu seu jogo por dois gols.", "Chove muito no litoral desde domingo."]


def table(path, texts):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("id;texto\n" + "".join(f"{n};{text}\n" for n, text in enumerate(texts, 1)), "utf-8")
    return path


def send(page, *paths):
    page.wait_for_load_state()
    with page.expect_navigation():
        page.locator("#folder" if paths[0].is_dir() else "#files").set_input_files(paths)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).first.click()


def texts(path):
    with estante.open_collection(path) as collection:
        return {document.id: document.text for document in collection.documents}


@pytest.fixture
def site(serve, tab):
    """Serve a collection and open its page. `page.restart()` kills the server, and opens a new one."""

    def open_at(path, launcher=()):
        server, address = serve(path, launcher=launcher)
        page = tab(address)

        def kill():
            server.kill()
            server.wait()

        page.kill, page.restart = kill, lambda: kill() or open_at(path)
        return page

    return open_at


def test_columns_are_shown_changed_and_asked_once_and_the_question_lasts(site, tmp_path):
    (tmp_path / "leis").mkdir()
    for n, text in enumerate(JANUARY + FEBRUARY):
        (tmp_path / "leis" / f"{n}.csv").write_text(f"Nº;Ementa;Conteúdo\n{n};{text};PDF\n", "utf-8")
    (tmp_path / "solto.txt").write_text(JANUARY[0], "utf-8")
    page = site(tmp_path / "new")
    send(page, tmp_path / "leis")
    expect(page.locator(".columns")).to_contain_text("and 3 more with the same columns")
    send(page, tmp_path / "solto.txt")
    expect(page.locator("#added")).to_contain_text("1 document added")
    page.reload()
    expect(page.locator(".columns")).to_have_count(1)
    page = page.restart()
    assert list(texts(tmp_path / "new")) == ["solto.txt"]
    page.get_by_label("The text to read").select_option(label="Conteúdo")
    expect(page.locator("td.as-text")).to_have_text("PDF")
    page.get_by_label("The text to read").select_option(label="Ementa")
    page.get_by_label("identified by").select_option(label="Nº")
    expect(page.locator("td.as-text")).to_have_text(JANUARY[0])
    expect(page.locator("td.as-id")).to_have_text("0")
    press(page, "Add these rows")
    expect(page.locator("#added")).to_contain_text("4 documents added")
    assert list(map(texts(tmp_path / "new").get, "0123")) == JANUARY + FEBRUARY


def test_next_months_table_is_cancelled_or_replaces_and_is_taken_back(site, shelf, tmp_path):
    page, before = site(shelf), texts(shelf)
    send(page, table(tmp_path / "mes.csv", JANUARY))
    press(page, "Add these rows")
    expect(page.locator("#added")).to_contain_text("2 of 2 were given a category")
    with estante.open_collection(shelf) as collection:
        estante.correct_label(collection, "1", "Cultura")
    for choice in ("Cancel: add nothing", "Replace"):
        assert texts(shelf) == before | dict(zip("12", JANUARY, strict=True))
        send(page, table(tmp_path / "mes.csv", FEBRUARY))
        press(page, "Add these rows")
        expect(page.locator("blockquote")).to_have_text([JANUARY[0], FEBRUARY[0]])
        expect(page.locator(".clash")).to_contain_text("1 answer that you gave does not pass")
        press(page, choice)
        expect(page.locator(".clash")).to_have_count(0)
    page.get_by_role("link", name="Continue").click()
    expect(page.locator("#added")).to_contain_text("2 took the place")
    page.goto("/document?id=1")
    expect(page.locator("article")).to_contain_text(FEBRUARY[0])
    expect(page.locator("#category")).not_to_contain_text("Cultura")

    page = page.restart()
    page.get_by_role("link", name="Take this addition back").click()
    expect(page.locator("#undo")).to_contain_text("2 documents that it changed go back")
    press(page, "Take it back")
    expect(page.locator("main")).to_contain_text("The addition was taken back")
    page.goto("/document?id=1")
    expect(page.locator("article")).to_contain_text(JANUARY[0])
    expect(page.locator("#category")).to_contain_text("Cultura")


def test_two_years_folders_are_both_kept(site, tmp_path):
    page = site(tmp_path / "new")
    for year, text in (("2023", JANUARY[0]), ("2024", FEBRUARY[0])):
        (tmp_path / year / "atas").mkdir(parents=True)
        (tmp_path / year / "atas" / "1.txt").write_text(text, "utf-8")
        send(page, tmp_path / year / "atas")
        expect(page.locator("#added")).to_contain_text("1 document added")
    expect(page.get_by_label("Begin the new names")).not_to_be_empty()
    page.get_by_label("Begin the new names").fill("2024/")
    expect(page.locator(".clash")).to_contain_text("will be called 2024/atas/1.txt")
    press(page, "Keep both")
    expect(page.locator("h1")).to_have_text("2 documents on the shelf")
    assert texts(tmp_path / "new") == {"atas/1.txt": JANUARY[0], "2024/atas/1.txt": FEBRUARY[0]}
    page.goto("/document?id=atas/1.txt")
    expect(page.locator("#category")).to_contain_text("has not been sorted yet")


def test_an_addition_that_is_stopped_or_killed_leaves_no_row_and_is_named(site, tmp_path):
    page = site(tmp_path / "new")
    rows = [f"Texto {n}" for n in range(400_000)]
    for name in ("parada.csv", "morta.csv"):
        send(page, table(tmp_path / name, rows))
        press(page, "Add these rows")
        expect(page.locator("#job")).to_contain_text("Reading the files")
        if name == "parada.csv":
            press(page, "Stop")
            expect(page.locator("#job")).to_contain_text("No file is half added")
            page.get_by_role("link", name="back").click()
    job, page = page.url.rsplit("/", 1)[1], page.restart()
    page.goto(f"/jobs/{job}")
    expect(page.locator("main")).to_contain_text("that work is no longer running")
    expect(page.locator("#left-out li")).to_contain_text(
        ["parada.csv: You stopped", "morta.csv: The upload was"]
    )
    assert texts(tmp_path / "new") == {}
    assert not list(tmp_path.glob("new/**/uploads/*"))


def test_left_out_files_last_until_they_go_in_or_are_dismissed(site, tmp_path):
    for name, text in (("foto.psd", "x"), ("a.txt", JANUARY[0]), ("b.txt", JANUARY[1])):
        (tmp_path / name).write_text(text, "utf-8")
    page = site(tmp_path / "new")
    page.on("dialog", lambda dialog: dialog.accept())
    page.route(re.compile(r"/uploads/\w+/\d+$"), lambda route: None)  # the bytes never arrive
    for names in (["b.txt"], ["a.txt", "foto.psd"]):
        page.wait_for_load_state()
        with page.expect_request(lambda request: request.method == "PUT"):
            page.locator("#files").set_input_files([tmp_path / name for name in names])
        if names == ["b.txt"]:
            press(page, "Stop")
            expect(page.locator("#left-out")).to_contain_text("b.txt: You stopped")
    page = page.restart()
    expect(page.locator("#left-out b")).to_have_text(["b.txt", "a.txt", "foto.psd"])
    send(page, tmp_path / "a.txt")
    expect(page.locator("#left-out b")).to_have_text(["b.txt", "foto.psd"])
    press(page, "Dismiss this list")
    expect(page.locator("#left-out")).to_have_count(0)


def test_a_removal_behind_a_build_is_made_after_a_restart(site, shelf):
    page = site(shelf)
    with estante.open_collection(shelf) as other, other.locks.hold("index"):
        page.goto("/document?id=001.txt")
        page.get_by_text("Remove from the collection").click()
        press(page, "Remove this document")
        page.goto("/")
        expect(page.locator("#owed")).to_contain_text("still to be removed: 001.txt")
        page.kill()
    count = int(page.locator("h1").inner_text().split()[0])
    page = page.restart()
    deadline = time.monotonic() + 60
    while page.locator("#owed").count() and time.monotonic() < deadline:
        page.reload()
    expect(page.locator("h1")).to_have_text(f"{count - 1} documents on the shelf")
    assert "001.txt" not in texts(shelf)


@pytest.mark.skipif(os.name == "nt", reason="permissions are POSIX's")
def test_a_collection_that_cannot_be_written_to_is_read(site, shelf):
    with estante.open_collection(shelf) as collection:
        estante.build(collection, "index")
    entries = [shelf, *shelf.rglob("*")]
    for entry in entries:
        entry.chmod(0o500)
    try:
        # Permissions bind root only once it has given up its capabilities.
        page = site(shelf, [] if os.geteuid() else ["setpriv", "--bounding-set=-all", "--inh-caps=-all"])
        expect(page.locator("#read-only")).to_be_visible()
        expect(page.locator("#drop")).to_have_count(0)
        page.goto("/search?q=hospital")
        page.locator(".hits a").first.click()
        expect(page.locator("#category .chip")).to_be_visible()
        headers = {"hx-request": "true"}
        for address, body in (("/uploads", []), ("/document/remove?id=001.txt", None)):
            refusal = page.request.post(
                address, data=body, headers=headers | {"content-type": "application/json"}
            )
            assert (refusal.status, "not changed" in refusal.text()) == (400, True)
    finally:
        for entry in entries:
            entry.chmod(0o700)


def test_a_documents_page_has_every_level_or_says_why_there_is_none(site, shelf):
    with estante.open_collection(shelf, workers=1) as collection:
        estante.move_category(collection, "Cultura", "Saúde")
        estante.correct_label(collection, "001.txt", "Saúde > Cultura")
        estante.add_documents(collection, [estante.Document("vazio", "")])
    page = site(shelf)
    page.goto("/document?id=001.txt")
    expect(page.locator("#category .chip")).to_have_text("Saúde › Cultura")
    page.goto("/document?id=vazio")
    expect(page.locator("#category")).to_contain_text("it has no text")
