"""Sentence encoders, from the extra [neural], and the layer that keeps each document's vector."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache, partial
from hashlib import sha256
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

import numpy as np

from estante.collection import Batch, Collection, Layer
from estante.errors import EstanteError
from estante.formats.output import text_output
from estante.messages import Message
from estante.progress import Advance, inform, track
from estante.text.algebra import unit

if TYPE_CHECKING:
    from estante.collection.table import LayerTable

DEFAULT_ENCODER = "ibm-granite/granite-embedding-107m-multilingual"
#: The word pieces of a document's opening that are read.
MAX_TOKENS = 128
#: Characters for each word piece that is read; the rest need not even be tokenised.
_CHARACTERS_PER_TOKEN = 12
# A model's truncation is a setting that all threads share.
_encoding = Lock()


def encode(
    texts: Sequence[str], name: str = DEFAULT_ENCODER, batch: int = 64, max_tokens: int | None = None
) -> np.ndarray:
    """(texts, dimensions): each opening at length 1, by a model's name on Hugging Face or its folder."""
    with track("text.encoding", len(texts)) as advance:
        return _encode(texts, name, batch, max_tokens, advance)


def encoder_layer(name: str = DEFAULT_ENCODER, max_tokens: int = MAX_TOKENS) -> Layer:
    """Each document's `vector`, in 16 bits. Every encoder and truncation has a layer of its own."""
    folder = Path(name).resolve()
    files = [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in sorted(folder.glob("*"))]
    identity = repr((str(folder) if files else name, max_tokens))
    key, version = (sha256(text.encode()).hexdigest()[:12] for text in (identity, f"1 {identity} {files}"))
    # No workers: an encoder uses every core by itself.
    return Layer(f"encoder-{key}", version, partial(_table, name, max_tokens), "text.encoding", cost=0)


def encode_in_layer(texts: Sequence[str], name: str, max_tokens: int) -> np.ndarray:
    """`encode` for a layer, which shows its own progress."""
    return _encode(texts, name, 32, max_tokens)


def encode_kept(collection: Collection, texts: Sequence[str], name: str) -> np.ndarray:
    """`encode` for a few texts that will be asked for again, since loading the encoder takes seconds."""
    layer = encoder_layer(name)
    path, asked = collection.derived(f"{layer.name}.json"), [layer.version, *texts]
    with suppress(OSError, ValueError):
        kept, vectors = json.loads(path.read_bytes())
        if kept == asked:
            return np.array(vectors, np.float32)
    encoded = encode(texts, name)
    with text_output(path) as stream:
        json.dump([asked, encoded.tolist()], stream)
    return encoded


def stored_vectors(tables: "Iterable[LayerTable]", keys: Sequence[int]) -> np.ndarray:
    """(keys, dimensions): these documents' vectors, from the tables of an `encoder_layer`."""
    found = dict.fromkeys(keys, b"")
    for table in tables:
        rows = zip(table["doc"].to_pylist(), table["vector"].to_pylist(), strict=True)
        found |= {key: vector for key, vector in rows if key in found}
    return np.array([np.frombuffer(found[key], "<f2") for key in keys], np.float32)


def _table(name: str, max_tokens: int, batch: Batch) -> "LayerTable":
    from estante.collection.arrays import from_numpy, from_vectors
    from estante.collection.table import LayerTable

    vectors = encode_in_layer(batch.texts, name, max_tokens).astype("<f2")
    return LayerTable({"doc": from_numpy(np.array(batch.keys, np.int64)), "vector": from_vectors(vectors)})


def _encode(
    texts: Sequence[str], name: str, batch: int, max_tokens: int | None, advance: Advance = lambda done: None
) -> np.ndarray:
    """A batch holds texts of one length in word pieces, since padding would change a text's vector."""
    model, limit = _model(name)
    limit = min(limit, max_tokens or limit)
    openings, by_length = [text[: _CHARACTERS_PER_TOKEN * limit] for text in texts], defaultdict(list)
    tokenise = getattr(model, "preprocess", None) or model.tokenize  # renamed within release 5
    with _encoding:
        with suppress(AttributeError):  # a model of static word vectors has no limit to set
            model.max_seq_length = limit
        for row, opening in enumerate(openings):
            by_length[tokenise([opening])["input_ids"].shape[-1]].append(row)
        vectors = np.zeros((len(texts), model.encode([""], show_progress_bar=False).shape[1]), np.float32)
        for rows in by_length.values():
            alike = [openings[row] for row in rows]
            vectors[rows] = model.encode(alike, batch_size=batch, show_progress_bar=False)
            advance(len(rows))
    return unit(vectors)


@cache
def _model(name: str) -> tuple[Any, int]:
    """The model, in 16 bits where the processor computes in them (twice as fast), and its own truncation."""
    model = _load(name)
    import torch

    precision = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    return model.to(precision), min(model.max_seq_length or 512, 8192)


def _load(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
    except ImportError as error:
        feature = Message("text.an-encoder")
        raise EstanteError("common.missing-extra", feature=feature, extra="neural") from error
    load = partial(SentenceTransformer, name, device="cpu", model_kwargs={"dtype": "float32"})
    return load_pretrained(name, load)


def load_pretrained(name: str, load: Callable[..., Any]) -> Any:
    """What `load` gives with ``local_files_only``; if that fails, without it, which fetches the model."""
    from transformers.utils.logging import disable_progress_bar, enable_progress_bar

    try:
        disable_progress_bar()
        return load(local_files_only=True)
    except (OSError, ValueError):
        inform("text.fetching-encoder", name=name)
    finally:
        enable_progress_bar()
    try:
        return load()
    except Exception as error:  # the hub's client and the model's loader share no narrower base
        reason = str(error).splitlines()[0]
        raise EstanteError("text.unloadable-encoder", name=name, reason=reason) from error
