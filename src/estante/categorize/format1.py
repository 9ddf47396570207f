"""All that only a categoriser of format 1 needs, to give the labels that it always gave.

It recorded no parameters and no analyser, split texts at every sign, and encoded each text alone. Nothing
here depends on `default`. It shares `linear`, the features, the stemmers and the shipped vectors with newer
models: a change in what those give must leave this module the old ones, as ``tests/fixtures`` checks.
The text modes 2 to 4 of ``end`` also read today's trees.
"""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from estante.categorize.linear import LinearModel
from estante.categorize.model import Model, Predictions
from estante.collection import Batch, Layer
from estante.language.models import Language
from estante.text.analyser import analyser_for
from estante.text.bags import Bags, content_bags
from estante.text.encoder import encode
from estante.text.numbering import NumberedTokens, Numbering
from estante.text.words import fold

_WORD = re.compile(r"[^\W_]+")
_UNRECORDED: dict[str, Any] = {
    "forms": (),
    "analyser": None,
    "features": {"lead_length": 10, "half_rank": 200},
    "prediction": {
        "temperature": 1.15, "support_midpoint": 0.38, "support_scale": 0.17, "multi_label_threshold": 0.27,
        "passage_words": 20, "max_passages": 4, "min_words_to_cut": 6,
    },
}  # fmt: skip


class _Format1LinearModel(LinearModel):
    def layers(self, language: Language) -> tuple[Layer, ...]:
        return ()

    @property
    def cost(self) -> float:  # type: ignore[override]
        return 0 if self.encoder else 0.4  # an encoder uses every core by itself

    def predict(self, batch: Batch) -> Predictions:
        bags = _read_bags(batch.texts, self.language)
        encoded = encode(batch.texts, self.encoder, batch=1) if self.encoder else None
        return self.predict_features(bags, self.features(bags), encoded)


def restore(method: str, values: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> Model:
    """The model that a file of format 1 holds."""
    if method != "end":
        return _Format1LinearModel.restore({**values, **_UNRECORDED}, arrays)
    from estante.categorize.end.model import EndModel

    return replace(EndModel.restore({**values, **_UNRECORDED}, arrays), reader=_read_bags)


def _read_bags(texts: Sequence[str], language: str) -> Bags:
    analyser, words = analyser_for(language), Numbering[str]()
    split = [words.of(_WORD.findall(unicodedata.normalize("NFC", text).lower())) for text in texts]
    vocabulary = [f"{analyser.stem(word)}_{word}" for word in words]
    sizes = np.array(list(map(len, split)), int)
    tokens = NumberedTokens(vocabulary, np.concatenate([words.of(()), *split]), sizes)
    stop_words = analyser.profile.stop_words
    return content_bags(tokens, {*stop_words, *map(fold, stop_words)})
