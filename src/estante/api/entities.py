"""Finding the names in documents, listing them, and training a tagger of one's own."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

from estante.collection import Collection, Layer
from estante.collection.derived import DerivedDatabase
from estante.collection.filters import in_category
from estante.entities import harem, index
from estante.entities.examples import TrainingText, example
from estante.entities.index import ListedName, NameIndex
from estante.entities.layer import entities_in, entity_layer, find_entities
from estante.entities.model_file import load_tagger, save_tagger
from estante.entities.roots import settle_roots
from estante.entities.tagger import Tagger
from estante.entities.training import Training as Training
from estante.entities.training import best_start, from_vectors, train
from estante.errors import EstanteError, InputError, UnknownNameError
from estante.formats.entities import AnnotatedText, Entity, read_annotated
from estante.formats.entities.model import label_name
from estante.formats.frames import as_texts
from estante.formats.output import replacing
from estante.formats.pages import PAGE_BREAK, page_finder
from estante.formats.text import StrPath
from estante.language.models import Language, language_of, model_in
from estante.tabulation.conditions import meeting
from estante.tabulation.spelling import Spelling
from estante.text.identification import recognise
from estante.text.recognition import SAMPLE_TEXTS, language_for, language_of_texts

R = TypeVar("R")

MOST_CATEGORIES = 100


@dataclass(frozen=True, slots=True)
class TrainedTagger:
    """A saved tagger's file (`model`), its language, and what it learnt from."""

    model: str
    language: str
    documents: int
    words: int
    #: The names of each category, the commonest first.
    categories: dict[str, int]


def tag_entities(collection: Collection, *, model: StrPath | None = None) -> Iterator[AnnotatedText]:
    """Each document with its names, in the collection's order. Only new or changed ones are tagged."""
    layer = _layer(collection, model)
    return (
        AnnotatedText(document.id, document.text, tuple(_with_pages(entities_in(table), document.text)))
        for document, (table,) in collection.layers.by_document(layer)
    )


def document_entities(
    collection: Collection, document_id: str, *, model: StrPath | None = None
) -> list[Entity]:
    """One stored document's names, tagging no more than its shard."""
    document = collection.documents[document_id]
    table = collection.layers.of_document(_layer(collection, model), document)
    return _with_pages(entities_in(table), document.text)


def tag_texts(
    texts: Iterable[Any],
    *,
    language: str | None = None,
    model: StrPath | None = None,
    text_column: str | Sequence[str] | None = None,
) -> list[list[Entity]]:
    """The names in each text, in its order, with no collection.

    `texts` are strings, dicts, or a pandas or Polars frame or column; a missing value is an empty text.
    `text_column` names the key or column that has the text, where that is not clear. Without a `language`,
    each text's own is recognised. `model` is the file of a tagger from `train_tagger`.
    """
    texts = as_texts(texts, text_column)
    if not any(text.strip() for text in texts):
        return [[] for _ in texts]
    code = load_tagger(model).language if model else language
    found = find_entities(Language(code) if code else language_of_texts(texts), texts, model)
    return list(map(_with_pages, found, texts))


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
) -> list[ListedName]:
    """Who and what is mentioned most, with the variants of each name together.

    `kind` keeps entity categories such as ``PESSOA``; without it, dates and amounts are left out.
    `category` keeps the documents that were sorted into it, and `document` the one with that id.
    `where` and `spelling` choose documents by their columns, as in `Filters`.
    """
    kinds = [label_name(name) for name in ([kind] if isinstance(kind, str) else kind)]
    known = load_tagger(model).scheme.categories if model else harem.TYPES
    for name in kinds:
        if name not in known:
            raise UnknownNameError("unknown.kind-of-name", name, known)
    try:
        docs = None if category is None else in_category(collection, category)
    except EstanteError:
        if (meant := label_name(category or "")) not in known:
            raise
        raise EstanteError("entities.kind-for-category", kind=meant) from None
    for keys in meeting(collection, where or {}, spelling or Spelling()):
        docs = keys if docs is None else docs & keys
    if document is not None:
        one = {collection.documents[document].key}
        docs = one if docs is None else docs & one
    return _indexed(collection, model, lambda names: names.names(top, kinds, docs))


