"""The Audit screen in real Chromium."""

from playwright.sync_api import expect

import estante
from tests.web.driving import Line, button, saved


def answers(shelf):
    with estante.open_collection(shelf) as collection:
        assert collection.labels.corrections() == {}
        return [(x.category, x.undecided) for x in estante.audit_sample(collection) if x.number]


def test_draw_answer_undo_send_a_file_and_read_the_figures(serve, tab, shelf, demo):
    page = tab(serve(shelf)[1])
    page.locator("#stage-audit").click()
    page.get_by_label("Documents to draw").fill("40")
    button(page, "Draw the sample").click()
    page.get_by_role("link", name="Answer here").click()
    page.wait_for_load_state()
    expect(page.locator("#review .likely, #review mark, #sheet a, #answers small")).to_have_count(0)

    line = Line(page)
    button(page, "Cultura").click()
    line.lose_reply()
    line.open()
    page.locator(".unsaved button").first.click()
    for place, key in ((2, "n"), (3, "?"), (4, "u")):
        expect(page.locator("#reviewed")).to_have_text(f"Document {place} of 40")
        page.keyboard.press(key)
    expect(page.locator("#saved")).to_contain_text("None of these")
    expect(page.locator("#saved")).to_contain_text("Undone")
    expect(page.locator("#stage-audit")).to_contain_text("2 of 40")
    saved(page)
    assert answers(shelf) == [("Cultura", False), (None, False)]

    page.get_by_role("link", name="Stop and see the figures").click()
    expect(page.locator("main")).to_contain_text("The figures appear after 20 answers")
    page.wait_for_load_state()
    page.set_input_files("input[type=file]", demo / "gold.csv")
    expect(page.locator("#figures h2")).to_contain_text("from 40 answers")
    expect(page.get_by_role("row", name="Cultura")).to_contain_text("%")
    page.get_by_label("More documents").fill("10")
    button(page, "Enlarge the sample").click()
    expect(page.get_by_role("heading", name="Answered: 40 of 50")).to_be_visible()


def test_one_of_many_categories_is_found_by_typing(serve, tab, shelf):
    with estante.open_collection(shelf) as collection:
        more = [estante.Category(f"Tema {n}", parents=("Outros",)) for n in range(200)]
        estante.save_categories(collection, [*estante.stored_categories(collection), *more])
        estante.draw_audit(collection, 1)
    page = tab(serve(shelf)[1])
    page.goto("/audit/answer")
    page.keyboard.type("tema 137")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="The whole sample is answered.")).to_be_visible()
    assert answers(shelf) == [("Outros > Tema 137", False)]
