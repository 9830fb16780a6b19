"""The schema, as Alembic revisions. A released revision is never edited."""
