from contextlib import ExitStack

import pytest

import estante


@pytest.fixture
def make(tmp_path):
    """Make a collection from texts by id."""
    with ExitStack() as stack:

        def collection(texts, language="pt", name="shelf", metadata=None):
            opened = estante.open_collection(tmp_path / name, create=True, language=language)
            documents = (
                estante.Document(id_, text, (metadata or {}).get(id_, {})) for id_, text in texts.items()
            )
            estante.add_documents(stack.enter_context(opened), documents)
            return opened

        yield collection


@pytest.fixture
def shelf(make):
    texts = {
        "one": "A eleição para a Câmara foi adiada.",
        "many": "Eleições, eleições e mais eleições.",
        "country": "O país protege os dados pessoais dos eleitores.",
        "parents": "Os pais e outros pais compraram um guarda-chuva.",
        "apart": "Pessoais são os dados que a chuva não guarda.",
        "halt": "O carro vai parar a obra no Pará.",
        "empty": "",
    }
    metadata = {"one": {"Ano": 2020, "tags": ["Voto", "lei"]}, "many": {"Ano": 2021.0, "aberto": True}}
    return make(texts, metadata=metadata)
