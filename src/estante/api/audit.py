"""Auditing a sorting: a random sample, answered blind, that says how right it is and what the shares are."""

from collections import Counter
from dataclasses import dataclass, fields
from itertools import chain

import numpy as np

from estante.api.review import in_force
from estante.categorize.sorting import required_sorting
from estante.collection import Collection
from estante.collection.audits import Audits, Drawn
from estante.collection.categories import CategoryTree
from estante.errors import EstanteError
from estante.evaluation.audit import NONE, Audit, Audited, Population, audit_figures
from estante.evaluation.audit_report import audit_findings as audit_findings
from estante.evaluation.audit_report import audit_notes as audit_notes
from estante.evaluation.audit_report import report_audit as report_audit
from estante.evaluation.sampling import bands_of, priorities
from estante.progress import warn

MOST_SEED = 2**53


@dataclass(frozen=True, slots=True)
class AuditItem:
    """A drawn document. It does not say what the model chose."""

    id: str
    #: Names this version of its text, for `answer_audit`.
    version: int
    #: The number of its answer; None if it has none, or if that category was removed or divided.
    number: int | None = None
    #: The path that was answered; None for "none of these" and for `undecided`.
    category: str | None = None
    undecided: bool = False


def draw_audit(collection: Collection, size: int = 200, *, seed: int | None = None) -> list[AuditItem]:
    """Draw documents at random until the audit has `size`, and return its whole sample.

    Documents that have an example or a correction are not drawn; those added since the last draw now may be.
    Another `seed` than the audit's own begins a new audit, in which the earlier answers do not count.
    """
    required_sorting(collection)
    if size < 1 or not 0 <= (seed or 0) < MOST_SEED:
        raise EstanteError("audit.bad-draw", most=MOST_SEED)
    audits, tree = Audits(collection), collection.labels.scheme.tree()
    with collection.database.transaction():
        if audits.seed is None or seed not in (None, audits.seed):
            if answered := sum(each.number is not None for each in audits.sample()):
                warn("audit.begun-anew", n=answered, seed=audits.seed)
            audits.begin(seed or 0, {tree.paths[id_]: id_ for id_ in tree.in_force})
        if (lacking := size - len(audits.sample())) > 0:
            _frame_newcomers(audits, tree)
            audits.frame_known()
            audits.draw(lacking)
        if not (sample := audit_sample(collection)):
            raise EstanteError("audit.nothing-to-draw")
    return sample


def _frame_newcomers(audits: Audits, tree: CategoryTree) -> None:
    if not (rows := audits.unframed()):
        return
    ids, labels, confidences = zip(*rows, strict=True)
    plan, places = audits.plan or {}, {path: place for place, path in enumerate(tree.paths.values(), 1)}
    strata = np.array([places.get(tree.paths.get(label, NONE), 0) for label in labels])  # ids are random
    bands = bands_of(np.array(confidences))
    order = priorities(strata, bands, np.random.default_rng([plan["seed"], plan["waves"]]))
    order[order.argmin()] = 0  # a wave with no drawn document could not be spoken for
    audits.add_wave(zip(ids, bands.tolist(), labels, order.tolist(), strict=True))


def audit_sample(collection: Collection) -> list[AuditItem]:
    """The drawn documents, in the order in which to answer them: any first part is a random sample too."""
    tree, items = collection.labels.scheme.tree(), []
    for each in Audits(collection).sample():
        truth = _truth(each, tree)
        number = None if each.answer and not truth else each.number
        undecided = number is not None and not truth
        items.append(AuditItem(each.id, each.key, number, next(iter(truth), None) or None, undecided))
    return items


def audit_seed(collection: Collection) -> int | None:
    """The seed of the collection's audit, if it has one."""
    return Audits(collection).seed


