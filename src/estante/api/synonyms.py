"""Synonyms for the words of the user's categories."""

from collections.abc import Mapping, Sequence
from functools import cache
from os import PathLike

from estante.api.thesaurus import stored_thesaurus
from estante.categorize.categories import Category
from estante.categorize.suggesting import vector_neighbours
from estante.collection import Collection
from estante.text.analyser import analyser_for
from estante.text.recognition import language_for
from estante.thesaurus.edits.model import LINK, NO_LINK
from estante.thesaurus.edits.store import EditLog
from estante.thesaurus.judging.decisions import decide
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
    rejected = {frozenset(map(key, pair)) for pair in rejected_pairs(collection)}
    synonyms = {}
    for word in words:
        found = dict.fromkeys(other for source in sources for other in source.get(word, ()))
        if kept := [other for other in found if {key(word), key(other)} not in rejected]:
            synonyms[word] = kept
    return synonyms or None


def rejected_pairs(collection: Collection) -> set[tuple[str, str]]:
    """The pairs that most of their judges rejected or that someone unlinked, by keys and again by labels.

    It needs no thesaurus, so that it also holds for synonyms from a file or from word vectors.
    """
    key = cache(analyser_for(language_for(collection).code).term_key)
    votes = Judgements(collection.database).votes()
    decisions = decide(votes, lambda _, label: key(label))
    dropped = {frozenset(pair): decision.tally.rejects for pair, decision in decisions.items()}
    named = [(x.term, x.related, x.term_label, x.related_label) for x in votes]
    for revision in EditLog(collection.database).revisions():
        for edit in (x for x in revision.edits if x.aspect == LINK and not revision.undone):
            dropped[frozenset((key(edit.term_label), key(edit.other_label)))] = edit.value == NO_LINK
            named.append((edit.term, edit.other, edit.term_label, edit.other_label))
    rejected = (names for names in named if dropped.get(frozenset(map(key, names[2:]))))
    return {pair for term, related, *labels in rejected for pair in ((term, related), (labels[0], labels[1]))}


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
