"""Word documents as their reader sees them: no running headers, and no deleted or hidden text."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import Any
from urllib.parse import unquote

from lxml import etree

from estante.formats import limits
from estante.formats.document import Document, report_gap
from estante.formats.office import opening
from estante.formats.readers import LocatedDocument, Source
from estante.messages import Message

#: The elements of a run that stand for a character (ECMA-376, part 1, 17.3.3).
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
#: Properties, which hold no text; tracked text that was deleted or moved away; and phonetic guides.
_UNSEEN = frozenset(("pPr", "rPr", "tblPr", "tcPr", "trPr", "sectPr", "sdtPr", "del", "moveFrom", "rt"))
#: The codes of the two fonts of symbols that carry meaning, and what each shows.
_SYMBOLS = {
    "Symbol": str.maketrans(
        "ABCDEFGHIKLMNOPQRSTUWXYZabcdefghijklmnopqrstuwxyz-£¥«¬®³´·¸¹»ÖÞå",
        "ΑΒΧΔΕΦΓΗΙΚΛΜΝΟΠΘΡΣΤΥΩΞΨΖαβχδεφγηιϕκλμνοπθρστυωξψζ−≤∞↔←→≥×•÷≠≈√⇒∑",
    ),
    "Wingdings": str.maketrans("(*CDJKLlnoqx§¨ßàçèðûüýþ", "☎✉👍👎🙂😐🙁●■☐☐☒▪☐←→←→⇨✗✓☒☑"),
}
_OFF = ("0", "false", "off")


def read_docx(source: Source) -> Iterator[LocatedDocument]:
    """One document, a paragraph or table cell a line, with the notes at the end."""
    with opening(source.path, "word"):
        if zipfile.is_zipfile(source.path):
            with zipfile.ZipFile(source.path) as archive:
                lines = _Package(archive, source).all_lines()
        else:  # Word 2003's XML is the same markup, in one file
            lines = _Text().lines(_parsed(source.path.read_bytes()).find("{*}body"))
    yield LocatedDocument(Document(source.name, "\n".join(lines)))


def main_part(archive: zipfile.ZipFile) -> str:
    """The name of the part that holds the document's body."""
    named = (part for kind, part in _relations(archive, "").values() if kind == "officeDocument")
    usual = (
        name for name in archive.namelist() if name.startswith("word/document") and name.endswith(".xml")
    )
    return next(named, None) or next(usual)


def read_part(archive: zipfile.ZipFile, name: str) -> Any:
    """The root element of one part, with one of the two copies that Word keeps of new things."""
    root = _parsed(archive.read(name))
    for both in list(root.iter("{*}AlternateContent")):
        new, old = both.find("{*}Choice"), both.find("{*}Fallback")
        if new is not None and old is not None:
            has_text = next(new.iter("{*}t", "{*}symEx", "{*}relIds", "{*}chart"), None) is not None
            both[:] = [new if has_text else old]
    return root


def paragraph_text(paragraph: Any) -> str:
    """A paragraph's own text, without that of the text boxes in it."""
    return "".join(_Text().pieces(paragraph, []))


def _parsed(content: bytes) -> Any:
    parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
    return etree.fromstring(content, parser)


def _attribute(element: Any, name: str = "val") -> str:
    """Whatever its namespace, of which there are several; "" if there is none, or no element."""
    attributes = () if element is None else element.items()
    return next((value for key, value in attributes if key.rpartition("}")[2] == name), "")


def _relations(archive: zipfile.ZipFile, part: str) -> dict[str, tuple[str, str]]:
    """By id, the kind and name of each part that this one refers to."""
    folder, name = posixpath.split(part)
    if (listing := posixpath.join(folder, "_rels", f"{name}.rels")) not in archive.NameToInfo:
        return {}
    found = {}
    for relation in _parsed(archive.read(listing)):
        target = posixpath.normpath(posixpath.join("/", folder, relation.get("Target", ""))).lstrip("/")
        for spelling in {target, unquote(target)} & archive.NameToInfo.keys():
            found[relation.get("Id")] = relation.get("Type", "").rpartition("/")[2], spelling
    return found


