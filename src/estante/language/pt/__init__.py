"""Portuguese."""

import re
from functools import cache

from estante.language.profile import Grammar, Profile, Stemmer, plural_endings

# "Português", "portuguesa" and "portugueses"; "hipótese" and "hipóteses".
_AFTER_ES = re.compile("(?<=...es)[aeo]s?$")


def _stem(word: str, snowball: Stemmer) -> str:
    mended = word
    for endings, replacements in _respellings():
        if mended.endswith(endings, 2):
            ending = next(ending for ending in endings if mended.endswith(ending, 2))
            mended = mended.removesuffix(ending) + replacements[ending]
    if "es" in mended:
        mended = _AFTER_ES.sub("", mended)
    # Snowball spares a word's first three letters, but up to the second vowel if it starts with one, and so
    # keeps "anos" from "ano" and "usou" from "usar". A consonant put in front has all words treated alike.
    stem = snowball(f"x{mended}")[1:] if mended[:1] in "aeiou" else snowball(mended)
    if stem == word and len(word) > 3 and word[-1] == "s" and word[-2] not in "is":  # "dias", "gols"
        return _stem(word[:-1], snowball)
    return stem


@cache
def _respellings() -> list[tuple[tuple[str, ...], dict[str, str]]]:
    """The plurals that Snowball keeps apart from their singulars, then the suffixes; longest first."""
    suffixes = dict(entry.split(">") for entry in PROFILE.word_list("suffixes"))
    plurals = dict(plural_endings("pt", "changed"))
    return [(tuple(sorted(table, key=len, reverse=True)), table) for table in (plurals, suffixes)]


PROFILE = Profile(
    code="pt",
    spacy_model="pt_core_news_md",
    ranked_vocabulary=True,
    to_universal="estante.language.pt.universal:universal",
    tagger="portuguese.tagger",
    stem=_stem,
    grammar=Grammar(
        gendered_nouns=True,
        drops_subjects=True,
        articles_before_names=True,
        capitalised_offices=False,
        mend_parses=True,
    ),
    own_letters="ãõçáéíóúâêô",
    section_word="parágrafo",
    thesaurus_word="Tesauro",
)
