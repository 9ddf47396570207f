"""One system on one labelled set, for `benchmarks.categorize`. Prints its accuracy as JSON."""

import json
import sys
import time
from pathlib import Path

import numpy as np

import estante

PEER_DOCUMENTS = 1_000


def load(folder):
    """A set's texts, their gold categories' places, and the categories."""
    documents = [json.loads(line) for line in (folder / "docs.jsonl").read_bytes().splitlines()]
    categories, gold = (
        estante.read_categories(folder / "categories.txt"),
        estante.read_labels(folder / "gold.csv"),
    )
    names = [category.name for category in categories]
    return (
        [each["text"] for each in documents],
        np.array([names.index(gold[each["id"]]) for each in documents]),
        categories,
    )


def names_only(categories):
    return [estante.Category(category.name) for category in categories]


def keywords(texts, gold, categories):
    """The category whose name and words occur most often; a tie goes to the first."""
    from estante.text.words import split

    padded = [f" {' '.join(split(text))} " for text in texts]

    def accuracy(listed):
        phrases = [[f" {' '.join(split(word))} " for word in (each.name, *each.words)] for each in listed]
        return np.mean(
            np.argmax([[sum(map(text.count, own)) for own in phrases] for text in padded], axis=1) == gold
        )

    return {"words": accuracy(categories), "names": accuracy(names_only(categories))}


def svm(texts, gold, categories):
    """Tf-idf and a linear SVM, trained on the gold labels in five folds."""
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.model_selection import StratifiedKFold, cross_val_score
    from sklearn.svm import LinearSVC

    return {
        "words": cross_val_score(
            LinearSVC(),
            TfidfVectorizer(sublinear_tf=True).fit_transform(texts),
            gold,
            cv=StratifiedKFold(5, shuffle=True, random_state=0),
        ).mean()
    }


def minilm(texts, gold, categories):
    """The cosine between the first documents and each category's line, on one thread."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    model = SentenceTransformer("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", device="cpu")
    start = time.process_time()
    vectors = model.encode(texts[:PEER_DOCUMENTS], normalize_embeddings=True)
    rate = len(vectors) / (time.process_time() - start)

    def accuracy(lines):
        return np.mean(
            (vectors @ model.encode(lines, normalize_embeddings=True).T).argmax(axis=1)
            == gold[: len(vectors)]
        )

    lines = [f"{each.name}: {', '.join(each.words)}" for each in categories]
    return {"words": accuracy(lines), "names": accuracy([each.name for each in categories]), "rate": rate}


def neural(texts, gold, categories):
    """`--method neural` on one thread. The run with names only reuses the documents' encodings."""
    import torch

    torch.set_num_threads(1)
    truth, accuracies = [categories[place].name for place in gold], {}
    with estante.open_collection() as collection:
        estante.add_documents(collection, [estante.Document(str(n), text) for n, text in enumerate(texts)])
        for key, listed in {"words": categories, "names": names_only(categories)}.items():
            sorting = estante.sort_documents(collection, listed, method="neural")
            accuracies[key] = np.mean([x.category == name for x, name in zip(sorting, truth, strict=True)])
    return accuracies


if __name__ == "__main__":
    system = {"keywords": keywords, "svm": svm, "minilm": minilm, "neural": neural}[sys.argv[1]]
    print(json.dumps(system(*load(Path(sys.argv[2])))))
