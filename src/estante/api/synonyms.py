"""Synonyms for the words of the user's categories."""

from collections.abc import Mapping, Sequence
from os import PathLike

from estante.api.thesaurus import stored_thesaurus
from estante.categorize.categories import Category
from estante.categorize.suggesting import vector_neighbours
from estante.collection import Collection
from estante.text.analyser import analyser_for
from estante.text.recognition import language_for
from estante.thesaurus.judging.store import Judgements

Synonyms = dict[str, list[str]]


def category_synonyms(
    collection: Collection,
    categories: Sequence[Category],
    texts: Sequence[str],
    file: str | PathLike[str] | None = None,
) -> Mapping[str, Sequence[str]] | None:
    """The synonyms of the categories' names and words, by each as it was typed; None if there are none.

    They come from `file` (TeP, MyThes or two columns). Without one they are the word vectors' neighbours
    among the words of `texts`, and the synonyms in the collection's thesaurus if one has been built.
    A pair that the collection's judges rejected is never among them.
    """
    language = language_for(collection).code
    words = list(dict.fromkeys(word for each in categories for word in (each.name, *each.words)))
    if file is None:
        sources = [_from_thesaurus(collection, words), vector_neighbours(texts, categories, language)]
    else:
        sources = [_from_file(file, words, language)]
    key = analyser_for(language).term_key
    rejected = {
        frozenset(map(key, terms))
        for pair in Judgements(collection.database).decided()
        if not pair.similar
        for terms in [(pair.term, pair.related), (pair.term_label, pair.related_label)]
    }
    synonyms = {}
    for word in words:
        found = dict.fromkeys(other for source in sources for other in source.get(word, ()))
        if kept := [other for other in found if {key(word), key(other)} not in rejected]:
            synonyms[word] = kept
    return synonyms or None


def _from_file(file: str | PathLike[str], words: Sequence[str], language: str) -> Synonyms:
    from estante.search.expansion import synonym_links
    from estante.thesaurus.synonym_files import read_synonyms

    links = synonym_links(read_synonyms(file), analyser_for(language))
    return {word: [link.term for link in links(word.lower())] for word in words}


def _from_thesaurus(collection: Collection, words: Sequence[str]) -> Synonyms:
    if (thesaurus := stored_thesaurus(collection)) is None:
        return {}
    with thesaurus:
        return {word: [link.label for link in thesaurus.synonyms(word)] for word in words}
