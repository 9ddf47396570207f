import shutil
from pathlib import Path

import pytest

import estante

DEMO = Path(estante.__file__).parent / "api" / "demo_data" / "documents.jsonl"


@pytest.fixture(scope="session")
def built(tmp_path_factory):
    """The folder of the demo collection with its default thesaurus. Tests only read it."""
    folder = tmp_path_factory.mktemp("thesaurus") / "demo"
    with estante.open_collection(folder, create=True, workers=1) as collection:
        estante.add_documents(collection, DEMO)
        estante.build_thesaurus(collection)
    return folder


@pytest.fixture
def collection(built, tmp_path):
    """A copy of it to change."""
    with estante.open_collection(shutil.copytree(built, tmp_path / "copy"), workers=1) as copy:
        yield copy


@pytest.fixture(scope="session")
def thesaurus(built):
    with estante.open_collection(built) as demo, estante.open_thesaurus(demo) as opened:
        yield opened
