"""Remake the manual's pictures: `python -m tools.take_pictures`. It needs Chromium on PATH.

It does the tutorial's job in the page, on the demo's model-written texts with made-up dates and regions.
The pictures go to ``docs/images``, and those in Portuguese to ``docs/images/pt``.
"""

import csv
import random
import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote, urlsplit

import xlsxwriter
from PIL import Image
from playwright.sync_api import Page, expect, sync_playwright

import estante

IMAGES = Path(__file__).resolve().parents[1] / "docs/images"
FOLDERS = {"en": IMAGES, "pt": IMAGES / "pt"}
WIDTH, PATIENCE_MS = 1160, 300_000
REVIEWED, AUDITED = 4, 30
ESTANTE = [sys.executable, "-m", "estante"]
VISIT = """\
A ministra Marta Nunes visitou uma escola em Olinda. O telhado estava destruído. Nunes prometeu obras. \
Segundo ela, a escola reabre em março.

O prefeito acompanhou a visita. Ele pediu mais verbas para Olinda. Disse que os alunos estudam num ginásio. \
Os alunos entregaram uma carta à ministra.

A ministra leu a carta no ginásio. Depois voltou para Brasília. O prefeito afirmou que as obras começam em \
janeiro, e que a escola terá uma biblioteca.
"""


def write_sheet(demo: Path, path: Path) -> dict[str, str]:
    """The demo as a workbook with a title above its header. It gives the category of each text's title."""
    chance, categories = random.Random(0), {}
    with xlsxwriter.Workbook(path) as book, (demo / "gold.csv").open(encoding="utf-8-sig") as gold:
        sheet = book.add_worksheet("Notícias")
        sheet.write(0, 0, "Notícias do primeiro semestre")
        sheet.write_row(2, 0, ["id", "Data", "Região", "Texto"])
        for number, row in enumerate(csv.DictReader(gold), 1):
            text = (demo / "noticias" / row["id"]).read_text("utf-8").strip()
            day = f"{chance.randint(1, 28):02}/{chance.randint(1, 6):02}/2025"
            region = chance.choice(["Norte", "Sul", "Leste", "Oeste"])
            sheet.write_row(number + 2, 0, [f"N-{number:03}", day, region, text])
            categories[text.splitlines()[0]] = row["category"]
    return categories


def save(screenshot: bytes, path: Path) -> None:
    """A palette makes the file a third of the size."""
    path.parent.mkdir(exist_ok=True)
    Image.open(BytesIO(screenshot)).quantize(256, Image.Quantize.FASTOCTREE).save(path, optimize=True)


def picture(page: Page, name: str, height: int, ready: str = "main") -> None:
    """The top of this screen, in each language. It is left in Portuguese."""
    address = urlsplit(page.url)
    here = quote(address._replace(scheme="", netloc="").geturl(), safe="")
    page.set_viewport_size({"width": WIDTH, "height": height})
    for locale, folder in FOLDERS.items():
        page.goto(f"http://{address.netloc}/language/{locale}?then={here}", wait_until="networkidle")
        page.wait_for_selector(ready)
        page.mouse.move(0, 0)
        save(page.screenshot(), folder / f"{name}.png")


def answer(page: Page, categories: dict[str, str], count: int) -> None:
    """Give the next documents the demo's own categories."""
    for _ in range(count):
        answers, title = page.locator("#answers"), page.inner_text("#text").splitlines()[0]
        item = answers.get_attribute("data-item") or ""
        # The page takes a real key or click, repeated this fast, for a bounce.
        answers.locator("[data-answer]", has_text=categories[title]).dispatch_event("click")
        expect(answers).not_to_have_attribute("data-item", item, timeout=PATIENCE_MS)


def do_the_job(page: Page, work: Path) -> None:
    demo, sheet = estante.write_demo(work / "demo"), work / "Notícias.xlsx"
    categories, home = write_sheet(demo, sheet), page.url
    page.fill("[name=name]", "Notícias 2025")
    page.click("main .primary")
    page.set_input_files("#files", sheet)
    page.wait_for_selector(".question")
    picture(page, "columns", 960)
    page.click(".question .primary")

    page.click("a.first")
    page.click("#discover .primary")
    page.wait_for_url("**/discover")
    first = page.locator("li[data-item]").first.get_attribute("id") or ""
    page.goto(f"{page.url}?group={first.removeprefix('group-')}")
    picture(page, "map", 800)
    page.click(".discarding summary")
    page.click(".discarding button")
    page.click("#stage-categories")
    page.set_input_files("#file", demo / "categorias.txt")
    expect(page.locator("#scheme > li")).to_have_count(len(set(categories.values())), timeout=PATIENCE_MS)
    expect(page.locator("[aria-busy], [data-waiting]")).to_have_count(0, timeout=PATIENCE_MS)
    picture(page, "categories", 970)
    page.click("#sort .primary")
    page.wait_for_url("**/sorting")
    picture(page, "sorting", 740)

    page.click("#stage-review")
    page.wait_for_load_state()
    answer(page, categories, REVIEWED)
    picture(page, "review", 740)

    page.click("#stage-audit")
    page.fill("[name=size]", str(AUDITED))
    page.click(".audit .primary")
    page.click("a[href='/audit/answer']")
    page.wait_for_load_state()
    answer(page, categories, AUDITED)
    page.click("#stage-audit")
    picture(page, "audit", 1190)

    page.click("#stage-tables")
    with page.expect_navigation():
        page.select_option("[name=by]", "Região")
    picture(page, "report", 980)
    page.goto(home)
    picture(page, "home", 415)


def picture_chains(page: Page, work: Path) -> None:
    (work / "visita.txt").write_text(VISIT, "utf-8")
    command = [*ESTANTE, "discourse", "visita.txt", "--format", "html", "--output", "visita.html"]
    subprocess.run(command, cwd=work, check=True)
    page.set_viewport_size({"width": 1000, "height": 900})
    page.goto((work / "visita.html").as_uri())
    save(page.locator("details").first.screenshot(), IMAGES / "discourse-view.png")


def take_pictures() -> None:
    with TemporaryDirectory() as work, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.set_default_timeout(PATIENCE_MS)
        command = [*ESTANTE, "start", "--no-browser", "--workers", "1", "--folder", f"{work}/home"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                page.goto(next(iter(server.stdout or ())).strip())
                do_the_job(page, Path(work))
            finally:
                server.terminate()
        picture_chains(page, Path(work))


if __name__ == "__main__":
    take_pictures()
