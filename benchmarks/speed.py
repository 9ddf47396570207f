"""The commands and the main API calls, on a tiny input and on a large one that nothing was tuned to.

    python -m benchmarks.speed

A command is timed as a whole process, start-up included; an API call inside a process that has imported it.
The large inputs are generated from the search sets' Portuguese sentences.
"""

import os
import shlex
import sys
import tempfile
import time
from pathlib import Path

import estante
from benchmarks.generate import generate
from benchmarks.measure import DATA, ESTANTE, print_table, run

TINY, LARGE, LARGE_PARSED, WORDS = 200, 20_000, 3_000, 80
CATEGORIES = (
    "Petróleo: poço, plataforma\nPesca: peixe, espécie\nClima: temperatura, vento\nDireito: lei, política\n"
)
HAREM = {
    "tiny": ("cases/12-alt/gold.xml", "cases/12-alt/system.xml"),
    "large": ("first-xml/CDPrimeiroHAREMMiniHAREM.xml", "cases/miniharem-perturbed/system.xml"),
}

# In order: each step finds what those before it stored. `all` is the whole input; `some` is what gets parsed.
COMMANDS = {
    "`demo`, always the same": "demo",
    "`fetch`, already there": "fetch pt",
    "`add`": "add all.jsonl --collection all",
    "`add`, nothing new": "add all.jsonl --collection all",
    "`categorize`": "categorize --collection all --categories c.txt --output l.csv --save m",
    "`classify`, to XLSX with a report": "classify all.jsonl --model m --output l.xlsx --report r.html",
    "`suggest`": "suggest --collection all",
    "`evaluate`": "evaluate l.csv --gold l.csv",
    "`search`, building the index": "search 'exploração de petróleo' --collection all",
    "`search`": "search 'exploração de petróleo' --collection all",
    "`search --expand`": "search 'exploração de petróleo' --expand --collection all",
    "`search --queries`, two": "search --queries q.tsv --collection all --output run.trec",
    "`search --like`": "search --like g7 --collection all",
    "`concordance`": "concordance petróleo --collection all",
    "`info`": "info --collection all",
    "`export`": "export --collection all --output exported",
    "`remove`": "remove g7 --collection all",
    "`entities` †": "entities some.jsonl --collection some --format jsonl --output e.jsonl",
    "`entities list` †": "entities list --collection some",
    "`discourse`, with the parse †": "discourse --collection some --format json --output d.jsonl",
    "`thesaurus build`, parsed †": "thesaurus build --collection some",
    "`thesaurus show` †": "thesaurus show petróleo --collection some",
    "`thesaurus terms` †": "thesaurus terms --collection some",
    "`thesaurus evaluate` †": "thesaurus evaluate --collection some --gold pairs.tsv",
    "`thesaurus export`, SKOS †": "thesaurus export --collection some --format skos --output t.ttl",
    "`search --rank vr`, first use †": "search petróleo --rank vr --collection some",
    "`categorize --method end`, parsed †": "categorize --collection some --categories c.txt "
    "--method end --output x.csv",
    "`experiment modes`, parsed †": "experiment modes --collection some --categories c.txt "
    "--gold x.csv --output study",
    "`experiment keywords` †": "experiment keywords --collection some --categories c.txt "
    "--gold x.csv --output study",
    "`experiment learning-curve` †": "experiment learning-curve --collection some --categories c.txt "
    "--gold x.csv --output study",
    "`harem convert` ‡": "harem convert gold.xml --format conll --output gold.conll",
    "`harem score` ‡": "harem score gold.xml run.xml",
    "`harem compare` ‡": "harem compare gold.xml run.xml gold.xml",
    "`harem stats` ‡": "harem stats gold.xml",
}


def api_calls(whole, some):
    texts = [document.text for document in whole.documents]
    model, query = estante.Categorizer.load("m"), "exploração de petróleo"
    return {
        "`sort_documents`": lambda: estante.sort_documents(whole),
        "`Categorizer.predict`, all": lambda: model.predict(texts),
        "`Categorizer.predict`, one": lambda: model.predict(texts[:1]),
        "`search_collection`": lambda: estante.search_collection(whole, query),
        "`search_collection`, expanded": lambda: estante.search_collection(whole, query, expand=True),
        "`similar_documents`": lambda: estante.similar_documents(whole, "g8"),
        "`concordance`": lambda: estante.concordance(whole, "petróleo"),
        "`describe_collection`": lambda: estante.describe_collection(whole),
        "`tag_texts`, one": lambda: estante.tag_texts(texts[:1], language="pt"),
        "`list_entities` †": lambda: estante.list_entities(some),
        "`discourse_of` †": lambda: estante.discourse_of(some, "g8").links(),
        "`describe_term` †": lambda: estante.describe_term(some, "petróleo"),
        "`evaluate_labels`": lambda: estante.evaluate_labels("l.csv", "l.csv"),
        "`score_harem` ‡": lambda: estante.score_harem("gold.xml", "run.xml"),
    }


def measure(size, documents, parsed):
    """The commands' costs and the calls' seconds, in the current folder."""
    source = DATA / "search/pira-pt/docs.jsonl"
    generate(source, Path("all.jsonl"), documents, WORDS)
    generate(source, Path("some.jsonl"), parsed, WORDS)
    Path("c.txt").write_text(CATEGORIES, "utf-8")
    Path("q.tsv").write_text("id\ttext\n1\texploração de petróleo\n2\tpesca artesanal\n", "utf-8")
    Path("pairs.tsv").write_bytes((DATA / "thesaurus/gold/tep2.tsv").read_bytes())
    for name, origin in zip(("gold.xml", "run.xml"), HAREM[size], strict=True):
        Path(name).write_bytes((DATA / "harem" / origin).read_bytes())
    commands = {name: run(*ESTANTE, *shlex.split(line)) for name, line in COMMANDS.items()}
    calls = {}
    with estante.open_collection("all") as whole, estante.open_collection("some") as some:
        for name, call in api_calls(whole, some).items():
            call()
            start = time.process_time()
            call()
            calls[name] = time.process_time() - start
    return commands, calls


def main():
    results = []
    for size, documents, parsed in (("tiny", TINY, TINY), ("large", LARGE, LARGE_PARSED)):
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            results.append(measure(size, documents, parsed))
            os.chdir("/")
    (tiny, tiny_calls), (large, large_calls) = results
    rows = [
        [name, f"{tiny[name].cpu:.2f}", f"{large[name].cpu:.2f}", f"{large[name].memory:.0f}"]
        for name in COMMANDS
    ]
    print_table(["command", "tiny, CPU s", "large, CPU s", "large, MiB"], rows)
    rows = [
        [name, f"{1000 * tiny_calls[name]:.1f}", f"{1000 * large_calls[name]:.1f}"] for name in tiny_calls
    ]
    print_table(["API call", "tiny, CPU ms", "large, CPU ms"], rows)
    starts = {
        "`estante --help`": (*ESTANTE, "--help"),
        "`import spacy`": (sys.executable, "-c", "import spacy"),
    }
    print_table(
        ["start-up", "seconds"],
        [[name, f"{min(run(*line).wall for _ in range(5)):.2f}"] for name, line in starts.items()],
    )


if __name__ == "__main__":
    main()
