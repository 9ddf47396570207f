"""Taking out of DOC, RTF and ODT files what their reader does not see, since anydoc would keep it.

That is hidden text, tracked deletions and comments, as in a DOCX file.
"""

import io
import re
import struct
import zipfile
from collections.abc import Iterator

from lxml import etree
from olefile import OleFileIO

_RTF_MARK = re.compile(rb"\\(?:v|deleted|shptxt)(?![a-z])")
_RTF_TOKEN = re.compile(rb"\\([a-z]+)(-?\d+)? ?|\\'..|\\.|[{}]|[^\\{}]+", re.DOTALL)
_ODF_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
_ODF_MARK = re.compile(rb"office:annotation|presentation:notes|text:display=\"none\"")
_ODF_TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_ODF_STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"

# MS-DOC 2.6.1: sprmCFRMarkDel and sprmCFVanish, and the size of an operand by a property's top three bits.
_DOC_UNSEEN = (0x0800, 0x083C)
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
_DOC_PAGE = 512
_OPTIONAL_HYPHEN = "\x1f"
_DOC_INSTRUCTION = re.compile("\x13[^\x13\x14\x15]*[\x14\x15]")


def seen_rtf(content: bytes) -> bytes:
    """Without the text under ``\\v`` or ``\\deleted``, and with each text box as a paragraph."""
    if not _RTF_MARK.search(content):
        return content
    kept, groups, at = [], [frozenset[bytes]()], 0
    while token := _RTF_TOKEN.match(content, at):
        whole, word, number, at = token[0], token[1], token[2], token.end()
        if whole == b"{":
            groups.append(groups[-1])
        elif whole == b"}":
            groups = groups[:-1] or groups
        elif word in (b"v", b"deleted"):
            groups[-1] = groups[-1] - {word} if number == b"0" else groups[-1] | {word}
        elif word == b"plain":
            groups[-1] = frozenset()
        elif word == b"bin":
            at += max(0, int((number or b"0")[:10]))
            whole = content[token.start() : at]
        elif word == b"shptxt":
            whole += b"\\par "
        elif groups[-1] and whole != b"\\*" and word in (None, b"u"):
            whole = b"{}"  # which still ends the control word before it
        kept.append(whole)
    return b"".join(kept)


def seen_odf(content: bytes) -> bytes:
    """Without comments, and without the spans and paragraphs whose style hides them.

    A shape among a slide's notes becomes a text box, as anydoc reads nothing else there.
    """
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        parts = {
            name: archive.read(name) for name in ("content.xml", "styles.xml") if name in archive.NameToInfo
        }
        if not any(map(_ODF_MARK.search, parts.values())):
            return content
        roots = [etree.fromstring(part, etree.XMLParser(resolve_entities=False)) for part in parts.values()]
        properties = f".//{_ODF_STYLE}text-properties[@{_ODF_TEXT}display='none']/.."
        hiding = {style.get(f"{_ODF_STYLE}name") for root in roots for style in root.iterfind(properties)}
        hiding.discard(None)
        for element in roots[0].iter(f"{_ODF_TEXT}span", f"{_ODF_TEXT}p"):
            if element.get(f"{_ODF_TEXT}style-name") in hiding:
                element.tag = "annotation"
        etree.strip_elements(roots[0], "{*}annotation", with_tail=False)
        for shape in roots[0].findall(f".//{{*}}notes/{_ODF_DRAW}custom-shape"):
            shape.tag, paragraphs = f"{_ODF_DRAW}frame", shape.findall(f"{_ODF_TEXT}*")
            etree.SubElement(shape, f"{_ODF_DRAW}text-box").extend(paragraphs)
        with zipfile.ZipFile(cleaned := io.BytesIO(), "w") as copy:
            for name in archive.namelist():
                if not name.startswith("Pictures/"):
                    copy.writestr(
                        name, etree.tostring(roots[0]) if name == "content.xml" else archive.read(name)
                    )
    return cleaned.getvalue()


