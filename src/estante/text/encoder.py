"""Sentence encoders, from the extra [neural]."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np

from estante.errors import EstanteError
from estante.messages import Message
from estante.progress import inform, track
from estante.text.algebra import unit

DEFAULT_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_CHUNK = 256
#: Characters for each word piece that an encoder can read; the rest need not even be tokenised.
_CHARACTERS_PER_PIECE = 12


def encode(texts: Sequence[str], name: str = DEFAULT_ENCODER, batch: int = 64) -> np.ndarray:
    """A vector of length 1 for each text's opening, by a model's name on Hugging Face or its folder.

    With a `batch` of 1 a text's vector is the same to the last bit, whatever the other texts.
    """
    model = _model(name)
    openings = [text[: _CHARACTERS_PER_PIECE * (model.max_seq_length or 512)] for text in texts]
    order = sorted(range(len(texts)), key=lambda index: len(openings[index]))  # so that little is padded
    vectors = np.zeros((len(texts), model.encode([""], show_progress_bar=False).shape[1]), np.float32)
    with track("text.encoding", len(texts)) as advance:
        for start in range(0, len(order), _CHUNK):
            chunk = order[start : start + _CHUNK]
            vectors[chunk] = model.encode(
                [openings[i] for i in chunk], batch_size=batch, show_progress_bar=False
            )
            advance(len(chunk))
    return unit(vectors)


@cache
def _model(name: str) -> Any:
    """The model, in 16 bits where the processor computes in them: twice as fast, and as accurate here."""
    model = _load(name)
    import torch

    return model.to(torch.bfloat16) if torch.cpu.get_capabilities().get("avx512_bf16") else model


def _load(name: str) -> Any:
    try:
        from sentence_transformers import SentenceTransformer
        from transformers.utils.logging import disable_progress_bar, enable_progress_bar
    except ImportError as error:
        raise EstanteError(
            "common.missing-extra", feature=Message("text.an-encoder"), extra="neural"
        ) from error
    try:
        disable_progress_bar()
        return SentenceTransformer(name, device="cpu", local_files_only=True)
    except (OSError, ValueError):
        inform("text.fetching-encoder", name=name)
    finally:
        enable_progress_bar()
    try:
        return SentenceTransformer(name, device="cpu")
    except Exception as error:  # the hub's client and the model's loader share no narrower base
        reason = str(error).splitlines()[0]
        raise EstanteError("text.unloadable-encoder", name=name, reason=reason) from error
