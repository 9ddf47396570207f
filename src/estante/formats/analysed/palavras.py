"""What PALAVRAS's three forms share: its tags (Bick 2000, appendix), put as Universal Dependencies."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from estante.errors import InputError
from estante.formats.analysed.assembly import NewDocument, SurfaceToken, UdSentence, UdWord
from estante.formats.analysed.links import TaggedWord, universal_links

#: Words in one sentence.
LONGEST = 2_000

_POS = {
    "N": "NOUN", "PROP": "PROPN", "PERS": "PRON", "SPEC": "PRON", "INDP": "PRON", "DET": "DET", "ART": "DET",
    "ADJ": "ADJ", "ADV": "ADV", "V": "VERB", "NUM": "NUM", "PRP": "ADP", "KS": "SCONJ", "KC": "CCONJ",
    "IN": "INTJ", "INTJ": "INTJ", "PU": "PUNCT", "EC": "X",
}  # fmt: skip
_FEATURES = {
    "M": "Gender=Masc", "F": "Gender=Fem", "S": "Number=Sing", "P": "Number=Plur",
    "1S": "Number=Sing|Person=1", "2S": "Number=Sing|Person=2", "3S": "Number=Sing|Person=3",
    "1P": "Number=Plur|Person=1", "2P": "Number=Plur|Person=2", "3P": "Number=Plur|Person=3",
    "1/3S": "Number=Sing", "0/1/3S": "Number=Sing", "3S/P": "Person=3",
    "NOM": "Case=Nom", "ACC": "Case=Acc", "DAT": "Case=Dat",
    "PR": "Tense=Pres", "IMPF": "Tense=Imp", "PS": "Tense=Past", "PS/MQP": "Tense=Past", "MQP": "Tense=Pqp",
    "FUT": "Tense=Fut", "COND": "Mood=Cnd", "IND": "Mood=Ind", "SUBJ": "Mood=Sub", "IMP": "Mood=Imp",
    "VFIN": "VerbForm=Fin", "INF": "VerbForm=Inf", "GER": "VerbForm=Ger", "PCP": "VerbForm=Part",
    "<artd>": "Definite=Def|PronType=Art", "<arti>": "Definite=Ind|PronType=Art", "<dem>": "PronType=Dem",
    "<rel>": "PronType=Rel", "<interr>": "PronType=Int", "<poss>": "PronType=Prs", "PERS": "PronType=Prs",
    "<refl>": "Reflex=Yes", "<card>": "NumType=Card",
}  # fmt: skip
_TAG = re.compile(r"<[^\s<>]+(?: [^<>]*)?>|\S+")
_DOCUMENT = re.compile(
    r"""<(?:ext|doc|text)\b(?:[^>]*?\s(?:id|n)=(?:"([^"]*)"|([^\s>]+)))?|<docno>([^<]*)""", re.I
)
_JOINT = re.compile(r"(?<=\S)[=_](?=\S)")
_FUSING = {"de": "d", "em": "n", "por": "pel", "a": "a"}
_WITH = {"mim": "comigo", "ti": "contigo", "si": "consigo", "nós": "conosco", "vós": "convosco"}
_CLOSING, _OPENING = ".,;:!?)]»”…%", "([«“"


@dataclass(frozen=True, slots=True)
class PalavrasWord:
    """A word as a reader found it."""

    form: str
    lemma: str
    #: Its class, inflection and secondary tags, in any order.
    tags: str
    function: str
    #: The index of its head in the sentence, its own for a root; None where the file does not say.
    head: int | None = None


def new_document(line: str) -> NewDocument | None:
    """The document that a line of markup opens, if it opens one."""
    opening = _DOCUMENT.match(line)
    return opening and NewDocument(next((id.strip() for id in opening.groups() if id), None))


def check_length(words: int, source: str, line: int | None) -> None:
    if words > LONGEST:
        raise InputError(source, "formats.palavras.long-sentence", line, limit=LONGEST)


def word_class(tags: Sequence[str]) -> str | None:
    """The UD part of speech for the first tag that names a class."""
    return next((_POS[tag] for tag in tags if tag in _POS), None)


def split_tags(tags: str) -> list[str]:
    """Tags one by one; ``<poss 3S>`` is the one tag ``<poss>``."""
    return [re.sub(" .*", ">", tag) for tag in _TAG.findall(tags)]


def sentence(readings: Sequence[PalavrasWord]) -> UdSentence:
    """The sentence in UD, with ``Rio=Douro`` as two words and ``em`` + ``este`` written ``neste``."""
    tags = [split_tags(reading.tags) for reading in readings]
    entries = [
        TaggedWord(reading.lemma, word_class(own) or "X", frozenset(own), reading.function, reading.head)
        for reading, own in zip(readings, tags, strict=True)
    ]
    links = universal_links(entries)
    pieces = [[piece for piece in _JOINT.split(reading.form) if piece] for reading in readings]
    first = list(accumulate(map(len, pieces), initial=0))
    tokens: list[UdWord] = []
    written: list[SurfaceToken] = []
    for index, (entry, (pos, dep, head), forms) in enumerate(zip(entries, links, pieces, strict=True)):
        lemmas = _JOINT.split(entry.lemma)
        lemmas = lemmas if len(lemmas) == len(forms) and all(lemmas) else forms
        for place, (form, lemma) in enumerate(zip(forms, lemmas, strict=True)):
            link = ("flat:name" if pos == "PROPN" else "fixed", first[index]) if place else (dep, first[head])
            bare = form.removesuffix("-") if pos in ("VERB", "AUX") and len(form) > 1 else form
            tokens.append(UdWord(bare, lemma, pos, _features(tags[index]), *link))
            _write(written, form, fused=not place and "<-sam>" in entry.tags)
    return UdSentence(tokens, written)


def _features(tags: Sequence[str]) -> str:
    pairs = dict(pair.split("=") for tag in tags if tag in _FEATURES for pair in _FEATURES[tag].split("|"))
    return "|".join(f"{name}={pairs[name]}" for name in sorted(pairs, key=str.lower))


def _write(written: list[SurfaceToken], form: str, fused: bool) -> None:
    before = written[-1] if written else None
    hyphenated = before and before.text.endswith("-") and before.text[0].isalpha() and form.isalpha()
    if before and (joined := before.text + form if hyphenated else fused and _contracted(before.text, form)):
        written[-1] = SurfaceToken(joined, before.size + 1)
        return
    if before and form[0] in _CLOSING and not form[-1].isalnum():
        written[-1] = before._replace(space_after=False)
    written.append(SurfaceToken(form, space_after=form not in _OPENING))


def _contracted(preposition: str, word: str) -> str | None:
    plain = preposition.lower()
    if plain == "com":
        joined = _WITH.get(word)
    elif plain == "a" and word.startswith("a"):
        joined = f"à{word[1:]}"
    else:
        joined = _FUSING[plain] + word if plain in _FUSING else None
    return joined and (joined.capitalize() if preposition[0].isupper() else joined)
