"""Finding the names in documents, and training a tagger of one's own."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import Any, get_args

from estante.collection import Collection, Layer
from estante.entities import harem
from estante.entities.examples import TrainingText, example
from estante.entities.guidelines import Guidelines
from estante.entities.layer import entities_in, entity_layer, find_entities
from estante.entities.model_file import load_tagger, save_tagger
from estante.entities.tagger import Tagger
from estante.entities.training import Training as Training
from estante.entities.training import best_start, from_vectors, train
from estante.errors import EstanteError, InputError, UnknownNameError
from estante.formats.entities import AnnotatedText, Entity, read_annotated
from estante.formats.frames import as_texts
from estante.formats.output import replacing
from estante.formats.pages import PAGE_BREAK, page_finder
from estante.formats.text import StrPath
from estante.language.models import Language, language_of, model_in
from estante.text.identification import recognise
from estante.text.recognition import SAMPLE_TEXTS, language_for, language_of_texts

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


def tag_entities(
    collection: Collection, *, model: StrPath | None = None, guidelines: Guidelines = "harem"
) -> Iterator[AnnotatedText]:
    """Each document with its names, in the collection's order. Only new or changed ones are tagged.

    By HAREM's `guidelines` a title is part of a name, and the category follows the use. By the ``plain`` ones
    a name has no title, a country is a place, a team is an organisation, and an office alone is no name.
    """
    layer = _layer(collection, model, guidelines)
    return (
        AnnotatedText(document.id, document.text, tuple(_with_pages(entities_in(table), document.text)))
        for document, (table,) in collection.layers.by_document(layer)
    )


def document_entities(
    collection: Collection,
    document_id: str,
    *,
    model: StrPath | None = None,
    guidelines: Guidelines = "harem",
) -> list[Entity]:
    """One stored document's names, tagging no more than its shard."""
    document = collection.documents[document_id]
    table = collection.layers.of_document(_layer(collection, model, guidelines), document)
    return _with_pages(entities_in(table), document.text)


def tag_texts(
    texts: Iterable[Any],
    *,
    language: str | None = None,
    model: StrPath | None = None,
    text_column: str | Sequence[str] | None = None,
    guidelines: Guidelines = "harem",
) -> list[list[Entity]]:
    """The names in each text, in its order, with no collection.

    `texts` are strings, dicts, or a pandas or Polars frame or column; a missing value is an empty text.
    `text_column` names the key or column that has the text, where that is not clear. Without a `language`,
    each text's own is recognised. `model` is the file of a tagger from `train_tagger`; `guidelines` is as in
    `tag_entities`.
    """
    _check_guidelines(guidelines, model)
    texts = as_texts(texts, text_column)
    if not any(text.strip() for text in texts):
        return [[] for _ in texts]
    code = load_tagger(model).language if model else language
    found = find_entities(Language(code) if code else language_of_texts(texts), texts, model, guidelines)
    return list(map(_with_pages, found, texts))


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
    """Train a Portuguese tagger on HAREM alone: the First in XML and in SGML, and the Second."""
    examples = harem.first_examples(_annotated(first), _annotated(first_sgml))
    examples += harem.second_examples(_annotated(second))
    _check_categories(examples)
    return _trained(examples, from_vectors(Language(harem.LANGUAGE)), training, output)


def _with_pages(entities: list[Entity], text: str) -> list[Entity]:
    if PAGE_BREAK not in text:
        return entities
    page_at = page_finder(text)
    return [replace(entity, page=page_at(entity.start)) for entity in entities]


def tagging_language(collection: Collection, model: StrPath | None) -> Language:
    """That of the user's tagger, else the collection's."""
    return Language(load_tagger(model).language) if model else language_for(collection)


def _layer(collection: Collection, model: StrPath | None, guidelines: Guidelines) -> Layer:
    _check_guidelines(guidelines, model)
    return entity_layer(tagging_language(collection, model), model, guidelines)


def _check_guidelines(guidelines: str, model: StrPath | None) -> None:
    if guidelines not in get_args(Guidelines):
        raise UnknownNameError("entities.unknown-guidelines", guidelines, get_args(Guidelines))
    if model and guidelines == "plain":
        raise EstanteError("entities.own-guidelines")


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