class _Text:
    """The text of markup. Subclasses follow its references to styles and other parts."""

    def __init__(self) -> None:
        #: For each open field, whether its result has begun. Before that come its instructions.
        self._fields: list[bool] = []
        #: The notes referred to in text that is seen, by kind and id.
        self.notes: set[tuple[str, str]] = set()

    def lines(self, root: Any) -> list[str]:
        boxes: list[str] = []
        text = "".join(self.pieces(root, boxes)) + "".join(boxes)
        return list(filter(None, map(str.strip, text.split("\n"))))

    def pieces(self, element: Any, boxes: list[str], hidden: bool = False) -> Iterator[str]:
        """An element's own text. That of the boxes and diagrams that float over it goes to `boxes`."""
        for child in element.iterchildren("{*}*"):
            tag = child.tag.rpartition("}")[2]
            if tag == "t":
                yield (child.text or "") if all(self._fields) else ""
            elif tag in _UNSEEN or (tag == "sdt" and _is_on(child.find("{*}sdtPr/{*}showingPlcHdr"))):
                continue
            elif tag == "annotation" and _attribute(child, "type") in ("Word.Comment", "Word.Deletion"):
                continue  # as Word 2003 has them
            elif tag == "r":
                if not self._is_hidden(child.find("{*}rPr"), hidden):
                    yield from self.pieces(child, boxes)
                else:
                    for mark in child.iterfind("{*}fldChar"):
                        self._mark_field(mark)
            elif tag == "p":
                yield from self._paragraph(child)
            elif tag in ("txbxContent", "footnote", "endnote", "txBody"):
                boxes.append("\n".join(["", *self.lines(child), ""]))
            elif tag in ("relIds", "chart", "OLEObject"):
                boxes.append(f"\n{self._inserted(tag, child)}\n")
            elif tag == "textpath":  # WordArt
                boxes.append(f"\n{child.get('string', '')}\n")
            elif tag in _CHARACTERS:
                yield _CHARACTERS[tag]
            elif tag in ("sym", "symEx"):
                yield _symbol(_attribute(child, "font"), _attribute(child, "char"))
            elif tag == "fldChar":
                self._mark_field(child)
            elif tag in ("footnoteReference", "endnoteReference"):
                self.notes.add((tag.removesuffix("Reference"), _attribute(child, "id")))
            elif tag == "altChunk":
                yield f"\n{self._inserted(tag, child)}\n"
            else:
                yield from self.pieces(child, boxes, hidden)
                yield "\n" if tag == "tc" else ""

    def _paragraph(self, paragraph: Any) -> Iterator[str]:
        boxes: list[str] = []
        properties = paragraph.find("{*}pPr")
        yield from self.pieces(paragraph, boxes, self._style_hides(properties, "pStyle", False))
        self._fields = [True] * len(self._fields)  # a field left open must not swallow the rest
        if properties is None or properties.find("{*}rPr/{*}del") is None:  # else it runs on into the next
            yield "\n"
        yield from boxes

    def _mark_field(self, mark: Any) -> None:
        kind = _attribute(mark, "fldCharType")
        if kind == "begin":
            self._fields.append(False)
        elif self._fields:
            self._fields[-1:] = [True] if kind == "separate" else []

    def _is_hidden(self, properties: Any, inherited: bool) -> bool:
        own = None if properties is None else properties.find("{*}vanish")
        return self._style_hides(properties, "rStyle", inherited) if own is None else _is_on(own)

    def _style_hides(self, properties: Any, style: str, inherited: bool) -> bool:
        return inherited

    def _inserted(self, tag: str, reference: Any) -> str:
        return ""


