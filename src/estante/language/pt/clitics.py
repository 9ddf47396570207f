"""Taking a Portuguese verb apart from the pronouns that are hyphenated to it, by spelling alone."""

import re
from typing import NamedTuple

_PRONOUN = r"(?:se|me|te|lhes?|[nv]os|(?:[lnmt]|lh|[nv]o-l)?[oa]s?)"
_FUTURE = r"(?:ei|ás|á|emos|eis|ão|ias?|íamos|íeis|iam)"
_HOSTED = re.compile(
    rf"((?:[^\W\d]{{2,}}-)??[^\W\d]+)((?:-{_PRONOUN}){{1,2}})(?:-({_FUTURE}))?", re.IGNORECASE
)
_FUSED = re.compile(r"(m|t|lh)([oa]s?)")
#: Before "lo" a verb loses its last consonant, which is "r" except in these.
_SHORTENED = {"fê": "fez", "fá": "faz", "fi": "fiz", "di": "diz", "trá": "traz", "qui": "quis", "pu": "pus",
              "pô": "pôr", "ei": "eis"}  # fmt: skip
_FUTURE_STEMS = {"dir": "dizer", "far": "fazer", "trar": "trazer", "por": "pôr"}
_PLAIN = str.maketrans("áêíô", "aeio")


class Clitic(NamedTuple):
    """A pronoun as it would stand alone, and its characters in the written word."""

    pronoun: str
    start: int
    end: int


class Hosted(NamedTuple):
    """A verb as it would be written without its pronouns."""

    verb: str
    #: The characters before the first pronoun's hyphen.
    length: int
    clitics: tuple[Clitic, ...]
    #: The infinitive, where the spelling shows it.
    lemma: str | None


def hosted(word: str) -> Hosted | None:
    """``fazê-lo`` gives ``fazer`` and ``o``; ``dar-se-á`` gives ``dará`` and ``se``; other words None."""
    match = _HOSTED.fullmatch(word)
    if not match or not (match[2].islower() or word.isupper()):
        return None
    host, ending = match[1].lower(), (match[3] or "").lower()
    written = match[2].lower().split("-")[1:]
    if len(written) == 2 and written[0] not in ("se", "me", "te", "lhe", "no", "vo", "nos", "vos"):
        return None
    verb = _restored(host, written[0], bool(ending))
    if ending and not verb.endswith("r"):
        return None
    lemma = _FUTURE_STEMS.get(verb, verb) if ending else verb if verb != host and verb.endswith("r") else None
    clitics: list[Clitic] = []
    start = match.end(1) + 1
    for place, pronoun in enumerate(written):
        end = start + len(pronoun)
        if fused := _FUSED.fullmatch(pronoun):
            middle = start + len(fused[1])
            clitics += [Clitic(f"{fused[1]}e", start, middle), Clitic(fused[2], middle, end)]
        else:
            clitics.append(Clitic(_alone(pronoun, last=place == len(written) - 1), start, end))
        start = end + 1
    return Hosted(verb + ending, match.end(1), tuple(clitics), lemma)


def _restored(host: str, pronoun: str, future: bool) -> str:
    if host.endswith("mo") and pronoun.startswith(("l", "no")):
        return f"{host}s"
    if not pronoun.startswith(("lo", "la")):
        return host
    if host in _SHORTENED and not future:
        return _SHORTENED[host]
    return host[:-1] + host[-1].translate(_PLAIN) + ("r" if host[-1] in "áêíôi" else "s")


def _alone(pronoun: str, last: bool) -> str:
    """The ambiguous "nos" of "viram-nos" is taken for the first person."""
    if not last and pronoun in ("no", "vo"):
        return f"{pronoun}s"
    return pronoun[1:] if re.fullmatch("l[oa]s?|nas?|no", pronoun) else pronoun
