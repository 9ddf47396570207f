"""The list of collections, through real servers: each open collection has a port of its own."""

import io
import json
import os
import plistlib
import shutil
import socket
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

import estante
from estante.api.shelf import Shelf, key_of
from estante.web.guard import Access
from estante.web.home import pages, shortcuts
from estante.web.home.app import create_home
from estante.web.home.servers import Servers

posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX system")


class Owner(TestClient):
    def __init__(self, folder):
        self.shelf, self.stopped, access = Shelf(folder), threading.Event(), Access()
        self.servers = Servers(self.shelf, access, home_port=8764, workers=1)
        app = create_home(pages.Home(self.shelf, self.servers, lambda _: self.stopped.set()), access)
        self.bearer = {"authorization": f"Bearer {access.token}"}
        super().__init__(app, base_url="http://127.0.0.1:8764", headers=self.bearer, follow_redirects=False)

    def make(self, name):
        return self.post("/shelf/new", data={"name": name}).headers["location"].partition("?")[0]

    def at(self, name, action=""):
        return f"/collections/{key_of(self.shelf.folder / name)}{action}"

    def call(self, method, address, **how):
        return httpx.request(method, address, headers=self.bearer, trust_env=False, timeout=60, **how)

    def names(self):
        return sorted(each.name for each in self.shelf.collections())

    def restore(self, content, name="copia.zip"):
        return self.put("/uploads/backup", params={"name": name}, content=content)


@pytest.fixture
def owner(tmp_path):
    yield (client := Owner(tmp_path / "home"))
    client.servers.close()


def zipped(files):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def test_each_collection_has_its_own_address_and_leads_back(owner):
    first, second = owner.make("Ouvidoria"), owner.make("Atas & ofícios")
    assert first != second
    assert '"collection">Ouvidoria<' in (page := owner.call("GET", first).text)
    assert 'href="http://127.0.0.1:8764/"' in page
    assert "Atas &amp; ofícios" in owner.call("GET", second).text
    assert httpx.get(first, trust_env=False).status_code == 401
    assert str(owner.shelf.folder) in owner.get("/").text


def test_a_port_follows_its_collection_and_is_never_anothers(owner, monkeypatch):
    address = owner.make("a")
    assert owner.post(owner.at("a", "/rename"), data={"name": "b"}).status_code == 303
    assert '"collection">b<' in owner.call("GET", address).text
    owner.post(owner.at("b", "/delete"), data={"name": "b"})
    port = httpx.URL(address).port
    monkeypatch.setattr("random.sample", lambda *_: [port])
    assert owner.make("b") != address


def test_a_restart_keeps_the_port_and_a_busy_one_is_no_error(owner):
    address = owner.make("a")
    owner.servers.close()
    assert owner.get(owner.at("a")).headers["location"].startswith(address)
    owner.call("GET", address)
    owner.servers.close()
    with socket.create_server(("127.0.0.1", httpx.URL(address).port)):
        assert not owner.get(owner.at("a")).headers["location"].startswith(address)


@pytest.mark.parametrize("name", ["", " ", "..", "../x", "a/b", "a\\b", "C:", "nul", "x.", "é" * 61, "AÇÃO"])
def test_a_name_must_suit_every_system_and_be_free(owner, name):
    owner.shelf.create("ação")
    assert owner.post("/shelf/new", data={"name": name}).status_code == 400
    assert sorted(each.name for each in owner.shelf.folder.iterdir()) == [".estante", "ação"]


def test_a_backup_comes_back_as_it_was_beside_the_original(owner, built):
    original = Path(shutil.copytree(built, owner.shelf.folder / "Notícias"))
    with estante.open_collection(original) as collection:  # open, so that the answer is still in the log
        collection.labels.correct({next(iter(collection.documents)).id: "Saúde"})
        backup = owner.get(owner.at("Notícias", "/backup"))
        before, labels = estante.describe_collection(collection), list(collection.labels)
    assert owner.restore(backup.content).status_code == 200
    assert owner.names() == ["Notícias", "Notícias (2)"]
    with estante.open_collection(owner.shelf.folder / "Notícias (2)") as copy:
        after = estante.describe_collection(copy)
        assert (after.corrections, list(copy.labels)) == (1, labels)
        assert (after.derived.keys(), after.layers) == (before.derived.keys(), before.layers)
        assert estante.last_sorting(copy).sorter


