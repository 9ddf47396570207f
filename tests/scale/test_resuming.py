import pytest

import estante
from estante.categorize import sorter
from estante.collection import documents
from estante.text import sampling


def test_a_sorting_judges_only_the_shards_that_it_has_not(tmp_path, monkeypatch):
    monkeypatch.setattr(documents, "SHARD_DOCUMENTS", 50)
    monkeypatch.setattr(sampling, "MOST_DOCUMENTS", 100)
    estante.write_demo(tmp_path)
    judge, judged = sorter._judge, []

    def interrupted_once(model, batch):
        judged.append(batch.keys[0])
        if len(judged) == 3:
            raise KeyboardInterrupt
        return judge(model, batch)

    monkeypatch.setattr(sorter, "_judge", interrupted_once)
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
