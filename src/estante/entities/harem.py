"""The First and Second HAREM golden collections as one training set, under the guidelines of the First."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from estante.entities.examples import GoldSpan, TrainingText, example
from estante.entities.tokens import GLUED, LINE, SPACE, TaggerTokens
from estante.entities.training import Training
from estante.formats.entities import AnnotatedText, Entity, EntityLabel
from estante.language.pt import PROFILE, dates

#: That of the collections.
LANGUAGE = PROFILE.code
#: How a tagger is trained on these collections alone.
TRAINING = Training(epochs=22, networks=4)
#: The types that the tagger gives: those of the XML edition of First HAREM, less its leftovers and slips.
TYPES = {
    "PESSOA": "INDIVIDUAL GRUPOIND CARGO GRUPOCARGO MEMBRO GRUPOMEMBRO",
    "ORGANIZACAO": "ADMINISTRACAO EMPRESA INSTITUICAO",
    "LOCAL": "HUMANO FISICO VIRTUAL",
    "TEMPO": "DATA HORA PERIODO CICLICO",
    "VALOR": "MOEDA CLASSIFICACAO QUANTIDADE",
    "ACONTECIMENTO": "EFEMERIDE ORGANIZADO EVENTO",
    "ABSTRACCAO": "DISCIPLINA ESTADO IDEIA NOME",
    "OBRA": "ARTE PLANO REPRODUZIDA",
    "COISA": "CLASSE MEMBROCLASSE OBJECTO SUBSTANCIA",
    "OUTRO": "OUTRO",
}
_RENAMED = {"ADMINISTRATIVO": "HUMANO", "POVO": "GRUPOMEMBRO", "INTERVALO": "PERIODO"}


def first_examples(documents: Iterable[AnnotatedText], sgml: Iterable[AnnotatedText]) -> list[TrainingText]:
    """The XML edition, with gender and number taken from the SGML edition, which alone has them."""
    originals = {document.id: document for document in sgml}
    examples = []
    for document in documents:
        # Of an ALT, the reading with most names: the collection lists its readings in no set order.
        chosen = (max(each.readings, key=len) for each in document.alternatives)
        entities = [*document.entities, *(entity for reading in chosen for entity in reading)]
        plain = example(replace(document, entities=tuple(map(_relabelled, entities)), alternatives=()))
        original = originals.get(document.id)
        examples.append(_with_morphology(plain, example(original, morphology=True)) if original else plain)
    return examples


def second_examples(documents: Iterable[AnnotatedText]) -> list[TrainingText]:
    """Of an ALT, the first reading, which is the whole name as First HAREM would mark it."""
    examples = []
    for document in documents:
        entities = (_dated(it) if it.category == "TEMPO" else it for it in document.one_reading())
        kept = tuple(_relabelled(entity) for entity in entities if entity)
        plain = example(replace(document, entities=kept, alternatives=()), layout=False)
        examples.append(TrainingText(_unindented(plain.words), plain.spans, foreign=True))
    return examples


def _relabelled(entity: Entity) -> Entity:
    if entity.category not in TYPES:
        return replace(entity, labels=())
    label = entity.labels[0]
    kind = label.subtype if label.type == "TEMPO_CALEND" else label.type
    kind = _RENAMED.get(kind or "", kind)
    known = kind if kind in TYPES[label.category].split() else None
    return replace(entity, labels=(EntityLabel(label.category, known),))


def _dated(entity: Entity) -> Entity | None:
    """Second HAREM marks "ontem" and "em 1994"; the First marks only "1994". What is unclear is left open."""
    match = dates.DATE.fullmatch(entity.text)
    if match and not dates.NOT_ONE_DATE.search(match["date"]):
        return replace(entity, start=entity.start + match.start("date"), text=match["date"])
    if match or re.search(r"\d|\s[A-Z]", entity.text):
        return replace(entity, labels=())
    return None


def _unindented(words: TaggerTokens) -> TaggerTokens:
    """The file puts many names on lines of their own, which would give them away."""
    closing = np.array([form in ",.;:?!)]" for form in words.forms], bool)
    closing[1:] |= np.array([form in "([" for form in words.forms[:-1]], bool)
    gaps = np.where(words.gaps == LINE, np.where(closing, GLUED, SPACE), words.gaps)
    return TaggerTokens(words.forms, gaps)


def _with_morphology(plain: TrainingText, original: TrainingText) -> TrainingText:
    """The editions' texts differ slightly, so a name takes the commonest marking of the same words."""
    markings: dict[Sequence[str], Counter[tuple[str | None, str | None] | None]] = defaultdict(Counter)
    for span in original.spans:
        markings[_words(original, span)][span.morphology] += 1
    spans = []
    for span in plain.spans:
        counts = markings[_words(plain, span)]
        spans.append(replace(span, morphology=max(counts, key=counts.__getitem__, default=None)))
    return replace(plain, spans=spans)


def _words(each: TrainingText, span: GoldSpan) -> Sequence[str]:
    return tuple(each.words.forms[span.start : span.end])
