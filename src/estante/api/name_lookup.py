"""Finding a name that someone typed in a collection's index of names."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from estante.api.entities import tagging_language
from estante.collection import Collection
from estante.collection.derived import DerivedDatabase
from estante.entities.names import product
from estante.entities.names.lookup import NameMatch, look_up
from estante.entities.names.reader import ListedName, NameIndex
from estante.errors import EstanteError
from estante.formats.text import StrPath
from estante.messages import Message
from estante.progress import log

R = TypeVar("R")

#: How many of the people that a surname fits are offered.
OFFERED = 12


@dataclass(frozen=True, slots=True)
class NameChoices:
    """The names that something typed may stand for, when it is not plainly one."""

    names: list[ListedName]
    notice: Message


def documents_mentioning(collection: Collection, name: str, *, model: StrPath | None = None) -> list[int]:
    """The keys, ascending, of the documents that have `name` in any of its variants.

    A surname that fits several people gives the documents of them all, with a warning that names them.
    """

    def find(names: NameIndex) -> list[int]:
        meaning = look_up(names, name, tagging_language(collection, model))
        if choices := choices_of(names, name, meaning):
            log.warning(choices.notice)
        return sorted(names.documents(meaning.entries))

    return indexed(collection, model, find)


def name_choices(collection: Collection, name: str) -> NameChoices | None:
    """What else to offer someone who asked for `name`."""
    language = tagging_language(collection, None)
    return indexed(collection, None, lambda names: choices_of(names, name, look_up(names, name, language)))


def choices_of(names: NameIndex, typed: str, meaning: NameMatch) -> NameChoices | None:
    several = len(meaning.entries) > 1
    if not (entries := meaning.entries if several else meaning.others):
        return None
    offered = names.listed(entries[:OFFERED])
    values = {"name": typed, "n": len(entries), "names": [each.name for each in offered]}
    return NameChoices(offered, Message("names.several" if several else "names.may-also-be", **values))


def one_entry(collection: Collection, names: NameIndex, typed: str, model: StrPath | None) -> NameMatch:
    """What was typed, which must stand for exactly one name."""
    meaning = look_up(names, typed, tagging_language(collection, model))
    if not meaning.entries:
        raise EstanteError("search.unknown-entity", name=typed)
    if len(meaning.entries) > 1:
        offered = [each.name for each in names.listed(meaning.entries[:OFFERED])]
        raise EstanteError("names.choose-one", name=typed, n=len(meaning.entries), names=offered)
    return meaning


def stored_names(collection: Collection, model: StrPath | None = None) -> DerivedDatabase:
    """The collection's index of names as a product."""
    return product.stored_names(collection, tagging_language(collection, model), model)


def indexed(collection: Collection, model: StrPath | None, ask: Callable[[NameIndex], R]) -> R:
    """Ask something of the index, once it is up to date with the documents and with people's edits."""
    return product.read_names(collection, tagging_language(collection, model), model, ask)
