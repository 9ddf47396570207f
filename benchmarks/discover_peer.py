"""BERTopic, the peer of `benchmarks.discover`. It needs `pip install bertopic`.

    python -m benchmarks.discover_peer groups ENCODINGS SET...    its groups, as JSON
    python -m benchmarks.discover_peer whole SET                  one default run with its encoding, to time

It is given the encoder that Estante's `--method neural` uses, read to the same length.
"""

import json
import sys
from pathlib import Path

import numpy as np
from bertopic import BERTopic
from sklearn.cluster import KMeans
from umap import UMAP

from benchmarks.categorize_spoiling import load
from estante.text.encoder import DEFAULT_ENCODER, MAX_TOKENS, encode


def groups(name, folder):
    """Its own number of groups, with the outliers reassigned; and its UMAP with k-means, told the number."""
    labelled, path = load(name), Path(folder) / f"granite-{name}.npy"
    if not path.is_file():
        np.save(path, encode(labelled.texts, max_tokens=MAX_TOKENS))
    texts, vectors = labelled.texts, np.load(path).astype(np.float32)
    umap = UMAP(
        n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0
    )  # its own, seeded
    model = BERTopic(umap_model=umap, language="multilingual")
    topics, _ = model.fit_transform(texts, vectors)
    if -1 in topics:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
    told = KMeans(len(set().union(*labelled.gold)), n_init=3, random_state=0).fit_predict(umap.embedding_)
    return {"chosen": list(map(int, topics)), "told": told.tolist()}


def whole(name):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(DEFAULT_ENCODER, device="cpu", model_kwargs={"dtype": "float32"})
    encoder.max_seq_length = MAX_TOKENS
    BERTopic(embedding_model=encoder, language="multilingual").fit_transform(load(name).texts)


if __name__ == "__main__":
    if sys.argv[1] == "whole":
        whole(sys.argv[2])
    else:
        print(json.dumps({name: groups(name, sys.argv[2]) for name in sys.argv[3:]}))
