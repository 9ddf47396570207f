"""An audit through the life of its collection."""

import csv
import json
import shutil
import zipfile

import pytest
from click.testing import CliRunner

import estante
from estante.api.review import correct_label, label_of
from estante.cli.commands import cli


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    estante.write_demo(folder)
    with estante.open_collection(folder / "sorted", create=True) as collection:
        estante.add_documents(collection, [folder / "noticias"])
        estante.sort_documents(collection, folder / "categorias.txt")
    return folder


@pytest.fixture
def gold(demo):
    return estante.read_labels(demo / "gold.csv")


@pytest.fixture
def collection(demo, tmp_path):
    with estante.open_collection(shutil.copytree(demo / "sorted", tmp_path / "sorted")) as opened:
        yield opened


@pytest.fixture
def audited(collection, demo):
    """The ids of 60 drawn documents, which are answered."""
    ids = [each.id for each in estante.draw_audit(collection, 60)]
    assert estante.read_audit_answers(collection, demo / "gold.csv") == 60
    return ids


def table(path, *rows, header=("id", "category")):
    with path.open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows([header, *rows])
    return path


def test_the_commands_keep_their_contract(collection, demo, gold, tmp_path):
    def run(*words):
        result = CliRunner().invoke(cli, ["audit", *map(str, words), "--collection", str(collection.path)])
        assert result.exit_code == 0, result.output
        return result.stdout

    for seed in (1, 2):
        run("draw", "--size", 50, "--seed", seed, "--output", tmp_path / "sample.csv")
        with (tmp_path / "sample.csv").open(encoding="utf-8-sig", newline="") as stream:
            header, *rows = csv.reader(stream)
        assert (header, len(rows), {row[2] for row in rows}) == (["id", "text", "category"], 50, {""})
        found = json.loads(run("score", "--answers", demo / "gold.csv", "--json"))
        assert found["answers"] == 50 and set(found["shares"]) == set(gold.values())
        assert found["accuracy"]["low"] < found["accuracy"]["estimate"] <= found["accuracy"]["high"]
        assert sum(each["estimate"] for each in found["shares"].values()) == pytest.approx(1)
    assert "from 50 answers" in run("score")


def test_a_larger_sample_begins_with_the_smaller_and_all_of_it_is_the_truth(collection, audited, demo, gold):
    assert [each.id for each in estante.draw_audit(collection, 1000)][:60] == audited
    estante.read_audit_answers(collection, demo / "gold.csv")
    found, right = estante.score_audit(collection), [x.category == gold[x.id] for x in collection.labels]
    assert (found.accuracy.low, found.accuracy.high) == pytest.approx([sum(right) / len(right)] * 2)
    for name, share in found.shares.items():
        assert (share.low, share.high) == pytest.approx([list(gold.values()).count(name) / len(gold)] * 2)


def test_answers_teach_nothing_and_shares_outlast_a_sorting(collection, audited):
    before = estante.score_audit(collection)
    assert collection.labels.answers.latest() == {}
    assert estante.relearn(collection).changed == 0
    assert estante.score_audit(collection) == before


def test_mending_the_errors_that_the_audit_found_does_not_flatter_the_model(collection):
    sample = estante.draw_audit(collection, 60)
    labels, names = collection.labels.of([each.id for each in sample]), collection.labels.names()
    truth = {
        x: names[names.index(label.category) - (at < 20)] for at, (x, label) in enumerate(labels.items())
    }
    for id_, name in truth.items():
        estante.answer_audit(collection, id_, name)
    before = estante.score_audit(collection)
    for id_ in list(truth)[:20]:
        correct_label(collection, id_, truth[id_])
    after = estante.score_audit(collection)
    assert after.shares == before.shares and after.taught == 20
    # Of the errors that were estimated, exactly 20 are gone.
    assert (1 - after.accuracy.estimate) * 148 == pytest.approx((1 - before.accuracy.estimate) * 168 - 20)


def test_examples_are_known_and_never_drawn(collection, demo, gold):
    known = dict(list(gold.items())[:100])
    collection.labels.correct(known)
    assert {each.id for each in estante.draw_audit(collection, 100)} == gold.keys() - known.keys()
    estante.read_audit_answers(collection, demo / "gold.csv")
    found = estante.score_audit(collection)
    assert (found.known, found.answers, found.documents) == (100, 68, 168)
    assert found.shares["Cultura"].estimate == pytest.approx(list(gold.values()).count("Cultura") / 168)


def test_answers_follow_the_categories(collection, audited, gold, tmp_path):
    before = estante.score_audit(collection).shares
    estante.rename_category(collection, "Esporte", "Desporto")
    estante.merge_categories(collection, "Tecnologia", "Economia")
    old = table(tmp_path / "old.csv", *((id_, gold[id_]) for id_ in audited))
    assert estante.read_audit_answers(collection, old) == 60
    after = estante.score_audit(collection).shares
    joined = before["Tecnologia"].estimate + before["Economia"].estimate
    assert after["Desporto"].estimate == pytest.approx(before["Esporte"].estimate, abs=0.005)
    assert after["Economia"].estimate == pytest.approx(joined, abs=0.005)
    estante.remove_category(collection, "Cultura")
    again = [each.id for each in estante.audit_sample(collection) if each.number is None]
    assert again == [id_ for id_ in audited if gold[id_] == "Cultura"]
    assert estante.score_audit(collection).stranded == len(again) > 0


