"""Getting the language models before they are needed."""

from pathlib import Path

from estante.language.models import Language
from estante.language.vectors import vectors_for


def fetch_language(language: str) -> Path:
    """Make the spaCy model of ``pt`` or ``en`` ready for use without a network, and return its folder."""
    vectors_for(Language(language))
    return Language(language).model()
