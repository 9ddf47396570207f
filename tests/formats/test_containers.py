"""Mail and archives."""

import io
import zipfile

import openpyxl
import pytest
from compressed_rtf import compress
from hypothesis import given
from hypothesis import strategies as st

from estante.formats import limits
from estante.formats.readers import InnerFile, Source
from estante.formats.readers.containers import Unpacker
from estante.formats.readers.mail import parse_mail
from tests.formats.packages import compound, message, outlook, read, zipped

SENDER, DATE = "Secretaria de Saúde <saude@example.org>", "2024-03-05T10:00:00-03:00"


def mbox(*messages):
    return b"".join(b"From - Tue Mar  5 10:00:00 2024\n" + each.as_bytes() + b"\n" for each in messages)


def test_a_message_and_its_attachments(tmp_path):
    table = b"id,text\n1,linha\n"
    files = [
        ("ata.txt", b"Um"),
        ("ata.txt", b"Dois"),
        ("..\\a.csv", table),
        ("b.csv", table),
        ("c.exe", b"MZ"),
    ]
    mail = message("Vacinação", "Segue.", *files)
    mail.add_attachment(message("Antes", "Encaminhada.", ("p.zip", zipped({"n.txt": "Três"}))))
    mail.add_attachment(b"\x89PNG", "image", "png", cid="<logo>", disposition="inline")
    documents, reasons = read(tmp_path, {"a.eml": mail.as_bytes()})
    assert documents["a.eml"].metadata == {"sender": SENDER, "date": DATE, "subject": "Vacinação"}
    assert documents["a.eml/ata.txt"].metadata == {**documents["a.eml"].metadata, "parent": "a.eml"}
    assert [(id_, each.text, each.metadata.get("parent")) for id_, each in documents.items()] == [
        ("a.eml", "Vacinação\n\nSegue.", None),
        ("a.eml/ata.txt", "Um", "a.eml"),
        ("a.eml/ata (2).txt", "Dois", "a.eml"),
        ("a.eml/a.csv#1", "linha", "a.eml"),
        ("a.eml/b.csv#1", "linha", "a.eml"),
        ("a.eml/message-6", "Antes\n\nEncaminhada.", "a.eml"),
        ("a.eml/message-6/p.zip/n.txt", "Três", "a.eml/message-6/p.zip"),
    ]
    assert reasons == {"a.eml/c.exe": "formats.unread-kind"}


def alternative(plain, markup):
    parts = b"--b\n\n%s\n--b\nContent-Type: text/html\n\n%s\n--b--" % (plain, markup)
    return b"Subject: a\xc3\xa7\xc3\xa3o\nContent-Type: multipart/alternative; boundary=b\n\n" + parts


ODD_MAIL = {
    "bare-bytes": (b"Subject: a\xe7\xe3o\n\n\x93j\xe1\x94", "“já”"),
    "false-label": ("Subject: ação\nContent-Type: text/plain; charset=us-ascii\n\njá".encode(), "já"),
    "unknown-label": (
        b"Subject: =?iso-8859-1?Q?a=E7=E3o?=\nContent-Type: text/plain; charset=x\n\nj\xe1",
        "já",
    ),
    "folded": (b"Subject: =?utf-8?Q?a=C3=A7?=\r\n =?utf-8?B?w6Nv?=\r\nDate: ontem\r\n\r\nx", "x"),
    "html-only": (
        b"Subject: a\xe7\xe3o\nContent-Type: text/html\n\n<style>p{}</style><p>a<p>&eacute;",
        "a\né",
    ),
    "flowed": (b"Subject: a\xe7\xe3o\nContent-Type: text/plain; format=flowed\n\num \ndois", "um dois"),
    "once": (alternative(b"um dois", b"<b>um</b> dois"), "um dois"),
    "stub": (alternative(b"Veja.", b"<p>" + b"texto " * 9), " ".join(["texto"] * 9)),
}


@pytest.mark.parametrize(("content", "body"), ODD_MAIL.values(), ids=ODD_MAIL)
def test_oddly_encoded_mail(content, body):
    mail = parse_mail(content, "a.eml")
    assert (mail.subject, mail.body, mail.attachments) == ("ação", body, [])


def test_ids_stay_when_a_mailbox_grows_or_is_reordered(tmp_path):
    def mails():
        return [message("Ata", f"Texto {n}", ("a.txt", b"Anexo %d" % n)) for n in range(3)]

    before, _ = read(tmp_path, {"Inbox": mbox(*mails()[:2])})
    again = mails()[::-1]
    again[1]["Status"] = "RO"
    after, reasons = read(tmp_path, {"Inbox": mbox(*again, again[0]).replace(b"\n", b"\r\n")})
    assert (len(before), len(after)) == (4, 6)
    assert before.items() <= after.items()
    assert reasons == {"Inbox": "reading.in-part"}  # the copy


def test_a_sentence_that_opens_with_from_does_not_cut_a_message(tmp_path):
    content = mbox(message("Ata", "Um.\n\nFrom 10:00 to 11:30.\n>From here."), message("Outra", "Dois."))
    documents, reasons = read(tmp_path, {"a.mbox": content})
    texts = ["Ata\n\nUm.\n\nFrom 10:00 to 11:30.\nFrom here.", "Outra\n\nDois."]
    assert ([each.text for each in documents.values()], reasons) == (texts, {})


