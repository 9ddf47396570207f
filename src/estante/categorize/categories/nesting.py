"""Which line stands under which, by codes, headings, indentation and the style of numbering."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise

from estante.categorize.categories.codes import parents_by_code
from estante.categorize.categories.lines import Line, divide
from estante.categorize.categories.tree import Entry
from estante.formats import limits


def nest_names(lines: Sequence[Line]) -> list[Entry]:
    """The entries of lines that are all names, as the cells of a column are."""
    settle_numbers(lines)
    return nest(lines)


def nest(lines: Sequence[Line]) -> list[Entry]:
    """An entry for each line, under the one that its code extends, or else the nearest above it."""
    entries = [Entry(line.body, line.number, line.code or None) for line in lines]
    numbered = [entry for entry, line in zip(entries, lines, strict=True) if line.stop != "["]
    by_code = parents_by_code(numbered)
    _set_styles(lines)
    steps = Counter((a.style, b.style) for a, b in pairwise(lines))
    # One stray space is no indentation, unless the outline is mostly indented so.
    step = (
        1 if lines and 2 * sum(line.indent == lines[0].indent + 1 for line in lines) > len(lines) > 4 else 2
    )
    stack: list[tuple[Line, Entry]] = []
    for line, entry in zip(lines, entries, strict=True):
        if entry in by_code:
            while stack and stack[-1][1] is not by_code[entry]:
                stack.pop()
            entry.parent = by_code[entry]
        else:
            del stack[_depth([above for above, _ in stack], line, step, steps) :]
            entry.parent = stack[-1][1] if stack else None
        stack.append((line, entry))
        del stack[: -limits.CATEGORY_LEVELS - 1]
    return entries


def _depth(stack: Sequence[Line], line: Line, step: int, steps: Counter[tuple[str, str]]) -> int:
    """How many of the open lines stand above `line`."""
    for depth, above in enumerate(stack):
        if above.heading or line.heading:
            if line.heading and not 0 < above.heading < line.heading:
                return depth
        elif line.indent - above.indent < step:
            if above.indent - line.indent >= step or above.style == line.style:
                return depth
            # Bullets among plain lines, or the reverse, are a slip unless they do it again.
            slip = not line.style or (not above.style and bool(divide(above.body)[1]))
            if slip and steps[above.style, line.style] < 2:
                return depth
    return len(stack)


def settle_numbers(lines: Sequence[Line]) -> None:
    """Give back to the names what only looks like numbering: "D. Pedro", "3 Poderes", "A Fazenda"."""
    written = {(line.code, line.stop) for line in lines}
    for line, after in pairwise([*lines, Line(None, 0, "", "")]):
        if line.code.isalpha() and line.stop not in ("[", ")"):
            runs = (("I", "II"), ("A", "B")) if line.code.isupper() else (("i", "ii"), ("a", "b"))
            in_run = any({(first, line.stop), (second, line.stop)} <= written for first, second in runs)
            above_number = after.code[:1].isdecimal() and line.code.isupper()
            if not (in_run if line.stop else above_number and (in_run or line.body.isupper())):
                line.keep_number()
    doubtful = [
        line for line in lines if line.code[-1:].isdecimal() and line.stop != "[" and not line.in_plain_list
    ]
    # Numbers are codes if they nest, open every line of an indented outline, or stand under letters.
    entries = [Entry("", code=line.code) for line in lines]
    parents = set(parents_by_code(entries).values())
    if any(
        entry in parents and (line.stop or not line.body[:1].islower())
        for entry, line in zip(entries, lines, strict=True)
    ):
        return
    indented = all(line.code for line in lines) and len({line.indent for line in lines}) > 1
    if indented or any(line.code.isalpha() for line in lines):
        return
    punctuated = [
        line for line in doubtful if line.stop or ("." in line.code and not line.body[:1].islower())
    ]
    if len(punctuated) < 2 or 2 * len(punctuated) < len(doubtful):
        for line in doubtful:
            line.keep_number()


def _set_styles(lines: Sequence[Line]) -> None:
    letters: dict[str, str] = {}
    for line in lines:
        if line.stop.endswith(" "):
            line.style = line.stop
        elif line.code.isalpha() and line.stop != "[":
            case = "upper" if line.code.isupper() else "lower"
            # "I" after "H" is a letter.
            follows = len(line.code) == 1 and letters.get(case) == chr(ord(line.code) - 1)
            roman = not follows and set(line.code.upper()) <= set("IVX")
            line.style = case + " roman" * roman
            if not roman:
                letters[case] = line.code
        else:
            line.style = "number" if line.code and line.stop != "[" else line.bullet
    if any(line.marked or line.literal or line.indent or ">" in line.body for line in lines):
        return
    for heads in ([line.body.isupper() for line in lines], [line.body.endswith(":") for line in lines]):
        runs = [(head, len(list(run))) for head, run in groupby(heads)]
        regular = len(runs) > 3 and runs[0][0] and all(n == 1 if head else n > 1 for head, n in runs)
        titles = [line for line, head in zip(lines, heads, strict=True) if head]
        if regular and any(len(line.body) > 5 for line in titles):  # not merely acronyms
            for line in titles:
                line.style = "section"
            return
