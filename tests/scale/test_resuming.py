import pytest

import estante
from estante.categorize import sorter
from estante.categorize.parameters import SorterParameters
from estante.categorize.sorting import SortingProduct
from estante.collection import documents
from estante.text.sampling import SamplingParameters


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
