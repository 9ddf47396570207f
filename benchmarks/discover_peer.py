"""BERTopic, the peer of `benchmarks.discover neural`. It needs `pip install bertopic`.

    python -m benchmarks.discover_peer [--sets NAME,...] [--encodings DIR] [--sample N]

It is given the encoder that Estante's `--method neural` uses, read to the same length. Its CPU time is that
of the encoding and of one fit, without its imports, the loading of the encoder or Numba's compiling.
"""

import time

from bertopic import BERTopic
from sklearn.cluster import KMeans
from umap import UMAP

from benchmarks import discover


def fitted(texts, vectors):
    """With its own settings, seeded, and its outliers reassigned."""
    umap = UMAP(n_neighbors=15, n_components=5, min_dist=0.0, metric="cosine", random_state=0)
    model = BERTopic(umap_model=umap, language="multilingual")
    topics, _ = model.fit_transform(texts, vectors)
    if -1 in topics:
        topics = model.reduce_outliers(texts, topics, strategy="embeddings", embeddings=vectors)
    return topics, umap.embedding_


def main():
    arguments, columns = discover.argument_parser(__doc__).parse_args(), []
    sets = [discover.sampled(name, arguments.sample) for name in arguments.sets]
    fitted(sets[0].texts[::6], discover.encodings(sets[0], arguments.encodings)[0][::6])
    print(f"Importing and compiling: {time.process_time():.0f} CPU s\n", flush=True)
    for labelled in sets:
        vectors, encoding = discover.encodings(labelled, arguments.encodings)
        (chosen, reduced), fitting = discover.timed(fitted, labelled.texts, vectors)
        told = KMeans(discover.true_count(labelled), n_init=3, random_state=0).fit_predict(reduced)
        columns.append(
            [*(discover.mutual_information(labelled, x) for x in (chosen, told)), encoding + fitting]
        )
    titles = ["BERTopic, not told", "its UMAP and k-means, told", "BERTopic, CPU s"]
    discover.print_scores([x.name for x in sets], dict(zip(titles, zip(*columns, strict=True), strict=True)))


if __name__ == "__main__":
    main()
