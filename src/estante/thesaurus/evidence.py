"""What a link can show for itself: the contexts that its terms share, and a sentence."""

import re
from collections.abc import Callable, Sequence

from estante.collection import StoredDocument
from estante.text.analyser import Analyser
from estante.text.words import chunks, fold
from estante.thesaurus.file import ThesaurusFile
from estante.thesaurus.model import Evidence, SharedContext, UsageExample

SHARED_CONTEXTS = 6
#: An example reaches at most this many characters to each side of the term.
REACH = 160

#: A stop ends a sentence only after this many letters: "art. 5" and "Sr. Silva" go on.
_UNABBREVIATED = 4
_BREAK = re.compile(r"\n\s*|(?<=[.!?;])\s+")
#: From a key to its document, or to none if that was removed.
_Reader = Callable[[int], Sequence[StoredDocument]]


def find_evidence(
    file: ThesaurusFile, analyser: Analyser, term: int, related: int, read: _Reader
) -> Evidence:
    """The example is the sentence that typed the link, else the related term's most telling one."""
    theirs = {context: place for place, context in enumerate(file.array(related, "contexts", "i"))}
    ours = enumerate(file.array(term, "contexts", "i"))
    shared = sorted((place + theirs[context], context) for place, context in ours if context in theirs)
    names = file.context_names([context for _, context in shared])
    named = (SharedContext(*names[context].split(" ", 1)) for _, context in shared)
    by_word: dict[str, SharedContext] = {}
    for context in sorted(named, key=lambda context: context.role == "near"):
        by_word.setdefault(context.word.split()[-1], context)
    contexts = tuple(by_word.values())[:SHARED_CONTEXTS]

    stated = "SELECT doc, start FROM types WHERE number = ? AND related = ? AND doc IS NOT NULL"
    flat = file.array(related, "examples", "q")
    places = file.query(stated, term, related) or zip(flat[::2], flat[1::2], strict=True)
    examples = [sentence_at(found, start) for key, start in places for found in read(key)]
    label = _spaced(file.terms([term])[term].label)
    stems = [_spaced(analyser.stem(context.word.split()[-1])) for context in contexts]

    def aptness(example: UsageExample) -> tuple[bool, int]:
        text = _spaced(example.text)
        return label in text, sum(stem in text for stem in stems)

    return Evidence(contexts, max(examples, key=aptness, default=None))


def sentence_at(document: StoredDocument, offset: int) -> UsageExample:
    """The sentence around an offset, cut at a space where it goes past `REACH`."""
    text = document.text
    start, end = max(offset - REACH, 0), min(offset + REACH, len(text))
    if start > 0:
        start = text.find(" ", start, offset) + 1 or start
    if end < len(text) and (space := text.rfind(" ", offset, end)) > 0:
        end = space
    for gap in _BREAK.finditer(text, start, end):
        if not ("\n" in gap[0] or text[max(gap.start() - 1 - _UNABBREVIATED, 0) : gap.start() - 1].isalpha()):
            continue
        if gap.end() > offset:
            end = gap.start()
            break
        start = gap.end()
    return UsageExample(document.id, start, text[start:end])


def _spaced(text: str) -> bytes:
    """A space before each word, so that ``in`` finds only the beginnings of words."""
    return b" " + b" ".join(chunks(fold(text)))
