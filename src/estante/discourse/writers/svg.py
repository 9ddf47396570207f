"""The tree as a picture, after Figures 5.2 to 5.6 of Bossois (2010). Visible segments are grey."""

from collections.abc import Iterable
from html import escape
from textwrap import wrap
from typing import TextIO

from estante.discourse.analysis import Discourse, DiscourseNode
from estante.discourse.view.words import key_to_tree
from estante.discourse.writers import one_line
from estante.errors import EstanteError
from estante.messages import Message
from estante.progress import warn

#: A longer document's tree is drawn as far as this sentence.
SENTENCES = 200
DOCUMENTS = 500

WIDTH, HEIGHT, GAP, MARGIN, HEADING, CAPTION = 216, 120, 28, 16, 48, 50
LINE, LETTERS = 17, 22
KEY_INDENT, KEY_LETTERS = 170, 110
INK, MUTED, RULE, VISIBLE = "#22272e", "#545e69", "#8b939c", "#e2e4e7"

#: A document's width, height and elements.
_Drawing = tuple[int, int, str]


def tree_svg(analysis: Discourse) -> str:
    """One ``<svg>`` element with no script, style sheet or id, so that a page can embed it as it is."""
    return _stacked([_draw(analysis)])


def write_svg(analyses: Iterable[Discourse], stream: TextIO) -> None:
    """The documents' trees, one below the other."""
    drawings: list[_Drawing] = []
    for analysis in analyses:
        if len(drawings) == DOCUMENTS:
            raise EstanteError("discourse.many-trees", most=DOCUMENTS)
        if analysis.sentences > SENTENCES:
            warn("discourse.long-tree", shown=SENTENCES, document=analysis.id)
        drawings.append(_draw(analysis))
    stream.write(_stacked(drawings) + "\n")


def _stacked(drawings: list[_Drawing]) -> str:
    width, top, key = _key()
    width, groups = max([width, *(own for own, _, _ in drawings)]), [key + "\n"]
    for _, height, body in drawings:
        groups.append(f'<g transform="translate(0 {top})">\n{body}\n</g>\n')
        top += height
    label = escape(Message("discourse.structure"))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top}" viewBox="0 0 {width} {top}" '
        f'role="img" aria-label="{label}" font-family="Helvetica, Arial, sans-serif" '
        f'font-size="12" fill="{INK}">\n<rect width="100%" height="100%" fill="#fff"/>\n'
        f"{''.join(groups)}</svg>"
    )


def _key() -> _Drawing:
    parts, y = [], MARGIN
    for label, meaning in key_to_tree():
        parts.append(_text(MARGIN, y + LINE, label, 'font-weight="bold"'))
        for line in wrap(meaning, KEY_LETTERS):
            y += LINE
            parts.append(_text(KEY_INDENT, y, line, f'fill="{MUTED}"'))
    return KEY_INDENT + 6 * KEY_LETTERS + MARGIN, y + MARGIN, "\n".join(parts)


def _draw(analysis: Discourse) -> _Drawing:
    nodes = analysis.tree(SENTENCES)
    leaves = [node.id for node in nodes if node.left is None]
    x = {leaf: MARGIN + place * (WIDTH + GAP // 2) for place, leaf in enumerate(leaves)}
    y = {node.id: HEADING + node.depth * (HEIGHT + GAP) for node in nodes}
    note = Message("discourse.grey-note")
    if analysis.sentences > SENTENCES:
        note = Message("discourse.first-sentences", shown=SENTENCES, total=analysis.sentences, note=note)
    parts = [
        _text(MARGIN, 20, one_line(analysis.id, 60), 'font-size="14" font-weight="bold"'),
        _text(MARGIN, 37, note, f'fill="{MUTED}"'),
    ]
    for node in reversed(nodes):
        if node.left and node.right:
            x[node.id] = (x[node.left] + x[node.right]) // 2
            parts += [_edge(x[node.id], y[node.id], x[child]) for child in (node.left, node.right)]
        sentence = "" if node.start is None else analysis.text[node.start : node.end]
        parts.append(_box(node, sentence, x[node.id], y[node.id]))
    width = max([2 * WIDTH, *(left + WIDTH for left in x.values())]) + MARGIN
    return width, max(y.values(), default=0) + HEIGHT + CAPTION + MARGIN, "\n".join(parts)


def _edge(x: int, y: int, child: int) -> str:
    path = f"M{x + WIDTH // 2} {y + HEIGHT}v{GAP // 2}H{child + WIDTH // 2}v{GAP // 2}"
    return f'<path d="{path}" fill="none" stroke="{RULE}"/>'


def _box(node: DiscourseNode, sentence: str, x: int, y: int) -> str:
    """The focus is drawn apart from the rest of its list; the whole lists show when the pointer rests."""
    explicit = Message("discourse.explicit", terms=node.explicit)
    implicit = Message("discourse.implicit", terms=node.implicit)
    whole = "\n".join(map(one_line, (sentence[:500], explicit, implicit))).strip()
    fill, kind = VISIBLE if node.visible else "#fff", Message(f"discourse.segment.{node.type}")
    parts = [
        f'<g transform="translate({x} {y})">',
        f"<title>{escape(whole)}</title>",
        f'<rect width="{WIDTH}" height="{HEIGHT}" rx="4" fill="{fill}" stroke="{RULE}"/>',
        f'<path d="M0 24h{WIDTH}M0 81h{WIDTH}" stroke="{RULE}" stroke-width=".5"/>',
        _text(8, 17, node.id, 'font-weight="bold"'),
        _text(WIDTH - 8, 17, kind, 'text-anchor="end" font-style="italic"'),
    ]
    for top, name, terms, rows in ((40, "exp", node.explicit, 2), (96, "imp", node.implicit, 1)):
        rest = wrap(f"[{one_line(', '.join(terms[1:]))}]", LETTERS, max_lines=rows, placeholder=" …]")
        focus = one_line(terms[0], LETTERS - 2) if terms else Message("discourse.null")
        parts += [
            _label(top, Message("discourse.focus"), name),
            _text(66, top, focus, 'font-weight="bold"' * bool(terms)),
            _label(top + LINE, Message("discourse.list"), name),
            *(_text(66, top + LINE * row, line) for row, line in enumerate(rest, 1)),
        ]
    caption = wrap(one_line(sentence[:500]), 38, max_lines=3, placeholder=" …")
    for row, line in enumerate(caption, 1):
        parts.append(_text(0, HEIGHT + 14 * row, line, f'fill="{MUTED}" font-size="11"'))
    return "".join(parts) + "</g>"


def _label(y: int, name: str, which: str) -> str:
    return f'<text x="8" y="{y}" fill="{MUTED}">{name}<tspan dy="-4" font-size="9">{which}</tspan></text>'


def _text(x: int, y: int, text: str, style: str = "") -> str:
    return f'<text x="{x}" y="{y}"{" " * bool(style)}{style}>{escape(text)}</text>'
