"""Search's nDCG@10, beside bm25s and an encoder joined with it.

python -m benchmarks.search [--semantic] [--parsed]
python -m benchmarks.search --checks
"""

import argparse
import statistics
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import estante
from benchmarks import search_peer
from benchmarks.measure import DATA, print_table
from benchmarks.search_sets import SearchSet, by_example, by_opening, joined, read_set
from estante.text.encoder import encode

#: Reciprocal rank fusion's constant (Cormack et al. 2009).
RRF = 60

Runs = Iterator[tuple[str, dict[str, list[tuple[str, float]]]]]


def peer_runs(data: SearchSet, semantic: bool) -> Runs:
    ids, texts, queries = list(data.texts), list(data.texts.values()), list(data.queries.values())
    index, tokens = search_peer.build(texts, data.language), search_peer.tokenise(queries, data.language)
    words = np.array([index.get_scores(query) if query else np.zeros(len(ids)) for query in tokens])
    peers = {"bm25s": words}
    if semantic:
        peers["the encoder alone"] = cosines = encode(queries, batch=32) @ encode(texts, batch=32).T
        peers["the encoder and bm25s, by ranks"] = _reciprocal(words) + _reciprocal(cosines)
        peers["the encoder and bm25s, by scores"] = _scaled(words) + _scaled(cosines)
    for name, scores in peers.items():
        best = zip(data.queries, np.argsort(-scores, axis=1, kind="stable")[:, :10], strict=True)
        yield name, {query: [(ids[at], -rank) for rank, at in enumerate(row)] for query, row in best}


def own_runs(data: SearchSet, semantic: bool, parsed: bool) -> Runs:
    with estante.open_collection() as collection:
        estante.add_documents(collection, (estante.Document(*item) for item in data.texts.items()))
        run = partial(estante.run_queries, collection, data.queries, limit=10)
        yield "default", run()
        yield "`--expand`", run(expand=True)
        if semantic:
            yield "`--semantic`", run(semantic=True)
        if parsed:
            yield "`--rank vr`", run(rank="vr")
            estante.build_thesaurus(collection)
            yield "`--expand`, with a thesaurus", run(expand=True)


def ndcg(data: SearchSet, semantic: bool, parsed: bool) -> dict[str, float]:
    with tempfile.TemporaryDirectory() as scratch:
        qrels = Path(scratch, "qrels.txt")
        lines = (f"{query} 0 {x} {grade}\n" for query, own in data.grades.items() for x, grade in own.items())
        qrels.write_text("".join(lines), "utf-8")
        runs = [*peer_runs(data, semantic), *own_runs(data, semantic, parsed)]
        return {name: estante.evaluate_run(run, qrels).measures["ndcg@10"] for name, run in runs}


def _reciprocal(scores: np.ndarray) -> np.ndarray:
    return 1 / (RRF + 1 + np.argsort(np.argsort(-scores, axis=1), axis=1))


def _scaled(scores: np.ndarray) -> np.ndarray:
    """1 for each query's best, and 0 for its mean."""
    above = scores - scores.mean(axis=1, keepdims=True)
    return above / np.maximum(above.max(axis=1, keepdims=True), 1e-9)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--semantic", action="store_true", help="add the rows that need the encoder")
    parser.add_argument("--parsed", action="store_true", help="add the rows that need a parse")
    parser.add_argument("--checks", action="store_true", help="use the sets that are made from other data")
    given = parser.parse_args()
    sets = [read_set(path.parent) for path in sorted(DATA.glob("search/*/qrels.tsv"))]
    if given.checks:
        sets = [
            *(by_opening(DATA / "categorize" / name) for name in ("bbc", "folha-1994")),
            *(
                by_example(DATA / name)
                for name in ("categorize/oab", "schemes/senado-bills", "categorize/agnews")
            ),
            *map(joined, sets),
        ]
    found = {data.name: ndcg(data, given.semantic, given.parsed) for data in sets}
    systems = list(found[sets[0].name])
    found["mean"] = {name: statistics.fmean(each[name] for each in found.values()) for name in systems}
    rows = [[name, *(f"{each[system]:.3f}" for system in systems)] for name, each in found.items()]
    print_table(["nDCG@10", *systems], rows)
