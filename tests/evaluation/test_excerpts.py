from assay.evaluation.excerpts import Highlight, excerpt


def test_overlapping_highlights_are_split_and_no_text_is_lost():
    pieces = excerpt("abcdefg", [Highlight(1, 4, "read", "/a"), Highlight(3, 6, "expected", "/a")])
    assert [(piece.text, [each.kind for each in piece.highlights]) for piece in pieces] == [
        ("a", []),
        ("bc", ["read"]),
        ("d", ["read", "expected"]),
        ("ef", ["expected"]),
        ("g", []),
    ]


def test_a_long_document_is_cut_to_what_lies_near_its_highlights():
    text = "x" * 50_000 + "Total 5" + "y" * 50_000
    pieces = list(excerpt(text, [Highlight(50_006, 50_007, "read", "/total")]))
    shown = "".join(piece.text for piece in pieces)
    assert "xTotal 5y" in shown
    assert len(shown) < 2000
    assert len(shown) + sum(piece.omitted for piece in pieces) == len(text)
