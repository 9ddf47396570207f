"""Collections whose names are marked in their texts, so that no test depends on a tagger's weights."""

import re
from contextlib import ExitStack

import pytest

import estante
from estante.entities import layer
from estante.entities.rules import with_rules
from estante.formats.entities import Entity, EntityLabel

CATEGORIES = {"P": "PESSOA", "O": "ORGANIZACAO", "L": "LOCAL", "V": "VALOR"}
MARK = re.compile(r"\[([POLV]) ([^]]*)]")


class Shelf:
    """Makes collections from texts such as "[P Ana Sá] vive em [L Faro]", with the ids 0, 1, 2..."""

    def __init__(self, folder, stack):
        self._folder, self._stack, self._names, self._made = folder, stack, {}, 0

    def __call__(self, *marked, language="pt", metadata=()):
        self._made += 1
        path = self._folder / f"c{self._made}"
        collection = estante.open_collection(path, create=True, language=language, workers=1)
        self._stack.enter_context(collection)
        if marked:
            self.add(collection, dict(enumerate(marked)), metadata)
        return collection

    def add(self, collection, marked, metadata=()):
        columns = dict(enumerate(metadata))
        documents = [estante.Document(str(n), self._plain(x), columns.get(n, {})) for n, x in marked.items()]
        estante.add_documents(collection, documents, replace=True)

    def find_entities(self, language, texts, *how):
        return [with_rules(text, self._names[text], language.code) for text in texts]

    def _plain(self, marked):
        text = MARK.sub(r"\2", marked)
        self._names[text] = [
            Entity(
                start := match.start() - 4 * n,
                start + len(match[2]),
                match[2],
                (EntityLabel(CATEGORIES[match[1]]),),
            )
            for n, match in enumerate(MARK.finditer(marked))
        ]
        return text


@pytest.fixture
def shelf(tmp_path, monkeypatch):
    with ExitStack() as stack:
        made = Shelf(tmp_path, stack)
        monkeypatch.setattr(layer, "find_entities", made.find_entities)
        yield made


@pytest.fixture
def collection(shelf):
    return shelf(
        "O [O Supremo Tribunal Federal] ([O STF]) ouviu [P Rui Quintela], de [L Luanda]. O [O STF] decidiu.",
        "Em 2019, o [O STF] negou o pedido de [P Ana Silva], de [L Lisboa]. [P Silva] disse que recorre.",
        "O [P Dr. Rui Quintela] nasceu em [L Luanda]. [P Quintela] disse que conhece o senhor [P Silva].",
        metadata=[{"data": "15/01/2024"}, {"data": "20/03/2024"}, {"data": "21/03/2024"}],
    )


@pytest.fixture
def listed():
    """Each heading with its writings."""
    return lambda collection, **how: {
        name.name: set(name.variants) for name in estante.list_entities(collection, top=None, **how)
    }


@pytest.fixture
def ids():
    def mentioning(collection, name):
        keys = estante.documents_mentioning(collection, name)
        return "".join(each.id for each in collection.documents.by_keys(keys))

    return mentioning
