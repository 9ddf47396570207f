"""From what was typed to a tree. Every string is a query: what is not an operator is text.

query  = (["AND"] ["NOT"] clause)*
clause = near ("OR" near)*
near   = part ("NEAR/n" part)*
part   = ["+" | "-"] (word | word"*" | '"' words '"' ["~"n] | "(" query ")")
"""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import NamedTuple

from estante.errors import EstanteError
from estante.language.characters import UNSEEN
from estante.language.profile import LANGUAGES, phrases_of_all_languages, profile
from estante.text.words import has_words

#: The most brackets within one another, and the most words and phrases in a query that has operators.
MAX_DEPTH, MAX_TERMS = 20, 1_000
#: The distance of a NEAR that gives none, and the greatest.
USUAL_DISTANCE, MAX_DISTANCE = 10, 1_000

_QUOTES = '"“”„«»'
# The patterns are compiled when first used, which a plain query spares.
# A sign is an operator only at the start of a word, and a quotation mark only when it has a pair.
_PIECE = rf"""(?x) (?:(?<![^\s(])(?P<sign>[+-])(?![+-]))?
    (?: ["“”„«](?P<quoted>[^{_QUOTES}]*+)["“”»](?:~(?P<slop>[0-9]{{1,9}}))?
      | (?P<open>\() | (?P<close>\)) | (?P<word>[{_QUOTES}]?[^\s(){_QUOTES}]+) )"""
_DISTANCE = r"([^\W\d]+)(?:/?([0-9]{1,9}))?"
#: What word processors and other keyboards give for a minus and for quotation marks.
_MINUSES, _EN_DASH, _DOUBLE, _SINGLE = "\u2010\u2011\u2212", "\u2013", "\u2033\uff02", "'\u2018\u2019"
_LOOKALIKES = str.maketrans(dict.fromkeys(_MINUSES, "-") | dict.fromkeys(_DOUBLE, '"'))
#: Single quotation marks around whole words; any other is an apostrophe.
_SINGLY_QUOTED = rf"(?<![^\s(+-])[{_SINGLE}]{{1,2}}(\w(?:[^{_SINGLE}]|\b[{_SINGLE}]\b)*+)[{_SINGLE}]{{1,2}}"
#: One star after a letter or a digit: "**bold**" is text.
_PREFIX = r"[^*]*[^\W_][\u0300-\u036f]*\*[.,;:!?]?"


@dataclass(frozen=True, slots=True)
class Term:
    """A word, or words in a row."""

    text: str
    quoted: bool = False


@dataclass(frozen=True, slots=True)
class Either:
    options: "tuple[Node, ...]"


@dataclass(frozen=True, slots=True)
class Near:
    """Each operand at most its distance from the one before it, on either side. A neighbour is 1 away."""

    operands: "tuple[Node, ...]"
    distances: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Group:
    """A document has all the `required`, none of the `excluded`, and, if none is required, one `optional`."""

    optional: "tuple[Node, ...]" = ()
    required: "tuple[Node, ...]" = ()
    excluded: "tuple[Node, ...]" = ()
    #: The optional and the required, as they were typed.
    wanted: "tuple[Node, ...]" = ()


Node = Term | Either | Near | Group


def has_star(word: str) -> bool:
    return "*" in word and re.fullmatch(_PREFIX, word) is not None


@cache
def operator_words() -> dict[str, str]:
    """The operator, ``or``, ``near``, ``and`` or ``not``, that a word in capitals is in any language."""
    kinds = ("or", "near", "and", "not")
    return {word: kind for kind in kinds for word in phrases_of_all_languages("operators", kind)}


@cache
def _operator_sign() -> re.Pattern[str]:
    opening = f"[{_SINGLE}{_MINUSES}{_EN_DASH}+-]"
    words = "|".join(operator_words())
    return re.compile(rf"[{_QUOTES}{_DOUBLE}*]|(?<!\w){opening}|\b(?:{words})(?![^\W\d])|/[0-9]|\u0303")


