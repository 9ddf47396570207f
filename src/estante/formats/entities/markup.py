"""Reading HAREM's markup: the SGML of 2005 and 2006 and the XML of 2008.

The SGML has no root, leaves ``&`` and ``<`` bare and puts ``|`` in tag names, so no XML parser takes it.
One scanner reads both. It knows character references and nothing else: no entity is declared or fetched.
"""

import re
from bisect import bisect_left
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher
from html import unescape
from html.entities import html5
from typing import Any, NamedTuple, NoReturn

from estante.errors import InputError
from estante.formats.entities.model import Alternatives, AnnotatedFile, AnnotatedText, Entity, parse_labels
from estante.messages import Message

MAX_READINGS = 100
MAX_ALT_CHARACTERS = 2000

_VALUE = r"""(?:"[^"<]*+"|'[^'<]*+'|[^\s"'<>/]++)"""
_MARKUP = re.compile(
    rf"<(?P<closing>/?)(?P<name>[^\W\d][\w|-]*+)(?P<attributes>(?:\s*+[\w:-]++\s*+=\s*+{_VALUE})*+)\s*+(?P<empty>/?)>"
    r"|<!--.*?(?:-->|\Z)|<!\[CDATA\[(?P<literal>.*?)(?:\]\]>|\Z)|<\?xml[^<>]*+>|(?P<declared><!ENTITY)",
    re.DOTALL,
)
_ATTRIBUTE = re.compile(rf"([\w:-]++)\s*+=\s*+({_VALUE})")
_REFERENCE = re.compile(r"&(?:#([0-9]{1,7})|#[xX]([0-9a-fA-F]{1,6})|(\w{2,32}));")
_MORPHOLOGY = re.compile(r"\s*([MF?])\s*,\s*([SP?])\s*")
_HEADERS = {"DOCID": "id", "GENERO": "genre", "ORIGEM": "variety"}
#: Tags that are not the name of a category.
STRUCTURE = frozenset({"DOC", "TEXTO", "P", "ALT", "OMITIDO", *_HEADERS})


def parse_markup(text: str, source: str) -> AnnotatedFile:
    """The documents of a HAREM file. Broken markup raises `InputError` with its document and line."""
    return _Scanner(re.sub(r"\r\n?", "\n", text), source).scan()


@dataclass(slots=True)
class _Stretch:
    """Text being gathered, with the entities closed so far."""

    pieces: list[str] = field(default_factory=list)
    size: int = 0
    entities: list[Entity] = field(default_factory=list)

    def add(self, text: str) -> None:
        if text:
            self.pieces.append(text)
            self.size += len(text)


class _Open(NamedTuple):
    """An element whose closing tag is still to come."""

    name: str
    attributes: dict[str, str]
    position: int
    offset: int
    piece: int


