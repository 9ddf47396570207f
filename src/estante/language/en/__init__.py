"""English."""

import re

from estante.language.profile import Grammar, Profile, irregular_forms

_ENDING = re.compile("(?<=..)(?:i?e[sd]|y?ing|ys|yed|(?<!s)s|e|y)$")
_DOUBLED = re.compile(r"(.)\1$")


def _inflects(word: str, other: str) -> bool:
    """The two are alike without -s, -ed and -ing, and the changes of spelling that those bring."""
    bases = [irregular_forms("en").get(each, each) for each in (word, other)]
    return len({_DOUBLED.sub(r"\1", _ENDING.sub("", base)).rstrip("e") for base in bases}) == 1


PROFILE = Profile(
    code="en",
    spacy_model="en_core_web_md",
    ranked_vocabulary=False,
    to_universal="estante.language.en.universal:universal",
    tagger=None,
    stem=lambda word, snowball: snowball(word),
    inflects=_inflects,
    grammar=Grammar(
        gendered_nouns=False,
        drops_subjects=False,
        articles_before_names=False,
        capitalised_offices=True,
        mend_parses=False,
    ),
    own_letters="",
    section_word="section",
    thesaurus_word="Thesaurus",
)
