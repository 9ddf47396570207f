"""Small pages that are handed to the browser as files."""

import html
import webbrowser
from pathlib import Path
from tempfile import NamedTemporaryFile


def redirect_page(address: str) -> str:
    link = html.escape(address)
    return _page(f'<meta http-equiv="refresh" content="0;url={link}"><a href="{link}">Estante</a>')


def show_failure(message: str) -> None:
    """With no terminal, the browser is the one place to say why nothing opened."""
    with NamedTemporaryFile("w", encoding="utf-8", prefix="estante-", suffix=".html", delete=False) as file:
        file.write(_page(f"<h1>Estante</h1><p>{html.escape(message)}</p>"))
    webbrowser.open(Path(file.name).as_uri())


def _page(body: str) -> str:
    return f'<!doctype html><meta charset="utf-8"><title>Estante</title>{body}'
