"""Choosing the documents that a search, a table, a review or an export is about."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from estante.collection import Collection
from estante.messages import Message
from estante.progress import warn
from estante.tabulation.spelling import Spelling


@dataclass(frozen=True, slots=True)
class Filters:
    """The documents to look in. A document must pass every filter that is given."""

    #: The category that it was sorted into, corrections included.
    category: str | None = None
    #: For each column, a value or a range (``"2024-01..2024-03"``, ``"1000.."``), or a list of which any
    #: will do. Comparisons in it (``">1000"``) must all hold.
    where: Mapping[str, Any] = field(default_factory=dict)
    #: A name that the document mentions, in any of its variants. Names are tagged on first use.
    entity: str | None = None
    #: The language that it is in, by its code, such as ``en``.
    language: str | None = None
    #: How the columns spell dates and numbers, if their values do not show it.
    spelling: Spelling = field(default_factory=Spelling)

    def __bool__(self) -> bool:
        return bool(self.where) or any(x is not None for x in (self.category, self.entity, self.language))


def allowed_keys(collection: Collection, within: Filters | None, *, quiet: bool = False) -> set[int] | None:
    """The keys of the documents that pass the filters; None when there is no filter.

    Unless `quiet`, a condition that no document meets is warned of, with the values that exist.
    """
    if not within:
        return None
    from estante.collection.filters import in_category
    from estante.tabulation.conditions import meeting

    passing = meeting(collection, within.where, within.spelling, quiet=quiet)
    if within.category is not None:
        passing.append(in_category(collection, within.category))
    if within.language is not None:
        from estante.api.languages import in_language

        passing.append(in_language(collection, within.language))
    if within.entity is not None:
        from estante.api.name_lookup import documents_mentioning

        passing.append(set(documents_mentioning(collection, within.entity)))
        if not passing[-1]:
            warn("search.unknown-entity", name=within.entity)
    return set.intersection(*passing)


def why_nothing_passes(collection: Collection, within: Filters) -> list[Message]:
    """For each condition of `where` that no document meets, what its column holds."""
    from estante.tabulation.conditions import passing

    found = (passing(collection, name, wanted, within.spelling) for name, wanted in within.where.items())
    return [notice for _, notice in found if notice]
