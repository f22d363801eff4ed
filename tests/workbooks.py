"""The least that a spreadsheet program takes for a workbook, as no library that writes one is a dependency."""

import io
import zipfile
from xml.sax.saxutils import escape

_RELATIONS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def workbook(sheets):
    """The bytes of an .xlsx file, from each sheet's comma-separated text by its name."""

    def cell(value):
        if value.lstrip("-").replace(".", "").isdigit():
            return f"<c><v>{value}</v></c>"
        return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'

    def links(kind, targets):
        each = (f'<Relationship Id="r{n}" Type="{_RELATIONS}/{kind}" Target="{to}"/>' for n, to in enumerate(targets))
        return f"<Relationships>{''.join(each)}</Relationships>"

    files = [f"worksheets/sheet{number}.xml" for number in range(len(sheets))]
    listed = "".join(f'<sheet name="{escape(name)}" r:id="r{number}"/>' for number, name in enumerate(sheets))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as book:
        book.writestr("[Content_Types].xml", "<Types/>")
        book.writestr("_rels/.rels", links("officeDocument", ["xl/workbook.xml"]))
        book.writestr("xl/workbook.xml", f'<workbook xmlns:r="{_RELATIONS}"><sheets>{listed}</sheets></workbook>')
        book.writestr("xl/_rels/workbook.xml.rels", links("worksheet", files))
        for file, text in zip(files, sheets.values(), strict=True):
            rows = "".join(f"<row>{''.join(map(cell, line.split(',')))}</row>" for line in text.splitlines())
            book.writestr(f"xl/{file}", f"<worksheet><sheetData>{rows}</sheetData></worksheet>")
    return content.getvalue()