def answer_audit(
    collection: Collection,
    document_id: str,
    category: int | str | None,
    *,
    undecided: bool = False,
    version: int | None = None,
) -> int:
    """Say a drawn document's category, by its id or path; None for none of them, or that you are `undecided`.

    Returns the answer's number. It changes no label and teaches nothing. With the `version` of an
    `AuditItem`, it is refused if the text has changed since.
    """
    audits = Audits(collection)
    with collection.database.transaction():
        if version not in (None, collection.documents[document_id].key):
            raise EstanteError("categories.text-changed", id=document_id)
        if all(each.id != document_id for each in audits.sample()):
            raise EstanteError("audit.not-drawn", id=document_id)
        answer = () if category is None else (in_force(collection, category),)
        return audits.answer(document_id, None if undecided else answer)


def undo_audit_answer(collection: Collection, number: int) -> bool:
    """Take back the audit answer of this number, and say whether it was still there."""
    return Audits(collection).undo(number)


def score_audit(collection: Collection, *, margin: float = 0.05, error_rate: float = 0.05) -> Audit:
    """The accuracy and the categories' true shares, from the audit's answers so far.

    It also says how many more answers a `margin` needs, and which labels are safe unread at an `error_rate`.
    """
    if (audit := last_audit(collection, margin=margin, error_rate=error_rate)) is None:
        raise EstanteError("audit.none-drawn" if audit_seed(collection) is None else "audit.no-answers")
    return audit


def last_audit(collection: Collection, *, margin: float = 0.05, error_rate: float = 0.05) -> Audit | None:
    """As `score_audit`, or None if there is no answer yet."""
    if not (0 < margin < 1 and 0 < error_rate < 1):
        raise EstanteError("audit.bad-share")
    audits = Audits(collection)
    with collection.database.snapshot():
        tree, drawn = collection.labels.scheme.tree(), audits.sample()
        if not (waves := {each.wave for each in drawn if _truth(each, tree)}):
            return None
        population, total = _population(audits, tree, waves), len(collection.documents)
        at_draw = set(map(tree.heir, (audits.plan or {})["categories"].values()))
    answered = [each for each in drawn if each.number is not None]
    reached = {each.wave: place for place, each in enumerate(drawn) if each.number is not None}
    paths = list(dict.fromkeys(tree.names[id_] for id_ in chain(tree.listed, tree.in_force)))
    sample = [_audited(each, tree) for each in answered if each.wave in waves]
    figures = audit_figures(paths, population, sample, margin, error_rate)
    return Audit(
        **{field.name: getattr(figures, field.name) for field in fields(figures)},
        margin=margin,
        error_rate=error_rate,
        drawn=len(drawn),
        unanswered=len(drawn) - len(answered),
        skipped=sum(x.number is None and at < reached.get(x.wave, 0) for at, x in enumerate(drawn)),
        stranded=sum(bool(each.answer) and not _truth(each, tree) for each in answered),
        taught=sum(each.taught for each in sample),
        uncovered=total - figures.documents,
        new_categories=tuple(tree.paths[id_] for id_ in tree.in_force if id_ not in at_draw),
    )


def _population(audits: Audits, tree: CategoryTree, waves: set[int]) -> Population:
    strata, known, taught = Counter[tuple[int, int, str]](), Counter[str](), 0
    for wave, band, label, count, teaching in audits.strata():
        if wave in waves:
            strata[wave, band, tree.paths.get(label, NONE)] += count
            taught += teaching
    for answer, count in audits.known(waves):
        if tree.holds(answer):
            known[tree.paths[answer[0]] if answer else NONE] += count
    return Population(strata, audits.confidences(waves), taught, known)


def _audited(drawn: Drawn, tree: CategoryTree) -> Audited:
    then, now = (tree.paths.get(id_, NONE) for id_ in (drawn.drawn_label, drawn.label))
    confidence = drawn.confidence if now else -1  # no label is not one to take unread
    return Audited(drawn.wave, drawn.band, then, now, confidence, _truth(drawn, tree), bool(drawn.taught))


def _truth(drawn: Drawn, tree: CategoryTree) -> tuple[str, ...]:
    """Nothing for a document that is unanswered, undecided, or in a category that is gone."""
    if drawn.answer is None or not tree.holds(drawn.answer):
        return ()
    return tuple(tree.paths[id_] for id_ in drawn.answer if id_ in tree.paths) or (NONE,)
