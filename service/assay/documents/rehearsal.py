"""A PDF for the preloaded process to read, so that no later file pays for what only the first reading does.

PDFium lists the machine's fonts when a page first uses one that it doesn't embed.
"""

from assay.documents.reading import read_document

_PAGE = b"""%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Count 1 /Kids [3 0 R] >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 600 800] /Contents 4 0 R
/Resources << /Font << /F << /Type /Font /Subtype /Type1 /BaseFont /Helvetica >> >> >> >> endobj
4 0 obj << /Length 41 >> stream
BT /F 10 Tf 40 760 Td (Total 42.50) Tj ET
endstream endobj
trailer << /Root 1 0 R >>
%%EOF
"""


def rehearse() -> str:
    return read_document(_PAGE).text
