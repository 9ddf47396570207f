"""Reviewing the doubtful documents, and correcting their categories."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from estante.api.arrivals import label_new_documents
from estante.api.categorize import relearn as relearn
from estante.categorize.categories import Category, find_category
from estante.categorize.sorter import Sorter
from estante.categorize.sorting import MODEL_FILE
from estante.categorize.sorting import required_sorting as required_sorting
from estante.collection import Collection
from estante.collection.label import NOT_SORTED, Label
from estante.errors import EstanteError, UnknownNameError
from estante.language.models import Language
from estante.text.analyser import analyser_for, stem_of
from estante.text.excerpts import excerpt
from estante.text.recognition import language_for

#: The model that `likeliest_categories` last read, since a reviewer asks of the same one for every document.
_LAST_SORTER: dict[object, Sorter] = {}
#: The characters of a document that it reads.
_OPENING_CHARACTERS = 20_000


@dataclass(frozen=True, slots=True)
class Doubt:
    """A document that awaits a person's look."""

    label: Label
    excerpt: str
    #: Names this version of its text, for `correct_label`.
    version: int = 0
    #: What a person had answered, if that category has since been removed or divided.
    former: str | None = None


def review_queue(
    collection: Collection, count: int = 10, *, category: int | str | None = None, skip: int = 0
) -> list[Doubt]:
    """The unanswered documents that would teach most, in or under one `category` or in all.

    Those whose answer lost its category come before all, and those that are not sorted yet after all. The
    order holds until the next sorting or `relearn`.
    """
    from estante.categorize.learning.queue import queued

    labels, tree, doubts = collection.labels, collection.labels.scheme.tree(), []
    for label in queued(collection, category, skip + count)[skip:]:
        document, answer = collection.documents[label.id], labels.answers.of(label.id)
        former = tree.names[tree.heir(answer[0])] if answer else None
        doubts.append(Doubt(label, excerpt(document.text), document.key, former))
    return doubts


def review_categories(collection: Collection) -> list[Category]:
    """The categories that an answer may give, with their ids."""
    return list(filter(None, map(collection.labels.scheme.tree().find, collection.labels.names())))


def likeliest_categories(collection: Collection, label: Label, count: int) -> list[Category]:
    """A label's own categories, and then the model's next choices, if it can give them at once."""
    answerable = {each.path: each for each in review_categories(collection)}
    paths = [label.category, label.runner_up, *label.also]
    with suppress(EstanteError, FileNotFoundError):  # the model is erased, or its categories are gone
        model = collection.derived(MODEL_FILE)
        stamp = model, model.stat().st_mtime_ns, tuple((x.id, x.path) for x in answerable.values())
        if (sorter := _LAST_SORTER.get(stamp)) is None:
            _LAST_SORTER.clear()
            sorter = _LAST_SORTER[stamp] = required_sorting(collection).sorter
        if not sorter.model.layers(Language(sorter.model.language)):
            (row,) = sorter.predict_texts(
                [collection.documents[label.id].text[:_OPENING_CHARACTERS]]
            ).probabilities
            paths += [sorter.model.names[place] for place in (-row).argsort(kind="stable")[:count]]
    return [answerable[path] for path in dict.fromkeys(paths) if path in answerable][:count]


def label_of(collection: Collection, document_id: str) -> Label:
    """A document's label, as corrected."""
    return collection.labels.of([collection.documents[document_id].id])[document_id]


def deciding_spans(collection: Collection, label: Label, text: str) -> list[tuple[int, int]]:
    """Where the words that decided a label stand in `text`, in any inflection."""
    if not label.words:
        return []
    reader = analyser_for(language_for(collection).code)
    deciding, words = set(reader.key(reader.tokens(" ".join(label.words)))), reader.locate(text)
    return [
        words.span(place)
        for place, token in enumerate(words.tokens)
        if stem_of(token) in deciding and not reader.is_stop(token)
    ]


def correct_label(
    collection: Collection,
    document_id: str,
    category: int | str | Sequence[int | str] | None,
    *,
    version: int | None = None,
) -> int:
    """Give a document a category, by its id or path; several, the main one first; or none.

    Returns the correction's number, once it is on disk; the same answer again records nothing. With the
    `version` of a `Doubt`, it is refused if the text has changed since.
    """
    required_sorting(collection)
    with collection.database.transaction():
        document = collection.documents[document_id]
        if version is not None and version != document.key:
            raise EstanteError("categories.text-changed", id=document_id)
        return collection.labels.answers.correct(document.id, _answer(collection, category))


def correct_example(
    collection: Collection, number: int, category: int | str | Sequence[int | str] | None
) -> None:
    """Correct or confirm the outside example with a `Suspect`'s `number`. With no category, forget it."""
    with collection.database.transaction():
        answer = _answer(collection, category)
        if not collection.labels.answers.correct_outside(number, answer) and answer:
            raise EstanteError("learning.no-such-example", number=number)


def _answer(collection: Collection, category: int | str | Sequence[int | str] | None) -> tuple[int, ...]:
    given = [category] if isinstance(category, int | str) else category or ()
    return tuple(dict.fromkeys(in_force(collection, each) for each in given))


def in_force(collection: Collection, category: int | str) -> int:
    """The id of a category that an answer may give, from its id, path, name or code."""
    tree = collection.labels.scheme.tree()
    if (found := tree.find(category)) and found.id in tree.paths:
        return found.id or 0
    if isinstance(category, int):
        raise EstanteError("categories.changed-meanwhile")
    try:
        return find_category(list(tree.listed.values()), category, leaf=True).id or 0
    except EstanteError as error:
        if error.code in ("schemes.unknown", "schemes.unknown-near"):
            raise UnknownNameError("unknown.category", category, collection.labels.names()[:50]) from error
        raise


def undo_correction(collection: Collection, document_id: str, number: int | None = None) -> bool:
    """Take back a document's last correction, and say whether there was one.

    With the `number` that `correct_label` returned, no other is taken back, however often it is asked.
    """
    if collection.labels.answers.undo(document_id, number) is None:
        return False
    if label_of(collection, document_id).reason == NOT_SORTED:  # it came answered, in an export
        label_new_documents(collection)
    return True


def correction_number(collection: Collection, document_id: str) -> int | None:
    """The number of a document's last correction."""
    return last[0] if (last := collection.labels.answers.last(document_id)) else None


def last_correction(collection: Collection) -> Label | None:
    """The label of the document corrected last: the one that `collection.labels.undo` would take back."""
    document_id = collection.labels.last_corrected()
    return None if document_id is None else collection.labels.of([document_id]).get(document_id)
