"""The commands and the main API calls, on a tiny input and on a large one that nothing was tuned to.

    python -m benchmarks.speed [--against SRC] [--size tiny]

A command is timed as a whole process, start-up included; an API call inside a process that has imported it.
A quick one is repeated from the same state, and its least time kept. With --against, the code in another
checkout's src folder takes turns with this one, and a last table gives the ratios of their times.
The inputs are generated from the search sets' Portuguese sentences.
"""

import argparse
import csv
import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import httpx
import xlsxwriter

import estante
from benchmarks.generate import documents
from benchmarks.measure import DATA, ESTANTE, print_table, run

ROOT = Path(__file__).resolve().parents[1]
#: The documents in all, and those that get parsed.
SIZES, WORDS = {"tiny": (200, 200), "large": (20_000, 3_000)}, 80
#: A step is repeated until it has taken so many CPU seconds, or been run so many times.
ENOUGH_SECONDS, ROUNDS = 0.5, 5
CATEGORIES = (
    "Petróleo: poço, plataforma\nPesca: peixe, espécie\nClima: temperatura, vento\nDireito: lei, política\n"
)
CONLL = "Ana B-PESSOA\ntomou O\naspirina B-FARMACO\n. O\n\nA O\ninsulina B-FARMACO\nacabou O\n. O\n"
HAREM = {
    "tiny": ("cases/12-alt/gold.xml", "cases/12-alt/system.xml"),
    "large": ("first-xml/CDPrimeiroHAREMMiniHAREM.xml", "cases/miniharem-perturbed/system.xml"),
}

# In order: each step finds what those before it stored. `all` is the whole input; `some` is what gets parsed.
# Each checkout works in a folder of its own, inside that of the inputs.
COMMANDS = {
    "`demo`, always the same": "demo",
    "`fetch`, already there": "fetch pt",
    "`add`": "add ../all.jsonl --collection all",
    "`add`, nothing new": "add ../all.jsonl --collection all",
    "`add`, from CSV": "add ../all.csv --collection from-csv",
    "`add`, from XLSX": "add ../all.xlsx --collection from-xlsx",
    "`discover`": "discover --collection from-csv --output found.txt",
    "`discover`, with a report": "discover --collection from-csv --output found.txt --report found.html",
    "`categorize`": "categorize --collection all --categories ../c.txt --output l.csv --save m",
    "`classify`, to XLSX with a report": "classify ../all.jsonl --model m --output l.xlsx --report r.html",
    "`suggest`": "suggest --collection all",
    "`evaluate`": "evaluate l.csv --gold l.csv",
    "`search`, building the index": "search 'exploração de petróleo' --collection all",
    "`search`": "search 'exploração de petróleo' --collection all",
    "`search --expand`": "search 'exploração de petróleo' --expand --collection all",
    "`search --queries`, two": "search --queries ../q.tsv --collection all --output run.trec",
    "`search --like`": "search --like g7 --collection all",
    "`concordance`": "concordance petróleo --collection all",
    "`info`": "info --collection all",
    "`export`": "export --collection all --output exported",
    "`add`, from that export": "add exported --collection imported",
    "`categories list`": "categories list --collection imported",
    "`duplicates`": "duplicates --collection imported --output copies.csv",
    "`review`, to XLSX": "review --collection imported --output review.xlsx",
    "`audit draw`": "audit draw --size 100 --collection imported --output audit.xlsx",
    "`audit score`": "audit score --answers ../answers.csv --collection imported",
    "`tabulate`": "tabulate --by date:month --collection imported",
    "`report`": "report --collection imported --output report.html",
    "`categories rename`": "categories rename Clima Tempo --collection imported",
    "`remove`": "remove g7 --collection all",
    "`entities` †": "entities ../some.jsonl --collection some --format jsonl --output e.jsonl",
    "`entities list` †": "entities list --collection some",
    "`entities show` †": "entities show Brasil --collection some",
    "`entities network` †": "entities network --collection some --output names.gexf",
    "`entities rename` †": "entities rename Brasil Pindorama --collection some",
    "`entities train`, two sentences": "entities train ../drugs.conll --output drugs.tagger",
    "`discourse`, with the parse †": "discourse --collection some --format json --output d.jsonl",
    "`thesaurus build`, parsed †": "thesaurus build --collection some",
    "`thesaurus show` †": "thesaurus show petróleo --collection some",
    "`thesaurus terms` †": "thesaurus terms --collection some",
    "`thesaurus evaluate` †": "thesaurus evaluate --collection some --gold ../pairs.tsv",
    "`thesaurus export`, SKOS †": "thesaurus export --collection some --format skos --output t.ttl",
    "`thesaurus edit` †": "thesaurus edit petróleo --note Cru. --collection some",
    "`thesaurus workbook` †": "thesaurus workbook --collection some --output t.xlsx",
    "`thesaurus index` †": "thesaurus index --collection some --output terms.csv",
    "`search --rank vr`, first use †": "search petróleo --rank vr --collection some",
    "`categorize --method end`, parsed †": "categorize --collection some --categories ../c.txt "
    "--method end --output x.csv",
    "`experiment modes`, parsed †": "experiment modes --collection some --categories ../c.txt "
    "--gold x.csv --output study",
    "`experiment keywords` †": "experiment keywords --collection some --categories ../c.txt "
    "--gold x.csv --output study",
    "`experiment learning-curve` †": "experiment learning-curve --collection some --categories ../c.txt "
    "--gold x.csv --output study",
    "`harem convert` ‡": "harem convert ../gold.xml --format conll --output gold.conll",
    "`harem score` ‡": "harem score ../gold.xml ../run.xml",
    "`harem compare` ‡": "harem compare ../gold.xml ../run.xml ../gold.xml",
    "`harem stats` ‡": "harem stats ../gold.xml",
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
        "`score_harem` ‡": lambda: estante.score_harem("../gold.xml", "../run.xml"),
    }


