"""OCR, on small pages that are rendered here."""

import io
import logging
import socket
from contextlib import closing, contextmanager

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageFilter
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

import estante
from estante import conda
from estante.formats import limits
from estante.formats.scans import install
from estante.formats.scans.tesseract import Tesseract
from estante.formats.sources import read_documents
from estante.progress import reporting_to

SIZE = (300, 130)
BRIDGE = ["A vistoria encontrou rachaduras na ponte", "e a população pediu uma solução rápida."]
SCHOOL = ["The council approved the budget for the", "new school before the end of the year."]
STAMP = "Assinado digitalmente, fls. 12"


@pytest.fixture(autouse=True)
def never_fetched(monkeypatch):
    def refuse(*_):
        raise conda.FetchError("conda.not-listed")

    monkeypatch.setattr(conda, "install", refuse)


@pytest.fixture
def runs(monkeypatch):
    """A list that grows each time that Tesseract reads a page."""
    try:
        install.find_tesseract()
    except estante.EstanteError:
        pytest.skip("needs Tesseract with Portuguese")
    runs, words = [], Tesseract.words
    monkeypatch.setattr(Tesseract, "words", lambda *arguments: runs.append(1) or words(*arguments))
    return runs


def pdf(*pages, stamp=None):
    """A page is its lines, or a picture."""
    canvas = Canvas(io.BytesIO(), SIZE)
    for page in pages:
        if isinstance(page, Image.Image):
            canvas.drawImage(ImageReader(page), 0, 0, *SIZE)
            canvas.drawString(20, 5, stamp or "")
        else:
            for number, line in enumerate(page):
                canvas.drawString(25, 80 - 16 * number, line)
        canvas.showPage()
    return canvas.getpdfdata()


def scan(lines):
    with closing(pypdfium2.PdfDocument(pdf(lines))) as document:
        return document[0].render(300 / 72, grayscale=True).to_pil().copy()


def read(path):
    skipped = []
    return [" ".join(x.text.split()) for x in read_documents([path], skipped=skipped)], skipped


def test_only_the_scanned_pages_of_a_pdf_are_recognised(tmp_path, runs):
    (tmp_path / "a.pdf").write_bytes(pdf(["Capa."], scan(BRIDGE), [], scan(SCHOOL)))
    [document] = read_documents([tmp_path / "a.pdf"], skipped=(skipped := []))
    assert [page.strip() for page in document.text.split("\f")] == [
        "Capa.",
        " ".join(BRIDGE),
        "",
        " ".join(SCHOOL),
    ]
    assert len(runs) == 2
    assert "page 3 of 4 gave no text" in skipped[0].reason


