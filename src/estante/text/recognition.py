"""Which language a collection is in, told from its function words or else from its vocabulary."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from estante.collection import Collection
from estante.errors import EstanteError
from estante.language.models import Language
from estante.language.profile import FOREIGN_WORDS, LANGUAGES, profile, read_sections
from estante.messages import Message
from estante.progress import warn
from estante.text.words import split

SAMPLE_TEXTS = 300
SAMPLE_CHARACTERS = 1_000
#: Running text is a third function words. With fewer than this share, a long sample is in no known language.
LEAST_SHARE = 0.02
LONG_SAMPLE = 80
#: Fewer function words than this, as in a few titles, do not tell languages apart: "as", "no", "a".
FEW_MARKERS = 5
#: The share of such words that a language must have, and the place by frequency of one that it lacks.
KNOWN_SHARE = 0.7
UNKNOWN_RANK = 10**6


def language_for(collection: Collection) -> Language:
    """The language that the user gave the collection, else that of its texts."""
    database = collection.database
    code = database.setting("language")
    if code is None:
        # Recognised again as the collection doubles, so that the first document does not settle it for good.
        code, size = database.setting("recognised", [None, 0])
        if (count := len(collection.documents)) == 0:
            raise EstanteError("text.empty-collection", path=collection.path)
        if code is None or (size < SAMPLE_TEXTS and count >= 2 * size):
            code = recognise(collection.documents.sample(SAMPLE_TEXTS, SAMPLE_CHARACTERS))
            database.set("recognised", [code, count])
    return Language(code, language_model_of(collection))


def other_language(collection: Collection, expected: str) -> str | None:
    """The name of the collection's language, if it is surely not the one expected."""
    code = collection.database.setting("language")
    if code is None:
        texts = collection.documents.sample(SAMPLE_TEXTS, SAMPLE_CHARACTERS)
        code = recognise(texts) if len(" ".join(texts).split()) >= LONG_SAMPLE else expected
    return None if code == expected else profile(code).name


def language_model_of(collection: Collection) -> Path | None:
    """The folder of the spaCy model that the user named for the collection."""
    folder = collection.database.setting("language_model")
    return None if folder is None else Path(folder)


def recognise(texts: Iterable[str]) -> str:
    """The code of the language that most of the texts are in; an error names any other language."""
    votes: Counter[str] = Counter()
    sample: list[str] = []
    known, lettered = 0, None
    for text in texts:
        words = split(text[:SAMPLE_CHARACTERS])
        hits = {name: sum(word in markers for word in words) for name, markers in _markers().items()}
        best = max(hits, key=hits.__getitem__)
        if hits[best]:
            votes[best] += 1
        sample += words
        known += hits[best]
        lettered = lettered or _by_letters(text)
    ours = {"languages": [profile(code).name for code in LANGUAGES], "codes": "|".join(LANGUAGES)}
    if not sample:
        raise EstanteError("text.no-words")
    few_markers = known < max(FEW_MARKERS, LEAST_SHARE * len(sample))
    if few_markers and set(votes) <= set(LANGUAGES) and (code := _by_vocabulary(sample)):
        return code
    if len(sample) >= LONG_SAMPLE and known < LEAST_SHARE * len(sample) and not lettered:
        raise EstanteError("text.unknown-language", **ours)
    if not votes:
        if lettered:
            return lettered
        raise EstanteError("text.too-little", **ours)
    code = min(votes, key=lambda name: (-votes[name], name not in LANGUAGES, name))
    if code not in LANGUAGES:
        raise EstanteError("text.foreign", found=Message(f"language.name.{code}"), **ours)
    if (others := 1 - votes[code] / votes.total()) > 0.2 and votes.total() >= 20:
        warn("text.mixed-languages", share=others, language=profile(code).name)
    return code


def _by_letters(text: str) -> str | None:
    letters = set(text.lower())
    return next((code for code in LANGUAGES if not letters.isdisjoint(profile(code).own_letters)), None)


def _by_vocabulary(words: list[str]) -> str | None:
    """The language in which the words are commoner, by Zipf's law, if it has most of them."""
    import numpy as np

    from estante.text.vectors import shipped_vectors

    spelt = [word for word in words if word.isalpha()]
    ranks = {code: shipped_vectors(code).rows(spelt) for code in LANGUAGES}
    code = min(ranks, key=lambda code: np.log1p(np.where(ranks[code] < 0, UNKNOWN_RANK, ranks[code])).sum())
    return code if np.count_nonzero(ranks[code] >= 0) > KNOWN_SHARE * len(spelt) else None


@cache
def _markers() -> dict[str, frozenset[str]]:
    """Each language's function words. Ours come first, and so win a tie."""
    foreign = {code: frozenset(words) for code, words in read_sections(FOREIGN_WORDS).items()}
    ours = {code: profile(code).stop_words for code in LANGUAGES}
    return ours | foreign | ours
