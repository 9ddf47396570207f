import pytest

import estante
from estante.categorize import sorter
from estante.categorize.parameters import SorterParameters
from estante.categorize.sorting import SortingProduct
from estante.collection import documents, exports, folders
from estante.formats import output
from estante.text.duplicate_groups import StoredDuplicates
from estante.text.sampling import SamplingParameters
from estante.web.site import Site


def test_a_sorting_judges_only_the_shards_that_it_has_not(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "SHARD_DOCUMENTS", 50)
    monkeypatch.setattr("estante.categorize.fitting.PARAMETERS", SorterParameters(SamplingParameters(100)))
    estante.write_demo(tmp_path)
    judge, judged = sorter._predict, []

    def interrupted_once(model, batch):
        judged.append(batch.keys[0])
        if len(judged) == 3:
            raise KeyboardInterrupt
        return judge(model, batch)

    monkeypatch.setattr(sorter, "_predict", interrupted_once)
    with estante.open_collection() as resumed, estante.open_collection() as whole:
        for collection in (resumed, whole):
            estante.add_documents(collection, tmp_path / "noticias")
        with pytest.raises(KeyboardInterrupt):
            estante.sort_documents(resumed, tmp_path / "categorias.txt")
        sorting = estante.sort_documents(resumed, tmp_path / "categorias.txt")
        assert judged == [1, 51, 101, 101, 151]
        assert list(sorting) == list(estante.sort_documents(whole, tmp_path / "categorias.txt"))

        judged.clear()
        estante.add_documents(resumed, [estante.Document("new", "A vacina chegou ao hospital.")])
        assert list(estante.classify_documents(resumed, sorting.sorter))[-1].category == "Saúde"
        assert judged == [151]


def test_the_product_labels_new_documents_and_keeps_the_examples(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "SHARD_DOCUMENTS", 50)
    estante.write_demo(tmp_path)
    with estante.open_collection() as collection:
        estante.add_documents(collection, tmp_path / "noticias")
        product = SortingProduct(collection)
        assert not product.status().built
        with pytest.raises(estante.EstanteError, match="Sort it first"):
            product.build()
        before = list(
            estante.sort_documents(collection, tmp_path / "categorias.txt", examples={"160.txt": "Cultura"})
        )
        assert product.status().fresh

        collection.documents.add([estante.Document("new", "A vacina chegou ao hospital.")])
        assert product.status().built and len(product.status().backlog) == 1
        product.build()
        *old, new = estante.last_sorting(collection)
        assert product.status().fresh and (old, new.category) == (before, "Saúde")

        estante.remove_documents(collection, "new")
        assert not product.status().built


@pytest.fixture
def sorted_collection(tmp_path):
    estante.write_demo(tmp_path)
    with estante.open_collection(tmp_path / "acervo", create=True) as collection:
        estante.add_documents(collection, sorted((tmp_path / "noticias").iterdir())[:24])
        estante.sort_documents(collection, tmp_path / "categorias.txt")
        yield collection


def interrupt(*arguments, **options):
    raise KeyboardInterrupt


def test_undoing_again_labels_what_a_stopped_undoing_brought_back(sorted_collection, monkeypatch):
    collection, before = sorted_collection, list(sorted_collection.labels)
    text = collection.documents["001.txt"].text
    estante.add_documents(collection, [estante.Document("001.txt", f"{text} Texto revisto.")])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("estante.api.arrivals.label_new_documents", interrupt)
        estante.undo_addition(collection)
    assert collection.labels.unsorted() == 1

    with pytest.raises(estante.EstanteError) as refusal:
        estante.undo_addition(collection)
    assert refusal.value.code == "collection.nothing-to-undo"
    assert [x.category for x in collection.labels] == [x.category for x in before]


