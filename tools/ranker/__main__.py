"""Rebuild the mention ranker's weights: ``python -m tools.ranker [--hold-back] [--output FOLDER]``.

It needs the extra [neural], and the corpora of the benchmarks. A network that reads the encoder learns
from the labelled texts. The plain network learns from those, and from the first one's probabilities on
unlabelled text.
"""

import argparse
import json
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.coreference import LANGUAGES, Marked, read_corpus
from benchmarks.measure import DATA
from benchmarks.summit import read_summ_it
from estante.discourse.lexicon import lexicon_for
from estante.discourse.ranking.encoder import encoded_blocks
from estante.discourse.ranking.network import FOLDER, number_values
from tools.ranker import bridges, training
from tools.ranker.examples import Corpus
from tools.ranker.training import Example, Parameters

LABELLED = ("corref-pt-train", "gum-train")
#: Each set's language, and how many of its words the teacher reads.
UNLABELLED = {"folha-1994": ("pt", 130_000), "publico": ("pt", 35_000), "bbc": ("en", 90_000)}
TEACHER = Parameters(epochs=6, dropout=0.35, vector_dropout=0.5, decay=0.3)
STUDENT = Parameters(epochs=9, dropout=0.2, vector_dropout=0.4, decay=0.15, batch=4)


def unlabelled(name: str) -> Corpus:
    """The set's texts that are richest in pronouns, which are what the labelled ones have too few of."""
    language, words = UNLABELLED[name]
    lexicon = lexicon_for(language)
    forms = {*lexicon.pronouns, *lexicon.possessives} - lexicon.lists["definite"] - {"no", "na", "nas"}
    forms |= {prefix + form for form in forms if form.startswith("el") for prefix in "dn"}
    with (DATA / "categorize" / name / "docs.jsonl").open(encoding="utf-8") as lines:
        texts = [Marked(it["id"], it["text"], []) for it in map(json.loads, lines) if len(it["text"]) < 6000]

    def richness(each: Marked) -> float:
        found = re.findall(r"\w+", each.text.lower())
        # The cap keeps out texts that are all about one person.
        return sum(min(found.count(form), 4) for form in forms) / (len(found) + 100)

    texts.sort(key=richness, reverse=True)
    count = np.searchsorted(np.cumsum([len(each.text.split()) for each in texts]), words)
    return Corpus.of(language, texts[:count])


def train(output: Path, hold_back: bool) -> None:
    corpora = [Corpus.of(LANGUAGES[name], read_corpus(name)) for name in LABELLED]
    others = list(map(unlabelled, UNLABELLED))
    values = training.choose_values([*corpora, *others])
    vocabulary = number_values(values)
    blocks = [list(map(training.compact, encoded_blocks(it.table, it.pairs))) for it in corpora]
    used = [it.mask(lambda text: not (hold_back and text.is_held_back)) for it in corpora]
    gold = [
        example
        for corpus, own, rows in zip(corpora, blocks, used, strict=True)
        for example in training.labelled(corpus, own, vocabulary, rows)
    ]
    teacher = training.fit(gold, vocabulary, TEACHER)
    training.save(output / "encoder.npz", teacher, values)

    def lessons() -> Iterator[Example]:
        yield from gold
        for corpus, own, rows in zip(corpora, blocks, used, strict=True):
            network = training.network(teacher, values, corpus.language)
            yield from training.taught(corpus, own, network, rows & corpus.unknown)
        for corpus in others:
            network, own = (
                training.network(teacher, values, corpus.language),
                encoded_blocks(corpus.table, corpus.pairs),
            )
            yield from training.taught(corpus, own, network, np.ones(len(corpus.mentions)))

    plain = next(corpora[0].pairs.blocks())
    student = training.fit([it.narrowed(plain) for it in lessons() if it.weights.any()], vocabulary, STUDENT)
    training.save(output / "ranker.npz", student, values)

    marked = corpora[1], Corpus.of("pt", read_summ_it())
    texts = (
        text for it in marked for text in bridges.chained(it, training.network(student, values, it.language))
    )
    weights = bridges.fit([row for text in texts for row in bridges.examples(text)])
    (output / "bridging.json").write_text(json.dumps(weights, indent=0) + "\n", "utf-8")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--hold-back", action="store_true", help="leave out the texts that are for tuning")
    parser.add_argument("--output", type=Path, default=FOLDER)
    train(**vars(parser.parse_args()))
