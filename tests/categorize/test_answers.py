"""Categories keep their identity, and people's answers stay with them."""

import json
import random
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

import estante
from estante import Category, Document, EstanteError, Filters
from estante.api.browsing import browse_documents
from estante.api.categories import answer_counts
from estante.categorize import fitting
from estante.categorize.categories import parse_categories

SCHEME = [
    "Saúde: hospital, médico, vacina",
    "Desporto: futebol, campeonato, atleta",
    "Famosos: música, teatro, cinema",
    "Economia: inflação, juros, imposto",
]
NEWS = Document("new", "O atleta venceu o campeonato de futebol.")
FORMAT_1 = Path(__file__).parents[1] / "fixtures" / "format-1" / "answers"


@pytest.fixture(scope="module")
def sorted_once(tmp_path_factory, texts, gold):
    """Documents s0.., d0.., f0.. and e0.. on the four subjects; s0, s1 and s2 are answered otherwise."""
    subjects, path = (
        {"s": "Saúde", "d": "Esporte", "f": "Cultura", "e": "Economia"},
        tmp_path_factory.mktemp("c"),
    )
    documents = [
        Document(f"{letter}{number}", text)
        for letter, name in subjects.items()
        for number, text in enumerate([x for x, y in zip(texts, gold.values(), strict=True) if y == name][:8])
    ]
    with estante.open_collection(path, create=True) as collection:
        estante.add_documents(collection, documents)
        estante.sort_documents(collection, SCHEME, examples={"s2": "economia"})
        collection.labels.correct({"s0": "Desporto", "s1": "Famosos"})
    return path


@pytest.fixture
def collection(sorted_once, tmp_path):
    with estante.open_collection(shutil.copytree(sorted_once, tmp_path / "collection")) as opened:
        yield opened


def shown(collection, *ids):
    labels = collection.labels.of(ids)
    return [labels[id_].category for id_ in ids]


def stranded(collection):
    return {each.category.path: each.answers for each in estante.stranded_answers(collection)}


def test_a_rename_shows_everywhere_without_sorting(collection, tmp_path):
    sorting = estante.last_sorting(collection)
    before = sorting.counts()
    assert estante.rename_category(collection, "desporto", "Esporte").renamed == {"Desporto": "Esporte"}
    assert sorting.counts() == {name.replace("Desporto", "Esporte"): n for name, n in before.items()}
    assert (shown(collection, "s0", "d1"), sorting.outdated) == (["Esporte"] * 2, False)
    assert browse_documents(collection, within=Filters(category="esporte")).total == before["Desporto"]
    sorting.write(tmp_path / "labels.csv")
    sorting.write_report(tmp_path / "report.html")
    for text in ((tmp_path / name).read_text("utf-8") for name in ("labels.csv", "report.html")):
        assert ("Esporte" in text, "Desporto" in text) == (True, False)
    sorting.save(tmp_path / "model")
    assert list(estante.Categorizer.load(tmp_path / "model").predict([NEWS.text])) == ["Esporte"]


def test_a_sorting_has_the_categories_that_were_typed_and_no_more(collection):
    estante.rename_category(collection, "Desporto", "Esporte")
    assert estante.remove_category(collection, "Famosos").stranded[0].answers == 1
    assert collection.labels.of(["f1"])["f1"].reason == "category-removed"
    assert list(estante.relearn(collection).counts()) == ["Saúde", "Esporte", "Economia"]
    first = estante.review_queue(collection)[0]
    assert (first.label.id, first.label.category, first.former) == ("s1", "Saúde", "Famosos")
    estante.save_categories(collection, [*estante.stored_categories(collection), Category("Famosos")])
    assert (shown(collection, "s0", "s1"), stranded(collection)) == (["Esporte", "Famosos"], {})


def test_an_old_name_takes_no_answers(collection):
    estante.rename_category(collection, "Desporto", "Esporte")
    estante.remove_category(collection, "Famosos")
    estante.rename_category(collection, "Economia", "Famosos")
    estante.save_categories(collection, [*estante.stored_categories(collection), Category("Desporto")])
    assert shown(collection, "s0", "s1", "s2") == ["Esporte", "Saúde", "Famosos"]
    assert stranded(collection) == {"Famosos (2)": 1}
    estante.merge_categories(collection, "Famosos (2)", "Desporto")
    assert shown(collection, "s1") == ["Desporto"]


def test_two_names_are_swapped_in_one_save(collection):
    health, sport, *rest = estante.stored_categories(collection)
    estante.save_categories(
        collection, [replace(health, name="Desporto"), replace(sport, name="Saúde"), *rest]
    )
    assert shown(collection, "s0", "d1", "s4") == ["Saúde", "Saúde", "Desporto"]


def test_another_collections_ids_mean_nothing_here(collection):
    with estante.open_collection() as other:
        foreign = estante.save_categories(other, SCHEME[::-1]).scheme
    estante.save_categories(collection, foreign)
    assert shown(collection, "s0", "s1", "s2") == ["Desporto", "Famosos", "Economia"]


def test_a_merge_joins_labels_answers_words_and_the_model(collection, tmp_path):
    sorting = estante.last_sorting(collection)
    before, texts = sorting.counts(), [each.text for each in collection.documents]
    chances = sorting.sorter.predict_texts(texts).probabilities
    changes = estante.merge_categories(collection, "Famosos", "Desporto")
    assert (changes.merged, changes.removed) == ({"Famosos": "Desporto"}, ())
    assert sorting.counts()["Desporto"] == before["Desporto"] + before["Famosos"]
    assert all(label.category != label.runner_up for label in sorting)
    assert "teatro" in changes.scheme[1].words
    sorting.save(tmp_path / "model")
    merged = estante.load_sorter(tmp_path / "model").predict_texts(texts).probabilities
    assert merged[:, 1] == pytest.approx(chances[:, 1] + chances[:, 2])
    estante.save_categories(collection, SCHEME)
    assert shown(collection, "s1") == ["Desporto"]


def test_a_tree_sorts_into_leaves_and_filters_by_parents(collection):
    tree = [SCHEME[0], f"Lazer > {SCHEME[1]}", f"Lazer > {SCHEME[2]}", SCHEME[3]]
    sorting = estante.sort_documents(collection, tree, examples={"e0": "famosos"})
    counts = sorting.counts()
    assert list(counts) == ["Saúde", "Lazer > Desporto", "Lazer > Famosos", "Economia"]
    assert [label.levels for label in collection.labels.of(["s0"]).values()] == [("Lazer", "Desporto")]
    assert shown(collection, "e0") == ["Lazer > Famosos"]
    under = counts["Lazer > Desporto"] + counts["Lazer > Famosos"]
    assert browse_documents(collection, within=Filters(category="Lazer")).total == under
    assert len(estante.review_queue(collection, 99, category="Lazer")) == under - 3
    with pytest.raises(EstanteError, match="Lazer > Desporto"):
        estante.correct_label(collection, "s3", "Lazer")
    estante.rename_category(collection, "Lazer", "Ócio")
    estante.move_category(collection, "Famosos", None)
    assert shown(collection, "s0", "s1") == ["Ócio > Desporto", "Famosos"]


def test_a_leaf_that_gains_children_strands_its_answers(collection):
    changes = estante.move_category(collection, "Famosos", "Desporto")
    assert [(x.category.path, x.divided) for x in changes.stranded] == [("Desporto", True)]
    assert collection.labels.of(["d1"])["d1"].reason == "category-divided"
    assert estante.move_category(collection, "Famosos", None).stranded == ()
    estante.move_category(collection, "Famosos", "Desporto")
    changes = estante.merge_categories(collection, "Desporto", "Famosos")
    assert (changes.added, changes.stranded, shown(collection, "s0")) == ((), (), ["Desporto > Famosos"])


