"""How the page teaches a sorting: the answers that it has yet to learn from, and tables of examples."""

from collections.abc import Callable

from estante.api.categorize import last_sorting, sort_with, stored_categories
from estante.categorize.categories import Category, category_finder
from estante.categorize.example_tables import read_examples
from estante.categorize.examples import scheme_of
from estante.categorize.options import SortOptions
from estante.collection import Collection
from estante.collection.scheme import in_tree_order, leaves
from estante.errors import EstanteError, InputError
from estante.formats.text import StrPath


def unlearned_answers(collection: Collection) -> int:
    """How many corrections were made or taken back since the last sorting began."""
    return collection.labels.answers.since((collection.labels.sorting or {}).get("answers", (0, 0)))


def learns_unasked(collection: Collection) -> bool:
    """Not by a slow method, nor in place of a saved model, whose sorting has no options."""
    options = (collection.labels.sorting or {}).get("options") or {}
    return bool(options) and options.get("method", "default") == "default" and not collection.read_only


def sort_by_examples(
    collection: Collection, path: StrPath, name: str, *, extend: bool, replace_examples: bool
) -> None:
    """Sort again with a table of examples that its owner calls `name`.

    With `extend`, the categories that only the table has join the scheme; otherwise they are refused.
    """
    rows, scheme = read_examples(collection, path, name), stored_categories(collection)
    if not rows.labelled:
        raise InputError(name, "audit.empty-answers")
    find, sorting = category_finder(scheme), last_sorting(collection)
    new = [each for each in leaves(scheme_of(rows)) if not _is_known(find, each)] if extend and scheme else []
    categories = in_tree_order([*scheme, *new]) if new else None
    sort_with(collection, categories, rows, sorting.options if sorting else SortOptions(), replace_examples)


def _is_known(find: Callable[[str], Category], category: Category) -> bool:
    try:
        return bool(find(category.path))
    except EstanteError as error:
        return error.code not in ("schemes.unknown", "schemes.unknown-near")


def confirm_suspect(collection: Collection, document_id: str | None, number: int | None) -> None:
    """Say that an example is right as it is, with all its categories."""
    answers = collection.labels.answers
    with collection.database.transaction():
        if document_id is not None and (answer := answers.of(document_id)) is not None:
            answers.correct(document_id, answer)
        for example in answers.outside() if number else ():
            if example.number == number:
                answers.correct_outside(number, example.answer)


def count_examples(collection: Collection) -> int:
    """How many examples the collection keeps, of its own documents or from elsewhere."""
    return len(collection.labels.answers.examples()) + collection.labels.answers.count_outside()
