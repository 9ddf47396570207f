"""Scoring chains against corpora whose mentions are spans of characters."""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from zlib import crc32

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.measure import DATA

Span = tuple[int, int]
Chains = Sequence[Sequence[Span]]

LANGUAGES = {"corref-pt-train": "pt", "summ-it": "pt", "gum-train": "en", "gum-dev": "en"}
_MARKED = ("name", "nominal", "pronoun", "possessive", "reflexive", "relative", "apposition", "predicate")
#: The kinds of mention that each corpus marks.
KINDS = dict.fromkeys(LANGUAGES, _MARKED) | {"summ-it": _MARKED[:3]}
PRONOUNS = {
    "pt": {
        "ele",
        "ela",
        "eles",
        "elas",
        "lhe",
        "lhes",
        "-o",
        "-a",
        "-os",
        "-as",
        "-lo",
        "-la",
        "-los",
        "-las",
    },
    "en": {"he", "him", "she", "her", "it", "they", "them"},
}
_DETERMINERS = {
    "o",
    "a",
    "os",
    "as",
    "um",
    "uma",
    "uns",
    "umas",
    "este",
    "esta",
    "estes",
    "estas",
    "esse",
    "essa",
    "esses",
    "essas",
    "aquele",
    "aquela",
    "aqueles",
    "aquelas",
    "seu",
    "sua",
    "seus",
    "suas",
    "the",
    "an",
    "this",
    "that",
    "these",
    "those",
    "his",
    "her",
    "its",
    "their",
    "my",
    "our",
    "your",
}
_ENDINGS = {
    ",",
    "de",
    "do",
    "da",
    "dos",
    "das",
    "em",
    "no",
    "na",
    "nos",
    "nas",
    "com",
    "para",
    "por",
    "pelo",
    "pela",
    "sobre",
    "entre",
    "ao",
    "à",
    "que",
    "onde",
    "of",
    "in",
    "on",
    "at",
    "for",
    "with",
    "from",
    "to",
    "by",
    "about",
    "who",
    "which",
    "where",
}
_DISPUTED = {
    "pt": re.findall(
        r"\w+",
        "seu sua seus suas se si que qual quais quem onde cujo cuja eu me mim meu minha meus minhas "
        "nós nos nosso nossa nossos nossas tu te você vocês",
    ),
    "en": re.findall(
        r"\w+",
        "his its their himself herself itself themselves who which i me my mine myself "
        "we us our ours ourselves you your yours yourself",
    ),
}
_NO_PHRASES = _DETERMINERS | _ENDINGS | {"se", "qual", "quais", "quem"}


@dataclass(frozen=True)
class Marked:
    """A text, with the chains and the bridges (anaphor, anchor) that people marked in it."""

    id: str
    text: str
    chains: list[list[Span]]
    bridges: list[tuple[Span, Span]] = field(default_factory=list)

    @property
    def lot(self) -> int:
        """A fixed random number, which the texts of one news event share."""
        event = re.match(r"D\d+_(C\d+)_", self.id)
        return crc32((event[1] if event else self.id).encode())

    @property
    def is_held_back(self) -> bool:
        """A fifth of the texts, with all those of one news event on the same side."""
        return self.lot % 5 == 0


def read_corpus(name: str) -> list[Marked]:
    with (DATA / "anaphora" / "chains" / f"{name}.jsonl").open(encoding="utf-8") as lines:
        records = list(map(json.loads, lines))
    return [
        Marked(
            record["id"],
            record["text"],
            [sorted(map(tuple, chain)) for chain in record["chains"]],
            [(tuple(anaphor), tuple(anchor)) for anaphor, anchor in record.get("bridges", ())],
        )
        for record in records
    ]


def core_chains(text: str, tokens: Sequence[dict], language: str, chains: Chains) -> list[list[Span]]:
    """The chains without the kinds of mention that corpora disagree on, as the parse shows them.

    Those are possessives, reflexives, relatives, first and second persons, appositions and predicates.
    """
    starts = [token["start"] for token in tokens]
    predicates = {token["head"] for token in tokens if token["dep"] == "cop"}

    def is_core(span: Span) -> bool:
        if text[span[0] : span[1]].lower() in _DISPUTED[language]:
            return False
        inside = range(bisect_left(starts, span[0]), bisect_left(starts, span[1]))
        heads = (it for it in inside if tokens[it]["head"] not in inside or tokens[it]["head"] == it)
        head = next((it for it in heads if tokens[it]["pos"] in ("NOUN", "PROPN")), None)
        return head is None or (tokens[head]["dep"] != "appos" and head not in predicates)

    kept = (list(filter(is_core, chain)) for chain in chains)
    return [chain for chain in kept if len(chain) > 1]


