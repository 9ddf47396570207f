"""Running spaCy's convolutional pipelines with less work than `Language.pipe`, for the same result.

A word's embedding depends on its spelling alone, and its lemma and tags on its spelling and the classes
that the classifiers choose. Both are worked out once for each distinct word, and only the convolutions,
the classifiers and the parser run on every word.
"""

from collections.abc import Callable, Hashable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from spacy.language import Language
from spacy.pipeline import AttributeRuler
from spacy.tokens import Doc
from thinc.api import Model

COLUMNS: list[int | str] = ["LEMMA", "POS", "MORPH", "DEP", "HEAD", "SENT_START"]
#: Distinct words that each cache holds before it is emptied.
CACHED_WORDS = 150_000

_CLASSIFIERS = ("tagger", "morphologizer", "trainable_lemmatizer")
_RULES = ("attribute_ruler", "lemmatizer")


def plainly(nlp: Language, docs: Sequence[Doc]) -> np.ndarray:
    """`COLUMNS` for every word of the docs, in spaCy's own way. It suits any model."""
    return np.concatenate([doc.to_array(COLUMNS) for doc in nlp.pipe(docs)])


def annotator(nlp: Language) -> Callable[[Sequence[Doc]], np.ndarray]:
    """What gives `COLUMNS` for a batch of docs: the short way if the model is built as spaCy's own are."""
    components = {name: nlp.config["components"][name] for name in nlp.pipe_names}
    shared = components.pop("tok2vec", {}).get("model", {})
    usual = (
        shared.get("embed", {}).get("@architectures") == "spacy.MultiHashEmbed.v2"
        and shared.get("encode", {}).get("@architectures") == "spacy.MaxoutWindowEncoder.v2"
        and shared["encode"]["window_size"] == 1
        and all(_listens(component) or component["factory"] in _RULES for component in components.values())
    )
    return _Network(nlp).annotate if usual else lambda docs: plainly(nlp, docs)


def with_columns(doc: Doc, names: list[int | str], values: ArrayLike) -> Doc:
    """The doc, with these attributes of its words set."""
    array: Any = np.ascontiguousarray(values, dtype=np.uint64)
    return doc.from_array(names, array)


def _listens(component: dict[str, Any]) -> bool:
    source = component.get("model") or {}
    listener = source.get("tok2vec", {}).get("@architectures") == "spacy.Tok2VecListener.v1"
    return listener and component["factory"] in (*_CLASSIFIERS, "parser")


class _Network:
    def __init__(self, nlp: Language) -> None:
        pipes: dict[str, Any] = dict(nlp.pipeline)
        shared, self._parser = pipes.pop("tok2vec").model, pipes.pop("parser")
        self._vocab, self._embed = nlp.vocab, shared.get_ref("embed")
        self._taggers = [_word_by_word(pipe) for pipe in pipes.values()]
        layers = list(shared.get_ref("encode").walk(order="dfs_pre"))
        maxouts, norms = ([it for it in layers if it.name == name] for name in ("maxout", "layernorm"))
        self._convolutions = [_Convolution(*pair) for pair in zip(maxouts, norms, strict=True)]
        classifiers = [pipes[name] for name in pipes if nlp.get_pipe_meta(name).factory in _CLASSIFIERS]
        outputs = [pipe.model.get_ref("softmax") for pipe in classifiers]
        self._classifiers = [(output.get_param("W").T.copy(), output.get_param("b")) for output in outputs]
        self._embeddings: dict[Hashable, bytes] = {}
        self._tags: dict[Hashable, bytes] = {}

    def annotate(self, docs: Sequence[Doc]) -> np.ndarray:
        words = np.concatenate([doc.to_array(["ORTH", "NORM", "SPACY"]) for doc in docs])
        embedded = _cached(self._embeddings, words, lambda new: self._embedded(words[new]), np.float32)
        sizes = [len(doc) for doc in docs]
        vectors = self._in_context(embedded, sizes)
        for doc, own in zip(docs, np.split(vectors, np.cumsum(sizes[:-1], dtype=int)), strict=True):
            doc.tensor = own
        self._parser.set_annotations(docs, self._parser.predict(docs))
        links = np.concatenate([doc.to_array(COLUMNS[3:]) for doc in docs])
        classes = [_best(vectors, *classifier) for classifier in self._classifiers]
        keys = np.column_stack([words[:, :2], links[:, 0], *classes])
        tags = _cached(self._tags, keys, lambda new: self._tagged(keys[new], vectors[new]), np.uint64)
        return np.hstack([tags, links])

    def _embedded(self, words: np.ndarray) -> np.ndarray:
        doc = self._doc(words[:, 0], words[:, 2].astype(bool).tolist())
        return self._embed.predict([with_columns(doc, ["NORM"], words[:, 1])])[0]

    def _in_context(self, embedded: np.ndarray, sizes: Sequence[int]) -> np.ndarray:
        """The docs lie end to end, parted by as many rows of zeros as the convolutions can see across."""
        gap = len(self._convolutions)
        places = np.arange(len(embedded)) + gap * np.repeat(np.arange(1, len(sizes) + 1), sizes)
        rows = np.zeros((places[-1] + 1 + gap, embedded.shape[1]), dtype=np.float32)
        rows[places] = embedded
        for convolution in self._convolutions:
            convolution.add_to(rows)
        return rows[places]

    def _tagged(self, keys: np.ndarray, vectors: np.ndarray) -> np.ndarray:
        """Let spaCy's components tag the words, each by its own vector and link."""
        doc = with_columns(self._doc(keys[:, 0], None), ["NORM", "DEP"], keys[:, 1:3])
        doc.tensor = vectors
        for tagger in self._taggers:
            doc = tagger(doc)
        return doc.to_array(COLUMNS[:3])

    def _doc(self, spellings: np.ndarray, spaces: list[bool] | None) -> Doc:
        return Doc(self._vocab, [self._vocab.strings[key] for key in spellings.tolist()], spaces)


