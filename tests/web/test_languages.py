"""A mixed collection in the page."""

import estante

TEXTS = {
    "ata": "A eleição para a reitoria foi adiada.",
    "aviso": "O prazo da eleição termina em maio.",
    "letter": "The university opened a new library.",
}


def test_each_document_has_its_language_until_one_is_chosen_for_all(empty):
    with empty.site.connect() as collection:
        estante.add_documents(collection, [estante.Document(*item) for item in TEXTS.items()])
    start = empty.get("/").text
    assert "2 in Portuguese" in start and "1 in English" in start and " selected>Read all" not in start
    assert '<p id="language" class="small">English' in empty.get("/document?id=letter").text
    listed = empty.get("/search?language=en").text
    assert "new library" in listed and "reitoria" not in listed
    empty.post("/language", data={"language": "pt"})
    assert " selected>Read all as Portuguese" in empty.get("/").text
    assert '<p id="language" class="small">Portuguese' in empty.get("/document?id=letter").text
    empty.post("/language", data={"language": "auto"})
    assert "1 in English" in empty.get("/").text
