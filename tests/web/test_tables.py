"""The Tables screen in a browser."""

import openpyxl
from playwright.sync_api import expect

import estante


def test_from_a_doubtful_column_to_a_cells_documents_and_the_report(shelf, serve, tab, tmp_path):
    with estante.open_collection(shelf) as collection:
        collection.documents.add(
            estante.Document(x.id, x.text, {"data": f"0{1 + n % 2}/03/2024", "local": "Recife - PE"})
            for n, x in enumerate(list(collection.documents))
        )
    page = tab(serve(shelf)[1])
    page.locator("#stage-tables").click()
    page.get_by_label("Cross with").select_option("data")
    expect(page.get_by_role("alert").first).to_contain_text("01/03/2024")
    page.get_by_label("Order of dates").select_option("mdy")
    expect(page.locator(".crosstab thead th")).to_have_text(["category", "2024-01", "2024-02", "total"])
    expect(page.locator("figure img")).not_to_have_js_property("naturalWidth", 0)

    with page.expect_download() as download:
        page.get_by_role("button", name="Download as a spreadsheet").click()
    download.value.save_as(tmp_path / "report.xlsx")
    assert "Distribution" in openpyxl.load_workbook(tmp_path / "report.xlsx").sheetnames

    cell = page.locator(".crosstab tbody td a").first
    count = cell.inner_text().split()[-2]
    cell.click()
    expect(page.locator(".count")).to_have_text(f"{count} documents")
    page.get_by_text("Filter by a column").click()
    page.get_by_label("Filter by column").select_option("local")
    page.get_by_label("Value or range").fill("PE")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".notice")).to_contain_text("Recife - PE")
    page.get_by_role("link", name="local=PE").click()
    expect(page.locator(".count")).to_have_text(f"{count} documents")
