"""Precision and recall of `find_duplicates`, on copies and look-alikes made from real texts."""

import json
import os
import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import cycle, islice
from pathlib import Path

import estante

DATA = Path(os.environ.get("ESTANTE_DATA", "../shared/data"))
CORPORA = ("categorize/folha-1994", "categorize/bbc")
EACH = 40
GIVEN, FAMILY = ("Ana", "Rui", "Marta", "Paulo", "Lia", "Davi"), ("Leite", "Campos", "Sousa", "Reis", "Melo")
CONFUSIONS = {"m": "rn", "l": "1", "o": "0", "e": "c", "i": "l", "a": "o", "s": "5", "t": "f", "n": "ri"}

#: A text, the source that it is a copy of, and how it was made.
Row = tuple[str, str, str]


def misread(text: str, rate: float, rng: random.Random) -> str:
    def garbled(word: str) -> str:
        at = rng.randrange(len(word))
        return word[:at] + CONFUSIONS.get(word[at], " " + word[at]) + word[at + 1 :]

    return " ".join(garbled(word) if rng.random() < rate else word for word in text.split())


def pile(texts: list[str], rng: random.Random) -> Iterator[Row]:
    """Each source is used once, and so only what is made from one source belongs together."""

    def words(count: int) -> str:
        return " ".join(islice(spare, count))

    def name() -> str:
        return f"{rng.choice(GIVEN)} {rng.choice(FAMILY)} {rng.choice(FAMILY)}"

    def edited(text: str) -> str:
        kept = [words(1) if rng.random() < 0.03 else word for word in text.split()]
        at = rng.randrange(len(kept))
        return " ".join([*kept[:at], words(12), *kept[at + 12 :]])

    def forwarded(text: str) -> str:
        header = f"From: {name()} <{rng.choice(GIVEN)}@example.org>\nDate: {rng.randrange(1, 29)}/3/2024"
        return f"{words(10)}\n\n----- Forwarded message -----\n{header}\n\n> {text}"

    ways: dict[str, tuple[int, int, Callable[[str], str]]] = {
        "respaced": (300, 1, lambda text: text.replace(" ", "\n", 9)),
        "signed form letter": (70, 8, lambda text: f"{text}\n\n{name()}, {rng.randrange(10**8)}"),
        "scan, 3% of words misread": (300, 2, lambda text: misread(text, 0.03, rng)),
        "scan, 10% of words misread": (300, 2, lambda text: misread(text, 0.1, rng)),
        "forwarded mail": (80, 2, forwarded),
        "edited article": (300, 2, edited),
    }
    spare, sources = cycle(" ".join(texts[:400]).split()), iter(texts[400:])
    for way, (length, count, make) in ways.items():
        for _ in range(EACH):
            text = " ".join(next(sources).split()[:length])
            yield text, text, way
            yield from ((make(text), text, way) for _ in range(count))
    for length, own, count in ((30, 8, 30), (60, 12, 30), (120, 12, 30), (120, 25, 30), (50, 15, 2)):
        for _ in range(EACH // 4):
            head = next(sources).split()[:length]
            for _ in range(count):
                text = f"{' '.join(head[: length // 2])}\n\n{words(own)}\n\n{' '.join(head[length // 2 :])}"
                yield text, text, f"{count} notes of {own} words under a letterhead of {length}"


def pairs(labels: Iterable[object]) -> int:
    return sum(count * (count - 1) // 2 for count in Counter(labels).values())


def main() -> None:
    for corpus in CORPORA:
        lines = (DATA / corpus / "docs.jsonl").read_text("utf-8").splitlines()
        texts = [text for line in lines if len((text := json.loads(line)["text"]).split()) >= 150]
        with estante.open_collection() as collection:
            estante.add_documents(collection, [estante.Document(str(n), x) for n, x in enumerate(texts)])
            copied = {int(copy.id) for copy in estante.find_duplicates(collection)}
        rows = list(pile([x for n, x in enumerate(texts) if n not in copied], random.Random(0)))
        with estante.open_collection() as collection:
            estante.add_documents(collection, [estante.Document(str(n), x[0]) for n, x in enumerate(rows)])
            start = time.process_time()
            found = {int(copy.id): copy.group for copy in estante.find_duplicates(collection)}
        print(f"{corpus}: {len(rows):,} documents, {time.process_time() - start:.2f} s")
        for way in [*dict.fromkeys(row[2] for row in rows), "all"]:
            own = [(found.get(n, -1 - n), row[1]) for n, row in enumerate(rows) if way in (row[2], "all")]
            right, claimed, true = pairs(own), pairs(x for x, _ in own), pairs(x for _, x in own)
            print(f"  {way:50} found {right:,} of {true:,} pairs, and {claimed - right:,} wrong ones")


if __name__ == "__main__":
    main()
