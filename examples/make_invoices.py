"""Writes the sample PDFs in examples/invoices. The businesses and numbers in them are made up."""

from pathlib import Path

INVOICES = {
    "march": ("58041", "Harbour Office Supplies", "2026-03-12", "240.00", "48.00", "288.00"),
    "april": ("7315", "Larch Lane Printers", "2026-04-17", "85.50", "17.10", "102.60"),
    # Two digits of this total are swapped, so that the tutorial has something to review.
    "may": ("90462", "Northgate Couriers", "2026-05-21", "300.00", "60.00", "630.00"),
}


def invoice(number: str, supplier: str, issued: str, net: str, tax: str, total: str) -> bytes:
    return pdf(
        [
            "INVOICE",
            "",
            f"Number: {number}",
            f"Supplier: {supplier}",
            f"Issued: {issued}",
            f"Total: {total}",
            "",
            "The total is made up of",
            f"Net: {net}",
            f"Tax: {tax}",
        ]
    )


def pdf(lines: list[str]) -> bytes:
    """One A5 page of plain ASCII lines, which must hold no bracket or backslash."""
    text = "BT /F 14 Tf 24 TL 50 540 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        "<< /Type /Pages /Count 1 /Kids [3 0 R] >>",
        "<< /Type /Page /Parent 2 0 R /MediaBox [0 0 420 595] /Contents 4 0 R "
        "/Resources << /Font << /F 5 0 R >> >> >>",
        f"<< /Length {len(text)} >>\nstream\n{text}\nendstream",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    file = "%PDF-1.4\n%\0\n"  # The zero byte tells git not to change the line ends, which would move offsets.
    offsets = "0000000000 65535 f \n"
    for number, body in enumerate(objects, start=1):
        offsets += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{body}\nendobj\n"
    size = len(objects) + 1
    trailer = f"trailer\n<< /Size {size} /Root 1 0 R >>\nstartxref\n{len(file)}\n%%EOF\n"
    return f"{file}xref\n0 {size}\n{offsets}{trailer}".encode("ascii")


if __name__ == "__main__":
    for month, values in INVOICES.items():
        (Path(__file__).parent / "invoices" / f"{month}.pdf").write_bytes(invoice(*values))