def test_a_name_means_what_it_did_when_the_table_was_written(collection, tmp_path):
    (item,) = estante.draw_audit(collection, 1)
    filled = table(tmp_path / "filled.csv", [item.id, "Esporte"])
    estante.rename_category(collection, "Esporte", "Desporto")
    estante.rename_category(collection, "Cultura", "Esporte")
    for expected in ("Desporto", "Esporte"):
        estante.read_audit_answers(collection, filled)
        assert estante.audit_sample(collection)[0].category == expected
        estante.write_audit_sample(collection, tmp_path / "sample.csv")


def test_added_documents_wait_for_the_next_draw_and_removed_ones_go(collection, audited):
    estante.add_documents(
        collection, [estante.Document(f"new{n}", f"O time fez {n} gols") for n in range(84)]
    )
    found = estante.score_audit(collection)
    assert (found.documents, found.uncovered) == (168, 84)
    new = [each.id for each in estante.draw_audit(collection, 80) if each.number is None]
    assert all(id_.startswith("new") for id_ in new) and estante.score_audit(collection).skipped == 0
    for id_ in new:
        estante.answer_audit(collection, id_, None)
    assert estante.score_audit(collection).none.estimate == pytest.approx(1 / 3, abs=0.01)
    estante.remove_documents(collection, [audited[0]])
    found = estante.score_audit(collection)
    assert (found.documents, found.answers, found.uncovered) == (251, 79, 0)
    assert audited[0].encode() not in (collection.path / "estante.sqlite").read_bytes()


def test_an_answer_never_lands_on_another_text(collection, audited, tmp_path):
    before, text = estante.score_audit(collection), collection.documents[audited[0]].text
    version = estante.audit_sample(collection)[0].version
    other = estante.Document(audited[0], "Uma receita de bolo de fubá com erva-doce")
    estante.add_documents(collection, [other], replace=True)
    assert estante.score_audit(collection).answers == 59
    with pytest.raises(estante.EstanteError):
        estante.answer_audit(collection, audited[0], "Cultura", version=version)
    estante.undo_addition(collection)
    assert estante.score_audit(collection).shares == before.shares
    estante.add_documents(collection, [other], replace=True)
    estante.draw_audit(collection, 1000)
    stale = table(tmp_path / "stale.csv", [audited[0], "Cultura", text], header=["id", "category", "text"])
    with pytest.raises(estante.InputError, match="No answered row"):
        estante.read_audit_answers(collection, stale)


def test_an_audit_travels_in_an_export(collection, audited, tmp_path):
    estante.export_collection(collection, tmp_path / "export")
    with estante.open_collection(tmp_path / "copy", create=True) as copy:
        estante.add_documents(copy, [tmp_path / "export"])
        assert estante.score_audit(copy) == estante.score_audit(collection)
        here, there = ([each.id for each in estante.draw_audit(x, 90)] for x in (collection, copy))
        assert here == there


def test_a_file_as_people_leave_it(collection, tmp_path):
    ids = [each.id for each in estante.draw_audit(collection, 10)]
    rows = [
        [ids[0].lstrip("0").upper(), " SAUDE ", ""],
        ["1,2E+17", "cultura", collection.documents[ids[1]].text],
        [ids[2], "", ""],
        [ids[3], "Nenhuma destas", ""],
        [ids[4], "?", ""],
        ["elsewhere", "No such category", ""],
    ]
    header = ["ID", "Categoria", "texto"]
    with pytest.raises(estante.InputError, match="The nearest: Cultura"):
        estante.read_audit_answers(
            collection, table(tmp_path / "a.csv", *rows, [ids[5], "Cultra", ""], header=header)
        )
    assert not any(each.number for each in estante.audit_sample(collection))
    assert estante.read_audit_answers(collection, table(tmp_path / "a.csv", *rows, header=header)) == 4
    answered = [(x.category, x.undecided) for x in estante.audit_sample(collection) if x.number]
    assert answered == [("Saúde", False), ("Cultura", False), (None, False), (None, True)]
    found = estante.score_audit(collection)
    assert (found.answers, found.undecided, found.skipped, found.unanswered) == (3, 1, 1, 6)


def test_cannot_tell_widens_the_intervals_both_ways(collection, audited):
    for id_ in audited[:20]:
        estante.answer_audit(collection, id_, None, undecided=True)
    found = estante.score_audit(collection)
    assert found.accuracy.low < 0.7 and min(each.high for each in found.shares.values()) > 0.3


def test_the_workbook_lists_the_categories(collection, tmp_path):
    estante.draw_audit(collection, 5)
    assert estante.write_audit_sample(collection, tmp_path / "sample.xlsx") == 5
    with zipfile.ZipFile(tmp_path / "sample.xlsx") as book:
        sample, choices = (book.read(f"xl/worksheets/sheet{n}.xml").decode() for n in (1, 2))
    assert 'sqref="C2:C6"' in sample and "Cannot tell" in choices and "Saúde" in choices