def print_call_times():
    """The seconds of each API call after its first, as JSON. It runs in a process of one checkout's."""
    seconds = {}
    with estante.open_collection("all") as whole, estante.open_collection("some") as some:
        for name, call in api_calls(whole, some).items():
            call()
            times = []
            while sum(times) < ENOUGH_SECONDS and len(times) < 4 * ROUNDS:
                start = time.process_time()
                call()
                times.append(time.process_time() - start)
            seconds[name] = min(times)
    print(json.dumps(seconds))


class Checkout(NamedTuple):
    source: Path
    folder: Path

    def python(self, *arguments):
        paths = os.pathsep.join(map(str, (self.source, ROOT)))
        settings = {"PYTHONPATH": paths, "PYTHONDONTWRITEBYTECODE": "", "ESTANTE_LOCALE": "en"}
        return run(sys.executable, *arguments, cwd=self.folder, env=os.environ | settings)

    def commands(self):
        listing = "from estante.cli.commands import COMMANDS; print(*COMMANDS)"
        return self.python("-c", listing).output.split()

    def call_times(self):
        timing = "from benchmarks.speed import print_call_times; print_call_times()"
        return json.loads(self.python("-c", timing).output)


def least_costs(checkouts, arguments):
    """Each checkout's cheapest run of a command. They take turns, so that other load falls on all alike."""
    costs = {checkout: [] for checkout in checkouts}
    for checkout in checkouts:
        _copy_folders(arguments, checkout.folder, checkout.folder.with_suffix(".before"))
    for repeat in range(ROUNDS):
        for checkout, runs in costs.items():
            if repeat:
                _copy_folders(arguments, checkout.folder.with_suffix(".before"), checkout.folder)
            runs.append(checkout.python("-m", "estante", *arguments))
        if sum(cost.cpu for cost in runs) >= ENOUGH_SECONDS:
            break
    return [min(runs, key=lambda cost: cost.cpu) for runs in costs.values()]


def _copy_folders(arguments, source, target):
    """Make the folders that a command writes to be in `target` as they are in `source`."""
    for name in (name for option, name in pairwise(arguments) if option in ("--collection", "--output")):
        shutil.rmtree(target / name, ignore_errors=True)
        (target / name).unlink(missing_ok=True)  # a command may refuse to write over its last file
        if (source / name).is_dir():
            shutil.copytree(source / name, target / name)


def write_inputs(folder, size):
    source, (count, parsed) = DATA / "search/pira-pt/docs.jsonl", SIZES[size]
    records = [
        {**record, "date": f"2024-{1 + number % 12:02}-{1 + number % 28:02}"}
        for number, record in enumerate(documents(source, count, WORDS))
    ]
    for name, chosen in (("all.jsonl", records), ("some.jsonl", documents(source, parsed, WORDS))):
        lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in chosen)
        (folder / name).write_text("".join(lines), "utf-8")
    rows = [list(records[0]), *(list(record.values()) for record in records)]
    with (folder / "all.csv").open("w", encoding="utf-8", newline="") as stream:
        csv.writer(stream).writerows(rows)
    with xlsxwriter.Workbook(folder / "all.xlsx", {"strings_to_urls": False}) as workbook:
        sheet = workbook.add_worksheet()
        for number, row in enumerate(rows):
            sheet.write_row(number, 0, row)
    answers = "".join(f"{record['id']},Pesca\n" for record in records)
    (folder / "answers.csv").write_text(f"id,category\n{answers}", "utf-8")
    (folder / "c.txt").write_text(CATEGORIES, "utf-8")
    (folder / "drugs.conll").write_text(CONLL, "utf-8")
    (folder / "q.tsv").write_text("id\ttext\n1\texploração de petróleo\n2\tpesca artesanal\n", "utf-8")
    shutil.copyfile(DATA / "thesaurus/gold/tep2.tsv", folder / "pairs.tsv")
    for name, origin in zip(("gold.xml", "run.xml"), HAREM[size], strict=True):
        shutil.copyfile(DATA / "harem" / origin, folder / name)


