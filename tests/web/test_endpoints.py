import pytest

NEW = [
    {"id": "a", "text": "🙂 O hospital de Lisboa recebeu vacinas para os pacientes."},
    {"id": "b", "text": "O time venceu o campeonato de futebol com um gol de zimbrozela."},
]


def test_classify_stores_nothing(client):
    labels = client.post("/api/classify", json={"documents": [*NEW, {"text": ""}]}).json()["labels"]
    assert [(x["id"], x["category"]) for x in labels] == [("a", "Saúde"), ("b", "Esporte"), ("", None)]
    assert "a" not in client.texts()


def test_a_new_document_is_found_at_once(client):
    documents = [{**document, "metadata": {"ano": 2024, "temas": ["x", True]}} for document in NEW]
    added = client.post("/api/documents", json={"documents": documents}).json()
    assert added == {"added": 2, "replaced": 0, "unchanged": 0, "skipped": []}
    (hit,) = client.get("/api/search?q=zimbrozela").json()["hits"]
    ((start, end),) = hit["snippet"]["highlights"]
    assert (hit["id"], hit["snippet"]["text"][start:end]) == ("b", "zimbrozela")
    assert hit["metadata"] == {"ano": 2024, "temas": ["x", True]}
    assert hit["category"] and "came after the sorting" not in client.get("/sorting").text


def test_entities_count_characters(empty):
    (tagged,) = empty.post("/api/entities", json={"documents": NEW[:1]}).json()["documents"]
    assert any("Lisboa" in entity["text"] for entity in tagged["entities"])
    assert all(NEW[0]["text"][x["start"] : x["end"]] == x["text"] for x in tagged["entities"])


def test_a_missing_index_is_built_while_the_caller_waits_elsewhere(client):
    response = client.get("/api/entities?kind=LOCAL")
    assert (response.status_code, response.headers["retry-after"]) == (503, "5")
    client.finish(f"/jobs/{client.site.jobs.last('names').id}")
    assert "Lisboa" in [name["name"] for name in client.get("/api/entities?kind=LOCAL").json()]


def test_a_failed_build_is_reported(empty):
    empty.post("/api/documents", json={"documents": NEW})
    assert empty.get("/api/thesaurus/terms").status_code == 503
    empty.finish(
        f"/jobs/{empty.site.jobs.start('sort', lambda collection: None, '/').id}"
    )  # next in the queue
    assert "too little text" in empty.get("/api/thesaurus/terms").json()["detail"]


def test_thesaurus(client):
    entry = client.get("/api/thesaurus?term=Hospitais&top=3").json()
    assert (entry["term"]["key"], [link["rank"] for link in entry["links"]]) == ("hospital", [1, 2, 3])
    assert client.get("/api/thesaurus?term=zimbrozela").status_code == 404


@pytest.mark.parametrize(
    ("address", "body", "status", "said"),
    [
        ("classify", '{"documents": [{"text": "a"}]}', 400, "no categories yet"),
        ("classify", '{"documents": [{"id": "a"}]}', 422, "documents.0.text"),
        ("classify", "{", 422, "JSON"),
        ("documents", '{"documents": [{"id": "a", "text": ""}, {"id": "a", "text": ""}]}', 422, "repeated"),
        ("documents", '{"documents": [{"id": "\\ud800", "text": ""}]}', 422, "documents.0.id"),
        ("documents", '{"documents": [{"id": "a", "text": "", "metadata": {"n": NaN}}]}', 422, "metadata"),
    ],
)
def test_mistakes_are_named(empty, address, body, status, said):
    response = empty.post(f"/api/{address}", content=body, headers={"content-type": "application/json"})
    assert (response.status_code, said in response.json()["detail"]) == (status, True)


def test_the_description_holds_the_api_and_no_page(empty):
    paths = [
        "classify",
        "documents",
        "review",
        "answers",
        "search",
        "thesaurus",
        "thesaurus/terms",
        "entities",
    ]
    assert list(empty.get("/openapi.json").json()["paths"]) == [f"/api/{path}" for path in paths]


def test_an_id_may_be_a_number(client):
    body = {"documents": [{"id": 7, "text": "O hospital abriu."}]}
    assert client.post("/api/classify", json=body).json()["labels"][0]["id"] == "7"
    client.post("/api/documents", json=body)
    assert client.texts()["7"] == "O hospital abriu."