class _Scanner:
    def __init__(self, text: str, source: str) -> None:
        self.text, self.source, self.position = text, source, 0
        self.documents: list[AnnotatedText] = []
        self.format = "harem"
        self.root: str | None = None
        self.repeated: list[str] = []
        self.open: list[_Open] = []
        self._start_document({})

    def scan(self) -> AnnotatedFile:
        done = 0
        for match in _MARKUP.finditer(self.text):
            self.position = match.start()
            self._characters(self.text[done : self.position])
            done = match.end()
            if match["name"]:
                name = match["name"].upper()
                if not match["closing"]:
                    self._open(name, _attributes(match["attributes"]))
                if match["closing"] or match["empty"]:
                    self._close(name)
            elif match["literal"] and self.open:
                self.stretch.add(match["literal"])
            elif match["declared"]:
                self._fail("formats.harem.xml-entity")
        if self.open:
            self._unclosed()
        if not self.documents:
            raise InputError(self.source, "formats.harem.no-document")
        if self.root:
            self._fail("formats.harem.cut-short", tag=self.root)
        return AnnotatedFile(self.source, self.format, tuple(self.documents), True, tuple(self.repeated))

    def _start_document(self, attributes: dict[str, str]) -> None:
        self.header = {key: attributes[name].strip() for name, key in _HEADERS.items() if name in attributes}
        self.body = self.stretch = _Stretch()
        self.fenced_text: str | None = None
        self.ids: set[str | None] = set()
        self.readings: list[_Stretch] = []
        self.alternatives: list[Alternatives] = []
        self.omitted: list[tuple[int, int]] = []
        self.omit_alternatives = False

    def _characters(self, raw: str) -> None:
        if not self.open:
            return
        first, *others = raw.split("|") if self.open[-1].name == "ALT" else [raw]
        self.stretch.add(_resolve(first))
        for other in others:
            self._start_reading()
            self.stretch.add(_resolve(other))

    def _start_reading(self) -> None:
        if len(self.readings) == MAX_READINGS:
            self._fail("formats.harem.many-readings", limit=MAX_READINGS)
        self.stretch = _Stretch()
        self.readings.append(self.stretch)

    def _open(self, name: str, attributes: dict[str, str]) -> None:
        if not self.open:
            if name == "DOC":
                self._start_document(attributes)
            elif name in STRUCTURE or name == "EM":
                self._fail("formats.harem.outside", tag=name)
            else:
                self.root = self.root or name
                return
        elif self.open[-1].name not in STRUCTURE:
            self._fail("formats.harem.nested", tag=name, outer=self.open[-1].name)
        elif any(name == element.name for element in self.open) or self.open[-1].name in _HEADERS:
            self._unclosed()
        elif name in _HEADERS or name == "TEXTO":
            if len(self.open) > 1 or self.body.entities or self.alternatives or self.fenced_text is not None:
                self._fail("formats.harem.misplaced", tag=name)
            self.format = "sgml"
            self.body = self.stretch = _Stretch()
        elif name == "ALT":
            self._start_reading()
        elif name == "P":
            self._end_paragraph()
        elif name not in ("EM", "OMITIDO") and "DOCID" in self.open[0].attributes:
            self._fail("formats.harem.unknown-tag", tag=name)
        self.open.append(_Open(name, attributes, self.position, self.stretch.size, len(self.stretch.pieces)))

    def _close(self, name: str) -> None:
        if not self.open and name not in STRUCTURE and name != "EM":
            self.root = None if name == self.root else self.root
            return
        if all(name != element.name for element in self.open):
            code = "formats.harem.closes-another" if self.open else "formats.harem.closes-nothing"
            self._fail(code, tag=name, outer=self.open[-1].name if self.open else "")
        if name != self.open[-1].name:
            self._unclosed()
        element = self.open[-1]
        if name == "DOC":
            self._end_document()
        elif name in _HEADERS:
            self.header[_HEADERS[name]] = "".join(self.stretch.pieces).strip()
            self.body = self.stretch = _Stretch()
        elif name == "TEXTO":
            self.fenced_text = "".join(self.body.pieces)
        elif name == "P":
            self._end_paragraph()
        elif name == "ALT":
            self._end_alternatives()
        elif name == "OMITIDO" and self.readings:
            self.omit_alternatives = True
        elif name == "OMITIDO":
            self.omitted.append((element.offset, self.body.size))
        else:
            self.stretch.entities.append(self._entity(element))
        self.open.pop()

    def _end_paragraph(self) -> None:
        if self.stretch.pieces and not self.stretch.pieces[-1][-1].isspace():
            self.stretch.add("\n")

    def _entity(self, element: _Open) -> Entity:
        given = element.attributes
        if given.get("ID") and given["ID"] in self.ids:
            self.repeated.append(given["ID"])
        self.ids.add(given.get("ID"))
        spelt = "".join(self.stretch.pieces[element.piece :])
        start, text = element.offset + len(spelt) - len(spelt.lstrip()), spelt.strip()
        categories = given.get("CATEG", "") if element.name == "EM" else element.name
        labels = parse_labels(categories, given.get("TIPO", ""), given.get("SUBTIPO", ""))
        morphology = _MORPHOLOGY.fullmatch(given.get("MORF", "").upper())
        if morphology is None and given.get("MORF", "").strip():
            self._fail("formats.harem.morphology", value=given["MORF"][:20])
        gender, number = morphology.groups() if morphology else (None, None)
        return Entity(start, start + len(text), text, labels, gender, number)

    def _end_alternatives(self) -> None:
        spellings = ["".join(reading.pieces) for reading in self.readings]
        if max(map(len, spellings)) > MAX_ALT_CHARACTERS:
            self._fail("formats.harem.long-reading", limit=MAX_ALT_CHARACTERS)
        # Spaces beside a bar are layout; those at the ALT's two ends belong to the text.
        kept = spellings[0].rstrip() + spellings[-1][len(spellings[-1].rstrip()) :]
        start = self.body.size
        pairs = zip(self.readings, spellings, strict=True)
        readings = tuple(_carry_over(reading.entities, spelt, kept, start) for reading, spelt in pairs)
        self.body.add(kept)
        self.alternatives.append(Alternatives(start, self.body.size, readings))
        if self.omit_alternatives and all(each.name != "OMITIDO" for each in self.open):
            self.omitted.append((start, self.body.size))
        self.stretch, self.readings, self.omit_alternatives = self.body, [], False

    def _end_document(self) -> None:
        if not self.header.get("id"):
            self.position = self.open[0].position
            self._fail("formats.harem.no-id")
        text = "".join(self.body.pieces)
        if self.fenced_text is not None:
            ends = [each.end for each in self.body.entities] + [each.end for each in self.alternatives]
            if max(ends, default=0) > len(self.fenced_text):
                self._fail("formats.harem.after-text")
            text = self.fenced_text
        omitted = tuple(span for span in self.omitted if span[1] <= len(text))
        marks = tuple(self.body.entities), tuple(self.alternatives), omitted
        genre, variety = (self.header.get(key) or None for key in ("genre", "variety"))
        self.documents.append(AnnotatedText(self.header["id"], text, *marks, genre, variety))

    def _unclosed(self) -> NoReturn:
        self.position = self.open[-1].position
        self._fail("formats.harem.unclosed", tag=self.open[-1].name)

    def _fail(self, code: str, **values: Any) -> NoReturn:
        if self.open and self.header.get("id"):
            values = {"id": self.header["id"], "problem": Message(code, **values)}
            code = "formats.in-document"
        raise InputError(self.source, code, self.text.count("\n", 0, self.position) + 1, **values)