def test_evaluate_leaves_out_what_taught_the_model(collection, demo, gold, tmp_path):
    wrong = {id_: "Cultura" if name != "Cultura" else "Saúde" for id_, name in list(gold.items())[:50]}
    collection.labels.correct(wrong)
    estante.merge_categories(collection, "Tecnologia", "Economia")
    estante.last_sorting(collection).write(tmp_path / "labels.xlsx")
    rest = table(tmp_path / "rest.csv", *list(gold.items())[50:])
    found, fair = (estante.evaluate_labels(tmp_path / "labels.xlsx", x) for x in (demo / "gold.csv", rest))
    assert (found.taught, found.documents, found.accuracy) == (50, 118, fair.accuracy)
    with pytest.raises(estante.InputError, match="cannot score"):
        estante.evaluate_labels(tmp_path / "labels.xlsx", table(tmp_path / "same.csv", *wrong.items()))
    foreign = table(
        tmp_path / "other.csv", *((*x, 1) for x in gold.items()), header=["id", "category", "confidence"]
    )
    assert estante.evaluate_labels(foreign, demo / "gold.csv").documents == 168


def test_the_models_own_labels_cannot_audit_it(collection, audited, tmp_path):
    before, labels = estante.score_audit(collection), tmp_path / "labels.csv"
    result = CliRunner().invoke(cli, ["classify", "--collection", str(collection.path), "-o", str(labels)])
    assert result.exit_code == 0, result.output
    with pytest.raises(estante.EstanteError, match="model's own labels"):
        estante.read_audit_answers(collection, labels)
    assert estante.score_audit(collection) == before


def test_a_text_that_taught_from_outside_never_scores(collection, tmp_path):
    texts = ["O time venceu a final nos pênaltis.", "O zarabatanista ganhou a medalha de ouro."]
    examples = table(tmp_path / "old.csv", *((x, "Cultura") for x in texts), header=("text", "category"))
    estante.sort_documents(collection, examples=examples)
    answers, late = collection.labels.answers, estante.Document("late", texts[1].upper())
    for _ in range(2):
        estante.add_documents(collection, [late])
        assert label_of(collection, "late").category == "Cultura"
        assert [x.text for x in answers.outside()] == texts[:1]
        assert "late" not in [x.id for x in estante.draw_audit(collection, 1000)]
        estante.undo_addition(collection)
        assert answers.count_outside() == 2

    estante.add_documents(collection, [late])
    estante.write_report(collection, tmp_path / "report.html", locale="en")
    assert "also learned from 1 labelled text" in (tmp_path / "report.html").read_text("utf-8")
    estante.add_documents(collection, [estante.Document("late", f"{late.text} De novo.")], replace=True)
    estante.remove_documents(collection, "late")
    assert [x.text for x in answers.outside()] == texts[:1]


def test_a_corrected_newcomer_enters_the_shares_only_with_its_batch(collection, audited):
    def add(*ids):
        estante.add_documents(collection, [estante.Document(x, f"O time fez gols: {x}") for x in ids])
        correct_label(collection, ids[0], "Cultura")

    def counted():
        found = estante.score_audit(collection)
        return found.documents, found.known, found.uncovered

    before = estante.score_audit(collection).shares
    add("a", "b", "c")
    assert counted() == (168, 0, 3) and estante.score_audit(collection).shares == before
    new = [each.id for each in estante.draw_audit(collection, 61) if each.number is None]
    assert new in (["b"], ["c"]) and counted() == (168, 0, 3)
    estante.answer_audit(collection, new[0], "Esporte")
    assert counted() == (171, 1, 0)
    add("d")
    assert counted() == (171, 1, 1)
    assert "d" not in [each.id for each in estante.draw_audit(collection, 1000)]
    assert counted() == (172, 2, 0)


def test_the_labels_table_is_refused_without_some_columns_and_a_persons_is_not(collection, audited, tmp_path):
    labels = collection.labels.of(audited).values()
    for kept in (["confidence", "runner_up"], ["confidence", "words"], ["words"]):
        cells = [
            {"confidence": x.confidence, "runner_up": x.runner_up, "words": ", ".join(x.words)}
            for x in labels
        ]
        rows = [[x.id, x.category, *map(row.get, kept)] for x, row in zip(labels, cells, strict=True)]
        path = table(tmp_path / "labels.csv", *rows, header=["id", "category", *kept])
        for read in (estante.read_audit_answers, estante.read_review_answers):
            with pytest.raises(estante.EstanteError, match="own labels"):
                read(collection, path)
    for own in (
        {"confidence": "0.9", "words": "312"},
        {"confidence": "high", "runner_up": "Esporte", "words": "x, y"},
    ):
        path = table(
            tmp_path / "own.csv", [audited[0], "Cultura", *own.values()], header=["id", "category", *own]
        )
        assert estante.read_audit_answers(collection, path) == 1
    assert estante.read_review_answers(collection, path) == 1
