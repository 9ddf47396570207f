import pytest

import estante


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    return estante.write_demo(tmp_path_factory.mktemp("demo"))


@pytest.fixture(scope="session")
def gold(demo):
    return estante.read_labels(demo / "gold.csv")


@pytest.fixture(scope="session")
def texts(demo, gold):
    return [(demo / "noticias" / name).read_text("utf-8") for name in gold]


@pytest.fixture(scope="session")
def categories(demo):
    return estante.read_categories(demo / "categorias.txt")
