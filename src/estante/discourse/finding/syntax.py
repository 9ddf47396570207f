"""Questions about one sentence's dependency tree. Nothing here recurses, and every walk is bounded."""

from estante.discourse.finding.words import ParsedWord
from estante.discourse.lexicon import AnaphoraLexicon, Features
from estante.discourse.mentions import MODIFIER, OBJECT, OBLIQUE, SUBJECT, Mention

NOUNS = frozenset({"NOUN", "PROPN"})
SUBJECTS = frozenset({"nsubj", "nsubj:pass"})

_ROLES = {"nsubj": SUBJECT, "nsubj:pass": SUBJECT, "root": SUBJECT, "obj": OBJECT}
_ROLES |= dict.fromkeys(["iobj", "obl", "obl:agent", "obl:arg"], OBLIQUE)
#: Dependants that belong to a noun phrase. Clauses, conjuncts and what punctuation sets off stay outside.
_BEFORE = frozenset({"det", "det:poss", "det:predet", "amod", "nummod", "compound", "nmod:poss", "flat"})
_AFTER = frozenset({"amod", "nmod", "nummod", "compound", "flat", "flat:name", "appos", "fixed", "det"})
#: How deep phrases are followed inside one another.
_DEPTH = 6
#: The most words from the noun of a description to the name that follows it.
_DESCRIPTION_WORDS = 16


class ParsedSentence:
    """Words that can be asked for by their index in the document."""

    def __init__(self, words: list[ParsedWord], text: str, lexicon: AnaphoraLexicon) -> None:
        self.words, self.first, self.last = words, words[0].index, words[-1].index
        self.text, self.lexicon, self.lists, self.grammar = text, lexicon, lexicon.lists, lexicon.grammar

    def at(self, index: int) -> ParsedWord:
        return self.words[index - self.first]

    def form(self, index: int) -> str:
        """A word in lower case; empty beyond the sentence."""
        return self.words[index - self.first].form.lower() if self.first <= index <= self.last else ""

    def mention(
        self, kind: int, head: ParsedWord, first: ParsedWord, last: ParsedWord, term: str, known: Features
    ) -> Mention:
        """A mention from `first` to `last`, with the function of its head."""
        words, offset, leader = self.words, self.first, head
        if head.dep in ("conj", "appos") and words[head.head - offset].pos in NOUNS:
            leader = words[head.head - offset]
        role = _ROLES.get(leader.dep, MODIFIER)
        if leader.dep == "root" and any(child.dep in SUBJECTS for child in leader.children):
            role = OBJECT
        tokens = head.index, leader.head, first.index, last.index, last.index
        mention = Mention(kind, role, head.sentence, *tokens, first.start, last.end, term, term, *known)
        if role == SUBJECT:
            verb = words[leader.head - offset]
            mention.agent = leader.dep == "nsubj" and verb.pos == "VERB"
            mention.speaks = verb.lemma in self.lists["speech"]
            mention.source = mention.speaks and verb.index < head.index
        elif first.index > offset:
            mention.source = mention.speaks = self.form(first.index - 1) in self.lists["quoting"]
        return mention

    def opening(self, word: ParsedWord) -> ParsedWord:
        """The first word of the phrase that `word` heads."""
        for _ in range(_DEPTH):
            for child in word.children:
                if child.index > word.index:
                    return word
                if child.dep in _BEFORE and child.pos != "PUNCT" and child.pos != "SCONJ":
                    word = child
                    break
            else:
                break
        return word

    def hyphenated_from(self, word: ParsedWord) -> ParsedWord:
        """The first part of "London-based", given the second."""
        joined = word.index - 2 >= self.first and self.form(word.index - 1) == "-"
        return self.at(word.index - 2) if joined and self.at(word.index - 2).end + 1 == word.start else word

    def closing(self, word: ParsedWord) -> ParsedWord:
        """The last word of the phrase that `word` heads."""
        for _ in range(_DEPTH):
            last = word
            for child in word.children:
                if child.index > word.index:
                    if not self._belongs(child):
                        break
                    last = child
            if last is word:
                break
            word = last
        return word

    def base_closing(self, noun: ParsedWord, closing: ParsedWord) -> ParsedWord:
        """The last word before the phrase's first complement, or before a name that follows its noun."""
        last = noun
        for word in self.words[noun.index + 1 - self.first : closing.index + 1 - self.first]:
            if word.pos in ("ADP", "DET", "PUNCT") or (word.pos == "PROPN" and word.dep != "amod"):
                break
            last = word
        return last

    def complement_after(self, last: int) -> ParsedWord | None:
        """The noun that "de" or "of" brings in right after a phrase, wherever the parser has put it."""
        if self.form(last + 1) in self.lists["linking"]:
            for word in self.words[last + 2 - self.first : last + 5 - self.first]:
                if word.pos not in ("DET", "ADJ", "NUM"):
                    return word if word.pos in NOUNS and word.dep in ("nmod", "appos", "conj") else None
        return None

    def describes(self, description: Mention, name: Mention) -> bool:
        """Whether the name stands between commas after a long description: "o chefe de…, Rui Sá, disse"."""
        if not 0 < name.first - description.head <= _DESCRIPTION_WORDS or self.form(name.first - 1) != ",":
            return False
        between = self.words[description.head - self.first : name.first - 1 - self.first]
        plain = all(word.pos not in ("VERB", "AUX") and word.form != "," for word in between)
        return plain and self.form(name.last + 1) in (",", ".")

    def names(self, name: Mention, other: Mention) -> bool:
        """Whether a name stands right after a noun, or in brackets after it, whatever the parser says."""
        if name.first == other.reach + 2:
            return self.form(other.reach + 1) == "(" and self.form(name.last + 1) == ")"
        return 0 < name.first - other.head <= 2 and self.at(name.first - 1).pos in ("NOUN", "ADJ")

    def _belongs(self, word: ParsedWord) -> bool:
        """Of prepositional phrases only complements ("de", "of") do: parsers often misplace the others."""
        if not word.children:
            fits = word.dep in _AFTER or (word.dep == "acl" and "VerbForm=Part" in word.feats)
            return fits and word.pos != "PUNCT" and self.at(word.index - 1).pos != "PUNCT"
        marker = word.children[0]
        if word.dep not in _AFTER or marker.dep in ("mark", "fixed"):
            return False
        if marker.index > word.index:
            return self.at(word.index - 1).pos != "PUNCT"
        if marker.pos == "PUNCT" or (marker.index > self.first and self.at(marker.index - 1).pos == "PUNCT"):
            return False
        return marker.dep != "case" or marker.lemma in self.lists["linking"]
