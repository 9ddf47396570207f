"""What a frozen encoder adds to the ranker's blocks: each mention's state, and the attention within each pair.

It needs the extra [neural].
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np

from estante.discourse.ranking.cues import Candidates, MentionTable
from estante.discourse.ranking.pairs import Block, Pairs
from estante.errors import EstanteError
from estante.messages import Message
from estante.text.encoder import load_pretrained

ENCODER = "FacebookAI/xlm-roberta-base"
#: The layers whose attention is read, from 0; those above them are not run. And the one whose states are.
ATTENDING, STATES = range(2, 9), 7
#: A window's word pieces, and how many of them come before its anaphors, and after.
WINDOW, BEFORE, AFTER = 400, 100, 16
#: Attention below this counts as none.
_FLOOR = 2e-4


def encoded_blocks(table: MentionTable, pairs: Pairs) -> Iterator[Block]:
    """A block for each window of each document."""
    opening = 0
    for document in table.documents:
        if document.mentions:
            yield from _blocks(document, opening, pairs)
        opening += len(document.mentions)


def _blocks(document: Candidates, opening: int, pairs: Pairs) -> Iterator[Block]:
    tokenizer, model = _load()
    cut = tokenizer(document.text, add_special_tokens=False, return_offsets_mapping=True, verbose=False)
    pieces, ends = cut["input_ids"] or [tokenizer.unk_token_id], [end for _, end in cut["offset_mapping"]]
    characters = [(it.start + 1, it.end, end) for it, end in zip(document.mentions, document.heads, strict=True)]
    first, last, head = np.minimum(np.searchsorted(ends, characters), len(pieces) - 1).T
    states = np.zeros((len(head), model.config.hidden_size), np.float16)
    done = 0
    while done < len(head):
        start = max(min(head[done] - BEFORE, len(pieces) - WINDOW), 0)
        window = pieces[start : start + WINDOW]
        limit = start + len(window) - AFTER * (start + WINDOW < len(pieces))
        rows = np.arange(done, max(np.searchsorted(head, limit), done + 1))
        # Places in the window, after its opening mark. What lies outside it is an empty span.
        at = np.clip(head[rows] - start + 1, 1, len(window))
        states[rows], attention = _read(model, [tokenizer.bos_token_id, *window, tokenizer.eos_token_id], at)
        block = pairs.block(opening + rows)
        own = block.mentions - opening
        spans = (np.clip(edge[own] - start, 0, len(window))[block.candidates] for edge in (first, last + 1))
        yield _widened(block, states[own], attention, *spans)
        done = rows[-1] + 1


def _widened(block: Block, states: np.ndarray, attention: np.ndarray, start: np.ndarray, stop: np.ndarray) -> Block:
    """`attention` is (heads, anaphors, pieces), summed from the left; the spans are (anaphors, K)."""
    rows = np.arange(len(start))[:, None]
    paid = np.log1p(np.maximum(attention[:, rows, stop] - attention[:, rows, start], 0) / _FLOOR) / 4
    features = np.concatenate([block.features, paid, (stop > start)[None]])
    # A few dimensions of the states are far larger than the rest.
    return replace(block, vectors=np.hstack([block.vectors, np.tanh(states, dtype="f4") / 2]), features=features)


def _read(model: Any, pieces: list[int], at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For the pieces `at` these places: their states, and each head's attention summed from the left."""
    import torch

    with torch.inference_mode():
        output = model(torch.tensor([pieces]), output_attentions=True, output_hidden_states=True)
        attention = torch.cat([output.attentions[layer][0][:, at] for layer in ATTENDING])
        return output.hidden_states[STATES + 1][0, at].float().numpy(), attention.float().cumsum(2).numpy()


@cache
def _load() -> tuple[Any, Any]:
    try:
        import torch
        from transformers import AutoModel, AutoTokenizer
        from transformers.utils import logging
    except ImportError as error:
        raise EstanteError("common.missing-extra", feature=Message("text.an-encoder"), extra="neural") from error
    precision = torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
    cut = {"num_hidden_layers": ATTENDING.stop, "add_pooling_layer": False, "attn_implementation": "eager"}

    def load(**where: bool) -> tuple[Any, Any]:
        model = AutoModel.from_pretrained(ENCODER, dtype=precision, **cut, **where)
        return AutoTokenizer.from_pretrained(ENCODER, **where), model.eval()

    # The loader would report the layers that are left out on purpose.
    verbosity = logging.get_verbosity()
    logging.set_verbosity_error()
    try:
        return load_pretrained(ENCODER, load)
    finally:
        logging.set_verbosity(verbosity)
