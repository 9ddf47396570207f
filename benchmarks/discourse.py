"""Anaphora and the tree: ``python -m benchmarks.discourse [PART]... [--rules NAME]... [--every N]``.

Of Corref-PT, the fifth that the ranker did not learn from is scored.
"""

import argparse
import json
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path

import estante
from benchmarks.coreference import (
    KINDS,
    LANGUAGES,
    ChainScore,
    Marked,
    core_chains,
    is_marked_bridge,
    read_corpus,
)
from benchmarks.measure import DATA, ESTANTE, print_table, run
from benchmarks.summit import read_summ_it
from estante.api.languages import parse_texts
from estante.collection import Batch
from estante.discourse.layer import discourse_layer
from estante.discourse.ranking import network
from estante.discourse.resolvers import RULES
from estante.language.models import Language

SETS = {"folha-1994": "pt", "bbc": "en"}
DOCUMENTS = 150
#: The lower edges of the bands of confidence.
BANDS = (0.0, 0.5, 0.7, 0.9)


def chains(options: argparse.Namespace) -> None:
    """Raw text in, so every mention is a predicted one."""
    corpora = {name: read_corpus(name) for name in ("summ-it", "gum-dev")}
    corpora["corref-pt-train"] = [it for it in read_corpus("corref-pt-train") if it.is_held_back]
    rows, bands = [], []
    for name, whole in corpora.items():
        texts, code, tokens = whole[:: options.every], LANGUAGES[name], defaultdict(list)
        for token in parse_texts(Language(code), [it.text for it in texts]).to_pylist():
            tokens[token["doc"]].append(token)
        for rules, analyses in _analysed(texts, code, options.rules):
            score, core, links = ChainScore(code), ChainScore(code), Counter()
            for number, (gold, analysis) in enumerate(zip(texts, analyses, strict=True)):
                found = [[(it.start, it.end) for it in chain] for chain in analysis.chains(KINDS[name])]
                links.update(_by_confidence(analysis, score.add(gold, found), KINDS[name]))
                key, found = (core_chains(gold.text, tokens[number], code, it) for it in (gold.chains, found))
                core.add(replace(gold, chains=key), found)
            label, pronouns = f"{name}, `{rules}`", _share(score.resolved, score.pronouns)
            rows.append([label, *(f"{it:.1f}" for it in [*score.f_scores(), core.f_scores()[-1]]), pronouns])
            if links:
                bands.append(
                    [label, *(_share(links[it, True], links[it, True] + links[it, False]) for it in BANDS)]
                )
    print_table(["texts, rules", "MUC", "B³", "CEAF-e", "CoNLL", "core", "pronouns"], rows)
    print_table(["links that are right", *(f"from {band}" for band in BANDS)], bands)


def bridges(options: argparse.Namespace) -> None:
    """The rules' bridges; and the learned ones by cross-validation, since their weights have seen Summ-it."""
    from tools.ranker.bridges import chained, cross_validated
    from tools.ranker.examples import Corpus

    texts = read_summ_it()
    verdicts = {
        rules: [
            is_marked_bridge(gold, *((it.start, it.end) for it in (link.anaphor, link.antecedent)))
            for gold, analysis in zip(texts, analyses, strict=True)
            for link in analysis.links()
            if link.antecedent and link.relation != "coreference"
        ]
        for rules, analyses in _analysed(texts, "pt", ["thesis", "full"])
    }
    corpora = Corpus.of("pt", texts), Corpus.of("en", read_corpus("gum-train"))
    verdicts["learned"] = cross_validated(
        *(list(chained(it, network.load_network("ranker", it.language))) for it in corpora)
    )
    marked = sum(len(gold.bridges) for gold in texts)
    rows = [[f"`{name}`", _share(sum(it), len(it)), _share(sum(it), marked)] for name, it in verdicts.items()]
    print_table(["rules", "precision", "recall"], rows)