def may_have_operators(text: str) -> bool:
    """A quick test that most queries fail."""
    return _operator_sign().search(text) is not None


def parse(text: str) -> Group:
    """The tree of a query. A bracket that is left open closes at the end, and a stray one is ignored."""
    return _Parser(_as_typed(text)).group(0)


def _as_typed(text: str) -> str:
    """A query that was pasted, with the keyboard's signs."""
    text = unicodedata.normalize("NFC", UNSEEN.sub("", text)).translate(_LOOKALIKES)
    if _EN_DASH in text and not re.search(rf"\S{_EN_DASH}(?!\w)", text):  # which closes an aside
        text = re.sub(rf"(?<!\w){_EN_DASH}(?=(\w*))", lambda x: x[0] if _is_stop(x[1]) else "-", text)
    return text if re.search(f"[{_QUOTES}]", text) else re.sub(_SINGLY_QUOTED, r'"\1"', text)


def _is_stop(word: str) -> bool:
    return any(word in profile(code).stop_words for code in LANGUAGES)


def terms(node: Node, *, excluded: bool = False) -> Iterator[Term]:
    """The words and phrases that a node asks for or, if `excluded`, those that it shuts out."""
    match node:
        case Term() if not excluded:
            yield node
        case Either(children) | Near(children):
            for child in children:
                yield from terms(child, excluded=excluded)
        case Group():
            for child in node.wanted:
                yield from terms(child, excluded=excluded)
            for child in node.excluded:
                yield from terms(child, excluded=not excluded)


def wanted_text(node: Node) -> str:
    """Those that it asks for, between spaces."""
    return " ".join(term.text for term in terms(node))


class _Piece(NamedTuple):
    #: ``term``, ``(``, ``)`` or one of the `operator_words`' kinds.
    kind: str
    sign: str = ""
    node: Node | None = None
    distance: int = USUAL_DISTANCE


def _distance(typed: str | None) -> int:
    if not 1 <= (distance := int(typed or USUAL_DISTANCE)) <= MAX_DISTANCE:
        raise EstanteError("query.bad-distance", distance=distance, most=MAX_DISTANCE)
    return distance


def _pieces(text: str) -> Iterator[_Piece]:
    for found in re.finditer(_PIECE, text):
        sign, word, quoted = found["sign"] or "", found["word"], found["quoted"]
        if found["open"] or found["close"]:
            yield _Piece(found["open"] or found["close"], sign)
        elif quoted is not None:
            words = [Term(each, True) for each in quoted.split() if has_words(each)]
            if found["slop"] and int(found["slop"]) and len(words) > 1:
                yield _Piece("term", sign, Near(tuple(words), (_distance(found["slop"]),) * (len(words) - 1)))
            elif words:
                yield _Piece("term", sign, Term(" ".join(quoted.split()), True))
        elif has_words(word):
            named = None if sign else re.fullmatch(_DISTANCE, word)
            kind = operator_words().get(named[1].upper() if named[2] else word) if named else None
            if named and kind and (kind == "near" or not named[2]):
                yield _Piece(kind, node=Term(word), distance=_distance(named[2]))
            else:
                yield _Piece("term", sign, Term(word))


def _bare(piece: _Piece) -> str:
    """The word of a piece that has no sign and no quotation marks."""
    return piece.node.text if isinstance(piece.node, Term) and not (piece.sign or piece.node.quoted) else ""


