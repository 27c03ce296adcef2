"""Small documents, made on the spot."""

import io

import docx

from corpora.options import ReadOptions
from corpora.reader import parse_parts


def blocks_of(name, content):
    data = content if isinstance(content, bytes) else content.encode()
    (document,) = parse_parts(data, name, ReadOptions())
    return document.blocks


def texts_of(name, content):
    return [block.text for block in blocks_of(name, content)]


def word(*paragraphs, change=lambda document: None):
    """A paragraph is its text, or its text and style. A list of rows is a table."""
    document = docx.Document()
    for paragraph in paragraphs:
        if isinstance(paragraph, list):
            table = document.add_table(0, len(paragraph[0]))
            for row in paragraph:
                for cell, text in zip(table.add_row().cells, row, strict=True):
                    cell.text = text
        else:
            document.add_paragraph(*([paragraph] if isinstance(paragraph, str) else paragraph))
    change(document)
    document.save(file := io.BytesIO())
    return file.getvalue()


def pdf(*pages, trailer=""):
    """A page is a list of (x, y, text), to which a size and "Bold" may be added."""

    def shown(x, y, text, size=11, font="Plain"):
        return f"BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET"

    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica{} >>"
    fonts = f"<< /Font << /Plain {font.format('')} /Bold {font.format('-Bold')} >> >>"
    kids = " ".join(f"{3 + 2 * n} 0 R" for n in range(len(pages)))
    objects = ["<< /Type /Catalog /Pages 2 0 R >>"]
    objects.append(f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 612 792] >>")
    for page in pages:
        stream = "\n".join(shown(*line) for line in page)
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<< /Type /Page /Parent 2 0 R /Resources {fonts} {contents} >>")
        objects.append(f"<< /Length {len(stream)} >>\nstream\n{stream}\nendstream")
    body = "".join(f"{n} 0 obj\n{text}\nendobj\n" for n, text in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<< /Root 1 0 R {trailer} >>\n%%EOF".encode()
