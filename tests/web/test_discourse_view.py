"""The view of chains and of the tree, in the page and as a file."""

import json
from dataclasses import replace

import pytest
from lxml import html
from playwright.sync_api import expect

import estante
from estante.discourse.view.data import chain_data, tree_data
from estante.web.pages import discourse

OPENING = "😀 </script><u>x</u>\r\nA ministra visitou uma escola. O telhado caiu. Estava cansada.\n"
#: It takes two parts, and more than 200 sentences.
TEXT = OPENING + "Marta Nunes sorriu.\n" + f"Choveu{' ' * 90}muito.\n" * 210 + "Marta Nunes saiu."


@pytest.fixture(scope="module")
def analysis():
    with estante.open_collection(language="pt", workers=1) as collection:
        estante.add_documents(collection, [estante.Document("a", TEXT)])
        found = estante.discourse_of(collection, "a", rules="full")
    sure = [87 if other >= 0 else -1 for other in found.structure.antecedent]
    return replace(found, structure=replace(found.structure, confidence=sure))


@pytest.fixture
def page(analysis, browser, tmp_path):
    estante.write_discourse([analysis, replace(analysis, id="b")], path := tmp_path / "a.html", "html")
    faults = []
    with browser.new_context() as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", lambda line: faults.append(line.text))
        page.goto(path.as_uri())
        yield page
    assert faults == []


def mention(page, text):
    return page.locator(".dv-text .dv-mention", has_text=text).first


def test_a_chain_is_followed_through_the_parts(page, analysis):
    text, tip = page.locator(".dv-text").first, page.locator(".dv-tip").first
    mention(page, "Estava").hover()
    expect(tip).to_have_text("∅ before “Estava” · dropped subjectrefers to “A ministra”confidence 87%")
    expect(page.locator(".dv-antecedent")).to_have_text("A ministra")
    mention(page, "O telhado").focus()
    expect(tip).to_contain_text("is part of “uma escola”")
    first = text.text_content()
    mention(page, "Marta Nunes").focus()
    page.keyboard.press("ArrowDown")
    expect(page.locator(".dv-pager span").first).to_have_text("Part 2 of 2")
    expect(page.locator(".dv-lit:focus")).to_have_text("Marta Nunes")
    expect(tip).to_contain_text("in part 1")
    assert first + text.text_content() == analysis.text
    page.keyboard.press("Enter")
    expect(page.locator(".dv-pager span").first).to_have_text("Part 1 of 2")
    page.keyboard.press("Escape")
    expect(page.locator(".dv-lit")).to_have_count(0)
    page.get_by_text("b", exact=True).click()
    expect(page.locator(".dv-text").last).to_contain_text("</script><u>x</u>")


def test_the_tree_goes_to_its_end_folds_and_explains_itself(page, analysis):
    page.get_by_role("button", name="Structure").click()
    fold = page.locator(".dv-fold").first
    fold.press("Enter")
    expect(fold).to_have_attribute("aria-expanded", "false")
    expect(page.locator(".dv-rows").first).to_contain_text("Sentences folded here")
    page.get_by_role("checkbox").check()
    page.get_by_role("spinbutton").fill("9999")
    page.keyboard.press("Enter")
    expect(page.locator(".dv-rows li:focus")).to_contain_text("Marta Nunes saiu.")
    assert analysis.sentences > 200
    label = page.locator(".dv-rows li:focus abbr", has_text=f"SC{analysis.sentences - 1}")
    assert label.get_attribute("title").startswith("A composite segment")


def test_the_outline_says_all_that_the_tree_does(analysis):
    nodes, rows = {node.id: node for node in analysis.tree()}, tree_data(analysis)

    def leaves(name):
        node = nodes[name]
        return [name] if node.left is None else leaves(node.left) + leaves(node.right)

    assert [row["id"] for row in rows] == leaves(next(iter(nodes)))
    for place, row in enumerate(rows[1:], 1):
        composite = nodes[row["joint"]["id"]]
        assert leaves(composite.left) == [it["id"] for it in rows[row["joint"]["after"] : place]]
        assert (leaves(composite.right)[0], composite.type) == (row["id"], row["joint"]["type"])
        assert row["level"] <= rows[place - 1]["level"] + 1


def test_a_chain_of_pronouns_alone_is_listed_last():
    text = "We came early. We sat down. We saw Mary Jones. We waited. We thanked her."
    with estante.open_collection(language="en", workers=1) as collection:
        estante.add_documents(collection, [estante.Document("a", text)])
        assert chain_data(estante.discourse_of(collection, "a"))["names"] == ["Mary Jones", "We"]


def data_of(response):
    return json.loads(html.fromstring(response.text).find_class("dv-data")[0].text)


def test_the_resolver_is_chosen_and_a_slow_one_is_a_job(empty, monkeypatch):
    empty.upload({"a.txt": "A ministra visitou uma escola. O telhado caiu. Ela estava cansada e saiu."})
    full = data_of(empty.get("/document/links?id=a.txt&rules=full"))
    monkeypatch.setattr(discourse, "_SLOW", ("thesis",))
    address = "/document/links?id=a.txt&rules=thesis"
    (offer,) = html.fromstring(empty.get(address).text).xpath("//form[@method='post']/@action")
    assert "rules=thesis" in empty.work(offer).text
    assert data_of(empty.get(address))["chains"] != full["chains"]
    assert data_of(empty.get("/document/discourse.html?id=a.txt&rules=full"))["chains"] == full["chains"]
    assert empty.get("/document/links?id=a.txt&rules=other").status_code == 400


@pytest.mark.parametrize("installed", [False, True])
def test_the_encoder_is_offered_only_where_it_is_installed(empty, monkeypatch, installed):
    monkeypatch.setattr("estante.api.page.has_encoder", lambda: installed)
    empty.upload({"a.txt": "A médica chegou. Ela saiu."})
    assert ('value="neural"' in empty.get("/document/links?id=a.txt").text) == installed
