"""The name tagger beside spaCy's: quality by both guidelines, and speed.

    python -m benchmarks.entities [quality] [speed] [morphology]

With no argument it runs them all.
"""

import json
import sys
import tempfile
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from threadpoolctl import threadpool_limits

import estante
from benchmarks.measure import DATA, ESTANTE, print_table, run
from estante.api.entities import tag_texts
from estante.api.harem import Randomisation
from estante.formats.entities import AnnotatedText, Entity, EntityLabel, read_annotated, write_annotated
from estante.language.models import Language
from estante.language.names import LABELS
from estante.progress import log
from tools.tagger.gold import HELD_BACK, read_names

HAREM = DATA / "harem"
TOTAL, SELECTIVE = (HAREM / "bertimbau-split" / f"MiniHAREM-{name}.json" for name in ("total", "selective"))
MINI = HAREM / "first-xml" / "CDPrimeiroHAREMMiniHAREM.xml"
FIRST = HAREM / "first-xml" / "CDPrimeiroHAREMprimeiroevento.xml"
FIRST_SGML = HAREM / "first-sgml" / "ColeccaoDouradaHAREM.txt"
BOSQUE, LEGAL = (DATA / "names" / f"{name}-dev.jsonl" for name in ("bosque", "lener-br"))
#: MiniHAREM documents that repeat text of First HAREM.
REPEATED = {"HAREM-82K-05336", "HAREM-91K-06897", "HAREM-11K-09659"}
THREE = ("PESSOA", "ORGANIZACAO", "LOCAL")
FIVE = (*THREE, "TEMPO", "VALOR")

Tag = Callable[[Sequence[str]], list[list[Entity]]]

_PEER = """
import json, sys, spacy
texts = [json.loads(line)["text"] for line in open(sys.argv[2], encoding="utf-8")]
for doc in spacy.load(sys.argv[1]).pipe(texts):
    print(json.dumps([[span.start_char, span.end_char, span.label_] for span in doc.ents]))
"""


ours = partial(tag_texts, language="pt")
plain = partial(ours, guidelines="plain")


@cache
def pipeline():
    import spacy

    return spacy.load(Language("pt").model())


@cache
def _peer(texts: tuple[str, ...]) -> list[list[Entity]]:
    label = lambda span: (LABELS.get(span.label_, EntityLabel("OUTRO")),)  # noqa: E731
    return [
        [Entity(x.start_char, x.end_char, x.text, label(x)) for x in doc.ents]
        for doc in pipeline().pipe(texts)
    ]


def peer(texts: Sequence[str]) -> list[list[Entity]]:
    """spaCy's default pipeline, its labels in HAREM's categories."""
    return _peer(tuple(texts))


def only(documents: Sequence[AnnotatedText], categories: Sequence[str] | None) -> list[AnnotatedText]:
    if categories is None:
        return list(documents)
    return [
        replace(each, entities=tuple(x for x in each.entities if x.category in categories))
        for each in documents
    ]


def tagged(gold: Sequence[AnnotatedText], tag: Tag) -> list[AnnotatedText]:
    found = tag([each.text for each in gold])
    return [AnnotatedText(each.id, each.text, tuple(own)) for each, own in zip(gold, found, strict=True)]


def scores(gold: Sequence[AnnotatedText], system: Sequence[AnnotatedText], folder: Path, format: str) -> dict:
    write_annotated(gold, folder / "gold", format)
    write_annotated(system, folder / "run", format)
    return estante.score_harem(folder / "gold", folder / "run", edition=2006).measures


def in_capitals(document: AnnotatedText) -> AnnotatedText:
    return replace(document, text="".join(x.upper() if len(x.upper()) == 1 else x for x in document.text))


