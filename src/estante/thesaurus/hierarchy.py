"""Which phrases are kinds of a shorter term that has their head.

"Pregão eletrônico" is a kind of "pregão". "Tomada de contas" is no kind of "tomada", which the collection
never uses by itself; "objeto do contrato" is a role, and "Casa Branca" a name.
"""

from collections import defaultdict
from dataclasses import dataclass

from estante.thesaurus.corpus import Corpus
from estante.thesaurus.termhood import has_head_last
from estante.thesaurus.vocabulary import VocabularyEntry


@dataclass(frozen=True, slots=True)
class HierarchyParameters:
    #: A broader term is bare this many times,
    least_bare: int = 3
    #: and in this share of its occurrences: above a phrase with a preposition, and above one without.
    bare_share_linked: float = 0.2
    bare_share: float = 0.06
    #: A phrase with more than this share of its head's occurrences is taken for an idiom: "massa falida".
    idiom_share: float = 0.6


PARAMETERS = HierarchyParameters()


def kinds(corpus: Corpus) -> list[tuple[int, int]]:
    """Pairs of a phrase and a term directly above it."""
    terms, parents = corpus.terms, defaultdict(set)
    # Adjectives that classify stand on one side of their noun, and those that praise or count on the other.
    head_last = has_head_last(terms)
    for phrase, head, is_head in corpus.nestings:
        below, above = terms[phrase], terms[head]
        added_before = below.head > above.head
        added_after = len(below.words) - below.head > len(above.words) - above.head
        classifies = corpus.termhood.is_linked(below) or not added_after if head_last else not added_before
        if is_head and classifies and _is_kind(corpus, below, above):
            parents[phrase].add(head)
    return [
        (phrase, head)
        for phrase, heads in parents.items()
        for head in sorted(heads.difference(*(parents.get(other, ()) for other in heads)))
    ]


def _is_kind(corpus: Corpus, below: VocabularyEntry, above: VocabularyEntry) -> bool:
    termhood = corpus.termhood
    # "Declaração de inidoneidade das empresas" says whose it is, and "non-compliance" is one word.
    if below.is_name or termhood.is_loose(below) or " " not in below.label:
        return False
    if termhood.is_description(below):
        return False
    if above.is_name or (termhood.is_vague(above) and not above.is_phrase):
        return False
    linked = termhood.is_linked(below) or above.is_phrase
    share = PARAMETERS.bare_share_linked if linked else PARAMETERS.bare_share
    stands_alone = above.usage.bare >= max(PARAMETERS.least_bare, share * above.usage.fresh)
    return stands_alone and below.usage.fresh <= PARAMETERS.idiom_share * above.usage.fresh
