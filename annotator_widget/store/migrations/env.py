"""Alembic's entry point. It runs in the transaction that `Database` hands it."""

from alembic import context

from annotator_widget.store.tables import metadata

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=metadata,
    render_as_batch=True,
)
context.run_migrations()
