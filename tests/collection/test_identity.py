"""A document is its text: what an addition replaces, refuses, recognises and takes back.

The texts are model-written.
"""

import csv
import json
import random
import subprocess
import sys

import pytest

import estante
from estante import Document, EstanteError, IdClashError, InputError
from estante.api.removal import owe_removal
from estante.collection.edits import EditTest

LETTERHEAD = (
    "Câmara Municipal de Vila Serena. Secretaria de Administração e Serviços Gerais. Reuniram-se na sala das "
    "sessões os membros do conselho, verificado o quórum, e foi lida e aprovada a ata da sessão anterior. {} "
    "Nada mais havendo a tratar, foi encerrada a sessão e lavrada a presente ata, que vai assinada por todos."
)
LETTER = "Prezado senhor {}, informamos que o seu pedido {} foi recebido e será analisado em breve."
STORY = "A ponte velha caiu de madrugada depois de três dias de chuva forte e deixou o bairro isolado."


def prose(seed, count):
    rng = random.Random(seed)
    words = ["".join(rng.choices("bcdfglmnprstv", k=3) + rng.choices("aeiou", k=3)) for _ in range(2000)]
    return [" ".join(rng.sample(words, 12)) + "." for _ in range(count)]


def sheet(path, header, rows):
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def answers(collection):
    return {collection.documents[id_].text: name for id_, name in collection.labels.corrections().items()}


def contents(collection):
    return [(each.id, each.text, each.metadata) for each in collection.documents]


@pytest.fixture
def empty(tmp_path):
    with estante.open_collection(tmp_path / "c", create=True) as collection:
        yield collection


@pytest.fixture
def january(empty, tmp_path):
    """A hundred rows with ids, of which the first two are corrected; and February's file."""
    estante.add_documents(empty, sheet(tmp_path / "jan.csv", ["id", "text"], enumerate(prose(1, 100), 1)))
    empty.labels.correct({"1": "A", "2": "B"})
    sheet(tmp_path / "fev.csv", ["id", "text"], enumerate(prose(2, 101), 1))
    return empty


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        pytest.param("Ótimo prodto", "ótimo produto!", True, id="short-typo"),
        pytest.param(STORY, STORY.replace("forte", "intensa"), True, id="one-word"),
        pytest.param(STORY, f"{STORY}\n\n{' '.join(prose(0, 5))}", True, id="paragraph-added"),
        pytest.param("A p0nte ve1ha caiu de rnadru gada depois de tres dlas", STORY[:53], True, id="ocr"),
        pytest.param("", STORY, True, id="first-empty"),
        pytest.param(STORY, "", False, id="emptied"),
        pytest.param(STORY, STORY[:20], False, id="cut-short"),
        pytest.param("Sim", "Não", False, id="short"),
        pytest.param("Gostei", "Não gostei", False, id="negated"),
        pytest.param("Gostei do produto", "Não gostei do produto", False, id="negated-phrase"),
        pytest.param("Muito satisfeito com tudo", "Muito insatisfeito com tudo", False, id="opposite"),
        pytest.param("Legal", "Ilegal", False, id="opposite-word"),
        pytest.param("Lixo acumulado na praça", f"Lixo acumulado na praça. {STORY}", True, id="continued"),
        pytest.param("Altera a Lei nº 8.666.", "Altera a Lei nº 8.669.", False, id="another-law"),
        pytest.param(LETTER.format("Rui Dias", 17), LETTER.format("Ivo Melo", 18), False, id="form-letter"),
        pytest.param(*map(LETTERHEAD.format, prose(0, 2)), False, id="letterhead"),
    ],
)
def test_an_edit_is_told_from_an_unrelated_text(old, new, expected):
    assert EditTest(list).is_edit(old, new) is expected


def test_what_other_documents_share_is_no_evidence():
    old, new, other = (LETTERHEAD.format(f"Tratou-se de {x}.") for x in ("obras", "vacinação", "impostos"))
    assert not EditTest(lambda: [old, new, other]).is_edit(old, new)


def test_copies_of_a_text_do_not_make_its_edit_unrelated():
    old = LETTERHEAD.format("Tratou-se de obras.")
    copies = [f"Fwd: ata\n\n{old}", old.replace(" ", "\n")]
    assert EditTest(lambda: copies).is_edit(old, old.replace("aprovada", "discutida"))


def test_a_text_of_common_words_may_be_continued():
    others = [f"{STORY} {each}" for each in prose(0, 3)]
    assert EditTest(lambda: others).is_edit(STORY, f"{STORY} Ninguém ficou ferido.")


