"""Alembic runs this with the connection that `assay.store.migrate` gives it, inside its transaction."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