def test_outlook(tmp_path):
    old = outlook({"0037001E": b"Sa\xa3de", "10090102": compress(rb"{\rtf1 Corpo}")}, 24, [(0x3FFD0003, 850)])
    texts = {"0037": "Ação", "0C1A": "Secretaria de Saúde", "5D01": "saude@example.org"}
    storage = outlook(
        texts | {"10130102": b"<p>50 \xa4"},
        numbers=[(0x00390040, 133541172000000000), (0x3FDE0003, 28605)],
        file=outlook({"3707": "ata.txt", "37010102": b"Anexo"}, 8),
        mail=outlook({"3701000D": old}, 8),
        link=outlook({"3707": "nuvem.docx"}, 8),
    )
    documents, reasons = read(tmp_path, {"a.msg": compound(storage)})
    assert {id_: each.text for id_, each in documents.items()} == {
        "a.msg": "Ação\n\n50 €",
        "a.msg/ata.txt": "Anexo",
        "a.msg/message-2": "Saúde\n\nCorpo",
    }
    assert documents["a.msg"].metadata == {
        "sender": SENDER,
        "date": "2024-03-05T13:00:00+00:00",
        "subject": "Ação",
    }
    assert reasons == {"a.msg/nuvem.docx": "reading.attachment-absent"}


def test_an_archive_is_read_as_a_folder(tmp_path):
    book = openpyxl.Workbook()
    for row in [("id", "texto"), *((n, f"linha {n}") for n in range(600)), ("Total", None)]:
        book.active.append(row)
    book.save(sheet := io.BytesIO())
    litter = dict.fromkeys(["__MACOSX/._a.txt", "p/Thumbs.db", ".DS_Store", "p/"], "")
    files = {"z.txt": "Z", "p\\a.txt": "A", "t.csv": sheet.getvalue(), "v.txt": "", "w.docx": "x"}
    documents, reasons = read(tmp_path, {"a.zip": zipped(files | litter)})
    assert list(documents) == ["a.zip/p/a.txt", *map(str, range(600)), "a.zip/z.txt"]
    assert reasons == {"a.zip/v.txt": "reading.no-text", "a.zip/w.docx": "formats.damaged"}
    first, last = documents["0"].origin, documents["599"].origin
    assert first.layout is last.layout
    assert (first.file, first.layout.text_column, list(first.layout.other_rows)) == (
        "a.zip/t.csv",
        "texto",
        [602],
    )


@pytest.mark.parametrize("encoding", ["cp850", "cp860", "cp1252", "utf-8"])
def test_names_in_the_encodings_of_windows(tmp_path, encoding):
    name = "Educação e saúde, nº 1.txt".encode(encoding)
    documents, _ = read(tmp_path, {"a.zip": zipped({"x" * len(name): "a"}).replace(b"x" * len(name), name)})
    assert list(documents) == ["a.zip/Educação e saúde, nº 1.txt"]


def test_harmful_archives_are_refused_and_the_rest_go_on(tmp_path):
    nested = zipped({"a.txt": "fundo"})
    for _ in range(limits.CONTAINER_LEVELS):
        nested = zipped({"n.zip": nested})
    large = zipped({"a.txt": b"a" * 20 * limits.MIB})
    files = {
        "bomb.zip": zipped({"a.txt": bytes(40 * limits.MIB)}),
        "bombs.zip": zipped({"1.zip": large, "2.zip": large}),
        "deep.zip": nested,
        "drive.zip": zipped({"C:\\a.txt": "a"}),
        "up.zip": zipped({"a.txt": "a", "p/../../b.txt": "b"}),
    }
    documents, reasons = read(tmp_path, files | {"z.txt": "z"})
    assert list(documents) == ["z.txt"]
    assert reasons == {
        **dict.fromkeys(["bomb.zip", "bombs.zip/1.zip", "bombs.zip/2.zip"], "reading.unpacks-too-large"),
        "deep.zip" + "/n.zip" * limits.CONTAINER_LEVELS: "reading.too-deep",
        **dict.fromkeys(["drive.zip", "up.zip"], "reading.path-outside"),
    }


def test_a_damaged_member_costs_only_itself(tmp_path):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("a.txt", "primeiro")
        archive.writestr("b.txt", "segundo")
    documents, reasons = read(tmp_path, {"a.zip": packed.getvalue().replace(b"primeiro", b"trocados")})
    assert (list(documents), reasons) == (["a.zip/b.txt"], {"a.zip/a.txt": "reading.not-unpacked"})


@given(st.lists(st.text("aA./\\ (2)é\n", max_size=8), max_size=12))
def test_inner_files_get_distinct_ids_and_stay_in_their_folder(tmp_path_factory, names):
    folder = tmp_path_factory.mktemp("inner")
    unpacker = Unpacker(Source(folder / "a.eml", "a.eml", room=limits.MIB), folder)
    copies = [unpacker.take(InnerFile(name, name.encode())) for name in names]
    assert len({copy.name for copy in copies}) == len(names)
    assert [(copy.path.parent, copy.path.read_bytes()) for copy in copies] == [
        (folder, x.encode()) for x in names
    ]


def test_files_that_were_cut_short_are_named(tmp_path):
    whole = message("Ata", "Segue a ata, que ficou pela metade.", ("ata.txt", b"Um")).as_bytes()
    cut = whole[: whole.index(b"pela")]
    files = {
        "a.eml": cut,
        "b.mbox": b"From -\n" + cut,
        "c.rtf": rb"{\rtf1 Come",
        "d.rtf": rb"{\rtf1{\fonttbl",
    }
    documents, reasons = read(tmp_path, files | {"e.eml": whole, "f.rtf": rb"{\rtf1 Inteiro}"})
    assert documents["c.rtf"].text == "Come"
    assert reasons == dict.fromkeys(files, "reading.in-part") | {"d.rtf": "reading.cut-short"}
