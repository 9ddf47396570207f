"""Where the entries of the user's glossary stand in the text, whatever the parser made of them."""

from collections import Counter
from collections.abc import Set

import numpy as np

from estante.collection import Collection
from estante.text.analyser import analyser_for, form_of, written
from estante.text.numbering import NumberedTokens
from estante.thesaurus.matching import PhraseMatcher
from estante.thesaurus.spelling import word_readings


class ListedPhrases:
    """Gathers the runs of words that have one of the glossary's `spellings`."""

    def __init__(self, spellings: Set[str], language: str) -> None:
        self._language, phrases = language, [spelling.split() for spelling in sorted(spellings)]
        self._matcher = PhraseMatcher(phrases, lambda form: word_readings(form, language))
        #: The occurrences of each run, which is its words' forms between spaces.
        self.counts: Counter[str] = Counter()
        #: Where each was first met: a document's key, the first word and the number of words.
        self._places: dict[str, tuple[int, int, int]] = {}

    def add(self, keys: list[int], texts: NumberedTokens) -> None:
        """Take in these documents. A spelling has no articles, so the search steps over them."""
        if not self._matcher:
            return
        spelt = np.array(
            [bool(word_readings(form_of(x), self._language)) for x in texts.vocabulary], dtype=bool
        )
        kept, starts = np.flatnonzero(spelt[texts.numbers]), np.append(0, texts.sizes.cumsum())
        sizes = np.diff(np.searchsorted(kept, starts))
        found = self._matcher.find(NumberedTokens(texts.vocabulary, texts.numbers[kept], sizes))
        places = zip(found.text.tolist(), kept[found.first].tolist(), kept[found.last].tolist(), strict=True)
        for text, first, last in sorted(set(places)):
            run = written(texts.vocabulary[number] for number in texts.numbers[first : last + 1].tolist())
            self.counts[run] += 1
            self._places.setdefault(run, (keys[text], first - int(starts[text]), last + 1 - first))

    def first_occurrence(self, run: str, collection: Collection) -> tuple[str, tuple[int, int]]:
        """How a run was first written, and where: a document's key and an offset."""
        key, first, count = self._places[run]
        (document,) = collection.documents.by_keys([key])
        start, end = analyser_for(self._language).locate(document.text).span(first, count)
        passage = " ".join(document.text[start:end].split())
        plain = passage.replace("-", "").replace(" ", "").isalnum()
        label = passage if passage[1:] != passage[1:].lower() else passage.lower()
        return label if plain else run, (key, start)
