"""English."""

from estante.language.profile import Grammar, Profile

PROFILE = Profile(
    code="en",
    spacy_model="en_core_web_md",
    ranked_vocabulary=False,
    to_universal="estante.language.en.universal:universal",
    tagger=None,
    stem=lambda word, snowball: snowball(word),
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
