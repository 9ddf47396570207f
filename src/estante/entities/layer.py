"""The entities of a collection's documents as a stored layer, and of any texts."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np

from estante.collection import Layer
from estante.collection.arrays import from_numpy, from_strings
from estante.collection.layers import Batch
from estante.collection.table import LayerTable
from estante.entities import rules
from estante.entities.boundaries import split_at_boundaries
from estante.entities.guidelines import Guidelines, countries_as_places, made_plain
from estante.entities.model_file import fingerprint, load_tagger, shipped_tagger
from estante.entities.tokens import passages
from estante.errors import EstanteError
from estante.formats.entities import Entity, EntityLabel
from estante.language.mixture import by_language, model_version, shard_variants
from estante.language.models import Language
from estante.language.names import spacy_entities

#: Raised whenever the same tagger would give other rows.
VERSION = 4
_NAMES = {"harem": "entities", "plain": "plain-entities"}
_STRINGS = ("text", "category", "type", "gender", "number", "value")


def entity_layer(
    language: Language, model: str | PathLike[str] | None = None, guidelines: Guidelines = "plain"
) -> Layer:
    """Columns `doc`, `start`, `end`, `text`, `category`, `type`, `gender`, `number` and `value`, in order.

    Gender is ``M``, ``F`` or ``?`` and number ``S``, ``P`` or ``?``; a value that was not given is empty.
    Each set of `guidelines` has its own layer. So has a user's `model`, which marks names as it was taught.
    """
    path = None if model is None else Path(model).resolve()
    ours = _tagger_file(language, path)
    variants, lacking = shard_variants(language, _tagger_version)
    computes = {
        x.code: partial(_compute, x, path, guidelines) for x in language.each() if x.code not in lacking
    }
    return Layer(
        name=_NAMES[guidelines] if path is None else "own-entities",
        version=f"{VERSION}.{rules.VERSION}-{fingerprint(ours) if ours else language.model_name()}",
        compute=partial(by_language, computes, language),
        doing="entities.finding",
        cost=5 if ours else 15,
        variants=variants,
    )


def find_entities(
    language: Language,
    texts: Sequence[str],
    model: str | PathLike[str] | None = None,
    guidelines: Guidelines = "plain",
) -> list[list[Entity]]:
    """Each text's names: by the user's tagger, else by Estante's own for the language, else by spaCy's."""
    if language.others:
        codes = language.codes(texts)
        own = {
            x.code: [t for t, code in zip(texts, codes, strict=True) if code == x.code]
            for x in language.each()
        }
        names_in = {
            x.code: iter(find_entities(x, own[x.code], None, guidelines))
            for x in language.each()
            if own[x.code]
        }
        return [next(names_in[code]) for code in codes]
    plain, ours = guidelines == "plain" and not model, _tagger_file(language, model)
    found = load_tagger(ours).tag(texts, plain=plain) if ours else _by_spacy(language, texts)
    if not plain:
        return found
    names = [made_plain(own, language.code) for own in found]
    if not ours:
        names = [countries_as_places(own, language.code) for own in names]
    return [rules.with_rules(text, own, language.code) for text, own in zip(texts, names, strict=True)]


def _by_spacy(language: Language, texts: Sequence[str]) -> list[list[Entity]]:
    parts = [(owner, *passage) for owner, text in enumerate(texts) for passage in passages(text)]
    found: list[list[Entity]] = [[] for _ in texts]
    tagged = spacy_entities(language, [passage for _, _, passage in parts])
    for (owner, offset, passage), spans in zip(parts, tagged, strict=True):
        names = split_at_boundaries(passage, spans, language.code)
        found[owner] += [replace(name, start=name.start + offset, end=name.end + offset) for name in names]
    return found


def entities_in(table: LayerTable) -> list[Entity]:
    """The layer's rows as entities."""
    rows = zip(*(table[name].to_pylist() for name in ("start", "end", *_STRINGS)), strict=True)
    return [
        Entity(
            start,
            end,
            text,
            (EntityLabel(category, kind or None),),
            gender or None,
            number or None,
            None,
            value or None,
        )
        for start, end, text, category, kind, gender, number, value in rows
    ]


def _tagger_version(language: Language) -> str:
    ours = _tagger_file(language, None)
    return fingerprint(ours) if ours else model_version(language)


def _tagger_file(language: Language, model: str | PathLike[str] | None) -> str | PathLike[str] | None:
    """None stands for the spaCy model's tagger."""
    ours = model or shipped_tagger(language)
    if not ours and language.profile.spacy_model is None:
        raise EstanteError("entities.no-tagger-for", language=language.profile.name)
    return ours


def _compute(language: Language, model: Path | None, guidelines: Guidelines, batch: Batch) -> LayerTable:
    found = find_entities(language, batch.texts, model, guidelines)
    entities = [entity for own in found for entity in own]
    columns = {"doc": from_numpy(np.repeat(np.array(batch.keys, np.int64), [len(own) for own in found]))}
    for name in ("start", "end"):
        columns[name] = from_numpy(np.array([getattr(entity, name) for entity in entities], np.int32))
    for name in _STRINGS:
        columns[name] = from_strings([getattr(entity, name) or "" for entity in entities])
    return LayerTable(columns)
