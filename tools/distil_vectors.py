"""Rebuild the word vectors that ship with Estante: `python tools/distil_vectors.py pt en`.

Needs the extra [neural] and `wordfreq`, and about seven CPU minutes. No document and no label is used.
With `--aligned` it makes, from those, the vectors of the default sorter; name all their languages at once.
See src/estante/language/VECTORS.md for the teachers and their licences.
"""

import argparse
from pathlib import Path

import numpy as np

from estante.cache import cache_folder
from estante.language.download import fetch_model
from estante.language.models import spacy_vocabulary
from estante.language.profile import profile
from estante.text.algebra import unit
from estante.text.analyser import analyser_for
from estante.text.encoder import DEFAULT_ENCODER
from estante.text.vectors import ALIGNED_FILE, STEM, index_spellings, quantise, shipped_vectors
from estante.text.words import fold

SPACY = {"pt": "pt_core_news_md", "en": "en_core_web_lg"}
ENCODERS = {
    "pt": ["paraphrase-multilingual-MiniLM-L12-v2", "distiluse-base-multilingual-cased-v2"],
    "en": ["all-MiniLM-L6-v2"],
}
WORDS = 60_000
COMMON = 30_000  # the words on which the centre and the axes are estimated
DIMENSIONS = 192
WHITENING = 0.4  # 0.5 would give every axis the same variance
# The same two for the aligned vectors, and for the multilingual encoder's part in them.
ALIGNED, MULTILINGUAL = (256, 0.2), (320, 0.25)
DICTIONARY = 12_000  # the words among which translations are sought


def spacy_words(language):
    """The commonest words, most frequent first, and their vectors in the spaCy model."""
    model = cache_folder() / "models" / SPACY[language]
    if not model.is_dir():
        fetch_model(SPACY[language], model)
    listed = list(zip(*spacy_vocabulary(model), strict=True))
    if not profile(language).ranked_vocabulary:
        from wordfreq import top_n_list

        rows = dict(listed)
        cased = ((w, v) for w in top_n_list(language, 2 * WORDS) for v in (w, w.title(), w.upper()))
        listed = [(word, rows[spelling]) for word, spelling in cased if spelling in rows]
    first = {}
    for word, row in listed:
        if word.isalpha() and 1 < len(word) < 24:
            first.setdefault(word.lower(), (word, row))
    words, chosen = zip(*list(first.values())[:WORDS], strict=True)
    return list(words), np.load(model / "vocab/vectors", mmap_mode="r")[list(chosen)]


def encoded(words, encoder, kept):
    """Each word as a sentence of its own; kept on disk, since this is the slow step."""
    if not kept.is_file():
        import torch
        from sentence_transformers import SentenceTransformer

        model = SentenceTransformer(encoder, device="cpu").to(torch.bfloat16)
        np.save(kept, model.encode(words, batch_size=256, convert_to_tensor=True).float().numpy())
    return np.load(kept)


def distil(language, keep):
    words, static = spacy_words(language)
    teachers = [
        static,
        *(
            encoded(words, f"sentence-transformers/{x}", keep / f"{language}-{x}.npy")
            for x in ENCODERS[language]
        ),
    ]
    joint = np.hstack([unit(unit(table) - unit(table[:COMMON]).mean(0)) for table in teachers])
    variances, axes = np.linalg.eigh(joint[:COMMON].T @ joint[:COMMON])
    vectors = unit(joint @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** WHITENING)
    save(words, vectors, language, "vectors.npz")


def align(languages, keep):
    """Join each language's vectors to a multilingual encoder's, and rotate all into one space."""
    from wordfreq import top_n_list

    pivot = None
    for language in languages:
        words = [word for word in top_n_list(language, 80_000) if word.isalpha() and 1 < len(word) < 24][
            :WORDS
        ]
        teacher = unit(encoded(words, DEFAULT_ENCODER, keep / f"{language}-aligned.npy").astype(np.float32))
        teacher = unit(teacher - teacher[:COMMON].mean(0))
        joint = np.hstack([shipped_vectors(language).of(words), whitened(teacher, *MULTILINGUAL)])
        vectors = whitened(joint, *ALIGNED)
        pivot = pivot or (teacher, vectors)
        # Orthogonal Procrustes, with the encoder's mutual nearest neighbours as the dictionary.
        cosines = teacher[:DICTIONARY] @ pivot[0][:DICTIONARY].T
        nearest = cosines.argmax(1)
        mutual = np.flatnonzero(cosines.argmax(0)[nearest] == np.arange(DICTIONARY))
        left, _, right = np.linalg.svd(vectors[mutual].T @ pivot[1][nearest[mutual]])
        save(words, vectors @ (left @ right), language, ALIGNED_FILE)


def whitened(rows, dimensions, power):
    """The rows on their principal axes, each divided by its variance to this power."""
    rows = rows - rows[:COMMON].mean(0)
    variances, axes = np.linalg.eigh(rows[:COMMON].T @ rows[:COMMON])
    return unit(rows @ (axes[:, -dimensions:] / variances[-dimensions:] ** power))


def save(words, vectors, language, name):
    stems = [STEM + analyser_for(language).stem(word) for word in words]
    keys, rows = index_spellings(
        [*map(str.lower, words), *map(fold, words), *stems], [*range(len(words))] * 3
    )
    path = profile(language).folder / name
    np.savez(path, keys=keys, rows=rows.astype(np.uint16), codes=quantise(vectors))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="+", choices=SPACY)
    parser.add_argument(
        "--keep", type=Path, default=Path("build/teachers"), help="folder for the encoders' output"
    )
    parser.add_argument("--aligned", action="store_true")
    arguments = parser.parse_args()
    arguments.keep.mkdir(parents=True, exist_ok=True)
    if arguments.aligned:
        align(arguments.languages, arguments.keep)
    else:
        for code in arguments.languages:
            distil(code, arguments.keep)
