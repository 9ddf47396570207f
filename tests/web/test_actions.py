"""Answers in real Chromium, over a connection that is slow, fails or loses the reply."""

from operator import attrgetter
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

import estante
from estante.api import judging
from estante.web.server import redirect_file
from estante.web.site import url
from tests.web.driving import Line, button, centre, saved


def warns_on_leaving(page):
    return not page.evaluate("dispatchEvent(new Event('beforeunload', {cancelable: true}))")


def reviews(shelf):
    with estante.open_collection(shelf) as collection, estante.open_thesaurus(collection) as thesaurus:
        given = judging.link_reviews(collection, thesaurus, "hospital")
        return {term.label: review.verdict for term, (review,) in given.items()}


def reviewing(page):
    """The rows of a term's links, and their labels."""
    page.goto("/thesaurus?term=hospital")
    page.get_by_label("Your name").fill("Ana")
    page.keyboard.press("Enter")
    page.wait_for_url("**#reviewer")
    return page.locator("ol.links > li").all(), page.locator("ol.links b").all_inner_texts()


def test_a_double_click_reviews_one_link_once(serve, tab, shelf):
    page = tab(serve(shelf)[1])
    rows, labels = reviewing(page)
    page.mouse.dblclick(*centre(button(rows[0], "Reject")))
    saved(page)
    spot = centre(button(rows[2], "Approve"))
    page.mouse.click(*spot)
    page.wait_for_function("() => document.querySelector('.links > li:nth-child(3) .good')")
    page.mouse.click(*spot)  # on "Take back" now, and too late for the browser to call it a double click
    saved(page)
    assert page.locator("ol.links b").all_inner_texts() == labels
    assert reviews(shelf) == {labels[0]: "not similar", labels[2]: "similar"}
    button(rows[2], "Take back").click()
    saved(page)
    assert reviews(shelf) == {labels[0]: "not similar"}


def test_a_failed_review_is_shown_on_its_link_and_can_be_retried_or_discarded(serve, tab, shelf):
    page = tab(serve(shelf)[1])
    (rows, labels), line = reviewing(page), Line(page)
    for row in rows[:3]:
        button(row, "Reject").click()
    line.next().fulfill(status=400, content_type="text/plain", body="<b>Disk full.")
    line.next().abort()
    for row, reason in zip(rows, ["<b>Disk full.", "not answering", "waits for an earlier"], strict=False):
        expect(row.get_by_role("alert")).to_contain_text(reason)
    assert warns_on_leaving(page)
    line.open()
    button(rows[1], "Discard").click()
    expect(rows[2]).to_contain_text("Rejected by Ana")
    expect(page.get_by_role("alert")).to_contain_text(f"Not saved: {labels[0]}.")
    button(rows[0], "Try again").click()
    saved(page)
    assert (set(reviews(shelf)), warns_on_leaving(page)) == ({labels[0], labels[2]}, False)


def test_after_a_restart_the_page_asks_for_the_new_token_and_loses_nothing(serve, tab, shelf):
    server, address = serve(shelf)
    page = tab(address)
    rows, labels = reviewing(page)
    server.kill()
    server.wait()
    again = serve(shelf, urlsplit(address).port)[1]
    button(rows[0], "Approve").click()
    expect(rows[0].get_by_role("alert")).to_contain_text("Estante was started again")
    other = page.context.new_page()
    other.goto("/search?q=hospital")
    for pasted in (address, f" {again} "):
        expect(other.get_by_role("heading")).to_have_text("This Estante is private")
        with other.expect_navigation():
            other.get_by_label("Address or token").fill(pasted)
            other.keyboard.press("Enter")
    assert other.url.endswith("/search?q=hospital")
    button(rows[0], "Try again").click()
    saved(page)
    assert reviews(shelf) == {labels[0]: "similar"}

    page.context.clear_cookies()
    with redirect_file(again, shelf) as file:
        other.goto(file.as_uri(), wait_until="commit")
        other.wait_for_url(again.partition("?")[0])
    expect(other.get_by_role("link", name="Thesaurus", exact=True).first).to_be_visible()


def test_an_action_that_is_sent_again_is_carried_out_once(client):
    client.post("/thesaurus/reviewer", data={"judge": "Ana"})
    related = client.get("/api/thesaurus?term=hospital").json()["links"][0]["label"]
    address = url("/thesaurus/review", judge="Ana", term="hospital", related=related)

    def send(action, query=""):
        return client.post(address + query, headers={"estante-action": action})

    assert send("one 1", "&verdict=talvez").status_code == 400
    first = send("one 1", "&verdict=similar")
    assert reviews(client.site.path) == {related: "similar"}
    send("two 1")
    assert (send("one 1", "&verdict=similar").text, reviews(client.site.path)) == (first.text, {})
    send("one 2", "&verdict=similar")
    assert reviews(client.site.path) == {related: "similar"}


