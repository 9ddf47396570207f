"""What a tagger knows before it sees an example."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from estante.entities.lexicon import TaggerLexicon, build_lexicon
from estante.entities.model_file import load_tagger, shipped_tagger
from estante.entities.network import Weights
from estante.language.models import Language, spacy_vocabulary
from estante.text.analyser import name_words
from estante.text.vectors import spacy_vectors


@dataclass(frozen=True, slots=True)
class Pretrained:
    """What training starts from."""

    language: str
    lexicon: TaggerLexicon
    #: For each folded word, a bit for every word list that has it.
    classes: Mapping[str, int]
    #: Trained networks to continue from; with none, the weights start at random.
    networks: Sequence[Weights] = ()


def from_vectors(language: Language) -> Pretrained:
    """Only the language's word lists and the vectors of its spaCy model."""
    table = spacy_vectors(language).table
    classes: Counter[str] = Counter()
    for bit, words in enumerate(name_words(language.code).values()):
        classes.update(dict.fromkeys(words, 1 << bit))
    lexicon = build_lexicon(language.code, *spacy_vocabulary(language.model()), table)
    return Pretrained(language.code, lexicon, dict(classes))


def best_start(language: Language) -> Pretrained:
    """The shipped tagger, if there is one and no model is named: a few examples then go much further."""
    if language.folder is not None or (path := shipped_tagger(language)) is None:
        return from_vectors(language)
    shipped = load_tagger(path)
    return Pretrained(shipped.language, shipped.lexicon, shipped.classes, shipped.networks)
