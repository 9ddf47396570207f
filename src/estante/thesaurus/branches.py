"""Parts of a thesaurus as a scheme of categories."""

from collections.abc import Iterator, Sequence

from estante.collection.scheme import Category
from estante.thesaurus.model import TermEntry
from estante.thesaurus.reader import Thesaurus

#: The most words of a category, and the most categories that a field gives.
WORDS, FIELD_TERMS = 15, 30


def field_categories(thesaurus: Thesaurus) -> list[Category]:
    """Each field as a category, with its most typical terms as words."""
    words = {name: [x.label for x in terms if x.label != name] for name, terms in thesaurus.fields().items()}
    return [Category(_name(name), tuple(own[:WORDS])) for name, own in words.items()]


def branch_categories(thesaurus: Thesaurus, tops: Sequence[str], depth: int) -> list[Category]:
    """These terms as categories, with their narrower terms down to `depth` levels in all."""
    return list(_categories(thesaurus, tops, (), depth, set()))


def _categories(
    thesaurus: Thesaurus, labels: Sequence[str], parents: tuple[str, ...], depth: int, taken: set[str]
) -> Iterator[Category]:
    """A term is in one place only, and its synonyms are its words. So are the terms below a leaf."""
    entries = []
    for entry in map(thesaurus.entry, labels):
        if entry.term.label not in taken:
            taken |= {entry.term.label, *_synonyms(entry)}
            entries.append(entry)
    for entry in entries:
        name, below = _name(entry.term.label), [x for x in narrower(entry) if x not in taken]
        # An only child would take all of its parent's documents.
        divided = depth > 1 and len(below) > 1
        words = dict.fromkeys([*_synonyms(entry), *([] if divided else below)])
        yield Category(name, tuple(words)[:WORDS], parents, definition=" ".join(entry.definition.split()))
        if divided:
            yield from _categories(thesaurus, below, (*parents, name), depth - 1, taken)


def narrower(entry: TermEntry) -> list[str]:
    return [link.label for link in entry.links if link.stated == "narrower"]


def _synonyms(entry: TermEntry) -> list[str]:
    return [*entry.alternatives, *(link.label for link in entry.links if link.stated == "synonym")]


def _name(label: str) -> str:
    """A path's separator cannot be in a name."""
    return label.replace(">", "›")
