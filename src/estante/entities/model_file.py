"""A tagger's file: a NumPy archive of plain arrays and a JSON header. Nothing in it is ever executed."""

import json
import zipfile
import zlib
from collections.abc import Mapping
from dataclasses import asdict
from functools import lru_cache
from os import PathLike
from pathlib import Path

import numpy as np

from estante.entities.features import CLASSES
from estante.entities.lexicon import DIMENSIONS, LINKS, TaggerLexicon
from estante.entities.network import NEAR, NetworkSize, shapes
from estante.entities.scheme import TagSet
from estante.entities.tagger import Tagger
from estante.errors import InputError
from estante.formats.limits import check_archive
from estante.formats.output import replacing
from estante.language.models import Language
from estante.language.profile import LANGUAGES

#: Raised whenever the features or the network change. Format 2 holds its language's small words; format 3
#: its abbreviations, networks of any size, and perhaps plain tags.
FORMAT = 3
KIND = "estante-tagger"
#: The small words of every tagger of format 1, whatever its language, with their places in `LINKS`.
_FORMAT_1_LINKS = {"de": 0, "e": 2} | dict.fromkeys(["da", "das", "do", "dos"], 1)
_FORMAT_1_LINKS |= dict.fromkeys(["em", "na", "nas", "no", "nos"], 3)

#: Each row of an array is rounded to this many steps either side of zero.
_WEIGHT_STEPS, _VECTOR_STEPS = 127, 31
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, LookupError, TypeError, ValueError, AttributeError)


def save_tagger(tagger: Tagger, path: str | PathLike[str]) -> None:
    """Write the file whole or not at all, with each weight rounded to a byte."""
    header = {
        "kind": KIND,
        "format": FORMAT,
        "links": tagger.lexicon.links,
        "abbreviations": None if tagger.abbreviations is None else sorted(tagger.abbreviations),
        "language": tagger.language,
        "networks": len(tagger.networks),
        **asdict(tagger.scheme),
        "classes": dict(sorted(tagger.classes.items())),
    }
    lexicon = tagger.lexicon
    arrays = {
        "header": np.frombuffer(json.dumps(header).encode(), np.uint8),
        "keys": np.diff(lexicon.keys, prepend=np.uint32(0)),  # the differences compress far better
        "rows": lexicon.rows,
        "rarities": lexicon.rarities,
        **_rounded("vectors", lexicon.vectors, _VECTOR_STEPS),
    }
    for number, weights in enumerate(tagger.networks):
        for name, array in weights.items():
            arrays |= _rounded(f"{number}.{name}", array, _WEIGHT_STEPS)
    with replacing(path) as partial, partial.open("wb") as file:
        np.savez_compressed(file, allow_pickle=False, **arrays)


def shipped_tagger(language: Language) -> Path | None:
    """The file of Estante's own tagger for a language, if it has one."""
    return None if (name := language.profile.tagger) is None else Path(__file__).with_name("data") / name


def load_tagger(path: str | PathLike[str]) -> Tagger:
    """The tagger in a file; each process reads a file once for as long as it does not change."""
    return _load(Path(path), fingerprint(path))


def fingerprint(path: str | PathLike[str]) -> str:
    """Tells one tagger from another without reading more than the archive's index."""
    try:
        with zipfile.ZipFile(path) as archive:
            return f"{zlib.crc32(repr([member.CRC for member in archive.infolist()]).encode()):08x}"
    except (FileNotFoundError, IsADirectoryError) as error:
        raise InputError(path, "entities.no-tagger") from error
    except (*_DAMAGE, NotImplementedError) as error:
        raise InputError(path, "entities.damaged-tagger") from error


@lru_cache(maxsize=2)
def _load(path: Path, _fingerprint: str) -> Tagger:
    try:
        check_archive(path)
        with path.open("rb") as file, np.load(file, allow_pickle=False) as arrays:
            header = json.loads(arrays["header"].tobytes())
            _require(header["kind"] == KIND)
            if header["format"] > FORMAT:
                raise InputError(path, "entities.newer-tagger", found=header["format"], known=FORMAT)
            return _tagger(header, arrays)
    except (*_DAMAGE, RuntimeError, MemoryError, OSError) as error:
        raise InputError(path, "entities.damaged-tagger") from error


def _tagger(header: dict, arrays: Mapping[str, np.ndarray]) -> Tagger:
    types = tuple((str(category), str(kind)) for category, kind in header["types"])
    categories, plain = (tuple(map(str, names)) for names in (header["categories"], header.get("plain", ())))
    scheme = TagSet(categories, types, bool(header["morphology"]), plain)
    classes = {word: int(bits) % 2**CLASSES for word, bits in header["classes"].items()}
    keys = np.cumsum(arrays["keys"], dtype=np.uint32)
    listed = _FORMAT_1_LINKS if header["format"] == 1 else header["links"]
    links = {word: int(place) % len(LINKS) for word, place in listed.items()}
    lexicon = TaggerLexicon(keys, arrays["rows"], arrays["rarities"], _restored("vectors", arrays), links)
    names, numbers = list(shapes(scheme, NetworkSize())), range(header["networks"])
    networks = [{name: _restored(f"{number}.{name}", arrays) for name in names} for number in numbers]
    _require(header["format"] >= 1 and header["language"] in LANGUAGES)
    _require(bool(networks and scheme.categories))
    _require(all(category in scheme.categories for category, _ in types))
    _require(keys.shape == lexicon.rows.shape == lexicon.rarities.shape and lexicon.rows.dtype.kind == "u")
    _require(lexicon.vectors.shape[1:] == (DIMENSIONS,) and lexicon.rows.max() < len(lexicon.vectors))
    for weights in networks:
        size = NetworkSize.of(weights)
        _require(size.width >= NEAR and {x: weights[x].shape for x in names} == shapes(scheme, size))
    known = header.get("abbreviations")
    abbreviations = None if known is None else frozenset(map(str, known))
    return Tagger(header["language"], scheme, lexicon, classes, networks, abbreviations)


def _rounded(name: str, array: np.ndarray, steps: int) -> dict[str, np.ndarray]:
    """A byte for each number, and a scale for each row."""
    scales = np.abs(array).max(axis=-1, keepdims=True) / steps
    return {name: np.rint(array / np.where(scales > 0, scales, 1)).astype(np.int8), f"{name}.scales": scales}


def _restored(name: str, arrays: Mapping[str, np.ndarray]) -> np.ndarray:
    scales = arrays[f"{name}.scales"]
    _require(bool(np.isfinite(scales).all()))
    return np.asarray(arrays[name] * scales, np.float32)


def _require(condition: bool) -> None:
    if not condition:
        raise ValueError("the parts of the tagger do not fit together")
