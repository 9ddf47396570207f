"""The stored layer of links and trees."""

from functools import partial
from operator import is_

from estante.collection.layers import Batch, Layer
from estante.collection.table import LayerTable
from estante.discourse.lexicon import lexicon_for
from estante.discourse.resolvers import DEFAULT_RULES, RULES, check_rules, resolve
from estante.discourse.structure import Structure, to_table
from estante.discourse.tree import Tree
from estante.language.mixture import by_language
from estante.language.models import Language
from estante.language.tokens import token_layer

#: Raised whenever the same tokens would give other links or another tree.
VERSION = 11


def discourse_layer(language: Language, rules: str = DEFAULT_RULES, names: Layer | None = None) -> Layer:
    """One row for each document, which `structure.structures` reads.

    `names` is a layer with the columns doc, start, end and category (HAREM's). It tells where names end,
    and which are people.
    """
    check_rules(rules)
    tokens = token_layer(language)
    inputs = rules, tokens.name, None if names is None else names.name
    computes = {code: partial(_compute, code, *inputs) for code in (language.code, *language.others)}
    return Layer(
        f"discourse-{rules}" if names is None else f"discourse-{rules}-{names.name}",
        f"{VERSION}-{language.code}",
        partial(by_language, computes, language),
        doing="discourse.resolving",
        cost=RULES[rules],
        needs=(tokens,) if names is None else (tokens, names),
    )


def _compute(language: str, rules: str, tokens: str, names: str | None, batch: Batch) -> LayerTable:
    from estante.discourse.finding.words import documents

    texts = dict(zip(batch.keys, batch.texts, strict=True))
    parsed = documents(batch.tables[tokens], texts, batch.tables[names] if names else None)
    found = dict.fromkeys(batch.keys, Structure.of([], Tree(is_)))
    for key, interpretation in resolve(parsed, rules, lexicon_for(language)):
        found[key] = Structure.of(*interpretation)
    return to_table(batch.keys, list(found.values()))
