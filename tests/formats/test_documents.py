"""Word files, web pages, corpora and the other files that are one document."""

import io
from pathlib import Path

import pytest
from odf import opendocument
from odf.office import Annotation
from odf.style import Style, TextProperties
from odf.text import H, List, ListItem, P, Span

from estante.formats.document import collecting_gaps
from estante.formats.readers import Source, read_source
from tests.formats.packages import NAMESPACES, compound, message, read, relations, word, zipped

RTF = rb"{\rtf1\ansi\ansicpg1252 A {\b sa\'fade} vale 2*3 \u8364?\par Fim_1}"
POINT = "<dgm:pt><dgm:t><a:p><a:r><a:t>Plano</a:t></a:r></a:p></dgm:t></dgm:pt>"
DIAGRAM = f"<dgm:dataModel {NAMESPACES}>{POINT}</dgm:dataModel>"


def documents_of(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return [found.document for found in read_source(Source(folder / name, name, in_folder=True))]


def text_of(folder, name, content):
    (document,) = documents_of(folder, name, content)
    return document.text


def run(text, properties=""):
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def paragraph(*content):
    return f"<w:p>{''.join(content)}</w:p>"


def field(kind):
    return f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>'


def either(new, old):
    both = f"<mc:Choice>{new}</mc:Choice><mc:Fallback>{old}</mc:Fallback>"
    return f"<w:r><mc:AlternateContent>{both}</mc:AlternateContent></w:r>"


A, B = run("a"), run("b")
BOX = f"<w:txbxContent>{paragraph(run('caixa'))}</w:txbxContent>"
PROMPT = "<w:sdt><w:sdtPr>{}</w:sdtPr><w:sdtContent>{}</w:sdtContent></w:sdt>"
SYMBOL = '<w:r><w:sym w:font="{}" w:char="{}"/></w:r>'
WORD_PARAGRAPHS = {
    "hidden": ([A, run("x", "<w:vanish/>"), run("b", '<w:vanish w:val="0"/>')], "ab"),
    "hidden-by-style": ([A, run("x", '<w:rStyle w:val="Hint"/>')], "a"),
    "hidden-paragraph": (['<w:pPr><w:pStyle w:val="Hint"/></w:pPr>', A], ""),
    "placeholder": ([PROMPT.format("<w:showingPlcHdr/>", A), PROMPT.format("", B)], "b"),
    "tabs": (['<w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr>', A, "<w:r><w:ptab/></w:r>", B], "a\tb"),
    "symbols": ([SYMBOL.format("Symbol", "F06D"), SYMBOL.format("Wingdings", "F0FE")], "μ☑"),
    "ornament": ([A, SYMBOL.format("Webdings", "F021"), B], "a b"),
    "emoji": ([either('<se:symEx se:font="Segoe UI Emoji" se:char="1F60A"/>', "<w:t>😊</w:t>")], "😊"),
    "only-the-old-copy-has-text": ([either("<w:drawing/>", "<w:t>a</w:t>")], "a"),
    "text-box": ([A, either(BOX, BOX), B], "ab\ncaixa"),
    "tracked": ([f"<w:ins>{A}</w:ins><w:del>{B}</w:del><w:moveFrom>{B}</w:moveFrom>"], "a"),
    "break-deleted": (["<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", A, "</w:p><w:p>", B], "ab"),
    "field": ([field("begin"), run("IF 1"), field("separate"), A, field("end"), B], "ab"),
    "smartart": ([A, '<w:r><w:drawing><dgm:relIds r:dm="diagramData"/></w:drawing></w:r>'], "a\nPlano"),
    "note": ([A, '<w:del><w:r><w:footnoteReference w:id="2"/></w:r></w:del>'], "a"),
}


@pytest.mark.parametrize(("content", "expected"), WORD_PARAGRAPHS.values(), ids=WORD_PARAGRAPHS)
def test_word_gives_what_its_reader_sees(tmp_path, content, expected):
    styles = '<w:style w:styleId="Hint"><w:basedOn w:val="Off"/></w:style>'
    styles += '<w:style w:styleId="Off"><w:rPr><w:vanish/></w:rPr></w:style>'
    notes = f'<w:footnote w:id="2">{paragraph(run("apagada"))}</w:footnote>' * ("footnote" in content[-1])
    parts = {
        "styles": ("styles.xml", f"<w:styles {NAMESPACES}>{styles}</w:styles>"),
        "footnotes": ("notas.xml", f"<w:footnotes {NAMESPACES}>{notes}</w:footnotes>"),
        "diagramData": ("diagrams/data1.xml", DIAGRAM),
    }
    assert text_of(tmp_path, "a.docx", word(paragraph(*content), **parts)) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.html", '<meta charset="iso-8859-15"><p>Saúde €'.encode("iso-8859-15")),
        ("c.txt", "Saúde €".encode("utf-16")),
        ("c.rtf", rb"{\rtf1\ansi Sa\'fade \'80}"),
        ("c.mht", message("Assunto", "Saúde €").as_bytes()),
        ("c.docx", word(paragraph(run("Saúde €")))),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_word_merges_in_keep_their_place(tmp_path, name, content):
    body = f'{paragraph(A)}<w:altChunk r:id="aFChunk"><w:altChunkPr/></w:altChunk>{paragraph(B)}'
    assert text_of(tmp_path, "a.docx", word(body, aFChunk=(name, content))) == "a\nSaúde €\nb"


def test_a_part_of_a_word_file_that_cannot_be_read_is_reported(tmp_path):
    with collecting_gaps(gaps := []):
        assert text_of(tmp_path, "a.docx", word(f'{paragraph(A)}<w:altChunk r:id="gone"/>')) == "a"
    assert [(gap.code, gap.values["n"]) for gap in gaps] == [("reading.embedded-objects", 1)]


LINKS = "".join(f'<li><a href="/{name}">{name}</a>' for name in ("Início", "Leis", "Contato"))
LONG = " ".join(["palavra"] * 100)
PAGES = {
    "blocks": (
        "<address>a</address><center>b</center><details><summary>c</summary>d</details>",
        "a\nb\nc\nd",
    ),
    "inline": ("<p>o<b>r</b>ça&shy;mento<table><td>a<td>b</table>", "orçamento\na b"),
    "preformatted": ("<pre>a\n<b>b\nc</b></pre>", "a\nb\nc"),
    "hidden": ('a<div style="color:red; DISPLAY: none">x</div><p hidden>x</p><noscript>x</noscript>', "a"),
    "shown-by-a-script": (f'<div style="display:none">{LONG}</div>', LONG),
    "menu": (f"<ul>{LINKS}</ul><p>a", "a"),
    "links-in-the-article": (f"<article><ul>{LINKS}</ul></article>", "Início\nLeis\nContato"),
    "margins": (
        "<header>x</header><main>a<aside>b</aside><footer>c</footer></main><aside>x</aside>",
        "a\nb\nc",
    ),
    "long-aside": (f"<main>a</main><aside>{LONG}</aside>", f"a\n{LONG}"),
    "unclosed-menu": ("<nav><main>a</main>", "a"),
    "comments": ('<article>a</article><div class="comments"><p>b</div>', "a\nb"),
    "cookies": ('<div id="cookie-bar">Usamos cookies. <button>OK</button></div><form><p>a</form>', "a"),
}


@pytest.mark.parametrize(("body", "expected"), PAGES.values(), ids=PAGES)
def test_a_page_loses_only_its_furniture(tmp_path, body, expected):
    assert text_of(tmp_path, "a.html", f"<html><head><title>x</title></head><body>{body}") == expected


@pytest.mark.parametrize(
    ("declared", "real", "text"),
    [
        ("ISO-8859-15", "iso-8859-15", "50 € por mês"),
        ("iso-8859-1", "cp1252", "“ação” – já"),
        ("macintosh", "mac-roman", "ação"),
        ("iso-8859-1", "utf-8", "ação"),
        ("iso-8859-1", "utf-16", "ação"),
        ("utf-8", "cp1252", "A educação e a saúde são públicas"),
        ("unknown", "utf-8", "ação"),
    ],
)
def test_a_page_is_in_the_charset_it_declares_unless_its_bytes_deny_it(tmp_path, declared, real, text):
    head = f'<meta http-equiv="Content-Type" content="text/html; charset={declared}">'
    assert text_of(tmp_path, "a.html", f"{head}<p>{text}".encode(real)) == text


def test_a_corpus_keeps_every_value_and_theme(tmp_path):
    corpus = (
        "**** *id=01 *tema_a *tema_b *tema_a\n-*parte_1\nUm.\n-*parte_2\nDois.\n**** *id=02 *tema=c\nTrês."
    )
    assert [(each.id, each.text, each.metadata) for each in documents_of(tmp_path, "a.txt", corpus)] == [
        ("01", "Um.\nDois.", {"tema": ["a", "b"], "parte": ["1", "2"]}),
        ("02", "Três.", {"tema": "c"}),
    ]


def open_document():
    document = opendocument.OpenDocumentText()
    H(outlinelevel=1, text="Saúde", parent=document.text)
    P(text="2*3 #1", parent=ListItem(parent=List(parent=document.text)))
    document.write(packed := io.BytesIO())
    return packed.getvalue()


def slides():
    def shape(text, kind):
        names = f'<p:nvSpPr><p:cNvPr id="2" name=""/><p:nvPr><p:ph type="{kind}"/></p:nvPr></p:nvSpPr>'
        return f"<p:sp>{names}<p:txBody><a:p><a:r><a:t>{text}</a:t></a:r></a:p></p:txBody></p:sp>"

    def part(tag, shapes):
        return f"<p:{tag} {NAMESPACES}><p:cSld><p:spTree>{shapes}</p:spTree></p:cSld></p:{tag}>"

    uri = "http://schemas.openxmlformats.org/drawingml/2006/diagram"
    art = (
        f'<a:graphic><a:graphicData uri="{uri}"><dgm:relIds r:dm="diagramData"/></a:graphicData></a:graphic>'
    )
    listed = '<p:sldIdLst><p:sldId id="256" r:id="slide"/></p:sldIdLst>'
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "_rels/.rels": relations(officeDocument="ppt/presentation.xml"),
            "ppt/presentation.xml": f"<p:presentation {NAMESPACES}>{listed}</p:presentation>",
            "ppt/_rels/presentation.xml.rels": relations(slide="s.xml"),
            "ppt/s.xml": part("sld", f"{shape('Saúde', 'title')}<p:graphicFrame>{art}</p:graphicFrame>"),
            "ppt/_rels/s.xml.rels": relations(notesSlide="n.xml", diagramData="d.xml"),
            "ppt/n.xml": part("notes", shape("Nota", "body")),
            "ppt/d.xml": DIAGRAM,
        }
    )


