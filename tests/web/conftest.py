import shutil
import time

import pytest
from fastapi.testclient import TestClient

import estante
from estante.web.app import create_app
from estante.web.site import Site


class Visitor(TestClient):
    """Talks to the application in this process, as the page's scripts would."""

    def __init__(self, path, access=None):
        estante.open_collection(path, create=True).close()
        self.site = Site(path, workers=1)
        super().__init__(create_app(self.site, access), base_url="http://localhost:8765")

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
