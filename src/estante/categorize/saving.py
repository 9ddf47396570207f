"""A sorter as one file: a ZIP of NumPy arrays and a JSON description, with no pickle."""

import json
import zipfile
import zlib
from functools import partial
from pathlib import Path

import numpy as np

from estante.categorize import format1
from estante.categorize.model import load_method
from estante.categorize.options import METHODS
from estante.categorize.regrouping import regrouped
from estante.categorize.sorter import FORMAT, Sorter
from estante.errors import InputError
from estante.formats.limits import check_archive
from estante.formats.output import replacing
from estante.formats.text import StrPath

KIND = "estante categorizer"
_DESCRIPTION = "model.json"


def save_sorter(sorter: Sorter, path: StrPath) -> None:
    """Write the sorter whole or not at all; the same sorter gives the same bytes."""
    values, arrays = sorter.model.state()
    rules = {"method": sorter.method, "allow_none": sorter.allow_none, "multi_label": sorter.multi_label}
    description = {"kind": KIND, "format": sorter.format, **rules, "model": values}
    with replacing(path) as draft, zipfile.ZipFile(draft, "w") as archive:
        archive.writestr(zipfile.ZipInfo(_DESCRIPTION), json.dumps(description, ensure_ascii=False))
        for name, array in arrays.items():
            with archive.open(zipfile.ZipInfo(f"{name}.npy"), "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def load_sorter(path: StrPath) -> Sorter:
    """Read what `save_sorter` wrote."""
    try:
        check_archive(Path(path))
        with np.load(path, allow_pickle=False) as archive:
            description = json.loads(archive[_DESCRIPTION])
            if description["kind"] != KIND:
                raise ValueError(description["kind"])
            if description["format"] > FORMAT or description["method"] not in METHODS:
                raise InputError(path, "categorize.newer-model")
            arrays = {name: archive[name] for name in archive.files if name != _DESCRIPTION}
        method, values, version = description["method"], description["model"], description["format"]
        restore = partial(format1.restore, method) if version == 1 else load_method(method).restore
        model = restore(values, arrays)
        if "taught" in values:
            from estante.categorize.learning.model import TaughtModel

            model = TaughtModel.restore(model, values, arrays)
        model = regrouped(model, model.names)
        return Sorter(method, model, description["allow_none"], description["multi_label"], version)
    except FileNotFoundError as error:
        raise InputError(path, "categorize.no-model-file") from error
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise InputError(path, "categorize.damaged-model") from error
