"""Databases for the tests that need one, and logging as each test found it."""

import asyncio
import logging
import os
import secrets
from urllib.parse import urlsplit

import pytest

from assay.evidence.embeddings import vectors
from assay.evidence.embeddings.files import DEFAULT_ENGLISH_MODEL, fetch
from assay.settings import Settings
from assay.telemetry.logs import QuietFormatter

# Only a test that asks for `with_embeddings` waits for that model, or depends on what it makes of a label.
os.environ["ASSAY_EMBEDDING_MODEL"] = "none"


@pytest.fixture(autouse=True)
def own_log_handlers():
    """A command that runs in this process sets up logging, to a stream that ends with its test."""
    yield
    for handler in logging.root.handlers[:]:
        if isinstance(handler.formatter, QuietFormatter):
            logging.root.removeHandler(handler)


@pytest.fixture(scope="session")
def embedding_folder():
    """The default embedding model, which is downloaded if this machine lacks it."""
    return fetch(Settings.model_fields["embedding_model"].default)


@pytest.fixture(scope="session")
def embedding_model(embedding_folder):
    return vectors.EmbeddingModel(str(embedding_folder), wait_seconds=200)


@pytest.fixture
def with_embeddings(embedding_model, monkeypatch):
    monkeypatch.setattr(vectors, "_source", embedding_model.vectors_of)


@pytest.fixture(scope="session")
def english_model():
    return vectors.EmbeddingModel(str(fetch(DEFAULT_ENGLISH_MODEL)), wait_seconds=200)


@pytest.fixture
def with_message_embeddings(embedding_model, english_model, monkeypatch):
    """Both models, as the classifier of choices has them by default."""
    monkeypatch.setattr(vectors, "_models", vectors.Models(embedding_model, english_model))


@pytest.fixture
def postgres_url():
    """A new, empty database on the server that ASSAY_TEST_POSTGRES_URL names."""
    server = os.environ.get("ASSAY_TEST_POSTGRES_URL")
    if not server:
        give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        give_up("Set ASSAY_TEST_POSTGRES_URL to a PostgreSQL user that may create databases.")
    name = f"assay_test_{secrets.token_hex(6)}"
    _administer(server, f"CREATE DATABASE {name}")
    yield urlsplit(server)._replace(path=f"/{name}").geturl()
    _administer(server, f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(params=["sqlite", "postgres"])
def database_url(request, tmp_path):
    """An empty database of each kind."""
    return (
        request.getfixturevalue("postgres_url")
        if request.param == "postgres"
        else f"sqlite:///{tmp_path}/assay.db"
    )


@pytest.fixture
def on_each_database(database_url):
    return Settings(database_url=database_url)


@pytest.fixture
def on_sqlite(tmp_path):
    return Settings(data_dir=tmp_path / "data", database_url=None)


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Makes entry points discoverable, as installing a package does."""

    def declare(entries):
        folder = tmp_path / "rules-1.dist-info"
        folder.mkdir()
        (folder / "METADATA").write_text("Name: rules\nVersion: 1\n")
        lines = [f"{name} = {target}" for name, target in entries.items()]
        (folder / "entry_points.txt").write_text("\n".join(["[assay.rules]", *lines]))
        monkeypatch.syspath_prepend(tmp_path)

    return declare


def _administer(server, statement):
    import asyncpg

    async def execute():
        connection = await asyncpg.connect(urlsplit(server)._replace(scheme="postgresql").geturl())
        await connection.execute(statement)
        await connection.close()

    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        runner.run(execute())


@pytest.fixture
def no_tables(monkeypatch):
    """As if no table could be found, for a test of how the model reads a list itself."""
    monkeypatch.setattr("assay.readers.table.reader.tables_for", lambda *_: {})


@pytest.fixture
def no_places(monkeypatch):
    """As if no label said anything of a value, for a test that needs a misplaced one to pass."""
    monkeypatch.setattr("assay.checks.places.run.placements_of", lambda task, draft: {})
