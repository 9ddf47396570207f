"""The six stages of an analyst's work, which every screen shows: what is done, and what comes next."""

from dataclasses import dataclass

from estante import Message
from estante.api.workflow import WorkDone

#: Each stage's name, which is its screens' `section`, and its address.
ADDRESSES = {
    "start": "/",
    "categories": "/categories",
    "sorting": "/sorting",
    "review": "/review",
    "audit": "/audit",
    "tables": "/tables",
}
#: Reviewing has no end. After this many answers, or half of a small collection, the audit is proposed.
ENOUGH_ANSWERS = 50


@dataclass(frozen=True, slots=True)
class Stage:
    name: str
    #: ``done``, ``next``, ``open``, or ``blocked`` until an earlier stage is done.
    state: str = "open"
    #: What there is to show for it.
    detail: Message | None = None

    @property
    def address(self) -> str:
        return ADDRESSES[self.name]


def stages(work: WorkDone | None) -> list[Stage]:
    """Without `work`, as on the page of a failure, they only lead to their screens."""
    if work is None:
        return [Stage(name) for name in ADDRESSES]
    is_sorted = bool(work.documents) and work.sorted
    enough = 1 if work.drawn else max(1, min(ENOUGH_ANSWERS, work.documents // 2))
    done = {
        "start": bool(work.documents),
        "categories": work.categories > 1,
        "sorting": is_sorted and not work.outdated,
        "review": work.reviewed >= enough,
        "audit": 0 < work.drawn == work.audited,
        "tables": False,
    }
    ready = {"start": True, "categories": done["start"], "sorting": done["start"] and done["categories"]}
    details = {
        "start": work.documents and Message("web.stage.documents", n=work.documents),
        "categories": work.categories and Message("web.stage.categories", n=work.categories),
        "sorting": is_sorted and Message("web.stage.outdated" if work.outdated else "web.stage.sorted"),
        "review": work.reviewed and Message("web.stage.reviewed", n=work.reviewed),
        "audit": work.drawn and Message("web.stage.audited", answered=work.audited, drawn=work.drawn),
    }
    # Whoever has drawn a sample has chosen to go on without reviewing.
    upcoming = next(name for name in ADDRESSES if not (done[name] or (name == "review" and work.drawn)))

    def state(name: str) -> str:
        if done[name]:
            return "done"
        return "next" if name == upcoming else "open" if ready.get(name, is_sorted) else "blocked"

    return [Stage(name, state(name), details.get(name) or None) for name in ADDRESSES]
