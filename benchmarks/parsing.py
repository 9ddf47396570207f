"""Parsing beside spaCy's own pipeline: ``python -m benchmarks.parsing [speed|workers]``."""

import gc
import json
import sys
import tempfile
import time
from itertools import islice

import spacy
from threadpoolctl import threadpool_limits

from benchmarks.measure import DATA, print_table, run
from estante.language.models import Language
from estante.language.parsing.network import annotator, plainly
from estante.language.parsing.pipeline import _pipeline
from estante.language.tokens import parse_texts

SETS = {
    "folha-1994": ("pt", "categorize/folha-1994/docs.jsonl"),
    "law-pt": ("pt", "thesaurus/law-pt.jsonl"),
    "bbc": ("en", "categorize/bbc/docs.jsonl"),
    "privacy-en": ("en", "thesaurus/privacy-en.jsonl"),
}
DOCUMENTS, CHARACTERS = 120, 4_000

BUILD = """
import sys
from estante import add_documents, open_collection
from estante.language.models import Language
from estante.language.tokens import token_layer
with open_collection(sys.argv[1], create=True, workers=int(sys.argv[2])) as collection:
    add_documents(collection, sys.argv[3])
    collection.layers.product(token_layer(Language("pt"))).build()
"""


def timed(function, *arguments):
    gc.collect()
    start = time.process_time()
    return function(*arguments), time.process_time() - start


def stock(language, texts, exclude):
    nlp = spacy.load(language.model(), exclude=exclude)
    return timed(list, nlp.pipe(texts))


def agreement(table, docs):
    """The share of the words that both leave whole which have the same part of speech."""
    theirs = {(i, word.idx, word.idx + len(word)): word.pos_ for i, doc in enumerate(docs) for word in doc}
    ours = zip(*(table[name].to_pylist() for name in ("doc", "start", "end", "pos", "form")), strict=True)
    same = [
        theirs[doc, start, end] == pos
        for doc, start, end, pos, form in ours
        if (doc, start, end) in theirs and docs[doc].char_span(start, end).text == form
    ]
    return sum(same) / len(same)


def fidelity(language, texts):
    """Given the same words, the share with spaCy's own lemma, tags, label, head and sentence start."""
    nlp = spacy.load(language.model(), exclude=["ner"])
    lines = [line for text in texts[:20] for line in text.splitlines() if line.strip()]
    ours = annotator(nlp)([nlp.make_doc(line) for line in lines])
    return (ours == plainly(nlp, [nlp.make_doc(line) for line in lines])).all(axis=1).mean()


def speed():
    rows = []
    for name, (code, path) in SETS.items():
        with (DATA / path).open(encoding="utf-8") as file:
            texts = [json.loads(line)["text"][:CHARACTERS] for line in islice(file, DOCUMENTS)]
        language = Language(code)
        _pipeline.cache_clear()  # so that it remembers no word of the set before
        parse_texts(language, ["LOADED NOW"])
        table, ours = timed(parse_texts, language, texts)
        docs, whole = stock(language, texts, [])
        _, without_names = stock(language, texts, ["ner"])
        tokens = sum(not word.is_space for doc in docs for word in doc)
        rows.append(
            [name, *(f"{tokens / seconds:,.0f}" for seconds in (1, whole, without_names, ours))]
            + [f"{seconds / ours:.1f}×" for seconds in (whole, without_names)]
            + [f"{share:.2%}" for share in (fidelity(language, texts), agreement(table, docs))]
        )
    header = ["set", "tokens", "spaCy", "without `ner`", "Estante", "ratio", "without `ner`"]
    print_table([*header, "same words in, same analysis", "whole layer, same part of speech"], rows)


def workers():
    costs = {}
    for count in (1, 2):
        with tempfile.TemporaryDirectory() as folder:
            costs[count] = run(sys.executable, "-c", BUILD, folder, count, DATA / SETS["law-pt"][1])
    print_table(
        ["workers", "wall seconds", "speed-up", "MiB in the largest process"],
        [
            [count, f"{cost.wall:.1f}", f"{costs[1].wall / cost.wall:.2f}×", f"{cost.memory:.0f}"]
            for count, cost in costs.items()
        ],
    )


if __name__ == "__main__":
    with threadpool_limits(1):
        for part in sys.argv[1:] or ["speed", "workers"]:
            {"speed": speed, "workers": workers}[part]()
