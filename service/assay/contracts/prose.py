"""Text in the model's own words."""

from assay.contracts.shapes import Origin, Shape, Text


def is_prose(shape: Shape) -> bool:
    """Such as a summary, which can be right in many wordings."""
    return any(
        isinstance(each, Text) and each.origin is Origin.INFERRED and not (each.pattern or each.format)
        for each in shape.variants
    )
