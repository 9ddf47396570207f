"""Rebuild the word vectors that ship with Estante: `python tools/distil_vectors.py pt en`.

Needs the extra [neural] and `wordfreq`, and about five CPU minutes. No document and no label is used.
See src/estante/language/distilled_data/README.md for the teachers and their licences.
"""

import argparse
import json
from pathlib import Path

import msgpack
import numpy as np
from spacy.strings import get_string_id

from estante.language import distilled
from estante.language.download import fetch_model
from estante.language.models import cache_folder
from estante.language.vectors import unit
from estante.language.words import fold, stems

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
    rows = msgpack.unpackb((model / "vocab/key2row").read_bytes(), strict_map_key=False)
    if language == "pt":  # this model lists its words by frequency; the English one does not
        spelling = {get_string_id(w): w for w in json.loads((model / "vocab/strings.json").read_bytes())}
        listed = [(spelling[key], row) for key, row in rows.items() if key in spelling]
    else:
        from wordfreq import top_n_list

        cased = (
            (w, get_string_id(v)) for w in top_n_list("en", 2 * WORDS) for v in (w, w.title(), w.upper())
        )
        listed = [(word, rows[key]) for word, key in cased if key in rows]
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

    rows = {}
    marked = [distilled.STEM + stem for stem in stems(words, language)]
    for spellings in (map(str.lower, words), map(fold, words), marked):
        for row, key in enumerate(distilled.keys(spellings).tolist()):
            rows.setdefault(key, row)
    keys = sorted(rows)
    np.savez(
        distilled.FOLDER / f"{language}.npz",
        keys=np.array(keys, np.uint32),
        rows=np.array([rows[key] for key in keys], np.uint16),
        codes=distilled.pack(vectors),
    )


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
