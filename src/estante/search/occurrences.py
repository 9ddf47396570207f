"""Finding every occurrence of a term, in the collection's order."""

import json
from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Protocol

from estante.collection import Collection, StoredDocument
from estante.language.inflection import inflects
from estante.language.recognise import language_for
from estante.language.words import fold
from estante.search.index import Index, Slots
from estante.search.tokens import Phrase, Words, form_of

#: Documents read at a time.
_CHUNK = 50

#: A document, its words, and the first word and the number of words of each occurrence.
Found = tuple[StoredDocument, Words, list[tuple[int, int]]]


@dataclass(frozen=True, slots=True)
class Scope:
    """Where to look: among the documents whose keys are `allowed`, or among all."""

    collection: Collection
    index: Index
    allowed: Container[int] | None = None

    def admits(self, key: int) -> bool:
        return self.allowed is None or key in self.allowed


class Matcher(Protocol):
    def __call__(self, scope: Scope, term: str, /) -> Iterator[Found]: ...


def _inflected(index: Index, phrase: Phrase) -> Slots:
    """In a phrase the neighbours tell words apart, and the stem lets genders agree."""
    if len(phrase) > 1:
        return index.slots(phrase)
    word, language = form_of(phrase[0]), index.tokeniser.language
    return [
        frozenset(each for each in index.inflections(phrase[0]) if inflects(word, form_of(each), language))
    ]


def _exact(index: Index, phrase: Phrase) -> Slots:
    return [frozenset(index.exact(token)) for token in phrase]


def _indexed(choose: Callable[[Index, Phrase], Slots], scope: Scope, term: str) -> Iterator[Found]:
    collection, index = scope.collection, scope.index
    slots = choose(index, tuple(index.tokeniser.tokens(term)))
    listed = json.dumps(list(filter(scope.admits, index.holding(slots))))
    sql = "SELECT key FROM documents WHERE key IN (SELECT value FROM json_each(?)) ORDER BY position"
    keys = [key for (key,) in collection.database.query(sql, [listed])]
    for start in range(0, len(keys), _CHUNK):
        for document in collection.documents.by_keys(keys[start : start + _CHUNK]):
            words = index.tokeniser.words(document.text)
            yield document, words, [(at, len(slots)) for at in words.find(slots)]


def _by_lemma(scope: Scope, term: str) -> Iterator[Found]:
    """The parser's words whose lemma or form is each of the term's words in turn."""
    from estante.language.tokens import parse_texts, token_layer

    collection, index = scope.collection, scope.index
    language = language_for(collection)
    layer = token_layer(language)
    # The parser splits a term as it split the texts: "do" is two words.
    forms = parse_texts(language, [term])["form"].to_pylist() if " " in term else [term]
    wanted, plain = [fold(form) for form in forms], lru_cache(maxsize=100_000)(fold)
    collection.layers.build(layer)
    for shard in collection.documents.shards():
        if not shard.documents:
            continue
        table = collection.layers.table(layer, shard.number, ["start", "end", "form", "lemma"]).to_pydict()
        names = list(zip(map(plain, table["form"]), map(plain, table["lemma"]), strict=True))
        spans: dict[int, list[tuple[int, int]]] = {}
        for at in (at for at in range(len(names) - len(wanted) + 1) if wanted[0] in names[at]):
            last = at + len(wanted) - 1
            whole = all(word in names[at + step] for step, word in enumerate(wanted))
            if whole and table["doc"][at] == table["doc"][last]:
                spans.setdefault(table["doc"][at], []).append((table["start"][at], table["end"][last]))
        for document in collection.documents.in_shard(shard.number) if spans else ():
            if document.key in spans and scope.admits(document.key):
                words = index.tokeniser.words(document.text)
                places = dict.fromkeys(words.covering(*span) for span in spans[document.key])
                yield document, words, [place for place in places if place[1] > 0]


MATCHERS: dict[str, Matcher] = {
    "inflected": partial(_indexed, _inflected),
    "exact": partial(_indexed, _exact),
    "stem": partial(_indexed, Index.slots),
    "lemma": _by_lemma,
}
