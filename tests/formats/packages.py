"""Small archives, Word files, messages and compound files, made from their parts."""

import io
import struct
import zipfile
from email.message import EmailMessage

from estante.formats.sources import read_documents

SCHEMAS = "http://schemas.openxmlformats.org"
_SPACES = {
    "w": f"{SCHEMAS}/wordprocessingml/2006/main",
    "r": f"{SCHEMAS}/officeDocument/2006/relationships",
    "a": f"{SCHEMAS}/drawingml/2006/main",
    "p": f"{SCHEMAS}/presentationml/2006/main",
    "dgm": f"{SCHEMAS}/drawingml/2006/diagram",
    "mc": f"{SCHEMAS}/markup-compatibility/2006",
    "se": "http://schemas.microsoft.com/office/word/2015/wordml/symex",
}
NAMESPACES = " ".join(f'xmlns:{prefix}="{name}"' for prefix, name in _SPACES.items())
_END, _FREE = 0xFFFFFFFE, 0xFFFFFFFF


def read(folder, files):
    """The documents by id, and the reasons' codes by path, of a folder with these files."""
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    skipped = []
    documents = {document.id: document for document in read_documents([folder], skipped=skipped)}
    return documents, {each.path.removeprefix(str(folder))[1:]: each.reason.code for each in skipped}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


def relations(**targets):
    """Each part's id is its kind."""
    each = (
        f'<Relationship Id="{kind}" Type="{_SPACES["r"]}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{"".join(each)}</Relationships>'


def word(body, **parts):
    """`parts` are (name, content) by kind of relation."""
    return zipped(
        {
            "[Content_Types].xml": "<Types/>",
            "word/document.xml": f"<w:document {NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": relations(**{kind: name for kind, (name, _) in parts.items()}),
            **{f"word/{name}": content for name, content in parts.values()},
        }
    )


def message(subject, body, *attachments):
    mail = EmailMessage()
    mail["From"], mail["Subject"] = "Secretaria de Saúde <saude@example.org>", subject
    mail["Date"] = "Tue, 05 Mar 2024 10:00:00 -0300"
    mail.set_content(body)
    for name, content in attachments:
        mail.add_attachment(content, "application", "octet-stream", filename=name)
    return mail


def compound(tree):
    """A compound file (MS-CFB) of a tree of dicts with small streams, which all lie in the mini stream."""
    entries, mini, mini_table = [], bytearray(), []

    def add(name, content):
        entries.append(entry := {"name": name, "right": _FREE, "child": _FREE, "start": _END, "size": 0})
        number, link = len(entries) - 1, (entry, "child")
        entry["kind"] = 2 if isinstance(content, bytes) else 1 if number else 5
        if isinstance(content, dict):
            for child in content.items():
                link[0][link[1]] = added = add(*child)
                link = entries[added], "right"
        elif content:
            entry.update(start=(start := len(mini_table)), size=len(content))
            mini.extend(content + bytes(-len(content) % 64))
            mini_table.extend([*range(start + 1, len(mini) // 64), _END])
        return number

    def place(content):
        start = len(table)
        sectors.extend(content + bytes(-len(content) % 512))
        table.extend([*range(start + 1, len(sectors) // 512 + 1), _END])
        return start

    def packed(name, kind, right, child, start, size):
        wide = name.encode("utf-16-le") + b"\0\0"
        return struct.pack("<64sHBB3I36xIQ", wide, len(wide), kind, 1, _FREE, right, child, start, size)

    add("Root Entry", tree)
    table, sectors = [0xFFFFFFFD], bytearray()
    entries[0].update(start=place(mini), size=len(mini))
    mini_start = place(struct.pack(f"<{len(mini_table)}I", *mini_table))
    directory = place(b"".join(packed(**entry) for entry in entries))
    counts = 0, 1, directory, 0, 4096, mini_start, directory - mini_start, _END, 0, 0
    header = struct.pack("<8s16x5H6x10I", bytes.fromhex("d0cf11e0a1b11ae1"), 62, 3, 0xFFFE, 9, 6, *counts)
    return header.ljust(512, b"\xff") + struct.pack(f"<{len(table)}I", *table).ljust(512, b"\xff") + sectors


def outlook(texts, header=32, numbers=(), **others):
    """The storage of a message or an attachment. Strings are Unicode; bytes go by their full tag."""
    fixed = bytes(header) + b"".join(struct.pack("<IIQ", tag, 0, value) for tag, value in numbers)
    streams = {
        f"__substg1.0_{tag}001F" if isinstance(value, str) else f"__substg1.0_{tag}": (
            value.encode("utf-16-le") if isinstance(value, str) else value
        )
        for tag, value in texts.items()
    }
    attached = {f"__attach_version1.0_#{n:08X}": storage for n, storage in enumerate(others.values())}
    return {"__properties_version1.0": fixed, **streams, **attached}
