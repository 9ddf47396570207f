"""CoNLL-U with the `Entity` and `Bridge` attributes of CorefUD 1.0, as Udapi reads it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby
from typing import NamedTuple, TextIO
from unicodedata import normalize

from estante.discourse import mentions as m
from estante.discourse.analysis import Discourse
from estante.discourse.writers import one_line
from estante.progress import warn

#: The names that CorefUD's corpora give these relations. It has none for the others.
_BRIDGES = {m.MEMBER_OF: ":subset", m.PART_OF: ":part"}
#: What follows the pronoun in "dar-lhe-á", and belongs to no word's characters.
_ENDING = re.compile(r"-\w+")
_PARAGRAPH = re.compile(r"\n\s*\n|\f")


class _Word(NamedTuple):
    """A row of the token layer, after its own number."""

    row: int
    sentence: int
    start: int
    end: int
    form: str
    lemma: str
    pos: str
    feats: str
    dep: str
    head: int


class _Span(NamedTuple):
    """A mention, by places among its sentence's words and empty nodes."""

    first: int
    last: int
    head: int
    mention: int


def write_corefud(analyses: Iterable[Discourse], stream: TextIO) -> None:
    """Entities and sentences are numbered through the file, as their ids must be unique in it."""
    numbers = count(1)
    for place, analysis in enumerate(analyses, 1):
        if not len(analysis.tokens):
            warn("discourse.no-words", document=analysis.id)
            continue
        stream.write(f"# newdoc id = {_cell(analysis.id)}\n# global.Entity = eid-etype-head-other\n")
        document, end = _Annotation(analysis, numbers), 0
        columns = (analysis.tokens[name].to_pylist() for name in _Word._fields[1:])
        every = map(_Word._make, zip(count(), *columns, strict=False))
        for number, (_, group) in enumerate(groupby(every, lambda word: word.sentence), 1):
            words = list(group)
            if number == 1 or _PARAGRAPH.search(analysis.text, end, words[0].start):
                stream.write("# newpar\n")
            stream.write(f"# sent_id = d{place}-s{number}\n{_sentence(words, analysis.text, document)}\n")
            end = words[-1].end


class _Annotation:
    """The mentions that are written: those of chains, and the two ends of each bridge."""

    def __init__(self, analysis: Discourse, numbers: Iterator[int]) -> None:
        self._found = found = analysis.structure
        bridges: dict[tuple[int, int], int] = {}
        for mention, other in analysis.bridges():
            bridges.setdefault((found.chain[other], found.chain[mention]), mention)
        chains = {found.chain[chain[0]] for chain in analysis.chained()}.union(*bridges)
        self._ids = {chain: f"e{next(numbers)}" for chain in sorted(chains)}
        self._bridges = {
            mention: f"{self._ids[target]}<{self._ids[source]}"
            + _BRIDGES.get(m.RELATIONS[found.relation[mention]], "")
            for (target, source), mention in bridges.items()
        }
        self._headed = defaultdict(list)
        for mention, (chain, head) in enumerate(zip(found.chain, found.head, strict=True)):
            if chain in chains:
                self._headed[head].append(mention)

    def dropped(self, word: _Word) -> list[int]:
        """The mention of this verb's dropped subject, if it has one."""
        return [it for it in self._headed.get(word.row, ()) if self._found.kind[it] == m.ELLIPSIS]

    def attributes(self, places: dict[int, int], empty: dict[int, int]) -> dict[int, list[str]]:
        """Each node's MISC, given the places of a sentence's rows and of its dropped subjects."""
        opening, single, closing, bridges = (defaultdict[int, list[str]](list) for _ in range(4))
        for first, last, head, mention in self._spans(places, empty):
            entity, hundredths = self._ids[self._found.chain[mention]], self._found.confidence[mention]
            other = f"confidence:{hundredths / 100}," * (hundredths >= 0)
            bracket = f"({entity}--{head - first + 1}-{other}kind:{m.FORMS[self._found.form[mention]]}"
            if first == last:
                single[first].append(bracket + ")")
            else:
                opening[first].append(bracket)
                closing[last].insert(0, entity + ")")
            if mention in self._bridges:
                bridges[first].append(self._bridges[mention])
        misc = {}
        for at in {*opening, *single, *closing}:
            # "(e2e1)" could not be read, so where mentions cross, the one that ends comes first.
            chunks = closing[at] + opening[at] + single[at] if opening[at] else single[at] + closing[at]
            misc[at] = [f"Bridge={','.join(bridges[at])}"] * bool(bridges[at]) + [f"Entity={''.join(chunks)}"]
        return misc

    def _spans(self, places: dict[int, int], empty: dict[int, int]) -> list[_Span]:
        """In the order in which they open. A mention that the brackets cannot hold is cut to its head."""
        found, low, high = self._found, min(places), max(places)
        spans: dict[tuple[int, int], _Span] = {}
        of_entity: dict[int, list[_Span]] = defaultdict(list)
        for row, head in places.items():
            for mention in self._headed.get(row, ()):
                first, last = places[max(found.first[mention], low)], places[min(found.last[mention], high)]
                span, others = _Span(first, last, head, mention), of_entity[found.chain[mention]]
                if mention in empty:
                    span = _Span(empty[mention], empty[mention], empty[mention], mention)
                elif (first, last) in spans or any(_cross(span, other) for other in others):
                    span = _Span(head, head, head, mention)
                others.append(span)
                spans.setdefault((span.first, span.last), span)
        return sorted(spans.values(), key=lambda span: (span.first, -span.last))


