"""Search beside bm25s: nDCG@10 on the test collections, and the cost of a query among many documents.

python -m benchmarks.search quality
python -m benchmarks.search speed --documents 100000
"""

import argparse
import json
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import estante
from benchmarks import search_peer
from benchmarks.generate import generate
from benchmarks.measure import DATA, ESTANTE, print_table, run
from estante.api.search_runs import read_queries

SETS = sorted(path.parent for path in (DATA / "search").glob("*/qrels.tsv"))
WORDS = 100
COLD_QUERIES = 20
#: A common word, and the commonest.
COMMON = {"pt": ("petróleo", "de"), "en": ("pressure", "the")}


def quality() -> None:
    columns = [_ndcg(folder) for folder in SETS]
    rows = []
    for name in columns[0]:
        figures = [column[name] for column in columns]
        rows.append([name, *(f"{figure:.3f}" for figure in [*figures, statistics.fmean(figures)])])
    print_table(["nDCG@10", *(folder.name for folder in SETS), "mean"], rows)


def _ndcg(folder: Path) -> dict[str, float]:
    queries, language = read_queries(folder / "queries.tsv"), _language(folder)
    ids, texts = _documents(folder / "docs.jsonl")
    answers = search_peer.answer(search_peer.build(texts, language), list(queries.values()), language)
    runs = {
        "bm25s": {
            query: [(ids[number], -rank) for rank, number in enumerate(numbers)]
            for query, numbers in zip(queries, answers, strict=True)
        }
    }
    with estante.open_collection() as collection:
        estante.add_documents(collection, folder / "docs.jsonl")
        runs["plain"] = estante.run_queries(collection, queries, limit=10)
        runs["`--expand`"] = estante.run_queries(collection, queries, expand=True, limit=10)
        runs["`--rank vr`"] = estante.run_queries(collection, queries, rank="vr", limit=10)
        estante.build_thesaurus(collection)
        runs["`--expand`, with a thesaurus"] = estante.run_queries(collection, queries, expand=True, limit=10)
    return {
        name: estante.evaluate_run(found, folder / "qrels.tsv").measures["ndcg@10"]
        for name, found in runs.items()
    }


def speed(folder: Path, documents: int, work: Path) -> None:
    language, queries = _language(folder), list(read_queries(folder / "queries.tsv").values())
    source = generate(folder / "docs.jsonl", work / "docs.jsonl", documents, WORDS)
    ours, theirs = work / "collection", work / "bm25s"
    with estante.open_collection(ours, create=True) as collection:
        estante.add_documents(collection, source)
    search = (*ESTANTE, "search", "--collection", ours, "--workers", 1, "--")
    indexing = run(*search, queries[0])
    texts = _documents(source)[1]
    start = time.process_time()
    peer = search_peer.build(texts, language)
    peer.save(theirs)
    peer_indexing = time.process_time() - start

    some = queries[:: len(queries) // COLD_QUERIES][:COLD_QUERIES]
    load = (sys.executable, "-m", "benchmarks.search_peer", theirs, language)
    cold = zip(*((run(*search, query), run(*load, query)) for query in some), strict=True)
    cpu, wall, memory = zip(
        *(
            [statistics.median(getattr(cost, name) for cost in costs) for name in ("cpu", "wall", "memory")]
            for costs in cold
        ),
        strict=True,
    )
    with estante.open_collection(ours) as collection:
        warm = (
            _each(lambda: [estante.search_collection(collection, query) for query in some], len(some)),
            _each(lambda: [search_peer.answer(peer, [query], language) for query in some], len(some)),
        )
        batch = (
            _each(lambda: estante.run_queries(collection, dict(enumerate(queries)), limit=10), len(queries)),
            _each(lambda: search_peer.answer(peer, queries, language), len(queries)),
        )
        concordances = [_concordance(collection, word) for word in COMMON[language]]
        estante.add_documents(collection, (estante.Document(f"new{at}", texts[at]) for at in range(100)))
    update = run(*search, queries[0])
    figures = {
        "cold query, CPU ms": [1000 * each for each in cpu],
        "cold query, ms on the clock": [1000 * each for each in wall],
        "cold query, MiB": memory,
        "warm query, CPU ms": warm,
        "query in a batch, CPU ms": batch,
        "indexing, CPU s": (indexing.cpu, peer_indexing),
    }
    rows = [[name, f"{a:.1f}", f"{b:.1f}", f"{a / b:.2f}"] for name, (a, b) in figures.items()]
    rows.append(["first query after adding 100, CPU s", f"{update.cpu:.1f}", "", ""])
    rows += concordances
    print_table([f"{documents:,} documents like {folder.name}'s", "Estante", "bm25s", "ratio"], rows)


def _concordance(collection: estante.Collection, word: str) -> list[str]:
    total, how = estante.concordance(collection, word, limit=0).total, estante.Concordancing(sort="right")
    cost = _each(lambda: estante.concordance(collection, word, how, limit=50), 1)
    return [f"a sorted page of the {total:,} lines of {word!r}, CPU ms", f"{cost:.0f}", "", ""]


def _each(work: Callable[[], object], count: int) -> float:
    """CPU milliseconds for each of the `count` things that `work` does."""
    start = time.process_time()
    work()
    return 1000 * (time.process_time() - start) / count


def _language(folder: Path) -> str:
    return (folder / "lang").read_text().strip()


def _documents(path: Path) -> tuple[list[str], list[str]]:
    with path.open(encoding="utf-8") as lines:
        records = [json.loads(line) for line in lines]
    return [record["id"] for record in records], [record["text"] for record in records]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["quality", "speed"])
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--like", nargs="+", default=["pira-pt", "cranfield"], help="the sets to imitate")
    arguments = parser.parse_args()
    if arguments.part == "quality":
        quality()
    else:
        for name in arguments.like:
            with tempfile.TemporaryDirectory() as scratch:
                speed(DATA / "search" / name, arguments.documents, Path(scratch))
