"""Which variants are one name, decided with the whole collection in view."""

from collections.abc import Mapping, Sequence

from estante.entities.name_lists import NameLists
from estante.entities.names.context import DEFINED, INITIALS
from estante.entities.names.forms import KeyStatistics, Variant
from estante.entities.names.full_names import FullNames
from estante.entities.names.keys import VALUED, has_words_of
from estante.entities.names.short_forms import ShortForms
from estante.entities.names.span_cuts import span_cuts
from estante.entities.names.spellings import canonical_spellings
from estante.text.words import WORD, fold


def group(variants: Sequence[Variant], lists: NameLists) -> list[tuple[str, str]]:
    """For each variant, the key of the name that it is listed under, and the writing to show for it."""
    forms = KeyStatistics(variants)
    cuts, same = span_cuts(forms, lists), canonical_spellings(forms, lists)
    for key, kept in cuts.items():
        same[key] = same.get(part := " ".join(key.split()[kept]), part)
    canonical = [_canonical(variant, same, cuts) for variant in variants]
    forms = KeyStatistics(canonical)
    full = FullNames(forms, lists)
    short, roots = ShortForms(forms, full, lists), dict[Variant, str]()
    for key, uses in forms.variants.items():
        if forms.kinds[key] not in VALUED:
            found = map(full.root_of, uses) if " " in key else short.roots(key)
            roots.update((use, root) for use, root in zip(uses, found, strict=True) if root != key)
    return [(roots.get(variant, variant.key), variant.written) for variant in canonical]


def _canonical(variant: Variant, same: Mapping[str, str], cuts: Mapping[str, slice]) -> Variant:
    """A variant under its usual spelling, tied to the usual spellings of fuller names."""
    if variant.key not in same and not any(tie[1:] in same for tie in variant.context.split("|")):
        return variant
    key, written = same.get(variant.key, variant.key), variant.written
    defined = [same.get(full, full) for full in variant.ties(DEFINED)]
    if defined and key not in defined and fold(key) != fold(variant.key):
        key = variant.key  # "MS" is a state, but not where it follows "Ministério da Saúde"
    if variant.key in cuts and (words := list(WORD.finditer(written))[cuts[variant.key]]):
        written = written[words[0].start() : words[-1].end()]
    ties = set()
    for tie in filter(None, variant.context.split("|")):
        full = same.get(tie[1:], tie[1:])
        # What was cut from a span explains nothing: "Alves" is not short for the Lula who followed him.
        lost = tie[1:] in cuts and not has_words_of(full.split(), fold(variant.key).split())
        chance = tie[0] == INITIALS and fold(key) != fold(variant.key)
        if len(full) > len(key) and " " in full and not lost and not chance:
            ties.add(tie[0] + full)
    return variant._replace(key=key, written=written, context="|".join(sorted(ties)))
