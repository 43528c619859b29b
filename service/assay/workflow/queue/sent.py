"""What a caller sends, whether it is one document or a bundle."""

from dataclasses import dataclass, field
from hashlib import sha256

import msgspec

from assay.contracts.contract import Contract
from assay.documents.names import kept_name
from assay.documents.pieces import File
from assay.jsonvalues import Json, JsonObject, dumps
from assay.workflow.access.keys import Caller

_SORTED = msgspec.json.Encoder(order="sorted", decimal_format="number")


@dataclass(frozen=True, kw_only=True)
class Sent:
    content: str | bytes | File
    """Text, which is kept as it is, or a file: its bytes alone, or with their declared encoding."""
    file_name: str | None = None
    """What people know the document by. Without it, a `File` goes by its own name."""
    inputs: JsonObject = field(default_factory=dict)
    metadata: JsonObject = field(default_factory=dict)
    webhook: str | None = None
    idempotency_key: str | None = None
    rerun: bool = False
    """If the caller has sent this file with this metadata before, it is a rerun of that, and no duplicate."""
    caller: Caller | None = None
    """Who submits it, and so what it may use. None is the operator, who reaches all of the tenant."""

    @property
    def text_or_file(self) -> str | File:
        return File(self.content) if isinstance(self.content, bytes) else self.content

    @property
    def name(self) -> str | None:
        own = self.content.name if isinstance(self.content, File) else None
        return kept_name(self.file_name or own or "")

    @property
    def key_digest(self) -> str | None:
        key = self.idempotency_key
        return None if key is None else sha256(key.encode(errors="surrogatepass")).hexdigest()

    def digest_with(self, *others: object) -> str:
        """Of these values and the content. With its file under another name, a request is the same one."""
        digest, content = sha256(_SORTED.encode(others)), self.text_or_file
        digest.update(content.encode(errors="surrogatepass") if isinstance(content, str) else content.content)
        return digest.hexdigest()


def as_asked(contract: str | JsonObject | Contract) -> Json:
    """What stands for a contract in a request's digest."""
    return [contract.reference, contract.digest] if isinstance(contract, Contract) else dumps(contract)
