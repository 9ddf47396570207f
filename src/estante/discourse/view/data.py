"""What the view's script is told of a document. Records are lists, as a book has tens of thousands."""

from typing import Any

from estante.discourse import mentions as m
from estante.discourse.analysis import Discourse
from estante.discourse.relevance import relevance_values

_NAME_LETTERS = 60
#: The most letters that a contraction has before its second word.
_CONTRACTED = 4


def chain_data(analysis: Discourse) -> dict[str, Any]:
    """The chains' names from the most salient, and the mentions of chains and bridges in reading order.

    A mention is [start, end, kind, chain, antecedent, relation, confidence in hundredths]; -1 is "none".
    """
    found, labels = analysis.structure, analysis.labels()
    relevance = relevance_values(found, [(chain,) for chain in found.chain])
    chains = sorted(analysis.chained(), key=lambda it: (-relevance.get(found.chain[it[0]], 0), -len(it)))
    # A chain of pronouns alone, such as an essay's "we", is often in focus but tells the reader of no one.
    chains.sort(key=lambda it: not labels[it[0]])
    ranks = {mention: rank for rank, chain in enumerate(chains) for mention in chain}
    starts = {it: _word_start(analysis.text, found.start[it]) for it in set(ranks).union(*analysis.bridges())}
    shown = sorted(starts, key=lambda it: (starts[it], -found.end[it], it))
    places = {mention: place for place, mention in enumerate(shown)}
    return {
        "names": [(labels[it[0]] or analysis.span(it[0]).text)[:_NAME_LETTERS] for it in chains],
        "kinds": m.FORMS,
        "relations": m.RELATIONS,
        "mentions": [
            (
                *(starts[it], found.end[it], found.form[it], ranks.get(it, -1)),
                *(places.get(found.antecedent[it], -1), found.relation[it], found.confidence[it]),
            )
            for it in shown
        ],
    }


def tree_data(analysis: Discourse) -> list[dict[str, Any]]:
    """The binary tree as an outline, with a row for each basic segment.

    Each but the first was attached by one composite, to the passage that begins at the row `after`. What was
    attached to a passage is indented under it, except the last, which carries it on. So only digressions
    are indented, and the outline stays narrow while the tree's depth grows with the text.
    """
    nodes, terms = analysis.tree(), _terms(analysis)
    lists = list(analysis.structure.lists())
    rows: list[dict[str, Any]] = []
    # For a segment yet to come: its level, whether it ends its passage, and the composite that attached it.
    waiting: dict[str, tuple[int, bool, dict[str, Any] | None]] = {}
    for node, segment in zip(nodes, analysis.structure.top_down(), strict=True):
        level, outermost, joint = waiting.pop(node.id, (0, True, None))
        own = {"id": node.id, "lists": [[terms[it] for it in members] for members in lists[segment]]}
        if node.left and node.right:
            waiting[node.left] = level, False, joint
            attached = own | {"type": node.type, "after": len(rows)}
            waiting[node.right] = level + (not outermost), True, attached
        else:
            rows.append(own | {"start": node.start, "end": node.end, "level": level, "joint": joint})
    return rows


def _word_start(text: str, start: int) -> int:
    """The mention "o Japão" begins inside "no", but a mark that cuts a word is hard to read."""
    earliest = max(start - _CONTRACTED, 0)
    return next((at for at in range(start, earliest, -1) if not text[at - 1].isalpha()), earliest)


def _terms(analysis: Discourse) -> list[str]:
    """Each mention's term; a pronoun's or a dropped subject's, with what it stands for."""
    found = analysis.structure
    return [
        f"{term} = {label}" if kind <= m.REFLEXIVE and label else term
        for kind, term, label in zip(found.kind, found.term, analysis.labels(), strict=True)
    ]
