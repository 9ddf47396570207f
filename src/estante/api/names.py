"""Who and what a collection mentions."""

from collections.abc import Iterable, Mapping
from typing import Any

from estante.api.filters import Filters, allowed_keys
from estante.api.name_lookup import indexed
from estante.collection import Collection
from estante.entities import harem
from estante.entities.model_file import load_tagger
from estante.entities.names.reader import ListedName, Selection
from estante.entities.rules.vocabulary import RULE_CATEGORIES
from estante.errors import EstanteError, UnknownNameError
from estante.formats.entities.model import label_name
from estante.formats.text import StrPath
from estante.tabulation.spelling import Spelling

#: The kinds of name that Estante's own taggers and rules give.
KINDS = (*harem.TYPES, *RULE_CATEGORIES)
NAME_COLUMNS = ("name", "category", "mentions", "documents", "variants")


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


def known_kinds(kind: str | Iterable[str], model: StrPath | None = None) -> list[str]:
    kinds, known = (
        [label_name(name) for name in ([kind] if isinstance(kind, str) else kind)],
        _kinds_of(model),
    )
    for name in kinds:
        if name not in known:
            raise UnknownNameError("unknown.kind-of-name", name, known)
    return kinds


def _kinds_of(model: StrPath | None) -> Iterable[str]:
    return load_tagger(model).scheme.categories if model else KINDS
