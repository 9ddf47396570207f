"""`estante thesaurus index`: each document's most telling terms."""

from pathlib import Path

import estante
from estante.cli.options import POSITIVE, Workspace, as_json, workspace
from estante.cli.paths import TABLE
from estante.cli.printing import print_json, say
from estante.cli.thesaurus_edits import method_option
from estante.cli.wording import command, option, setting


@command()
@workspace(sources=True)
@setting("--top", type=POSITIVE, default=10)
@option("--output", "-o", type=TABLE)
@method_option
@as_json
def index(workspace: Workspace, top: int, output: Path | None, method: str | None, as_json: bool) -> None:
    with workspace.open() as collection:
        documents = estante.document_terms(collection, top, method)
    if output is not None or not as_json:
        estante.write_document_terms(output, documents)
    if as_json:
        print_json({"documents": documents})
    elif blank := sum(not document.terms for document in documents):
        say("thesaurus.without-terms", n=blank)