def test_an_action_that_needs_a_build_is_not_taken_for_saved(empty):
    address = url("/thesaurus/review", judge="Ana", term="a", related="b")
    assert empty.post(address, headers={"estante-action": "one 1", "hx-request": "true"}).status_code == 409


@pytest.fixture
def sheet(serve, tab, shelf):
    """A judge's page, its rows, and a way to read what is stored."""
    with estante.open_collection(shelf) as collection:
        judging.set_up_study(collection, ["hospital"], ["default"], top=4)

    def stored(*fields):
        with estante.open_collection(shelf) as collection:
            return list(map(attrgetter(*fields), judging.judging_sheet(collection, "Ana", "hospital")))

    page = tab(serve(shelf)[1])
    page.goto("/judging/sheet?judge=Ana")
    return page, page.locator(".pool > li").all(), stored


def write(row, text):
    if not row.get_by_role("textbox").is_visible():
        row.locator("summary").click()
    row.get_by_role("textbox").fill(text)


def test_clicks_and_keys_on_a_slow_line_are_all_applied_in_order(sheet):
    page, rows, stored = sheet
    line = Line(page)
    for place, name in [(3, "Similar"), (0, "Not sure"), (0, "Similar")]:
        button(rows[place], name).click()
    rows[1].focus()
    page.keyboard.type("12")
    page.get_by_role("link", name="Stop for now").click(no_wait_after=True)
    for _ in range(5):
        route = line.next()
        assert (line.held, "/sheet" in page.url) == ([], True)
        route.continue_()
    page.wait_for_url("**/judging/welcome?*")
    assert stored("verdict", "rank") == [
        ("similar", 2),
        ("similar", 3),
        ("not similar", None),
        ("similar", 1),
    ]


def test_a_reply_in_the_middle_of_a_click_does_not_swallow_it(sheet):
    page, rows, stored = sheet
    line = Line(page)
    button(rows[0], "Similar").click()
    page.mouse.move(*centre(button(rows[0], "Not sure")))
    page.mouse.down()
    with page.expect_request_finished():
        line.next().continue_()
    page.wait_for_timeout(100)
    page.mouse.up()
    line.next().continue_()
    saved(page)
    assert stored("verdict")[0] == "not sure"


def test_a_move_is_made_once_despite_a_lost_reply_or_a_double_click(sheet):
    page, rows, stored = sheet
    rows[0].focus()
    page.keyboard.type("1111")
    saved(page)
    line, order = Line(page), page.locator(".order li")
    order.last.get_by_text("↑").click()
    line.lose_reply()
    line.open()
    button(page.locator("aside"), "Try again").click()
    saved(page)
    assert stored("rank") == [1, 2, 4, 3]
    page.mouse.dblclick(*centre(order.first.get_by_text("↓")), delay=100)
    saved(page)
    assert stored("rank") == [2, 1, 4, 3]


def test_a_comment_outlasts_a_failed_save_and_a_reload_with_no_verdict(sheet):
    page, rows, stored = sheet
    line, asked = Line(page), []
    write(rows[1], "só às vezes\n<b>")
    line.next().fulfill(status=500, content_type="text/plain", body="A fault.")
    expect(rows[1].get_by_role("alert")).to_contain_text("A fault.")
    line.open()
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    expect(rows[1].get_by_role("status")).to_have_text("Comment saved.")
    assert (asked, page.evaluate("localStorage.length")) == (["beforeunload"], 0)
    page.reload()
    expect(rows[1].get_by_role("textbox")).to_have_value("só às vezes\n<b>")
    assert stored("verdict", "comment")[1] == (None, "só às vezes\n<b>")


def test_an_older_tab_erases_no_comment(sheet):
    page, rows, stored = sheet
    write(rows[0], "first")
    saved(page)
    older = page.context.new_page()
    older.goto(page.url)
    write(rows[0], "second")
    saved(page)
    row = older.locator(".pool > li").first
    button(row, "Similar").click()
    saved(older)
    assert stored("verdict", "comment")[0] == ("similar", "second")
    write(row, "first, edited")
    expect(row.get_by_role("textbox")).to_have_value("second\nfirst, edited")
    write(row, "agreed")
    saved(older)
    assert stored("comment")[0] == "agreed"
