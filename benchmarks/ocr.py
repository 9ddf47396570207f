"""OCR's word error rate on pages that are rendered and then spoilt: ``python -m benchmarks.ocr [PAGES]``.

Each page goes into a PDF as a picture, and is read as `estante add` reads it. The peer is Tesseract alone.
"""

import io
import json
import os
import subprocess
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image, ImageFilter
from rapidfuzz.distance import Levenshtein
from reportlab.lib.utils import ImageReader, simpleSplit
from reportlab.pdfgen.canvas import Canvas

from benchmarks.measure import DATA, print_table
from estante.formats.scans.install import find_tesseract
from estante.formats.sources import read_documents
from estante.text.words import WORD

SETS = {"pt": "categorize/folha-1994/docs.jsonl", "en": "categorize/bbc/docs.jsonl"}
FONTS, POINTS, LINES, A4 = ("Times-Roman", "Helvetica"), 11, 30, (595, 842)
#: Tilt in degrees, blur in pixels, noise in grey levels, share of specks, shade, and JPEG quality.
CONDITIONS = {
    "clean": (0, 0, 0, 0, 0, 95),
    "office scanner": (1.5, 0.8, 10, 0, 0, 60),
    "poor copy": (-4, 1.3, 22, 0.002, 0.4, 35),
    "upside down": (181, 0.8, 10, 0, 0, 60),
}


def typeset(text, font):
    """The lines that fit, and their page at 300 dpi."""
    lines = simpleSplit(text, font, POINTS, A4[0] - 140)[:LINES]
    canvas = Canvas(file := io.BytesIO(), A4)
    canvas.setFont(font, POINTS)
    for number, line in enumerate(lines):
        canvas.drawString(70, 740 - 15 * number, line)
    canvas.save()
    with closing(pypdfium2.PdfDocument(file.getvalue())) as pdf:
        return " ".join(lines), pdf[0].render(300 / 72, grayscale=True).to_pil().copy()


def spoilt(page, condition, random):
    """The page as a JPEG file."""
    tilt, blur, noise, specks, shade, quality = condition
    page = page.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=255).filter(ImageFilter.GaussianBlur(blur))
    levels = (20 + 0.87 * np.asarray(page)) * np.linspace(1, 1 - shade, page.width)
    levels += random.normal(0, noise, levels.shape)
    levels[random.random(levels.shape) < specks] = 0
    Image.fromarray(levels.clip(0, 255).astype(np.uint8)).save(file := io.BytesIO(), "JPEG", quality=quality)
    return file.getvalue()


def by_estante(picture):
    with tempfile.TemporaryDirectory() as folder:
        canvas = Canvas(str(path := Path(folder, "scan.pdf")), A4)
        canvas.drawImage(ImageReader(io.BytesIO(picture)), 0, 0, *A4)
        canvas.save()
        return " ".join(document.text for document in read_documents([path], skipped=[]))


def by_tesseract(picture):
    command = [find_tesseract().program, "stdin", "stdout", "-l", "por+eng", "--dpi", "300"]
    environment = {**os.environ, "OMP_THREAD_LIMIT": "1"}
    return subprocess.run(command, input=picture, capture_output=True, env=environment).stdout.decode()


def main(pages):
    rows = []
    for language, name in SETS.items():
        with (DATA / name).open(encoding="utf-8") as file:
            texts = [text for line in file if len(text := json.loads(line)["text"]) > 2500][:pages]
        sheets = [typeset(text, FONTS[number % len(FONTS)]) for number, text in enumerate(texts)]
        words = sum(len(WORD.findall(truth)) for truth, _ in sheets)
        for label, condition in CONDITIONS.items():
            pictures = [spoilt(page, condition, np.random.default_rng(0)) for _, page in sheets]
            row = [language, label, words]
            for read in (by_estante, by_tesseract):
                before = sum(os.times()[:4])
                pairs = zip((truth for truth, _ in sheets), map(read, pictures), strict=True)
                errors = sum(Levenshtein.distance(*map(WORD.findall, pair)) for pair in pairs)
                row += [f"{errors / words:.1%}", f"{(sum(os.times()[:4]) - before) / len(sheets):.1f}"]
            rows.append(row)
    print_table(["language", "page", "words", "errors", "CPU s a page", "Tesseract alone", "CPU s"], rows)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2)
