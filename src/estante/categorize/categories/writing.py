"""A scheme as text or as a table that reads back the same."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from estante.categorize.categories.descriptions import Description, describe
from estante.categorize.categories.lines import divide, read_line
from estante.categorize.categories.outline import read_outline
from estante.categorize.categories.tree import build_scheme
from estante.collection.scheme import Category
from estante.errors import EstanteError, InputError
from estante.formats.output import text_output
from estante.formats.table_writers import WRITERS, write_table
from estante.formats.text import StrPath

_TEXT = ("", ".txt", ".md")


def format_categories(scheme: Sequence[Category]) -> str:
    """A scheme as the text of a categories file: ``[code] Parent > Child: word, word``, one a line."""
    text = "".join(f"{line}\n" for category in scheme for line in _lines(category, literal=False))
    with suppress(InputError):
        if len(scheme) < 2 or build_scheme(read_outline(text, "")[0], "") == list(scheme):
            return text
    # Some names pass for a title, a definition or headings, which only the whole text shows.
    return "".join(f"{line}\n" for category in scheme for line in _lines(category, literal=True))


def write_categories(path: StrPath, scheme: Sequence[Category]) -> None:
    """Write a scheme for `read_categories`: as text (``.txt``) or as a table (``.xlsx``, ``.csv``)."""
    check_categories_path(path)
    if Path(path).suffix.lower() in WRITERS:
        rows = (
            [each.path, each.code, ", ".join(each.words), each.definition, each.exclusions] for each in scheme
        )
        write_table(path, ["path", "code", "words", "definition", "exclusions"], rows)
    else:
        with text_output(path) as stream:
            stream.write(format_categories(scheme))


def check_categories_path(path: StrPath) -> None:
    """Refuse a path whose extension names no format that a scheme is written in."""
    if Path(path).suffix.lower() not in (*_TEXT, *WRITERS):
        raise EstanteError("schemes.unknown-format", path=path, known=[".txt", *WRITERS])


def _lines(category: Category, *, literal: bool) -> Iterator[str]:
    """What would not read back from the category's own line goes on labelled lines below it."""
    name, code = category.path.replace(":", "\\:"), category.code
    fields = {
        "words": ", ".join(category.words),
        "definition": category.definition,
        "exclusions": category.exclusions,
    }
    said = " ".join(filter(None, fields.values()))
    if describe(said) == Description(category.words, category.definition, category.exclusions):
        fields = {}
    else:
        said = fields.pop("words") if describe(fields["words"]) == Description(category.words) else ""
    line = f"{name}: {said}" if said else name
    if divide(line) != (category.path, said):
        line, fields = f"{name}:", {"words": said, **fields} if fields else {"description": said}
    parsed = read_line(line)
    if literal or parsed.literal or parsed.stop or parsed.text != line:
        line = f"\\{line}"
    if code and read_line(f"[{code}] {line}").code == code:
        line, code = f"[{code}] {line}", None
    yield line
    yield from (f"    {label}: {text}" for label, text in {"code": code, **fields}.items() if text)
