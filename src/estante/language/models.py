"""Finding and loading a language's spaCy model: from a named folder, an installed package or the cache."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from estante.cache import cache_folder
from estante.errors import EstanteError
from estante.language.profile import Profile, profile

if TYPE_CHECKING:
    import spacy


@dataclass(frozen=True, slots=True)
class Mixture:
    """Those of Estante's languages, besides the main one, that some documents are in."""

    #: From texts to the language that each is read in, and the version of that function.
    recognise: Callable[[Sequence[str]], list[str]]
    version: str
    #: For each language: how many documents, and the ids of the first.
    counts: Mapping[str, int]
    examples: Mapping[str, Sequence[str]] = field(default_factory=dict)
    #: The languages in each shard that has any.
    shards: Mapping[int, Sequence[str]] = field(default_factory=dict)
    #: The spaCy models that the user named for them.
    folders: Mapping[str, Path | None] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Language:
    """A language by its `code`, such as ``pt``, and the `folder` of one's own spaCy model, if any."""

    code: str
    folder: Path | None = None
    #: Set for the main language of documents that are not all in it.
    mixture: Mixture | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        profile(self.code)

    @property
    def profile(self) -> Profile:
        """Its rules and word lists."""
        return profile(self.code)

    @property
    def others(self) -> tuple[str, ...]:
        """The codes of the other languages that some of the documents are read in."""
        return tuple(sorted(self.mixture.counts)) if self.mixture else ()

    def each(self) -> "list[Language]":
        """This language and those others, each by itself."""
        folders = self.mixture.folders if self.mixture else {}
        return [Language(self.code, self.folder), *(Language(x, folders.get(x)) for x in self.others)]

    def codes(self, texts: Sequence[str]) -> list[str]:
        """The language that each of those documents' texts is read in."""
        return self.mixture.recognise(texts) if self.mixture else [self.code] * len(texts)

    @property
    def is_fetched(self) -> bool:
        """Whether `model` needs no download."""
        return self.profile.spacy_model is not None and self._at_hand() is not None

    def model(self) -> Path:
        """The folder that `spacy.load` takes. The default model is fetched the first time."""
        if (folder := self._at_hand()) is None:
            from estante.language.download import fetch_model

            fetch_model(self._default_model(), folder := self._cached())
        model = model_in(folder)
        if (found := language_of(model)) != self.code:
            expected = {"language": self.profile.name, "model": self.profile.spacy_model}
            raise EstanteError("language.other-model", folder=folder, found=found, **expected)
        return model

    def model_name(self) -> str:
        """The model's name and version, for telling whether what was stored came from it."""
        meta = _meta(self.model())
        return f"{meta['lang']}_{meta.get('name')}-{meta.get('version')}"

    def _default_model(self) -> str:
        if self.profile.spacy_model is None:
            raise EstanteError("language.no-parser", language=self.profile.name)
        return self.profile.spacy_model

    def _at_hand(self) -> Path | None:
        name = self._default_model()
        if self.folder is not None:
            return self.folder
        installed = find_spec(name)
        if installed is not None and installed.origin is not None:
            return Path(installed.origin).parent
        return self._cached() if self._cached().is_dir() else None

    def _cached(self) -> Path:
        return cache_folder() / "models" / self._default_model()


def load_model(language: Language, needed: str, unused: Sequence[str]) -> "spacy.Language":
    """The language's pipeline, which must have the component `needed`, without those `unused`."""
    import spacy
    from thinc.api import use_ops

    model = language.model()
    try:
        # NumPy's BLAS multiplies these matrices faster than the one that spaCy brings.
        with use_ops("numpy", use_blis=False):
            nlp = spacy.load(model, exclude=unused)
    except (OSError, ValueError, EOFError) as error:
        raise EstanteError("language.unloadable-model", folder=model, reason=error) from error
    if needed not in nlp.pipe_names:
        usual = language.profile.spacy_model
        raise EstanteError("language.missing-component", folder=model, component=needed, model=usual)
    return nlp


def model_in(folder: Path) -> Path:
    """The model's own folder, given that or the package that it was unpacked from."""
    for pattern in ("config.cfg", "*/config.cfg", "*/*/config.cfg", "site-packages/*/*/config.cfg"):
        found = [path.parent for path in folder.glob(pattern) if path.with_name("meta.json").is_file()]
        if len(found) == 1:
            return found[0]
    raise EstanteError("language.no-model", folder=folder)


def language_of(model: Path) -> str:
    """The language code that a model declares."""
    return _meta(model)["lang"]


def spacy_vocabulary(model: Path) -> tuple[list[str], list[int]]:
    """Every spelling that has a vector, in the model's order, and its row of the model's table."""
    import msgpack
    from spacy.strings import get_string_id

    words = {get_string_id(word): word for word in json.loads((model / "vocab/strings.json").read_bytes())}
    rows = msgpack.unpackb((model / "vocab/key2row").read_bytes(), strict_map_key=False)
    keys = [key for key in rows if words.get(key)]
    return [words[key] for key in keys], [rows[key] for key in keys]


def _meta(model: Path) -> dict[str, str]:
    file = (model / "meta.json").stat()
    return _read_meta(model, (file.st_ino, file.st_size, file.st_mtime_ns))


@lru_cache(maxsize=8)
def _read_meta(model: Path, edition: tuple[int, ...]) -> dict[str, str]:
    """A page asks several times. `edition` changes with the file, which is then read again."""
    try:
        meta = json.loads((model / "meta.json").read_bytes())
        return {key: str(meta[key]) for key in ("lang", "name", "version")}
    except (ValueError, KeyError, TypeError) as error:
        raise EstanteError("language.damaged-model", folder=model) from error
