"""A fitted model with the user's rules for turning its verdicts into labels."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from hashlib import sha256

import numpy as np

from estante.categorize.model import Model, Predictions, joined
from estante.collection import Batch, Collection, Layer, Shard
from estante.collection.documents import SHARD_DOCUMENTS
from estante.collection.labels import Label
from estante.formats.document import Document
from estante.language.models import Language
from estante.text.recognition import language_model_of

#: With `allow_none`, a document less likely than this to belong anywhere is left without a category.
LEAST_FIT = 0.66
DIGITS = 3
#: Raised whenever the same model would give a document another label.
VERSION = 1


@dataclass(frozen=True, slots=True)
class Sorter:
    """What `--save` keeps and `classify` applies."""

    method: str
    model: Model
    allow_none: bool = False
    multi_label: bool = False

    def judge_collection(
        self, collection: Collection, shards: Sequence[Shard] | None = None
    ) -> Iterator[tuple[Sequence[int], Predictions]]:
        """The keys and verdicts of each shard, or of these."""
        judge, layers = partial(_judge, self.model), self._layers(collection)
        return collection.layers.map(judge, *layers, doing="Sorting", cost=self.model.cost, shards=shards)

    def stamp(self, collection: Collection, examples: Mapping[int, int]) -> str:
        """A digest of all that decides the labels, by which a sorting knows that it can go on."""
        values, arrays = self.model.state()
        lineages = [layer.lineage for layer in self._layers(collection)]
        rules = [VERSION, self.method, self.allow_none, self.multi_label]
        digest = sha256(json.dumps([rules, lineages, sorted(examples.items()), values]).encode())
        for array in arrays.values():
            digest.update(array.tobytes())
        return digest.hexdigest()

    def _layers(self, collection: Collection) -> tuple[Layer, ...]:
        return self.model.layers(Language(self.model.language, language_model_of(collection)))

    def judge_texts(self, texts: Sequence[str]) -> Predictions:
        """The verdicts on a few texts, in order."""
        if not self.model.layers(Language(self.model.language)):
            parts = (
                texts[start : start + SHARD_DOCUMENTS] for start in range(0, len(texts) or 1, SHARD_DOCUMENTS)
            )
            return joined(
                [self.model.judge(Batch(range(len(part)), part, [None] * len(part), {})) for part in parts]
            )
        with Collection() as collection:
            collection.documents.add(Document(str(number), text) for number, text in enumerate(texts))
            return joined([verdicts for _, verdicts in self.judge_collection(collection)])

    def labels(self, ids: Sequence[str], verdicts: Predictions) -> list[Label]:
        """One label for each id."""
        names = self.model.names
        chances = (
            verdicts.chances * np.nan_to_num(verdicts.fit)[:, None]
            if self.allow_none
            else verdicts.probabilities()
        )
        order = np.argsort(-verdicts.chances, axis=1, kind="stable")
        two = np.take_along_axis(chances, order[:, :2], axis=1).astype(float).round(DIGITS).tolist()
        labels = []
        for row, (id_, (best, second), fit) in enumerate(
            zip(ids, order[:, :2].tolist(), verdicts.fit.tolist(), strict=True)
        ):
            if fit != fit:
                labels.append(Label(id_, None))
            elif self.allow_none and fit < LEAST_FIT:
                labels.append(Label(id_, None, two[row][0], names[best], two[row][0]))
            else:
                also = (
                    tuple(names[other] for other in order[row, 1:] if verdicts.about[row, other])
                    if self.multi_label
                    else ()
                )
                labels.append(
                    Label(
                        id_, names[best], two[row][0], names[second], two[row][1], verdicts.words[row], also
                    )
                )
        return labels


def _judge(model: Model, batch: Batch) -> tuple[Sequence[int], Predictions]:
    return batch.keys, model.judge(batch)
