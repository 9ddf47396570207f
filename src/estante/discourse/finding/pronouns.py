"""Third-person pronouns, and the subjects that Portuguese leaves out."""

from estante.discourse import mentions as m
from estante.discourse.finding.syntax import NOUNS, SUBJECTS, ParsedSentence
from estante.discourse.finding.words import ParsedWord
from estante.discourse.lexicon import NEUTER, PERSON, THING, features
from estante.discourse.mentions import Mention

#: The clauses that may drop a subject. A conjunct shares the first verb's, and a relative has its pronoun.
CLAUSES = frozenset({"root", "ccomp", "parataxis", "advcl"})
#: The term of a dropped subject.
NOTHING = "∅"

#: A verb's subject is sought among this many of its dependants.
_DEPENDANTS = 12
_EXPRESSED = SUBJECTS | {"csubj", "csubj:pass", "expl", "expl:pass", "expl:impers"}


def pronoun(sentence: ParsedSentence, word: ParsedWord) -> Mention | None:
    form, lexicon = word.form.lower(), sentence.lexicon
    if form in lexicon.possessives and (form not in lexicon.pronouns or "poss" in word.dep):
        kind, known = m.POSSESSIVE, lexicon.possessives[form]
    elif form in lexicon.reflexives:
        kind, known = m.REFLEXIVE, lexicon.reflexives[form]
    elif form in lexicon.pronouns and not _names_nothing(sentence, word, form):
        kind, known = m.PRONOUN, lexicon.pronouns[form]
    else:
        return None
    mention = sentence.mention(kind, word, word, word, form, known)
    if kind == m.POSSESSIVE and lexicon.animacy(sentence.at(word.head).lemma) == PERSON:
        mention.animacy &= ~THING  # "Its director" is an organisation's.
    if kind != m.POSSESSIVE and mention.role != m.SUBJECT:
        mention.controller = _controller(sentence, sentence.at(word.head))
        if form in sentence.lists["datives"]:
            mention.role, mention.dative = m.OBLIQUE, True
    return mention


def _controller(sentence: ParsedSentence, verb: ParsedWord) -> int:
    """Where a verb gets its subject: "prometeu" in "prometeu revê-los"; "autor" in "o autor que o leu"."""
    subject = next((child for child in verb.children[:_DEPENDANTS] if child.dep in SUBJECTS), None)
    if verb.dep == "acl:relcl":
        form = subject.form.lower() if subject and subject.pos == "PRON" else ""
        return verb.head if form in sentence.lists["relatives"] else -1
    borrows = verb.pos == "VERB" and subject is None and verb.dep in ("xcomp", "conj")
    return verb.head if borrows else -1


def dropped_subject(sentence: ParsedSentence, predicate: ParsedWord) -> Mention | None:
    """A third-person verb with no subject in sight has dropped it (Bossois 2010, example 3.3)."""
    lists, verb = sentence.lists, predicate
    speaks = predicate.lemma in lists["speech"]
    for child in predicate.children:
        if child.dep in _EXPRESSED or child.form.lower() in sentence.lexicon.reflexives:
            return None
        if speaks and child.dep == "obj" and child.pos in NOUNS and sentence.form(predicate.index - 1) == ",":
            return None  # In `"…", disse o ministro` the parser has taken the subject for an object.
        if child.pos == "AUX" and "VerbForm=Fin" in child.feats:
            verb = child
    if "VerbForm=Fin" not in verb.feats or "Person=3" not in verb.feats or "Mood=Imp" in verb.feats:
        return None
    is_request = predicate.dep == "root" and "Mood=Sub" in verb.feats
    other, third = (tuple(lists[f"{person}-person-endings"]) for person in ("other", "third"))
    if is_request or (verb.form.endswith(other) and not verb.form.endswith(third)):
        return None
    if verb.number != "P" and (verb.lemma in lists["impersonal"] or predicate.lemma in lists["impersonal"]):
        return None
    known = features("" if predicate.pos in NOUNS else predicate.gender, verb.number)
    mention = sentence.mention(m.ELLIPSIS, verb, verb, verb, NOTHING, known)
    mention.role, mention.governor, mention.speaks = m.SUBJECT, predicate.index, speaks
    mention.agent = verb is predicate
    if predicate.dep in ("ccomp", "advcl"):
        mention.controller = predicate.head
    return mention


def _names_nothing(sentence: ParsedSentence, word: ParsedWord, form: str) -> bool:
    """Whether it is no personal pronoun after all: "o que", "os de Lisboa", "it seems that"."""
    if form in sentence.lists["definite"]:
        opens_clause = sentence.form(word.index + 1) in sentence.lists["complementisers"]
        return bool("PronType=Dem" in word.feats or word.children or opens_clause or word.dep != "obj")
    if sentence.lexicon.pronouns[form][0] != NEUTER or word.dep not in _EXPRESSED:
        return False
    predicate = sentence.at(word.head)
    if word.dep == "expl" or predicate.lemma in sentence.lists["impersonal"]:
        return True
    stative = predicate.pos != "VERB" or word.dep == "nsubj:pass"
    following = (child.dep for child in predicate.children[-4:] if child.index > predicate.index)
    return stative and any(dep in ("ccomp", "xcomp", "csubj") for dep in following)
