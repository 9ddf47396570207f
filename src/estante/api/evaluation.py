"""Scoring a file of labels against gold labels."""

from collections.abc import Mapping

from estante.errors import InputError
from estante.evaluation import labels as measures
from estante.evaluation.label_report import report_labels as report_labels
from estante.evaluation.labels import LabelEvaluation, compare_labellings
from estante.formats import limits
from estante.formats.tables import CATEGORY_NAMES, FILE_NAMES, ID_NAMES, read_labels, read_rows
from estante.formats.text import StrPath, typed_key
from estante.messages import Message
from estante.progress import inform, log, warn


def evaluate_labels(
    labels: StrPath, gold: StrPath, *, against: StrPath | None = None, iterations: int = 9999, seed: int = 0
) -> LabelEvaluation:
    """Score `labels` on the documents that have a category in `gold`, and test it `against` a rival.

    Each is a table with the columns ``id`` and ``category``; `iterations` and `seed` are those of the test.
    Category names match whatever their case and accents, and come back as the gold spells them.
    """
    spellings: dict[str, str] = {}
    every = _read(gold, spellings)
    wanted = {name: category for name, category in every.items() if category}
    if not wanted:
        raise InputError(gold, "evaluation.no-gold")
    if len(wanted) < len(every):
        warn("evaluation.blank-gold", path=gold, count=len(every) - len(wanted))
    truth, given = list(wanted.values()), _answers(labels, wanted, spellings)
    rival = None if against is None else _answers(against, wanted, spellings)
    return LabelEvaluation(
        len(truth),
        given.count(None),
        measures.accuracy(truth, given),
        measures.macro_f1(truth, given),
        _calibration(labels, wanted, given),
        measures.category_scores(truth, given),
        measures.confusion(truth, given),
        None if rival is None else compare_labellings(truth, given, rival, iterations, seed),
    )


def _read(path: StrPath, spellings: dict[str, str]) -> dict[str, str]:
    labels = read_labels(path)
    names = dict.fromkeys(labels.values())
    if len(names) > limits.CATEGORIES + 1:
        raise InputError(path, "evaluation.many-categories", most=limits.CATEGORIES)
    spelt = {name: spellings.setdefault(typed_key(name), name) for name in names}
    return {document: spelt[name] for document, name in labels.items()}


def _answers(path: StrPath, wanted: Mapping[str, str], spellings: dict[str, str]) -> list[str | None]:
    labels = _read(path, spellings)
    lacking = [name for name in wanted if name not in labels]
    if len(lacking) == len(wanted):
        if not labels:
            raise InputError(path, "evaluation.no-rows", wanted=lacking[0])
        raise InputError(path, "evaluation.other-ids", wanted=lacking[0], found=next(iter(labels)))
    if lacking:
        warn("evaluation.lacking", path=path, count=len(lacking), example=lacking[0])
    if extra := len(labels) - len(wanted) + len(lacking):
        inform("evaluation.unscored", path=path, count=extra)
    answers = [labels.get(name) or None for name in wanted]
    if strange := sorted(set(filter(None, answers)) - set(wanted.values())):
        warn("evaluation.strange-categories", path=path, names=strange[:10])
    return answers


def _calibration(path: StrPath, wanted: Mapping[str, str], given: list[str | None]) -> float | None:
    """Over the documents that have both a category and a confidence."""
    optional = {"id": (*ID_NAMES, *FILE_NAMES), "confidence": ("confiança",)}
    right = {name: answer == wanted[name] for name, answer in zip(wanted, given, strict=True) if answer}
    confidences = {}
    for row in read_rows(path, {"category": (*CATEGORY_NAMES, "gold")}, optional):
        if row["id"] in right and row["confidence"]:
            confidence = _share(row["confidence"])
            if confidence is None:
                problem = Message("evaluation.bad-confidence", written=row["confidence"][:20])
                log.warning(InputError(row.source, problem, row.line).message)
                return None
            confidences[row["id"]] = confidence
    correct = [right[name] for name in confidences]
    return measures.expected_calibration_error(list(confidences.values()), correct) if correct else None


def _share(written: str) -> float | None:
    """Read 0.85, 0,85 or 85%."""
    try:
        value = float(written.removesuffix("%").replace(",", ".")) / (100 if written.endswith("%") else 1)
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None
