"""The teacher: XLM-RoBERTa (Conneau and others, 2020), fine-tuned to tag each word's first piece.

It has outputs for HAREM's tags and types and for the plain tags. Words in capitals, which its vocabulary
would shatter, are read capitalised; learnt embeddings tell it of that and of line breaks.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise
from pathlib import Path

import numpy as np
import torch
from transformers import AutoModel, AutoTokenizer

from estante.entities import crf
from estante.entities.examples import PLAIN_TAG, TAG, TYPE
from estante.entities.scheme import TagSet
from estante.entities.tokens import GLUED, LINE, TaggerTokens
from tools.tagger.products import use_numpy_products


@dataclass(frozen=True, slots=True)
class TeacherParameters:
    encoder: str = "FacebookAI/xlm-roberta-base"
    #: The encoder's layers that are kept, and how many of the lowest are not trained.
    layers: int = 8
    frozen: int = 2
    #: Words in a window, and windows in an update.
    words: int = 80
    windows: int = 6
    rate: float = 1e-4
    output_rate: float = 1e-3
    checkpoint_every: int = 100
    #: The weights in the loss of HAREM's tags, its types and the plain tags.
    loss_weights: tuple[float, ...] = (1.0, 0.3, 1.0)


PARAMETERS = TeacherParameters()


@dataclass(frozen=True, slots=True)
class Window:
    words: TaggerTokens
    #: (words, 3): HAREM's tag, its type and the plain tag, or `crf.OPEN`.
    targets: np.ndarray
    foreign: bool = False


class Teacher(torch.nn.Module):
    def __init__(self, scheme: TagSet) -> None:
        super().__init__()
        self.scheme = scheme
        #: The parts of the scheme that it learns: gender and number are left to people's labels.
        self.parts = [scheme.parts[column] for column in (TAG, TYPE, PLAIN_TAG)]
        sizes = [part.stop - part.start for part in self.parts]
        self.tokeniser = AutoTokenizer.from_pretrained(PARAMETERS.encoder)
        self.encoder = AutoModel.from_pretrained(
            PARAMETERS.encoder,
            num_hidden_layers=PARAMETERS.layers,
            add_pooling_layer=False,
            hidden_dropout_prob=0.0,
            attention_probs_dropout_prob=0.0,
        )
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[: PARAMETERS.frozen].requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.layout = torch.nn.Parameter(torch.zeros(2, width))
        self.output = torch.nn.Linear(width, sum(sizes))
        #: Added for Second HAREM's text, so that its differences from the First are not copied.
        self.foreign = torch.nn.Linear(width, sum(sizes))
        for array in self.foreign.parameters():
            torch.nn.init.zeros_(array)
        self.heads = [slice(*edges) for edges in pairwise(accumulate(sizes, initial=0))]

    def forward(self, windows: Sequence[TaggerTokens]) -> torch.Tensor:
        """(words, width): the state of each word, the windows end to end."""
        texts, starts = zip(*map(_spelt, windows), strict=True)
        batch = self.tokeniser(list(texts), padding=True, truncation=True, return_offsets_mapping=True)
        rows, columns = [], []
        for row, (offsets, own) in enumerate(zip(batch["offset_mapping"], starts, strict=True)):
            ends = np.maximum.accumulate(np.array(offsets)[:, 1])
            columns += np.minimum(np.searchsorted(ends, own, side="right"), ends.argmax()).tolist()
            rows += [row] * len(own)
        pieces, mask = torch.tensor(batch["input_ids"]), torch.tensor(batch["attention_mask"])
        layout = torch.zeros(*pieces.shape, 2)
        layout[rows, columns, 0] = torch.tensor([x.isupper() for each in windows for x in each.forms]).float()
        layout[rows, columns, 1] = torch.tensor(np.concatenate([x.gaps for x in windows]) >= LINE).float()
        states: torch.Tensor = self.encoder.embeddings(input_ids=pieces)
        for number, layer in enumerate(self.encoder.encoder.layer):
            if number == PARAMETERS.frozen:
                states = states + layout @ self.layout
            states = layer(states, attention_mask=mask.bool()[:, None, None])
        return states[rows, columns]

    def length(self, words: TaggerTokens) -> int:
        """In pieces."""
        return len(self.tokeniser(_spelt(words)[0])["input_ids"])

    def fit(self, batches: Sequence[Sequence[Window]], checkpoint: Path) -> Iterator[float]:
        """AdamW, with a rate that rises over the first 6% of the updates and then falls. Yields each loss.

        It goes on from `checkpoint` if that exists.
        """
        use_numpy_products(self.encoder)
        added = [self.layout, *self.output.parameters(), *self.foreign.parameters()]
        tuned = [array for array in self.encoder.parameters() if array.requires_grad]
        groups = [{"params": tuned, "lr": PARAMETERS.rate}, {"params": added, "lr": PARAMETERS.output_rate}]
        optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimiser, lambda step: min((step + 1) / (0.06 * len(batches)), 1 - step / len(batches))
        )
        if checkpoint.exists():
            saved = torch.load(checkpoint)
            self.load_state_dict(saved["weights"], strict=False)
            optimiser.load_state_dict(saved["optimiser"])
            schedule.load_state_dict(saved["schedule"])
        for step, batch in islice(enumerate(batches), schedule.last_epoch, None):
            torch.manual_seed(step)
            states = torch.nn.functional.dropout(self([each.words for each in batch]), 0.1)
            foreign = torch.tensor([each.foreign for each in batch for _ in each.targets])
            scores = self.output(states) + foreign[:, None] * self.foreign(states)
            targets = torch.tensor(np.concatenate([each.targets for each in batch])).long().T
            loss = sum(
                weight * _cross_entropy(scores[:, head], wanted)
                for head, wanted, weight in zip(self.heads, targets, PARAMETERS.loss_weights, strict=True)
            ) / len(states)
            loss.backward()
            torch.nn.utils.clip_grad_norm_([*tuned, *added], 1.0)
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            if schedule.last_epoch % PARAMETERS.checkpoint_every == 0:
                state = {"optimiser": optimiser.state_dict(), "schedule": schedule.state_dict()}
                torch.save({"weights": self.learnt(), **state}, checkpoint.with_suffix(".part"))
                checkpoint.with_suffix(".part").replace(checkpoint)
            yield loss.item()

    def learnt(self) -> dict[str, torch.Tensor]:
        """The weights that training changes."""
        return {name: array.detach() for name, array in self.named_parameters() if array.requires_grad}


def _cross_entropy(scores: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    return torch.nn.functional.cross_entropy(scores, targets, ignore_index=crf.OPEN, reduction="sum")


def _spelt(words: TaggerTokens) -> tuple[str, list[int]]:
    """The text that the encoder reads, and where each word starts in it."""
    capitals = [form.isupper() and len(form) > 1 for form in words.forms]
    text, starts = "", []
    for place, (form, gap) in enumerate(zip(words.forms, words.gaps, strict=True)):
        in_run = sum(capitals[max(place - 1, 0) : place + 2]) > 1
        text += "" if gap == GLUED or not text else " "
        starts.append(len(text))
        if capitals[place] and (in_run or len(form) > 5):
            form = form.lower() if len(form) == 2 or form in ("DOS", "DAS") else form.capitalize()
        text += form[:30]
    return text, starts
