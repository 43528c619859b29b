"""The pages that list settings, routes and commands say what the code does."""

import re
from pathlib import Path

from typer.main import get_command

from assay.api.app import create_app
from assay.cli.main import app
from assay.settings import Settings
from assay.workflow.views import Extraction

DOCS = Path(__file__).parents[2] / "docs/reference"


def rows(page, start):
    lines = (DOCS / page).read_text(encoding="utf-8").splitlines()
    return [
        [cell.strip() for cell in line.split("|")[1:-1]]
        for line in lines
        if re.match(rf"\| `({start})", line)
    ]


def test_the_settings_page_gives_every_setting_with_its_default_and_meaning():
    def default(field):
        if isinstance(field.default, bool):
            return f"`{field.default}`".lower()
        return "" if field.default_factory or field.default in (None, "", ()) else f"`{field.default}`"

    assert rows("settings.md", "ASSAY_") == [
        [f"`ASSAY_{name.upper()}`", default(field), field.description]
        for name, field in Settings.model_fields.items()
    ]


def test_the_api_page_gives_every_route_with_its_role():
    def role(operation):
        if "security" not in operation:
            return "no key"
        return " or ".join(f"`{role}`" for each in operation["security"] for role in each["key"]) or "any"

    paths = create_app(None).openapi()["paths"]
    assert {route: needed for route, needed, _ in rows("http-api.md", "[A-Z]+ /")} == {
        f"`{method.upper()} {path}`": role(operation)
        for path in paths
        for method, operation in paths[path].items()
    }


def test_the_api_pages_example_has_exactly_the_fields_of_an_extraction():
    example = re.search(
        r'```json\n(\{"id".*?)```', (DOCS / "http-api.md").read_text(encoding="utf-8"), re.DOTALL
    )[1]
    extraction = Extraction.model_validate_json(example, extra="forbid")
    assert extraction.model_dump(exclude_unset=True) == extraction.model_dump()


def test_the_command_line_page_gives_every_command_and_option():
    def words(command, name):
        yield f"`{name}"
        yield from (option for each in command.params for option in each.opts if option.startswith("--"))
        for below, each in getattr(command, "commands", {}).items():
            yield from words(each, f"{name} {below}")

    page = (DOCS / "command-line.md").read_text(encoding="utf-8")
    assert [word for word in words(get_command(app), "assay") if word not in page] == []
