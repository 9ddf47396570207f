"""Compile the catalogue of messages into the files that gettext reads.

    make messages

An entry with a `msgctxt` is Estante's, and is looked up by that code. One without is a library's, such as
Click's "Show this message and exit.", and is looked up by its English.
"""

import io

from babel.messages import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po

from estante.messages import DOMAIN, FOLDER, SOURCE_LOCALE


class _Compiled(Catalog):
    """Without dates or Babel's version, so that the same entries always give the same bytes."""

    def __init__(self, plural_forms):
        super().__init__()
        self._headers = [("Content-Type", "text/plain; charset=utf-8"), ("Plural-Forms", plural_forms)]

    @property
    def mime_headers(self):
        return self._headers


def sections(locale):
    """Each of a locale's files, by the name of its section."""
    paths = sorted((FOLDER / locale).glob("*.po"))
    return {path.stem: read_po(io.BytesIO(path.read_bytes()), abort_invalid=True) for path in paths}


def compiled():
    """The bytes of each locale's file, by its path."""
    english = _Compiled(Catalog().plural_forms)
    catalogues = {SOURCE_LOCALE: english}
    for locale in sorted({path.parent.name for path in FOLDER.glob("*/*.po")}):
        files = sections(locale)
        translated = catalogues[locale] = _Compiled(files["common"].plural_forms)
        for entry in (entry for section in files.values() for entry in section if entry.id):
            if entry.context is None:
                translated.add(entry.id, entry.string)
            else:
                code = (entry.context,) * 2 if entry.pluralizable else entry.context
                english.add(code, entry.id)
                translated.add(code, entry.string)
    return {
        FOLDER / name / "LC_MESSAGES" / f"{DOMAIN}.mo": _binary(each) for name, each in catalogues.items()
    }


def _binary(catalogue):
    write_mo(buffer := io.BytesIO(), catalogue)
    return buffer.getvalue()


if __name__ == "__main__":
    for path, data in compiled().items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