@pytest.mark.parametrize(
    ("edit", "arguments", "code"),
    [
        (estante.rename_category, ("Saúde", "ECONOMIA"), "categories.name-taken"),
        (estante.rename_category, ("Saúde", " "), "categories.nameless"),
        (estante.rename_category, ("Saúde", "A > B"), "categories.path-as-name"),
        (estante.move_category, ("Saúde", "Saúde"), "categories.under-itself"),
        (estante.merge_categories, ("Saúde", "saude"), "categories.into-itself"),
        (estante.remove_category, (12345,), "categories.changed-meanwhile"),
        (estante.save_categories, ([],), "categories.none-left"),
    ],
)
def test_a_bad_edit_changes_nothing(collection, edit, arguments, code):
    before = collection.labels.scheme.rows()
    with pytest.raises(EstanteError) as caught:
        edit(collection, *arguments)
    assert (caught.value.code, collection.labels.scheme.rows()) == (code, before)


@pytest.mark.parametrize(
    ("old", "new", "kept"),
    [
        pytest.param("Saúde; B", "B; SAUDE", "SAUDE", id="path"),
        pytest.param("Desporto: golo; B", "Esporte: golo; B", None, id="a-rename-cannot-be-told"),
        pytest.param("[40] Desporto; [70] B", "[40] Esporte; [70] B", "Esporte", id="code"),
        pytest.param("[40] Desporto: golo; [70] B", "[40] Tempo: chuva; [70] B", None, id="code-reused"),
        pytest.param("[1] Famosos; [2] B", "[1] Tempo; [2] B", None, id="line-number"),
        pytest.param(
            "[1] Desporto: golo; [2] B", "[1] Esporte: golo; [2] B", "Esporte", id="number-and-words"
        ),
        pytest.param("[20] A; [30] B; [40] C", "[20] B; [30] C", None, id="renumbered"),
        pytest.param("P > A; P > B; Q > C", "P > B; Q > C; Q > A", "Q > A", id="moved"),
        pytest.param("P > A: golo; P > B; Q > C", "P > B; Q > C; Q > A: chuva", None, id="namesake"),
        pytest.param("P > Outros; P > B; Q > C", "P > B; Q > C; Q > Outros", None, id="catch-all"),
        pytest.param("P > Outros; P > B; C", "R > Outros; R > B; C", "R > Outros", id="parent-renamed"),
    ],
)
def test_what_a_file_tells_of_its_first_leaf(old, new, kept):
    with estante.open_collection() as collection:
        collection.documents.add([NEWS])
        estante.save_categories(collection, parse_categories(old.replace("; ", "\n")))
        first = next(iter(collection.labels.scheme.tree().leaves.values()))
        collection.labels.correct({"new": first.path})
        estante.save_categories(collection, parse_categories(new.replace("; ", "\n")))
        assert (shown(collection, "new"), stranded(collection)) == ([kept], {} if kept else {first.path: 1})


def test_the_command_reports_and_moves_stranded_answers(collection, run, tmp_path):
    where, file = ("--collection", collection.path), tmp_path / "categories.txt"
    file.write_text("\n".join(SCHEME).replace("Desporto", "Esporte"), "utf-8")
    result = run("categorize", "--categories", file, "--json", *where)
    assert 'estante categories merge "Desporto" --into' in result.stderr
    assert list(json.loads(result.stdout)["counts"]) == ["Saúde", "Esporte", "Famosos", "Economia"]
    run("categories", "merge", "Desporto", "--into", "Esporte", *where)
    run("categories", "rename", "Famosos", "Cultura", *where)
    run("categories", "move", "Cultura", *where, status=2)
    run("categories", "move", "Cultura", "--under", "Saúde", *where)
    run("categories", "remove", "Economia", *where)
    listed = json.loads(run("categories", "list", "--json", *where).stdout)
    answers = {each["category"]: each["answers"] for each in listed["categories"]}
    assert answers == {"Saúde": 1, "Saúde > Cultura": 1, "Esporte": 1}
    assert listed["stranded"] == [{"category": "Economia", "answers": 1, "divided": False}]


