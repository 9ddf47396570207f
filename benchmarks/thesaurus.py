"""The thesaurus methods beside gensim's skip-gram: quality, the types of links, and cost.

python -m benchmarks.thesaurus [--parsed FOLDER] [--encoder NAME] [--no-peer]
python -m benchmarks.thesaurus --terms [--parsed FOLDER]
python -m benchmarks.thesaurus --scale
"""

import argparse
import json
import random
import re
import shutil
import time
from collections import Counter, defaultdict
from dataclasses import astuple
from itertools import groupby
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import estante
from benchmarks.generate import generate
from benchmarks.measure import DATA, ESTANTE, print_table, run
from estante.evaluation.thesaurus import RelationScore, score_ranking
from estante.language.tokens import token_layer
from estante.text.recognition import language_for
from estante.text.words import normalise
from estante.thesaurus.model import ThesaurusSettings

FOLDER = DATA / "thesaurus"
#: The pair lists of single nouns, and those that have phrases.
NOUN_LISTS = {"law-pt": ["tep2", "own-pt", "vce-tcu"], "privacy-en": ["wordnet-en"]}
PHRASE_LISTS = {"law-pt": ["vce-tcu", "eurovoc-pt"], "privacy-en": ["eurovoc-en"]}
#: Lists of single nouns that no weight was chosen on.
HELD_OUT = {"law-pt": "eurovoc-pt", "privacy-en": "eurovoc-en"}
PUBLISHED = ["t1", "t2", "t3", "t4", "t5"]
PEER = "gensim skip-gram"
#: The corpora whose terms are checked, and the lists whose phrases should be among them.
TERM_CORPORA = {
    "law-pt": (FOLDER / "law-pt.jsonl", PHRASE_LISTS["law-pt"]),
    "juristcu-pool": (DATA / "search" / "juristcu-pool" / "docs.jsonl", PHRASE_LISTS["law-pt"]),
    "privacy-en": (FOLDER / "privacy-en.jsonl", PHRASE_LISTS["privacy-en"]),
}
#: A listed phrase that occurs this often should be a term.
FREQUENT = 10
#: The terms of each corpus whose count is compared with their concordance.
CHECKED = 300


def rows(path: Path) -> list[list[str]]:
    return [line.split("\t") for line in path.read_text("utf-8").splitlines()[1:]]


def mrr(neighbours: dict[str, list[str]], corpus: str, pair_list: str) -> float:
    """MRR@10 over a fixed list of nouns, so that every method is scored on the same words."""
    nouns = {noun: int(count) for noun, count in rows(FOLDER / "nouns" / f"{corpus}.tsv")}
    gold = defaultdict(dict)
    for term, related, relation in rows(FOLDER / "gold" / f"{pair_list}.tsv"):
        if nouns.get(term, 0) >= 20 and related in nouns and related != term:
            gold[term][related] = relation
    listed = {term: [other for other in neighbours.get(term, []) if other in nouns] for term in gold}
    return score_ranking(listed, gold, sorted(gold)).mrr


def skip_gram(collection: estante.Collection) -> tuple[dict[str, list[str]], float]:
    """Each lemma's 50 neighbours, and the CPU seconds of the training alone."""
    from gensim.models import Word2Vec

    sentences = []
    for table in collection.layers.read(token_layer(language_for(collection)), ["sentence", "lemma"]):
        tokens = zip(*(table[name].to_pylist() for name in ("doc", "sentence", "lemma")), strict=True)
        for _, sentence in groupby(tokens, key=lambda token: token[:2]):
            sentences.append([lemma.lower() for _, _, lemma in sentence if lemma[:1].isalpha()])
    start = time.process_time()
    vectors = Word2Vec(sentences, sg=1, window=3, epochs=15, workers=1, seed=0).wv
    seconds = time.process_time() - start
    return {
        word: [other for other, _ in vectors.most_similar(word, topn=50)] for word in vectors.index_to_key
    }, seconds


