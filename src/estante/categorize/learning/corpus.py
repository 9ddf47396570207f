"""The reading of a collection's sample and outside examples, kept so that the next answers teach at once."""

import json
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_array, vstack

from estante.categorize.default.model import LinearModel
from estante.categorize.examples import Teaching
from estante.categorize.explaining import telling_words
from estante.categorize.learning.grams import GramSpace
from estante.categorize.learning.model import TaughtModel
from estante.categorize.learning.reading import Reading, as_lexicon, read
from estante.categorize.learning.suspects import Doubted, doubted
from estante.categorize.learning.teaching import presumed_right, teach
from estante.categorize.model import Predictions, ShardPredictions, concatenate
from estante.collection import Batch, Collection
from estante.formats.document import Document
from estante.formats.output import replacing
from estante.language.models import Language
from estante.progress import track
from estante.text.sampling import Sample

FILE = "learning.npz"
#: The answered documents from beyond the sample that teach.
MAX_BEYOND = 30_000
_BATCH = 5_000
_PRIOR = ("probabilities", "fit", "multi_label_mask", "foreign")


@dataclass(frozen=True, slots=True)
class LearningCorpus:
    base: LinearModel
    spaces: Sequence[GramSpace]
    #: The sample's texts, then those of the outside examples.
    reading: Reading
    #: As in `Sample`: the document of each of the first rows, and the row of each document that has one.
    keys: Sequence[int]
    rows: Mapping[int, int]

    def learn(
        self, collection: Collection, teaching: Teaching
    ) -> tuple[TaughtModel | LinearModel, ShardPredictions | None, list[Doubted]]:
        """The model, its predictions if they are at hand, and the examples that it doubts."""
        beyond = sorted(key for key in teaching.documents if key not in self.rows)[:MAX_BEYOND]
        reading, first = self.reading, len(self.reading.dense)
        if beyond:
            reading = _joined(
                reading, read(self.base, _batches(collection, self.base, beyond), self.spaces)[0]
            )
        row_of = {**self.rows, **{key: row for row, key in enumerate(beyond, first)}}
        outside = range(len(self.keys), first)
        answered = [(row_of[key], key, x) for key, x in teaching.documents.items() if key in row_of]
        answered += [(row, -x.number, x.places) for row, x in zip(outside, teaching.outside, strict=True)]
        answered = [each for each in answered if not np.isnan(reading.prior.fit[each[0]])]  # those with words
        if not answered:
            return self.base, None, []
        # Copies of a text share a row, or each would vouch for the other.
        rows, places = np.unique([row for row, _, _ in answered], return_inverse=True)
        answers = np.zeros((len(rows), len(self.base.names)), bool)
        for place, (_, _, answer) in zip(places, answered, strict=True):
            answers[place, list(answer)] = True
        label_free, sampled = reading.prior.take(np.arange(len(self.keys))), rows < len(self.keys)
        presumed = presumed_right(label_free, rows[sampled], answers[sampled])
        passed = label_free.probabilities[presumed].argmax(axis=1)[:, None] == np.arange(answers.shape[1])
        rows, answers = np.concatenate([rows, presumed]), np.vstack([answers, passed])
        with track("categorize.learning"):
            model, left_out = teach(self.base, self.spaces, reading.take(rows), answers)
            known = model.predict_reading(self.reading)
        present = self.reading.grams[:, self.reading.columns]
        words = telling_words(
            self.reading.lexicon, present, known.probabilities.argmax(axis=1), len(model.names)
        )
        model = replace(model, keywords=words)
        at_hand = 2 * len(self.keys) >= len(collection.documents)
        suspects = doubted([(key, answer) for _, key, answer in answered], left_out[places], len(model.names))
        return model, self._by_shard(collection, model, known) if at_hand else None, suspects

    def _by_shard(self, collection: Collection, model: TaughtModel, known: Predictions) -> ShardPredictions:
        row_of = {key: row for row, key in enumerate(self.keys)}
        for shard in collection.documents.shards():
            keys = collection.documents.keys(shard.number)
            read_already, rest = [x for x in keys if x in row_of], [x for x in keys if x not in row_of]
            parts = [known.take(np.array([row_of[key] for key in read_already], int))]
            batches = _batches(collection, self.base, rest)
            parts += map(model.predict, batches)
            yield [*read_already, *(key for batch in batches for key in batch.keys)], concatenate(parts)

    def save(self, collection: Collection, stamp: str) -> None:
        """Keep it among the collection's products, under a `stamp` that stands for all that it depends on."""
        reading, grams = self.reading, self.reading.grams
        words = json.dumps([reading.prior.words, reading.lexicon.words, reading.lexicon.stems]).encode()
        arrays = {name: getattr(reading.prior, name) for name in _PRIOR}
        arrays |= {name: getattr(grams, name) for name in ("data", "indices", "indptr")}
        arrays["dense"] = reading.dense
        arrays |= {"columns": reading.columns, "words": np.frombuffer(words, np.uint8), "stamp": stamp}
        arrays |= {"keys": self.keys, "rows": list(self.rows.items())}
        for kind, space in enumerate(self.spaces):
            arrays |= {f"hashes_{kind}": space.hashes, f"idf_{kind}": space.idf}
        with replacing(collection.derived(FILE)) as draft, draft.open("wb") as file:
            np.savez(file, **arrays)


