"""An audit's figures in words and tables, for a reader with no statistics."""

from estante.evaluation.audit import Audit
from estante.evaluation.estimates import Estimate
from estante.messages import Message, format_number
from estante.reports.report import Cell, Report, Section


def audit_findings(audit: Audit) -> list[Message]:
    """The accuracy, what may go unread, and how many more answers the margin needs."""
    accuracy, more = audit.accuracy, audit.more_answers
    findings = [Message("audit.accuracy", share=accuracy.estimate, low=accuracy.low, high=accuracy.high)]
    if unread := audit.unread:
        safe = {"confidence": unread.confidence, "documents": unread.documents}
        findings.append(Message("audit.unread", rate=audit.error_rate, **safe))
    else:
        findings.append(Message("audit.no-unread", rate=audit.error_rate))
    for figure, count in more.items():
        if count is None:
            code = f"audit.undecidable.{figure}"
        else:
            code = f"audit.more.{figure}" if count else f"audit.enough.{figure}"
        findings.append(Message(code, points=audit.margin * 100, **{"n": count} if count else {}))
    return findings


def audit_notes(audit: Audit) -> list[Message]:
    """What a reader must know of how far the figures hold."""
    counts = ("uncovered", "stranded", "skipped", "undecided", "taught", "known")
    found = {name: getattr(audit, name) for name in counts} | {"undecided": audit.undecided - audit.stranded}
    notes = [Message(f"audit.note.{name}", n=count) for name, count in found.items() if count > 0]
    if audit.new_categories:
        notes.insert(0, Message("audit.note.new-categories", names=list(audit.new_categories[:5])))
    return notes


def report_audit(audit: Audit) -> Report:
    """Lay out what `score_audit` gave: the findings, and a row for each category."""
    rows: list[list[Cell]] = [
        [path, *map(_with_interval, (share, audit.precision[path], audit.recall[path]))]
        for path, share in audit.shares.items()
    ]
    rows.append([Message("audit.none"), _with_interval(audit.none), None, None])
    header = [Message(f"audit.column.{name}") for name in ("category", "share", "precision", "recall")]
    table = Section("audit", Message("audit.by-category"), header, rows, Message("audit.how-to-read"))
    title = Message("audit.title", n=audit.answers + audit.undecided, documents=audit.documents)
    return Report(title, "\n".join(audit_findings(audit)), [table], warnings=audit_notes(audit))


def _with_interval(found: Estimate | None) -> str:
    if found is None:
        return "–"
    estimate, low, high = (format_number(x, ".1%") for x in (found.estimate, found.low, found.high))
    return Message("audit.interval", share=estimate, low=low, high=high)