def test_a_stamped_scan_in_strips_is_told_from_a_background(tmp_path, runs):
    for name, lines in {"scan.pdf": [STAMP], "slide.pdf": [STAMP, *SCHOOL, *SCHOOL]}.items():
        canvas, page = Canvas(str(tmp_path / name), SIZE), scan(BRIDGE)
        for half in (0, 1):
            strip = page.crop((0, half * page.height // 2, page.width, (half + 1) * page.height // 2))
            canvas.drawImage(ImageReader(strip), 0, (1 - half) * SIZE[1] / 2, SIZE[0], SIZE[1] / 2)
        for number, line in enumerate(lines):
            canvas.drawString(25, 5 + 20 * number, line)
        canvas.save()
    assert ["rachaduras" in text for text in read(tmp_path)[0]] == [True, False]


def test_a_stamped_scan_is_read_and_its_stamp_comes_once(tmp_path, runs):
    (tmp_path / "a.pdf").write_bytes(pdf(scan(BRIDGE), stamp=STAMP))
    assert read(tmp_path / "a.pdf") == ([" ".join([*BRIDGE, STAMP])], [])


@pytest.mark.parametrize("mode", [0, 3], ids=["over-a-background", "recognised-already"])
def test_a_picture_under_its_text_is_not_read(tmp_path, runs, mode):
    canvas = Canvas(str(tmp_path / "a.pdf"), SIZE)
    canvas.drawImage(ImageReader(scan(BRIDGE)), 0, 0, *SIZE)
    lines = BRIDGE[:1] if mode else BRIDGE + SCHOOL
    for number, line in enumerate(lines):
        canvas.drawString(25, 90 - 16 * number, line, mode=mode)
    canvas.save()
    assert read(tmp_path / "a.pdf") == ([" ".join(lines)], [])
    assert not runs


@pytest.mark.parametrize("angle", [90, 180, 270, 4])
def test_a_turned_page_is_read(tmp_path, runs, angle):
    scan(BRIDGE).rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255).save(tmp_path / "a.png")
    assert read(tmp_path / "a.png") == ([" ".join(BRIDGE)], [])


def test_kinds_of_picture(tmp_path, runs):
    page = scan(BRIDGE)
    page.convert("RGB").save(tmp_path / "a.JPG")
    page.convert("1", dither=None).save(tmp_path / "b.tif", save_all=True, append_images=[scan(SCHOOL)])
    Image.merge("LA", [page.point(lambda _: 0), page.point(lambda x: 255 - x)]).save(tmp_path / "c.png")
    Image.fromarray(np.asarray(page).astype(np.uint16) * 257).save(tmp_path / "d.png")
    bridge = " ".join(BRIDGE)
    assert read(tmp_path) == ([bridge, " ".join(BRIDGE + SCHOOL), bridge, bridge], [])


def test_a_photograph_gives_no_document(tmp_path, runs):
    noise = np.random.default_rng(0).integers(0, 256, (60, 80, 3), np.uint8)
    Image.fromarray(noise).resize((640, 480)).filter(ImageFilter.DETAIL).save(tmp_path / "a.jpg")
    Image.new("L", (1, 1)).save(tmp_path / "b.png")
    texts, skipped = read(tmp_path)
    assert (texts, [file.reason.code for file in skipped]) == ([], ["scans.no-text"] * 2)


def test_a_page_is_read_once_and_removal_leaves_none_of_it(tmp_path, runs, monkeypatch):
    monkeypatch.setenv("ESTANTE_CACHE", str(tmp_path / "cache"))
    (file := tmp_path / "a.pdf").write_bytes(pdf(scan(BRIDGE), scan(SCHOOL)))

    @contextmanager
    def stopping(step, total):
        def advance(done):
            if step.code == "scans.reading" and done:
                assert total == 2
                raise KeyboardInterrupt

        yield advance

    with estante.open_collection(tmp_path / "c", create=True, workers=1) as collection:
        with pytest.raises(KeyboardInterrupt), reporting_to(stopping):
            estante.add_documents(collection, file)
        runs.clear()
        assert estante.add_documents(collection, file).added == 1
        assert estante.add_documents(collection, file).unchanged == 1
        assert len(runs) == 1
        estante.remove_documents(collection, "a.pdf")
    assert not [x for x in tmp_path.rglob("*") if x.is_file() and b"rachaduras" in x.read_bytes()]


def test_reading_opens_no_connection(tmp_path, runs, monkeypatch):
    calls = []
    monkeypatch.setattr(socket, "socket", lambda *arguments: calls.append(arguments))
    monkeypatch.setattr(conda, "install", lambda *arguments: calls.append(arguments))
    (tmp_path / "a.pdf").write_bytes(pdf(scan(BRIDGE)))
    # Tesseract would take what is no picture for a list of files to open.
    (tmp_path / "b.png").write_text(str(tmp_path / "a.pdf"))
    texts, [skipped] = read(tmp_path)
    assert (texts, skipped.reason.code, calls, len(runs)) == ([" ".join(BRIDGE)], "formats.damaged", [], 1)


def test_without_tesseract_the_pages_are_counted_and_come_later_as_an_edit(
    tmp_path, runs, monkeypatch, caplog
):
    (folder := tmp_path / "in").mkdir()
    (folder / "mixed.pdf").write_bytes(pdf(["Capa."], scan(BRIDGE), scan(SCHOOL)))
    scan(BRIDGE).save(folder / "scan.png")
    with estante.open_collection(tmp_path / "c", create=True) as collection:
        with monkeypatch.context() as lacking, caplog.at_level(logging.WARNING):
            lacking.setattr(install, "_installed", lambda _: [])
            lacking.setenv("ESTANTE_CACHE", str(tmp_path / "cache"))
            added = estante.add_documents(collection, folder)
        told = "\n".join([caplog.text, *(file.reason for file in added.skipped + added.incomplete)])
        assert added.added == 1 and told.count("Could not fetch Tesseract") == 1
        assert "2 pages of 3 were not read (pages 2-3)" in told and "1 page of 1 was not read" in told
        assert "apt install tesseract-ocr-por" in told
        again = estante.add_documents(collection, folder)
        assert (again.added, again.replaced) == (1, 1)


@pytest.mark.parametrize("name", ["a.png", "a.pdf"])
def test_too_many_pixels_are_refused(tmp_path, runs, name):
    Image.new("1", (9000, 9000)).save(tmp_path / name)
    texts, [skipped] = read(tmp_path)
    assert not texts and not runs and "80 million pixels" in skipped.reason


def test_a_page_has_only_so_much_time(tmp_path, runs, monkeypatch):
    scan(BRIDGE).save(tmp_path / "a.png")
    monkeypatch.setattr(Tesseract, "works", lambda _: True)
    monkeypatch.setattr(limits, "OCR_SECONDS", 0)
    texts, [skipped] = read(tmp_path)
    assert not texts and "took more than" in skipped.reason


def test_a_picture_cut_short_is_named(tmp_path, runs):
    scan(BRIDGE).save(file := tmp_path / "a.png")
    file.write_bytes(file.read_bytes()[:2000])
    texts, [skipped] = read(tmp_path)
    assert not texts and "damaged" in skipped.reason
