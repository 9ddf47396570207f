"""Scoring a file of labels against gold labels."""

from collections.abc import Mapping

from estante.errors import InputError
from estante.evaluation import labels as measures
from estante.evaluation.label_report import report_labels as report_labels
from estante.evaluation.labellings import LabelEvaluation, compare_labellings
from estante.formats import limits
from estante.formats.labels import CATEGORY_NAMES, FILE_NAMES, ID_NAMES, read_labels
from estante.formats.tables import read_rows
from estante.formats.text import StrPath, typed_key
from estante.progress import log


def evaluate_labels(
    labels: StrPath, gold: StrPath, *, against: StrPath | None = None, iterations: int = 9999, seed: int = 0
) -> LabelEvaluation:
    """Score `labels` on the documents that have a category in `gold`, and test it `against` a rival.

    Category names match whatever their case and accents, and come back as the gold spells them.
    """
    spellings: dict[str, str] = {}
    every = _read(gold, spellings)
    wanted = {name: category for name, category in every.items() if category}
    if not wanted:
        raise InputError(gold, "no document has a category. Fill in the column category.")
    if len(wanted) < len(every):
        log.warning("%s: rows with no category are left out (%d).", gold, len(every) - len(wanted))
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
        raise InputError(
            path, f"it has more than {limits.CATEGORIES:,} categories. Check the column category."
        )
    spelt = {name: spellings.setdefault(typed_key(name), name) for name in names}
    return {document: spelt[name] for document, name in labels.items()}


def _answers(path: StrPath, wanted: Mapping[str, str], spellings: dict[str, str]) -> list[str | None]:
    labels = _read(path, spellings)
    lacking = [name for name in wanted if name not in labels]
    if len(lacking) == len(wanted):
        found = f"Its ids are like {next(iter(labels))!r}" if labels else "It has no rows"
        raise InputError(
            path, f"it has none of the gold's ids, such as {lacking[0]!r}. {found}. Check both files."
        )
    if lacking:
        log.warning(
            "%s: gold documents that it lacks count as wrong (%d, such as %r).",
            path,
            len(lacking),
            lacking[0],
        )
    if extra := len(labels) - len(wanted) + len(lacking):
        log.info("%s: documents with no gold category are not scored (%d).", path, extra)
    answers = [labels.get(name) or None for name in wanted]
    if strange := sorted(set(filter(None, answers)) - set(wanted.values())):
        log.warning("%s: categories that the gold never uses: %s.", path, ", ".join(strange[:10]))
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
                problem = f"{row['confidence'][:20]!r} is not between 0 and 1, so calibration is left out."
                log.warning("%s", InputError(row.source, problem, row.line))
                return None
            confidences[row["id"]] = confidence
    if not confidences:
        return None
    return measures.expected_calibration_error(
        list(confidences.values()), [right[name] for name in confidences]
    )


def _share(written: str) -> float | None:
    """Read 0.85, 0,85 or 85%."""
    try:
        value = float(written.removesuffix("%").replace(",", ".")) / (100 if written.endswith("%") else 1)
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None
