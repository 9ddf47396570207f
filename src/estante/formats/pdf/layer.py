"""The text layer of a page."""

import pypdfium2

from estante.formats.pdf.accents import LOOSE_ACCENT, place_accents, spell_ligatures
from estante.formats.pdf.annotations import entries, place_entries
from estante.formats.pdf.glyphs import Glyphs
from estante.formats.pdf.spacing import SPACED_LETTERS, join_spaced_letters


def page_text(page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage) -> str:
    """Its printed lines. The characters' places are looked up only on a page that shows a need for them."""
    text, filled = layer.get_text_range(), entries(page)
    accented, spaced = LOOSE_ACCENT.search(text), SPACED_LETTERS.search(text)
    if accented or spaced or filled:
        glyphs = Glyphs(layer, text)
        if accented:
            place_accents(glyphs)
        join_spaced_letters(glyphs)
        if filled:
            place_entries(glyphs, filled)
        text = str(glyphs)
    return spell_ligatures(text)