def measure(folder, size, sources):
    """Each command's costs and each call's seconds: one for each of `sources` that has it."""
    write_inputs(folder, size)
    checkouts = [Checkout(source, folder / str(number)) for number, source in enumerate(sources)]
    for checkout in checkouts:
        checkout.folder.mkdir()
        checkout.python("-m", "compileall", "-q", checkout.source)
    known, commands = {checkout: checkout.commands() for checkout in checkouts}, {}
    for name, line in COMMANDS.items():
        arguments = shlex.split(line)
        commands[name] = least_costs([each for each in checkouts if arguments[0] in known[each]], arguments)
        print(size, name, *(f"{cost.cpu:.3f}" for cost in commands[name]), file=sys.stderr)
    times = [checkout.call_times() for checkout in checkouts]
    return commands, {name: [each[name] for each in times] for name in times[0]}


def print_tables(sizes, commands, calls):
    """`commands` and `calls` hold what `measure` gave for each of `sizes`."""
    rows = [
        [name, *(f"{each[name][0].cpu:.2f}" for each in commands), f"{commands[-1][name][0].memory:.0f}"]
        for name in COMMANDS
    ]
    print_table(["command", *(f"{size}, CPU s" for size in sizes), f"{sizes[-1]}, MiB"], rows)
    rows = [[name, *(f"{1000 * each[name][0]:.1f}" for each in calls)] for name in calls[0]]
    print_table(["API call", *(f"{size}, CPU ms" for size in sizes)], rows)
    starts = {
        "`estante --help`": (*ESTANTE, "--help"),
        "`import spacy`": (sys.executable, "-c", "import spacy"),
    }
    rows = [[name, f"{min(run(*line).cpu for _ in range(3)):.2f}"] for name, line in starts.items()]
    rows.append(["`estante serve`, with its first page", f"{min(serve_once() for _ in range(3)):.2f}"])
    print_table(["start-up", "CPU s"], rows)


def serve_once():
    """The CPU seconds of a server that starts, gives its first page and is stopped."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [*ESTANTE, "serve", "--collection", Path(scratch, "new"), "--port", "0", "--no-browser"]
        before = os.times()
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as server:
            try:
                address = server.stdout.readline().strip()
                httpx.get(address, follow_redirects=True, timeout=120, trust_env=False).raise_for_status()
            finally:
                server.terminate()
        after = os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system


def print_ratios(sizes, commands, calls):
    seconds = [
        {name: [cost.cpu for cost in costs] for name, costs in of_commands.items()}
        | {f"{name} (call)": times for name, times in of_calls.items()}
        for of_commands, of_calls in zip(commands, calls, strict=True)
    ]
    rows = []
    for name in (name for name, times in seconds[0].items() if len(times) > 1):
        rows.append(row := [name])
        for this, other in (each[name] for each in seconds):
            row += [f"{1000 * other:.1f}", f"{1000 * this:.1f}", f"{this / other:.2f}"]
    columns = (f"{size}, {what}" for size in sizes for what in ("other ms", "this ms", "ratio"))
    print_table(["command or call", *columns], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--against", type=Path, metavar="SRC", help="another checkout's src folder")
    parser.add_argument("--size", choices=SIZES, help="only this input")
    given = parser.parse_args()
    if given.against and not (given.against / "estante").is_dir():
        parser.error(f"{given.against} holds no estante package")
    sizes = [given.size] if given.size else list(SIZES)
    sources = [ROOT / "src", *([given.against.resolve()] if given.against else [])]
    results = []
    for size in sizes:
        with tempfile.TemporaryDirectory() as scratch:
            results.append(measure(Path(scratch), size, sources))
    print_tables(sizes, *zip(*results, strict=True))
    if given.against:
        print_ratios(sizes, *zip(*results, strict=True))


if __name__ == "__main__":
    main()
