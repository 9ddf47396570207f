"""What each language brings to finding names: word lists, a vocabulary and, in English, spaCy's tagger."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from estante.formats.entities import Entity, Label
from estante.language.models import Language
from estante.language.words import fold, word_list

if TYPE_CHECKING:
    import spacy

#: HAREM's category and type for spaCy's labels: those of OntoNotes, then those of WikiNER.
LABELS = {
    "PERSON": Label("PESSOA", "INDIVIDUAL"),
    "NORP": Label("PESSOA", "GRUPOMEMBRO"),
    "ORG": Label("ORGANIZACAO"),
    "GPE": Label("LOCAL", "HUMANO"),
    "FAC": Label("LOCAL", "HUMANO"),
    "LOC": Label("LOCAL"),
    "DATE": Label("TEMPO", "DATA"),
    "TIME": Label("TEMPO", "HORA"),
    "MONEY": Label("VALOR", "MOEDA"),
    "ORDINAL": Label("VALOR", "CLASSIFICACAO"),
    "CARDINAL": Label("VALOR", "QUANTIDADE"),
    "PERCENT": Label("VALOR", "QUANTIDADE"),
    "QUANTITY": Label("VALOR", "QUANTIDADE"),
    "EVENT": Label("ACONTECIMENTO"),
    "LANGUAGE": Label("ABSTRACCAO", "DISCIPLINA"),
    "WORK_OF_ART": Label("OBRA"),
    "LAW": Label("OBRA", "PLANO"),
    "PRODUCT": Label("COISA"),
    "PER": Label("PESSOA", "INDIVIDUAL"),
}
_OTHER = Label("OUTRO")
_UNUSED = ["parser", "senter", "tagger", "morphologizer", "lemmatizer", "attribute_ruler"]


@cache
def name_words(language: str) -> dict[str, frozenset[str]]:
    """The folded words of each list in ``data/names-LANGUAGE.txt``, by the list's heading."""
    lists: dict[str, set[str]] = {}
    for word in word_list(f"names-{language}"):
        if word.endswith(":"):
            words = lists.setdefault(word[:-1], set())
        else:
            words.add(fold(word))
    return {heading: frozenset(words) for heading, words in lists.items()}


def vocabulary(language: Language) -> tuple[list[str], np.ndarray]:
    """Every spelling that has a vector, the commonest first, and its row of the model's table."""
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(language.model() / "vocab", exclude=["lookups"])
    listed = [(vocab.strings[key], row) for key, row in vocab.vectors.key2row.items() if key in vocab.strings]
    return [spelling for spelling, _ in listed], np.array([row for _, row in listed])


def spacy_entities(language: Language, texts: Sequence[str]) -> list[list[Entity]]:
    """The names that the spaCy model's own tagger finds in each text, in HAREM's categories."""
    return [
        [
            Entity(span.start_char, span.end_char, span.text, (LABELS.get(span.label_, _OTHER),))
            for span in parsed.ents
        ]
        for parsed in _pipeline(language).pipe(texts, batch_size=32)
    ]


@cache
def _pipeline(language: Language) -> "spacy.Language":
    from estante.language.loading import load_model

    nlp = load_model(language, "ner", _UNUSED)
    encoders = [name for name, part in nlp.pipeline if "ner" in getattr(part, "listening_components", ())]
    nlp.select_pipes(enable=[*encoders, "ner"])
    return nlp