def book():
    opf = '<manifest><item id="c" href="c.xhtml" media-type="application/xhtml+xml"/></manifest>'
    opf += '<spine><itemref idref="c"/></spine>'
    root = '<rootfile full-path="b.opf"/>'
    body = '<h1>Saúde</h1><p>Um <a href="http://example.org"><em>elo</em></a></p>'
    return zipped(
        {
            "mimetype": "application/epub+zip",
            "META-INF/container.xml": f"<container><rootfiles>{root}</rootfiles></container>",
            "b.opf": f'<package xmlns="http://www.idpf.org/2007/opf">{opf}</package>',
            "c.xhtml": f'<html xmlns="http://www.w3.org/1999/xhtml"><body>{body}</body></html>',
        }
    )


OTHER_KINDS = {
    "rtf": (RTF, "A saúde vale 2*3 €\nFim_1"),
    "odt": (open_document(), "Saúde\n2*3 #1"),
    "pptx": (slides(), "Saúde\nPlano\nNota"),
    "epub": (book(), "Saúde\nUm elo"),
    "docx": (word(paragraph(A)), "a"),
    "html": (b"<!DOCTYPE html>\n<html><p>a<p>b", "a\nb"),
    "mht": (message("Ata", "a").as_bytes(), "Ata\n\na"),
}


