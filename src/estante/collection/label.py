"""One document's label, and the reasons for which it may have no category."""

from dataclasses import dataclass

from estante.collection.categories import CategoryTree
from estante.collection.scheme import LEVEL

#: Why a label has no category.
EMPTY_TEXT, FITS_NOTHING, NOT_SORTED = "empty-text", "fits-nothing", "not-sorted"
REMOVED, DIVIDED = "category-removed", "category-divided"
#: A label's flag is this or `FITS_NOTHING`.
OTHER_LANGUAGE = "other-language"
#: In a labels file, a confidence of 1 with no runner-up marks a person's answer, so no merge may reach it.
HIGHEST_CONFIDENCE = 0.999


@dataclass(frozen=True, slots=True)
class Label:
    """One document's category, by its path; None for the `reason` given."""

    id: str
    category: str | None
    #: The probability that the category is right: 1 for a person's answer, None where nothing was weighed.
    confidence: float | None = None
    runner_up: str | None = None
    runner_up_confidence: float | None = None
    #: The words that weighed most for the category.
    words: tuple[str, ...] = ()
    #: The further categories of a multi-label sorting.
    also: tuple[str, ...] = ()
    corrected: bool = False
    #: Why there is no category: ``empty-text``, ``fits-nothing``, ``not-sorted``, ``category-removed``, or
    #: ``category-divided`` if it has since been given subcategories.
    reason: str | None = None
    #: Why the model's choice needs a look: the document ``fits-nothing``, or is in the ``other-language``.
    flag: str | None = None

    def __post_init__(self) -> None:
        if self.category is None and self.reason is None:
            object.__setattr__(self, "reason", EMPTY_TEXT if self.confidence is None else FITS_NOTHING)

    @property
    def levels(self) -> tuple[str, ...]:
        """The names in the category's path, from the top."""
        return tuple(self.category.split(LEVEL)) if self.category else ()


def reason_stranded(id_: int, tree: CategoryTree) -> str:
    """Why a category that is not in force takes no documents."""
    return DIVIDED if tree.heir(id_) in tree.listed else REMOVED