def documents_mentioning(collection: Collection, name: str, *, model: StrPath | None = None) -> list[int]:
    """The keys, ascending, of the documents that have `name` in any of its variants."""
    return _indexed(collection, model, lambda names: names.documents(name))


def train_tagger(
    files: StrPath | Iterable[StrPath],
    output: StrPath,
    training: Training | None = None,
    *,
    language: str | None = None,
    language_model: StrPath | None = None,
) -> TrainedTagger:
    """Learn the categories marked in HAREM, CoNLL or JSON Lines files, and save the tagger.

    It continues from Estante's own tagger where the language has one, unless a spaCy `language_model` is
    named. The `language` is recognised when absent. `output` is what the other functions take as `model`.
    """
    examples: list[TrainingText] = []
    texts: list[str] = []
    for path in [files] if isinstance(files, str | PathLike) else files:
        documents = _annotated(path)
        morphology = any(name.gender or name.number for each in documents for name in each.every_entity())
        examples += [example(document, morphology=morphology) for document in documents]
        texts += [document.text or "" for document in documents[:SAMPLE_TEXTS]]
    _check_categories(examples)
    folder = None if language_model is None else Path(language_model)
    code = language or (language_of(model_in(folder)) if folder else recognise(texts))
    return _trained(examples, best_start(Language(code, folder)), training or Training(), output)


def rebuild_tagger(
    first: StrPath, first_sgml: StrPath, second: StrPath, output: StrPath, training: Training = harem.TRAINING
) -> TrainedTagger:
    """Train the Portuguese tagger anew: from First HAREM in XML and in SGML, and from Second HAREM."""
    examples = harem.first_examples(_annotated(first), _annotated(first_sgml))
    examples += harem.second_examples(_annotated(second))
    _check_categories(examples)
    return _trained(examples, from_vectors(Language(harem.LANGUAGE)), training, output)


def _with_pages(entities: list[Entity], text: str) -> list[Entity]:
    if PAGE_BREAK not in text:
        return entities
    page_at = page_finder(text)
    return [replace(entity, page=page_at(entity.start)) for entity in entities]


def _language(collection: Collection, model: StrPath | None) -> Language:
    return Language(load_tagger(model).language) if model else language_for(collection)


def _layer(collection: Collection, model: StrPath | None) -> Layer:
    return entity_layer(_language(collection, model), model)


def stored_names(collection: Collection, model: StrPath | None = None) -> DerivedDatabase:
    """The collection's index of names as a product."""
    language = _language(collection, model)
    layers, layer = collection.layers, entity_layer(language, model)
    count = partial(index.count_names, language)
    return DerivedDatabase(
        collection,
        f"{layer.name}-index",
        f"{index.VERSION}-{language.code}-{layer.lineage}",
        index.SCHEMA,
        lambda shards: layers.map(count, layer, doing="entities.indexing", cost=0.2, shards=shards),
        index.write_shards,
        partial(settle_roots, language.code),
    )


def _indexed(collection: Collection, model: StrPath | None, ask: Callable[[NameIndex], R]) -> R:
    language = _language(collection, model)
    return stored_names(collection, model).read(lambda connection: ask(NameIndex(connection, language)))


def _annotated(path: StrPath) -> Sequence[AnnotatedText]:
    documents = read_annotated(path).documents
    for document in documents:
        if document.text is None:
            raise InputError(path, "entities.no-text", document=document.id)
    return documents


def _categories(examples: Iterable[TrainingText]) -> Counter[str]:
    return Counter(span.category for each in examples for span in each.spans if span.category)


def _check_categories(examples: Iterable[TrainingText]) -> None:
    count = len(_categories(examples))
    if not count:
        raise EstanteError("entities.nothing-marked")
    if count > MOST_CATEGORIES:
        raise EstanteError("entities.many-categories", count=count, most=MOST_CATEGORIES)


def _trained(
    examples: Sequence[TrainingText], start: Tagger, training: Training, output: StrPath
) -> TrainedTagger:
    with replacing(output) as partial_file:  # an output that cannot be written is refused before the wait
        save_tagger(train(examples, start, training), partial_file)
    words, categories = sum(len(each.words.forms) for each in examples), _categories(examples).most_common()
    return TrainedTagger(str(output), start.language, len(examples), words, dict(categories))
