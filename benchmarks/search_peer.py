"""bm25s with Snowball stems and its own stop words. As a command, it loads a saved index and answers.

python -m benchmarks.search_peer INDEX LANGUAGE QUERY
"""

import sys
from collections.abc import Sequence

import bm25s
import Stemmer


def tokenise(texts: Sequence[str], language: str) -> list[list[str]]:
    stemmer = Stemmer.Stemmer(language)
    return bm25s.tokenize(texts, stopwords=language, stemmer=stemmer, return_ids=False, show_progress=False)


def build(texts: Sequence[str], language: str) -> bm25s.BM25:
    index = bm25s.BM25()
    stemmer = Stemmer.Stemmer(language)
    tokens = bm25s.tokenize(texts, stopwords=language, stemmer=stemmer, show_progress=False)
    index.index(tokens, show_progress=False)
    return index


def answer(index: bm25s.BM25, queries: Sequence[str], language: str) -> list[list[int]]:
    """The numbers of each query's ten best documents."""
    return index.retrieve(tokenise(queries, language), k=10, show_progress=False).documents.tolist()


if __name__ == "__main__":
    folder, language, query = sys.argv[1:]
    print(answer(bm25s.BM25.load(folder), [query], language))
