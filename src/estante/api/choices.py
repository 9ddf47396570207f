"""The names that a shell offers for each choice. A registry is imported only when it is asked for."""

from collections.abc import Iterable


def languages() -> Iterable[str]:
    """The languages of documents."""
    from estante.language.profile import LANGUAGES

    return LANGUAGES


def sorting_methods() -> Iterable[str]:
    from estante.categorize.options import METHODS

    return METHODS


def skos_suffixes() -> Iterable[str]:
    """How the name of a file of categories ends, if it is read as SKOS."""
    from estante.formats.kinds import RDF_SUFFIXES

    return RDF_SUFFIXES


def discourse_rules() -> Iterable[str]:
    from estante.discourse.resolvers import RULES

    return RULES


def discourse_formats() -> Iterable[str]:
    from estante.discourse.writers import WRITERS

    return WRITERS


def thesaurus_methods() -> Iterable[str]:
    from estante.thesaurus.methods import METHODS

    return METHODS


def thesaurus_formats() -> Iterable[str]:
    from estante.thesaurus.exports import EXPORTERS

    return EXPORTERS


def thesaurus_relations() -> Iterable[str]:
    from estante.thesaurus.model import RELATIONS

    return RELATIONS


def default_base_uri() -> str:
    """What SKOS identifiers start with, unless the user says."""
    from estante.thesaurus.exports import BASE_URI

    return BASE_URI
