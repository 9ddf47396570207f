"""The names that a spaCy model finds, for a language that has no tagger of Estante's own."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from estante.formats.entities import Entity, EntityLabel
from estante.language.characters import UNSEEN
from estante.language.models import Language, load_model
from estante.language.profile import read_word_list

if TYPE_CHECKING:
    import spacy

_ENTRIES = [entry.split(">") for entry in read_word_list(Path(__file__).with_name("spacy-labels.txt"))]
#: HAREM's category and type for each of spaCy's labels.
LABELS = {name: EntityLabel(*label) for name, *label in _ENTRIES}
_OTHER = EntityLabel("OUTRO")
_UNUSED = ["parser", "senter", "tagger", "morphologizer", "lemmatizer", "attribute_ruler"]


def spacy_entities(language: Language, texts: Sequence[str]) -> list[list[Entity]]:
    """The names that the spaCy model's own tagger finds in each text, in HAREM's categories."""
    parsed = _pipeline(language).pipe((UNSEEN.sub("", text) for text in texts), batch_size=32)
    found: list[list[Entity]] = [[] for _ in texts]
    for text, doc, entities in zip(texts, parsed, found, strict=True):
        unseen = [at for match in UNSEEN.finditer(text) for at in range(*match.span())]
        offsets = np.delete(np.arange(len(text)), unseen)
        for span in doc.ents:
            start, end = int(offsets[span.start_char]), int(offsets[span.end_char - 1]) + 1
            entities.append(Entity(start, end, text[start:end], (LABELS.get(span.label_, _OTHER),)))
    return found


@cache
def _pipeline(language: Language) -> "spacy.Language":
    nlp = load_model(language, "ner", _UNUSED)
    encoders = [name for name, part in nlp.pipeline if "ner" in getattr(part, "listening_components", ())]
    nlp.select_pipes(enable=[*encoders, "ner"])
    return nlp
