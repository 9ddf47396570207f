"""`estante thesaurus`: build a collection's thesaurus, look terms up, export it and score it."""

from dataclasses import astuple
from pathlib import Path
from typing import Any

import estante
from estante.api import choices
from estante.api.messages import warn
from estante.cli.document_terms import index
from estante.cli.options import POSITIVE, Registered, Workspace, as_json, mistake, workspace
from estante.cli.paths import INPUT, OUTPUT, SOURCE, TABLE
from estante.cli.printing import headings, print_json, print_table, say
from estante.cli.thesaurus_edits import COMMANDS
from estante.cli.thesaurus_edits import method_option as _method
from estante.cli.wording import Group, argument, flag, option, setting

#: How many of the most typical terms a build shows.
SAMPLE = 12
#: How many terms are listed on the screen, unless the user says.
PRINTED = 50

_METHOD = Registered(choices.thesaurus_methods)

thesaurus = Group("thesaurus")
for _command in (*COMMANDS, index):
    thesaurus.add_command(_command)


@thesaurus.command()
@workspace(sources=True)
@option("--method", "methods", type=_METHOD, multiple=True, default=["default"])
@option("--glossary", type=INPUT)
@option("--cut/--no-cut", default=None)
@flag("--pointwise")
@flag("--global-counts")
@option("--encoder", metavar="NAME")
@as_json
def build(
    workspace: Workspace, methods: tuple[str, ...], glossary: Path | None, as_json: bool, **settings: Any
) -> None:
    from estante.api.thesaurus import build_thesauri

    with workspace.open() as collection:
        chosen = estante.ThesaurusSettings(**settings)
        built = build_thesauri(collection, methods, settings=chosen, glossary=glossary)
        names, size = [each.method for each in built], len(built[0])
        typical = [term.label for term in built[0].terms(SAMPLE)]
        if collection.temporary:
            warn("cli.thesaurus.not-kept")
    if as_json:
        print_json({"methods": names, "terms": size, "typical": typical})
    else:
        say("cli.thesaurus.built", n=size, methods=names, typical=typical)


@thesaurus.command()
@argument("term", nargs=-1, required=True)
@workspace()
@_method
@setting("--top", type=POSITIVE, default=10)
@flag("--evidence")
@as_json
def show(
    workspace: Workspace, term: tuple[str, ...], method: str | None, top: int, evidence: bool, as_json: bool
) -> None:
    from estante.cli.thesaurus_reports import print_description

    with workspace.open() as collection:
        found = estante.describe_term(
            collection, " ".join(term), method, top=top, evidence=evidence or as_json
        )
    (print_json if as_json else print_description)(found)


@thesaurus.command()
@workspace()
@_method
@option("--top", type=POSITIVE)
@flag("--glossary")
@option("--field", metavar="NAME")
@option("--min-frequency", type=POSITIVE)
@option("--output", "-o", type=TABLE)
@as_json
def terms(
    workspace: Workspace, method: str | None, top: int | None, output: Path | None, as_json: bool, **only: Any
) -> None:
    from estante.api.thesaurus import field_terms, key_terms, open_thesaurus

    with workspace.open() as collection, open_thesaurus(collection, method) as built:
        listed = key_terms(collection, built) if only["glossary"] else built.terms()
        if only["field"] is not None:
            members = set(field_terms(built, only["field"]))
            listed = [term for term in listed if term in members]
        listed = [term for term in listed if term.frequency >= (only["min_frequency"] or 0)]
        listed = listed[: top or (None if output else PRINTED)]
        if output:
            estante.export_terms(built, output, listed)
    if as_json:
        print_json({"terms": listed})
    elif not output:
        print_table(headings("cli.table.terms"), [(t.label, t.frequency, t.typicality) for t in listed], 1)


@thesaurus.command()
@workspace()
@setting("--format", "kind", type=Registered(choices.thesaurus_formats, "judgements"), default="csv")
@option("--output", "-o", type=OUTPUT)
@_method
@option("--top", type=POSITIVE)
@setting("--base-uri", default=choices.default_base_uri())
def export(
    workspace: Workspace, kind: str, output: Path | None, method: str | None, top: int | None, base_uri: str
) -> None:
    with workspace.open() as collection:
        if kind == "judgements":
            estante.export_judgements(collection, output or "-")
        else:
            built = estante.open_thesaurus(collection, method)
            estante.export_thesaurus(built, output, kind, top=top, base_uri=base_uri)


@thesaurus.command()
@workspace(required=False)
@option("--gold", type=INPUT)
@option("--judgements", type=SOURCE, is_flag=False, flag_value="-", metavar="[FILE]")
@_method
@option("--against", type=_METHOD)
@option("--plot", type=OUTPUT)
@as_json
def evaluate(
    workspace: Workspace, gold: Path | None, judgements: Path | None, plot: Path | None, **methods: Any
) -> None:
    from estante.api.judging import judging_results, save_results_plot
    from estante.cli.thesaurus_reports import print_results, print_scores

    as_json = methods.pop("as_json")
    if (gold is None) == (judgements is None):
        raise mistake("cli.thesaurus.one-standard")
    if plot if gold else any(methods.values()):
        raise mistake("cli.thesaurus.misplaced")
    if workspace.path is None and (gold or str(judgements) == "-"):
        raise mistake("cli.thesaurus.no-collection")
    if gold is not None:
        with workspace.open() as collection:
            scores = estante.evaluate_thesaurus(collection, gold, **methods)
        (print_json if as_json else print_scores)(scores)
        return
    if judgements is not None and str(judgements) != "-":
        results = judging_results(judgements)
    else:
        with workspace.open() as collection:
            results = judging_results(collection)
    if plot is not None:
        save_results_plot(results, plot)
    (print_json if as_json else print_results)(results)


@thesaurus.command()
@workspace()
@option("--rename", nargs=2, metavar="NAME NAME")
@option("--remove", metavar="NAME")
@as_json
def judges(workspace: Workspace, rename: tuple[str, str] | None, remove: str | None, as_json: bool) -> None:
    with workspace.open() as collection:
        if rename:
            estante.rename_judge(collection, *rename)
        if remove is not None:
            estante.remove_judge(collection, remove)
        listed = estante.list_judges(collection)
    if as_json:
        print_json({"judges": listed})
    else:
        print_table(headings("judging.judge-columns"), map(astuple, listed))
