"""A sorter as one file: a ZIP of NumPy arrays and a JSON description, with no pickle."""

import json
import zipfile
import zlib
from os import PathLike
from pathlib import Path

import numpy as np

from estante.categorize.model import load_method
from estante.categorize.options import METHODS
from estante.categorize.sorter import Sorter
from estante.errors import InputError
from estante.formats.limits import check_archive
from estante.formats.output import replacing

KIND = "estante categorizer"
FORMAT = 1
_DESCRIPTION = "model.json"


def save_sorter(sorter: Sorter, path: str | PathLike[str]) -> None:
    """Write the sorter whole or not at all; the same sorter gives the same bytes."""
    values, arrays = sorter.model.state()
    rules = {"method": sorter.method, "allow_none": sorter.allow_none, "multi_label": sorter.multi_label}
    description = {"kind": KIND, "format": FORMAT, **rules, "model": values}
    with replacing(path) as partial, zipfile.ZipFile(partial, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), json.dumps(description, ensure_ascii=False))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load_sorter(path: str | PathLike[str]) -> Sorter:
    """Read what `save_sorter` wrote."""
    try:
        check_archive(Path(path))
        with np.load(path, allow_pickle=False) as archive:
            description = json.loads(archive[_DESCRIPTION])
            if description["kind"] != KIND:
                raise ValueError(description["kind"])
            if description["format"] > FORMAT or description["method"] not in METHODS:
                raise InputError(path, "it was saved by a newer Estante. Upgrade Estante to use it.")
            arrays = {name: archive[name] for name in archive.files if name != _DESCRIPTION}
        model = load_method(description["method"]).restore(description["model"], arrays)
        return Sorter(description["method"], model, description["allow_none"], description["multi_label"])
    except FileNotFoundError as error:
        raise InputError(
            path, "there is no such file. Make a model with: estante categorize --save"
        ) from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            path, "it is damaged, or is not a saved model. Make one with: estante categorize --save"
        ) from error
