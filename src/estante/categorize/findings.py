"""What a person should know of a sorting as a whole. It is read from the labels, so any method has it."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from estante.categorize.categories import Category, is_catch_all
from estante.collection import Collection
from estante.collection.label import FITS_NOTHING, OTHER_LANGUAGE
from estante.collection.labels import Labels
from estante.messages import Message
from estante.text.algebra import unit
from estante.text.analyser import analyser_for, form_of
from estante.text.recognition import language_for
from estante.text.vectors import aligned_vectors

#: From these shares of the documents, those that fit nothing are worth a word, and are much of it.
SOME_UNFIT, MUCH_UNFIT = 0.05, 0.35
#: A category may well be empty if none of its documents has this confidence.
SURE = 0.5
#: A document is torn between two categories if its runner-up has this share of its confidence.
TORN = 0.4
#: Two categories cannot be told apart if this many of their documents, and this share, are torn between them.
MIN_DOCUMENTS, MIN_TORN_SHARE = 5, 0.2
#: Nor if each is the other's runner-up in this share of their documents, and their words have this cosine.
TWIN_SHARE, TWIN_COSINE = 0.5, 0.8
#: How many ids, categories or pairs a finding spells out. Its values hold all the categories.
SHOWN_IDS, SHOWN_NAMES, SHOWN_PAIRS = 3, 8, 5


def findings(collection: Collection, counts: Mapping[str, int]) -> list[Message]:
    """At most one finding of each kind, the gravest first. `counts` has every category's documents."""
    labels = collection.labels
    flags, total = labels.statistics.flag_counts(), sum(counts.values())
    found, unfit = [], flags.get(FITS_NOTHING, 0) / max(total, 1)
    if unfit >= SOME_UNFIT:
        code = "findings.much-fits-nothing" if unfit >= MUCH_UNFIT else "findings.some-fit-nothing"
        found.append(_of_documents(code, labels, FITS_NOTHING, flags[FITS_NOTHING], unfit))
    catch_alls = [leaf for leaf in labels.scheme.tree().leaves.values() if is_catch_all(leaf)]
    others = {leaf.path for leaf in catch_alls}
    for name in (leaf.path for leaf in catch_alls if not leaf.parents):
        if (share := counts.get(name, 0) / max(total, 1)) >= MUCH_UNFIT:
            found.append(Message("findings.much-in-other", n=counts[name], share=share, name=name))
    if foreign := flags.get(OTHER_LANGUAGE):
        found.append(
            _of_documents("findings.other-language", labels, OTHER_LANGUAGE, foreign, foreign / total)
        )
    sizes = {name: count for name, count in counts.items() if name}
    if total >= len(sizes):  # or most categories are bound to be empty
        named = {name: count for name, count in sizes.items() if name not in others}
        found += _empty_categories(labels, named, doubtful_too=unfit < MUCH_UNFIT)
    # A catch-all is the runner-up of all its siblings, and merging it with one would mend nothing.
    if unfit < MUCH_UNFIT and (pairs := [x for x in _confused_pairs(collection) if others.isdisjoint(x)]):
        shown = [Message("findings.pair", first=first, second=second) for first, second in pairs]
        found.append(Message("findings.confused", n=len(pairs), pairs=pairs, shown=_few(shown, SHOWN_PAIRS)))
    return found


def _of_documents(code: str, labels: Labels, flag: str, count: int, share: float) -> Message:
    return Message(code, n=count, share=share, ids=labels.flagged(flag, SHOWN_IDS))


def _empty_categories(labels: Labels, sizes: Mapping[str, int], doubtful_too: bool) -> Iterator[Message]:
    surest = labels.statistics.highest_confidences()
    empty = [name for name in sizes if not sizes[name]]
    doubtful = [name for name in sizes if doubtful_too and sizes[name] and surest.get(name, 0) < SURE]
    for code, names in (("findings.empty", empty), ("findings.only-doubtful", doubtful)):
        if names:
            shown = [Message("findings.name", name=name) for name in names]
            yield Message(code, n=len(names), categories=names, shown=_few(shown, SHOWN_NAMES))


def _confused_pairs(collection: Collection) -> list[tuple[str, ...]]:
    """Pairs that documents are torn between, and twins, of which one usually takes all. The worst first."""
    sizes, torn, second = Counter[str](), Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for category, runner_up, count, close in collection.labels.statistics.runners_up(TORN):
        sizes[category] += count
        if runner_up not in ("", category):
            pair = tuple(sorted([category, runner_up]))
            torn[pair], second[pair] = torn[pair] + close, second[pair] + count
    totals = {pair: sum(sizes[name] for name in pair) for pair, n in second.items() if n >= MIN_DOCUMENTS}
    pairs = {x for x, total in totals.items() if torn[x] >= max(MIN_DOCUMENTS, MIN_TORN_SHARE * total)}
    pairs |= _twins(collection, [x for x, total in totals.items() if second[x] >= TWIN_SHARE * total])
    return sorted(pairs, key=lambda pair: (-torn[pair] / totals[pair], pair))


def _twins(collection: Collection, pairs: Sequence[tuple[str, ...]]) -> set[tuple[str, ...]]:
    """Those whose names, and whose words and definitions, mean much the same."""
    leaves = {leaf.path: leaf for leaf in collection.labels.scheme.tree().leaves.values()}
    if not (pairs := [pair for pair in pairs if all(name in leaves for name in pair)]):
        return set()
    analyser = analyser_for(language_for(collection).code)
    table = aligned_vectors(analyser.language)

    def meaning(*texts: str) -> np.ndarray:
        words = {form_of(token) for text in texts for token in analyser.content(analyser.tokens(text))}
        return unit(table.of(sorted(words)).sum(axis=0))

    def vector(leaf: Category) -> np.ndarray:
        return unit(meaning(*leaf.levels) + meaning(*leaf.words, leaf.definition))

    return {pair for pair in pairs if vector(leaves[pair[0]]) @ vector(leaves[pair[1]]) >= TWIN_COSINE}


def _few(items: Sequence[Message], most: int) -> Sequence[Message] | Message:
    if len(items) <= most + 1:
        return items
    return Message("findings.and-more", first=items[:most], n=len(items) - most)
