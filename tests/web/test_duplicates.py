from playwright.sync_api import expect

import estante

TEXT = "Peço que a câmara mantenha aberta a biblioteca do bairro, onde as crianças estudam todas as tardes."


def test_groups_and_how_two_copies_differ(serve, tab, tmp_path):
    texts = {"x": "Falta água.", "y": "Falta água.", "a": TEXT, "b": TEXT, "<i>c": f"{TEXT}\n<b>Ana Leite"}
    with estante.open_collection(tmp_path / "c", create=True) as collection:
        estante.add_documents(collection, [estante.Document(*each) for each in texts.items()])
    page = tab(serve(tmp_path / "c")[1], locale="pt-BR")
    page.goto("/search")
    page.get_by_role("link", name="Duplicados").click()
    expect(page.locator(".hits .chip")).to_have_text(["3 documentos", "2 documentos"])
    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").click()
    assert "<i>c;1;near;" in download.value.path().read_text("utf-8-sig")
    page.get_by_role("link", name="Grupo 1").click()
    expect(page.locator("#differences ins")).to_have_text("<b>Ana Leite")
    page.get_by_role("link", name="b", exact=True).click()
    expect(page.locator("article")).to_contain_text("Os dois textos são iguais")


def test_a_long_search_is_a_job_and_a_lost_group_is_explained(empty):
    assert empty.get("/duplicates").status_code < 500
    empty.upload({f"{name}.txt": f"{TEXT} " * 5_000 for name in "ab"})
    assert "Find the copies" in empty.get("/duplicates").text
    empty.work("/build/duplicates")
    assert "all identical" in empty.get("/duplicates").text
    assert "no group 7" in empty.get("/duplicates?group=7").text
