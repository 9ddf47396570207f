"""Rebuild the word vectors that ship with Estante: `python tools/distil_vectors.py pt en`.

Needs the extra [neural] and `wordfreq`, and about five CPU minutes. No document and no label is used.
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
from estante.text.vectors import STEM, index_spellings, quantise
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

        model = SentenceTransformer(f"sentence-transformers/{encoder}", device="cpu").to(torch.bfloat16)
        np.save(kept, model.encode(words, batch_size=256, convert_to_tensor=True).float().numpy())
    return np.load(kept)


def distil(language, keep):
    words, static = spacy_words(language)
    teachers = [
        static,
        *(encoded(words, name, keep / f"{language}-{name}.npy") for name in ENCODERS[language]),
    ]
    joint = np.hstack([unit(unit(table) - unit(table[:COMMON]).mean(0)) for table in teachers])
    variances, axes = np.linalg.eigh(joint[:COMMON].T @ joint[:COMMON])
    vectors = unit(joint @ axes[:, -DIMENSIONS:] / variances[-DIMENSIONS:] ** WHITENING)

    stems = [STEM + analyser_for(language).stem(word) for word in words]
    keys, rows = index_spellings(
        [*map(str.lower, words), *map(fold, words), *stems], [*range(len(words))] * 3
    )
    path = profile(language).folder / "vectors.npz"
    np.savez(path, keys=keys, rows=rows.astype(np.uint16), codes=quantise(vectors))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="+", choices=SPACY)
    parser.add_argument(
        "--keep", type=Path, default=Path("build/teachers"), help="folder for the encoders' output"
    )
    arguments = parser.parse_args()
    arguments.keep.mkdir(parents=True, exist_ok=True)
    for code in arguments.languages:
        distil(code, arguments.keep)
