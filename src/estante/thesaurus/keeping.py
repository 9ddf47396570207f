"""Where a collection keeps each method's thesaurus, and when it must be built again."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from estante.collection import Collection
from estante.collection.products import BuildStatus, Product
from estante.language import tokens
from estante.text.analyser import analyser_for
from estante.text.recognition import language_for
from estante.thesaurus.file import FORMAT, DamagedError, ThesaurusFile
from estante.thesaurus.glossary.store import Glossary
from estante.thesaurus.methods import DEFAULT, METHODS
from estante.thesaurus.model import ThesaurusSettings

_CHOSEN = "thesauri"


def chosen_settings(collection: Collection) -> dict[str, ThesaurusSettings]:
    """The methods that the user asked to build, with their settings; the latest comes last."""
    chosen = collection.database.setting(_CHOSEN, {})
    return {name: ThesaurusSettings(**given) for name, given in chosen.items()}


def remember(collection: Collection, methods: Mapping[str, ThesaurusSettings]) -> None:
    """Note what the user asked for, so that it outlives the files."""
    earlier = {name: given for name, given in chosen_settings(collection).items() if name not in methods}
    collection.database.set(_CHOSEN, {name: asdict(given) for name, given in {**earlier, **methods}.items()})


def ever_built(collection: Collection) -> dict[str, ThesaurusSettings]:
    """Those methods, and any that were built because something needed them."""
    stored = {name: ThesaurusSettings() for name in METHODS if _path(collection, name).is_file()}
    return stored | chosen_settings(collection)


def usual_method(collection: Collection) -> str:
    """The method meant when none is named: the default, unless the user built only others."""
    chosen = list(chosen_settings(collection))
    return chosen[-1] if chosen and DEFAULT not in ever_built(collection) else DEFAULT


def stored_file(collection: Collection, method: str) -> ThesaurusFile | None:
    """The method's file however old it is, if there is one that this version reads."""
    if (path := _path(collection, method)).is_file():
        with suppress(DamagedError):
            if (file := ThesaurusFile(path)).about["format"] == FORMAT:
                return file
    return None


class StoredThesauri(Product):
    """Some methods' files. Those that are stale are built from one reading of the terms."""

    def __init__(self, collection: Collection, methods: Mapping[str, ThesaurusSettings]) -> None:
        super().__init__("thesaurus", collection.locks)
        self._collection, self._methods = collection, methods

    def status(self) -> BuildStatus:
        files = {method: stored_file(self._collection, method) for method in self._methods}
        current = all(self._is_current(method, file) for method, file in files.items())
        return BuildStatus(all(files.values()), () if current else self._collection.documents.shards())

    def _is_current(self, method: str, file: ThesaurusFile | None) -> bool:
        """Whether the file is whole, and comes from today's documents, glossary and settings."""
        if file is None or not language_for(self._collection).is_fetched:
            return False
        return file.about == _about(self._collection, method, self._methods[method]) and file.is_whole()

    def _update(self, status: BuildStatus) -> None:
        from estante.thesaurus.build import ThesaurusWriter, read_corpus

        collection, wanted = self._collection, self._methods.items()
        stale = {name: x for name, x in wanted if not self._is_current(name, stored_file(collection, name))}
        about = {name: _about(collection, name, settings) for name, settings in stale.items()}
        corpus = read_corpus(collection, language_for(collection), Glossary(collection).spellings())
        writer = ThesaurusWriter(corpus, collection.database)
        for name, settings in stale.items():
            method = resolve_name(f"estante.thesaurus.methods.{METHODS[name][0]}")
            writer.write(_path(collection, name), method(corpus, settings), about[name])


def _path(collection: Collection, method: str) -> Path:
    return collection.derived(f"thesaurus-{method}.sqlite")


def _about(collection: Collection, method: str, settings: ThesaurusSettings) -> dict[str, Any]:
    language = language_for(collection)
    left_out = {"left_out": language.mixture.counts} if language.mixture else {}
    return left_out | {
        "format": FORMAT,
        "method": method,
        "language": language.code,
        "settings": asdict(settings),
        "revision": collection.documents.revision,
        "tokens": tokens.token_layer(replace(language, mixture=None)).lineage,
        "analyser": analyser_for(language.code).version,
        "glossary": Glossary(collection).digest,
    }