def parsed_copy(corpus: str, parsed: Path, copy: Path) -> Path:
    """A collection that has its tokens and nothing more."""
    with estante.open_collection(parsed / corpus, create=True) as collection:
        if not len(collection.documents):
            estante.add_documents(collection, FOLDER / f"{corpus}.jsonl")
        collection.layers.product(token_layer(language_for(collection))).build()
    return shutil.copytree(parsed / corpus, copy)


def build(collection: Path, *arguments: object):
    return run(*ESTANTE, "thesaurus", "build", "--collection", collection, "--workers", 1, *arguments)


def compare(parsed: Path, scratch: Path, encoder: str | None, peer: bool) -> None:
    nouns, phrases, costs = defaultdict(list), defaultdict(list), defaultdict(list)
    held_out, types = defaultdict(list), []
    for corpus, lists in NOUN_LISTS.items():
        path, again = (parsed_copy(corpus, parsed, scratch / f"{corpus}-{copy}") for copy in "ab")
        for name, cost in {
            "default": build(path),
            "t1 to t5 together": build(again, *(f"--method={method}" for method in PUBLISHED)),
        }.items():
            costs[name] += [f"{cost.cpu:.1f}", f"{cost.memory:.0f}"]
        build(again)
        files = [(folder / "derived" / "thesaurus-default.sqlite").read_bytes() for folder in (path, again)]
        print(f"{corpus}: two runs give {'the same' if files[0] == files[1] else 'DIFFERENT'} bytes\n")
        with estante.open_collection(again) as collection:

            def score(name: str, method: str, corpus: str = corpus, collection=collection) -> None:
                entries = estante.open_thesaurus(collection, method).entries()
                neighbours = {entry.term.key: [link.key for link in entry.links] for entry in entries}
                nouns[name] += [mrr(neighbours, corpus, pairs) for pairs in NOUN_LISTS[corpus]]
                held_out[name].append(mrr(neighbours, corpus, HELD_OUT[corpus]))
                for pairs in PHRASE_LISTS[corpus]:
                    scores = estante.evaluate_thesaurus(collection, FOLDER / "gold" / f"{pairs}.tsv", method)
                    phrases[name].append(f"{scores.phrases.mrr:.3f} ({scores.phrases.headwords})")

            for method in ["default", *PUBLISHED]:
                score(method, method)
            for pairs in dict.fromkeys(lists + PHRASE_LISTS[corpus]):
                types.append(
                    (pairs, estante.evaluate_thesaurus(collection, FOLDER / "gold" / f"{pairs}.tsv").types)
                )
            if encoder:
                estante.build_thesaurus(collection, settings=ThesaurusSettings(encoder=encoder))
                score("default with --encoder", "default")
            if peer:
                neighbours, seconds = skip_gram(collection)
                nouns[PEER] += [mrr(neighbours, corpus, pairs) for pairs in lists]
                held_out[PEER].append(mrr(neighbours, corpus, HELD_OUT[corpus]))
                costs[f"{PEER}, training alone"] += [f"{seconds:.1f}", ""]
    print_table(
        [
            "MRR@10, nouns",
            *(name for lists in NOUN_LISTS.values() for name in lists),
            "mean",
            *HELD_OUT.values(),
        ],
        [
            [name, *(f"{value:.3f}" for value in [*values, mean(values), *held_out[name]])]
            for name, values in nouns.items()
        ],
    )
    print_table(
        ["MRR@10, phrases (headwords)", *(name for lists in PHRASE_LISTS.values() for name in lists)],
        [[name, *values] for name, values in phrases.items()],
    )
    print_types(types)
    print_table(
        ["after the parse", *(f"{corpus}, {unit}" for corpus in NOUN_LISTS for unit in ("CPU s", "MiB"))],
        [[name, *values] for name, values in costs.items()],
    )


