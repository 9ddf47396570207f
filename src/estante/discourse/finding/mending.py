"""Slips of the Portuguese parser that would hide a noun phrase or its article."""

from estante.discourse.finding.syntax import NOUNS, Sentence
from estante.discourse.finding.words import Word

_ARGUMENTS = frozenset({"nsubj", "nsubj:pass", "obj", "obl", "obl:agent", "nmod"})


def mend_tags(sentence: Sentence) -> None:
    """Mend this reading of the sentence; the token layer stays as it is."""
    for word in sentence.words:
        pos = word.pos
        if pos == "DET":
            if word.form == "que":
                word.dep = "mark"
            elif word.dep == "case" and sentence.at(word.head).pos in NOUNS:
                word.dep = "det"
        elif pos == "PROPN":
            if word.form.islower() and word.dep != "flat:name":
                word.pos = "NOUN"
        elif pos == "ADJ" and word.dep in _ARGUMENTS:
            word.pos = _nominal_tag(word)


def _nominal_tag(adjective: Word) -> str:
    """An adjective that is an argument is a noun if it has a determiner, and a name if it has a capital."""
    if adjective.children and any(child.dep == "det" for child in adjective.children):
        return "NOUN"
    return "PROPN" if adjective.form.istitle() else "ADJ"
