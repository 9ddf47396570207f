"""The neural method, and the layer that keeps its encodings."""

import numpy as np
import pytest

import estante
from estante import Categorizer
from estante.api.review import relearn
from estante.text import encoder


def test_a_document_is_encoded_once_for_each_encoder_and_erased(texts, categories, tmp_path, monkeypatch):
    seen = []

    def by_length(given, name, *_):
        seen.extend(text for text in given if text in texts)
        return np.array([[np.sin(len(text)), np.cos(len(text))] for text in given], np.float32)

    monkeypatch.setattr(encoder, "_encode", by_length)
    with estante.open_collection(tmp_path / "shelf", create=True) as collection:
        estante.add_documents(collection, [estante.Document(str(n), x) for n, x in enumerate(texts[:20])])
        for name in ("one", "other", "one"):
            sorting = estante.sort_documents(collection, categories, method="neural", encoder=name)
        monkeypatch.setattr(encoder, "_encode", None)  # not even the categories need the encoder now
        relearn(collection)
        estante.classify_documents(collection, sorting.sorter)
        assert sorted(seen) == sorted(2 * texts[:20])

        estante.remove_documents(collection, "3")
        (table,) = collection.layers.read(encoder.encoder_layer("one"))
        assert (len(table), len(seen)) == (19, 40)


def test_the_version_covers_the_truncation_and_a_folders_files(tmp_path):
    (tmp_path / "weights").write_text("1")
    before = encoder.encoder_layer(str(tmp_path))
    (tmp_path / "weights").write_text("22")
    after = encoder.encoder_layer(str(tmp_path))
    assert before.name == after.name and before.version != after.version
    assert encoder.encoder_layer("one", 64).version != encoder.encoder_layer("one", 128).version


def test_a_saved_model_predicts_alike_in_any_batch(texts, categories, gold, tmp_path):
    pytest.importorskip("sentence_transformers", reason="needs the extra [neural]")
    model = Categorizer(categories, method="neural").fit(texts[:60])
    assert np.mean(model.labels_ == list(gold.values())[:60]) > 0.85
    model.save(tmp_path / "model")
    loaded = Categorizer.load(tmp_path / "model")
    assert np.array_equal(loaded.predict_proba(texts[3:4]), model.predict_proba(texts[:20])[3:4])
    assert loaded.predict_proba([]).shape == (0, len(categories))


def test_answers_and_outside_examples_teach_it(texts, gold, categories, tmp_path, monkeypatch):
    def by_length(given, *_):
        return np.array([[np.sin(len(text)), np.cos(len(text))] for text in given], np.float32)

    monkeypatch.setattr(encoder, "_encode", by_length)
    examples = tmp_path / "examples.csv"
    examples.write_text("text,category\nO time venceu.,Esporte\nOs juros subiram.,Economia\n", "utf-8")
    with estante.open_collection() as collection:
        estante.add_documents(collection, map(estante.Document, gold, texts[:20] + texts[:1]))
        estante.sort_documents(collection, categories, examples=examples, method="neural", encoder="one")
        estante.correct_label(collection, next(iter(gold)), "Saúde")
        learned = relearn(collection)
        assert learned.sorter.model.dense_weights.any()
        assert list(learned) == list(estante.classify_documents(collection, learned.sorter))