def speed(options: argparse.Namespace) -> None:
    """CPU seconds in one process, the least of three runs, with the models already loaded."""
    rows, names = [], [name for name in options.rules if name != "neural"]
    for name, code in SETS.items():
        with (DATA / "categorize" / name / "docs.jsonl").open(encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in islice(lines, DOCUMENTS)]
        language = Language(code)
        parsing, tokens = _least(parse_texts, language, texts)
        batch = Batch(range(len(texts)), texts, [None] * len(texts), {"tokens": tokens})
        shares = [f"+{_least(discourse_layer(language, it).compute, batch)[0] / parsing:.0%}" for it in names]
        rows.append([name, f"{len(tokens):,}", f"{parsing:.2f}", *shares])
    print_table(["texts", "tokens", "parse, s", *(f"`{name}`" for name in names)], rows)


def scale(options: argparse.Namespace) -> None:
    """One long document, given as CoNLL-U so that the tree's cost is not lost in the parser's."""
    tokens = parse_texts(Language("pt"), [it.text for it in read_corpus("summ-it")]).to_pylist()
    sentences, rows = _as_conllu(tokens), []
    for count in (3_000, 30_000):
        with tempfile.TemporaryDirectory() as folder:
            source, where = Path(folder, "long.conllu"), ("--collection", Path(folder, "c"), "--workers", 1)
            source.write_text("".join(islice(cycle(sentences), count)), "utf-8")
            run(*ESTANTE, "add", source, *where, "--language", "pt")
            costs = [
                run(*ESTANTE, "discourse", *where, "--output", Path(folder, name))
                for name in ("a.txt", "a.json", "a.xml")
            ]
            rows.append([f"{count:,}", *(f"{cost.cpu:.1f} s, {cost.memory:,.0f} MiB" for cost in costs)])
    print_table(["sentences", "token layer, tree and report", "then JSON", "then XML"], rows)


def _analysed(texts: Sequence[Marked], language: str, names: Sequence[str]) -> Iterator[tuple[str, list]]:
    with estante.open_collection(language=language, workers=1) as collection:
        estante.add_documents(collection, [estante.Document(it.id, it.text) for it in texts])
        for rules in names:
            yield rules, list(estante.analyse_discourse(collection, rules=rules, ids=[it.id for it in texts]))


def _by_confidence(
    analysis: estante.Discourse, chain_of: dict, kinds: Sequence[str]
) -> Iterator[tuple[float, bool]]:
    """The band of each link between marked kinds of mention, and whether the key has them in one chain."""
    for link in analysis.links():
        ends = link.anaphor, link.antecedent
        if (
            link.confidence is not None
            and link.relation == "coreference"
            and all(it.kind in kinds for it in ends)
        ):
            one, other = (chain_of.get((it.start, it.end)) for it in ends)
            yield max(it for it in BANDS if it <= link.confidence), one is not None and one == other


def _as_conllu(tokens: list[dict]) -> list[str]:
    sentences: dict[tuple[int, int], list[str]] = {}
    starts: dict[int, int] = {}
    for row, token in enumerate(tokens):
        lines = sentences.setdefault((token["doc"], token["sentence"]), [])
        head = token["head"] + starts.setdefault(token["doc"], row) - (row - len(lines)) + 1
        cells = len(lines) + 1, token["form"], token["lemma"], token["pos"], "_", token["feats"] or "_"
        lines.append("\t".join(map(str, [*cells, 0 if head == cells[0] else head, token["dep"], "_", "_\n"])))
    return ["".join(lines) + "\n" for lines in sentences.values()]


def _least(function, *arguments):
    seconds = []
    for _ in range(3):
        start = time.process_time()
        result = function(*arguments)
        seconds.append(time.process_time() - start)
    return min(seconds), result


def _share(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.0%} ({part} of {whole})"


if __name__ == "__main__":
    parts = {part.__name__: part for part in (chains, bridges, speed, scale)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--rules", action="append", choices=RULES)
    parser.add_argument("--every", type=int, default=1, help="score the chains of every Nth text only")
    arguments = parser.parse_args()
    arguments.rules = arguments.rules or list(RULES)
    for name in arguments.parts or parts:
        parts[name](arguments)