def _has_connective(pieces: list[_Piece]) -> bool:
    """Whether an AND or a NOT is meant as an operator.

    They are words in "RECURSO NÃO PROVIDO", "diga NÃO às drogas" and "Caiu. E agora?", but not "PT E PSDB".
    """
    edged = [_Piece("("), *pieces, _Piece(")")]
    running = any(a.kind == b.kind == "term" and _bare(a) and _bare(b) for a, b in pairwise(pieces))
    for before, piece, after in zip(edged, pieces, edged[2:], strict=False):
        if piece.kind not in ("and", "not") or after.kind not in ("term", "(", "not"):
            continue
        words = [_bare(x) for x in (before, after) if x.kind in ("term", ")")]
        shouted = bool(words) and all(map(str.isupper, words))
        prose = any(map(_is_stop, words)) or _bare(before).endswith((".", "!", "?", ":"))
        if piece.kind == "and":
            prose |= before.kind not in ("term", ")") or (shouted and running)
        else:
            prose |= (shouted and (running or before.kind != "and")) or (before.kind == "(" and running)
        if not prose:
            return True
    return False


class _Parser:
    """Recursive descent. With an OR, AND or NOT the query is Boolean: words side by side are all required."""

    def __init__(self, text: str) -> None:
        pieces = list(_pieces(text))
        kinds = ["(", *(piece.kind for piece in pieces), ")"]
        for at, piece in enumerate(pieces):
            between = kinds[at] in ("term", ")") and kinds[at + 2] in ("term", "(", "not")
            if piece.kind in ("or", "near") and not between:
                pieces[at], kinds[at + 1] = piece._replace(kind="term"), "term"
        self._boolean = "or" in kinds or _has_connective(pieces)
        self._pieces = [_Piece("end"), *reversed(list(self._connected(pieces)))]

    def _connected(self, pieces: list[_Piece]) -> Iterator[_Piece]:
        """A Boolean query's AND says nothing new, and its NOT is a minus. In any other they are words."""
        negated = False
        for piece in pieces:
            if piece.kind not in ("and", "not"):
                yield piece._replace(sign="-") if negated else piece
            elif not self._boolean:
                yield piece._replace(kind="term")
            negated = self._boolean and piece.kind == "not"

    def group(self, depth: int) -> Group:
        if depth > MAX_DEPTH:
            raise EstanteError("query.too-deep", most=MAX_DEPTH)
        clauses: list[tuple[str, Node]] = []
        while (kind := self._pieces[-1].kind) != "end":
            if kind in ("term", "("):
                sign, node = self._clause(depth)
                if isinstance(node, Group) and not sign:  # brackets that group nothing
                    clauses += [("+" * (x in node.required), x) for x in node.wanted]
                    clauses += [("-", x) for x in node.excluded]
                elif node != Group():
                    clauses.append((sign, node))
            elif self._pieces.pop().kind == ")" and depth:
                break
        bare = [not sign and isinstance(x, Term) and not x.quoted for sign, x in clauses]
        kept = [
            (x, plain and not self._boolean)
            for (sign, x), plain in zip(clauses, bare, strict=True)
            if sign != "-"
        ]
        return Group(
            tuple(node for node, optional in kept if optional),
            tuple(node for node, optional in kept if not optional),
            tuple(node for sign, node in clauses if sign == "-"),
            tuple(node for node, _ in kept),
        )

    def _clause(self, depth: int) -> tuple[str, Node]:
        options = [self._near(depth)]
        while self._joined_by("or"):
            options.append(self._near(depth))
        if len(options) == 1:
            return options[0]
        return "+", Either(tuple(Group(excluded=(x,)) if sign == "-" else x for sign, x in options))

    def _near(self, depth: int) -> tuple[str, Node]:
        (sign, first), operands, distances = self._part(depth), [], []
        while joint := self._joined_by("near"):
            other_sign, operand = self._part(depth)
            if other_sign == "-":
                raise EstanteError("query.bad-near")
            operands.append(operand)
            distances.append(joint.distance)
        return sign, Near((first, *operands), tuple(distances)) if operands else first

    def _part(self, depth: int) -> tuple[str, Node]:
        piece = self._pieces.pop()
        return piece.sign, piece.node or self.group(depth + 1)

    def _joined_by(self, kind: str) -> _Piece | None:
        """The next piece, taken, if it is this operator and has an operand."""
        if self._pieces[-1].kind == kind and self._pieces[-2].kind in ("term", "("):
            return self._pieces.pop()
        return None