def test_a_layer_built_in_a_transaction_that_is_undone_keeps_its_files(sorted_collection):
    collection, parts = sorted_collection, sorted_collection.layers.parts
    StoredDuplicates(collection).build()
    estante.add_documents(collection, [estante.Document("new", "A vacina chegou ao hospital.")])
    (earlier,) = parts.of_layer("fingerprints").values()
    with pytest.raises(KeyboardInterrupt), collection.database.transaction():
        StoredDuplicates(collection).build()
        assert parts.find("fingerprints", 0) != earlier
        parts.sweep("fingerprints")
        interrupt()
    assert parts.find("fingerprints", 0) == earlier and parts.load(earlier)


def test_a_fresh_layer_loses_the_file_that_a_killed_build_replaced(sorted_collection, monkeypatch):
    collection, parts = sorted_collection, sorted_collection.layers.parts
    StoredDuplicates(collection).build()
    estante.add_documents(collection, [estante.Document("new", "A vacina chegou ao hospital.")])
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("estante.collection.parts.delete", interrupt)
        StoredDuplicates(collection).build()
    assert len(list(parts.folder.glob("fingerprints/*"))) == 2
    StoredDuplicates(collection).build()
    assert len(list(parts.folder.glob("fingerprints/*"))) == 1
    assert parts.load(parts.find("fingerprints", 0))


def test_a_dead_process_s_temporary_database_goes_with_its_side_files(tmp_path, monkeypatch):
    name = output.temporary_path(tmp_path / "elsewhere", ".snapshot").name
    for ending in ("", "-journal", "-wal", "-shm", "-mine"):
        (tmp_path / f"{name}{ending}").touch()
    monkeypatch.setattr(output, "_has_ended", lambda process: True)
    output.temporary_path(tmp_path, ".next")
    assert [path.name for path in tmp_path.iterdir()] == [f"{name}-mine"]


def test_a_server_clears_the_note_that_a_killed_one_was_writing(sorted_collection, monkeypatch):
    path = sorted_collection.path
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("pathlib.Path.replace", interrupt)
        Site(path).uploads.begin([("denúncia.txt", 10)])
    assert len(list(path.glob("uploads/*"))) == 1
    Site(path).resume()
    assert not list(path.glob("uploads/*"))


def test_an_export_that_is_added_again_is_remembered_once(sorted_collection, tmp_path):
    estante.export_collection(sorted_collection, tmp_path / "export")
    with estante.open_collection() as copy:
        for _ in range(2):
            estante.add_documents(copy, tmp_path / "export")
        assert copy.database.setting("imports") == sorted_collection.database.setting("exports")


def test_an_answer_may_be_given_during_an_export(sorted_collection, tmp_path, monkeypatch):
    collection, original = sorted_collection, exports.write_documents
    estante.add_documents(collection, [estante.Document("new", "A vacina chegou ao hospital.")])

    def meanwhile(*arguments):
        original(*arguments)
        with estante.open_collection(collection.path) as other:
            estante.correct_label(other, "002.txt", "Cultura")

    monkeypatch.setattr(exports, "write_documents", meanwhile)
    estante.export_collection(collection, tmp_path / "export")
    assert len(estante.read_labels(tmp_path / "export" / "labels.csv")) == 25
    assert collection.labels.corrections() == {"002.txt": "Cultura"}


def test_a_deletion_cut_short_leaves_a_sound_collection(tmp_path, monkeypatch):
    with estante.open_collection(tmp_path / "c", create=True) as collection:
        estante.add_documents(collection, [estante.Document(name, "Falta água.") for name in "ab"])
        estante.find_duplicates(collection)
        assert collection.layers.parts.of_layer("fingerprints")

    def until_the_database(path, delete=folders.delete):
        if path.suffix == ".sqlite":
            raise KeyboardInterrupt
        delete(path)

    monkeypatch.setattr(folders, "delete", until_the_database)
    with pytest.raises(KeyboardInterrupt):
        folders.delete_collection(tmp_path / "c")
    with estante.open_collection(tmp_path / "c") as collection:
        assert not collection.layers.parts.of_layer("fingerprints")
        assert [copy.id for copy in estante.find_duplicates(collection)] == ["a", "b"]
