"""The language of each document, and parsing texts in theirs."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from estante.collection import Collection
from estante.errors import UnknownNameError
from estante.formats.text import typed_key
from estante.language.models import Language
from estante.messages import Message
from estante.text.identification import known_codes, recogniser
from estante.text.recognition import census_of, language_for, language_of_texts

if TYPE_CHECKING:
    from estante.collection.table import LayerTable


def document_language(collection: Collection, document_id: str) -> str:
    """The code of a document's language, such as ``pt``; ``und`` for a text in another alphabet.

    A short or doubtful text has the collection's main language, and every text has one that the user gave.
    """
    text, main = collection.documents[document_id].text, language_for(collection).code
    return main if given_language(collection) else recogniser(main)(text)


def count_languages(collection: Collection) -> dict[str, int]:
    """The documents in each language, by its code: the main language first, and then the commonest."""
    if not (total := len(collection.documents)):
        return {}
    main = language_for(collection).code
    others = {} if given_language(collection) else dict(census_of(collection, main).counts().most_common())
    return {main: total - sum(others.values()), **others}


def given_language(collection: Collection) -> str | None:
    """The language in which the user asked for every document to be read."""
    code: str | None = collection.database.setting("language")
    return code


def in_language(collection: Collection, name: str) -> set[int]:
    """The keys of the documents in a language, given by its code or its name in the interface."""
    codes = {typed_key(x): code for code in known_codes() for x in (code, Message(f"language.name.{code}"))}
    if (code := codes.get(typed_key(name))) is None:
        raise UnknownNameError("unknown.language", name, known_codes())
    main, *others = count_languages(collection) or [""]
    if code != main:
        return set(census_of(collection, main).keys(code)) if code in others else set()
    keys = {key for _, key in collection.documents.ids()}
    return keys.difference(*map(census_of(collection, main).keys, others)) if others else keys


def parse_texts(
    language: Language | str | Iterable[Any] | None = None,
    texts: Iterable[Any] | None = None,
    *,
    text_column: str | Sequence[str] | None = None,
) -> "LayerTable":
    """Parse texts that are in no collection into a table of Arrow columns, with a row for each word.

    Without a `language`, as in ``parse_texts(texts)``, each text's own is recognised.
    `texts` are strings, dicts, or a pandas or Polars frame or column; a missing value is an empty text.
    `text_column` names the key or column that has the text, where that is not clear. The table's columns
    are doc (the text's index), sentence, start, end, form, lemma, pos, gender, number, feats, dep and head.
    """
    from estante.formats.frames import as_texts
    from estante.language import tokens

    given, source = (None, language) if texts is None else (language, texts)
    listed = as_texts(source, text_column)
    if given is None and not any(text.strip() for text in listed):
        return tokens.no_rows()
    chosen = language_of_texts(listed) if given is None else given
    return tokens.parse_texts(chosen if isinstance(chosen, Language) else Language(str(chosen)), listed)
