"""The paths that files of labels mean by their names and codes."""

from collections.abc import Collection, Sequence

from estante.categorize.categories import Category, category_finder, is_catch_all, path_key, split_path
from estante.collection.scheme import LEVEL
from estante.errors import EstanteError, InputError
from estante.evaluation.label_files import LabelFile
from estante.progress import warn


def full_paths(
    files: Sequence[LabelFile], typed: Sequence[list[str]], scheme: list[Category] | None
) -> list[dict[str, str]]:
    """For each file, the gold first, the path of each name `typed` in it, spelled one way in all."""
    names = [[LEVEL.join(split_path(name)) for name in each] for each in typed]
    tree, resolve = (_scheme_shown(files, names), _completed) if scheme is None else (scheme, _in_scheme)
    spellings: dict[str, str] = {}
    paths = []
    for file, written, spaced in zip(files, typed, names, strict=True):
        found = resolve(file, spaced, tree)
        paths.append(
            {key: _spelt(found.get(name, name), spellings) for key, name in zip(written, spaced, strict=True)}
        )
    return paths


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
