"""What is shown of a document: its opening, past any letterhead."""

import re
from dataclasses import replace

import numpy as np

from estante.categorize.default.inputs import embed
from estante.categorize.default.model import LinearModel
from estante.text.bags import read_bags
from estante.text.boilerplate import boilerplate_tokens, topical_words
from estante.text.excerpts import excerpt

#: The characters in which the end of a letterhead is sought.
_REACH = 3_000


def own_opening(text: str, model: LinearModel) -> str:
    """The `excerpt` from the first word that the model reads. Under one letterhead, all would look alike."""
    if not len(model.boilerplate):
        return excerpt(text)
    chunks, language, p = (
        list(re.finditer(r"\S+", text[:_REACH])),
        model.language,
        model.boilerplate_parameters,
    )
    bags = read_bags([chunk[0] for chunk in chunks], language, every_word=True)
    if not bags.content.any():
        return excerpt(text)
    whole = replace(bags, text=np.zeros_like(bags.text), filled=np.ones(1, bool))
    topical = topical_words(whole, embed(whole, language), language, p)
    unread = boilerplate_tokens(whole, topical, model.boilerplate, p)
    if not unread[0]:
        return excerpt(text)
    start = chunks[bags.text[unread.argmin()]].start()
    # What is left of the letterhead's last line, such as its number, goes too.
    first = chunks[bags.text[(topical[bags.word] & ~unread).argmax()]].start()
    return "… " + excerpt(text[max(start, text.rfind("\n", 0, first)) :])
