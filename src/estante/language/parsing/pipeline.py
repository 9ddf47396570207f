"""The spaCy model: loaded once in a process, fed words, and read back as arrays."""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from math import inf

import numpy as np
from spacy.strings import get_string_id
from spacy.tokens import Doc
from threadpoolctl import ThreadpoolController

from estante.language.models import Language, load_model
from estante.language.parsing.network import annotator, with_columns
from estante.language.parsing.rows import Rows, Tag
from estante.language.parsing.splitting import PassageTokens, Splitter
from estante.language.profile import LANGUAGES

#: Words parsed together: enough to spread the cost of a call, few enough to stay in the processor's cache.
BATCH_WORDS = 4_000
#: spaCy keeps every string that it meets, so the model is loaded afresh after this many new ones.
NEW_STRINGS = 300_000

_UNUSED = ("ner", "senter", "entity_ruler", "entity_linker", "textcat", "textcat_multilabel", "spancat")
_PLAIN_WORD = re.compile(r"([A-ZÀ-Ý]?[a-zà-öø-ÿ]+)([.,;:])?")


class Pipeline:
    """A language's tokenizer, tagger, lemmatiser and parser."""

    def __init__(self, language: Language) -> None:
        self._nlp = load_model(language, "parser", _UNUSED)
        self._annotate = annotator(self._nlp)
        self._threads = ThreadpoolController()
        self._exceptions = frozenset(getattr(self._nlp.tokenizer, "rules", None) or ())
        titles = language.profile.sections("layout").get("short-titles", ())
        self._titles = frozenset(f"{title.capitalize()}." for title in titles if len(title) > 1)
        self._strings_at_first = len(self._nlp.vocab.strings)
        self._stand_ins = dict.fromkeys(("§", "§§"), language.profile.section_word)
        self._ranked = language.profile.ranked_vocabulary
        self.splitter = Splitter(self._tokenize, self.rank)

    @property
    def is_bloated(self) -> bool:
        return len(self._nlp.vocab.strings) - self._strings_at_first > NEW_STRINGS

    def rank(self, word: str) -> float:
        """A word's place by frequency among those with vectors.

        Where the model lists every word in every case and in no order, the lower case ranks first.
        """
        if not self._ranked:
            return 0 if word.islower() and get_string_id(word) in self._nlp.vocab.vectors.key2row else inf
        return self._ranks.get(get_string_id(word), inf)

    def parse(self, passages: Sequence[PassageTokens], documents: Sequence[int]) -> Rows:
        """The model's analysis of passages, given the document of each."""
        sizes = np.array([len(words.forms) for words in passages])
        # The parser steps through a batch's passages together, so those of one length waste least.
        order = np.argsort(sizes, kind="stable")
        columns = self._annotated(self._doc(passages[index]) for index in order)
        lemma, pos, feats, dep, head, opens = columns[np.repeat(order, sizes[order]).argsort(kind="stable")].T
        forms = [form for words in passages for form in words.forms]
        keys = list(zip(forms, lemma.tolist(), pos.tolist(), feats.tolist(), strict=True))
        codes = {key: code for code, key in enumerate(dict.fromkeys(keys))}
        strings = self._nlp.vocab.strings
        labels, label = np.unique(dep, return_inverse=True)
        return Rows(
            tags=[self._tag(*key) for key in codes],
            tag=np.fromiter(map(codes.__getitem__, keys), dtype=np.intp),
            doc=np.repeat(documents, sizes),
            opens=opens == 1,
            start=np.array([start for words in passages for start in words.starts]),
            end=np.array([end for words in passages for end in words.ends]),
            dep=np.array([strings[key].lower() for key in labels.tolist()], dtype=object)[label],
            head=np.arange(len(keys)) + head.astype(np.int64),
        )

    def last_words(self, phrases: Sequence[str]) -> list[Tag]:
        """The tag of each short phrase's last word: how to ask the model about a word that no text has."""
        if not phrases:
            return []
        sentences = [[*phrase.split(" "), "."] for phrase in phrases]
        columns = self._annotated(Doc(self._nlp.vocab, words) for words in sentences)
        last = columns[np.cumsum([len(words) for words in sentences]) - 2, :3].tolist()
        return [self._tag(words[-2], *keys) for words, keys in zip(sentences, last, strict=True)]

    @cached_property
    def _ranks(self) -> dict[int, int]:
        return {key: rank for rank, key in enumerate(self._nlp.vocab.vectors.key2row)}

    def _tokenize(self, chunk: str) -> list[tuple[str, int]]:
        if chunk in self._titles and chunk not in self._exceptions:
            return [(chunk, 0)]  # Apart, the stop of "Eng." would end the sentence.
        plain = _PLAIN_WORD.fullmatch(chunk)
        if plain and self._exceptions.isdisjoint((chunk, plain[1])):
            return [(piece, 0) for piece in plain.groups() if piece]
        tokens = self._nlp.tokenizer(chunk)
        return [(token.text, token.norm if token.norm != token.lex.norm else 0) for token in tokens]

    def _doc(self, words: PassageTokens) -> Doc:
        spaces = [*map(int.__lt__, words.ends, words.starts[1:]), False]
        doc = Doc(self._nlp.vocab, list(map(self._stand_ins.get, words.shown, words.shown)), spaces)
        return with_columns(doc, ["NORM"], words.norms) if any(words.norms) else doc

    def _annotated(self, docs: Iterator[Doc]) -> np.ndarray:
        # On matrices this small, more threads spend more processor time and finish no sooner.
        with self._threads.limit(limits=1, user_api="blas"):
            return np.concatenate([self._annotate(batch) for batch in _batches(docs)])

    def _tag(self, form: str, lemma: int, pos: int, feats: int) -> Tag:
        if form in self._stand_ins:
            return Tag(form, form, "SYM")
        strings = self._nlp.vocab.strings
        return Tag(form, strings[lemma] or form, strings[pos] or "X", strings[feats].strip("_"))


def pipeline_for(language: Language) -> Pipeline:
    """The language's pipeline, kept from call to call while its vocabulary is of a modest size."""
    if _pipeline(language).is_bloated:
        _pipeline.cache_clear()
    return _pipeline(language)


_pipeline = lru_cache(maxsize=len(LANGUAGES))(Pipeline)


def _batches(docs: Iterator[Doc]) -> Iterator[list[Doc]]:
    batch, size = list[Doc](), 0
    for doc in docs:
        batch.append(doc)
        size += len(doc)
        if size >= BATCH_WORDS:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch
