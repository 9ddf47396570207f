"""Anaphora and the discourse tree: ``python -m benchmarks.discourse [quality|speed|scale]``."""

import json
import sys
import tempfile
import time
from collections import Counter
from itertools import cycle, islice
from pathlib import Path

import estante
from benchmarks import coreference, summit
from benchmarks.measure import DATA, ESTANTE, print_table, run
from estante.api.discourse import analyse_discourse
from estante.api.languages import parse_texts
from estante.collection import Batch
from estante.discourse.layer import discourse_layer
from estante.entities.layer import entity_layer
from estante.language.models import Language

SYSTEMS = {"`thesis`": {"rules": "thesis"}, "`full`": {}, "`full --names`": {"names": True}}
SETS = {"folha-1994": "pt", "bbc": "en"}
DOCUMENTS = 150


def quality() -> None:
    """Raw text in, so every mention is a predicted one."""
    folder = DATA / "anaphora"
    texts, plus_plus = summit.raw_texts(folder), summit.read_plus_plus(folder)
    chains, others = [], []
    with estante.open_collection(language="pt") as collection:
        estante.add_documents(collection, [estante.Document(*item) for item in texts.items()])
        for half, first in (("held-out", 1), ("tuning", 0)):
            for system, options in SYSTEMS.items():
                exact, heads, counts = [], [], Counter()
                for analysis in analyse_discourse(collection, ids=list(texts)[first::2], **options):
                    gold = plus_plus[analysis.id]
                    placed = coreference.extents(analysis, gold)
                    exact.append(coreference.chain_pair(analysis, gold, placed, by_head=False))
                    heads.append(coreference.chain_pair(analysis, gold, placed, by_head=True))
                    counts.update(coreference.pronouns(analysis, gold, placed))
                    counts.update(coreference.bridges(analysis, summit.read_summ_it(folder, analysis.id)))
                scores = [
                    *coreference.conll(exact, as_command=True),
                    coreference.conll(heads, as_command=True)[-1],
                    *(coreference.conll(pairs, as_command=False)[-1] for pairs in (exact, heads)),
                ]
                chains.append([f"{half}, {system}", *(f"{score:.1f}" for score in scores)])
                shares = ("resolved", "pronouns"), ("right", "bridges"), ("right", "marked")
                others.append(
                    [f"{half}, {system}", *(_share(counts[part], counts[whole]) for part, whole in shares)]
                )
    print_table(
        ["texts, rules", "MUC", "B³", "CEAF-e", "CoNLL", "by head", "strict", "strict, by head"], chains
    )
    print_table(["texts, rules", "pronoun accuracy", "bridging precision", "bridging recall"], others)


def speed() -> None:
    """CPU seconds in one process, the least of three runs, with the models already loaded."""
    rows = []
    for name, code in SETS.items():
        with (DATA / "categorize" / name / "docs.jsonl").open(encoding="utf-8") as lines:
            texts = [json.loads(line)["text"] for line in islice(lines, DOCUMENTS)]
        language = Language(code)
        parsing, tokens = _least(parse_texts, language, texts)
        batch = Batch(range(len(texts)), texts, [None] * len(texts), {"tokens": tokens})
        layers = discourse_layer(language, "thesis"), discourse_layer(language), entity_layer(language)
        shares = [f"+{_least(layer.compute, batch)[0] / parsing:.0%}" for layer in layers]
        rows.append([name, f"{len(tokens):,}", f"{parsing:.2f}", *shares])
    print_table(["texts", "tokens", "parse, s", "`thesis`", "`full`", "the tagger of `--names`"], rows)


def scale() -> None:
    """One long document, given as CoNLL-U so that the tree's cost is not lost in the parser's."""
    tokens = parse_texts(Language("pt"), summit.raw_texts(DATA / "anaphora").values()).to_pylist()
    sentences, rows = _as_conllu(tokens), []
    for count in (10_000, 100_000):
        with tempfile.TemporaryDirectory() as folder:
            source, options = Path(folder, "long.conllu"), ("--collection", Path(folder, "c"), "--workers", 1)
            source.write_text("".join(islice(cycle(sentences), count)), "utf-8")
            run(*ESTANTE, "add", source, *options, "--language", "pt")
            costs = [
                run(*ESTANTE, "discourse", *options, "--output", Path(folder, name))
                for name in ("a.txt", "a.json", "a.xml")
            ]
            rows.append([f"{count:,}", *(f"{cost.cpu:.1f} s, {cost.memory:,.0f} MiB" for cost in costs)])
    print_table(["sentences", "token layer, tree and report", "then JSON", "then XML"], rows)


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
    parts = {"quality": quality, "speed": speed, "scale": scale}
    for part in sys.argv[1:] or parts:
        parts[part]()