def head_words(text: str, span: Span) -> list[int]:
    """Where each word ends that is no determiner and precedes any preposition, relative word or comma."""
    words = [(span[0] + it.end(), it[0].lower()) for it in re.finditer(r"\w+|,", text[span[0] : span[1]])]
    ending = next((place for place, (_, word) in enumerate(words) if place and word in _ENDINGS), len(words))
    return [end for end, word in words[:ending] if word not in _DETERMINERS] or [end for end, _ in words[:1]]


def match_by_head(text: str, key: Iterable[Span], response: Iterable[Span]) -> dict[Span, Span]:
    """The key's mention for each of the response's that has one: identical, or sharing a head word."""
    key, response = set(key), set(response)
    matched, by_word = {span: span for span in key & response}, {}
    for span in sorted(key - response):
        for word in head_words(text, span):
            by_word.setdefault(word, []).append(span)
    taken = set()
    for span in sorted(response - key):
        sharing = Counter(it for word in head_words(text, span) for it in by_word.get(word, ()))
        if free := [it for it, _ in sharing.most_common() if it not in taken]:
            matched[span] = free[0]
            taken.add(free[0])
    return matched


class ChainScore:
    """MUC, B³ and CEAF-e summed over texts, as the CoNLL-2012 scorer does; and the pronouns' accuracy."""

    def __init__(self, language: str) -> None:
        self._pronouns = PRONOUNS[language]
        #: For each measure, the numerator and denominator of its recall, then of its precision.
        self._sums = np.zeros((3, 4))
        self.pronouns = self.resolved = 0

    def add(self, gold: Marked, response: Chains) -> dict[Span, int]:
        """Score one text. Gives the number of the key's chain for each of the response's mentions in one."""
        mentions = ([span for chain in chains for span in chain] for chains in (gold.chains, response))
        matched = match_by_head(gold.text, *mentions)
        chain_of = {span: number for number, chain in enumerate(gold.chains) for span in chain}
        shared = np.zeros((len(gold.chains), len(response)))
        for number, chain in enumerate(response):
            for span in set(chain) & matched.keys():
                shared[chain_of[matched[span]], number] += 1
        keys, ours = (np.array([len(chain) for chain in chains], float) for chains in (gold.chains, response))
        links = np.maximum(shared - 1, 0).sum()
        similarity = 2 * shared / (keys[:, None] + ours)
        aligned = similarity[linear_sum_assignment(similarity, maximize=True)].sum()
        self._sums += [
            [links, (keys - 1).sum(), links, (ours - 1).sum()],
            [(shared**2 / keys[:, None]).sum(), keys.sum(), (shared**2 / ours).sum(), ours.sum()],
            [aligned, len(keys), aligned, len(ours)],
        ]
        numbers = {span: chain_of[it] for span, it in matched.items()}
        self._add_pronouns(gold, response, numbers)
        return numbers

    def _add_pronouns(self, gold: Marked, response: Chains, chain_of: dict[Span, int]) -> None:
        """A pronoun is right if the last noun or name before it in its chain is of the key's chain."""

        def is_pronoun(span: Span) -> bool:
            form = gold.text[span[0] : span[1]].lower()
            return form in self._pronouns or gold.text[span[0] - 1 : span[0]] + form in self._pronouns

        def is_phrase(span: Span) -> bool:
            return not is_pronoun(span) and gold.text[span[0] : span[1]].lower() not in _NO_PHRASES

        wanted = {span for chain in gold.chains for span in chain[1:] if is_pronoun(span)}
        self.pronouns += len(wanted)
        for chain in map(sorted, response):
            antecedent = chain[0]
            for span in chain[1:]:
                self.resolved += span in wanted and chain_of.get(antecedent) == chain_of[span]
                antecedent = span if is_phrase(span) else antecedent

    def f_scores(self) -> list[float]:
        """F1 of the three measures in percent, and their mean: the CoNLL average."""
        recall, precision = (self._sums[:, at] / np.maximum(self._sums[:, at + 1], 1) for at in (0, 2))
        scores = 200 * recall * precision / np.maximum(recall + precision, 1e-9)
        return [*scores, scores.mean()]


def anchors(gold: Marked) -> dict[Span, list[Span]]:
    """For each of the key's bridging anaphors, its anchor with the other mentions of the anchor's chain."""
    chain_of = {span: chain for chain in gold.chains for span in chain}
    return {anaphor: chain_of.get(anchor, [anchor]) for anaphor, anchor in gold.bridges}


def is_marked_bridge(gold: Marked, anaphor: Span, anchor: Span) -> bool:
    """Whether its ends begin within a word of a marked anaphor and of a mention in its anchor's chain."""

    def near(one: Span, other: Span) -> bool:
        return len(gold.text[min(one, other)[0] : max(one, other)[0]].split(maxsplit=1)) <= 1

    return any(
        near(anaphor, it) and any(near(anchor, x) for x in chain) for it, chain in anchors(gold).items()
    )
