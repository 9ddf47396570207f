"""Files as Windows treats them. The tests that need Windows run in `make windows`."""

import mimetypes
import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from fastapi import FastAPI
from fastapi.testclient import TestClient

import estante
from estante.formats import filesystem
from estante.formats.filesystem import literal, reachable, sqlite_uri
from estante.formats.output import replacing
from estante.thesaurus.file import ThesaurusFile
from estante.web.app import guarded
from estante.web.guard import Access
from estante.web.home import shortcuts

windows = pytest.mark.skipif(sys.platform != "win32", reason="needs Windows, or Wine")


@pytest.fixture
def collection(tmp_path):
    with estante.open_collection(tmp_path / "c", create=True, language="pt") as made:
        estante.add_documents(made, [estante.Document("a", "O segredo."), estante.Document("b", "A lei.")])
        yield made


@contextmanager
def in_excel(path):
    """Open for writing, and shared only with readers."""
    import _winapi

    access, share_read = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE, 1
    handle = _winapi.CreateFile(str(path), access, share_read, 0, _winapi.OPEN_EXISTING, 0, 0)
    try:
        yield
    finally:
        _winapi.CloseHandle(handle)


def write_database(path, value):
    with replacing(path) as partial, closing(sqlite3.connect(partial)) as connection:
        connection.executescript(f"CREATE TABLE t AS SELECT {value}")


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        ("page.js", "text/javascript"),
        ("map.js", "text/javascript"),
        ("frame.css", "text/css"),
        ("icon.svg", "image/svg+xml"),
    ],
)
def test_the_registry_has_no_say_in_a_static_file_s_type(monkeypatch, name, kind):
    mimetypes.init()
    monkeypatch.setitem(mimetypes.types_map, Path(name).suffix, "text/plain")
    assert mimetypes.guess_type(name)[0] == "text/plain"
    client = TestClient(guarded(FastAPI(), access := Access()), base_url="http://localhost")
    response = client.get(f"/static/{name}", headers={"authorization": f"Bearer {access.token}"})
    assert response.headers["content-type"].partition(";")[0] == kind


def test_sqlite_opens_a_path_that_begins_as_a_network_path_does(tmp_path):
    write_database(path := tmp_path / "ação 100% #1.sqlite", 7)
    with closing(sqlite3.connect(sqlite_uri(literal(path), "mode=ro"), uri=True)) as connection:
        assert connection.execute("SELECT * FROM t").fetchall() == [(7,)]


def test_an_open_thesaurus_stops_neither_rebuilding_nor_erasing(collection):
    write_database(path := collection.derived("thesaurus-any.sqlite"), 1)
    with closing(ThesaurusFile(literal(path))) as first:
        write_database(path, 2)
        with closing(ThesaurusFile(path)) as second:
            estante.remove_documents(collection, ["a"])
            assert not path.exists()
            assert [file.query("SELECT * FROM t") for file in (first, second)] == [[(1,)], [(2,)]]


def test_erasing_waits_for_a_brief_reader(collection):
    (path := collection.derived("index.bin")).write_bytes(b"segredo")
    (reader := threading.Timer(0.3, path.open("rb").close)).start()
    estante.remove_documents(collection, ["a"])
    reader.join()
    assert not path.exists()


@windows
def test_a_file_that_another_program_keeps_is_named_and_erased_later(collection, monkeypatch):
    monkeypatch.setattr(filesystem, "PATIENCE_SECONDS", 0)
    (path := collection.derived("index.bin")).write_bytes(b"segredo")
    with path.open("rb"), pytest.raises(estante.EstanteError, match=r"index\.bin: Another program has"):
        estante.remove_documents(collection, ["a"])
    estante.open_collection(collection.path).close()
    assert not path.exists()


@windows
def test_a_file_open_in_excel_is_read_and_is_refused_as_an_output_before_the_work(run, tmp_path):
    (table := tmp_path / "t.csv").write_text("id,text\n1,A lei foi aprovada.\n")
    with in_excel(table):
        run("add", table, "--collection", tmp_path / "c")
        result = run("search", "lei", "--collection", tmp_path / "c", "--output", table, status=2)
    assert "such as Excel" in result.output
    assert not list(tmp_path.glob("c/derived/*"))


@windows
@pytest.mark.parametrize("name", ["con.csv", "AUX.csv", "às 10:30.csv", "quem?.csv", "nul/a.csv"])
def test_a_name_that_windows_refuses_is_explained(run, collection, tmp_path, name):
    (folder := tmp_path / "out").mkdir()
    result = run("search", "lei", "--collection", collection.path, "--output", folder / name, status=2)
    assert "Windows does not allow the name" in result.output
    with pytest.raises(estante.EstanteError, match="Windows does not allow the name"):
        estante.write_table(folder / name, ["a"], [[1]])
    with pytest.raises(estante.EstanteError, match="Windows does not allow the name"):
        estante.open_collection(folder / name, create=True)
    assert not list(folder.iterdir())


@windows
@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (r"C:\a\..\b.txt", r"C:\a\..\b.txt"),
        (r"C:\a\..\aux.txt", r"\\?\C:\aux.txt"),
        (r"C:\Silva Jr.\b.txt", r"\\?\C:\Silva Jr.\b.txt"),
        (rf"\\server\share\{'a' * 250}", rf"\\?\UNC\server\share\{'a' * 250}"),
    ],
    ids=["ordinary", "device", "final-dot", "long-on-a-share"],
)
def test_only_a_path_that_needs_it_is_made_literal(path, expected):
    assert str(reachable(Path(path))) == expected


def test_deep_folders_and_devices_names_are_read(tmp_path):
    names = ["aux.txt", "/".join(["processo " * 8 + "1"] * 4) + "/ata.html"]
    for name in names:
        (file := literal(tmp_path) / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text("A lei.")
    with estante.open_collection(language="pt") as collection:
        estante.add_documents(collection, tmp_path)
        assert {x.id: x.text for x in collection.documents} == dict.fromkeys(names, "A lei.")


def test_piped_output_is_utf_8_with_no_doubled_line_end_whatever_the_code_page(collection):
    estante.add_documents(collection, [estante.Document("ação ✓", "A multa.")])
    command = [sys.executable, "-m", "estante", "search", "multa", "--collection", collection.path]
    output = subprocess.check_output(
        [*command, "--output", "-"], env=os.environ | {"PYTHONIOENCODING": "cp850"}
    )
    assert "ação ✓" in output.decode()
    assert b"\r\r" not in output


@windows
def test_the_shortcut_starts_the_page_with_no_console(tmp_path, monkeypatch):
    monkeypatch.setattr(shortcuts, "places", lambda: [tmp_path / "Área de Trabalho" / "Estante.lnk"])
    (link,) = shortcuts.make_shortcuts(folder := tmp_path / "as coleções")
    content = link.read_bytes()
    assert f'-m estante start --windowless --folder "{folder}"'.encode("utf-16-le") in content
    assert b"pythonw.exe" in content.replace(b"\0", b"")
    assert (shortcuts.remove_shortcuts(), link.exists()) == ([link], False)
