"""The text layer of PDF files, made here as TeX and other programs lay them out."""

import io
import unicodedata
from contextlib import closing

import pypdfium2
import pytest
from hypothesis import given
from hypothesis import strategies as st
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from estante.formats.pages import page_finder
from estante.formats.pages.reflow import reflow
from estante.formats.pages.rereading import is_fuller_reading
from estante.formats.pdf.accents import spell_ligatures
from estante.formats.sources import read_documents

FONT = ("Times-Roman", 12)
LOOSE = {"\u0301": "´", "\u0300": "`", "\u0302": "ˆ", "\u0303": "˜", "\u0308": "¨", "\u0327": "¸"}


@pytest.fixture
def canvas():
    canvas = Canvas(io.BytesIO())
    canvas.setFont(*FONT)
    return canvas


@pytest.fixture
def read(canvas, tmp_path):
    def text():
        (tmp_path / "a.pdf").write_bytes(canvas.getpdfdata())
        [document] = read_documents([tmp_path / "a.pdf"], skipped=[])
        return document.text

    return text


@pytest.mark.parametrize("order", ["before", "after", "last"])
@pytest.mark.parametrize("angle", [0, 90])
def test_loose_accents_go_on_their_letters(canvas, read, order, angle):
    sentence = "É só a AÇÃO pública às três que dá lingüiça aí"
    canvas.translate(300, 300)
    canvas.rotate(angle)
    x, late = 0, []
    for character in sentence:
        letter, *marks = unicodedata.normalize("NFD", character)
        width = stringWidth(letter, *FONT)
        rise = 2.7 * (letter.isupper() and marks != ["\u0327"])
        accents = [(x + (width - stringWidth(LOOSE[mark], *FONT)) / 2, rise, LOOSE[mark]) for mark in marks]
        own = [(x, 0, letter)] * (letter != " ")
        for glyph in {"before": accents + own, "after": own + accents, "last": own}[order]:
            canvas.drawString(*glyph)
        x, late = x + width, late + accents * (order == "last")
    for glyph in late:
        canvas.drawString(*glyph)
    if angle:
        canvas.setPageRotation(angle)
    assert read() == sentence


def test_an_accent_over_no_letter_stays(canvas, read):
    canvas.drawString(50, 700, line := "um copo d´agua, `ls ~ana` e a^e")
    assert read() == line


def test_ligatures_are_spelt():
    assert spell_ligatures("e\x0cciente \x1dor o\x1bset ﬁm\r\nx") == "eficiente flor offset fim\r\nx"


@pytest.mark.parametrize("spacing", [2.5, 4, 7])
def test_letter_spaced_text_gives_words(canvas, read, spacing):
    x = 50
    for letter in (title := "RELATÓRIO ANUAL DE 2024"):
        if letter != " ":
            canvas.drawString(x, 700, letter)
        x += stringWidth(letter, *FONT) + spacing
    canvas.drawString(50, 650, "Assim se D E C R E T A")
    assert read().split() == [*title.split(), "Assim", "se", "DECRETA"]


@pytest.mark.parametrize(
    "line",
    [
        "Marque a b c d ou e",
        "Notas 1 2 3 4 5 e fim",
        "Isto é o a e o b de lá",
        "Blocos A e B e C",
        "Sejam x e y e z",
    ],
)
def test_lone_letters_that_are_no_word_stay_apart(canvas, read, line):
    canvas.drawString(50, 700, line)
    assert read() == line


def test_the_columns_of_a_table_stay_apart(canvas, read):
    for column, letter in enumerate("SANEA"):
        canvas.drawString(50 + 40 * column, 700, letter)
    assert read() == "S A N E A"


def test_answers_stand_beside_their_questions(canvas, read):
    form = canvas.acroForm
    for x, y, label in [
        (50, 700, "Nome:"),
        (300, 700, "Bairro:"),
        (50, 650, "Queixa:"),
        (70, 560, "Urgente"),
    ]:
        canvas.drawString(x, y, label)
    canvas.drawString(170, 560, "Anônima")
    canvas.drawString(50, 520, "Senha:")
    canvas.drawString(50, 400, "Fim.")
    form.textfield(name="c", value="Falta\rmédico", x=50, y=600, width=300, height=40)
    form.textfield(name="a", value="João", x=90, y=695, width=150, height=18)
    form.choice(name="b", value="2", options=[("Sul", "1"), ("Centro", "2")], x=340, y=695, height=18)
    form.checkbox(name="d", checked=True, x=50, y=557, size=14)
    form.checkbox(name="e", checked=False, x=150, y=557, size=14)
    form.textfield(name="f", value="segredo", x=90, y=515, height=18, fieldFlags="password")
    form.textfield(name="g", value="oculto", x=300, y=515, height=18, annotationFlags="hidden")
    canvas.freeTextAnnotation("Visto pelo fiscal.", "/Helv 10 Tf", (50, 450, 250, 470))
    assert " ".join(read().split()) == (
        "Nome: João Bairro: Centro Queixa: Falta médico [x] Urgente [ ] Anônima "
        "Senha: Visto pelo fiscal. Fim."
    )


def holding(cover, files):
    canvas = Canvas(io.BytesIO())
    canvas.drawString(50, 700, cover)
    with closing(pypdfium2.PdfDocument(canvas.getpdfdata())) as pdf:
        for name, content in files.items():
            pdf.new_attachment(name).set_data(content)
        pdf.save(saved := io.BytesIO())
    return saved.getvalue()


