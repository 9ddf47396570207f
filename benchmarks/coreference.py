"""Scoring analyses against Summ-it++ and Summ-it."""

import io
import json
import tempfile
from collections import Counter
from collections.abc import Callable
from contextlib import redirect_stderr
from pathlib import Path

from scorch.main import process_dirs

from benchmarks.summit import Annotated, Extent, align
from estante.discourse import mentions as m
from estante.discourse.analysis import Discourse

METRICS = ("MUC", "B³", "CEAF_e", "CoNLL-2012 average score")
BRIDGES = (m.MEMBER_OF, m.PART_OF, m.SUBCATEGORISED_BY)

#: Reflexives, and the first and second persons.
NOT_ANAPHORS = {"se", "si", "eu", "me", "mim", "nós", "nos", "você", "vocês"}

Chains = list[set]


def extents(analysis: Discourse, gold: Annotated) -> list[Extent]:
    """Each mention on the corpus's words. One that cannot be placed gets an extent that matches nothing."""
    places = align(analysis.tokens["form"].to_pylist(), gold.words)
    edges = zip(analysis.structure.first, analysis.structure.last, strict=True)
    return [(places.get(first, -1 - first), places.get(last, -1 - last)) for first, last in edges]


def head_of(gold: Annotated) -> Callable[[Extent], int]:
    """A phrase's first noun, name or personal pronoun by the corpus's tags, else its first word."""
    heads = {place for place, tag in enumerate(gold.tags) if tag in ("n", "prop", "pron-pers")}
    return lambda extent: next((i for i in range(extent[0], extent[1] + 1) if i in heads), extent[0])


def keyed(chains: Chains, key: Callable) -> Chains:
    """The chains with each mention as its key; a key stays in the first chain that has it."""
    seen, kept = set(), []
    for chain in chains:
        if rest := set(map(key, chain)) - seen:
            kept.append(rest)
            seen |= rest
    return kept


def conll(pairs: list[tuple[Chains, Chains]], as_command: bool) -> list[float]:
    """F1 of MUC, B³ and CEAF-e, and their mean, as ``scorch KEY RESPONSE`` prints them for two folders.

    The command adds each system mention that the key lacks to the key, as a chain of its own; the
    CoNLL-2012 scorer does not.
    """
    with tempfile.TemporaryDirectory() as key, tempfile.TemporaryDirectory() as response:
        for text, pair in enumerate(pairs):
            for folder, chains in zip((key, response), pair, strict=True):
                clusters = {number: list(map(str, chain)) for number, chain in enumerate(chains)}
                Path(folder, f"{text:03}.json").write_text(
                    json.dumps({"type": "clusters", "clusters": clusters})
                )
        with redirect_stderr(io.StringIO()):
            printed = dict(line.split(":") for line in process_dirs(key, response, as_command))
    return [100 * float(printed[metric].rpartition("=")[2]) for metric in METRICS]


def chain_pair(
    analysis: Discourse, gold: Annotated, placed: list[Extent], by_head: bool
) -> tuple[Chains, Chains]:
    key = head_of(gold) if by_head else tuple
    found = [[placed[mention] for mention in chain] for chain in analysis.chained()]
    return keyed(gold.chains, key), [chain for chain in keyed(found, key) if len(chain) > 1]


def pronouns(analysis: Discourse, gold: Annotated, placed: list[Extent]) -> Counter:
    """Of the key's personal pronouns that have an antecedent, those linked to a phrase of their chain."""
    head, found = head_of(gold), analysis.structure
    antecedents = {
        placed[mention]: head(
            placed[found.antecedent[antecedent] if found.apposed[antecedent] else antecedent]
        )
        for mention, antecedent in enumerate(found.antecedent)
        if antecedent >= 0 and found.kind[mention] == m.PRONOUN
    }
    counts = Counter()
    for chain in gold.chains:
        heads = set(map(head, chain))
        for place in heads - {min(heads)}:
            if gold.tags[place] == "pron-pers" and gold.words[place].lower().strip("-") not in NOT_ANAPHORS:
                counts.update(pronouns=1, resolved=antecedents.get((place, place)) in heads)
    return counts


def bridges(analysis: Discourse, gold: Annotated) -> Counter:
    """A bridge is right when its ends begin within a word of the key's anaphor and of its anchor's chain."""
    placed, found = extents(analysis, gold), analysis.structure
    counts = Counter(marked=len(gold.bridges))
    for mention, relation in enumerate(found.relation):
        if relation >= 0 and m.RELATIONS[relation] in BRIDGES:
            anaphor, anchor = placed[mention][0], placed[found.antecedent[mention]][0]
            right = any(
                abs(anaphor - start) <= 1 and any(abs(anchor - first) <= 1 for first, _ in anchors)
                for (start, _), anchors in gold.bridges.items()
            )
            counts.update(bridges=1, right=right)
    return counts
