"""Texts that came in pages. A form feed stands between each page and the next."""

PAGE_BREAK = "\f"


def page_at(text: str, offset: int) -> int | None:
    """The page, from 1, that holds the character at `offset`; None in a text without page breaks."""
    return text.count(PAGE_BREAK, 0, offset) + 1 if PAGE_BREAK in text else None
