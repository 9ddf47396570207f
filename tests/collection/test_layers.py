from dataclasses import replace

import pytest

from estante import Document
from estante.errors import BusyError

ALL = {id_: f"text {id_}" for id_ in "abcdefg"}


def files(collection):
    return sorted(collection.path.glob("layers/words/*"))


def test_a_layer_is_computed_once(collection, other, words):
    assert words.of(collection) == words.of(other) == ALL
    assert words.computed == list(ALL.values())


def test_only_changed_documents_are_computed(collection, words):
    words.of(collection)
    untouched = files(collection)[1]
    collection.documents.add([Document("b", "changed"), Document("h", "added")])
    assert words.of(collection) == ALL | {"b": "changed", "h": "added"}
    assert words.computed[7:] == ["changed", "added"]
    assert len(files(collection)) == 3
    assert untouched.exists()


def test_one_document_builds_only_its_shard(collection, words):
    table = collection.layers.of_document(words.layer, collection.documents["e"])
    assert table["word"].to_pylist() == ["text", "e"]
    assert words.computed == ["text d", "text e", "text f"]


def test_a_new_version_rebuilds_the_layers_made_from_it(collection, words):
    seen = []

    def copy(batch):
        seen.extend(batch.keys)
        return batch.tables["words"]

    upper = replace(words.layer, name="copy", compute=copy, needs=(words.layer,))
    collection.layers.product(upper).build()
    collection.layers.product(upper).build()
    assert len(seen) == len(words.computed) == 7
    collection.layers.product(replace(upper, needs=(replace(words.layer, version="2"),))).build()
    assert len(seen) == len(words.computed) == 14


def test_an_interrupted_build_goes_on_from_its_last_shard(collection, words):
    def failing(batch):
        if "text g" in batch.texts:
            raise KeyboardInterrupt
        return words.layer.compute(batch)

    with pytest.raises(KeyboardInterrupt):
        collection.layers.product(replace(words.layer, compute=failing)).build()
    assert words.of(collection) == ALL
    assert words.computed == list(ALL.values())


@pytest.mark.parametrize(
    "damage",
    [
        pytest.param(lambda path: path.unlink(), id="deleted"),
        pytest.param(lambda path: path.write_bytes(path.read_bytes()[:50]), id="cut-short"),
        pytest.param(lambda path: path.write_bytes(path.read_bytes().replace(b"doc", b"dog")), id="altered"),
    ],
)
def test_a_damaged_shard_alone_is_rebuilt(collection, words, damage, caplog):
    words.of(collection)
    damage(files(collection)[1])
    assert words.of(collection) == ALL
    assert words.computed[7:] == ["text d", "text e", "text f"]
    assert caplog.messages == ["Shard 1 of the words layer was damaged, and will be rebuilt."]


def test_a_build_clears_the_files_of_a_killed_one(collection, words):
    (stray := collection.path / "layers" / "words" / "000000-00000000.parquet").parent.mkdir(parents=True)
    stray.touch()
    words.of(collection)
    assert not stray.exists()


def test_a_second_build_is_refused_while_reading_and_correcting_go_on(collection, other, words):
    def meanwhile(batch):
        if "text g" in batch.texts:
            with pytest.raises(BusyError, match="working on the words"):
                other.layers.product(words.layer).build()
            assert len(other.layers.table(words.layer, 0)) == 6
            other.labels.correct({"a": "Sport"})
        return words.layer.compute(batch)

    collection.layers.product(replace(words.layer, compute=meanwhile)).build()
    assert collection.labels.corrections() == {"a": "Sport"}
    assert words.of(other) == ALL


def test_documents_changed_during_a_build_are_caught_up_with(collection, other, words):
    def meanwhile(batch):
        other.documents.add(
            [Document("a", "done before"), Document("e", "yet to come"), Document("h", "new")]
        )
        return words.layer.compute(batch)

    collection.layers.product(replace(words.layer, compute=meanwhile)).build()
    assert words.of(collection) == ALL | {"a": "done before", "e": "yet to come", "h": "new"}


def test_a_file_that_another_process_replaced_is_not_called_damaged(collection, other, words, caplog):
    words.of(collection)
    part = collection.layers.parts.find("words", 0)
    other.documents.add([Document("a", "changed")])
    words.of(other)
    assert collection.layers.parts.load(part) is None
    assert collection.layers.product(words.layer).status().backlog == caplog.messages == []


def test_map_gives_each_shard_its_texts_and_rows(collection, words):
    def look(batch):
        return batch.texts[0], (len(table := batch.tables["words"]), len(table.columns))

    found = collection.layers.map(look, words.layer, doing="Looking", cost=0, columns=[])
    assert list(found) == [("text a", (6, 1)), ("text d", (6, 1)), ("text g", (2, 1))]
