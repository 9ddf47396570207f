import sqlite3
from importlib.util import find_spec

import pytest

import estante
from estante import Document, EstanteError
from estante.api.builds import PRODUCTS
from estante.collection import derived
from estante.collection.derived import DerivedDatabase, value
from estante.collection.products import Product


def counter(collection, computed, stop_at=None, schema="CREATE TABLE sizes (shard PRIMARY KEY, size);"):
    def compute(shards):
        for shard in shards:
            if shard.number == stop_at:
                raise KeyboardInterrupt
            computed.append(shard.number)
            yield shard.documents

    def write(connection, parts):
        connection.executemany("REPLACE INTO sizes VALUES (?, ?)", list(parts))

    return DerivedDatabase(collection, "sizes", "1", schema, compute, write)


def total(product):
    return product.read(lambda connection: value(connection, "SELECT sum(size) FROM sizes"))


def test_a_killed_update_goes_on_from_its_last_shard(collection, monkeypatch, caplog):
    monkeypatch.setattr(derived, "COMMIT_SECONDS", 0)
    collection.derived("sizes.sqlite").touch()  # as a kill before the first commit leaves it
    with pytest.raises(KeyboardInterrupt):
        counter(collection, computed := [], stop_at=2).build()
    assert not counter(collection, computed).status().built
    assert total(counter(collection, computed)) == 7
    assert (computed, caplog.messages) == ([0, 1, 2], [])


@pytest.mark.parametrize("kept", [0, 200, -4096], ids=["header", "schema", "table"])
def test_a_damaged_file_is_announced_and_rebuilt(collection, caplog, kept):
    (product := counter(collection, [])).build()
    data = (path := collection.derived("sizes.sqlite")).read_bytes()
    path.write_bytes(data[: kept and kept % len(data) - 4096 * (kept < 0)].ljust(len(data), b"x"))
    product.status()
    assert caplog.messages == []
    assert total(product) == 7
    assert caplog.messages == ["The sizes was damaged, and is being rebuilt."]


def test_a_sqlite_that_cannot_serve_is_named(collection, monkeypatch, caplog):
    lacking = counter(collection, [], schema="CREATE VIRTUAL TABLE sizes USING fts5_absent(size);")
    with pytest.raises(EstanteError, match="built without FTS5"):
        lacking.build()
    assert caplog.messages == []
    with pytest.raises(EstanteError, match="built without JSON"):
        collection.database.query("SELECT json_absent(1)")
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(EstanteError, match=r"3\.35 or later"):
        estante.open_collection()


@pytest.fixture(scope="module")
def news(tmp_path_factory):
    folder = tmp_path_factory.mktemp("products")
    estante.write_demo(folder)
    with estante.open_collection(folder / "c", create=True, workers=1) as collection:
        assert not any(estante.build_status(collection, product).built for product in PRODUCTS)
        estante.add_documents(collection, sorted(folder.glob("noticias/*"))[:70])
        yield collection


def test_asking_builds_and_fetches_nothing(news, monkeypatch):
    monkeypatch.setattr(Product, "build", lambda self: pytest.fail("built"))
    assert not any(estante.build_status(news, product).built for product in PRODUCTS)
    monkeypatch.setattr(estante.Language, "is_fetched", False)
    monkeypatch.setattr(estante.Language, "model", lambda self: pytest.fail("fetched"))
    assert not any(estante.build_status(news, product).built for product in PRODUCTS)
    assert not [path for path in news.path.glob("*/**/*") if path.is_file()]


def test_every_product_follows_the_documents(news):
    products = [each for each in PRODUCTS if each != "semantic" or find_spec("sentence_transformers")]

    def fresh():
        return {product for product in PRODUCTS if estante.build_status(news, product).fresh}

    for change in [
        lambda: estante.add_documents(news, [Document("new", "A vacina chegou a Lisboa.")]),
        lambda: estante.add_documents(news, [Document("new", "A escola fechou no Porto.")], replace=True),
        lambda: estante.remove_documents(news, "new"),
    ]:
        estante.sort_documents(news, {"Saúde": ["vacina"], "Educação": ["escola"]})
        for product in products:
            estante.build(news, product)
        assert fresh() == set(products)
        change()
        assert fresh() <= {"sorting"}  # new documents are labelled as they arrive


def test_building_a_sorting_labels_the_new_documents(news):
    estante.sort_documents(news, {"Saúde": ["vacina"], "Educação": ["escola"]})
    estante.add_documents(news, [Document("late", "A vacina chegou ao hospital.")])
    estante.build(news, "sorting")
    assert news.labels.of(["late"])["late"].category == "Saúde"


def test_one_documents_layer_is_built_alone(news):
    estante.add_documents(
        news, [Document("001.txt", "A Ana saiu."), Document("070.txt", "O Rui saiu.")], replace=True
    )
    estante.build(news, "entities", "001.txt")
    assert estante.build_status(news, "entities", "001.txt").fresh
    assert not estante.build_status(news, "entities", "070.txt").fresh
    with pytest.raises(EstanteError, match="No build is called"):
        estante.build_status(news, "indexes")
