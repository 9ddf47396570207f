"""Who and what a text keeps talking about: its anaphors, chains and discourse tree."""

from collections.abc import Iterable, Iterator
from os import PathLike

from estante.collection import Collection, Layer
from estante.discourse.analysis import Discourse
from estante.discourse.layer import discourse_layer
from estante.discourse.modes import check_mode
from estante.discourse.structure import structures
from estante.discourse.writers import load_writer
from estante.discourse.writers.svg import tree_svg as tree_svg
from estante.formats.output import text_output
from estante.language.tokens import token_layer
from estante.text.recognition import language_for


def analyse_discourse(
    collection: Collection,
    *,
    rules: str = "learned",
    names: bool = False,
    ids: Iterable[str] | None = None,
    text_mode: int = 4,
) -> Iterator[Discourse]:
    """Stream the analysis of every document, or of those with these `ids`.

    `rules` is ``learned``, the mention ranker; ``neural``, the same with an encoder; or the rule sets
    ``full`` and ``thesis``. With `names`, the name tagger runs first and says who is a person.
    Links and trees are stored in the collection, and computed only for documents that lack them.
    `text_mode` is what `Discourse.rewritten` gives by default.
    """
    check_mode(text_mode)
    layers = stored_discourse(collection, rules, names=names), token_layer(language_for(collection))
    if ids is None:
        collection.layers.product(layers[0]).build()
        rows = collection.layers.by_document(*layers)
    else:
        chosen = [collection.documents[document_id] for document_id in ids]
        rows = ((each, [collection.layers.of_document(layer, each) for layer in layers]) for each in chosen)
    return (
        Discourse(document.id, document.text, next(structures(found)), tokens, text_mode)
        for document, (found, tokens) in rows
    )


def discourse_of(
    collection: Collection, document_id: str, *, rules: str = "learned", names: bool = False
) -> Discourse:
    """One document's analysis. No more than its shard is parsed for it."""
    return next(analyse_discourse(collection, rules=rules, names=names, ids=[document_id]))


def write_discourse(
    analyses: Iterable[Discourse], output: str | PathLike[str] | None = None, format: str = "text"
) -> None:
    """Write text, json, xml, svg, html, conll, conllu or rewritten, to a file or the standard output."""
    writer = load_writer(format)
    with text_output(output) as stream:
        writer(analyses, stream)


def stored_discourse(collection: Collection, rules: str = "learned", *, names: bool = False) -> Layer:
    """The collection's layer of links and trees: the one that every feature shares."""
    language = language_for(collection)
    if not names:
        return discourse_layer(language, rules)
    from estante.entities.layer import entity_layer

    return discourse_layer(language, rules, entity_layer(language))
