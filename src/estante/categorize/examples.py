"""The texts whose category a person has given: documents of the collection, and examples from elsewhere."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from os import fspath
from typing import NamedTuple

from estante.categorize.categories import Category, category_finder, path_key
from estante.categorize.categories.tree import Entry, build_scheme
from estante.categorize.example_tables import ExampleRows, read_examples
from estante.collection import Collection
from estante.collection.answers import Answer, OutsideExample, text_digest
from estante.collection.respelt_ids import respelt
from estante.collection.scheme import leaves
from estante.errors import EstanteError, InputError
from estante.evaluation.label_files import cell_splitter
from estante.formats.grid import listed
from estante.formats.tables import read_labels
from estante.formats.text import StrPath, shorten
from estante.progress import warn

#: An answer by its categories' places among the leaves, the main one first; empty for "none of these".
Places = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class GivenExamples:
    """A file's examples, by places among the leaves of a scheme."""

    #: By the document's key.
    documents: Mapping[int, Places]
    outside: Sequence[OutsideExample]


class OutsideAnswer(NamedTuple):
    number: int
    text: str
    places: Places


@dataclass(frozen=True, slots=True)
class Teaching:
    """The stored answers that hold for some categories."""

    #: By the document's key.
    documents: Mapping[int, Places]
    #: In an order that depends on their texts alone.
    outside: Sequence[OutsideAnswer]

    def places(self) -> set[int]:
        """The categories that have an answer."""
        return {x for places in (*self.documents.values(), *(x.places for x in self.outside)) for x in places}


def example_rows(collection: Collection, examples: StrPath | Mapping[str, str]) -> ExampleRows:
    """The rows of a file, or of a mapping from ids to categories."""
    if isinstance(examples, Mapping):
        return ExampleRows("examples", examples)
    return read_examples(collection, examples)


def scheme_of(rows: ExampleRows) -> list[Category]:
    """The categories that the examples name, in alphabetical order and each in its commonest spelling."""
    cells = Counter([*rows.by_id.values(), *(row.category for row in rows.texts)])
    split = cell_splitter(())
    spellings = defaultdict[str, Counter[str]](Counter)
    for cell, count in cells.items():
        for name in split(cell or ""):
            spellings[path_key(name)][name] += count
    return build_scheme(
        (Entry(spellings[key].most_common(1)[0][0]) for key in sorted(spellings)), rows.source
    )


def place_examples(collection: Collection, scheme: Sequence[Category], rows: ExampleRows) -> GivenExamples:
    """Find each row's categories, and its document if it has one. A text in several rows gets all theirs."""
    find, outside = _answer_finder(scheme, rows.source), dict[bytes, OutsideExample]()
    given = {id_: find(cell, id_, None) for id_, cell in rows.by_id.items() if cell}
    for row in rows.texts:
        answer = find(row.category, shorten(row.text, 40), row.line)
        first = outside.setdefault(
            digest := text_digest(row.text), OutsideExample(row.text, (), row.file, row.line)
        )
        outside[digest] = first._replace(answer=tuple(dict.fromkeys(first.answer + answer)))
    documents, found = {}, set()
    for document in collection.documents if outside else ():
        if example := outside.get(digest := text_digest(document.text)):
            documents[document.key] = example.answer
            found.add(digest)
    documents |= _by_key(collection, given, rows.source)
    return GivenExamples(documents, [example for digest, example in outside.items() if digest not in found])


def gather_examples(
    collection: Collection, scheme: Sequence[Category], labels: StrPath | Mapping[str, str], name: str
) -> dict[int, int]:
    """Each labelled document's key and its main leaf's place, from a file or a mapping called `name`."""
    source, rows = (name, labels) if isinstance(labels, Mapping) else (fspath(labels), read_labels(labels))
    given = place_examples(collection, scheme, ExampleRows(source, rows))
    return {key: places[0] for key, places in given.documents.items()}


def teaching_answers(collection: Collection, categories: Sequence[Category]) -> Teaching:
    """The answers that say "none of these", or whose main category is one of these stored ones."""
    tree, answers = collection.labels.scheme.tree(), collection.labels.answers
    place_of = {category.id: place for place, category in enumerate(categories)}

    @cache
    def places(answer: Answer) -> Places | None:
        if answer and tree.heir(answer[0]) not in place_of:
            return None
        return tuple(dict.fromkeys(place_of[id_] for id_ in map(tree.heir, answer) if id_ in place_of))

    given = {id_: found for id_, answer in answers.latest().items() if (found := places(answer)) is not None}
    outside = [
        OutsideAnswer(x.number, x.text, found) for x in answers.outside() if (found := places(x.answer))
    ]
    return Teaching({key: given[id_] for id_, key in collection.documents.keys_of(given).items()}, outside)


def _answer_finder(scheme: Sequence[Category], source: str) -> Callable[[str, str, int | None], Places]:
    """A function from a cell, with its example's name and line, to the leaves that it names."""
    places = {leaf.levels: place for place, leaf in enumerate(leaves(scheme))}
    find = category_finder(scheme, leaf=True)
    names_in = cache(cell_splitter([name for each in scheme for name in (each.path, each.name)]))

    def answer(cell: str, id_: str, line: int | None) -> Places:
        found = []
        for name in names_in(cell) or [cell]:
            try:
                found.append(places[find(name).levels])
            except EstanteError as error:
                if error.code not in ("schemes.unknown", "schemes.unknown-near"):
                    raise InputError(source, "categories.bad-example", line, id=id_, problem=error) from error
                known = listed(each.path for each in leaves(scheme))
                raise InputError(
                    source, "categorize.unlisted-category", line, id=id_, name=name, known=known
                ) from error
        return tuple(dict.fromkeys(found))

    return answer


def _by_key(collection: Collection, given: Mapping[str, Places], source: str) -> dict[int, Places]:
    keys = collection.documents.keys_of(given)
    keys = respelt(collection, given.keys() - keys.keys()) | keys
    if absent := [id_ for id_ in given if id_ not in keys]:
        if not keys:
            raise InputError(source, "categorize.no-known-id", id=absent[0])
        warn("categorize.unknown-ids", source=source, id=absent[0], n=len(absent))
    return {key: given[id_] for id_, key in keys.items()}
