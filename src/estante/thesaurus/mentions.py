"""The layer of mentions: each document's candidate terms with their contexts, counted once and stored."""

import unicodedata
from functools import partial
from hashlib import blake2b

import numpy as np

from estante.collection import Batch, Layer
from estante.collection.arrays import from_lists, from_numpy
from estante.collection.table import LayerTable
from estante.language.mixture import by_language
from estante.language.models import Language
from estante.language.tokens import token_layer
from estante.text.numbering import Numbering
from estante.text.words import WORD
from estante.thesaurus.categorical import Categorical
from estante.thesaurus.contexts import find_contexts
from estante.thesaurus.phrases import CandidateSpans, disambiguate, find_spans, frequency_in_document
from estante.thesaurus.words import ParsedWords, read_words

#: A mention repeats another if this many content words on each side of it are the same in its sentence.
SURROUNDINGS = 4

_MIX = np.uint64(0x9E3779B97F4A7C15)


def mention_layer(language: Language) -> Layer:
    """One row for each occurrence of a noun or phrase, in the documents of the main language.

    `start` and `end` count characters; `first` and `last` count words, articles apart. `key` is its lemmas,
    `written` its text, and `head` the place of its head among the words of `key`. `whole` is 1 for a noun or
    a whole noun phrase, and `preferred` for what structural disambiguation keeps; `parsed`, `closed` and
    `bare` are those of `CandidateSpans`. `setting` is a digest of the mention and its surroundings, and
    `contexts` a list.
    """
    tokens = token_layer(language)
    compute = partial(by_language, {language.code: partial(_compute, language.code, tokens.name)}, language)
    return Layer("mentions", "13", compute, "thesaurus.finding-terms", cost=0.4, needs=(tokens,))


def _compute(language: str, source: str, batch: Batch) -> LayerTable:
    words = read_words(batch.tables[source], language)
    spans = find_spans(words)
    doc, start, end = words.doc[spans.first], words.start[spans.first], words.end[spans.last]
    texts = dict(zip(batch.keys, batch.texts, strict=True))
    places = zip(doc.tolist(), start.tolist(), end.tolist(), strict=True)
    forms = Numbering[str]()
    written = forms.of([texts[key][left:right] for key, left, right in places])
    origin = np.searchsorted(words.doc, doc)
    sizes, contexts = find_contexts(words, spans)
    frequency = frequency_in_document(doc, spans.key.codes)
    numbers = {
        "doc": doc,
        "start": start,
        "end": end,
        "first": (spans.first - origin).astype(np.int32),
        "last": (spans.last - origin).astype(np.int32),
        "head": (spans.head - spans.first).astype(np.int8),
        "whole": (spans.whole() | (spans.first == spans.last)).astype(np.int8),
        "preferred": disambiguate(spans.first, spans.last, frequency).astype(np.int8),
        "parsed": spans.parsed.astype(np.int8),
        "closed": spans.closed.astype(np.int8),
        "bare": spans.bare.astype(np.int8),
        "setting": _settings(words, spans),
    }
    columns = {name: from_numpy(values) for name, values in numbers.items()} | {
        "key": spans.key.arrow(),
        "written": Categorical(list(map(_tidy, forms)), written).arrow(),
        "contexts": from_lists(contexts.arrow(), sizes),
    }
    return LayerTable(columns)


def _tidy(written: str) -> str:
    """On one line, with composed accents, and without soft hyphens or control characters."""
    if not written.isprintable():
        written = WORD.sub(lambda word: "".join(word[0].split()), written)  # a line broken at a soft hyphen
        written = "".join(letter for letter in written if letter.isprintable() or letter.isspace())
    return unicodedata.normalize("NFC", " ".join(written.split()))


def _settings(words: ParsedWords, spans: CandidateSpans) -> np.ndarray:
    """A digest of each span and the content words around it. Numbers and dates do not change it."""
    content = np.flatnonzero(words.content)
    lemmas = _digests(words.lemma.values)[words.lemma.codes[content]]
    # A note in brackets is the same note whatever it follows.
    sentences = (words.sentence + words.lemma.among({"(", ")"}).cumsum())[content]
    centre = np.searchsorted(content, spans.head)
    digest = _digests(spans.key.values)[spans.key.codes]
    for step in range(-SURROUNDINGS, SURROUNDINGS + 1):
        place = (centre + step).clip(0, len(content) - 1)
        beside = (place == centre + step) & (sentences[place] == sentences[centre])
        digest = (digest ^ digest >> np.uint64(29)) * _MIX + lemmas[place] * beside
    return digest


def _digests(strings: list[str]) -> np.ndarray:
    return np.frombuffer(b"".join(blake2b(text.encode(), digest_size=8).digest() for text in strings), "<u8")
