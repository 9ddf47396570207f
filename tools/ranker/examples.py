"""Labelled and unlabelled texts as the ranker sees them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from benchmarks.coreference import Marked, Span, head_words
from estante.discourse import mentions as m
from estante.discourse.finding.words import documents
from estante.discourse.lexicon import lexicon_for
from estante.discourse.mentions import Mention
from estante.discourse.ranking.cues import Candidates, MentionTable
from estante.discourse.ranking.pairs import Pairs
from estante.language.models import Language
from estante.language.tokens import parse_texts


@dataclass
class Corpus:
    """Texts of one language, with their mentions end to end."""

    language: str
    texts: Sequence[Marked]
    table: MentionTable

    @classmethod
    def of(cls, language: str, texts: Sequence[Marked]) -> "Corpus":
        tokens = parse_texts(Language(language), [each.text for each in texts])
        table = MentionTable(lexicon_for(language))
        for document in documents(tokens, dict(enumerate(each.text for each in texts))):
            table.add(document)
        return cls(language, texts, table)

    @cached_property
    def pairs(self) -> Pairs:
        return Pairs(self.table)

    @cached_property
    def mentions(self) -> list[Mention]:
        return [mention for document in self.table.documents for mention in document.mentions]

    def by_document(self) -> list[tuple[Marked, Candidates, int]]:
        """Each text with its mentions, and the number of the first."""
        openings = np.cumsum([0, *(len(each.mentions) for each in self.table.documents)]).tolist()
        return [(self.texts[it.key], it, at) for it, at in zip(self.table.documents, openings, strict=False)]

    @cached_property
    def chains(self) -> np.ndarray:
        """(mentions,): the number of each one's chain in the key, or -1."""
        chains, count = np.full(len(self.mentions), -1), 0
        for marked, document, opening in self.by_document():
            chain_of = {span: n for n, chain in enumerate(marked.chains, count) for span in chain}
            for span, place in self.align(document, list(chain_of)).items():
                chains[opening + place] = chain_of[span]
            count += len(marked.chains)
        return chains

    @cached_property
    def unknown(self) -> np.ndarray:
        """(mentions,): where the key says nothing. Corref-PT omits most possessives and some pronouns."""
        uneven = [it.kind <= m.POSSESSIVE and it.person <= m.SPEAKER for it in self.mentions]
        return self.pairs.dropped | (np.array(uneven) & (self.chains < 0) & (self.language == "pt"))

    def align(self, document: Candidates, spans: Sequence[Span]) -> dict[Span, int]:
        """For each marked span, the place of the mention that heads it."""
        mentions, ends = document.mentions, np.array(document.heads)
        starts = {it.start: place for place, it in enumerate(mentions) if it.kind == m.DEFINITE}
        offers = []
        for span in spans:
            if (
                span[1] - span[0] <= 2 and span[0] in starts
            ):  # The key has some phrases by their article alone.
                offers.append((True, True, True, True, 0, starts[span[0]], span))
            words = set(head_words(document.text, span))
            inside = range(*np.searchsorted(ends, span, side="right"))
            heads = {mentions[place].head for place in inside}
            for place in inside:
                it = mentions[place]
                is_list = it.kind == m.COORDINATION
                if it.kind == m.ELLIPSIS or (is_list and it.end > span[1] + 1):
                    continue
                exact = (it.start, it.end) == span
                if exact or (ends[place] in words and (it.kind > m.REFLEXIVE or len(inside) == 1)):
                    depends = it.governor in heads and it.governor != it.head
                    # In "actor Jason Beghe" the name is the head, whatever it has been made to depend on.
                    titled = any(
                        mentions[other].apposed and mentions[other].governor == it.head for other in inside
                    )
                    if self.language == "en" and (it.apposed or titled):
                        depends = titled and it.kind == m.BARE and not it.name
                    offers.append((not exact, depends, it.minor, not is_list, span[1] - span[0], place, span))
        places: dict[Span, int] = {}
        taken = set()
        for *_, place, span in sorted(offers):
            if span not in places and place not in taken:
                places[span] = place
                taken.add(place)
        return places
