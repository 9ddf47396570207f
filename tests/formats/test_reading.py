"""Reading in watched processes, and the account of what gave no text."""

import json
import os
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from reportlab.pdfgen.canvas import Canvas

import estante
from estante.errors import InputError
from estante.formats import limits
from estante.formats.isolation import Readers
from estante.formats.readers import Source, read_source
from estante.formats.sources import read_files
from estante.messages import speaking
from tests.formats.packages import message, word, zipped
from tests.formats.test_documents import OTHER_KINDS

# A child process finds a function by its module, so these are the standard library's.
MISHAPS = {
    "reading.crashed": (os.abort,),
    "reading.too-slow": (time.sleep, 600),
    "reading.too-much-memory": (exec, "import time; held = b'x' * 300 * 2**20; time.sleep(600)"),
    "reading.failed": (divmod, 1, 0),
}


@pytest.mark.parametrize("code", MISHAPS)
def test_a_mishap_costs_one_file(monkeypatch, code):
    with closing(Readers(1)) as readers:
        with monkeypatch.context() as patch:
            patch.setattr(limits, "allowance", lambda size: (200 * limits.MIB, 0.2 if "slow" in code else 60))
            failing = readers.submit(Path("a.pdf"), *MISHAPS[code])
        following = readers.submit(Path("b.pdf"), range, 3)
        with pytest.raises(InputError, match=r"a\.pdf") as caught:
            list(failing.results())
        assert (caught.value.code, list(following.results())) == (code, [0, 1, 2])


def test_workers_change_nothing_and_leave_nothing(tmp_path, monkeypatch):
    (folder := tmp_path / "in").mkdir()
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    for number in range(80):
        kind, content = [("html", b"<p>%d" % number), ("zip", zipped({"a.txt": "a"})), ("odt", b"x")][
            number % 3
        ]
        (folder / f"{number:02}.{kind}").write_bytes(content)
    others, outcomes = set(psutil.Process().children()), []
    for workers in (1, 3):
        found = read_files([folder], None, None, skipped := [], workers=workers)
        documents = [next(found) for _ in range(40)]
        assert len(set(psutil.Process().children()) - others) == workers
        assert os.name == "nt" or [each.stat().st_mode & 0o77 for each in scratch.iterdir()] == [0]
        outcomes.append(([*documents, *found], skipped))
        assert set(psutil.Process().children()) <= others
        assert not list(scratch.iterdir())
    assert outcomes[0] == outcomes[1]
    assert [len(part) for part in outcomes[0]] == [54, 26]


@pytest.mark.parametrize(("extension", "processes"), [("txt", 0), ("html", 1)])
def test_a_small_folder_starts_no_pool(tmp_path, extension, processes):
    for number in range(10):
        (tmp_path / f"{number}.{extension}").write_text("a")
    others = set(psutil.Process().children())
    with closing(read_files([tmp_path], None, None, [], workers=8)) as found:
        next(found)
        assert len(set(psutil.Process().children()) - others) == processes


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "in").mkdir()
    canvas = Canvas(str(folder / "ata.pdf"))
    canvas.drawString(50, 700, "A primeira página da ata tem texto.")
    canvas.showPage()
    canvas.showPage()
    canvas.save()
    for number in range(25):
        (folder / f"{number:02}.txt").write_text("")
    (folder / "b.docx").write_bytes(b"x")
    return folder


def test_the_library_names_files_and_pages_in_the_language_in_force(folder):
    with speaking("pt"), estante.open_collection() as collection:
        added = estante.add_documents(collection, folder)
        assert len(collection.additions.left_out()) == 27
    assert (added.added, len(added.skipped)) == (1, 26)
    assert "danificado" in added.skipped[-1].reason
    [(path, reason)] = [(Path(each.path).name, each.reason) for each in added.incomplete]
    assert path == "ata.pdf"
    assert "página 2 de 2" in reason


def test_the_command_groups_them_and_its_json_lists_all(folder):
    command = [sys.executable, "-m", "estante", "add", folder, "--collection", folder.parent / "c", "--json"]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert [len(json.loads(result.stdout)[key]) for key in ("skipped", "incomplete")] == [26, 1]
    told = " ".join(result.stderr.split())
    assert told.count("holds no text") == 1
    assert "19.txt and 5 others" in told
    assert "ata.pdf: page 2 of 2 gave no text" in told


def test_reading_opens_no_connection(tmp_path, monkeypatch):
    """Every file points at a server of the test's own, which native libraries could reach too."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        url = f"http://127.0.0.1:{server.getsockname()[1]}/x"
        monkeypatch.setenv("FIRECRAWL_API_URL", url)
        page = f'<!DOCTYPE html SYSTEM "{url}"><link href="{url}"><img src="{url}">a'
        mail = message("Ata", "a")
        mail.add_alternative(page, subtype="html")
        entity = f'<!DOCTYPE d SYSTEM "{url}" [<!ENTITY e SYSTEM "{url}">]><d><p><r><t>a</t>&e;</r></p></d>'
        files = {kind: content for kind, (content, _) in OTHER_KINDS.items()} | {
            "htm": page.encode(),
            "eml": mail.as_bytes(),
            "docm": zipped({"word/document.xml": entity}),
            "dotx": word('<w:p><w:r><w:t>a</w:t></w:r></w:p><w:altChunk r:id="c"/>', c=(url, "")),
            "doc": rb'{\rtf1 a{\field{\*\fldinst INCLUDEPICTURE "%s"}{\fldrslt }}}' % url.encode(),
        }
        for kind, content in files.items():
            (tmp_path / f"a.{kind}").write_bytes(content)
        assert len(list(read_files([tmp_path], None, None, []))) == len(files)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    monkeypatch.setattr(socket.socket, "__init__", lambda *_, **__: pytest.fail("a socket was made"))
    assert all(list(read_source(Source(path, path.name))) for path in tmp_path.iterdir())
