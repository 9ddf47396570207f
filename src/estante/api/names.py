"""Who and what a collection mentions."""

import sqlite3
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from estante.api.entities import tagging_language
from estante.api.filters import Filters, allowed_keys
from estante.collection import Collection
from estante.collection.derived import DerivedDatabase
from estante.entities import harem
from estante.entities.layer import entity_layer
from estante.entities.model_file import load_tagger
from estante.entities.names import index
from estante.entities.names.edits import NameEdits
from estante.entities.names.lookup import Meaning, look_up
from estante.entities.names.reader import ListedName, NameIndex, Selection
from estante.entities.names.replay import apply_edits
from estante.entities.rules.vocabulary import RULE_CATEGORIES
from estante.errors import EstanteError, UnknownNameError
from estante.formats.entities.model import label_name
from estante.formats.text import StrPath
from estante.messages import Message
from estante.progress import log
from estante.tabulation.spelling import Spelling

R = TypeVar("R")

#: The kinds of name that Estante's own taggers and rules give.
KINDS = (*harem.TYPES, *RULE_CATEGORIES)
NAME_COLUMNS = ("name", "category", "mentions", "documents", "variants")
#: How many of the people that a surname fits are offered.
OFFERED = 12


@dataclass(frozen=True, slots=True)
class NameChoices:
    """The names that something typed may stand for, when it is not plainly one."""

    names: list[ListedName]
    notice: Message


def list_entities(
    collection: Collection,
    *,
    top: int | None = 50,
    kind: str | Iterable[str] = (),
    category: str | None = None,
    where: Mapping[str, Any] | None = None,
    spelling: Spelling | None = None,
    document: str | None = None,
    model: StrPath | None = None,
    search: str = "",
    skip: int = 0,
    hidden: bool = False,
) -> list[ListedName]:
    """Who and what is mentioned most, with the variants of each name together.

    `kind` keeps entity categories such as ``PESSOA``; without it, dates and amounts are left out.
    `category` keeps the documents that were sorted into it, and `document` the one with that id.
    `where` and `spelling` choose documents by their columns, as in `Filters`. `search` keeps the names with
    words that start with its words. The first `skip` are passed over. `hidden` lists the hidden ones instead.
    """
    kinds = known_kinds(kind, model)
    try:
        docs = allowed_keys(collection, Filters(category, where or {}, spelling=spelling or Spelling()))
    except EstanteError as error:
        about_category = error.code in ("collection.no-categories", "unknown.category")
        if about_category and (meant := label_name(category or "")) in _kinds_of(model):
            raise EstanteError("entities.kind-for-category", kind=meant) from None
        raise
    if document is not None:
        one = {collection.documents[document].key}
        docs = one if docs is None else docs & one
    chosen = Selection(kinds, search.strip(), hidden, docs)
    return indexed(collection, model, lambda names: names.listed(names.ranked(chosen, top, skip), docs))


def page_of_names(
    collection: Collection,
    within: Filters,
    kind: str,
    search: str,
    hidden: bool,
    skip: int,
    limit: int | None,
) -> tuple[list[ListedName], int]:
    """Part of the list, and the length of the whole."""
    docs = allowed_keys(collection, within, quiet=True)
    chosen = Selection(known_kinds(kind or ()), search.strip(), hidden, docs)
    return indexed(
        collection, None, lambda x: (x.listed(x.ranked(chosen, limit, skip), docs), x.count(chosen))
    )


def name_rows(names: Iterable[ListedName], variants: int | None = None) -> list[list[Any]]:
    """The list as a table of `NAME_COLUMNS`, with all of each name's other writings or the first few."""
    return [
        [
            x.name,
            x.category,
            x.mentions,
            x.documents,
            "; ".join([v for v in x.variants if v != x.name][:variants]),
        ]
        for x in names
    ]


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


def choices_of(names: NameIndex, typed: str, meaning: Meaning) -> NameChoices | None:
    several = len(meaning.entries) > 1
    if not (entries := meaning.entries if several else meaning.others):
        return None
    offered = names.listed(entries[:OFFERED])
    values = {"name": typed, "n": len(entries), "names": [each.name for each in offered]}
    return NameChoices(offered, Message("names.several" if several else "names.may-also-be", **values))


def one_entry(collection: Collection, names: NameIndex, typed: str, model: StrPath | None) -> Meaning:
    """What was typed, which must stand for exactly one name."""
    meaning = look_up(names, typed, tagging_language(collection, model))
    if not meaning.entries:
        raise EstanteError("search.unknown-entity", name=typed)
    if len(meaning.entries) > 1:
        offered = [each.name for each in names.listed(meaning.entries[:OFFERED])]
        raise EstanteError("names.choose-one", name=typed, n=len(meaning.entries), names=offered)
    return meaning


def known_kinds(kind: str | Iterable[str], model: StrPath | None = None) -> list[str]:
    kinds, known = (
        [label_name(name) for name in ([kind] if isinstance(kind, str) else kind)],
        _kinds_of(model),
    )
    for name in kinds:
        if name not in known:
            raise UnknownNameError("unknown.kind-of-name", name, known)
    return kinds


def stored_names(collection: Collection, model: StrPath | None = None) -> DerivedDatabase:
    """The collection's index of names as a product."""
    language = tagging_language(collection, model)
    layers, layer = collection.layers, entity_layer(language, model)
    find = partial(index.find_variants, language)

    def finish(connection: sqlite3.Connection) -> None:
        index.regroup(connection, lists := index.lists_for(language))
        apply_edits(connection, NameEdits(collection.database).all(), lists)

    return DerivedDatabase(
        collection,
        f"{layer.name}-index",
        f"{index.VERSION}-{language.code}-{layer.lineage}",
        index.SCHEMA,
        lambda shards: layers.map(find, layer, doing="entities.indexing", cost=0.3, shards=shards),
        index.write_shards,
        finish,
    )


def indexed(collection: Collection, model: StrPath | None, ask: Callable[[NameIndex], R]) -> R:
    """Ask something of the index, once it is up to date with the documents and with people's edits."""

    def read(connection: sqlite3.Connection) -> R:
        lists = index.lists_for(tagging_language(collection, model))
        apply_edits(connection, NameEdits(collection.database).all(), lists)
        connection.execute("BEGIN")  # an edit that comes meanwhile must not change the entries under `ask`
        return ask(NameIndex(connection))

    return stored_names(collection, model).read(read)


def _kinds_of(model: StrPath | None) -> Iterable[str]:
    return load_tagger(model).scheme.categories if model else KINDS
