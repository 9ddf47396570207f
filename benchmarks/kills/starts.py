"""The inputs, and the folders that trials start from. All is made of the demo's model-written texts."""

import json
import os
import shutil
import zipfile
from collections.abc import Callable
from contextlib import chdir
from functools import cache
from pathlib import Path

import openpyxl

import estante
from benchmarks.kills.commands import run_here
from benchmarks.kills.processes import Child
from benchmarks.kills.states import SECRET
from estante.api import judging
from estante.api.shelf import write_backup
from estante.formats.table_writers import write_table
from estante.formats.tables import read_rows

#: Changes the working folder.
Start = Callable[[], None]

INPUTS = Path("..", "in")
HERE = "--collection collection"
FIXTURES = Path(__file__).parents[2] / "tests" / "fixtures"
#: The texts that the collections begin with.
FIRST = 60


def write_inputs(folder: Path) -> None:
    estante.write_demo(folder)
    gold = estante.read_labels(folder / "gold.csv")
    rows = [[path.name, path.read_text("utf-8")] for path in sorted(folder.glob("noticias/*"))]
    edited = [[id_, f"{text} Texto revisto."] for id_, text in rows[:3]]
    tables = {
        "first.csv": [*rows[:FIRST], ["secret.txt", f"O hospital guarda uma {SECRET} no cofre do diretor."]],
        "more.csv": edited + rows[FIRST : FIRST + 20],
        "unrelated.csv": [[old[0], new[1]] for old, new in zip(rows[:10], rows[-10:], strict=True)],
        "examples.csv": [[id_, gold[id_]] for id_, _ in rows[10:20]],
        "further.csv": [[id_, gold[id_]] for id_, _ in rows[20:30]],
    }
    for name, table in tables.items():
        write_table(folder / name, ["id", "category" if table[0][1] in gold.values() else "text"], table)
    write_table(folder / "more.xlsx", ["id", "text"], rows[FIRST : FIRST + 20])
    # More than SQLite's cache holds, so that the transaction spills into the log before it commits.
    many = ({"id": f"{n}-{id_}", "text": f"{n}. {text * 20}"} for n in range(2) for id_, text in rows)
    (folder / "many.jsonl").write_text("".join(json.dumps(each) + "\n" for each in many))
    with zipfile.ZipFile(folder / "more.zip", "w") as archive:
        for id_, text in rows[FIRST : FIRST + 5]:
            archive.writestr(id_, text)
    scheme = (folder / "categorias.txt").read_text("utf-8").splitlines()
    (folder / "changed.txt").write_text("\n".join([*scheme[:-1], "Política: eleição, partido"]), "utf-8")
    (folder / "glossary.txt").write_text("hospital\nescola\nsala de aula\n", "utf-8")


@cache
def made(root: Path, start: Start) -> Path:
    """The folder that `start` makes, once."""
    folder = root / start.__name__
    for name in ("out", "tmp"):
        (folder / name).mkdir(parents=True)
    with chdir(folder):
        start()
    return folder


def _from(start: Start, *lines: str) -> None:
    shutil.copytree(made(Path.cwd().parent, start), ".", dirs_exist_ok=True)
    run_here(*(f"{line} {HERE}" for line in lines))


def _answer_in_log(id_: str) -> None:
    """Leave a confirmed answer that is only in SQLite's log, as an earlier kill would."""

    def answer() -> None:
        with estante.open_collection(Path.cwd() / "collection") as collection:
            estante.correct_label(collection, id_, "Cultura")
            os._exit(0)

    child = Child(Path.cwd(), answer)
    child.go()
    if child.wait():
        raise RuntimeError(child.log.read_text())


def _fill(table: str, answered: str, columns: list[str]) -> None:
    gold = estante.read_labels(INPUTS / "gold.csv")
    rows = read_rows(table, dict.fromkeys(columns, ()))
    filled = ([*(row[x] for x in columns), gold.get(row["id"], "Saúde")] for row in rows)
    write_table(INPUTS / answered, [*columns, "category"], filled)


def _annotate(path: Path) -> None:
    workbook = openpyxl.load_workbook(path)
    header, *rows = workbook["terms"].iter_rows(max_row=6)
    for row in rows:
        row[[cell.value for cell in header].index("note")].value = "A rever."
    workbook.save(path)


def nothing() -> None:
    pass


def unsorted() -> None:
    run_here(f"add ../in/first.csv {HERE}")


def answered() -> None:
    """Sorted, with examples, corrections, an audit that is half answered, and earlier outputs."""
    sort = "categorize --categories ../in/categorias.txt --examples ../in/examples.csv"
    _from(unsorted, f"{sort} -o out/labels.csv --save ../in/saved.model")
    with estante.open_collection(Path.cwd() / "collection") as collection:
        collection.labels.correct({"001.txt": "Economia", "002.txt": "Tecnologia", "secret.txt": "Saúde"})
        for item in estante.draw_audit(collection, 12, seed=1)[:4]:
            estante.answer_audit(collection, item.id, "Saúde")
        estante.write_review(collection, INPUTS / "doubts.xlsx", 10)
        estante.write_audit_sample(collection, INPUTS / "sample.xlsx")
    _fill("../in/doubts.xlsx", "answers.xlsx", ["id", "text", "check"])
    _fill("../in/sample.xlsx", "audited.xlsx", ["id", "text"])
    _answer_in_log("003.txt")


def grown() -> None:
    """With an addition to take back, and an index and an export from before it."""
    _from(answered, "search hospital", "export -o out/export", "add ../in/more.csv")
    _answer_in_log("062.txt")


def named() -> None:
    _from(answered, "entities hide Porto")
    _answer_in_log("004.txt")


def parsed() -> None:
    """With a thesaurus, an edit of it and a study that has a verdict."""
    _from(answered, "search hospital", "thesaurus build", "thesaurus edit escola --note Pública")
    with estante.open_collection(Path.cwd() / "collection") as collection:
        estante.set_up_study(collection, ["escola", "hospital"], ["default"], top=5)
        first = judging.judging_sheet(collection, "Model", "hospital")[0]
        judging.record_verdict(collection, "Model", "hospital", first.related, "similar")
    run_here(f"thesaurus workbook -o ../in/thesaurus.xlsx {HERE}")
    _annotate(INPUTS / "thesaurus.xlsx")
    _answer_in_log("005.txt")


def outdated() -> None:
    """With documents that came after the thesaurus."""
    _from(parsed, "add ../in/more.zip")
    _answer_in_log("006.txt")


def exported() -> None:
    """No collection, but the export and the backup of one."""
    _from(parsed, "export -o ../in/export")
    with estante.open_collection(Path.cwd() / "collection") as collection:
        write_backup(collection, INPUTS / "backup.zip")
    shutil.make_archive("../in/export", "zip", "../in/export")
    shutil.rmtree("collection")


def shelved() -> None:
    _from(exported)
    shutil.copytree(made(Path.cwd().parent, answered) / "collection", "shelf/Atas")


def released(fixture: str) -> Start:
    """A collection as an earlier format stored it."""

    def start() -> None:
        shutil.copytree(FIXTURES / fixture / "collection", "collection")

    start.__name__ = fixture.replace("/", "-")
    return start