def stored_corpus(collection: Collection, base: LinearModel, stamp: str) -> LearningCorpus | None:
    """What was saved under this `stamp`; None if it is gone, damaged or another's."""
    path = collection.derived(FILE, to_write=False)
    damage = OSError, zipfile.BadZipFile, EOFError, KeyError, ValueError
    with suppress(*damage), path.open("rb") as file, np.load(file) as arrays:
        if arrays["stamp"] == stamp:
            spaces = [GramSpace(arrays[f"hashes_{kind}"], arrays[f"idf_{kind}"]) for kind in range(2)]
            deciding, words, stems = json.loads(arrays["words"].tobytes())
            prior = Predictions(words=list(map(tuple, deciding)), **{name: arrays[name] for name in _PRIOR})
            shape = len(deciding), sum(len(space.idf) for space in spaces)
            grams = csr_array((arrays["data"], arrays["indices"], arrays["indptr"]), shape=shape)
            reading = Reading(prior, grams, arrays["dense"], as_lexicon(words, stems), arrays["columns"])
            return LearningCorpus(
                base, spaces, reading, arrays["keys"].tolist(), dict(arrays["rows"].tolist())
            )
    return None


def read_corpus(
    collection: Collection, base: LinearModel, sample: Sample, outside: Sequence[str]
) -> LearningCorpus:
    """Read the sample and the texts of the `outside` examples."""
    with ExitStack() as stack, track("learning.reading"):
        batches = list(_split(collection, base, sample.keys, sample.texts))
        keys: Sequence[int] = range(len(outside))
        if outside and base.encoder:  # its vectors are a layer, which needs a collection
            collection = stack.enter_context(Collection())
            collection.documents.add(Document(str(number), text) for number, text in enumerate(outside))
            keys = sorted(key for _, key in collection.documents.ids())
        reading, spaces = read(base, [*batches, *_split(collection, base, keys, outside)])
    return LearningCorpus(base, spaces, reading, sample.keys, sample.rows)


def _batches(collection: Collection, base: LinearModel, keys: Sequence[int]) -> list[Batch]:
    texts = {each.key: each.text for each in collection.documents.by_keys(keys)}
    return list(_split(collection, base, keys, [texts.get(key, "") for key in keys]))


def _split(
    collection: Collection, base: LinearModel, keys: Sequence[int], texts: Sequence[str]
) -> Iterator[Batch]:
    layers = base.layers(Language(base.language)) if keys else ()
    tables = [table for layer in layers for table in collection.layers.read(layer)]
    for start in range(0, len(keys), _BATCH):
        some = texts[start : start + _BATCH]
        yield Batch(
            keys[start : start + _BATCH], some, [None] * len(some), {str(n): x for n, x in enumerate(tables)}
        )


def _joined(first: Reading, second: Reading) -> Reading:
    prior = concatenate([first.prior, second.prior])
    grams = csr_array(vstack([first.grams, second.grams], "csr"))
    return replace(first, prior=prior, grams=grams, dense=np.vstack([first.dense, second.dense]))