def test_the_demo_is_made_once_and_comes_sorted(owner):
    address = owner.post("/shelf/demo").headers["location"]
    assert owner.post("/shelf/demo").headers["location"] == address
    with estante.open_collection(owner.shelf.folder / "Demo") as collection:
        assert sum(bool(label.category) for label in collection.labels) == 168
    assert owner.names() == ["Demo"]


def test_a_zipped_export_is_restored_too(owner, tmp_path):
    with estante.open_collection() as collection:
        collection.documents.add([estante.Document("a", "A vacina chegou.")])
        files = estante.export_collection(collection, tmp_path / "out")
    owner.restore(zipped({file.name: file.read_bytes() for file in files}), "antiga.zip")
    assert [(each.name, each.glance.documents) for each in owner.shelf.collections()] == [("antiga", 1)]


@pytest.mark.parametrize(
    ("content", "said"),
    [
        pytest.param(b"", "not a backup", id="empty"),
        pytest.param(zipped({"a/estante.sqlite": "x" * 500})[:-30], "incomplete", id="cut-short"),
        pytest.param(zipped({"a/estante.sqlite": ""}), "damaged", id="empty-database"),
        pytest.param(zipped({"ata.txt": "Ata"}), "add it there", id="documents"),
        pytest.param(zipped({"estante.sqlite": "", "../../out": ""}), "not a backup", id="leaves-the-folder"),
        pytest.param(zipped({"a/estante.sqlite": "", "b/estante.sqlite": ""}), "2 collections", id="two"),
    ],
)
def test_what_is_no_backup_leaves_nothing(owner, content, said):
    reply = owner.restore(content)
    assert (reply.status_code, said in reply.text) == (400, True)
    assert [each.name for each in owner.shelf.folder.iterdir()] == [".estante"]


def test_deleting_needs_the_name_and_spares_what_is_not_estantes(owner):
    (owner.shelf.create("a") / "notas.txt").write_text("minhas")
    (owner.shelf.folder / "fotos").mkdir()
    assert "notas.txt" in owner.get(owner.at("a", "/delete")).text
    assert owner.post(owner.at("a", "/delete"), data={"name": "b"}).status_code == 400
    assert owner.post(owner.at("fotos", "/delete"), data={"name": "fotos"}).status_code == 400
    assert owner.names() == ["a"]
    owner.post(owner.at("a", "/delete"), data={"name": "a"})
    left = [each.relative_to(owner.shelf.folder).as_posix() for each in owner.shelf.folder.glob("[!.]*/*")]
    assert (owner.names(), left, (owner.shelf.folder / "fotos").is_dir()) == ([], ["a/notas.txt"], True)


@pytest.mark.parametrize("action", ["/rename", "/delete"])
def test_a_collection_that_another_program_has_open_stays(owner, action):
    address = owner.make("a")
    with estante.open_collection(owner.shelf.folder / "a"):
        assert "Another program" in owner.post(owner.at("a", action), data={"name": "A"}).text
    assert (owner.names(), owner.call("GET", address).status_code) == (["a"], 200)


def test_a_job_goes_on_and_is_asked_about(owner):
    owner.make("a")
    release = threading.Event()
    job = owner.servers._served[owner.shelf.folder / "a"].site.jobs.start(
        "sort", lambda _: release.wait(), "/"
    )
    try:
        assert "<b>a</b>" in owner.get("/").text
        assert "under way" in owner.post(owner.at("a", "/delete"), data={"name": "a"}).text
        assert "under way" in owner.post("/shelf/stop").text
        assert not (owner.stopped.is_set() or job.ended or job.stopping)
        owner.post("/shelf/stop", data={"anyway": "true"})
        assert owner.stopped.is_set()
    finally:
        release.set()


def test_a_collection_kept_elsewhere(owner, tmp_path):
    estante.open_collection(path := tmp_path / "pen" / "acervo", create=True).close()
    assert ">acervo</a>" in owner.get("/shelf/elsewhere", params={"path": path.parent}).text
    followed = {"sec-fetch-site": "cross-site", "sec-fetch-dest": "document"}
    assert (
        ">acervo</a>"
        not in owner.get("/shelf/elsewhere", params={"path": path.parent}, headers=followed).text
    )
    assert owner.post("/shelf/elsewhere", data={"path": str(path.parent)}).status_code == 400
    assert owner.post("/shelf/elsewhere", data={"path": f'"{path}"'}).status_code == 303
    owner.servers.close()
    path.parent.rename(tmp_path / "unplugged")
    assert "Not found" in owner.get("/").text
    owner.post(f"/collections/{key_of(path)}/exclude")
    assert (owner.names(), (tmp_path / "unplugged/acervo/estante.sqlite").exists()) == ([], True)


