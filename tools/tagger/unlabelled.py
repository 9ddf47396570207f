"""The unlabelled passages that the teacher labels. None comes from a set that the tagger is scored on."""

import json
from collections import Counter
from collections.abc import Iterator
from heapq import heapify, heappop, heappush
from pathlib import Path

from estante.entities.boundaries import laid_out
from estante.entities.tokens import LINE, TaggerTokens, tokenise

#: The most words taken from each file.
SOURCES = {
    "anaphora/chains/corref-pt-train.jsonl": 80_000,
    "categorize/portugal-2014/docs.jsonl": 195_000,
    "categorize/sib200-pt/docs.jsonl": 18_000,
    "categorize/oab/docs.jsonl": 40_000,
    "schemes/senado-bills/docs.jsonl": 50_000,
    "schemes/camara-bills/docs.jsonl": 30_000,
    "schemes/b2w-tree/docs.jsonl": 20_000,
    "schemes/b2w-opinion/docs.jsonl": 12_000,
    "search/pira-pt/docs.jsonl": 22_000,
    "search/juristcu-pool/docs.jsonl": 12_000,
    "thesaurus/law-pt.jsonl": 21_000,
}
#: A longer document is cut at the first line break after so many characters.
PASSAGE = 500


def read_unlabelled(data: Path) -> list[TaggerTokens]:
    """Greedily, the passages with most new capitalised words for their length."""
    seen: Counter[str] = Counter()
    chosen = []
    for name, budget in SOURCES.items():
        passages = [laid_out(text, tokenise(text)).words for text in dict.fromkeys(_passages(data / name))]
        capitalised = list(map(_capitalised, passages))
        queue = [(-1.0, number) for number, each in enumerate(passages) if each.forms]
        heapify(queue)
        while queue and budget > 0:
            _, number = heappop(queue)
            novelty = sum(1 / (1 + seen[x]) for x in capitalised[number]) / (len(passages[number].forms) + 20)
            if queue and -novelty > queue[0][0]:  # novelty only falls, so the others' are upper bounds
                heappush(queue, (-novelty, number))
                continue
            chosen.append(passages[number])
            seen.update(capitalised[number])
            budget -= len(passages[number].forms)
    return chosen


def _passages(path: Path) -> Iterator[str]:
    with path.open(encoding="utf-8") as file:
        for record in map(json.loads, file):
            text, start = record["text"], 0
            while (end := text.find("\n", start + PASSAGE)) > 0:
                yield text[start:end]
                start = end + 1
            yield text[start:]


def _capitalised(words: TaggerTokens) -> list[str]:
    """Those that open no sentence."""
    places = zip(words.forms, words.forms[1:], words.gaps[1:], strict=False)
    return sorted(
        {x.lower() for before, x, gap in places if x[0].isupper() and gap < LINE and before not in ".!?)"}
    )
