"""Rebuild the mention ranker's weights: ``python -m tools.ranker [--output FOLDER] [--only-bridges]``.

It needs the extra [neural], and the corpora of the benchmarks. A network that reads the encoder learns
from the labelled texts. The plain network learns from those, and from the first one's probabilities on
unlabelled text.
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.coreference import LANGUAGES, Marked, read_corpus
from benchmarks.measure import DATA
from benchmarks.summit import read_summ_it
from estante.discourse.ranking.encoder import encoded_blocks
from estante.discourse.ranking.network import FOLDER, Network, load_network, number_values
from tools.ranker import bridges, training
from tools.ranker.examples import Corpus
from tools.ranker.training import Example, Parameters

#: How many words of each set the encoder reads, at about 350 for a CPU second.
LABELLED = {"corref-pt-train": 80_000, "gum-train": 25_000}
UNLABELLED = {"folha-1994": 10_000}
#: The characters of an unlabelled text that are read.
OPENING = 1000
_PRONOUNS = re.compile(r"\b(?:[dn]?el[ae]s?|lhes?|seus?|suas?)\b|-l?[ao]s?\b(?!-)")
TEACHER = Parameters(epochs=6, dropout=0.35, vector_dropout=0.5, decay=0.3)
STUDENT = Parameters(epochs=9, dropout=0.2, vector_dropout=0.4, decay=0.15, batch=4)


def within(words: int, texts: list[Marked]) -> list[Marked]:
    return texts[: np.searchsorted(np.cumsum([len(each.text.split()) for each in texts]), words)]


def unlabelled(name: str) -> Corpus:
    """The set's passages that are richest in pronouns, of which Corref-PT has too few."""
    passages = []
    with (DATA / "categorize" / name / "docs.jsonl").open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            # Only at a text's opening are all the antecedents there.
            opening = record["text"][:OPENING].rpartition(". ")[0] + "."
            passages.append(Marked(record["id"], opening, []))

    def richness(each: Marked) -> int:
        # The cap keeps out texts that are all about one person.
        return sum(min(count, 3) for count in Counter(_PRONOUNS.findall(each.text.lower())).values())

    return Corpus.of("pt", within(UNLABELLED[name], sorted(passages, key=richness, reverse=True)))


def train(output: Path) -> None:
    texts = {name: sorted(read_corpus(name), key=lambda it: it.lot) for name in LABELLED}
    # No other text is marked as Corref-PT is, so a fifth of it is kept for scoring.
    texts["corref-pt-train"] = [it for it in texts["corref-pt-train"] if not it.is_held_back]
    corpora = [Corpus.of(LANGUAGES[name], each) for name, each in texts.items()]
    read = [Corpus.of(LANGUAGES[name], within(LABELLED[name], each)) for name, each in texts.items()]
    others = list(map(unlabelled, UNLABELLED))
    values = training.choose_values([*corpora, *others])
    vocabulary = number_values(values)
    blocks = [list(map(training.compact, encoded_blocks(it.table, it.pairs))) for it in read]
    gold = [x for it, own in zip(read, blocks, strict=True) for x in training.labelled(it, own, vocabulary)]
    teacher = training.fit(gold, vocabulary, TEACHER)
    training.save(output / "encoder.npz", teacher, values)

    def lessons() -> Iterator[Example]:
        for corpus in corpora:
            yield from training.labelled(corpus, corpus.pairs.blocks(), vocabulary)
        for corpus, own in zip(read, blocks, strict=True):
            network = training.network(teacher, values, corpus.language)
            yield from training.taught(corpus, own, network, corpus.unknown)
        for corpus in others:
            network = training.network(teacher, values, corpus.language)
            own = encoded_blocks(corpus.table, corpus.pairs)
            yield from training.taught(corpus, own, network, np.ones(len(corpus.mentions)))

    plain = next(corpora[0].pairs.blocks())
    student = training.fit([it.narrowed(plain) for it in lessons() if it.weights.any()], vocabulary, STUDENT)
    training.save(output / "ranker.npz", student, values)

    train_bridges(output, lambda language: training.network(student, values, language))


def train_bridges(output: Path, ranker: Callable[[str], Network]) -> None:
    """Fit the bridges' weights over the chains of each language's `ranker`."""
    marked = Corpus.of("en", read_corpus("gum-train")), Corpus.of("pt", read_summ_it())
    texts = (text for it in marked for text in bridges.chained(it, ranker(it.language)))
    weights = bridges.fit([row for text in texts for row in bridges.examples(text)])
    (output / "bridging.json").write_text(json.dumps(weights, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--output", type=Path, default=FOLDER)
    parser.add_argument("--only-bridges", action="store_true", help="keep the shipped networks")
    arguments = parser.parse_args()
    if arguments.only_bridges:
        train_bridges(arguments.output, partial(load_network, "ranker"))
    else:
        train(arguments.output)
