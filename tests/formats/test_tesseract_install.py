"""Finding Tesseract, and fetching it from a channel served on loopback."""

import hashlib
import io
import json
import os
import tarfile
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import estante
from estante import conda
from estante.formats.scans import install

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in for Tesseract is a shell script")

PACKAGE = "tesseract-5.5.0-0.tar.bz2"
BILINGUAL = b"#!/bin/sh\necho eng; echo por\n"


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """A channel that has Tesseract, and a computer whose own has no Portuguese."""
    (served := tmp_path / "channel" / "noarch").mkdir(parents=True)
    record = {"name": "tesseract", "version": "5.5.0", "build": "0", "build_number": 0, "subdir": "noarch"}
    paths = {"paths_version": 1, "paths": [{"_path": "bin/tesseract", "path_type": "hardlink"}]}
    files = {"info/index.json": json.dumps(record).encode(), "info/paths.json": json.dumps(paths).encode()}
    with tarfile.open(served / PACKAGE, "w:bz2") as archive:
        for name, content in {**files, "bin/tesseract": BILINGUAL}.items():
            member = tarfile.TarInfo(name)
            member.size, member.mode = len(content), 0o755
            archive.addfile(member, io.BytesIO(content))
    content = (served / PACKAGE).read_bytes()
    record |= {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    (served / "repodata.json").write_text(json.dumps({"packages": {PACKAGE: record}}))
    (tmp_path / "tesseract").write_text("#!/bin/sh\necho eng\n")
    (tmp_path / "tesseract").chmod(0o755)
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(conda, "CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
    monkeypatch.setattr(install, "_FOLDERS", ())
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("ESTANTE_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv(install.VARIABLE, raising=False)
    yield served
    server.shutdown()
    server.server_close()


def test_it_is_fetched_once_if_the_system_s_lacks_a_language(channel, tmp_path):
    fetched = install.find_tesseract().program
    (channel / PACKAGE).unlink()
    assert install.find_tesseract().program == fetched == tmp_path / "cache/tesseract/bin/tesseract"


def test_the_system_s_is_preferred(channel, tmp_path):
    (tmp_path / "tesseract").write_bytes(BILINGUAL)
    assert install.find_tesseract().program == tmp_path / "tesseract"
    assert not (tmp_path / "cache").exists()


def test_a_spoilt_download_is_not_installed(channel, tmp_path):
    (channel / PACKAGE).write_bytes(b"cut")
    with pytest.raises(estante.EstanteError, match="checksum"):
        install.find_tesseract()
    assert not (tmp_path / "cache/tesseract").exists()


def test_a_named_program_is_the_only_one_tried(channel, tmp_path, monkeypatch):
    monkeypatch.setenv(install.VARIABLE, "none")
    with pytest.raises(estante.EstanteError, match=install.VARIABLE):
        install.find_tesseract()
    assert not (tmp_path / "cache").exists()