def test_typed_words_outlast_a_stopped_sorting(collection, monkeypatch):
    def stop(*arguments):
        raise KeyboardInterrupt

    typed = [
        replace(x, name=f"{x.name}!", words=(*x.words, "mais")) for x in estante.stored_categories(collection)
    ]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fitting, "draw_sample", stop)
        estante.sort_documents(collection, typed)
    assert estante.last_sorting(collection).outdated
    assert list(estante.relearn(collection).keywords()) == [each.name for each in typed]
    assert (estante.stored_categories(collection), shown(collection, "s0")) == (typed, ["Desporto!"])


def test_another_model_leaves_the_scheme_and_the_answers(collection, texts):
    scheme = estante.stored_categories(collection)
    model = estante.Categorizer(["Saúde: hospital", "Escola: aluno"]).fit(texts[:40]).sorter_
    assert estante.classify_documents(collection, model).names == ["Saúde", "Escola"]
    estante.correct_label(collection, "e0", "Escola")
    assert estante.relearn(collection).names == ["Saúde", "Escola"]
    assert (estante.stored_categories(collection), shown(collection, "s0")) == (scheme, ["Desporto"])
    assert list(estante.sort_documents(collection).counts()) == [each.name for each in scheme]
    assert stranded(collection) == {"Escola": 1}


def test_examples_last_until_they_are_replaced(collection, tmp_path):
    estante.add_documents(collection, [Document("s2", collection.documents["s2"].text + " Fim.")])
    expected = {"s2": "Economia", "d0": "Saúde"}
    assert estante.sort_documents(collection, examples={"d0": "Saúde"}).examples() == expected
    estante.export_collection(collection, tmp_path / "out")
    with estante.open_collection() as copy:
        for _ in range(2):
            estante.add_documents(copy, tmp_path / "out")
        assert copy.labels.answers.rows() == collection.labels.answers.rows()
        assert [x.category for x in copy.labels] == [x.category for x in collection.labels]
        assert estante.relearn(copy).examples() == expected
    sorting = estante.sort_documents(collection, examples={"e0": "Saúde"}, replace_examples=True)
    assert (sorting.examples(), shown(collection, "s0", "s2")) == ({"e0": "Saúde"}, ["Desporto", "Saúde"])


def test_an_action_sent_twice_counts_once(collection):
    first = estante.correct_label(collection, "d0", "Saúde")
    second, again = (estante.correct_label(collection, "d0", "Economia") for _ in range(2))
    assert first != second == again
    assert [estante.undo_correction(collection, "d0", second) for _ in range(2)] == [True, False]
    assert shown(collection, "d0") == ["Saúde"]


def test_an_answer_names_the_text_that_was_read(collection):
    doubt = estante.review_queue(collection)[0]
    id_ = doubt.label.id
    estante.add_documents(collection, [Document(id_, collection.documents[id_].text + " Fim.")])
    with pytest.raises(EstanteError, match="has changed"):
        estante.correct_label(collection, id_, "Saúde", version=doubt.version)
    assert id_ not in collection.labels.corrections()


@pytest.mark.parametrize("removal", [False, True])
def test_new_documents_are_labelled_and_no_other_label_changes(collection, removal):
    estante.rename_category(collection, "Desporto", "Esporte")
    if removal:
        estante.remove_documents(collection, "e7")
    before = list(collection.labels)
    estante.add_documents(collection, [NEWS, Document("blank", "")])
    *old, new, blank = collection.labels
    assert (old, new.category, blank.reason) == (before, "Esporte", "empty-text")
    assert estante.last_sorting(collection).blanks() == {"empty-text": 1}


