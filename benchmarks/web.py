"""Each page of the server beside the API calls behind it, on a large collection.

    python -m benchmarks.web [--documents 100000] [--keep FOLDER]

The thesaurus and the judging study come from the first 3,000 documents, so that the rest need no parse.
"""

import argparse
import subprocess
import tempfile
import time
import tracemalloc
from itertools import islice
from pathlib import Path

import httpx
from fastapi.testclient import TestClient

import estante
from benchmarks.generate import documents
from benchmarks.measure import DATA, ESTANTE, print_table
from estante.api import browsing, discourse, entities, judging, review, search, thesaurus
from estante.api.concordance import concordance
from estante.web.app import create_app
from estante.web.site import Site

SOURCE = DATA / "categorize" / "folha-1994"
WORDS, PARSED, ROUNDS, ALLOWED_MS = 30, 3_000, 9, 100
DOCUMENT, QUERY, TERM, NAME = "g7", "inflação e juros", "governo", "Brasil"


def prepare(path, count):
    records = documents(SOURCE / "docs.jsonl", count, WORDS)
    stream = (estante.Document(record["id"], record["text"]) for record in records)
    with estante.open_collection(path, create=True, workers=1) as collection:
        estante.add_documents(collection, islice(stream, PARSED))
        terms = [term.label for term in estante.build_thesaurus(collection).terms(9)]
        for term in judging.set_up_study(collection, [TERM, *terms], ["default", "t3"]):
            for judge in "ABC":
                for place, item in enumerate(judging.judging_sheet(collection, judge, term.term)):
                    verdict = "similar" if place % 2 else "not sure"
                    judging.record_verdict(collection, judge, term.term, item.related, verdict)
        estante.add_documents(collection, stream)
        estante.sort_documents(collection, SOURCE / "categories.txt")
        estante.search_collection(collection, QUERY)
        estante.list_entities(collection)


def term_with_evidence(collection):
    with thesaurus.stored_thesaurus(collection) as built:
        return built.terms(40), [built.evidence(TERM, link.label) for link in built.entry(TERM, 10).links]


def distribution(collection):
    sorting = estante.last_sorting(collection)
    return sorting.counts(), sorting.keywords(), sorting.blanks()


def doubts(collection):
    return review.review_queue(collection, 4), estante.last_sorting(collection).blanks()


def pages(category, answer, related):
    """Each page's name, its request, and the API calls behind it."""
    among, naming = search.Filters(category), search.Filters(entity=NAME)

    def found(**options):
        return lambda c: search.search_collection(c, QUERY, limit=20, **options)

    return [
        ("Documents", "GET /", lambda c: len(c.documents)),
        ("Categories", "GET /categories", distribution),
        ("Sorting", "GET /sorting", distribution),
        ("Review", "GET /review", doubts),
        (
            "Correct, and show the next",
            f"POST /review/correct?id={DOCUMENT}&{answer}",
            lambda c: (review.correct_label(c, DOCUMENT, category), doubts(c)),
        ),
        (
            "Browse a category",
            f"GET /search?category={category}",
            lambda c: browsing.browse_documents(c, within=among, limit=20),
        ),
        ("Search", f"GET /search?q={QUERY}", found()),
        ("Search, expanded", f"GET /search?q={QUERY}&expand=1", found(expand=True)),
        ("Search in a category", f"GET /search?q={QUERY}&category={category}", found(within=among)),
        ("Search with a name", f"GET /search?q={QUERY}&entity={NAME}", found(within=naming)),
        ("Concordance", "GET /concordance?q=juros", lambda c: concordance(c, "juros", limit=50)),
        ("Names", "GET /names", lambda c: estante.list_entities(c, top=100)),
        ("Document", f"GET /document?id={DOCUMENT}", lambda c: review.label_of(c, DOCUMENT)),
        (
            "Its names",
            f"GET /document/names?id={DOCUMENT}",
            lambda c: entities.document_entities(c, DOCUMENT),
        ),
        (
            "Its links",
            f"GET /document/links?id={DOCUMENT}",
            lambda c: discourse.discourse_of(c, DOCUMENT).links(),
        ),
        (
            "Its tree",
            f"GET /document/tree?id={DOCUMENT}",
            lambda c: discourse.discourse_of(c, DOCUMENT).tree(),
        ),
        (
            "Similar documents",
            f"GET /document/similar?id={DOCUMENT}",
            lambda c: search.similar_documents(c, DOCUMENT, limit=5),
        ),
        ("Thesaurus", f"GET /thesaurus?term={TERM}", term_with_evidence),
        (
            "Judge's sheet",
            f"GET /judging/sheet?judge=A&term={TERM}",
            lambda c: judging.judging_sheet(c, "A", TERM),
        ),
        (
            "Verdict",
            f"POST /judging/verdict?judge=A&term={TERM}&related={related}&verdict=similar",
            lambda c: judging.record_verdict(c, "A", TERM, related, "similar"),
        ),
        ("Results", "GET /judging/results", judging.judging_results),
    ]


def milliseconds(call, *arguments):
    start = time.perf_counter()
    call(*arguments)
    return 1000 * (time.perf_counter() - start)


def ask(client, request):
    response = client.request(*request.split(" ", 1), follow_redirects=True).raise_for_status()
    if 'action="/build/' in response.text:
        raise RuntimeError(f"{request} offered a build in place of its page")


def peak_mib(client, request):
    """The most that Python held at once to answer, on a second asking."""
    ask(client, request)
    tracemalloc.start()
    ask(client, request)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 2**20


def measure(path):
    command = [*ESTANTE, "serve", "--collection", path, "--port", "0", "--no-browser"]
    inside, rows = TestClient(app := create_app(Site(path)), base_url="http://localhost"), []
    inside.get("/", params={"token": app.state.access.token})
    with (
        estante.open_collection(path) as collection,
        subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server,
    ):
        try:
            address = server.stdout.readline().strip()
            client = httpx.Client(base_url=address.partition("?")[0], timeout=120, trust_env=False)
            client.get(address)
            first = review.review_categories(collection)[0]
            category, answer = first.path, f"version={collection.documents[DOCUMENT].key}&category={first.id}"
            for name, request, calls in pages(
                category, answer, judging.judging_sheet(collection, "A", TERM)[0].related
            ):
                pairs = [
                    (milliseconds(calls, collection), milliseconds(ask, client, request))
                    for _ in range(ROUNDS)
                ]
                api, page = map(min, zip(*pairs, strict=True))
                within = "yes" if page <= max(2 * api, ALLOWED_MS) else "no"
                rows.append([name, f"{api:.1f}", f"{page:.1f}", within, f"{peak_mib(inside, request):.1f}"])
        finally:
            server.terminate()
        characters = sum(shard.characters for shard in collection.documents.shards())
        print(f"{len(collection.documents):,} documents, {characters / 2**20:.0f} MiB of text\n")
    print_table(["Page", "API, ms", "Page, ms", "Within twice, or 100 ms", "Peak, MiB"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--documents", type=int, default=100_000)
    parser.add_argument("--keep", type=Path, help="make the collection here, or use the one that is here")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        folder = given.keep or Path(scratch, "collection")
        if not folder.exists():
            prepare(folder, given.documents)
        measure(folder)
