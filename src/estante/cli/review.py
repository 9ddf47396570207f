"""`estante review`: the queue as a workbook, and the answers that come back in it."""

from pathlib import Path

import estante
from estante.api.messages import inform
from estante.cli.options import POSITIVE, Workspace, as_json, mistake, workspace
from estante.cli.paths import INPUT, TABLE
from estante.cli.printing import print_json
from estante.cli.wording import command, option, setting


@command()
@workspace()
@setting("--size", type=POSITIVE, default=50)
@option("--output", "-o", type=TABLE)
@option("--answers", type=INPUT)
@as_json
def review(workspace: Workspace, size: int, output: Path | None, answers: Path | None, as_json: bool) -> None:
    writing, done = output is not None or answers is None, {}
    if as_json and writing and str(output or "-") == "-":
        raise mistake("reviewing.json-needs-output")
    with workspace.open() as collection:
        if answers is not None:
            done["answers"] = estante.read_review_answers(collection, answers)
            inform("reviewing.recorded" if done["answers"] else "reviewing.nothing-new", n=done["answers"])
            done["changed"] = estante.relearn(collection).changed or 0
            inform("web.review.learned", n=done["changed"])
        if writing:
            done["written"] = estante.write_review(collection, output, size)
            inform("reviewing.written" if done["written"] else "reviewing.none-waiting", n=done["written"])
    if as_json:
        print_json(done)
