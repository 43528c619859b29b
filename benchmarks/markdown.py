"""Figures in the form that the docs give them."""

from collections.abc import Iterable, Sequence


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], *, labels: int = 1) -> None:
    """The first `labels` columns are aligned left. Each row is printed as soon as `rows` gives it."""
    print()
    print(_line(headings))
    print("|" + "---|" * labels + "--:|" * (len(headings) - labels), flush=True)
    for row in rows:
        if len(row) != len(headings):
            raise ValueError(f"The row {row} doesn't fit the headings {headings}.")
        print(_line(row), flush=True)
    print()


def share(part: int, whole: int) -> str:
    return f"{part / whole:.1%} ({part:,} of {whole:,})" if whole else ""


def share_of(results: Sequence[bool]) -> str:
    return share(sum(results), len(results))


def _line(cells: Sequence[object]) -> str:
    texts = (f"{cell:,}" if isinstance(cell, int) else str(cell).replace("|", r"\|") for cell in cells)
    return f"| {' | '.join(texts)} |"
