"""A PDF's pages in the browser."""

import io

from reportlab.pdfgen.canvas import Canvas


def test_a_hit_links_to_its_page(empty):
    canvas = Canvas(io.BytesIO())
    for number in range(1, 13):
        for line in range(40):
            canvas.drawString(50, 750 - 15 * line, "A sessão da câmara seguiu sem que nada se votasse.")
        canvas.drawString(50, 100, "Caiu a ponte." if number == 12 else "Fim.")
        canvas.showPage()
    empty.drop({"ata.pdf": canvas.getpdfdata()})
    assert '#found">ata.pdf, p. 12</a>' in empty.get("/search", params={"q": "ponte"}).text
    assert "</a> p. 12" in empty.get("/concordance", params={"q": "ponte"}).text
    shown = empty.get("/document", params={"id": "ata.pdf", "page": 12}).text
    assert 'id="page-12"' in shown and 'id="page-1"' not in shown
