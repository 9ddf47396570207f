"""What the review's and the audit's tables share: the text in a row, and the answer in a cell."""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cache

from rapidfuzz.fuzz import partial_ratio

from estante.categorize.categories import Category, category_finder
from estante.collection import Collection
from estante.collection.answers import Answer
from estante.collection.categories import CategoryTree
from estante.collection.scheme import LEVEL
from estante.errors import EstanteError
from estante.evaluation.label_files import cell_splitter
from estante.formats.tables import Row
from estante.formats.text import typed_key
from estante.formats.xlsx_writer import CELL_CHARACTERS
from estante.messages import Message, locales

#: A row is about a document if this many characters of their openings are this alike, from 0 to 100.
_OPENING, _ALIKE = 300, 70
#: The optional columns that `is_labels_table` looks at.
MODEL_COLUMNS = dict.fromkeys(("confidence", "runner_up", "runner_up_confidence", "words"), ())
#: What a cell surely holds, though Excel counts an emoji as two characters.
LONGEST_TEXT = CELL_CHARACTERS // 2 - 1
_PROBABILITY = re.compile(r"0[.,]\d+")


def is_labels_table(collection: Collection, rows: Sequence[Row]) -> bool:
    """Whether the rows are the model's own labels, even with some of their columns deleted.

    A person's table may have a ``confidence`` or ``words`` too, so the cells must be like the model's.
    """
    if any(
        x["runner_up_confidence"] or (x["runner_up"] and _PROBABILITY.fullmatch(x["confidence"]))
        for x in rows
    ):
        return True
    words = {row["id"]: row["words"] for row in rows if row["words"]}
    labels = collection.labels.of(list(collection.documents.keys_of(words)))
    return 2 * sum(", ".join(label.words) == words[id_] for id_, label in labels.items()) > len(words)


def opening(text: str) -> str:
    """A text's start, without what a spreadsheet or an encoding may change."""
    return "".join(filter(str.isalnum, typed_key(text[: 4 * _OPENING])))[:_OPENING]


def alike(cell: str, own: str) -> bool:
    """Whether the `opening` of a row's text, if it has one, may be this document's."""
    return not cell or partial_ratio(cell, own) >= _ALIKE


def answer_reader(
    tree: CategoryTree, then: Sequence[Category], *, undecided: bool = False
) -> Callable[[str], Answer | None]:
    """From a cell to an answer; None, if one may be `undecided`, is "cannot tell".

    `then` are the categories as the table offered them. They come first, since a name may have gone to
    another category since.
    """
    now = list((tree.listed | tree.in_force).values())
    find_then, find_now = category_finder(then, leaf=True), category_finder(now, leaf=True)
    split = cell_splitter([form for each in (*then, *now) for form in (each.path, each.name)])
    special: dict[str, Answer | None] = dict.fromkeys(_words("audit.none-words"), ())
    special |= dict.fromkeys(_words("audit.undecided-words") if undecided else ())

    def id_of(name: str) -> int:
        try:
            return tree.heir(find_then(name).id or 0)
        except EstanteError:
            return find_now(name).id or 0

    @cache
    def read(cell: str) -> Answer | None:
        try:
            return tuple(dict.fromkeys(map(id_of, split(cell) or [cell])))
        except EstanteError:
            if (key := typed_key(cell).strip("()")) not in special:
                raise
            return special[key]

    return read


def as_offered(ids: Mapping[str, int], tree: CategoryTree) -> list[Category]:
    """The categories that had these paths when a table was written."""
    offered = []
    for path, id_ in ids.items():
        (*parents, name), stored = path.split(LEVEL), tree.categories.get(id_)
        offered.append(Category(name, parents=tuple(parents), code=stored.code if stored else None, id=id_))
    return offered


def _words(code: str) -> list[str]:
    return [typed_key(word) for locale in locales() for word in Message(code).translated(locale).split(" | ")]
