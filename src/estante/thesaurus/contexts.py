"""The contexts of candidate terms: the words that the parse ties to an occurrence, and those beside it.

A context is written as its role, a space, and a lemma with any preposition: ``complement de dado``.
"""

import numpy as np

from estante.thesaurus.categorical import Categorical
from estante.thesaurus.phrases import CandidateSpans
from estante.thesaurus.runs import spread
from estante.thesaurus.words import ParsedWords

#: The first six are Grefenstette's ADJ, NN, NNPREP, SUBJ, DOBJ and IOBJ (Granada 2011, 3.2.1).
ROLES = ("adjective", "noun", "complement", "subject", "object", "oblique", "modifies", "with", "near")
#: How many content words on each side are `near`.
WINDOW = 2


def find_contexts(words: ParsedWords, spans: CandidateSpans) -> tuple[np.ndarray, Categorical]:
    """How many contexts each span has, and all of them in the spans' order."""
    owner, role, preposition, other = _ties(words)
    bounds = np.searchsorted(owner, np.arange(len(words) + 1))
    span, tie = spread(bounds[spans.head], np.diff(bounds)[spans.head])
    outside = (other[tie] < spans.first[span]) | (other[tie] > spans.last[span])
    span, tie = span[outside], tie[outside]
    near_span, near = _window(words, spans)

    lemmas, size = words.lemma.codes, len(words.lemma.values) + 1
    tied = (role[tie] * size + preposition[tie] + 1) * size + lemmas[other[tie]]
    numbers = np.concatenate([tied, ROLES.index("near") * size * size + lemmas[near]])
    span = np.concatenate([span, near_span])
    distinct, codes = np.unique(numbers[np.argsort(span, kind="stable")], return_inverse=True)
    linking = ["", *(f"{lemma} " for lemma in words.lemma.values)]
    parts = (part.tolist() for part in np.unravel_index(distinct, (len(ROLES), size, size)))
    values = words.lemma.values
    names = [f"{ROLES[kind]} {linking[link]}{values[word]}" for kind, link, word in zip(*parts, strict=True)]
    return np.bincount(span, minlength=len(spans.first)), Categorical(names, codes)


def _ties(words: ParsedWords) -> list[np.ndarray]:
    """Columns by ascending noun: the noun, the role, the preposition's lemma or -1, and the other word."""
    own = np.arange(len(words))
    cases = np.flatnonzero(words.dep.among({"case"}))
    preposition = np.full(len(words), -1)
    preposition[words.head[cases]] = words.lemma.codes[cases]
    joined = words.dep.among({"conj"}) & (words.noun == words.noun[words.head])
    # A conjunct stands in the place of the one that it is joined to.
    leader = np.where(joined, words.head, own)
    for _ in range(3):
        leader = leader[leader]
    head, dep, preposition = words.head[leader], words.dep[leader], preposition[leader]
    linked, verb = preposition >= 0, words.pos.among({"VERB"})
    under_noun, under_verb = words.noun[head], words.noun & verb[head]
    nominal = words.noun & under_noun & dep.among({"nmod", "compound", "flat", "flat:name", "nmod:poss"})
    none = np.full(len(words), -1)
    earlier = _earlier_conjunct(leader)
    rules = [
        ("adjective", under_noun & dep.among({"amod"}), head, none, own),
        ("noun", nominal & ~linked, head, none, own),
        ("complement", nominal & linked, head, preposition, own),
        ("subject", under_verb & dep.among({"nsubj", "obl:agent"}), own, none, head),
        ("object", under_verb & dep.among({"obj", "nsubj:pass"}), own, none, head),
        ("object", under_noun & verb & dep.among({"acl"}) & ~linked, head, none, own),
        ("oblique", words.noun & ~under_noun & dep.among({"iobj", "obl", "nmod"}), own, preposition, head),
        ("modifies", nominal, own, preposition, head),
        ("with", joined & words.noun, own, none, earlier),
        ("with", joined & words.noun, earlier, none, own),
    ]
    columns = []
    for role, holds, noun, link, other in rules:
        rows = np.flatnonzero(holds & words.content[other] & (noun != other))
        columns.append((noun[rows], np.full(len(rows), ROLES.index(role)), link[rows], other[rows]))
    joined_columns = [np.concatenate(column) for column in zip(*columns, strict=True)]
    order = np.argsort(joined_columns[0], kind="stable")
    return [column[order] for column in joined_columns]


def _earlier_conjunct(leader: np.ndarray) -> np.ndarray:
    order = np.argsort(leader, kind="stable")
    earlier = leader.copy()
    follows = leader[order[1:]] == leader[order[:-1]]
    earlier[order[1:][follows]] = order[:-1][follows]
    return earlier


def _window(words: ParsedWords, spans: CandidateSpans) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a span and a content word beside it in its sentence."""
    content = np.flatnonzero(words.content)
    before = np.searchsorted(content, spans.first)[:, None] - np.arange(1, WINDOW + 1)
    after = np.searchsorted(content, spans.last, side="right")[:, None] + np.arange(WINDOW)
    places = np.hstack([before, after])
    near = content[places.clip(0, len(content) - 1)]
    within = (places >= 0) & (places < len(content))
    span, column = np.nonzero(within & (words.sentence[near] == words.sentence[spans.head][:, None]))
    return span, near[span, column]