def test_a_sheet_that_is_mostly_as_it_was_takes_ordinary_corrections(empty, tmp_path):
    def send(*first, **options):
        rows = enumerate([*first, *prose(1, 20)])
        return estante.add_documents(empty, sheet(tmp_path / "a.csv", ["id", "text"], rows), **options)

    bus = "O ônibus da linha {} não passa no horário desde {} e ninguém responde"
    send(bus.format(42, 2021), "Buraco na rua", STORY, "Falta de água no bairro inteiro")
    empty.labels.correct({"0": "A", "1": "B", "2": "C"})
    edited = bus.format(43, 2022), "Buraco na rua em frente à escola"
    assert send(*edited, STORY, "Falta de água no bairro inteiro").replaced == 2
    assert send(edited[0] + " Fim.", edited[1], *prose(2, 2), replace=True).set_aside == 1
    assert answers(empty) == {edited[0] + " Fim.": "A", edited[1]: "B"}


def test_rows_that_were_numbered_again_are_no_edits_of_their_neighbours(empty, tmp_path):
    alike = [f"Falta de {what} no bairro desde ontem" for what in ("água", "luz", "transporte")]
    estante.add_documents(empty, sheet(tmp_path / "a.csv", ["id", "text"], enumerate(prose(1, 20) + alike)))
    rows = enumerate(prose(1, 20) + alike[::-1])
    with pytest.raises(IdClashError):
        estante.add_documents(empty, sheet(tmp_path / "a.csv", ["id", "text"], rows))


def test_a_file_sent_again_is_offered_the_prefix_that_it_had(january, tmp_path):
    estante.add_documents(january, tmp_path / "fev.csv", prefix="fev-")
    with pytest.raises(IdClashError, match="already here") as refusal:
        estante.add_documents(january, tmp_path / "fev.csv")
    assert refusal.value.prefix == "fev-"


def test_february_is_refused_and_both_can_be_kept(january, tmp_path, run):
    before, add = contents(january), ("add", tmp_path / "fev.csv", "--collection", january.path)
    with pytest.raises(IdClashError) as refusal:
        estante.add_documents(january, tmp_path / "fev.csv")
    error = refusal.value
    assert (error.count, error.answers, error.prefix, error.examples[0].id) == (100, 2, "fev-", "1")
    assert all(option in run(*add, status=2).stderr for option in ("--prefix fev-", "--replace"))
    assert contents(january) == before
    run(*add, "--prefix", "fev-")
    assert contents(january)[:101] == [*before, ("fev-1", prose(2, 1)[0], {})]
    assert january.labels.corrections() == {"1": "A", "2": "B"}


def test_replacing_sets_answers_aside_and_undoing_brings_all_back(january, tmp_path, run):
    before, given = contents(january), answers(january)
    added = estante.add_documents(january, tmp_path / "fev.csv", replace=True)
    assert (added.added, added.replaced, added.set_aside, answers(january)) == (1, 100, 2, {})
    january.labels.correct({"1": "C", "101": "D"})
    since = answers(january)
    assert estante.add_documents(january, tmp_path / "fev.csv").unchanged == 101
    assert estante.last_addition(january).answers == 2
    undone = json.loads(run("add", "--undo", "--collection", january.path, "--json").stdout)
    assert undone == {"removed": 1, "restored": 100, "set_aside": 2, "brought_back": 2}
    assert (contents(january), answers(january)) == (before, given)
    with pytest.raises(EstanteError, match="no addition"):
        estante.undo_addition(january)
    assert estante.add_documents(january, tmp_path / "fev.csv", prefix="fev-").brought_back == 2
    assert answers(january) == given | since


def test_an_edit_keeps_its_answer_and_can_be_undone(january):
    before, [first, second] = contents(january), prose(1, 2)
    estante.add_documents(january, [Document("1", f"{first} Fim."), Document("2", second, {"ano": 2024})])
    assert answers(january) == {f"{first} Fim.": "A", second: "B"}
    estante.undo_addition(january)
    assert (contents(january), answers(january)) == (before, {first: "A", second: "B"})


def test_in_a_file_of_unrelated_rows_a_similar_one_is_unrelated_too(january, tmp_path):
    rows = enumerate([prose(1, 1)[0] + " Fim.", *prose(2, 9)], 1)
    assert (
        estante.add_documents(
            january, sheet(tmp_path / "jan.csv", ["id", "text"], rows), replace=True
        ).set_aside
        == 2
    )


