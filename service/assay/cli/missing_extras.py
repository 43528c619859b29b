"""Says which extra would have read the files that a command couldn't, in whole or in part."""

from collections import defaultdict
from collections.abc import Iterable

from assay.cli.terminal import say
from assay.exports.values import extras_wanted_by
from assay.extras import how_to_install
from assay.jsonvalues import JsonObject

_NAMED_FILES = 3


class MissingExtras:
    def __init__(self) -> None:
        self._files: dict[str, list[str]] = defaultdict(list)

    def note(self, file: str, findings: Iterable[JsonObject]) -> None:
        for extra in {extra for finding in findings for extra in extras_wanted_by(finding)}:
            self._files[extra].append(file)

    def report(self, *, server: str | None = None, then: str = "") -> None:
        for extra, files in sorted(self._files.items()):
            named = ", ".join(files[:_NAMED_FILES])
            if len(files) > _NAMED_FILES:
                named += f" and {len(files) - _NAMED_FILES:,} more"
            where = f" on the server at {server}" if server else ""
            lack = f"The `{extra}` extra is missing{where}, so all or part of {named} was not read."
            say(f"{lack} {how_to_install(extra)} {then}".rstrip())
