import zipfile
from xml.sax.saxutils import escape

import pytest


@pytest.fixture(scope="session")
def write_pdf():
    def write(path, *pages):
        """Each page is a list of lines, or None for a picture."""
        font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
        kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
        objects = [
            "<</Type/Catalog/Pages 2 0 R>>",
            f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        ]
        for lines in pages:
            shown = "".join(f"<{line.encode('cp1252').hex()}> Tj T* " for line in lines or [])
            content = f"BT /F 6 Tf 9 TL 20 800 Td {shown}ET"
            content = content if lines else "BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
            objects += [
                f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 2000 842]/Contents {len(objects) + 2} 0 R"
                f"/Resources<</Font<</F {font}>>>>>>",
                f"<</Length {len(content)}>>\nstream\n{content}\nendstream",
            ]
        body = "".join(f"{n} 0 obj\n{part}\nendobj\n" for n, part in enumerate(objects, start=1))
        path.write_text(f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF")

    return write


@pytest.fixture(scope="session")
def write_docx():
    def write(path, lines):
        """Every other line is in a table."""
        paragraphs = [f"<w:p><w:r><w:t>{escape(line)}</w:t></w:r></w:p>" for line in lines]
        paragraphs[1::2] = [
            f"<w:tbl><w:tr><w:tc>{p}</w:tc></w:tr></w:tbl>" for p in paragraphs[1::2]
        ]
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr(
                "word/document.xml",
                '<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">'
                f"<w:body>{''.join(paragraphs)}</w:body></w:document>",
            )

    return write
