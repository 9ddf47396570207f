"""The words that characterise some documents: for expanding a query, and for finding more like one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log

from estante.search.index import Index, row_of
from estante.search.ranking import saturated
from estante.search.tokens import form_of, stem_of

#: How much of a long document is read.
OPENING = 100_000


def characteristic_words(index: Index, texts: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """Each stem's commonest token and its score, best first: a weighted sum of BM25 vectors (Rocchio 1971).

    Given several texts, a word must be in two of them; given one, in another document too.
    """
    sums: defaultdict[str, float] = defaultdict(float)
    holding: Counter[str] = Counter()
    tokens: Counter[str] = Counter()
    for text, weight in texts:
        content = index.tokeniser.content(index.tokeniser.tokens(text[:OPENING]))
        tokens.update(content)
        counts, row = Counter(map(stem_of, content)), row_of(0, content)
        holding.update(counts.keys())
        impacts = {n: saturated({row: n}, index.mean_length, weight)[row] for n in set(counts.values())}
        for stem, count in counts.items():
            sums[stem] += impacts[count]
    usual = {stem_of(token): token for token, _ in reversed(tokens.most_common())}
    wanted = (stem for stem in sums if holding[stem] >= min(len(texts), 2) and _telling(form_of(usual[stem])))
    scored = [
        (usual[stem], sums[stem] * log(1 + index.documents / (occurrences + 0.5)))
        for stem, occurrences in index.occurrences(wanted).items()
        if len(texts) > 1 or occurrences > counts[stem]
    ]
    return sorted(scored, key=lambda item: (-item[1], item[0]))


def _telling(form: str) -> bool:
    """A lone letter, or the number of a day or a paragraph, says nothing of a subject."""
    return len(form) > (2 if form[0].isdigit() else 1)
