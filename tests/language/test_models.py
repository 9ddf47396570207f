"""Finding and fetching models, against a channel served on loopback."""

import hashlib
import json
import tarfile
import tempfile
import threading
import time
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

import estante
from estante import conda
from estante.language import models
from estante.language.models import Language
from estante.language.profile import profile

NAME = "xx_test_md"
PACKAGE = f"spacy-model-{NAME}-3.8.0-0.tar.bz2"


def make_model(folder, language="pt"):
    folder.mkdir(parents=True)
    (folder / "config.cfg").touch()
    (folder / "meta.json").write_text(json.dumps({"lang": language, "name": "test_md", "version": "3.8.0"}))
    return folder


class Handler(SimpleHTTPRequestHandler):
    """Sends the file whose name is `slow` in twelve parts, with `pause` seconds after each."""

    slow, pause = None, 0

    def copyfile(self, source, destination):
        content = source.read()
        step = len(content) // 12 + 1
        for start in range(0, len(content), step):
            destination.write(content[start : start + step])
            time.sleep(self.pause * (self.path.rpartition("/")[2] == self.slow))


@pytest.fixture
def channel(tmp_path, monkeypatch):
    make_model(tmp_path / "site-packages" / NAME / f"{NAME}-3.8.0")
    served = tmp_path / "channel" / "noarch"
    served.mkdir(parents=True)
    with tarfile.open(served / PACKAGE, "w:bz2") as archive:
        archive.add(tmp_path / "site-packages", "site-packages")
    content = (served / PACKAGE).read_bytes()
    record = {
        "name": f"spacy-model-{NAME}",
        "version": "3.8.0",
        "build": "0",
        "build_number": 0,
        "subdir": "noarch",
    }
    record |= {"size": len(content), "sha256": hashlib.sha256(content).hexdigest()}
    (served / "repodata.json").write_text(json.dumps({"packages": {PACKAGE: record}}))
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    monkeypatch.setattr(conda, "CHANNEL", f"http://127.0.0.1:{server.server_port}/channel")
    monkeypatch.setattr(models, "profile", lambda code: replace(profile(code), spacy_model=NAME))
    monkeypatch.setenv("ESTANTE_CACHE", str(tmp_path / "cache"))
    yield served
    server.shutdown()
    server.server_close()


def test_a_model_is_fetched_once(channel):
    assert Language("pt").model_name() == "pt_test_md-3.8.0"
    (channel / PACKAGE).unlink()
    assert Language("pt").model().name == NAME


@pytest.mark.parametrize(
    "spoil",
    [
        pytest.param(lambda served: (served / PACKAGE).write_bytes(b"cut"), id="wrong-checksum"),
        pytest.param(lambda served: (served / PACKAGE).unlink(), id="no-package"),
        pytest.param(lambda served: (served / "repodata.json").unlink(), id="no-index"),
    ],
)
def test_a_broken_download_leaves_nothing_and_says_what_to_do(channel, tmp_path, spoil):
    spoil(channel)
    with pytest.raises(estante.EstanteError, match="--language-model FOLDER"):
        Language("pt").model()
    assert list((tmp_path / "cache" / "models").iterdir()) == []


@pytest.mark.parametrize("file", ["repodata.json", PACKAGE])
def test_a_stalled_download_times_out_and_leaves_nothing(channel, tmp_path, monkeypatch, file):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))
    monkeypatch.setattr(conda, "PATIENCE", 0.5)
    monkeypatch.setattr(Handler, "slow", file)
    monkeypatch.setattr(Handler, "pause", 60)
    with pytest.raises(estante.EstanteError, match=r"nothing arrived for 0\.5 seconds"):
        Language("pt").model()
    assert [*(tmp_path / "cache" / "models").iterdir(), *scratch.iterdir()] == []


@pytest.mark.parametrize("file", ["repodata.json", PACKAGE])
def test_a_slow_download_may_take_longer_than_a_stall(channel, monkeypatch, file):
    monkeypatch.setattr(conda, "PATIENCE", 1)
    monkeypatch.setattr(Handler, "slow", file)
    monkeypatch.setattr(Handler, "pause", 0.15)
    assert Language("pt").model().name == NAME


def test_a_named_folder_may_be_the_model_or_its_package(tmp_path):
    model = make_model(tmp_path / "package" / "model")
    assert Language("pt", model).model() == Language("pt", model.parent).model() == model


@pytest.mark.parametrize(("inside", "message"), [("en", "is for the language 'en'"), (None, "config.cfg")])
def test_a_wrong_folder_is_refused(tmp_path, inside, message):
    if inside:
        make_model(tmp_path / "model", inside)
    with pytest.raises(estante.EstanteError, match=message):
        estante.open_collection(language="pt", language_model=tmp_path)
