"""Scoring, comparing, describing and converting text with its names marked, as HAREM does."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from estante.errors import EstanteError
from estante.evaluation.harem.comparison import HaremComparison, Randomisation, compare_runs
from estante.evaluation.harem.comparison_report import comparison_report
from estante.evaluation.harem.description import HaremDescription, describe
from estante.evaluation.harem.description_report import description_report
from estante.evaluation.harem.editions import labels_used
from estante.evaluation.harem.pairing import pair_documents
from estante.evaluation.harem.score_report import score_report
from estante.evaluation.harem.scoring import Gold, HaremScore, Run, align_run, prepare_gold, score_run
from estante.formats.entities import AnnotatedFile, read_annotated, write_annotated
from estante.formats.entities.facts import Facts, read_facts, with_facts
from estante.formats.text import StrPath
from estante.progress import log, warn
from estante.reports.report import Report

__all__ = ["Randomisation", "compare_harem", "convert_harem", "describe_harem", "report_harem", "score_harem"]


def score_harem(
    gold: StrPath,
    run: StrPath,
    *,
    edition: int | None = None,
    scenario: str = "total",
    by: str | Iterable[str] = (),
    meta: StrPath | None = None,
) -> HaremScore:
    """Score a run on every measure that the two files allow.

    Both are HAREM markup, CoNLL columns or JSON Lines. The `edition` (2005, 2006 or 2008) is recognised when
    absent. A `scenario` such as ``PESSOA:LOCAL`` scores only those labels. `by` adds the scores of each
    ``category``, ``genre`` or ``variety``; the file `meta` may give the last two.
    """
    golden = prepare_gold(_described(gold, read_facts(meta) if meta else {}), edition, scenario)
    return score_run(golden, _aligned(golden, run), [by] if isinstance(by, str) else by)


def compare_harem(
    gold: StrPath,
    runs: Sequence[StrPath],
    settings: Randomisation | None = None,
    *,
    edition: int | None = None,
    scenario: str = "total",
) -> HaremComparison:
    """Rank two or more runs and test each pair by approximate randomisation.

    The files, `edition` and `scenario` are as in `score_harem`.
    """
    named = _named(runs)
    if len(named) < 2:
        raise EstanteError("evaluation.one-run")
    golden = prepare_gold(read_annotated(gold), edition, scenario)
    aligned = {name: _aligned(golden, path) for name, path in named.items()}
    return compare_runs(golden, aligned, settings or Randomisation())


def describe_harem(golds: StrPath | Sequence[StrPath], *, meta: StrPath | None = None) -> HaremDescription:
    """Count what golden collections hold, and what each two of them share; `meta` gives genres."""
    facts = read_facts(meta) if meta else {}
    return describe({name: _described(path, facts).documents for name, path in _named(golds).items()})


def convert_harem(
    source: StrPath, output: StrPath | None, format: str | None = None, *, texts: StrPath | None = None
) -> None:
    """Write annotated text in another format. A run that gives offsets alone takes its text from `texts`."""
    annotated = read_annotated(source)
    documents = annotated.documents
    if texts is not None:
        host = read_annotated(texts)
        if annotated.named and host.named:
            names = {document.id for document in documents}
            host = replace(host, documents=tuple(each for each in host.documents if each.id in names))
        paired, warnings = pair_documents(host, annotated, labels_used(annotated))
        if len(paired) < len(documents) and annotated.named:
            raise EstanteError("evaluation.texts-lack", texts=texts, source=source)
        documents = tuple(paired)
        for warning in warnings:
            warn("common.in-file", source=source, problem=warning)
    write_annotated(documents, output, format)


def report_harem(result: HaremScore | HaremComparison | HaremDescription) -> Report:
    """Lay a result out as tables and charts, which `write_page` and `write_folder` save."""
    if isinstance(result, HaremScore):
        return score_report(result)
    return comparison_report(result) if isinstance(result, HaremComparison) else description_report(result)


def _described(path: StrPath, facts: Facts) -> AnnotatedFile:
    annotated = read_annotated(path)
    if facts and not any(each.id in facts or each.genre for each in annotated.documents):
        warn("evaluation.foreign-facts", path=path)
    return with_facts(annotated, facts)


def _aligned(gold: Gold, path: StrPath) -> Run:
    run = align_run(gold, read_annotated(path))
    for warning in run.warnings:
        log.warning(warning)
    return run


def _named(paths: StrPath | Sequence[StrPath]) -> dict[str, StrPath]:
    """Call each file by its name; by its path where names clash; and number a path that is given twice."""
    files = list(paths) if isinstance(paths, Sequence) and not isinstance(paths, str) else [paths]
    clashes = Counter(Path(path).name for path in set(map(str, files)))
    seen: Counter[str] = Counter()
    named = {}
    for path in files:
        name = str(path) if clashes[Path(path).name] > 1 else Path(path).name
        seen[name] += 1
        named[name if seen[name] == 1 else f"{name} ({seen[name]})"] = path
    return named
