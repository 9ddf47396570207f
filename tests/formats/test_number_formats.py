import datetime

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import number, opendocument, style, table
from odf.text import P

from estante.formats.number_formats import is_identifier, shown
from estante.formats.preview import preview
from estante.formats.sources import read_documents

TEXT = "Falta vacina no posto de saúde."


@pytest.mark.parametrize(
    ("value", "code", "expected", "identifier"),
    [
        (1310101, "00000-000", "01310-101", True),
        (1310101, r"00000\-000", "01310-101", True),
        (1234567890, r"000\.000\.000\-00", "012.345.678-90", True),
        (1234567890, '000"."000"."000"-"00', "012.345.678-90", True),
        (1234567890, "000.000.000-00", "012.345.678-90", True),
        (1234567890, r"000,000,000\-00", "012.345.678-90", True),
        (191, r"00\.000\.000\/0000\-00", "00.000.000/0001-91", True),
        (42, "000000", "000042", True),
        (1234, "00", "1234", True),
        (7, '"P-"000', "P-007", True),
        (33334444, r"[<=99999999]####\-####;\(##\)\ ####\-####", "3333-4444", True),
        (1133334444, r"[<=99999999]####\-####;\(##\)\ ####\-####", "(11) 3333-4444", True),
        (0.125, "0%", "13%", False),
        (0.125, "0.00%", "12.50%", False),
        (2.675, "0.00", "2.68", False),
        (2.5, "0.0#", "2.5", False),
        (1234, "#,##0", "1,234", False),
        (1234, r"#\ ##0", "1,234", False),
        (1234.5, '"R$" #,##0.00', "R$ 1,234.50", False),
        (-1234.5, r"[$R$-416]\ #,##0.00;[Red]\-[$R$-416]\ #,##0.00", "-R$ 1,234.50", False),
        (-3, "0.0", "-3.0", False),
        (0, '#,##0;-#,##0;"-"', "-", False),
        (1234.5, "0.00E+00", "1234.5", False),
    ],
)
def test_a_number_is_shown_as_its_format_says(value, code, expected, identifier):
    assert (shown(value, code), is_identifier(code)) == (expected, identifier)


def with_openpyxl(path):
    workbook = openpyxl.Workbook()
    for row in [[], [None, "id", "Texto", "CEP", "Nota"], [None, 7, TEXT, 1310101, 7]]:
        workbook.active.append(row)
    workbook.active["B3"].number_format, workbook.active["D3"].number_format = "0000", "00000-000"
    workbook.save(path)


def with_xlsxwriter(path):
    with xlsxwriter.Workbook(path) as workbook:
        sheet = workbook.add_worksheet()
        sheet.set_column(1, 1, None, workbook.add_format({"num_format": "0000"}))
        sheet.set_column(3, 3, None, workbook.add_format({"num_format": r"00000\-000"}))
        sheet.write_row(1, 1, ["id", "Texto", "CEP", "Nota"])
        sheet.write_row(2, 1, [7, TEXT, 1310101, 7])


def with_xlwt(path):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Folha")
    cells = [
        ("id", 7, "0000"),
        ("Texto", TEXT, "General"),
        ("CEP", 1310101, "00000-000"),
        ("Nota", 7, "General"),
    ]
    for column, (name, value, code) in enumerate(cells, 1):
        sheet.write(1, column, name)
        sheet.write(2, column, value, xlwt.easyxf(num_format_str=code))
    workbook.save(path)


def with_odfpy(path):
    book = opendocument.OpenDocumentSpreadsheet()
    for name, digits in [("id", 4), ("cep", 8)]:
        book.automaticstyles.addElement(numbers := number.NumberStyle(name=f"N{name}"))
        numbers.addElement(padded := number.Number(decimalplaces=0, minintegerdigits=digits))
        book.automaticstyles.addElement(style.Style(name=name, family="table-cell", datastylename=f"N{name}"))
    padded.addElement(number.EmbeddedText(position=3, text="-"))
    book.spreadsheet.addElement(sheet := table.Table(name="Folha"))
    sheet.addElement(table.TableColumn(numbercolumnsrepeated=3))
    sheet.addElement(table.TableColumn(defaultcellstylename="cep"))
    for cells in [[""], ["", "id", "Texto", "CEP", "Nota"], ["", 7, TEXT, 1310101, 7]]:
        sheet.addElement(row := table.TableRow())
        for column, value in enumerate(cells):
            kind = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            )
            own = {"stylename": "id"} if column == 1 else {}
            row.addElement(cell := table.TableCell(**kind, **own) if value else table.TableCell())
            if value:
                cell.addElement(P(text=str(value)))
    book.save(path)


@pytest.mark.parametrize(
    ("name", "write"),
    [("a.xlsx", with_openpyxl), ("a.xlsx", with_xlsxwriter), ("a.xls", with_xlwt), ("a.ods", with_odfpy)],
)
def test_identifiers_are_read_as_the_sheet_shows_them(tmp_path, name, write):
    write(tmp_path / name)
    [document] = read_documents([tmp_path / name], skipped=[])
    assert (document.id, document.metadata) == ("0007", {"CEP": "01310-101", "Nota": 7})
    assert (document.origin.row, document.origin.id_given, document.origin.layout.margin) == (3, True, 1)
    assert preview(tmp_path / name, name)[0].rows == [["0007", TEXT, "01310-101", "7"]]


def test_a_preview_shows_the_top_of_every_sheet_and_a_reading_all_its_formats(tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "a.xlsx") as workbook:
        sheet, padded = workbook.add_worksheet("Leis"), workbook.add_format({"num_format": "000000"})
        sheet.write_row(0, 0, ["Código", "Ementa", "Conteúdo"])
        for row in range(1, 12_000):
            sheet.write(row, 0, row, padded)
            sheet.write_row(row, 1, [f"Dispõe sobre a rua número {row}.", "PDF"])
        workbook.add_worksheet("Notas").write_column(0, 0, ["Dia", str(datetime.date(2024, 1, 2))])
        workbook.get_worksheet_by_name("Notas").write_column(0, 1, ["Quem", "Ana"])
    laws, notes = preview(path, "a.xlsx", rows=1)
    assert (laws.text_column, laws.id_column, laws.read) == ("Ementa", "Código", True)
    assert laws.rows == [["000001", "Dispõe sobre a rua número 1.", "PDF"]]
    assert (notes.columns, notes.rows, notes.read) == (["Dia", "Quem"], [["2024-01-02", "Ana"]], False)
    assert [x.id for x in read_documents([path], skipped=[])] == [f"{n:06}" for n in range(1, 12_000)]
