"""What a frozen encoder adds to the ranker's blocks: each mention's state, and the attention in each pair.

It needs the extra [neural].
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from itertools import pairwise
from math import ceil
from typing import Any, NamedTuple

import numpy as np

from estante.discourse.ranking.cues import Candidates, MentionTable
from estante.discourse.ranking.pairs import Block, Pairs
from estante.errors import EstanteError
from estante.messages import Message
from estante.text.encoder import load_pretrained

ENCODER = "FacebookAI/xlm-roberta-base"
#: The layers whose attention is read, from 0. The states are those that enter the last; no more is run.
ATTENDING = range(2, 9)
#: A window's most word pieces, and how many of them come before its anaphors, and after.
WINDOW, BEFORE, AFTER = 510, 90, 10
#: Attention below this counts as none.
_FLOOR = 2e-4


class Reading(NamedTuple):
    """A window as the encoder read it, with its opening and closing marks."""

    #: (pieces, dimensions).
    states: np.ndarray
    #: (heads, pieces, dimensions of a head), over all the `ATTENDING` layers.
    queries: np.ndarray
    keys: np.ndarray


def encoded_blocks(table: MentionTable, pairs: Pairs) -> Iterator[Block]:
    """A block for each window of each document."""
    opening = 0
    for document in table.documents:
        if document.mentions:
            yield from _blocks(document, opening, pairs)
        opening += len(document.mentions)


def windows(count: int) -> Iterator[tuple[range, range]]:
    """The fewest even windows over so many pieces: all that each reads, and those that it answers for."""
    shared = BEFORE + AFTER
    steps = max(ceil((count - shared) / (WINDOW - shared)), 1)
    cuts = [BEFORE + (count - shared) * step // steps for step in range(1, steps)]
    for start, stop in pairwise([0, *cuts, count]):
        yield range(max(start - BEFORE, 0), min(stop + AFTER, count)), range(start, stop)


def _blocks(document: Candidates, opening: int, pairs: Pairs) -> Iterator[Block]:
    tokenizer = _tokenizer()
    cut = tokenizer(document.text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    pieces, ends = cut["input_ids"] or [tokenizer.unk_token_id], [end for _, end in cut["offset_mapping"]]
    heads = zip(document.mentions, document.heads, strict=True)
    characters = [(it.start + 1, it.end, end) for it, end in heads]
    first, last, head = np.minimum(np.searchsorted(ends, characters), len(pieces) - 1).T
    states = None
    for window, own in windows(len(pieces)):
        rows = np.flatnonzero((own.start <= head) & (head < own.stop))
        if not len(rows):
            continue
        reading = read([tokenizer.bos_token_id, *pieces[window.start : window.stop], tokenizer.eos_token_id])
        if states is None:
            states = np.zeros((len(head), reading.states.shape[1]), np.float16)
        at = head[rows] - window.start + 1
        states[rows] = reading.states[at]
        block = pairs.block(opening + rows)
        places = block.mentions - opening
        # What lies outside the window is an empty span.
        start, stop = (
            np.clip(edge[places] - window.start, 0, len(window))[block.candidates]
            for edge in (first, last + 1)
        )
        paid = np.log1p(_attention(reading, at, start, stop) / _FLOOR) / 4
        # A few dimensions of the states are far larger than the rest.
        vectors = np.hstack([block.vectors, np.tanh(states[places], dtype="f4") / 2])
        features = np.concatenate([block.features, paid, (stop > start)[None]])
        yield replace(block, vectors=vectors, features=features)


def _attention(reading: Reading, at: np.ndarray, start: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """(heads, anaphors, K): what the pieces `at` these places pay to the spans, which are (anaphors, K)."""
    import torch

    queries, keys = (torch.from_numpy(it).float() for it in (reading.queries[:, at], reading.keys))
    summed = (queries * keys.shape[2] ** -0.5 @ keys.mT).softmax(2).cumsum(2)
    before, through = (
        summed.gather(2, torch.from_numpy(it).expand(len(keys), -1, -1)) for it in (start, stop)
    )
    return (through - before).clamp(min=0).numpy()


def read(pieces: list[int]) -> Reading:
    """The layers are run one by one, as the model's own call would not give their queries and keys."""
    import torch

    model, queries, keys = _model(), [], []

    def by_head(values: torch.Tensor) -> torch.Tensor:
        return values.unflatten(2, (model.config.num_attention_heads, -1)).transpose(1, 2)

    with torch.inference_mode():
        states = model.embeddings(input_ids=torch.tensor([pieces]))
        for number, layer in enumerate(model.encoder.layer):
            own = layer.attention.self
            query, key = by_head(own.query(states)), by_head(own.key(states))
            if number in ATTENDING:
                queries.append(query)
                keys.append(key)
            if number < ATTENDING[-1]:
                seen = torch.nn.functional.scaled_dot_product_attention(
                    query, key, by_head(own.value(states))
                )
                states = layer.attention.output(seen.transpose(1, 2).flatten(2), states)
                states = layer.output(layer.intermediate(states), states)
        return Reading(*(it[0].half().numpy() for it in (states, torch.cat(queries, 1), torch.cat(keys, 1))))


def _transformers() -> Any:
    try:
        import torch  # noqa: F401
        import transformers
    except ImportError as error:
        feature = Message("text.an-encoder")
        raise EstanteError("common.missing-extra", feature=feature, extra="neural") from error
    return transformers


@cache
def _tokenizer() -> Any:
    load = _transformers().AutoTokenizer.from_pretrained
    return load_pretrained(ENCODER, lambda **where: load(ENCODER, **where))


@cache
def _model() -> Any:
    transformers = _transformers()
    import torch

    # Where the processor lacks bfloat16, it is emulated, and several times slower than float32.
    precision = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    cut = {"num_hidden_layers": ATTENDING.stop, "add_pooling_layer": False, "dtype": precision}
    # The loader would report the layers that are left out on purpose.
    verbosity = transformers.logging.get_verbosity()
    transformers.logging.set_verbosity_error()
    try:
        load = transformers.AutoModel.from_pretrained
        return load_pretrained(ENCODER, lambda **where: load(ENCODER, **cut, **where)).eval()
    finally:
        transformers.logging.set_verbosity(verbosity)
