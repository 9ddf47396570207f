"""The judges: the name that each one's work goes under, and renaming or removing it."""

from dataclasses import dataclass

from estante.collection import Collection
from estante.errors import EstanteError
from estante.formats.grid import column_key
from estante.thesaurus.judging.files import names_a_judge
from estante.thesaurus.judging.model import REVIEWING
from estante.thesaurus.judging.store import Judgements

LONGEST_NAME = 80


@dataclass(frozen=True, slots=True)
class JudgeWork:
    """How much one person has said: `verdicts` and `comments` in the study, and `reviews` outside it."""

    name: str
    verdicts: int
    comments: int
    reviews: int


def list_judges(collection: Collection) -> list[JudgeWork]:
    """Everyone who has judged, commented or reviewed."""
    return [JudgeWork(name, *counts) for name, counts in Judgements(collection.database).work().items()]


def rename_judge(collection: Collection, judge: str, name: str) -> None:
    """Put a person's work under another name. If someone has that name, the two become one.

    That is refused where they disagree on a pair, since one of the verdicts would be lost.
    """
    store = Judgements(collection.database)
    with collection.database.transaction():
        judge, known = _known_judge(collection, judge), judge_name(collection, name)
        name = " ".join(name.split()) if known == judge else known
        if clashes := store.disagreements(judge, name):
            raise EstanteError("judging.names-disagree", n=clashes, judge=judge, name=name)
        if name != judge:
            store.rename(judge, name)


def remove_judge(collection: Collection, judge: str) -> None:
    """Delete a person's verdicts, comments and reviews, for good."""
    Judgements(collection.database).remove(_known_judge(collection, judge))


def _known_judge(collection: Collection, judge: str) -> str:
    if (name := judge_name(collection, judge)) not in (people := Judgements(collection.database).people()):
        raise EstanteError("judging.no-such-judge" if people else "judging.nobody", name=name, known=people)
    return name


def judge_name(collection: Collection, judge: str) -> str:
    """The name that this person's verdicts go under: as first typed, whatever its case or accents now.

    Raises `EstanteError` if it is too long, or could not head a column of the exported study.
    """
    name = " ".join(judge.split())
    free = names_a_judge(name) and not column_key(name).endswith(column_key(REVIEWING))
    if not (len(name) <= LONGEST_NAME and name.isprintable() and free):
        raise EstanteError("thesaurus.bad-judge", name=name[:LONGEST_NAME], most=LONGEST_NAME)
    people = Judgements(collection.database).people()
    return next((known for known in people if column_key(known) == column_key(name)), name)
