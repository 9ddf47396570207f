"""The editor's draft: merging what several tabs typed, and saving it as the scheme."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import estante
from estante.api import draft
from estante.api.draft import Row

KEYS = st.sampled_from("abcde")
ROWS = st.lists(
    st.builds(
        Row,
        key=KEYS,
        parent=KEYS | st.just(""),
        place=st.integers(0, 3),
        name=st.sampled_from("ABC"),
        words=st.sampled_from(["", "um", "dois", "um, três"]),
        removed=st.booleans(),
        into=KEYS | st.just(""),
    ),
    unique_by=lambda row: row.key,
)


@pytest.fixture
def collection(shelf):
    with estante.open_collection(shelf, workers=1) as opened:
        yield opened


def edit(collection, *added, **changes):
    """Change the rows of these names, add others, and save."""
    _, seen = draft.draft_of(collection)
    draft.keep_draft(collection, seen, [*(replace(row, **changes.get(row.name, {})) for row in seen), *added])
    draft.save_draft(collection)


@settings(derandomize=True, max_examples=200, deadline=None)
@given(ROWS, ROWS, ROWS)
def test_a_merge_can_be_repeated_and_loses_nobody_s_words(seen, typed, current):
    once = draft.combined(seen, typed, current)
    assert draft.combined(seen, typed, once) == once
    before, after = ({row.key: row.words for row in rows} for rows in (seen, once))
    for mine, theirs in ((typed, current), (current, typed)):
        for row in mine:
            if row.words != before.get(row.key, "") and row.key in {each.key for each in theirs}:
                assert all(word in after[row.key] for word in row.words.split(", "))


@settings(derandomize=True, max_examples=200, deadline=None)
@given(ROWS)
def test_no_tangle_of_moves_hides_a_row(rows):
    rows = [replace(row, removed=False) for row in rows]
    assert sorted(row.key for row, _ in draft._walk(rows)) == sorted(row.key for row in rows if not row.into)


def test_two_names_can_be_swapped(collection):
    estante.correct_label(collection, "001.txt", "Cultura")
    edit(collection, Cultura={"name": "Esporte"}, Esporte={"name": "Cultura"})
    assert collection.labels.corrections() == {"001.txt": "Esporte"}


def test_a_merge_into_a_new_category_takes_answers_and_words(collection):
    estante.correct_label(collection, "001.txt", "Cultura")
    edit(collection, Row("new", name="Lazer", words="ócio"), Cultura={"into": "new", "words": "teatro"})
    (words,) = (each.words for each in estante.stored_categories(collection) if each.name == "Lazer")
    assert (collection.labels.corrections(), words) == ({"001.txt": "Lazer"}, ("ócio", "Cultura", "teatro"))


def test_a_draft_outlasts_a_command_and_does_not_undo_it(collection):
    _, seen = draft.draft_of(collection)
    draft.keep_draft(
        collection, seen, [replace(x, words="ópera") if x.name == "Cultura" else x for x in seen]
    )
    estante.rename_category(collection, "Cultura", "Artes")
    draft.save_draft(collection)
    assert {each.name: each.words for each in estante.stored_categories(collection)}["Artes"] == ("ópera",)


def test_an_older_tab_goes_on_with_a_row_that_has_since_been_saved(collection):
    _, seen = draft.draft_of(collection)
    edit(collection, new := Row("new", name="Lazer"))
    draft.keep_draft(collection, [*seen, new], [*seen, replace(new, words="ócio")])
    draft.save_draft(collection)
    assert [each.words for each in estante.stored_categories(collection) if each.name == "Lazer"] == [
        ("ócio",)
    ]


def test_loading_a_file_keeps_the_words_that_were_typed():
    rows = [Row("a", 1, name="Saúde", words="vacina"), Row("b", 2, name="Arte"), Row("blank")]
    scheme = [estante.Category("saude", ("posto",)), estante.Category("SUS", parents=("saude",))]
    health, art, child = draft.with_loaded(rows, scheme, replacing=True)
    assert (health.id, health.words, health.removed, art.removed) == (1, "vacina, posto", False, True)
    assert (child.name, child.parent, child.id) == ("SUS", "a", None)


def test_a_category_that_a_file_moves_or_brings_back_is_still_itself():
    rows = [Row("a", 1, name="Saúde", removed=True), Row("b", 2, name="Arte")]
    scheme = [
        estante.Category("Saúde"),
        estante.Category("Lazer"),
        estante.Category("Arte", parents=("Lazer",)),
    ]
    health, art, leisure = draft.with_loaded(rows, scheme, replacing=True)
    assert (health.id, health.removed, art.id, art.removed, art.parent) == (1, False, 2, False, leisure.key)