def test_documents_that_cannot_be_labelled_are_announced_and_reviewed(collection, caplog):
    estante.classify_documents(collection, estante.last_sorting(collection).sorter)
    estante.remove_documents(collection, "e7")
    estante.add_documents(collection, [NEWS])
    assert "1 document has no category yet" in caplog.text
    assert estante.last_sorting(collection).blanks() == {"not-sorted": 1}
    assert estante.review_queue(collection, 99)[-1].label.id == "new"


def test_a_slow_method_waits_to_be_asked(collection, caplog):
    collection.labels.runs.amend(options={"method": "neural"})
    estante.remove_documents(collection, "e7")
    estante.add_documents(collection, [NEWS])
    assert "estante classify --collection" in caplog.text
    assert shown(collection, "new") == [None]


def test_a_document_that_comes_during_a_sorting_is_not_taken_for_empty(collection, monkeypatch):
    def draw(*arguments, draw=fitting.draw_sample):
        sample = draw(*arguments)
        collection.documents.add([NEWS])
        return sample

    monkeypatch.setattr(fitting, "draw_sample", draw)
    estante.sort_documents(collection)
    assert shown(collection, "new") == ["Desporto"]


def test_a_sorting_counts_the_labels_that_it_changed(collection):
    assert estante.last_sorting(collection).changed is None
    estante.remove_category(collection, "Famosos")
    estante.rename_category(collection, "Desporto", "Esporte")
    before = [label.category for label in collection.labels]
    sorting = estante.relearn(collection)
    assert sorting.changed == sum(x.category != y for x, y in zip(sorting, before, strict=True)) >= 7
    assert estante.relearn(collection).changed == 0


@pytest.mark.parametrize("source", ["collection", "export"])
def test_format_1_opens_whole(source, tmp_path):
    """The released code sorted it with examples, several labels and none, after Famosos was dropped."""
    stored = shutil.copytree(FORMAT_1, tmp_path / "stored")
    expected = json.loads((stored / "labels.json").read_bytes())
    with estante.open_collection(stored / source if source == "collection" else None) as collection:
        if source == "export":
            estante.add_documents(collection, stored / source)
        sorting = estante.last_sorting(collection)
        labels = {x.id: [x.category, x.confidence, x.runner_up, list(x.also), x.corrected] for x in sorting}
        assert labels.pop("d3")[0] != expected.pop("d3")[0] == "Famosos"
        assert labels == expected
        assert (sorting.examples(), stranded(collection)) == ({"d1": "Esporte"}, {"Famosos": 1})
        assert (sorting.multi_label, sorting.outdated) == (True, False)
        assert [len(each.words) for each in estante.stored_categories(collection)] == [3, 3, 2]
        estante.add_documents(collection, [NEWS])
        assert shown(collection, "new") == ["Esporte"]


@pytest.mark.parametrize("seed", range(8))
def test_no_edit_of_the_scheme_loses_or_moves_an_answer(seed):
    """Each category's first word stands for its identity, which no name or place may change."""
    chance, expected = random.Random(seed), {}
    with estante.open_collection() as collection:
        collection.documents.add(Document(str(n), "texto") for n in range(20))
        estante.save_categories(collection, [Category(name, (f"is-{name}",)) for name in "ABCDEFGH"])
        for _ in range(80):
            tree = collection.labels.scheme.tree()
            one, other = (chance.choice(list(tree.listed.values())) for _ in range(2))
            action = chance.choice(["answer"] * 4 + ["rename", "move"] * 2 + ["merge", "remove"])
            try:
                if action == "answer" and one.id in tree.leaves:
                    collection.labels.correct({(id_ := str(chance.randrange(20))): one.path})
                    expected[id_] = one.words[0]
                elif action == "rename":
                    estante.rename_category(collection, one.id, chance.choice("ABCDEFGHIJ"))
                elif action == "move":
                    estante.move_category(collection, one.id, chance.choice([None, other.id]))
                elif action == "merge" and one.id in tree.leaves:
                    estante.merge_categories(collection, one.id, other.id)
                    expected = {x: other.words[0] if y == one.words[0] else y for x, y in expected.items()}
                elif action == "remove" and len(tree.listed) > 4:
                    estante.remove_category(collection, one.id)
            except EstanteError:
                assert collection.labels.scheme.listed() == list(tree.listed.values())
            tree = collection.labels.scheme.tree()
            held = {x: tree.find(name) for x, name in collection.labels.corrections().items()}
            assert {id_: category.words[0] for id_, category in held.items()} == expected
            in_force = sum(label.corrected for label in collection.labels)
            assert in_force + sum(stranded(collection).values()) == len(expected)
            assert sum(answer_counts(collection).values()) == len(expected)


