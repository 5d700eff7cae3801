"""What release 0.2.0 adds. No stored row changes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("installations", sa.Column("permissions_changed_at", sa.Double()))
    op.add_column("repositories", sa.Column("check_enabled", sa.Boolean()))
    op.add_column("repositories", sa.Column("issues_enabled", sa.Boolean()))
    op.add_column("jobs", sa.Column("issue", sa.BigInteger()))
    op.add_column("jobs", sa.Column("versions", sa.JSON()))
    op.add_column("baselines", sa.Column("versions", sa.JSON()))
    op.add_column("reruns", sa.Column("by_author", sa.Boolean()))
    op.add_column("sightings", sa.Column("untouched", sa.Boolean()))
    _create_table(
        "marks",
        sa.Column("pull", sa.BigInteger(), primary_key=True),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("subject", sa.Text(), primary_key=True),
        sa.Column("login", sa.Text(), nullable=False),
        sa.Column("issue", sa.BigInteger()),
        sa.Column("note", sa.Text()),
        sa.Column("at", sa.Double(), nullable=False),
    )
    _create_table(
        "branch_runs",
        sa.Column("run_id", sa.BigInteger(), primary_key=True),
        sa.Column("workflow_id", sa.BigInteger(), nullable=False),
        sa.Column("workflow", sa.Text(), nullable=False),
        sa.Column("sha", sa.Text(), nullable=False),
        sa.Column("url", sa.Text(), nullable=False),
        sa.Column("conclusion", sa.Text(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("ended_at", sa.Double(), nullable=False),
        sa.Column("listed", sa.Boolean(), nullable=False),
    )
    op.create_index("branch_runs_by_workflow", "branch_runs", ["repository_id", "workflow_id", "at"])
    _create_table(
        "branch_jobs",
        sa.Column("run_id", sa.BigInteger(), primary_key=True),
        sa.Column("job_key", sa.Text(), primary_key=True),
        sa.Column("workflow_id", sa.BigInteger(), nullable=False),
        sa.Column("job", sa.Text(), nullable=False),
        sa.Column("passed", sa.Boolean(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_index("branch_jobs_by_job", "branch_jobs", ["repository_id", "workflow_id", "job", "at"])
    op.create_index("branch_jobs_by_key", "branch_jobs", ["repository_id", "job_key"])
    _create_table(
        "backfills",
        sa.Column("since", sa.Double(), nullable=False),
        sa.Column("reached", sa.Double(), nullable=False),
        sa.Column("runs", sa.Integer(), nullable=False),
        sa.Column("due_at", sa.Double()),
    )
    _create_table(
        "tracking_issues",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("members", sa.JSON(), nullable=False),
        sa.Column("number", sa.BigInteger()),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("digest", sa.Text(), nullable=False),
        sa.Column("opened_at", sa.Double(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
    )
    _create_table(
        "announced_runs",
        sa.Column("sha", sa.Text(), primary_key=True),
        sa.Column("run_id", sa.BigInteger(), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
    )
    op.create_table(
        "set_aside",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
    )


def _create_table(name: str, *columns: sa.schema.SchemaItem) -> None:
    owner = sa.ForeignKey("repositories.id", ondelete="CASCADE")
    op.create_table(name, sa.Column("repository_id", sa.BigInteger(), owner, primary_key=True), *columns)
