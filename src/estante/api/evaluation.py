"""Scoring a file of labels against gold labels."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from itertools import chain

from estante.categorize.categories import (
    Categories,
    Category,
    as_categories,
    category_finder,
    is_catch_all,
    path_key,
    split_path,
)
from estante.collection.scheme import LEVEL
from estante.errors import EstanteError, InputError
from estante.evaluation import labels as measures
from estante.evaluation.label_files import LabelFile, cell_splitter, read_label_file
from estante.evaluation.label_report import report_labels as report_labels
from estante.evaluation.labels import LabelEvaluation, compare_labellings
from estante.formats.text import StrPath
from estante.progress import inform, warn

#: From a cell to the paths of the categories that it names.
_Reader = Callable[[str], tuple[str, ...]]


def evaluate_labels(
    labels: StrPath,
    gold: StrPath,
    *,
    against: StrPath | None = None,
    categories: Categories | None = None,
    iterations: int = 9999,
    seed: int = 0,
) -> LabelEvaluation:
    """Score `labels` on the documents that have a category in `gold`, and test it `against` a rival.

    Each is a table with the columns ``id`` and ``category``; `iterations` and `seed` are those of the test.
    Category names match whatever their case and accents, and come back as the gold spells them.
    With the scheme in `categories`, the files may give codes, and the names of leaves that no label uses.
    """
    files = [read_label_file(path) for path in (gold, labels, against) if path is not None]
    readers = _readers(files, None if categories is None else as_categories(categories))
    every = {id_: readers[0](cell) for id_, cell in files[0].category.items()}
    wanted = {id_: right for id_, right in every.items() if right}
    if not wanted:
        raise InputError(gold, "evaluation.no-gold")
    if len(wanted) < len(every):
        warn("evaluation.blank-gold", path=gold, count=len(every) - len(wanted))
    right = list(wanted.values())
    given, *rival = (_answers(file, read, wanted) for file, read in zip(files[1:], readers[1:], strict=True))
    truth = measures.nearest_gold(right, given)
    sets = [_label_sets(file, read, wanted) for file, read in zip(files[:2], readers, strict=False)]
    several = any(len(found) > 1 for found in chain(*sets))
    return LabelEvaluation(
        len(truth),
        given.count(None),
        measures.accuracy(truth, given),
        measures.macro_f1(truth, given),
        _calibration(files[1], {id_: a == b for id_, a, b in zip(wanted, given, truth, strict=True) if a}),
        measures.category_scores(truth, given),
        measures.confusion(truth, given),
        compare_labellings(
            truth, given, rival[0], iterations, seed, gold_b=measures.nearest_gold(right, rival[0])
        )
        if rival
        else None,
        measures.level_scores(right, given),
        *(measures.micro_scores(*sets) if several else ()),
    )


def _readers(files: Sequence[LabelFile], scheme: list[Category] | None) -> list[_Reader]:
    """A reader for each file, the gold first, under which one category has one path and one spelling."""
    alone = {path_key(cell) for file in files for cell in set(file.category.values())}
    # A label with a semicolon is one name, unless a part of it is a category too.
    wholes = {cell for file in files[1:] for cell in file.category.values() if ";" in cell}
    wholes = {cell for cell in wholes if alone.isdisjoint(map(path_key, cell.split(";")))}
    split = cell_splitter([*wholes, *(form for each in scheme or () for form in (each.path, each.name))])
    cells = [dict.fromkeys(chain(file.category.values(), file.categories.values())) for file in files]
    names = [
        [*dict.fromkeys(LEVEL.join(split_path(name)) for cell in each for name in split(cell))]
        for each in cells
    ]
    if scheme is None:
        scheme, paths = _scheme_shown(files, names), _completed
    else:
        paths = _in_scheme
    spellings: dict[str, str] = {}

    def reader(file: LabelFile, typed: list[str]) -> _Reader:
        full = paths(file, typed, scheme)
        spelt = {name: _spelt(full.get(name, name), spellings) for name in typed}
        return cache(
            lambda cell: tuple(dict.fromkeys(spelt[LEVEL.join(split_path(name))] for name in split(cell)))
        )

    return [reader(file, typed) for file, typed in zip(files, names, strict=True)]


def _spelt(path: str, spellings: dict[str, str]) -> str:
    """A path with each of its levels as it was first spelled."""
    spelt = ""
    for name in path.split(LEVEL):
        longer = f"{spelt}{LEVEL}{name}" if spelt else name
        spelt = spellings.setdefault(path_key(longer), longer)
    return spelt


def _scheme_shown(files: Sequence[LabelFile], names: Sequence[list[str]]) -> list[Category]:
    """As much of the tree as the files show. In a labelling that has paths, a lone name is at the top."""
    paths = [name for name in names[0] if LEVEL in name]
    for file, typed in zip(files[1:], names[1:], strict=True):
        if any(LEVEL in name for name in typed):
            paths += [*typed, *sorted(filter(None, file.runners_up))]
    spellings: dict[str, str] = {}
    levels = (tuple(_spelt(path, spellings).split(LEVEL)) for path in paths)
    nodes = dict.fromkeys(path[:end] for path in levels for end in range(1, len(path) + 1))
    return [Category(path[-1], parents=path[:-1]) for path in nodes]


def _completed(file: LabelFile, names: Collection[str], scheme: list[Category]) -> dict[str, str]:
    """The paths of the lone names that the other files place. Among paths, a lone "Outros" is at the top."""
    has_paths = any(LEVEL in name for name in names)
    lone = [name for name in names if LEVEL not in name and not (has_paths and is_catch_all(Category(name)))]
    known = {path_key(category.name) for category in scheme}
    if scheme and not has_paths and (unplaced := [name for name in lone if path_key(name) not in known]):
        warn("evaluation.unplaced", path=file.path, names=unplaced[:10], n=len(unplaced))
    return _in_scheme(file, [name for name in lone if path_key(name) in known], scheme)


def _in_scheme(file: LabelFile, names: Collection[str], scheme: list[Category]) -> dict[str, str]:
    """The path of each name: a leaf's if there is one, or else a parent's."""
    find_leaf, find_any = category_finder(scheme, leaf=True), category_finder(scheme)
    paths = {}
    for name in names:
        try:
            paths[name] = find_leaf(name).path
        except EstanteError as error:
            if error.code != "schemes.not-a-leaf":
                raise InputError(file.path, error.message) from error
            paths[name] = find_any(name).path
    return paths


def _answers(file: LabelFile, read: _Reader, wanted: Mapping[str, Sequence[str]]) -> list[str | None]:
    path, labels = file.path, file.category
    lacking = [name for name in wanted if name not in labels]
    if len(lacking) == len(wanted):
        if not labels:
            raise InputError(path, "evaluation.no-rows", wanted=lacking[0])
        raise InputError(path, "evaluation.other-ids", wanted=lacking[0], found=next(iter(labels)))
    if lacking:
        warn("evaluation.lacking", path=path, count=len(lacking), example=lacking[0])
    if extra := len(labels) - len(wanted) + len(lacking):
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
