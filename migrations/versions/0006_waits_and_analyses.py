"""Add to `tasks` when each began to wait, and to the view `job_results` the analysis of each job."""

from importlib import import_module
from time import time

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.add_column("tasks", sa.Column("queued_at", sa.Double))
    op.execute(sa.text("UPDATE tasks SET queued_at = :now WHERE state = 'queued'").bindparams(now=time()))

    earlier = import_module("edgematch_service.migrations.versions.0004_budgets_tags_terms")
    view = earlier.JOB_RESULTS.replace(
        "\nFROM", ",\n    {fingerprint} AS fingerprint,\n    jobs.difficulty\nFROM"
    )
    if op.get_bind().dialect.name == "postgresql":
        fingerprint = "replace(CAST(jobs.fingerprint AS text), '-', '')"
        # Replacing it keeps the grants on it, and the views that users have built on it.
        op.execute(
            view.format(**earlier.POSTGRESQL, fingerprint=fingerprint).replace("CREATE", "CREATE OR REPLACE")
        )
    else:
        op.execute("DROP VIEW job_results")
        op.execute(view.format(**earlier.SQLITE, fingerprint="jobs.fingerprint"))
