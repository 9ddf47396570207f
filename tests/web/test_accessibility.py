"""Every screen against axe-core's rules, and the whole job by keyboard alone, in real Chromium."""

import subprocess
import sys

from axe_playwright_python.base import AXE_SCRIPT
from playwright.sync_api import expect

import estante
from estante.api import judging
from estante.web.site import url

DOCUMENT = "A médica chegou cedo ao hospital de Recife. Ela atendeu os pacientes. O hospital estava cheio."
SCREENS = [
    "/",
    "/undo",
    "/categories",
    "/discover",
    "/sorting",
    "/map",
    "/review",
    "/audit",
    "/audit/answer",
    "/tables?by=mês",
    "/search?q=hospital",
    "/concordance?q=vacina",
    "/duplicates",
    "/duplicates?group=1",
    "/names",
    "/name?name=Recife",
    *(f"/document?id=a&view={view}" for view in ("text", "names", "links", "tree")),
    "/thesaurus?term=hospital",
    "/thesaurus/edits",
    "/judging",
    *(f"/judging/{screen}" for screen in ("setup", "judges", "results", "welcome", "sheet?judge=A")),
    "/docs",
]
#: Both themes take their colours from a few variables, and these screens use them all.
IN_THE_DARK = ["/review", "/document?id=a&view=names"]


def serious(page):
    """What axe-core finds on the page and calls serious or critical."""
    expect(page.locator("p.waiting[hx-get]")).to_have_count(0)
    page.evaluate(AXE_SCRIPT)
    found = page.evaluate("axe.run({resultTypes: ['violations'], preload: false}).then((x) => x.violations)")
    return [
        f"{page.url.split('/', 3)[3]}: {rule['id']}: {node['html'][:150]} {node['failureSummary'][:250]}"
        for rule in found
        if rule["impact"] in ("serious", "critical")
        for node in rule["nodes"][:3]
    ]


def fill(client):
    """Give every screen something to show."""
    with client.site.connect() as collection:
        first = [
            estante.Document(x.id, x.text, {"mês": f"2024-0{n % 3 + 1}"})
            for n, x in enumerate(collection.documents)
        ]
        estante.add_documents(collection, [*first, *(estante.Document(id_, DOCUMENT) for id_ in "ab")])
        estante.correct_label(collection, "001.txt", "Saúde")
        for item in estante.draw_audit(collection, 30)[:25]:
            estante.answer_audit(collection, item.id, "Cultura")
    for product in ("thesaurus", "names"):
        client.work(f"/build/{product}")
    client.work("/judging/setup", terms="hospital", methods=["default"], top=3)
    with client.site.connect() as collection:
        related = judging.judging_sheet(collection, "A", "hospital")[0].related
    client.post(url("/judging/verdict", judge="A", term="hospital", related=related, verdict="similar"))
    client.post("/thesaurus/add", data={"label": "posto de saúde"}).raise_for_status()
    client.drop({"foto.psd": "x", "pedidos.csv": "id,texto\n1,O hospital abriu\n2,A escola fechou\n"})


def test_no_screen_of_a_collection_has_a_serious_finding(visitor, shelf, serve, tab):
    with visitor(shelf) as client:
        fill(client)
    page, findings = tab(serve(shelf)[1], locale="pt-BR"), []
    for address in SCREENS:
        assert page.goto(address).ok, address
        expect(page.locator("main form[action^='/build'], main .empty > h1")).to_have_count(0)
        findings += serious(page)

    page.goto("/categories")
    page.locator("[data-do=details]").first.click()
    findings += serious(page)
    page.locator("[data-do=merge]").click()
    findings += serious(page)
    page.goto("/discover")
    page.locator("#divide [name=count]").fill("2")
    page.locator("#divide button").click()
    page.locator("#groups").wait_for()
    findings += serious(page)
    page.goto("/document?id=b")
    page.locator("summary", has_text="Remover").click()
    page.get_by_role("button", name="Remover este").click()
    page.locator("#removed").wait_for()
    findings += serious(page)
    page.emulate_media(color_scheme="dark")
    for address in (*IN_THE_DARK, "/names", "/nowhere"):  # the last two: an offer to build, and a failure
        page.goto(address)
        findings += serious(page)
    assert not findings, "\n".join(findings)


