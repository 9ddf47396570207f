"""Scoring a file of labels against gold labels."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING

from estante.errors import InputError
from estante.evaluation import labels as measures
from estante.evaluation.label_files import LabelFile, cell_splitter, read_label_file
from estante.evaluation.label_report import report_labels as report_labels
from estante.evaluation.labels import LabelEvaluation, compare_labellings
from estante.formats.text import StrPath, typed_key
from estante.progress import inform, warn

if TYPE_CHECKING:
    from estante.categorize.categories import Categories

#: From a cell to the paths of the categories that it names.
_Reader = Callable[[str], tuple[str, ...]]


def evaluate_labels(
    labels: StrPath,
    gold: StrPath,
    *,
    against: StrPath | None = None,
    categories: "Categories | None" = None,
    iterations: int = 9999,
    seed: int = 0,
) -> LabelEvaluation:
    """Score `labels` on the documents that have a category in `gold`, and test it `against` a rival.

    Each is a table with the columns ``id`` and ``category``; `iterations` and `seed` are those of the test.
    Category names match whatever their case and accents, and come back as the gold spells them.
    Documents whose label is an example or a correction are left out: they taught the model.
    With the scheme in `categories`, the files may give codes, and the names of leaves that no label uses.
    """
    files = [read_label_file(path) for path in (gold, labels, against) if path is not None]
    readers = _readers(files, categories)
    every = {id_: readers[0](cell) for id_, cell in files[0].category.items()}
    wanted = {id_: right for id_, right in every.items() if right}
    if not wanted:
        raise InputError(gold, "evaluation.no-gold")
    if len(wanted) < len(every):
        warn("evaluation.blank-gold", path=gold, count=len(every) - len(wanted))
    if taught := wanted.keys() & set().union(*(file.answered for file in files[1:])):
        wanted = {id_: right for id_, right in wanted.items() if id_ not in taught}
        if not wanted:
            raise InputError(gold, "evaluation.all-taught")
        warn("evaluation.taught", path=gold, n=len(taught))
    right = list(wanted.values())
    given, *rival = (
        _answers(file, read, wanted, taught) for file, read in zip(files[1:], readers[1:], strict=True)
    )
    truth = measures.nearest_gold(right, given)
    listed = any(
        file.categories or any(";" in cell for cell in set(file.category.values())) for file in files[:2]
    )
    sets = [_label_sets(file, read, wanted) for file, read in zip(files[:2], readers, strict=False) if listed]
    several = any(len(found) > 1 for found in chain(*sets))
    precision, recall, f1 = measures.micro_scores(*sets) if several else (None, None, None)
    tests = None
    if rival:
        theirs = measures.nearest_gold(right, rival[0])
        tests = compare_labellings(truth, given, rival[0], iterations, seed, gold_b=theirs)
    return LabelEvaluation(
        len(truth),
        given.count(None),
        measures.accuracy(truth, given),
        measures.macro_f1(truth, given),
        _calibration(files[1], {id_: a == b for id_, a, b in zip(wanted, given, truth, strict=True) if a}),
        measures.category_scores(truth, given),
        measures.confusion(truth, given),
        tests,
        measures.level_scores(right, given),
        precision,
        recall,
        f1,
        len(taught),
    )


def _readers(files: Sequence[LabelFile], categories: "Categories | None") -> list[_Reader]:
    """A reader for each file, the gold first, under which one category has one path and one spelling."""
    scheme = None
    if categories is not None:
        from estante.categorize.categories import as_categories

        scheme = as_categories(categories)
    alone = {typed_key(cell) for file in files for cell in set(file.category.values())}
    # A label with a semicolon is one name, unless a part of it is a category too.
    wholes = {cell for file in files[1:] for cell in set(file.category.values()) if ";" in cell}
    wholes = {cell for cell in wholes if alone.isdisjoint(map(typed_key, cell.split(";")))}
    split = cell_splitter([*wholes, *(form for each in scheme or () for form in (each.path, each.name))])
    cells = [dict.fromkeys(chain(file.category.values(), file.categories.values())) for file in files]
    names = [list(dict.fromkeys(chain.from_iterable(map(split, each)))) for each in cells]
    if scheme or any(">" in name or "›" in name for name in chain(*names)):
        from estante.api.label_paths import full_paths  # flat labels need not wait for it to load

        paths = full_paths(files, names, scheme)
    else:
        spellings: dict[str, str] = {}
        paths = [{name: spellings.setdefault(typed_key(name), name) for name in each} for each in names]

    def reader(spelt: dict[str, str]) -> _Reader:
        return cache(lambda cell: tuple(dict.fromkeys(spelt[name] for name in split(cell))))

    return list(map(reader, paths))


def _answers(
    file: LabelFile, read: _Reader, wanted: Mapping[str, Sequence[str]], taught: set[str]
) -> list[str | None]:
    path, labels = file.path, file.category
    lacking = [name for name in wanted if name not in labels]
    if len(lacking) == len(wanted):
        if not labels:
            raise InputError(path, "evaluation.no-rows", wanted=lacking[0])
        raise InputError(path, "evaluation.other-ids", wanted=lacking[0], found=next(iter(labels)))
    if lacking:
        warn("evaluation.lacking", path=path, count=len(lacking), example=lacking[0])
    if extra := len(labels) - len(wanted) + len(lacking) - len(taught & labels.keys()):
        inform("evaluation.unscored", path=path, count=extra)
    answers = [next(iter(read(labels.get(name, ""))), None) for name in wanted]
    if strange := sorted(set(filter(None, answers)).difference(*wanted.values())):
        warn("evaluation.strange-categories", path=path, names=strange[:10])
    return answers


def _label_sets(file: LabelFile, read: _Reader, ids: Collection[str]) -> list[tuple[str, ...]]:
    """Each document's ``categories``, unless its ``category`` was corrected and no longer heads them."""
    pairs = ((read(file.category.get(id_, "")), read(file.categories.get(id_, ""))) for id_ in ids)
    return [every if first and every[: len(first)] == first else first for first, every in pairs]


def _calibration(file: LabelFile, right: Mapping[str, bool]) -> float | None:
    """Over the documents that have both a category and a confidence."""
    if not (confidences := file.confidences(right)):
        return None
    return measures.expected_calibration_error(
        list(confidences.values()), [right[id_] for id_ in confidences]
    )
