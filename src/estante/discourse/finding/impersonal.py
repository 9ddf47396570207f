"""Subjects that name nothing: those of "houvesse", "pode haver", "faz frio", "it rains", "it turns out"."""

import re
from functools import cache

from estante.discourse import mentions as m
from estante.discourse.finding.syntax import ParsedSentence
from estante.discourse.lexicon import FEMININE, MASCULINE, SINGULAR, AnaphoraLexicon
from estante.discourse.mentions import Mention

#: How many words from its subject an idiom may reach.
_WORDS = 9


def is_impersonal(sentence: ParsedSentence, subject: Mention) -> bool:
    lists, dropped = sentence.lists, subject.kind == m.ELLIPSIS
    if subject.role != m.SUBJECT or subject.person:
        return False
    if (dropped or subject.term in lists["dummies"]) and _opens_idiom(sentence, subject.head + (not dropped)):
        return True
    if subject.gender in (MASCULINE, FEMININE):
        return False
    verb = sentence.at(subject.governor)
    # The rules have passed over this "it", and a clause is there to be the subject: "it seems that".
    has_clause = any(child.dep in ("ccomp", "csubj") and child.index > verb.index for child in verb.children)
    if has_clause and subject.minor and subject.term in sentence.lexicon.pronouns:
        return True
    for word in (verb, *(child for child in verb.children if child.dep == "xcomp")):
        if subject.number & SINGULAR and word.lemma in lists["weather"]:
            return True
        if word.form.lower() in lists["impersonal-forms"]:
            return True
    objects = (child.lemma for child in verb.children if child.dep in ("obj", "xcomp"))
    return verb.lemma in lists["weather-verbs"] and not lists["weather-objects"].isdisjoint(objects)


def _opens_idiom(sentence: ParsedSentence, index: int) -> bool:
    """The words alone decide, since the parser is at its worst on these clauses."""
    place, fillers = index - sentence.first, sentence.lists["fillers"]
    words = (word for word in sentence.words[place : place + _WORDS] if word.lemma.lower() not in fillers)
    read = "".join([f"{word.lemma if word.pos in ('VERB', 'AUX') else word.form} " for word in words])
    return bool(_idioms(sentence.lexicon).match(read.lower()))


@cache
def _idioms(lexicon: AnaphoraLexicon) -> re.Pattern[str]:
    def pattern(step: str) -> str:
        if step == "*":
            return r"(?:\w\S* ){0,4}"
        words = sorted(lexicon.lists[step[1:]]) if step[0] == "@" else step.split(",")
        return f"(?:{'|'.join(map(re.escape, words))}) "

    idioms = ("".join(map(pattern, idiom.split("_"))) for idiom in sorted(lexicon.lists["idioms"]))
    return re.compile("|".join(idioms) or "(?!)")
