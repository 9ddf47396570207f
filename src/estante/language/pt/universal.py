"""Splitting contractions and clitics into the words of Universal Dependencies.

The model was trained on them whole, so it parses them whole, and the parts are linked by rule.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from estante.language.parsing.pipeline import Pipeline
from estante.language.parsing.rows import Rows, Tag, among, feature
from estante.language.profile import profile
from estante.language.pt import lemmas
from estante.language.pt.clitics import Hosted, hosted

#: Spellings of contractions that are other words when the model tags them so.
_HOMOGRAPHS = {
    "pelo": ("NOUN",), "pelos": ("NOUN",), "nos": ("PRON",), "consigo": ("VERB", "AUX"), "deste": ("VERB",),
    "desse": ("VERB", "AUX"), "pro": ("NOUN", "PROPN", "ADJ", "ADV", "X"),
}  # fmt: skip
_FUNCTIONS = ("case", "det", "mark", "fixed", "cc")
_ROLES = {"se": "expl", "lhe": "iobj", "lhes": "iobj"}


class _Part(NamedTuple):
    tag: Tag
    start: int
    #: None for the end of the written word.
    end: int | None
    #: Its link to the written word's main part; empty for that part itself.
    role: str = ""


def universal(rows: Rows, pipeline: Pipeline) -> Rows:
    """One row for each syntactic word, with mended lemmas."""
    rows = _with_homographs(rows)
    verbs = _verbs(rows.tags, pipeline)
    mended = lemmas.mended(rows.tags, pipeline)
    parts = [
        verbs.get(tag) or _contraction(tag) or (_Part(better, 0, None),)
        for tag, better in zip(rows.tags, mended, strict=True)
    ]
    return _expanded(rows, parts)


def _with_homographs(rows: Rows) -> Rows:
    """Settle by its neighbour or its link what the tagger gets wrong: "o pelo", and "gosto desta"."""
    articles = [word for word, (_, joined) in _contractions().items() if joined in ("o", "os", "um", "uns")]
    determiner = rows.where("pos", "DET") | rows.where("form", *articles)
    nominal = np.roll(determiner, 1) & ~rows.opens & (rows.dep != "case")
    for form, number in (("pelo", "Sing"), ("pelos", "Plur")):
        feats = f"Gender=Masc|Number={number}"
        rows = rows.retagged(nominal & rows.where("form", form), lemma="pelo", pos="NOUN", feats=feats)
    contracted = np.array([bool(_contraction(tag)) for tag in rows.tags])[rows.tag]
    functional = among(rows.dep, *_FUNCTIONS)
    article = np.array([tag.pos == "ADP" and _has_article(tag) for tag in rows.tags])[rows.tag]
    pronominal = contracted & ~functional & ~article & ~rows.where("form", "nos", "Nos", "NOS")
    homograph = rows.where("form", *_HOMOGRAPHS) & among(rows.dep, "case", "det")
    prepositional = (contracted & functional) | homograph
    return rows.retagged(prepositional, pos="ADP").retagged(pronominal, pos="PRON")


def _has_article(tag: Tag) -> bool:
    _, joined = _contractions().get(tag.form.lower(), ("", ""))
    return bool(joined) and feature(_words()[joined].feats, "PronType") == "Art"


def _contraction(tag: Tag) -> tuple[_Part, ...]:
    written = tag.form.lower()
    if written not in _contractions() or tag.pos in _HOMOGRAPHS.get(written, ()):
        return ()
    if tag.pos == "PROPN" and tag.lemma.isupper():
        return ()
    first, second = _contractions()[written]
    preposition = Tag(first.capitalize() if tag.form[0].isupper() else first, first, "ADP")
    word = _words()[second]
    # In "à" both words are the one letter.
    middle = len(written) - len(second) if written.endswith(second) else 3 if first == "com" else 0
    if word.pos == "DET" and tag.pos != "PRON":
        return _Part(preposition, 0, middle or 1), _Part(word, middle, None, "det")
    if word.pos == "DET":
        feats = word.feats.replace("Definite=Def|", "").replace("Definite=Ind|", "")
        kind = "=Dem" if word.lemma == "o" else "=Ind"
        word = word._replace(pos="PRON", feats=feats.replace("=Art", kind))
    return _Part(preposition, 0, middle or 1, "case"), _Part(word, middle, None)


def _verbs(tags: Sequence[Tag], pipeline: Pipeline) -> dict[Tag, tuple[_Part, ...]]:
    """The parts of each verb with clitics. The model is asked about the verb without them."""
    found = {tag: verb for tag in tags if "-" in tag.form and (verb := hosted(tag.form))}
    answers = pipeline.last_words([f"não se {verb.verb}" for verb in found.values()])
    return {
        tag: (_Part(_verb(tag, verb, answer, pipeline), 0, verb.length), *_pronouns(verb))
        for (tag, verb), answer in zip(found.items(), answers, strict=True)
        if {tag.pos, answer.pos} & {"VERB", "AUX"} and len(verb.verb) + verb.verb.count("é") > 1
    }


def _verb(whole: Tag, verb: Hosted, alone: Tag, pipeline: Pipeline) -> Tag:
    lemma = verb.lemma or lemmas.infinitive(verb.verb, alone.lemma.lower(), pipeline.rank)
    feats = alone.feats if alone.pos in ("VERB", "AUX") else whole.feats
    feats = "|".join(pair for pair in feats.split("|") if not pair.startswith(("Case", "PronType", "Gender")))
    form = verb.verb.capitalize() if whole.form[0].isupper() else verb.verb
    pos = "AUX" if whole.pos == "AUX" else "VERB"
    return Tag(form, lemma, pos, "VerbForm=Inf" if lemma == verb.verb else feats)


def _pronouns(verb: Hosted) -> list[_Part]:
    """Of two pronouns, the one before "o" is the indirect object."""
    parts = []
    for pronoun, start, end in verb.clitics:
        role = _ROLES.get(pronoun, "obj" if pronoun == verb.clitics[-1].pronoun else "iobj")
        parts.append(_Part(_words()[f"-{pronoun}"]._replace(form=pronoun), start, end, role))
    return parts


def _expanded(rows: Rows, parts: Sequence[Sequence[_Part]]) -> Rows:
    """Replace each word by its tag's parts. The main part inherits the word's links."""
    flat = [part for group in parts for part in group]
    sizes = np.array([len(group) for group in parts])
    main = np.array([[part.role for part in group].index("") for group in parts])
    counts = sizes[rows.tag]
    first = np.cumsum(counts) - counts
    word = np.repeat(np.arange(len(counts)), counts)
    place = np.arange(len(word)) - first[word]
    part = (np.cumsum(sizes) - sizes)[rows.tag[word]] + place
    role = np.array([each.role for each in flat], dtype=object)[part]
    minor, article = role != "", role == "det"

    # An article belongs to its preposition's noun, and a pronoun on an auxiliary to the main verb.
    phrase = np.where(rows.dep == "fixed", rows.head[rows.head], rows.head)
    is_functional, is_auxiliary = among(rows.dep, *_FUNCTIONS), among(rows.dep, "aux", "aux:pass", "cop")
    target = np.where(minor & ~is_auxiliary[word], word, rows.head[word])
    target = np.where(article & is_functional[word], phrase[word], target)
    dep = np.where(minor, role, rows.dep[word])
    dep[~minor & (dep == "det") & np.roll(article, -1)] = "case"
    # A pronoun that follows its preposition is neither a subject, an object nor an adverb.
    governed = np.roll(role == "case", 1) & np.array([each.tag.pos == "PRON" for each in flat])[part]
    dep[governed & among(dep, "nsubj", "obj", "advmod")] = "obl"
    dep[governed & (dep == "amod")] = "nmod"

    # A word with decomposed accents or a line break is longer in the text than in its form.
    start, end = rows.start[word], rows.end[word]
    exact = np.array([len(tag.form) for tag in rows.tags])[rows.tag[word]] == end - start
    starts, ends = np.array([(each.start, each.end or 0) for each in flat])[part].T
    return Rows(
        tags=[each.tag for each in flat],
        tag=part,
        doc=rows.doc[word],
        opens=rows.opens[word] & (place == 0),
        start=start + starts * exact,
        end=np.where(exact & (ends > 0), start + ends, end),
        dep=dep,
        head=(first + main[rows.tag])[target],
    )


@cache
def _contractions() -> dict[str, list[str]]:
    entries = (entry.split(">") for entry in profile("pt").word_list("contractions"))
    return {written: words.split("+") for written, words in entries}


@cache
def _words() -> dict[str, Tag]:
    return {tag.form: tag for tag in (Tag(*entry.split(">")) for entry in profile("pt").word_list("parts"))}