class _Package(_Text):
    def __init__(self, archive: zipfile.ZipFile, source: Source, depth: int = 0) -> None:
        super().__init__()
        self._archive, self._source, self._depth = archive, source, depth
        self._main = main_part(archive)
        self._relations = _relations(archive, self._main)
        self._parts = dict(self._relations.values())
        self._hiding = self._hiding_styles()
        self._objects = 0

    def all_lines(self) -> list[str]:
        """The body, then the notes."""
        body = read_part(self._archive, self._main)
        lines = self.lines(body)
        references = body.iter("{*}footnoteReference", "{*}endnoteReference")
        unseen = {
            (etree.QName(x).localname.removesuffix("Reference"), _attribute(x, "id")) for x in references
        }
        unseen -= self.notes
        for kind in ("footnote", "endnote"):
            if (part := self._parts.get(f"{kind}s", f"word/{kind}s.xml")) in self._archive.NameToInfo:
                self._relations = _relations(self._archive, part)
                for note in read_part(self._archive, part):
                    is_note = _attribute(note, "type") in ("", "normal")  # the others are separators
                    if is_note and (kind, _attribute(note, "id")) not in unseen:
                        lines += self.lines(note)
        if self._objects:
            report_gap(Message("reading.embedded-objects", n=self._objects), str(self._source.path))
        return lines

    def _hiding_styles(self) -> dict[str, bool]:
        """Whether each style that says so, itself or through those it is based on, hides its text."""
        part = self._parts.get("styles")
        content = self._archive.read(part) if part else b""
        listed = _parsed(content).iterfind("{*}style") if b"vanish" in content else ()
        styles = {_attribute(style, "styleId"): style for style in listed}
        hiding = {}
        for name, style in styles.items():
            for _ in styles:  # styles may be based on each other in a circle
                if (vanish := style.find("{*}rPr/{*}vanish")) is not None:
                    hiding[name] = _is_on(vanish)
                    break
                if (style := styles.get(_attribute(style.find("{*}basedOn")))) is None:
                    break
        return hiding

    def _style_hides(self, properties: Any, style: str, inherited: bool) -> bool:
        if properties is None or not self._hiding:
            return inherited
        return self._hiding.get(_attribute(properties.find(f"{{*}}{style}")), inherited)

    def _inserted(self, tag: str, reference: Any) -> str:
        """The text of SmartArt, of a chart's titles, or of a file that Word merges in as it opens."""
        _, part = self._relations.get(_attribute(reference, "dm" if tag == "relIds" else "id"), ("", ""))
        try:
            if tag == "altChunk":
                return self._merged(self._archive.read(part), posixpath.splitext(part)[1].lower())
            if tag != "OLEObject":
                paragraphs = read_part(self._archive, part).iter("{*}p")
                return "\n".join(map(paragraph_text, paragraphs))
        except MemoryError:
            raise
        except Exception:  # one broken part, of whatever kind, does not cost the document
            pass
        self._objects += 1
        return ""

    def _merged(self, content: bytes, extension: str) -> str:
        from estante.formats.readers import charsets, html, mail, office_text

        if content.startswith(b"PK") and self._depth < limits.CONTAINER_LEVELS:
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                return "\n".join(_Package(archive, self._source, self._depth + 1).all_lines())
        if content.lstrip().startswith((b"{\\rtf", b"PK")):
            return office_text.text_of(content, "rtf")
        if extension in (".mht", ".mhtml") or content.lstrip().upper().startswith(b"MIME-VERSION"):
            return mail.parse_mail(content, self._source.path).body
        text = charsets.decoded(content, charsets.declared_charset(content))
        is_markup = extension != ".txt" and (
            extension.startswith((".htm", ".xht")) or text.lstrip().startswith("<")
        )
        return html.html_text(text, self._source.path) if is_markup else text


def _is_on(switch: Any) -> bool:
    return switch is not None and _attribute(switch) not in _OFF


def _symbol(font: str, code: str) -> str:
    """The fonts of symbols keep theirs at U+F000 and up. A mere ornament is a space."""
    try:
        character = chr(int(code, 16))
    except (ValueError, OverflowError):
        return " "
    if (
        font not in _SYMBOLS
        and not font.startswith(("Wingdings", "Webdings"))
        and not "\ud800" <= character <= "\uf8ff"
    ):
        return character
    plain = ord(character) & 0xFF
    return chr(_SYMBOLS.get(font, {}).get(plain, plain if font == "Symbol" and 32 < plain <= 0xB1 else 32))
