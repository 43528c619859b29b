"""PDFs made from some pages of another, which look the same and hold nothing of the other pages.

A library's own way to copy a page takes all that the page refers to. In many files that is every page's
pictures, and through a form every page's values, while what says that a layer is hidden is left behind. So
pikepdf only reads and writes the objects here, and these modules choose them:

- `file` opens a PDF, and puts a new one together.
- `copying` copies what a page draws, and `resources` tells what that is.
- `annotations` and `layers` keep the pages' own share of the file's form and layers.
"""

from assay.documents.bundles.pdf.file import PdfPages

__all__ = ["PdfPages"]
