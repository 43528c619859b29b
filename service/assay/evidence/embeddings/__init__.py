"""How near two short texts are in meaning, across languages. It needs the `embeddings` extra.

The model is loaded on first use, in about 2 seconds and 430 MB. So ask only where words settle nothing.
"""

from assay.evidence.embeddings.messages import embedding_in_use
from assay.evidence.embeddings.vectors import similarities, vectors_of

__all__ = ["embedding_in_use", "similarities", "vectors_of"]