class _Convolution:
    """One residual layer of `MaxoutWindowEncoder`, without what only training needs."""

    def __init__(self, maxout: Model, norm: Model) -> None:
        weights = np.asarray(maxout.get_param("W"))
        self._weights = weights.transpose(1, 2, 0).copy()
        self._biases = np.asarray(maxout.get_param("b")).T.copy()
        self._gain, self._shift = np.asarray(norm.get_param("G")), np.asarray(norm.get_param("b"))
        self._mean = np.full(len(weights), 1 / len(weights), dtype=np.float32)

    def add_to(self, rows: np.ndarray) -> None:
        """Update all rows but the outermost two, which are padding that no word can see any longer."""
        windows = np.hstack([rows[:-2], rows[1:-1], rows[2:]])
        pieces = windows @ self._weights
        pieces += self._biases[:, None]
        best = pieces.max(axis=0)
        best -= np.einsum("ij,j->i", best, self._mean)[:, None]
        best *= (np.einsum("ij,ij->i", best, best) * self._mean[0] + 1e-8)[:, None] ** -0.5
        best *= self._gain
        best += self._shift
        rows[1:-1] += best


def _word_by_word(pipe: Any) -> Any:
    """The component without its rules about two words: the distinct words are not neighbours in a text."""
    if not isinstance(pipe, AttributeRuler):
        return pipe
    ruler = AttributeRuler(pipe.vocab)
    rules: list[Any] = pipe.patterns
    ruler.add_patterns(rule for rule in rules if all(len(pattern) == 1 for pattern in rule["patterns"]))
    return ruler


def _best(vectors: np.ndarray, weights: np.ndarray, biases: np.ndarray) -> np.ndarray:
    scores = vectors @ weights
    scores += biases
    return scores.argmax(axis=1).astype(np.uint64)


def _cached(
    cache: dict[Hashable, bytes], keys: np.ndarray, compute: Callable[[list[int]], np.ndarray], dtype: type
) -> np.ndarray:
    """A row for each row of keys. `compute` is given the index of one for each that is not cached."""
    if len(cache) > CACHED_WORDS:
        cache.clear()
    listed = np.ascontiguousarray(keys).view(f"V{keys[0].nbytes}").ravel().tolist()
    if new := {key: index for index, key in enumerate(listed) if key not in cache}:
        cache.update(zip(new, map(bytes, np.ascontiguousarray(compute(list(new.values())))), strict=True))
    return np.frombuffer(b"".join(map(cache.__getitem__, listed)), dtype=dtype).reshape(len(keys), -1)
