"""Finding each gold document's counterpart in a run, and saying what was amiss."""

from bisect import bisect_right
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby, pairwise

from estante.errors import InputError
from estante.evaluation.harem.editions import Path
from estante.evaluation.harem.terms import squeeze
from estante.formats.entities import AnnotatedFile, AnnotatedText, Entity, EntityLabel
from estante.formats.entities.model import required_text
from estante.messages import Message, abridged

#: How far from its offsets, in characters, an entity is looked for when the gold has other text there.
_REACH = 200
#: What taggers trained on CoNLL or WikiNER call HAREM's categories.
_ALIASES = {"PER": "PESSOA", "PERSON": "PESSOA", "ORG": "ORGANIZACAO", "LOC": "LOCAL"}


def pair_documents(
    gold: AnnotatedFile, run: AnnotatedFile, known: Collection[Path]
) -> tuple[list[AnnotatedText], list[str]]:
    """A document of the run, with its text, for each of the gold; and warnings that count its faults."""
    faults: defaultdict[str, list[str]] = defaultdict(list)
    by_name = gold.named and run.named
    counterparts = _by_name(gold, run, faults) if by_name else _by_position(gold, run)
    paired = []
    for wanted, given in zip(gold.documents, counterparts, strict=True):
        text = required_text(wanted)
        if given.text is None:
            given = _anchored(given, text, faults)
        elif squeeze(given.text) != squeeze(text):
            faults["evaluation.fault.other-text"].append(wanted.id)
        paired.append(_tidied(given, known, faults))
    if run.repeated_ids:
        faults["evaluation.fault.repeated-entity-id"] += run.repeated_ids
    return paired, [_counted(fault, cases) for fault, cases in faults.items() if cases]


def _counted(code: str, cases: list[str]) -> Message:
    commonest = [x if isinstance(x, Message) else x[:40] for x, _ in Counter(cases).most_common(4)]
    return Message(code, count=len(cases), cases=abridged(commonest, 3))


def _by_name(gold: AnnotatedFile, run: AnnotatedFile, faults: dict[str, list[str]]) -> list[AnnotatedText]:
    waiting: defaultdict[str, deque[AnnotatedText]] = defaultdict(deque)
    for document in run.documents:
        waiting[document.id].append(document)
    paired = []
    for document in gold.documents:
        if not waiting[document.id]:
            faults["evaluation.fault.absent-document"].append(document.id)
            waiting[document.id].append(AnnotatedText(document.id, document.text))
        paired.append(waiting[document.id].popleft())
    names = {document.id for document in gold.documents}
    for name, left in waiting.items():
        fault = "evaluation.fault.repeated-document" if name in names else "evaluation.fault.extra-document"
        faults[fault] += [name] * len(left)
    return paired


def _by_position(gold: AnnotatedFile, run: AnnotatedFile) -> Sequence[AnnotatedText]:
    """Pair documents that have no ids: in order, or by laying the run's text over the gold's."""
    if len(gold.documents) == len(run.documents):
        return run.documents
    ours, theirs = ([squeeze(required_text(each)) for each in side.documents] for side in (gold, run))
    if "".join(ours) != "".join(theirs):
        source = gold.source if run.named else run.source
        raise InputError(source, "evaluation.no-ids", gold=len(ours), run=len(theirs))
    beginnings = list(accumulate(map(len, ours), initial=0))
    texts = map(required_text, gold.documents)
    offsets = [[at for at, letter in enumerate(text) if not letter.isspace()] for text in texts]
    found: list[list[Entity]] = [[] for _ in ours]
    for entity, first in _places(run):
        number = bisect_right(beginnings, first) - 1
        start = first - beginnings[number]
        letters = offsets[number][start : start + max(len(squeeze(entity.text)), 1)]
        found[number].append(replace(entity, start=letters[0], end=letters[-1] + 1))
    return [AnnotatedText(x.id, x.text, tuple(own)) for x, own in zip(gold.documents, found, strict=True)]


def _places(run: AnnotatedFile) -> Iterator[tuple[Entity, int]]:
    """Each entity, with the number of characters other than white space before it in the whole file."""
    seen = 0
    for document in run.documents:
        text, done = required_text(document), 0
        for entity in document.one_reading():
            seen, done = seen + len(squeeze(text[done : entity.start])), entity.start
            if text[entity.start : entity.end].strip():
                yield entity, seen
        seen += len(squeeze(text[done:]))


def _anchored(run: AnnotatedText, text: str, faults: dict[str, list[str]]) -> AnnotatedText:
    """Lay a run that gives offsets alone on the gold's text, which may be spaced a little otherwise."""
    entities, drift = [], 0
    for entity in sorted(run.every_entity(), key=lambda each: each.start):
        start, end = entity.start + drift, entity.end + drift
        spelt = entity.text.replace("\r\n", "\n") or text[start:end]
        if not spelt or end > len(text) or squeeze(text[start:end]) != squeeze(spelt):
            before = text.rfind(spelt, max(start - _REACH, 0), start + len(spelt))
            after = text.find(spelt, start, start + len(spelt) + _REACH)
            near = [at for at in (before, after) if at >= 0 and spelt]
            if not near:
                faults["evaluation.fault.unanchored"].append(run.id)
                entities.append(replace(entity, start=0, end=0))
                continue
            start = min(near, key=lambda at: abs(at - entity.start - drift))
            end = start + len(spelt)
            drift = end - entity.end
        if start != entity.start:
            faults["evaluation.fault.moved"].append(run.id)
        entities.append(replace(entity, start=start, end=end, text=text[start:end]))
    return AnnotatedText(run.id, text, tuple(sorted(entities, key=_span)))


def _tidied(run: AnnotatedText, known: Collection[Path], faults: dict[str, list[str]]) -> AnnotatedText:
    """Give categories the gold's names, and make one vague entity of several with the same span."""

    def renamed(label: EntityLabel) -> EntityLabel:
        if (label.category,) in known or not (ours := _ALIASES.get(label.category)):
            return label
        case = Message("evaluation.read-as", label=label.category, category=ours)
        faults["evaluation.fault.alias"].append(case)
        return replace(label, category=ours)

    entities = []
    for (start, end), group in groupby(run.entities, _span):
        same = list(group)
        for merged in [same] if start < end else [[entity] for entity in same]:
            faults["evaluation.fault.repeated-span"] += [run.id] * (len(merged) - 1)
            labels = tuple(dict.fromkeys(renamed(label) for entity in merged for label in entity.labels))
            entities.append(merged[0] if labels == merged[0].labels else replace(merged[0], labels=labels))
    overlapping = [run.id for first, second in pairwise(entities) if second.start < first.end]
    faults["evaluation.fault.overlap"] += overlapping
    tidy = replace(run, entities=tuple(entities))
    used = (label.path for entity in tidy.every_entity() for label in entity.labels)
    faults["evaluation.fault.unknown-label"] += ("/".join(path) for path in used if path not in known)
    return tidy


def _span(entity: Entity) -> tuple[int, int]:
    return entity.start, entity.end
