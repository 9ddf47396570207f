"""Mending the Portuguese model's lemmas where they are clearly wrong."""

import re
from collections.abc import Sequence
from math import inf

from estante.language.parsing.pipeline import Pipeline
from estante.language.parsing.rows import Tag, cased, feature
from estante.language.parsing.splitting import Rank
from estante.language.profile import profile

_INFINITIVE = re.compile(r"\S*(?:[aeio]r|ôr)")


def mended(tags: Sequence[Tag], pipeline: Pipeline) -> list[Tag]:
    """Ask again, in lower case, about the capitalised words that the model left as they were."""
    phrases = {tag: phrase for tag in tags if (phrase := _phrase(tag))}
    answers = dict(zip(phrases, pipeline.last_words(list(phrases.values())), strict=True))
    asked = (tag._replace(lemma=answers[tag].lemma) if tag in answers else tag for tag in tags)
    return [cased(_plausible(tag, pipeline.rank)) for tag in asked]


def infinitive(form: str, guess: str, rank: Rank) -> str:
    """The model's guess if it is a known infinitive, else the commonest one that the form could have."""
    if _INFINITIVE.fullmatch(guess) and rank(guess) < inf:
        return guess
    candidates = [
        form.removesuffix(ending) + replacement
        for ending, *replacements in (entry.split(">") for entry in profile("pt").word_list("conjugation"))
        if form.endswith(ending)
        for replacement in replacements
    ]
    best = min(candidates, key=rank, default=guess)
    return best if rank(best) < inf else guess


def _plausible(tag: Tag, rank: Rank) -> Tag:
    form = tag.form.lower()
    if tag.pos in ("VERB", "AUX"):
        return tag._replace(lemma=infinitive(form, tag.lemma.lower(), rank))
    acronym = tag.pos == "PROPN" and tag.form.isupper() and rank(tag.form) <= rank(form)
    if acronym or " " in tag.lemma:
        return tag._replace(lemma=tag.form)
    return tag._replace(lemma=_noun(tag, rank)) if tag.pos == "NOUN" else tag


def _noun(tag: Tag, rank: Rank) -> str:
    """Mend a noun that was given a verb's lemma ("ameaça"), or left in a regular plural ("termos")."""
    form, plural = tag.form.lower(), feature(tag.feats, "Number") == "Plur"
    singular = next(filter(form.startswith, profile("pt").singulars(form)), form) if plural else form
    verbal = tag.lemma.endswith("r") and not form.endswith(("r", "res", "ra", "ras"))
    regular = singular.endswith(tuple("aeo"))
    unchanged = tag.lemma.lower() == form and regular and rank(singular) < 3 * rank(form)
    return singular if verbal or unchanged else tag.lemma


def _phrase(tag: Tag) -> str | None:
    if tag.lemma == tag.lemma.lower():
        return None
    form = tag.form.lower()
    feminine, plural = feature(tag.feats, "Gender") == "Fem", feature(tag.feats, "Number") == "Plur"
    article = ("a" if feminine else "o") + "s" * plural
    if tag.pos == "NOUN" and plural:
        return f"{article} {form}"
    if tag.pos == "ADJ" and (feminine or plural):
        return f"{article} {'coisa' if feminine else 'caso'}{'s' * plural} {form}"
    return f"não {form}" if tag.pos in ("VERB", "AUX") else None