def test_every_route_is_guarded(owner):
    owner.shelf.create("a")
    for route in pages.router.routes:
        (method,), path = route.methods, route.path.format(key=key_of(owner.shelf.folder / "a"), code="pt")
        for status, headers in (
            (401, {"authorization": ""}),
            (400, {"host": "elsewhere.example"}),
            (403, {"origin": "http://127.0.0.1:9"}),
        ):
            reply = owner.request(method, path, headers=headers, data={"name": "a"})
            assert (reply.status_code, str(owner.shelf.folder) in reply.text) == (status, False), path
    assert (owner.names(), owner.stopped.is_set()) == (["a"], False)


def test_a_second_start_finds_the_first(tmp_path):
    command = [sys.executable, "-m", "estante", "start", "--no-browser", "--folder", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as first:
        try:
            address = first.stdout.readline()
            assert subprocess.check_output(command, text=True, timeout=60) == address
            stop = address.strip().replace("/?", "/shelf/stopped?")
            httpx.post(stop, trust_env=False, timeout=60).raise_for_status()
            assert first.wait(60) == 0
        finally:
            first.kill()


#: Runs `estante` alone, and notes how it would have started.
ALONE = """
import json, sys
import estante.cli, estante.cli.start
def note(*_, **how):
    print("to the log")
    open(sys.orig_argv[-1], "w").write(json.dumps(how))
estante.cli.start._open = note
if sys.argv[1] == "pythonw":
    sys.stdin = sys.stdout = sys.stderr = None
del sys.argv[1:]
estante.cli.main()
"""


@pytest.mark.parametrize(
    ("where", "status", "started"),
    [
        ("script", 2, None),
        ("pythonw", 0, {"browser": True, "printing": False}),
        pytest.param("terminal", 0, {"browser": True, "printing": True}, marks=posix),
    ],
)
def test_the_command_alone(tmp_path, where, status, started):
    ends = os.openpty() if where == "terminal" else os.pipe()
    done = subprocess.run(
        [sys.executable, "-c", ALONE, where, noted := tmp_path / "noted"],
        stdin=ends[where == "terminal"],
        stdout=ends[1],
        env=os.environ | {"ESTANTE_HOME": str(tmp_path)},
    )
    for end in ends:
        os.close(end)
    assert (done.returncode, json.loads(noted.read_text()) if noted.exists() else None) == (status, started)
    assert (tmp_path / ".estante/log.txt").exists() == (where == "pythonw")


@posix
@pytest.mark.parametrize("system", ["linux", "darwin"])
def test_shortcuts(tmp_path, monkeypatch, system):
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_DATA_HOME", "XDG_DESKTOP_DIR", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sys, "platform", system)
    (tmp_path / "Desktop").mkdir()
    made = shortcuts.make_shortcuts(tmp_path / "100% $meus")
    if system == "linux":
        assert len(made) == 2
        assert f'"--windowless" "--folder" "{tmp_path}/100%% \\\\$meus"\n' in made[1].read_text()
    else:
        facts = plistlib.loads((made[0] / "Contents/Info.plist").read_bytes())
        script = made[0] / "Contents/MacOS" / facts["CFBundleExecutable"]
        assert f"--folder '{tmp_path}/100% $meus'" in script.read_text()
    assert (shortcuts.remove_shortcuts(), any(path.exists() for path in made)) == (made, False)


def test_in_a_browser(tab, tmp_path):
    """The page's policy must let a form end on another port, and its script send a backup."""
    command = [sys.executable, "-m", "estante", "start", "--no-browser", "--folder", tmp_path / "home"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page = tab(address := server.stdout.readline().strip(), allowed="http://127.0.0.1:")
            page.get_by_label("Name of a new collection").fill("Atas")
            page.keyboard.press("Enter")
            page.get_by_role("link", name="Collections").click()
            with page.expect_download() as backup:
                page.get_by_role("link", name="Back up").click()
            page.get_by_label("Restore a backup").set_input_files(backup.value.path())
            page.get_by_text("restored as “Atas (2)”").wait_for()
            page.wait_for_load_state()
            page.get_by_label("Restore a backup").set_input_files(__file__)
            page.get_by_role("alert").wait_for()
            assert not page.get_by_text("restored as").count()
            page.get_by_role("button", name="Stop Estante").click()
            page.wait_for_selector("text=Estante has stopped")
            page.wait_for_url(address.partition("?")[0])  # so that a reload stops nothing
            assert server.wait(60) == 0
        finally:
            server.kill()