def test_two_years_of_minutes_do_not_meet(empty, tmp_path, run):
    for year in (2023, 2024):
        (folder := tmp_path / str(year) / "atas").mkdir(parents=True)
        for number, text in enumerate(prose(year, 3)):
            (folder / f"{number}.txt").write_text(LETTERHEAD.format(text[:20]), "utf-8")
    estante.add_documents(empty, tmp_path / "2023" / "atas")
    assert "--prefix 2024-" in run("add", folder, "--collection", empty.path, status=2).stderr


def test_two_sources_of_one_addition_cannot_share_ids(empty, tmp_path):
    files = [sheet(tmp_path / f"{n}.csv", ["id", "text"], enumerate(prose(n, 3))) for n in (1, 2)]
    for sources in (files, [Document("a", STORY), Document("a", "Outro texto.")]):
        with pytest.raises(EstanteError, match="--prefix auto"):
            estante.add_documents(empty, sources, replace=True)
    assert contents(empty) == []


def test_the_automatic_prefix_keeps_every_source(january, tmp_path, monkeypatch, run):
    monkeypatch.chdir(tmp_path)
    for year in ("2023", "2024"):
        (folder := tmp_path / year / "atas").mkdir(parents=True)
        (folder / "1.txt").write_text(prose(year, 1)[0])
    estante.export_collection(january, "out")
    run(
        "add",
        "jan.csv",
        "fev.csv",
        "2023/atas",
        "2024/atas",
        "out",
        "--prefix",
        "auto",
        "--collection",
        "all",
    )
    with estante.open_collection("all") as both:
        firsts = [each.id for each in both.documents if "/1." in f"{each.id}."]
        assert firsts == ["out/1", "jan/1", "fev/1", "2023/atas/1.txt", "2024/atas/1.txt"]
        assert both.labels.corrections() == {"out/1": "A", "out/2": "B"}
        again = estante.add_documents(both, [tmp_path / "fev.csv", "2024/atas/1.txt"], prefix="auto")
        assert (again.added, again.unchanged) == (0, 102)


