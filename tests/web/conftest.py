import shutil
import subprocess
import sys
import time

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

import estante
from estante.web.app import create_app
from estante.web.site import Site

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


class Visitor(TestClient):
    """Talks to the application in this process. It knows the token, unless it is given the `access`."""

    def __init__(self, path, access=None):
        estante.open_collection(path, create=True).close()
        self.site = Site(path, workers=1)
        app = create_app(self.site, access)
        headers = {} if access else {"authorization": f"Bearer {app.state.access.token}"}
        super().__init__(app, base_url="http://localhost:8765", headers=headers)

    def finish(self, address):
        """The page that a job ends on."""
        job, deadline = self.site.jobs.find(str(address).rsplit("/", 1)[-1]), time.monotonic() + 300
        while job and not job.ended and time.monotonic() < deadline:
            time.sleep(0.02)
        return self.get(address)

    def work(self, address, **form):
        return self.finish(self.post(address, data=form, follow_redirects=False).headers["location"])

    def announce(self, sizes):
        return self.post("/uploads", json=[{"name": name, "size": size} for name, size in sizes.items()])

    def upload(self, files):
        """Send files, and confirm the columns that are proposed for its tables."""
        before = {upload.id for upload in self.site.uploads.questions()}
        page = self.drop(files)
        for upload in self.site.uploads.questions():
            if upload.id not in before and not upload.clash:
                page = self.choose(upload, *((table.text_column, table.id_column) for table in upload.tables))
        return page

    def choose(self, upload, *columns):
        """Answer with a text column and an id column, by name, for each group of tables."""
        places = [
            [table.columns.index(name) if name else "" for name in pair]
            for table, pair in zip(upload.tables, columns, strict=True)
        ]
        text, id_ = map(list, zip(*places, strict=True))
        return self.work(f"/questions/{upload.id}/columns", text=text, id=id_)

    def drop(self, files):
        contents = [text.encode() if isinstance(text, str) else text for text in files.values()]
        plan = self.announce(dict(zip(files, map(len, contents), strict=True))).json()
        for place in plan["wanted"]:
            self.put(f"{plan['address']}/{place}", content=contents[place]).raise_for_status()
        return self.finish(self.post(plan["address"]).json()["address"])

    def texts(self):
        with self.site.connect() as collection:
            return {document.id: document.text for document in collection.documents}


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return estante.write_demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="session")
def built(demo, tmp_path_factory):
    """The demo collection, sorted, with its thesaurus. Tests get copies."""
    path = tmp_path_factory.mktemp("built")
    with estante.open_collection(path, create=True, workers=1) as collection:
        estante.add_documents(collection, demo / "noticias")
        estante.sort_documents(collection, demo / "categorias.txt")
        with estante.build_thesaurus(collection):
            return path


@pytest.fixture
def shelf(built, tmp_path):
    return shutil.copytree(built, tmp_path / "shelf")


@pytest.fixture
def visitor():
    return Visitor


@pytest.fixture
def client(shelf):
    with Visitor(shelf) as visitor:
        yield visitor


@pytest.fixture
def empty(tmp_path):
    with Visitor(tmp_path / "new") as visitor:
        yield visitor


@pytest.fixture(scope="module")
def browser():
    if CHROMIUM is None:
        pytest.skip("needs chromium on PATH")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET) as it,
    ):
        yield it


@pytest.fixture
def serve():
    """Start `estante serve`; it gives the process and the address, with its token."""
    started = []

    def start(path, port=0, launcher=()):
        options = ["--collection", path, "--port", str(port), "--no-browser", "--workers", "1"]
        started.append(
            subprocess.Popen(
                [*launcher, sys.executable, "-m", "estante", "serve", *options], stdout=subprocess.PIPE
            )
        )
        return started[-1], started[-1].stdout.readline().decode().strip()

    yield start
    for process in started:
        process.kill()
        process.communicate()


@pytest.fixture
def tab(browser):
    """Open a page. A script's error, a breach of the policy or a request to another host fails the test."""
    faults, contexts = [], []

    def open_at(address, allowed=None, **options):
        origin = address.partition("?")[0]
        contexts.append(browser.new_context(base_url=origin, **{"locale": "en-GB", **options}))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.on("pageerror", faults.append)
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.on(
            "request", lambda request: request.url.startswith(allowed or origin) or faults.append(request.url)
        )
        page.goto(address)
        return page

    yield open_at
    for context in contexts:
        context.close()
    assert faults == []
