"""What a link can show for itself: the contexts that its terms share, and a sentence."""

import re
from collections.abc import Callable
from functools import partial

from estante.collection import StoredDocument
from estante.text.words import fold
from estante.thesaurus.file import ThesaurusFile
from estante.thesaurus.model import Evidence, SharedContext, UsageExample

SHARED_CONTEXTS = 6
#: An example reaches at most this many characters to each side of the term.
REACH = 160

_BREAK = re.compile(r"\n\s*|(?<=[^\W\d_]{4}[.!?;])\s+")
_STEM = 5


def find_evidence(
    file: ThesaurusFile, term: int, related: int, document: Callable[[int], StoredDocument | None]
) -> Evidence:
    """The example is the sentence that typed the link, else the related term's most telling one."""
    theirs = {context: place for place, context in enumerate(file.array(related, "contexts", "i"))}
    ours = enumerate(file.array(term, "contexts", "i"))
    shared = sorted((place + theirs[context], context) for place, context in ours if context in theirs)
    named = (
        SharedContext(*name.split(" ", 1)) for name in file.context_names([context for _, context in shared])
    )
    by_word: dict[str, SharedContext] = {}
    for context in sorted(named, key=lambda context: context.role == "near"):
        by_word.setdefault(context.word.split()[-1], context)
    contexts = tuple(by_word.values())[:SHARED_CONTEXTS]

    stated = "SELECT doc, start FROM types WHERE number = ? AND related = ? AND doc IS NOT NULL"
    flat = file.array(related, "examples", "q")
    places = file.query(stated, term, related) or zip(flat[::2], flat[1::2], strict=True)
    examples = [sentence_at(found, start) for key, start in places if (found := document(key)) is not None]
    label = file.terms([term])[term].label
    return Evidence(contexts, max(examples, key=partial(_aptness, label, contexts), default=None))


def sentence_at(document: StoredDocument, offset: int) -> UsageExample:
    """The sentence around an offset, cut at a space where it goes past `REACH`."""
    text = document.text
    start, end = max(offset - REACH, 0), min(offset + REACH, len(text))
    if start > 0:
        start = text.find(" ", start, offset) + 1 or start
    if end < len(text) and (space := text.rfind(" ", offset, end)) > 0:
        end = space
    for gap in _BREAK.finditer(text, start, end):
        if gap.end() > offset:
            end = gap.start()
            break
        start = gap.end()
    return UsageExample(document.id, start, text[start:end])


def _aptness(label: str, contexts: tuple[SharedContext, ...], example: UsageExample) -> tuple[bool, int]:
    text = fold(example.text)
    has_term = re.search(rf"\b{re.escape(fold(label))}", text) is not None
    return has_term, sum(fold(context.word.split()[-1])[:_STEM] in text for context in contexts)
