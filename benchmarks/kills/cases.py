"""All that writes to a collection, or of one."""

from pathlib import Path

import estante
from benchmarks.kills import visits
from benchmarks.kills.starts import (
    INPUTS,
    answered,
    exported,
    grown,
    named,
    nothing,
    outdated,
    parsed,
    released,
    shelved,
    unsorted,
)
from benchmarks.kills.trials import SERVE, Case
from estante.api.shelf import Shelf, write_backup


def back_up() -> None:
    with estante.open_collection(Path.cwd() / "collection") as collection:
        write_backup(collection, Path("out", "backup.zip"))


def restore_backup() -> None:
    Shelf(Path("shelf")).restore(INPUTS / "backup.zip", "Cópia")


def restore_export() -> None:
    Shelf(Path("shelf")).restore(INPUTS / "export.zip", "Cópia")


def make_collection() -> None:
    Shelf(Path("shelf")).create("Nova")


def rename_collection() -> None:
    Shelf(Path("shelf")).rename(Path("shelf", "Atas").resolve(), "Ofícios")


def delete_collection() -> None:
    Shelf(Path("shelf")).delete(Path("shelf", "Atas").resolve())


def use_shelf() -> None:
    (shelf := Shelf(Path("shelf"))).delete(shelf.create("Outra"))


_LABELS = ("labels",)
_SORT = "categorize --categories ../in/categorias.txt -o out/labels.csv"
_QUEUE, _FIND, _NAMES = "classify", "search escola hospital --json", "entities list --json"
_TERM = "thesaurus show escola --json"
_FORMATS = ("format-1", "format-1/answers", "format-1/reviewed", "format-2")

# The light ones come first: a fork costs more once models are loaded.
CASES = [
    *(Case("migration", released(fixture), "info", weight=0.8) for fixture in _FORMATS),
    Case("add", nothing, "add ../in/noticias"),
    Case("add", unsorted, "add ../in/many.jsonl"),
    Case("add", unsorted, "add ../in/more.xlsx", weight=0.4),
    Case("add", answered, "add ../in/more.csv", gradual=_LABELS, probe=_QUEUE),
    Case("add", answered, "add ../in/unrelated.csv --replace", gradual=_LABELS),
    Case("add", grown, "add --undo", gradual=_LABELS, probe=_QUEUE),
    Case("categories", answered, "categories rename Esporte Desporto", weight=0.5),
    Case("categories", answered, "categories merge Tecnologia --into Economia", weight=0.5),
    Case("categories", answered, "categories move Cultura --under Educação", weight=0.5),
    Case("categories", answered, "categories remove Tecnologia", weight=0.5),
    Case("sorting", unsorted, f"{_SORT} --save out/sorter.model --report out/report.html"),
    Case(
        "sorting",
        answered,
        f"{_SORT} --categories ../in/changed.txt --examples ../in/further.csv",
        probe=_QUEUE,
        weight=1.5,
    ),
    Case("sorting", unsorted, "classify --model ../in/saved.model -o out/labels.xlsx"),
    Case("sorting", unsorted, "discover --count 4 -o out/categories.txt --labels out/groups.csv", weight=0.5),
    Case("review", answered, "review --size 5 -o out/doubts.xlsx", weight=0.5),
    Case("review", answered, "review --answers ../in/answers.xlsx", probe=_QUEUE, weight=1.5),
    Case("audit", answered, "audit draw --size 20 -o out/sample.xlsx"),
    Case("audit", answered, "audit score --answers ../in/audited.xlsx"),
    Case("index", unsorted, "search hospital", probe=_FIND),
    Case("index", grown, "search hospital", probe=_FIND),
    Case("index", unsorted, "search hospital --workers 2", probe=_FIND, pool=True, weight=0.4),
    Case("export", answered, "export -o out/export"),
    Case("export", grown, "export -o out/export", weight=1.5),
    Case("reports", answered, "duplicates -o out/copies.csv", weight=0.4),
    Case("reports", answered, "report -o out/report.html", weight=0.4),
    Case("server", answered, SERVE, visits.answers, weight=2),
    Case("server", answered, SERVE, visits.files, _FIND, gradual=_LABELS, weight=1.5),
    Case("server", answered, SERVE, visits.table, _FIND, gradual=_LABELS, weight=1.5),
    Case("server", grown, SERVE, visits.removal),
    Case("server", unsorted, SERVE, visits.discovery, weight=0.5),
    Case("names", unsorted, "entities list -o out/names.csv", probe=_NAMES, weight=0.6),
    Case("names", named, "entities merge Angicos Casmurro", probe=_NAMES, weight=0.5),
    Case("names", named, "entities rename Casmurro Bentinho", probe=_NAMES, weight=0.5),
    Case("names", named, "entities hide Angicos", probe=_NAMES, weight=0.3),
    Case("names", named, "entities split 'Ariano Suassuna' Suassuna", probe=_NAMES, weight=0.3),
    Case("names", named, "entities undo 1", probe=_NAMES, weight=0.5),
    Case("parsing", unsorted, "discourse --format json -o out/trees.jsonl", weight=0.5),
    Case("thesaurus", outdated, "thesaurus build", probe=_TERM, weight=0.8),
    Case("thesaurus", parsed, "thesaurus glossary ../in/glossary.txt", weight=0.4),
    Case(
        "thesaurus",
        parsed,
        "thesaurus edit hospital --rename Hospitais --note Públicos",
        probe=_TERM,
        weight=0.5,
    ),
    Case("thesaurus", parsed, "thesaurus link hospital escola --as related", probe=_TERM, weight=0.4),
    Case("thesaurus", parsed, "thesaurus workbook --edits ../in/thesaurus.xlsx", weight=0.6),
    Case("thesaurus", parsed, "thesaurus undo", probe=_TERM, instead="thesaurus history", weight=0.4),
    Case("thesaurus", parsed, "thesaurus judges --rename Model Modelo", weight=0.4),
    Case("server", parsed, SERVE, visits.verdicts),
    Case("remove", parsed, "remove secret.txt 001.txt", probe=_FIND, weight=2),
    Case("export", exported, "add ../in/export"),
    Case("shelf", parsed, back_up),
    Case("shelf", shelved, restore_backup, instead=use_shelf),
    Case("shelf", shelved, restore_export, instead=use_shelf, weight=0.5),
    Case("shelf", shelved, make_collection, instead=use_shelf, weight=0.4),
    Case("shelf", shelved, rename_collection, instead=use_shelf, weight=0.4),
    Case("shelf", shelved, delete_collection, instead=use_shelf, weight=0.4),
]