def test_an_export_whose_labels_a_spreadsheet_saved_still_brings_its_answers(collection, tmp_path, caplog):
    estante.remove_category(collection, "Famosos")
    estante.export_collection(collection, tmp_path / "out")
    (tmp_path / "out" / "labels.csv").write_text("id;category\ns0;Saúde\n", "cp1252")
    with estante.open_collection() as copy:
        estante.add_documents(copy, tmp_path / "out")
        assert (shown(copy, "s0", "s2"), stranded(copy)) == (["Desporto", "Economia"], {"Famosos": 1})
    assert "is not as it was exported" in caplog.text
    assert "no longer a category" in caplog.text


def test_names_exchanged_in_a_file_move_no_answer(collection):
    health, sport, famous, economy = SCHEME
    swapped = [health, sport.replace("Desporto", "Famosos"), famous.replace("Famosos", "Desporto"), economy]
    estante.save_categories(collection, swapped)
    assert stranded(collection) == {"Desporto (2)": 1, "Famosos (2)": 1}
    estante.merge_categories(collection, "Desporto (2)", "Famosos")
    estante.save_categories(collection, swapped)
    assert (shown(collection, "s0"), stranded(collection)) == (["Famosos"], {"Famosos (2)": 1})


def test_other_words_under_the_same_name_keep_the_answers(collection):
    estante.save_categories(collection, [SCHEME[0], "Desporto: ténis, natação", *SCHEME[2:]])
    assert (shown(collection, "s0"), stranded(collection)) == (["Desporto"], {})


@pytest.mark.parametrize("beneath", [True, False])
def test_undoing_an_imported_answer_shows_the_models_label(collection, tmp_path, beneath):
    estante.export_collection(collection, tmp_path / "out")
    if not beneath:  # as in format 1
        manifest = json.loads((path := tmp_path / "out" / "estante.json").read_bytes())
        del manifest["sorting"]["overruled"]
        path.write_text(json.dumps(manifest))
    with estante.open_collection() as copy:
        estante.add_documents(copy, tmp_path / "out")
        assert all(estante.undo_correction(each, "s0") for each in (collection, copy))
        assert shown(copy, "s0") == ["Saúde"]
        assert not beneath or list(copy.labels) == list(collection.labels)


def test_a_thesaurus_of_categories_is_saved_in_the_documents_language(collection, tmp_path):
    (path := tmp_path / "scheme.ttl").write_text(
        "@prefix s: <http://www.w3.org/2004/02/skos/core#> .\n"
        '<urn:a> a s:Concept ; s:prefLabel "Health"@en, "Saúde"@pt ; s:altLabel "care"@en .\n'
        '<urn:b> a s:Concept ; s:prefLabel "Sport"@en, "Desporto"@pt .\n'
        '<urn:c> a s:Concept ; s:prefLabel "Weather"@en .\n',
        "utf-8",
    )
    assert {"Saúde", "Desporto"} < {each.name for each in estante.save_categories(collection, path).scheme}
