from tests.databases import address, study  # noqa: F401