@pytest.mark.parametrize("kind", OTHER_KINDS)
def test_plain_text_comes_of_each_kind_whatever_its_name(tmp_path, kind):
    content, expected = OTHER_KINDS[kind]
    for name in (f"a.{kind}", "a.doc", "sem extensão"):
        assert text_of(tmp_path, name, content) == expected


def test_old_word_files_give_what_their_reader_sees(tmp_path):
    """Model-written and saved by LibreOffice, with hidden and deleted words, a comment and a text box."""
    content = (Path(__file__).parents[1] / "fixtures" / "word-97.doc").read_bytes()
    assert all(word.encode("utf-16-le") in content for word in ("OCULTO", "APAGADO", "COMENTARIO"))
    expected = "Título “ação” 😊 Visível fim. Nome Data linha Antes depois c1 c2 Último Rodapé Caixa"
    assert text_of(tmp_path, "a.doc", content).split() == expected.split()


def test_rtf_and_odt_lose_hidden_text_deletions_and_comments(tmp_path):
    rtf = rb"{\rtf1 a {\v x\'e9{\b\u233?}}b \deleted x\deleted0 c \v x\plain d}"
    assert text_of(tmp_path, "a.rtf", rtf) == "a b c d"
    document = opendocument.OpenDocumentText()
    TextProperties(display="none", parent=Style(name="H", family="text", parent=document.automaticstyles))
    line = P(text="a ", parent=document.text)
    Span(stylename="H", text="x", parent=line)
    P(text="x", parent=Annotation(parent=line))
    line.addText("b")
    document.write(packed := io.BytesIO())
    assert text_of(tmp_path, "a.odt", packed.getvalue()) == "a b"


