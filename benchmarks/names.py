"""The speed of grouping and of the list of names, on made-up documents whose names are known.

    python -m benchmarks.names [DOCUMENTS]

No tagger runs, so the times are those of the index alone.
"""

import random
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from itertools import count
from pathlib import Path
from unittest.mock import patch

import estante
from benchmarks.measure import print_table
from estante.api.names import page_of_names
from estante.entities import layer
from estante.formats.entities import Entity, EntityLabel

GIVEN = ["Ana", "João", "Maria", "Pedro", "Rita", "Carlos", "Sofia", "Paulo", "Marta", "Jorge"]
SYLLABLES = [consonant + vowel for consonant in "bcdfglmnprtv" for vowel in "aeiou"]
SEPARATOR = ". Depois, "


def names(chance: random.Random) -> Iterator[str]:
    """A document's names: two people, one of them also by surname, an organisation and a place."""

    def word(among: int) -> str:
        """A third of the draws follow Zipf's law, and the rest are nearly all new."""
        number = int(among ** chance.random()) if chance.random() < 1 / 3 else chance.randrange(among)
        return "".join(SYLLABLES[number // 60**place % 60] for place in range(4)).title()

    for _ in range(2):
        surname = word(1_000_000)
        yield f"{GIVEN[sum(map(ord, surname)) % len(GIVEN)]} {surname}"
    yield from (surname, f"Instituto {word(300_000)}", f"Vila {word(20_000)}")


def tagged(language: object, texts: list[str], *how: object) -> list[list[Entity]]:
    kinds = {"Instituto": "ORGANIZACAO", "Vila": "LOCAL"}
    return [
        [
            Entity(
                at := text.index(name),
                at + len(name),
                name,
                (EntityLabel(kinds.get(name.split()[0], "PESSOA")),),
            )
            for name in text.split(SEPARATOR)
        ]
        for text in texts
    ]


def main(size: int, folder: Path) -> None:
    chance, numbers, rows = random.Random(0), count(), []

    def add(documents: int) -> None:
        made = (estante.Document(str(next(numbers)), SEPARATOR.join(names(chance))) for _ in range(documents))
        estante.add_documents(collection, made)

    def timed(title: str, work: Callable[[], object]) -> None:
        start = time.process_time()
        work()
        rows.append([title, f"{1000 * (time.process_time() - start):,.0f}"])

    with estante.open_collection(folder / "c", create=True, language="pt", workers=1) as collection:
        add(size)
        estante.build(collection, "entities")
        timed("indexing and grouping", lambda: estante.list_entities(collection))
        first, second = (name.name for name in estante.list_entities(collection, top=2))
        timed("the first 100 names", lambda: estante.list_entities(collection, top=100))
        timed("a search", lambda: estante.list_entities(collection, search="ana ba"))
        timed("the documents of the commonest name", lambda: estante.documents_mentioning(collection, first))
        timed("its page", lambda: estante.describe_name(collection, first))
        timed(
            "a merge, and the list after it",
            lambda: estante.merge_names(collection, [first, second]) and estante.list_entities(collection),
        )
        timed("the network of 200 names", lambda: estante.export_name_network(collection, folder / "a.gexf"))
        add(1)
        timed("the list after one more document", lambda: estante.list_entities(collection))
        distinct = page_of_names(collection, estante.Filters(), "", "", False, 0, 1)[1]
    print_table([f"{size:,} documents, {distinct:,} names", "CPU milliseconds"], rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, patch.object(layer, "find_entities", tagged):
        main(int(sys.argv[1]) if sys.argv[1:] else 100_000, Path(scratch))
