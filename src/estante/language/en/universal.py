"""From the English model's ClearNLP trees to Universal Dependencies (de Marneffe and others, 2021)."""

from dataclasses import replace

import numpy as np

from estante.language.parsing.pipeline import Pipeline
from estante.language.parsing.rows import Rows, among, cased
from estante.language.profile import profile


def universal(rows: Rows, pipeline: Pipeline) -> Rows:
    """Make content words the heads, and give every link its UD label."""
    rows = replace(rows, tags=list(map(cased, rows.tags)))
    existential = np.isin(np.arange(len(rows.head)), rows.head[rows.dep == "expl"])
    rows = rows.retagged(existential & rows.where("pos", "AUX"), pos="VERB")
    rows = _content_heads(_first_conjunct_heads(rows), existential)
    labels = dict(entry.split(">") for entry in profile("en").word_list("labels"))
    dep = np.array([labels.get(label, label) for label in rows.dep], dtype=object)
    dep[(dep == "aux") & rows.where("pos", "PART") & rows.where("lemma", "to")] = "mark"
    return replace(rows, dep=dep)


def _first_conjunct_heads(rows: Rows) -> Rows:
    """Hang every conjunct on the first, and each conjunction on the conjunct that follows it."""
    head, size = rows.head.copy(), len(rows.head)
    is_conjunct = rows.dep == "conj"
    conjuncts, conjunctions = np.flatnonzero(is_conjunct), np.flatnonzero(rows.dep == "cc")
    if len(conjuncts):
        ordered = np.sort(head[conjuncts] * size + conjuncts)
        places = np.searchsorted(ordered, head[conjunctions] * size + conjunctions)
        parent, following = np.divmod(ordered[np.minimum(places, len(ordered) - 1)], size)
        found = (parent == head[conjunctions]) & (following > conjunctions)
        head[conjuncts] = _followed(np.where(is_conjunct, head, np.arange(size)))[conjuncts]
        head[conjunctions[found]] = following[found]
    return replace(rows, head=head)


def _content_heads(rows: Rows, existential: np.ndarray) -> Rows:
    """Put each preposition under its object, and each copula under its predicate.

    They may form a chain ("is in the house"), whose last word takes the place of its first.
    """
    index, dep, head = np.arange(len(rows.head)), rows.dep.copy(), rows.head
    adposition = rows.where("pos", "ADP", "SCONJ")
    copula = rows.where("lemma", "be") & ~existential
    heir = index.copy()
    candidates = (
        (dep == "prep") & (copula[head] | adposition[head]) & (index > head),
        (dep == "pcomp") & ~copula[head],
        (dep == "pobj") & ~copula[head],
        among(dep, "attr", "acomp") & copula[head],
    )
    for wanted in candidates:  # a later kind outranks an earlier one, and the first child its siblings
        parents, first = np.unique(head[wanted], return_index=True)
        heir[parents] = index[wanted][first]
    demoted = heir != index
    forebear = index.copy()
    forebear[heir[demoted]] = index[demoted]
    last, top = _followed(heir), _followed(forebear)

    clause = rows.where("pos", "VERB", "AUX")[last] | np.isin(last, last[demoted & copula])
    of_noun = rows.where("pos", "NOUN", "PROPN", "PRON", "NUM")[head]
    phrase = (dep == "prep") | ((dep == "dative") & demoted)
    opens_clause = demoted & (dep[heir] == "pcomp") & clause
    dep[(dep == "attr") & existential[head]] = "nsubj"
    dep[(dep == "pcomp") & adposition & (heir[head] != index) & ~demoted] = "fixed"
    as_clause, as_phrase = np.where(of_noun, "acl", "advcl"), np.where(of_noun, "nmod", "obl")
    dep[phrase] = np.where(opens_clause, as_clause, as_phrase)[phrase]
    dep = dep[top]
    dep[demoted] = np.where(copula, "cop", np.where(opens_clause, "mark", "case"))[demoted]
    head = np.where(demoted, last, np.where(dep == "fixed", head, last[head[top]]))
    return replace(rows, dep=dep, head=head)


def _followed(links: np.ndarray) -> np.ndarray:
    """Where each chain of links ends; a link to itself is an end."""
    while not np.array_equal(further := links[links], links):
        links = further
    return links