def test_text_and_old_xml_called_doc(tmp_path):
    old = (
        f'<?xml version="1.0"?><w:wordDocument {NAMESPACES}><w:body>{paragraph(A)}</w:body></w:wordDocument>'
    )
    assert text_of(tmp_path, "a.doc", old) == "a"
    assert text_of(tmp_path, "a.doc", "Só texto.") == "Só texto."
    assert text_of(tmp_path, "a.txt", "<p>fica</p>") == "<p>fica</p>"


def test_damaged_and_textless_files_are_named_and_are_no_documents(tmp_path):
    broken = {
        "a.doc": compound({"WordDocument": b"x"}),
        "b.odt": "x",
        "c.msg": "x",
        "d.zip": "x",
        "e.eml": "x",
    }
    blank = {"f.txt": " \n", "g.html": "<p> ", "h.docx": word(""), "i.rtf": r"{\rtf1 }", "j.zip": zipped({})}
    documents, reasons = read(tmp_path, broken | blank | {"k.csv": "id,text\n1,\n2,b\n"})
    assert {id_: each.text for id_, each in documents.items()} == {"1": "", "2": "b"}
    assert reasons == dict.fromkeys(broken, "formats.damaged") | dict.fromkeys(blank, "reading.no-text")


def test_an_odp_file_gives_its_notes_from_a_text_box_or_a_shape(tmp_path):
    kinds = {"office": "office", "draw": "drawing", "text": "text", "presentation": "presentation"}
    spaces = " ".join(f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{y}:1.0"' for x, y in kinds.items())
    box = "<draw:frame><draw:text-box><text:p>{}</text:p></draw:text-box></draw:frame>".format
    shape = "<draw:custom-shape><text:p>Ação</text:p><draw:enhanced-geometry/></draw:custom-shape>"
    page = (
        f"<draw:page>{box('Saúde')}<presentation:notes>{box('Nota')}{shape}</presentation:notes></draw:page>"
    )
    body = f"<office:body><office:presentation>{page}</office:presentation></office:body>"
    files = {
        "mimetype": "application/vnd.oasis.opendocument.presentation",
        "content.xml": f"<office:document-content {spaces}>{body}</office:document-content>",
    }
    assert [x.text for x in documents_of(tmp_path, "a.odp", zipped(files))] == ["Saúde\nNota\nAção"]