def print_types(types: list[tuple[str, dict[str, RelationScore]]]) -> None:
    table = [(name, *astuple(each["all"])) for name, each in types]
    for name, group in {"all lists": "all", "all lists, synonyms alone": "synonym"}.items():
        pooled = [astuple(each[group]) for _, each in types if group in each]
        links = sum(row[0] for row in pooled)
        table.append((name, links, *(sum(row[0] * row[at] for row in pooled) / links for at in (1, 2, 3))))
    print_table(
        ["typed links", "links", "in the list", "untyped, same ranks", "ratio", "with that relation"],
        [
            [name, count, f"{typed:.3f}", f"{untyped:.3f}", f"{typed / untyped:.1f}", f"{same:.3f}"]
            for name, count, typed, untyped, same in table
        ],
    )


def frequent_phrases(collection: estante.Collection, lists: list[str]) -> list[str]:
    """The lists' phrases that the text has `FREQUENT` times, word for word and within a line."""
    listed = {row[0] for name in lists for row in rows(FOLDER / "gold" / f"{name}.tsv") if " " in row[0]}
    sizes = defaultdict(set)
    for words in map(str.split, listed):
        sizes[words[0]].add(len(words))
    counts = Counter()
    for document in collection.documents:
        words = re.findall(r"\w+(?:-\w+)*|[^\w ]", normalise(document.text))
        counts.update(" ".join(words[at : at + n]) for at, x in enumerate(words) for n in sizes.get(x, ()))
    return sorted(phrase for phrase in listed if counts[phrase] >= FREQUENT and phrase[0].isalpha())


def check_terms(parsed: Path) -> None:
    table = []
    for corpus, (source, lists) in TERM_CORPORA.items():
        with estante.open_collection(parsed / corpus, create=True) as collection:
            if not len(collection.documents):
                estante.add_documents(collection, source)
            with estante.open_thesaurus(collection) as thesaurus:
                terms, phrases = thesaurus.terms(), frequent_phrases(collection, lists)
                found = sum(phrase in thesaurus for phrase in phrases) / len(phrases)
                fields = len(thesaurus.field_sizes())
            differing = sum(
                estante.concordance(collection, term.label, limit=0).total != term.frequency
                for term in random.Random(0).sample(terms, CHECKED)
            )
        table.append([corpus, len(terms), fields, len(phrases), f"{found:.3f}", differing])
    unlike = f"counts unlike the concordance's, of {CHECKED}"
    print_table(["", "terms", "fields", "frequent listed phrases", "that are terms", unlike], table)


def scale(scratch: Path) -> None:
    """Whole builds, parse included, on a tenth of law-pt, on all of it, and on ten times as much."""
    law = FOLDER / "law-pt.jsonl"
    records = [json.loads(line) for line in law.read_text("utf-8").splitlines()]
    words = sum(len(record["text"].split()) for record in records)
    tenth = scratch / "tenth.jsonl"
    cut = (record | {"text": record["text"][: len(record["text"]) // 10]} for record in records)
    tenth.write_text("".join(json.dumps(record) + "\n" for record in cut), "utf-8")
    sources = {
        "a tenth of law-pt": tenth,
        "law-pt": law,
        "generated, ten times law-pt": generate(law, scratch / "generated.jsonl", words // 100, 1000),
    }
    table, before = [], None
    for name, source in sources.items():
        cost = build(scratch / source.stem, source, "--json")
        growth = f"{cost.cpu / before:.1f}" if before else ""
        table.append(
            [name, json.loads(cost.output)["terms"], f"{cost.cpu:.1f}", growth, f"{cost.memory:.0f}"]
        )
        before = cost.cpu
    print_table(["with the parse", "terms", "CPU s", "times the row above", "MiB"], table)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--parsed", type=Path, help="keep the parsed collections here, for the next run")
    parser.add_argument("--encoder", help="also score the default method with this sentence encoder")
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--scale", action="store_true")
    parser.add_argument("--terms", action="store_true", help="check which terms are chosen, and their counts")
    given = parser.parse_args()
    with TemporaryDirectory() as folder:
        if given.scale:
            scale(Path(folder))
        elif given.terms:
            check_terms(given.parsed or Path(folder))
        else:
            compare(given.parsed or Path(folder), Path(folder), given.encoder, not given.no_peer)
