"""The cost of a query among many documents, beside bm25s.

python -m benchmarks.search_speed --documents 100000
"""

import argparse
import statistics
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

import estante
from benchmarks import search_peer
from benchmarks.generate import generate
from benchmarks.measure import DATA, ESTANTE, print_table, run
from benchmarks.search_sets import read_set, read_texts

WORDS = 100
COLD_QUERIES = 20
#: A common word, and the commonest.
COMMON = {"pt": ("petróleo", "de"), "en": ("pressure", "the")}


def speed(folder: Path, documents: int, work: Path) -> None:
    like = read_set(folder)
    language, queries = like.language, list(like.queries.values())
    source = generate(folder / "docs.jsonl", work / "docs.jsonl", documents, WORDS)
    ours, theirs = work / "collection", work / "bm25s"
    with estante.open_collection(ours, create=True) as collection:
        estante.add_documents(collection, source)
    search = (*ESTANTE, "search", "--collection", ours, "--workers", 1, "--")
    indexing = run(*search, queries[0])
    texts = list(read_texts(source).values())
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
        estante.search_collection(collection, COMMON[language][0])

        def ids(query: str) -> object:
            return estante.run_queries(collection, {"": query}, limit=10)

        new, warm = _each(ids, queries), _each(ids, queries)
        hits = _each(partial(estante.search_collection, collection), queries)
        peers = _each(lambda query: search_peer.answer(peer, [query], language), queries)
        concordances = [_concordance(collection, word) for word in COMMON[language]]
        estante.add_documents(collection, (estante.Document(f"new{at}", texts[at]) for at in range(100)))
    update = run(*search, queries[0])
    figures = {
        "cold query, CPU ms": [1000 * each for each in cpu],
        "cold query, ms on the clock": [1000 * each for each in wall],
        "cold query, MiB": memory,
        "warm query, ten ids, CPU ms": (warm, peers),
        "the same, while its words are still being read": (new, peers),
        "warm query, ten snippets, CPU ms": (hits, peers),
        "indexing, CPU s": (indexing.cpu, peer_indexing),
    }
    rows = [[name, f"{a:.2f}", f"{b:.2f}", f"{a / b:.2f}"] for name, (a, b) in figures.items()]
    rows.append(["first query after adding 100, CPU s", f"{update.cpu:.1f}", "", ""])
    rows += concordances
    print_table([f"{documents:,} documents like {folder.name}'s", "Estante", "bm25s", "ratio"], rows)


def _concordance(collection: estante.Collection, word: str) -> list[str]:
    total, how = estante.concordance(collection, word, limit=0).total, estante.Concordancing(sort="right")
    cost = _each(lambda term: estante.concordance(collection, term, how, limit=50), [word])
    return [f"a sorted page of the {total:,} lines of {word!r}, CPU ms", f"{cost:.0f}", "", ""]


def _each(work: Callable[[str], object], queries: Sequence[str]) -> float:
    """The mean CPU milliseconds of `work`."""
    start = time.process_time()
    for query in queries:
        work(query)
    return 1000 * (time.process_time() - start) / len(queries)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--like", nargs="+", default=["pira-pt", "cranfield"], help="the sets to imitate")
    arguments = parser.parse_args()
    for name in arguments.like:
        with tempfile.TemporaryDirectory() as scratch:
            speed(DATA / "search" / name, arguments.documents, Path(scratch))
