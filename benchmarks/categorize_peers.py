"""One system on one labelled set, for `benchmarks.categorize`. Prints its accuracy as JSON."""

import json
import sys
import time
from functools import partial
from pathlib import Path

import numpy as np

import estante

PEER_DOCUMENTS = 1_000
#: Each peer's model, and the precision in which it is run.
ENCODERS = {
    "minilm": ("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2", "float32"),
    "granite": ("ibm-granite/granite-embedding-107m-multilingual", "bfloat16"),
}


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


def nearest_lines(peer, texts, *lists):
    """Each text's nearest line of each list by an encoder's cosine, and the texts encoded per CPU second."""
    import torch
    from sentence_transformers import SentenceTransformer

    torch.set_num_threads(1)
    name, precision = ENCODERS[peer]
    model = SentenceTransformer(name, device="cpu").to(getattr(torch, precision))
    model.max_seq_length = 128

    def encode(some):
        return model.encode(some, normalize_embeddings=True, convert_to_tensor=True).float().numpy()

    start = time.process_time()
    vectors = encode(texts)
    rate = len(texts) / (time.process_time() - start)
    return [(vectors @ encode(lines).T).argmax(axis=1) for lines in lists], rate


def encoder_peer(peer, texts, gold, categories):
    """The cosine between the first documents and each category's line, on one thread."""
    lines = [f"{each.name}: {', '.join(each.words)}" for each in categories]
    found, rate = nearest_lines(peer, texts[:PEER_DOCUMENTS], lines, [each.name for each in categories])
    words, names = (np.mean(best == gold[:PEER_DOCUMENTS]) for best in found)
    return {"words": words, "names": names, "rate": rate}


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
    systems = {"keywords": keywords, "svm": svm, "neural": neural}
    system = systems.get(sys.argv[1]) or partial(encoder_peer, sys.argv[1])
    print(json.dumps(system(*load(Path(sys.argv[2])))))
