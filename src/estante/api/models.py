"""Getting the language models before they are needed."""

from pathlib import Path

from estante.language.models import Language
from estante.text.vectors import spacy_vectors


def fetch_language(language: str) -> Path:
    """Make the spaCy model of ``pt`` or ``en`` ready for use without a network, and return its folder."""
    spacy_vectors(Language(language))
    return Language(language).model()
