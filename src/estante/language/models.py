"""Finding a language's spaCy model: a folder that the user names, an installed package or the cache."""

import json
import os
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from estante.errors import EstanteError, UnknownNameError

MODELS = {"pt": "pt_core_news_md", "en": "en_core_web_md"}
NAMES = {"pt": "Portuguese", "en": "English"}


@dataclass(frozen=True, slots=True)
class Language:
    """A language, and the user's own model for it if they named one. Cheap to send to a worker."""

    code: str
    folder: Path | None = None

    def __post_init__(self) -> None:
        if self.code not in MODELS:
            raise UnknownNameError("language", self.code, MODELS)

    def model(self) -> Path:
        """The folder that `spacy.load` takes. The default model is fetched the first time."""
        if self.folder is not None:
            return self._checked(self.folder)
        name = MODELS[self.code]
        installed = find_spec(name)
        if installed is not None and installed.origin is not None:
            return self._checked(Path(installed.origin).parent)
        cached = cache_folder() / "models" / name
        if not cached.is_dir():
            from estante.language.download import fetch_model

            fetch_model(name, cached)
        return self._checked(cached)

    def model_name(self) -> str:
        """The model's name and version, for telling whether what was stored came from it."""
        meta = _meta(self.model())
        return f"{meta['lang']}_{meta.get('name')}-{meta.get('version')}"

    def _checked(self, folder: Path) -> Path:
        model = model_in(folder)
        if (found := language_of(model)) != self.code:
            raise EstanteError(
                f"The model in {folder} is for the language {found!r}, and the documents are in "
                f"{NAMES[self.code]}. Name a model such as {MODELS[self.code]}."
            )
        return model


def model_in(folder: Path) -> Path:
    """The model's own folder, given that or the package that it was unpacked from."""
    for pattern in ("config.cfg", "*/config.cfg", "*/*/config.cfg", "site-packages/*/*/config.cfg"):
        found = [path.parent for path in folder.glob(pattern) if path.with_name("meta.json").is_file()]
        if len(found) == 1:
            return found[0]
    raise EstanteError(
        f"{folder} does not hold one spaCy model. Name the folder that has config.cfg and meta.json in it."
    )


def language_of(model: Path) -> str:
    """The language code that a model declares."""
    return _meta(model)["lang"]


def cache_folder() -> Path:
    """Where models are kept: ``ESTANTE_CACHE``, else the system's place for a user's caches."""
    import platformdirs

    return Path(os.environ.get("ESTANTE_CACHE") or platformdirs.user_cache_path("estante"))


def _meta(model: Path) -> dict[str, str]:
    try:
        meta = json.loads((model / "meta.json").read_bytes())
        return {key: str(meta[key]) for key in ("lang", "name", "version")}
    except (ValueError, KeyError, TypeError) as error:
        raise EstanteError(
            f"The model in {model} is damaged. Delete that folder, or name another."
        ) from error