def press(page, control, key="Enter"):
    """Reach a control with Tab, as someone without a mouse does, and press a key on it."""
    page.wait_for_load_state()
    element = control.element_handle()
    for _ in range(80):
        if element.evaluate("(it) => it === document.activeElement"):
            return page.keyboard.press(key)
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {control}")


def test_the_whole_job_by_keyboard_from_the_list_of_collections(tab, tmp_path):
    rows = [
        f"{n},{('O hospital tem vacina', 'A escola tem aula')[n % 2]} {n},{'NS'[n % 2]}" for n in range(12)
    ]
    (tmp_path / "pedidos.csv").write_text("\n".join(["id,texto,zona", *rows]), "utf-8")
    command = [sys.executable, "-m", "estante", "start", "--no-browser", "--folder", tmp_path / "home"]
    with subprocess.Popen([*command, "--workers", "1"], stdout=subprocess.PIPE, text=True) as server:
        try:
            page = tab(server.stdout.readline().strip(), allowed="http://127.0.0.1:")
            findings = do_the_job(page, tmp_path / "pedidos.csv")
            press(page, page.get_by_role("link", name="Collections"))
            page.get_by_role("link", name="Back up").wait_for()
            findings += serious(page)
            for link in page.locator(
                "main a:is([href$=rename], [href$=delete], [href$=elsewhere])"
            ).evaluate_all("(links) => links.map((link) => link.href)"):
                page.goto(link)
                findings += serious(page)
        finally:
            server.kill()
    assert not findings, "\n".join(findings)


def do_the_job(page, table):
    """It gives axe-core's findings on the screens that only a new collection has."""
    keyboard = page.keyboard
    press(page, page.get_by_label("Name of a new collection"), "A")
    keyboard.press("Enter")
    page.locator("#drop").wait_for()
    findings = serious(page)
    with page.expect_file_chooser() as chooser:
        press(page, page.locator("#files"), "Space")
    chooser.value.set_files(table)
    press(page, page.locator(".question .primary"))
    press(page, page.get_by_role("link", name="Sort into categories"))

    press(page, page.locator("#scheme [name=name]").first, "Home")
    findings += serious(page)
    for name, word in (("Saúde", "hospital"), ("Ensino", "escola")):
        keyboard.type(name)
        keyboard.press("Tab")
        keyboard.type(f"{word}\n")
    press(page, page.get_by_label("Leave a document out"), "Space")
    press(page, page.get_by_role("button", name="Sort the documents"))
    expect(page.locator("#distribution tbody tr")).to_have_text(["Saúde 6 50.0%", "Ensino 6 50.0%"])
    expect(page.locator("#how")).to_contain_text("One that fits none is left out.")

    press(page, page.locator("#onward a"))
    press(page, page.locator("#text"), "1")
    expect(page.locator("#stage-review")).to_contain_text("1 answer")
    press(page, page.locator("#onward a", has_text="Measure the accuracy"))
    press(page, page.get_by_label("Documents to draw"), "ControlOrMeta+a")
    keyboard.type("1\n")
    press(page, page.get_by_role("link", name="Answer here"))
    press(page, page.locator("#text"), "2")
    press(page, page.locator("#sheet.empty a"))
    press(page, page.locator("#onward a", has_text="Make the report"))

    # Arrows pass over a list's options. Enter chooses one, and the list keeps the focus.
    crossing = page.get_by_label("Cross with")
    press(page, crossing, "ArrowDown")
    keyboard.press("ArrowUp")
    keyboard.press("ArrowDown")
    assert "by=" not in page.url
    keyboard.press("Enter")
    expect(page.locator(".crosstab thead th")).to_have_text(["category", "N", "S", "total"])
    expect(crossing).to_be_focused()
    with page.expect_download() as download:
        press(page, page.locator("form.hand-in .primary"))
    assert "Ensino" in download.value.path().read_text("utf-8")
    return findings
