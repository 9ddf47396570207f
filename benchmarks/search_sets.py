"""Search's test collections, and further ones that are made from other data."""

import csv
import json
import random
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from estante.api.search_runs import read_queries

QUERIES = 200
_FIRST_SENTENCE = re.compile(r"\n+|(?<=[a-z]{3}[.?!])\s+")


@dataclass(frozen=True, slots=True)
class SearchSet:
    """Texts and queries by their ids, and the grade of each query's documents."""

    name: str
    language: str
    texts: dict[str, str]
    queries: dict[str, str]
    grades: dict[str, dict[str, int]]


def read_texts(path: Path) -> dict[str, str]:
    with path.open(encoding="utf-8") as lines:
        return {record["id"]: record["text"] for record in map(json.loads, lines)}


def read_set(folder: Path) -> SearchSet:
    grades: dict[str, dict[str, int]] = defaultdict(dict)
    for query, document, grade in _rows(folder / "qrels.tsv", "\t"):
        grades[query][document] = int(grade)
    texts, queries = read_texts(folder / "docs.jsonl"), read_queries(folder / "queries.tsv")
    return SearchSet(folder.name, _language(folder), texts, queries, grades)


def by_opening(folder: Path) -> SearchSet:
    """A text's title or first sentence is taken off, and is the query that should find the rest."""
    cut = {x: _FIRST_SENTENCE.split(text.strip(), 1) for x, text in read_texts(folder / "docs.jsonl").items()}
    texts = {name: parts[1] for name, parts in cut.items() if len(parts) == 2}
    queries = {name: cut[name][0] for name in random.Random(0).sample(list(texts), QUERIES)}
    return SearchSet(
        f"{folder.name}, titles", _language(folder), texts, queries, {x: {x: 1} for x in queries}
    )


def by_example(folder: Path) -> SearchSet:
    """A whole text is taken out, and is the query that should find those of its category."""
    gold, texts = dict(_rows(folder / "gold.csv", ",")), read_texts(folder / "docs.jsonl")
    queries = {name: texts.pop(name) for name in random.Random(0).sample(list(gold), QUERIES)}
    grades = {query: {name: 1 for name in texts if gold.get(name) == gold[query]} for query in queries}
    return SearchSet(f"{folder.name}, whole texts", _language(folder), texts, queries, grades)


def joined(source: SearchSet, size: int = 8) -> SearchSet:
    """Long documents, each made of `size` texts on average, and as relevant as the best of them."""
    chance = random.Random(0)
    names = chance.sample(list(source.texts), len(source.texts))
    bounds = [0, *sorted(chance.sample(range(1, len(names)), len(names) // size)), len(names)]
    groups = {str(start): names[start:end] for start, end in pairwise(bounds)}
    texts = {name: "\n\n".join(source.texts[part] for part in parts) for name, parts in groups.items()}
    grades = {
        query: {name: max(own.get(part, 0) for part in parts) for name, parts in groups.items()}
        for query, own in source.grades.items()
    }
    return replace(source, name=f"{source.name}, joined", texts=texts, grades=grades)


def _language(folder: Path) -> str:
    return (folder / "lang").read_text().strip()


def _rows(path: Path, delimiter: str) -> list[list[str]]:
    with path.open(encoding="utf-8", newline="") as lines:
        return list(csv.reader(lines, delimiter=delimiter))[1:]