def quality(folder: Path) -> None:
    total, selective, mini = (read_annotated(path).documents for path in (TOTAL, SELECTIVE, MINI))
    rows = []
    for title, gold, measure, categories in [
        ("MiniHAREM, strict F1, ten categories", total, "strict", None),
        ("MiniHAREM, strict F1, five categories", selective, "strict", FIVE),
        ("MiniHAREM, identification F", mini, "identification", None),
        ("MiniHAREM, combined semantic F", mini, "combined", None),
        ("MiniHAREM, strict F1, three categories", total, "strict", THREE),
        ("the same, all in capitals", [in_capitals(each) for each in total], "strict", THREE),
    ]:
        gold = only(gold, categories)
        mine, theirs = (only(tagged(gold, tag), categories) for tag in (ours, peer))
        runs = [(gold, mine), (_unrepeated(gold), _unrepeated(mine)), (gold, theirs)]
        figures = [scores(*pair, folder, "jsonl").get(measure) for pair in runs]
        form = (lambda f: f"{100 * f:.1f}") if measure == "strict" else "{:.3f}".format
        rows.append([title, *(form(figure.f) if figure else "" for figure in figures)])
    print_table(["measure", "Estante", "without repeats", "spaCy"], rows)

    rows, bosque = [], read_names(BOSQUE)
    for title, documents in [
        ("Bosque", bosque),
        ("the same, all in capitals", list(map(in_capitals, bosque))),
        ("LeNER-Br", read_names(LEGAL)),
    ]:
        gold = only(documents, THREE)
        figures = (scores(gold, only(tagged(gold, x), THREE), folder, "jsonl") for x in (plain, ours, peer))
        rows.append([title, *(f"{100 * measures['strict'].f:.1f}" for measures in figures)])
    print_table(["strict F1, three categories", "plain", "harem", "spaCy"], rows)

    gold = only(total, THREE)
    write_annotated(gold, folder / "gold", "jsonl")
    for name, tag in (("estante", ours), ("spacy", peer)):
        write_annotated(only(tagged(gold, tag), THREE), folder / name, "jsonl")
    rows = []
    for measure in ("strict", "identification"):
        compared = estante.compare_harem(
            folder / "gold", [folder / "estante", folder / "spacy"], Randomisation(measure)
        )
        ranking = [f"{each.run} {each.f:.3f}" for each in compared.ranking]
        rows.append([measure, *ranking, f"{compared.p_values[0][1]:.4f}"])
    print_table(["harem compare, three categories", "first", "second", "p"], rows)


def _unrepeated(documents: Sequence[AnnotatedText]) -> list[AnnotatedText]:
    return [each for each in documents if each.id not in REPEATED]


def speed(folder: Path) -> None:
    """Tokens are counted by spaCy's tokeniser for both."""
    documents = [each.text for each in read_annotated(TOTAL).documents]
    lines = [line for text in documents for line in text.splitlines() if line.strip()]
    taggers = [ours, plain, lambda texts: list(pipeline().pipe(texts))]
    rows = []
    for title, texts in (("documents", documents), ("single lines", lines)):
        tokens = sum(len(doc) for doc in pipeline().tokenizer.pipe(texts))
        *mine, theirs = (tokens / _cpu_seconds(tag, texts) for tag in taggers)
        for name, speed in zip(("harem", "plain"), mine, strict=True):
            figures = [f"{speed:,.0f}", f"{theirs:,.0f}", f"{speed / theirs:.1f}"]
            rows.append([f"tokens per CPU second, {title}, {name}", *figures])
    for title, texts in (("one document", documents[:1]), (f"{len(documents)} documents", documents)):
        source = folder / "texts.jsonl"
        source.write_text("".join(json.dumps({"id": n, "text": text}) + "\n" for n, text in enumerate(texts)))
        mine = run(*ESTANTE, "entities", source, "--workers", 1).cpu
        theirs = run(sys.executable, "-c", _PEER, Language("pt").model(), source).cpu
        rows.append(
            [f"CPU seconds of the command, {title}", f"{mine:.1f}", f"{theirs:.1f}", f"{theirs / mine:.1f}"]
        )
    print_table(["MiniHAREM", "Estante", "spaCy", "times as fast"], rows)


def _cpu_seconds(tag: Callable[[Sequence[str]], object], texts: Sequence[str]) -> float:
    tag(texts[:2])
    start = time.process_time()
    tag(texts)
    return time.process_time() - start


def morphology(folder: Path) -> None:
    """Only First HAREM's SGML edition marks gender and number. These documents were not trained on."""
    held = {each.id for each in read_annotated(FIRST).documents[::HELD_BACK]}
    gold = [each for each in read_annotated(FIRST_SGML).documents if each.id in held]
    measures = scores(gold, tagged(gold, ours), folder, "sgml")
    rows = [
        [part, *(f"{measures[f'morphology-{part}{kind}'].f:.3f}" for kind in ("", "-relative"))]
        for part in ("gender", "number", "combined")
    ]
    print_table([f"morphology, {len(gold)} documents", "F", "F of the names found"], rows)


if __name__ == "__main__":
    log.setLevel("ERROR")  # the scorer would note each time that a gold without types lacks ours
    PARTS = {part.__name__: part for part in (quality, speed, morphology)}
    with tempfile.TemporaryDirectory() as scratch, threadpool_limits(1):
        for name in sys.argv[1:] or PARTS:
            PARTS[name](Path(scratch))
