"""Whatever is done to a collection, in any order, it agrees with a plain dictionary."""

from hypothesis import given
from hypothesis import strategies as st

from estante import Document
from estante.collection import Collection

IDS = st.sampled_from([*"abcdefg", "'\"%", "ação 😀"])
TEXTS = st.lists(st.sampled_from(["um", "dois", "três", "😀", "\0"]), max_size=3).map(" ".join)
STEPS = st.one_of(
    st.tuples(st.just("add"), st.dictionaries(IDS, TEXTS)),
    st.tuples(st.just("remove"), st.lists(IDS, max_size=4)),
    st.tuples(st.just("correct"), st.dictionaries(IDS, st.sampled_from("XY"), max_size=2)),
    st.tuples(st.just("build"), st.none()),
)


@given(st.lists(STEPS, min_size=4, max_size=14))
def test_a_collection_follows_its_model(make_words, steps):
    words, texts, corrections, written = make_words(), {}, {}, 0
    with Collection() as collection:
        for step, argument in steps:
            if step == "add":
                changes = collection.documents.add(Document(*item) for item in argument.items())
                assert changes.unchanged == len(argument.items() & texts.items())
                written += changes.added + changes.replaced
                texts |= argument
            elif step == "remove":
                assert collection.remove(argument) == len(texts.keys() & argument)
                for id_ in argument:
                    texts.pop(id_, None)
                    corrections.pop(id_, None)
            elif step == "correct":
                corrections |= (held := {id_: name for id_, name in argument.items() if id_ in texts})
                collection.labels.correct(held)
            else:
                collection.layers.product(words.layer).build()
        assert [(document.id, document.text) for document in collection.documents] == list(texts.items())
        assert len(collection.documents) == len(texts)
        assert words.of(collection) == texts
        assert len(words.computed) <= written
        assert [label.category for label in collection.labels] == [corrections.get(id_) for id_ in texts]
