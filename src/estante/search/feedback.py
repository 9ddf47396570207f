"""The words that characterise some documents: for expanding a query, and for finding more like one."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from estante.search.bm25 import idf, saturation
from estante.search.reader import Index
from estante.text.analyser import form_of, stem_of

#: How much of a long document is read.
OPENING = 100_000


def characteristic_words(index: Index, texts: Sequence[tuple[str, float]]) -> list[tuple[str, float]]:
    """Each stem's commonest token and its score, best first: the centroid of BM25 vectors (Rocchio 1971).

    score(t) = idf(t) · Σ_d weight(d) · saturation(t, d).
    A word must be in two documents of the collection and, given several texts, in two of those.
    """
    sums: defaultdict[str, float] = defaultdict(float)
    holding: Counter[str] = Counter()
    tokens: Counter[str] = Counter()
    for text, weight in texts:
        content = index.analyser.content(index.analyser.tokens(text[:OPENING]))
        tokens.update(content)
        for stem, count in Counter(map(stem_of, content)).items():
            holding[stem] += 1
            sums[stem] += weight * saturation(count, len(content), index.mean_length)
    usual = {stem_of(token): token for token, _ in reversed(tokens.most_common())}
    wanted = (stem for stem in sums if holding[stem] >= min(len(texts), 2) and _telling(form_of(usual[stem])))
    scored = [
        (usual[stem], sums[stem] * idf(documents, index.documents))
        for stem, documents in index.frequencies(wanted).items()
        if documents > 1
    ]
    return sorted(scored, key=lambda item: (-item[1], item[0]))


def _telling(form: str) -> bool:
    """A lone letter, or the number of a day or a paragraph, says nothing of a subject."""
    return len(form) > (2 if form[0].isdigit() else 1)
