import pytest

from estante import Collection, Document, Label


def sort(collection, categories, **summary):
    """Give `a`, `b`... the categories named by these letters, each surer than the last."""
    batches = (
        [(document.key, Label(document.id, name, 0.1 * place, words=("text",)))]
        for place, (document, name) in enumerate(zip(collection.documents, categories, strict=False), 1)
    )
    collection.labels.runs.store(batches, summary)


def categories(collection):
    return "".join(label.category or "-" for label in collection.labels)


def test_a_correction_outlives_every_sorting(collection):
    sort(collection, "XXXXXXX")
    collection.labels.correct({"b": "Z", "c": ""})
    sort(collection, "YYYYYYY")
    assert categories(collection) == "YZ-YYYY"
    assert collection.labels.of(["b"]) == {"b": Label("b", "Z", 1.0, corrected=True)}
    assert collection.labels.statistics.counts() == {"Y": 5, "Z": 1, "": 1}
    assert collection.labels.keys_in("Z") == {collection.documents["b"].key}
    assert [label.id for label in collection.labels.least_sure(2, "Y", skip=1)] == ["d", "e"]


def test_undo_goes_back_one_correction_at_a_time(collection):
    sort(collection, "XXXXXXX")
    for id_, category in ["aY", "aZ", "bY", "cY"]:
        collection.labels.correct({id_: category})
    steps = [
        (collection.labels.undo(id_), categories(collection)[:3]) for id_ in [None, "a", None, None, None]
    ]
    assert steps == [("c", "ZYX"), ("a", "YYX"), ("b", "YXX"), ("a", "XXX"), (None, "XXX")]


def test_a_changed_text_loses_its_label_and_keeps_its_correction(collection):
    sort(collection, "XXXXXXX")
    collection.labels.correct({"b": "Y"})
    collection.documents.add([Document("a", "new"), Document("b", "new")])
    assert categories(collection) == "-YXXXXX"
    assert collection.labels.statistics.counts() == {"X": 5, "Y": 1}
    assert len(collection.labels.keys_in("X")) == 5


def test_an_interrupted_sorting_leaves_the_one_before(collection):
    def batches():
        yield [(collection.documents["g"].key, Label("g", "Y"))]
        raise KeyboardInterrupt

    sort(collection, "XXXXXXX", names=["X"])
    with pytest.raises(KeyboardInterrupt):
        collection.labels.runs.store(batches(), {"names": ["Y"]})
    assert (categories(collection), collection.labels.sorting["names"]) == ("XXXXXXX", ["X"])
    sort(collection, "ZZZ")
    assert categories(collection) == "ZZZ----"


def test_a_sorting_goes_on_only_under_its_own_stamp(collection):
    def batch(ids, category):
        return [(key, Label(id_, category)) for id_, key in collection.documents.keys_of(ids).items()]

    def interrupted():
        yield batch("abc", "X")
        raise KeyboardInterrupt

    labels = collection.labels
    with pytest.raises(KeyboardInterrupt):
        labels.runs.store(interrupted(), {}, "one")
    assert (labels.runs.lacking("one"), labels.runs.lacking("two")) == ({1, 2}, {0, 1, 2})
    labels.runs.store([batch("defg", "X")], {}, "one")
    collection.documents.add([Document("e", "new")])
    assert (categories(collection), labels.runs.lacking("one")) == ("XXXX-XX", {1})
    labels.runs.store([batch("a", "Y")], {}, "two")
    assert (categories(collection), labels.runs.lacking("one")) == ("Y------", {0, 1, 2})


def test_a_reader_loses_no_label_when_another_process_sorts(collection, other):
    sort(collection, "XXXXXXX")
    labels = iter(collection.labels)
    next(labels)
    sort(other, "YYYYYYY")
    assert [label.category for label in labels] == list("XXYYYY")


def test_a_text_changed_during_a_sorting_is_not_counted(collection, other):
    def batches(keys):
        yield [(keys["a"], Label("a", "X"))]
        other.documents.add([Document("a", "new"), Document("b", "new")])
        yield [(keys["b"], Label("b", "X")), (keys["c"], Label("c", "X"))]

    collection.labels.runs.store(batches(collection.documents.keys_of("abc")), {})
    assert collection.labels.statistics.counts() == {"X": 1}


def test_a_further_category_counts_only_by_its_whole_name(collection):
    keys = collection.documents.keys_of("ab")
    labels = [(keys["a"], Label("a", "X", also=("Art", "Law"))), (keys["b"], Label("b", "X", also=("Lawn",)))]
    collection.labels.runs.store([labels], {"multi_label": True})
    assert collection.labels.keys_in("Law") == {keys["a"]}


def test_a_remembered_query_follows_every_write(tmp_path):
    sql = "SELECT value FROM settings WHERE name = 'mark'"
    with Collection(tmp_path, create=True) as mine, Collection(tmp_path) as theirs:
        assert mine.database.cached_query(sql) is mine.database.cached_query(sql)
        for number, writer in enumerate([mine, theirs]):
            writer.database.set("mark", number)
            assert mine.database.cached_query(sql) == [(str(number),)]
        with pytest.raises(KeyError), mine.database.transaction():
            mine.database.set("mark", 9)
            assert mine.database.cached_query(sql) == [("9",)]
            raise KeyError
        assert mine.database.cached_query(sql) == [("1",)]


@pytest.mark.parametrize("typed", ["Saúde > Vacinas", "saude>vacinas", "Saúde › Vacinas", "Saúde >> Vacinas"])
def test_a_path_is_found_as_typed_or_as_the_page_shows_it(collection, typed):
    key = collection.documents["a"].key
    collection.labels.runs.store([[(key, Label("a", "Saúde > Vacinas"))]], {})
    assert collection.labels.keys_in(typed) == {key}