@pytest.mark.parametrize(
    ("cover", "own"),
    [("Segue o ofício.", True), ("", False), ("Open this PDF portfolio in Acrobat X or later.", False)],
)
def test_inner_files_are_documents(tmp_path, cover, own):
    files = {"<0>ata.pdf": holding("A ata.", {}), "nota.txt": b"A nota.", "vazio.pdf": b""}
    (tmp_path / "a.pdf").write_bytes(holding(cover, files))
    found = read_documents([tmp_path], skipped=(skipped := []))
    inner = [("a.pdf/ata.pdf", "A ata.", "a.pdf"), ("a.pdf/nota.txt", "A nota.", "a.pdf")]
    assert [(x.id, x.text, x.metadata.get("parent")) for x in found] == [("a.pdf", cover, None)] * own + inner
    assert [file.path.endswith("a.pdf/vazio.pdf") for file in skipped] == [True]


OWN = """ex-ministro ex-presidente ex-aluno ex-companheiro ex-técnico vice-prefeito pós-graduação pré-escola
recém-nascido segunda-feira tornou-se trata-se pode-se fazem-no disse-lhe deu-lhe fazê-lo far-se-á levou-o
anti-inflamatório micro-ondas secretário-geral guarda-chuva bem-estar Rio-Niterói HIV-positivo COVID-19
2019-2020 político-econômico self-evident evidence-based twenty-five"""
PLAIN = """ex-plicar ex-pressão ex-ceção ex-terior ex-tra ex-periência ex-portação pró-prio pré-dio sem-pre
dis-se clas-se ba-se qua-se análi-se cri-se deta-lhe esco-lhe traba-lhe esti-lo enor-me orça-mento
guarda-do porta-ria inter-romper sobre-tudo MINIS-TÉRIO ex-ample ex-ercise ex-pected ex-isting under-stand"""


@pytest.mark.parametrize("word", OWN.split() + PLAIN.split())
@pytest.mark.parametrize("hyphen", ["-\r\n", "\ufffe"])
def test_a_hyphen_at_a_line_s_end(word, hyphen):
    whole = word if word in OWN.split() else word.replace("-", "")
    assert reflow([f"foi {word.replace('-', hyphen, 1)} ali"]) == f"foi {whole} ali"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        pytest.param("couve-\n-flor", "couve-flor", id="repeated"),
        pytest.param("couve-\nflor e couve-flor", "couve-flor e couve-flor", id="spelt-elsewhere"),
        pytest.param("pré-\nsal e présal", "présal e présal", id="the-text-wins"),
        pytest.param("in\xadter\xad\nno", "interno", id="soft"),
    ],
)
def test_the_text_s_own_evidence(text, expected):
    assert reflow([text]) == expected


def test_a_text_set_without_hyphenation_keeps_its_compounds():
    assert reflow(["a couve cresce na horta\n" * 40 + "e também a bela couve-\nflor"]).endswith("couve-flor")


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        pytest.param(["Um.", "", "Três."], "Um.\n\f\fTrês.", id="empty-page"),
        pytest.param(["", "Dois."], "\fDois.", id="empty-first-page"),
        pytest.param(["a frase", "continua."], "a frase \fcontinua.", id="sentence"),
        pytest.param(["o orça-", "mento subiu."], "o orçamento \fsubiu.", id="word"),
        pytest.param(["o ex-", "ministro saiu."], "o ex-ministro \fsaiu.", id="compound"),
        pytest.param(["o orça\ufffe1", "mento subiu."], "o orçamento 1 \fsubiu.", id="page-number"),
        pytest.param(
            ["Ata\no orça-\nFolha 1", "Ata\nmento subiu.\nFolha 2"],
            "Ata o orçamento Folha 1 \fAta subiu.\nFolha 2",
            id="header-and-footer",
        ),
    ],
)
def test_page_breaks(pages, expected):
    assert reflow(pages).replace("\n\f", " \f").split(" ") == expected.replace("\n\f", " \f").split(" ")


@given(st.lists(st.text("abÉ1 -.\n\r\f\xad\ufffe\x02", max_size=30), min_size=1, max_size=4))
def test_reflow_keeps_every_letter_and_page(pages):
    text = reflow(pages)
    assert text.count("\f") == len(pages) - 1
    assert sorted(filter(str.isalnum, text)) == sorted(filter(str.isalnum, "".join(pages)))
    assert "\ufffe" not in text


def test_pages_are_counted_from_one():
    assert list(map(page_finder("a\f\fb"), range(4))) == [1, 1, 2, 3]
    assert page_finder("ab")(1) is None


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("Descreva sua queixa:", "Descreva sua queixa:\nFalta médico no posto da vila", True),
        ("educac¸˜ao p´ublica do exministro", "Capa lida por OCR\feducação pública do ex-ministro", True),
        ("R E L A T Ó R I O", "RELATÓRIO", True),
        ("Ata da reunião de maio", "Ata da reunião de junho", False),
        ("Ata de maio do conselho", "Ata longa, de abril e não maio, vinda do velho conselho", False),
    ],
)
def test_a_fuller_reading_is_told_from_another_file(old, new, expected):
    assert is_fuller_reading("a.pdf", old, new) is expected
    assert not is_fuller_reading("a.txt", old, new)