def seen_doc(content: bytes) -> tuple[bytes, str]:
    """The file with optional hyphens over its unseen text; and its text boxes, which anydoc omits."""
    with OleFileIO(file := io.BytesIO(content), write_mode=True) as package:
        stream = bytearray(package.openstream("WordDocument").read())
        version, flags = struct.unpack_from("<2xH6xH", stream)
        if version < 0xC0 or flags & 0x100:  # older, or encrypted
            return content, ""
        table = package.openstream(f"{flags >> 9 & 1}Table").read()
        pieces = list(_pieces(_listed(stream, table, 0x1A2)))
        unseen = list(_unseen_runs(stream, _listed(stream, table, 0xFA)))
        for start, end, encoding in pieces:
            for first, last in unseen:
                if (first := max(first, start)) < (last := min(last, end)):
                    blank = _OPTIONAL_HYPHEN.encode(encoding)
                    # Control characters mark cells, fields and paragraphs, and stay.
                    for at in range(first, min(last, len(stream)), len(blank)):
                        if int.from_bytes(stream[at : at + len(blank)], "little") >= 0x20:
                            stream[at : at + len(blank)] = blank
        if unseen:
            package.write_stream("WordDocument", bytes(stream))
        content = file.getvalue()
    # The stories follow each other: body, footnotes, headers, macros, comments, endnotes, text boxes.
    *before, length = struct.unpack_from("<7I", stream, 0x4C)
    wide = b"".join(
        stream[start:end].decode(encoding, "replace").encode("utf-16-le")
        if encoding == "cp1252"
        else stream[start:end]
        for start, end, encoding in (pieces if length else ())
    )
    boxes = _DOC_INSTRUCTION.sub("", wide[2 * sum(before) :][: 2 * length].decode("utf-16-le", "replace"))
    return content, re.sub("[\0-\x08\x0e-\x1f]", "", re.sub("[\r\a\v\f]", "\n", boxes.replace("\x1e", "-")))


def _listed(stream: bytearray, table: bytes, entry: int) -> bytes:
    """The structure whose offset and size the file's first block has at `entry` (MS-DOC 2.5.6)."""
    offset, size = struct.unpack_from("<2I", stream, entry)
    return table[offset : offset + size]


def _pieces(clx: bytes) -> Iterator[tuple[int, int, str]]:
    """The text's stretches in order: where each starts and ends in the stream, and its encoding (2.9.38)."""
    at = 0
    while clx[at] == 1:
        at += 3 + struct.unpack_from("<H", clx, at + 1)[0]
    count = (struct.unpack_from("<I", clx, at + 1)[0] - 4) // 12
    for index in range(count):
        first, last = struct.unpack_from("<2I", clx, at + 5 + 4 * index)
        (place,) = struct.unpack_from("<I", clx, at + 11 + 4 * count + 8 * index)
        if place & 2**30:
            yield (start := place % 2**30 // 2), start + last - first, "cp1252"
        else:
            yield place, place + 2 * (last - first), "utf-16-le"


def _unseen_runs(stream: bytearray, index: bytes) -> Iterator[tuple[int, int]]:
    """Where each hidden or deleted run starts and ends, from the pages of character properties (2.9.33)."""
    count = max(0, len(index) - 4) // 8
    for number in struct.unpack_from(f"<{count}I", index, 4 * count + 4) if count else ():
        page = stream[(start := number % 2**22 * _DOC_PAGE) : start + _DOC_PAGE]
        runs = page[-1]
        for run, half in enumerate(page[4 * runs + 4 : 5 * runs + 4]):
            at, end = 2 * half + 1, 2 * half + 1 + page[2 * half]
            while half and at + 2 < end:
                code, operand = struct.unpack_from("<HB", page, at)
                if code in _DOC_UNSEEN and operand & 1:
                    yield struct.unpack_from("<2I", page, 4 * run)
                at += 2 + (_OPERAND_BYTES[code >> 13] or 1 + operand)