def test_the_automatic_prefix_tells_apart_the_tables_of_one_folder(empty, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for number, month in enumerate(("fev", "jan")):
        sheet(tmp_path / "meses" / f"{month}.csv", ["id", "text"], enumerate(prose(number, 1)))
    estante.add_documents(empty, "meses", prefix="auto")
    assert [each.id for each in empty.documents] == ["meses/fev/0", "meses/jan/0"]


def test_a_sheet_whose_ids_a_spreadsheet_changed_is_not_doubled_in_silence(empty, tmp_path, caplog):
    for form, texts in (("{:03}", prose(1, 20)), ("b{}", prose(2, 20)), ("{}", prose(1, 20))):
        assert caplog.messages == []
        rows = [(form.format(number), text) for number, text in enumerate(texts)]
        estante.add_documents(empty, sheet(tmp_path / "a.csv", ["id", "text"], rows))
    assert "'0' has the text of '000'" in caplog.text


def test_an_exports_answers_land_only_on_its_texts(january, tmp_path):
    estante.export_collection(january, tmp_path / "out")
    with estante.open_collection() as other:
        estante.add_documents(other, tmp_path / "fev.csv")
        with pytest.raises(IdClashError):
            estante.add_documents(other, tmp_path / "out")
        with pytest.raises(IdClashError):
            estante.add_documents(other, [tmp_path / "out", tmp_path / "fev.csv"], replace=True)
        assert answers(other) == {}
        estante.add_documents(other, tmp_path / "out", prefix="jan-")
        assert answers(other) == answers(january)


ROWS = [[text, number] for number, text in enumerate([*prose(3, 27), "Sim", "Sim"])]


@pytest.mark.parametrize(
    ("name", "rows", "new", "edited"),
    [
        pytest.param("a.csv", [[STORY, 99], *ROWS], 1, 0, id="row-on-top"),
        pytest.param("a.csv", ROWS[::-1], 0, 0, id="sorted"),
        pytest.param("a (1).csv", [[STORY, 99], *ROWS], 1, 0, id="renamed"),
        pytest.param("a.csv", ROWS[20:], 0, 0, id="rows-deleted"),
        pytest.param("a.csv", [["Sim", 99], *ROWS], 1, 0, id="one-more-alike"),
        pytest.param("b.csv", [*ROWS[1:], [ROWS[0][0] + " Fim.", 0]], 0, 1, id="edited"),
        pytest.param("a.csv", [[STORY, 0], *ROWS[1:]], 1, 0, id="overwritten"),
        pytest.param("a.csv", [[x, 50] for x in [*prose(4, 9), "Sim"]], 10, 0, id="next-month"),
    ],
)
def test_rows_without_ids_are_known_by_their_text(empty, tmp_path, name, rows, new, edited):
    estante.add_documents(empty, sheet(tmp_path / "a.csv", ["text", "n"], ROWS))
    empty.labels.correct(given := {f"a.csv#{n + 1}": f"C{n}" for _, n in ROWS})
    added = estante.add_documents(empty, sheet(tmp_path / name, ["text", "n"], rows))
    assert (added.added, added.replaced, added.unchanged) == (new, edited, len(rows) - new - edited)
    assert empty.labels.corrections() == given
    kept = [(id_, text.removesuffix(" Fim."), cells) for id_, text, cells in contents(empty)[:29]]
    assert kept == [(f"a.csv#{n + 1}", text, {"n": str(n)}) for text, n in ROWS]
    assert estante.add_documents(empty, tmp_path / name).unchanged == len(rows)


def test_a_list_of_texts_is_known_by_its_texts(empty):
    texts = [*prose(5, 4), STORY, STORY]
    assert [estante.add_documents(empty, each).added for each in (texts, [*prose(6, 1), *texts])] == [6, 1]


def test_a_broken_file_leaves_nothing(empty, tmp_path):
    (folder := tmp_path / "in").mkdir()
    lines = [json.dumps({"id": n, "text": "Um texto."}) for n in range(4_500)]
    (folder / "a.jsonl").write_text("\n".join([*lines, "{broken"]))
    with pytest.raises(InputError, match="4501"):
        estante.add_documents(empty, folder / "a.jsonl")
    assert contents(empty) == []
    sheet(folder / "b.csv", ["id", "text"], [[1, STORY]])
    [skipped] = estante.add_documents(empty, folder).skipped
    assert contents(empty) == [("1", STORY, {})] and skipped.path.endswith("a.jsonl")
    with estante.open_collection(empty.path) as later:
        [kept] = later.additions.left_out()
        assert kept == skipped and kept.reason.translated("pt") == skipped.reason.translated("pt")
        later.additions.dismiss()
    assert empty.additions.left_out() == []


def test_reading_locks_nobody_out_and_an_interruption_adds_nothing(january):
    def documents():
        yield from (Document(f"n{n}", "Um texto.") for n in range(2_500))
        with estante.open_collection(january.path) as other:
            other.labels.correct({"3": "C"})
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        estante.add_documents(january, documents())
    assert (len(january.documents), january.labels.corrections()["3"]) == (100, "C")


def test_a_full_disk_adds_nothing(january):
    january.database.query(f"PRAGMA max_page_count = {january.database.value('PRAGMA page_count') + 5}")
    with pytest.raises(EstanteError, match="full"):
        estante.add_documents(january, prose(7, 3_000))
    assert len(january.documents) == 100 and estante.last_addition(january).added == 100


def test_a_kill_just_before_the_commit_adds_nothing(january, tmp_path):
    before = contents(january), answers(january)
    code = (
        "import os, sys, estante; from estante.collection.additions import Additions\n"
        "Additions.leave_out = lambda *given: os._exit(9)\n"
        "estante.add_documents(estante.open_collection(sys.argv[1]), sys.argv[2], replace=True)"
    )
    assert subprocess.run([sys.executable, "-c", code, january.path, tmp_path / "fev.csv"]).returncode == 9
    assert (contents(january), answers(january)) == before


def test_removing_erases_what_could_be_brought_back(empty):
    estante.add_documents(empty, [Document("a", "Um xurzuko antigo.")])
    empty.labels.correct({"a": "A"})
    estante.add_documents(empty, [Document("a", STORY)], replace=True)
    estante.remove_documents(empty, "a")
    estante.add_documents(empty, [Document("b", "Outro xurzuko.")])
    estante.undo_addition(empty)
    estante.remove_documents(empty, "b")
    assert not any(b"xurzuko" in file.read_bytes() for file in empty.path.rglob("*") if file.is_file())
    assert estante.add_documents(empty, [Document("a", "Um xurzuko antigo.")]).brought_back == 0


def test_an_owed_removal_is_done_by_whoever_comes_next(january):
    owe_removal(january, ["1"])
    assert january.owed_removals() == ["1"] and "1" in january.documents
    with estante.open_collection(january.path) as later:
        assert later.owed_removals() == [] and "1" not in later.documents
