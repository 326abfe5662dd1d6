"""Finding likely mistakes in done sentences."""
