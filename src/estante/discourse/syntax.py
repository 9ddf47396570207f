"""Questions about one sentence's dependency tree. Nothing here recurses, and every walk is bounded."""

from estante.discourse.mentions import MODIFIER, OBJECT, OBLIQUE, SUBJECT
from estante.discourse.words import Word

NOUNS = frozenset({"NOUN", "PROPN"})
SUBJECTS = frozenset({"nsubj", "nsubj:pass"})
ROLES = {"nsubj": SUBJECT, "nsubj:pass": SUBJECT, "root": SUBJECT, "obj": OBJECT, "iobj": OBLIQUE}
ROLES |= {"obl": OBLIQUE, "obl:agent": OBLIQUE, "obl:arg": OBLIQUE}

#: Dependants that belong to a noun phrase. Clauses, appositions and conjuncts stay outside it.
_BEFORE = frozenset({"det", "det:poss", "det:predet", "amod", "nummod", "compound", "nmod:poss", "flat"})
_AFTER = frozenset(
    {"amod", "nmod", "nummod", "compound", "flat", "flat:name", "appos", "fixed", "det", "obl"}
)
#: How deep phrases are followed inside one another.
_DEPTH = 6


class Sentence:
    """Words that can be asked for by their index in the document."""

    def __init__(self, words: list[Word]) -> None:
        self.words, self.first, self.last = words, words[0].index, words[-1].index

    def at(self, index: int) -> Word:
        return self.words[index - self.first]

    def leader(self, word: Word) -> Word:
        """The first conjunct of a word, or the word that it is in apposition to: it has the function."""
        head = self.words[word.head - self.first]
        return head if word.dep in ("conj", "appos") and head.pos in NOUNS else word

    def opening(self, word: Word) -> Word:
        """The first word of the phrase that `word` heads."""
        for _ in range(_DEPTH):
            for child in word.children:
                if child.index > word.index:
                    return word
                if child.dep in _BEFORE:
                    word = child
                    break
            else:
                break
        return word

    def closing(self, word: Word) -> Word:
        """The last word of the phrase that `word` heads: punctuation, a clause or a conjunct ends it."""
        for _ in range(_DEPTH):
            last = word
            for child in word.children:
                if child.index > word.index:
                    if child.dep not in _AFTER or self.set_off(child):
                        break
                    last = child
            if last is word:
                break
            word = last
        return word

    def set_off(self, word: Word) -> bool:
        """Whether punctuation stands before the word's phrase."""
        start = min(word.children[0].index, word.index) if word.children else word.index
        return self.at(start).pos == "PUNCT" or (start > self.first and self.at(start - 1).pos == "PUNCT")


def role_of(word: Word) -> int:
    """Subject, object, other argument of a verb, or modifier of a noun."""
    if word.dep == "root" and any(child.dep in SUBJECTS for child in word.children):
        return OBJECT
    return ROLES.get(word.dep, MODIFIER)


def finite_verb(word: Word) -> Word | None:
    """The verb that carries the tense and person of the clause that `word` heads."""
    for child in word.children:
        if child.pos == "AUX" and "VerbForm=Fin" in child.feats:
            return child
    return word if "VerbForm=Fin" in word.feats else None
