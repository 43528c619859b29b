"""PDF files, as a viewer shows them.

A PDF is instructions for drawing, so its text layer may hold words that nobody sees, and lack some that
everybody does. `page` draws each page with and without its text to find out which.
"""

from assay.documents.formats.pdf.file import draw_pdf, read_pdf

__all__ = ["draw_pdf", "read_pdf"]
