"""Telling a fuller reading of a PDF file from another file of the same name."""

import re
import unicodedata

_MARKS = re.compile("[\u0300-\u036f\u02c6\u02c7]")
#: After text that is new, the old is taken up again where so many of its words come together.
_ANCHOR = 4


def is_fuller_reading(document_id: str, old: str, new: str) -> bool:
    """Whether `new` has all the letters of `old`, in order and mostly in long runs.

    So it is when OCR, or a form's answers, add to what was stored, however much they add. Accents, spaces
    and hyphens do not count, since a better reading moves them.
    """
    if not document_id.lower().endswith((".pdf", ".tif", ".tiff")):
        return False
    words, letters = _words(old), "".join(_words(new))
    at = jumps = 0
    for index, word in enumerate(words):
        if not letters.startswith(word, at):
            anchored = letters.find("".join(words[index : index + _ANCHOR]), at)
            at, jumps = anchored if anchored >= 0 else letters.find(word, at), jumps + 1
            if at < 0 or jumps > 1 + len(words) // 2:
                return False
        at += len(word)
    return True


def _words(text: str) -> list[str]:
    plain = _MARKS.sub("", unicodedata.normalize("NFKD", text)).replace("ı", "i")
    return re.findall(r"\w+", plain)
