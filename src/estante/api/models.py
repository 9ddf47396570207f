"""Getting the language models before they are needed."""

from pathlib import Path

from estante.language.models import Language
from estante.text.vectors import spacy_vectors


def fetch_language(language: str) -> Path:
    """Make the spaCy model of a language, such as ``pt``, ready for use offline, and return its folder."""
    spacy_vectors(Language(language))
    return Language(language).model()
