"""The stored layer of links and trees."""

from functools import partial
from itertools import groupby

import pyarrow as pa

from estante.collection.layers import Batch, Layer
from estante.discourse.lexicon import lexicon_for
from estante.discourse.rules import load_rules
from estante.discourse.structure import Structure, to_table
from estante.discourse.tree import interpret
from estante.language.mixture import by_language
from estante.language.models import Language
from estante.language.tokens import token_layer

#: Raised whenever the same tokens would give other links or another tree.
VERSION = 8


def discourse_layer(language: Language, rules: str = "full", names: Layer | None = None) -> Layer:
    """One row for each document, which `structure.structures` reads.

    `names` is a layer with the columns doc, start, end and category (HAREM's). It tells where names end,
    and which are people.
    """
    load_rules(rules)
    tokens = token_layer(language)
    inputs = rules, tokens.name, None if names is None else names.name
    computes = {code: partial(_compute, code, *inputs) for code in (language.code, *language.others)}
    return Layer(
        f"discourse-{rules}" if names is None else f"discourse-{rules}-{names.name}",
        f"{VERSION}-{language.code}",
        partial(by_language, computes, language),
        doing="discourse.resolving",
        cost=1.5,
        needs=(tokens,) if names is None else (tokens, names),
    )


def _compute(language: str, rules: str, tokens: str, names: str | None, batch: Batch) -> pa.Table:
    from estante.discourse.finding import find_mentions
    from estante.discourse.finding.words import sentences

    lexicon, rule_set = lexicon_for(language), load_rules(rules)
    texts = dict(zip(batch.keys, batch.texts, strict=True))
    found = dict.fromkeys(batch.keys, Structure.of(*interpret([], rule_set(lexicon))))
    every_sentence = sentences(batch.tables[tokens], batch.tables[names] if names else None)
    for key, document in groupby(every_sentence, lambda words: words[0].doc):
        mentions, tree = interpret(find_mentions(document, texts[key], lexicon), rule_set(lexicon))
        found[key] = Structure.of(mentions, tree)
    return to_table(batch.keys, list(found.values()))