def _attributes(written: str) -> dict[str, str]:
    pairs = _ATTRIBUTE.findall(written)
    return {name.upper(): _resolve(value[1:-1] if value[0] in "\"'" else value) for name, value in pairs}


def _resolve(raw: str) -> str:
    return _REFERENCE.sub(_character, raw) if "&" in raw else raw


def _character(reference: re.Match[str]) -> str:
    decimal, hexadecimal, name = reference.groups()
    if name:
        return html5.get(f"{name};", reference[0])
    code = int(decimal) if decimal else int(hexadecimal, 16)
    # HTML's rules drop some code points that XML allows; they serve for those that are no character.
    return chr(code) if 0 < code < 0xD800 or 0xDFFF < code < 0x110000 else unescape(reference[0])


def _carry_over(entities: list[Entity], spelling: str, kept: str, base: int) -> tuple[Entity, ...]:
    """Place the entities of one reading on the ALT's kept text, which may be spaced or spelt otherwise."""
    ours, theirs = ([at for at, x in enumerate(text) if not x.isspace()] for text in (spelling, kept))
    targets = list(range(len(ours) + 1))
    before, after = "".join(spelling.split()), "".join(kept.split())
    if entities and before != after:
        targets[-1] = len(after)
        for _, first, last, new_first, new_last in SequenceMatcher(None, before, after).get_opcodes():
            targets[first:last] = (min(new_first + step, new_last) for step in range(last - first))
    placed = []
    for entity in entities:
        first, last = (targets[bisect_left(ours, offset)] for offset in (entity.start, entity.end))
        start = theirs[first] if first < len(theirs) else len(kept)
        end = theirs[last - 1] + 1 if last > first else start
        placed.append(replace(entity, start=base + start, end=base + end))
    return tuple(placed)
