"""Correcting the list of names. Each edit lasts through rebuilds, travels in an export, and can be undone."""

from collections.abc import Callable, Iterable, Sequence

from estante.api.entities import tagging_language
from estante.api.name_lookup import indexed, one_entry
from estante.api.names import known_kinds
from estante.collection import Collection
from estante.entities.names.edits import NameEdit, NameEdits
from estante.entities.names.index import lists_for
from estante.entities.names.reader import ListedName, NameIndex
from estante.entities.names.replay import Replay
from estante.errors import EstanteError
from estante.formats.text import StrPath, storable
from estante.messages import Message
from estante.text.words import has_words, normalise

LONGEST_HEADING = 200


def merge_names(collection: Collection, names: Iterable[str], *, model: StrPath | None = None) -> NameEdit:
    """List several names as one, under the heading of the first."""
    found = _anchored(collection, names, model)
    if len(found) < 2:
        raise EstanteError("names.merge-needs-two")
    edits = NameEdits(collection.database)
    return edits.add("merge", [anchor for anchor, _ in found], _before_renaming(found[0][1], edits.all()))


def split_name(
    collection: Collection, name: str, variants: str | Iterable[str], *, model: StrPath | None = None
) -> NameEdit:
    """Take some of a name's `variants` away from it, to be listed together as another name."""
    ((anchor, listed),) = _anchored(collection, [name], model)
    leaving: list[str] = []
    for typed in [variants] if isinstance(variants, str) else variants:
        alike = [each for each in listed.variants if normalise(each) == normalise(" ".join(typed.split()))]
        if not alike:
            raise EstanteError(
                "names.no-such-variant", name=listed.name, variant=typed, known=list(listed.variants)
            )
        leaving += [typed] if typed in alike else alike
    staying = [each for each in listed.variants if each not in leaving]
    if not leaving or not staying:
        raise EstanteError("names.split-needs-both", name=listed.name)
    if anchor in leaving:
        ((anchor, _),) = _anchored(collection, [name], model, among=staying)
    return NameEdits(collection.database).add("split", [anchor, *dict.fromkeys(leaving)])


def rename_name(
    collection: Collection,
    name: str,
    heading: str | None = None,
    *,
    kind: str | None = None,
    model: StrPath | None = None,
) -> NameEdit:
    """Give a name another `heading`, another `kind` such as ``ORGANIZACAO``, or both."""
    ((anchor, listed),) = _anchored(collection, [name], model)
    heading = listed.name if heading is None else " ".join(storable(heading).split())
    if not has_words(heading) or len(heading) > LONGEST_HEADING or not heading.isprintable():
        raise EstanteError("names.bad-heading", most=LONGEST_HEADING)
    (kind,) = known_kinds(kind, model) if kind else [listed.category]
    if (heading, kind) == (listed.name, listed.category):
        raise EstanteError("names.no-change", name=listed.name)
    if heading != listed.name and indexed(collection, model, lambda names: names.headed(heading)):
        raise EstanteError("names.heading-taken", name=heading)
    changes = (None if heading == listed.name else heading, None if kind == listed.category else kind)
    return NameEdits(collection.database).add("rename", [anchor], *changes)


def hide_names(
    collection: Collection, names: str | Iterable[str], *, hidden: bool = True, model: StrPath | None = None
) -> NameEdit:
    """Leave names out of lists and networks, or bring them back. The documents are not changed."""
    if not (found := _anchored(collection, names, model)):
        raise EstanteError("names.none-chosen")
    # An edit that changed nothing would still be the one that `undo_name_edit` takes back.
    already = indexed(collection, model, NameIndex.hidden_headings)
    if not (changing := [anchor for anchor, listed in found if (listed.name in already) != hidden]):
        raise EstanteError("names.already-hidden" if hidden else "names.not-hidden", name=found[0][1].name)
    return NameEdits(collection.database).add("hide" if hidden else "unhide", changing)


def list_name_edits(collection: Collection) -> list[NameEdit]:
    """The edits of names that are in force, oldest first."""
    return NameEdits(collection.database).all()


def undo_name_edit(collection: Collection, number: int | None = None) -> NameEdit:
    """Take back the edit with this number, or the last one, and return it. Later edits stay."""
    edits = NameEdits(collection.database)
    chosen = [edit for edit in edits.all() if number in (None, edit.number)]
    if not chosen:
        raise EstanteError("names.nothing-to-undo" if number is None else "names.no-such-edit", number=number)
    edits.remove(chosen[-1].number)
    return chosen[-1]


def described(edit: NameEdit, word_for_kind: Callable[[str], str] = str) -> Message:
    """An edit as a sentence."""
    first, *rest = (f"“{name}”" for name in edit.names)
    values = {
        "name": first,
        "others": rest,
        "names": [first, *rest],
        "heading": edit.heading,
        "kind": edit.kind and word_for_kind(edit.kind),
    }
    action = edit.action
    if action == "rename" and edit.kind:
        action = "rename-and-kind" if edit.heading else "kind"
    return Message(f"names.edit.{action}", **values)


def _before_renaming(listed: ListedName, edits: Sequence[NameEdit]) -> str:
    """The heading for a merge to keep. One that a renaming gave must go when that renaming is undone."""
    renamed = (x.names[0] for x in reversed(edits) if x.action == "rename" and x.heading == listed.name)
    return next((writing for writing in renamed if writing in listed.variants), listed.name)


def _anchored(
    collection: Collection, typed: str | Iterable[str], model: StrPath | None, among: Sequence[str] = ()
) -> list[tuple[str, ListedName]]:
    """Each different name that is meant, with a writing by which a replay will find it and no other."""
    wanted = [typed] if isinstance(typed, str) else list(typed)

    def find(names: NameIndex) -> list[tuple[str, ListedName]]:
        entries = list(dict.fromkeys(one_entry(collection, names, x, model).entries[0] for x in wanted))
        lists = lists_for(tagging_language(collection, model))
        replay, found = Replay(names.connection, NameEdits(collection.database).all(), lists), []
        for entry, listed in zip(entries, names.listed(entries), strict=True):
            writings = sorted(among or listed.variants, key=lambda writing: writing != listed.name)
            if (anchor := next((x for x in writings if replay.entry_of(x) == entry), None)) is None:
                raise EstanteError("names.not-distinct", name=listed.name)
            found.append((anchor, listed))
        return found

    return indexed(collection, model, find)