def _cross(one: _Span, other: _Span) -> bool:
    one, other = sorted((one, other))
    return one.first < other.first <= one.last < other.last


def _sentence(words: Sequence[_Word], text: str, annotation: _Annotation) -> str:
    """Its text and its lines. A dropped subject is an empty node before its verb's token."""
    tokens, heads, base = _tokens(words, text), _heads(words), words[0].row
    places: dict[int, int] = {}
    empty: dict[int, int] = {}
    for token in tokens:
        for mention in (it for word in token for it in annotation.dropped(word)):
            empty[mention] = len(places) + len(empty)
        for word in token:
            places[word.row] = len(places) + len(empty)
    misc, lines, written = annotation.attributes(places, empty), [], []

    def add(*cells: object, more: Sequence[str]) -> None:
        lines.append("\t".join(map(str, (*cells, "|".join(more) or "_"))) + "\n")

    for token, following in zip(tokens, [*tokens[1:], None], strict=True):
        before, start, end = token[0].row - base, token[0].start, token[-1].end
        subjects = [(word, mention) for word in token for mention in annotation.dropped(word)]
        for number, (verb, mention) in enumerate(subjects, 1):
            head, dep = heads[verb.row - base]
            predicate = head if dep.startswith(("aux", "cop")) else verb.row - base + 1
            feats = "|".join(re.findall(r"\b(?:Number|Person)=\w+", verb.feats)) or "_"
            cells = "_", "_", "PRON", "_", feats, "_", "_", f"{predicate}:nsubj"
            add(f"{before}.{number}", *cells, more=misc[empty[mention]])
        if len(token) > 1 and (
            ending := _ENDING.match(text, end, following[0].start if following else len(text))
        ):
            end = ending.end()
        joined = following is not None and following[0].start <= end
        surface = ["SpaceAfter=No"] * joined + [f"TokenRange={start}:{end}"]
        form = _cell(token[0].form) if len(token) == 1 else _cell(text[start:end]).replace(" ", "")
        written.append(form + " " * (not joined))
        if len(token) > 1:
            add(f"{before + 1}-{before + len(token)}", form, *"_" * 7, more=surface)
            surface = []
        for word in token:
            head, dep = heads[word.row - base]
            cells = (
                _cell(word.form),
                _cell(word.lemma),
                _cell(word.pos),
                "_",
                _feats(word),
                str(head),
                dep,
                f"{head}:{dep}",
            )
            add(word.row - base + 1, *cells, more=misc.get(places[word.row], []) + surface)
    return f"# text = {''.join(written).rstrip()}\n{''.join(lines)}"


def _tokens(words: Sequence[_Word], text: str) -> list[list[_Word]]:
    """The words that are written as one: "do", "lê-lo", "don't"."""
    tokens: list[list[_Word]] = []
    for word in words:
        last = tokens[-1][-1] if tokens else None
        touches = last and not any(map(str.isspace, text[last.end : word.start]))
        if last and touches and all(any(map(str.isalpha, it.form)) for it in (last, word)):
            tokens[-1].append(word)
        else:
            tokens.append([word])
    return tokens


def _heads(words: Sequence[_Word]) -> list[tuple[int, str]]:
    """Each word's HEAD and DEPREL. A sentence has one root, from which any other hangs."""
    base, root, heads = words[0].row, 0, []
    for number, word in enumerate(words, 1):
        if word.head != word.row and 0 <= word.head - base < len(words):
            heads.append((word.head - base + 1, "dep" if word.dep == "root" else _cell(word.dep)))
        else:
            heads.append((root, "parataxis" if root else "root"))
            root = root or number
    return heads


def _feats(word: _Word) -> str:
    return _cell("|".join(sorted(word.feats.split("|"), key=str.lower)))


def _cell(text: str) -> str:
    return normalize("NFC", text if text.isalnum() else one_line(text)) or "_"
