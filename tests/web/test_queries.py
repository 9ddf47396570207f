import estante


def test_the_page_offers_spellings_explains_refusals_and_keeps_the_word(empty):
    with empty.site.connect() as collection:
        texts = ["O governo ouviu Dominguetti sobre a vacina.", "O governo e o partido não se falam."]
        estante.add_documents(collection, [estante.Document(str(n), text) for n, text in enumerate(texts)])
        estante.search_collection(collection, "governo")

    def page(path, query):
        response = empty.get(path, params={"q": query})
        assert response.status_code == 200
        return response.text

    assert "q=Dominguetti" in page("/search", "Dominghetti")
    assert "must be from 1 to 1,000" in page("/search", "governo NEAR/0 vacina")
    assert page("/concordance", "governo -partido").count("<mark>governo</mark>") == 2
