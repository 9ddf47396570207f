"""Slips of the parser that would hide a noun phrase, its article or a speaker.

Only this reading of the sentence is mended; the token layer stays as it is.
"""

from bisect import insort
from operator import attrgetter

from estante.discourse.finding.syntax import NOUNS, SUBJECTS, ParsedSentence
from estante.discourse.finding.words import ParsedWord

_ARGUMENTS = frozenset({"nsubj", "nsubj:pass", "obj", "obl", "obl:agent", "nmod"})


def mend_names(sentence: ParsedSentence, known: set[str]) -> None:
    """A title before a name is a part of it, and a word `known` from an earlier name is a name again."""
    for word in sentence.words:
        if word.pos == "PROPN":
            acronym = word.form.isupper() and word.form.lower() in sentence.lists["institutions"]
            if acronym and _has(word, "det"):
                word.pos = "NOUN"  # "A ONG".
            elif word.index > sentence.first:
                known.add(word.form)
                before = sentence.at(word.index - 1)
                if before.pos == "NOUN" and before.form.lower() in sentence.lists["titles"]:
                    before.pos = "PROPN"
        elif word.pos == "NOUN" and word.form in known and word.form.istitle():
            word.pos, word.number = "PROPN", word.number if word.children else ""


def mend_tags(sentence: ParsedSentence) -> None:
    """Tags and attachments that the words themselves show to be wrong."""
    for word in sentence.words:
        pos = word.pos
        if pos in NOUNS:
            if word.form.islower():
                _mend_common_noun(sentence, word)
        elif pos == "ADJ":
            if word.dep in _ARGUMENTS:
                word.pos = _nominal_tag(word)
        elif word.form in sentence.lists["complementisers"]:
            if word.dep in ("det", "fixed") or pos == "DET":
                word.dep = "mark"
        elif pos == "DET":
            if word.index < sentence.last and word.form.lower() in sentence.lists["definite"]:
                _mend_article(sentence, word)
        elif pos == "VERB" and word.lemma in sentence.lists["speech"]:
            _mend_speaker(sentence, word)


def _mend_common_noun(sentence: ParsedSentence, word: ParsedWord) -> None:
    """In lower case it is no name; and no noun, if it qualifies the noun before it."""
    qualifies = word.dep == "amod" or (word.dep == "flat:name" and sentence.at(word.head).form.islower())
    if qualifies and word.head < word.index and not _has(word, "det", "case"):
        word.pos, word.dep = "ADJ", "amod"
    elif word.dep != "flat:name":
        word.pos = "NOUN"


def _nominal_tag(adjective: ParsedWord) -> str:
    """An adjective that is an argument is a noun if it has a determiner, and a name if it has a capital."""
    if _has(adjective, "det"):
        return "NOUN"
    return "PROPN" if adjective.form.istitle() else "ADJ"


def _mend_article(sentence: ParsedSentence, article: ParsedWord) -> None:
    """An article belongs to the noun right after it."""
    noun = sentence.at(article.index + 1)
    if noun.pos in NOUNS and noun.head == article.index:
        head = noun if article.head == article.index else sentence.at(article.head)
        _attach(sentence, noun, head, article.dep)
        _attach(sentence, article, noun, "det")
    elif article.dep == "case" and sentence.at(article.head).pos in NOUNS:
        article.dep = "det"


def _mend_speaker(sentence: ParsedSentence, verb: ParsedWord) -> None:
    """In `"…", disse à Lusa Rui Tavares` one run of capitals holds the hearer and then the subject."""
    hearer, start = verb.index + 3, verb.index + 4
    addresses = sentence.form(verb.index + 1) in sentence.lists["addressing"]
    if start >= sentence.last or not addresses or _has(verb, *SUBJECTS):
        return
    names = all(sentence.at(index).pos == "PROPN" for index in (hearer, start, start + 1))
    if names and sentence.form(verb.index - 1) == "," and sentence.at(hearer - 1).pos == "DET":
        _attach(sentence, sentence.at(start), verb, "nsubj")
        _attach(sentence, sentence.at(start + 1), sentence.at(start), "flat:name")


def _has(word: ParsedWord, *deps: str) -> bool:
    return any(child.dep in deps for child in word.children)


def _attach(sentence: ParsedSentence, word: ParsedWord, head: ParsedWord, dep: str) -> None:
    if word.head != word.index:
        sentence.at(word.head).children.remove(word)
    word.head, word.dep = head.index, dep
    if head is not word:
        insort(head.children, word, key=attrgetter("index"))
