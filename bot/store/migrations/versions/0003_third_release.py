"""What release 0.3.0 adds. No stored row changes."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("runner", sa.Text()))
    op.add_column("jobs", sa.Column("rerun_runner", sa.Text()))
    op.add_column("sightings", sa.Column("recovered_at", sa.Double()))
    _create_table(
        "assessments",
        sa.Column("pull", sa.BigInteger(), primary_key=True),
        sa.Column("sha", sa.Text(), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("change", sa.LargeBinary()),
        sa.Column("facts", sa.LargeBinary(), nullable=False),
        sa.Column("verdicts", sa.JSON(), nullable=False),
    )
    op.create_index("assessments_by_time", "assessments", ["repository_id", "at"])
    _add_outcomes()
    _add_pages()


def _add_pages() -> None:
    op.add_column("branch_runs", sa.Column("attempt", sa.Integer()))
    op.add_column("branch_runs", sa.Column("subject", sa.Text()))
    op.add_column("branch_runs", sa.Column("author", sa.Text()))
    op.create_index("branch_runs_by_time", "branch_runs", ["repository_id", "at"])
    op.add_column("branch_jobs", sa.Column("name", sa.Text()))
    op.add_column("branch_jobs", sa.Column("failed_before", sa.Text()))
    _create_table(
        "pull_states",
        sa.Column("number", sa.BigInteger(), primary_key=True),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("title", "author", "head_sha")),
        sa.Column("is_open", sa.Boolean(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("red_sha", sa.Text()),
    )


def _add_outcomes() -> None:
    op.add_column("repositories", sa.Column("silent", sa.Boolean()))
    op.add_column("backfills", sa.Column("walked", sa.Double()))
    _create_table(
        "outcomes",
        sa.Column("pull", sa.BigInteger(), primary_key=True),
        sa.Column("key", sa.Text(), primary_key=True),
        *(
            sa.Column(n, sa.Text(), nullable=False)
            for n in ("sha", "name", "url", "verdict", "rule", "title")
        ),
        *(sa.Column(name, sa.Text()) for name in ("confidence", "likely", "cause", "merged_as")),
        *(sa.Column(name, sa.Text()) for name in ("outcome", "outcome_url", "correction")),
        sa.Column("workflow_id", sa.BigInteger()),
        sa.Column("from_fork", sa.Boolean(), nullable=False),
        sa.Column("started_at", sa.Double(), nullable=False),
        sa.Column("at", sa.Double(), nullable=False),
        sa.Column("outcome_at", sa.Double()),
    )
    op.create_index("outcomes_by_time", "outcomes", ["repository_id", "at"])
    op.create_index("outcomes_by_rule", "outcomes", ["repository_id", "rule", "at"])
    op.create_index("outcomes_by_cause", "outcomes", ["repository_id", "cause", "at"])
    op.create_index("outcomes_by_merge", "outcomes", ["repository_id", "merged_as"])
    _create_table(
        "disputes",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("login", sa.Text(), primary_key=True),
        sa.Column("pull", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "verdict", "why", "url")),
        sa.Column("at", sa.Double(), nullable=False),
    )


def _create_table(name: str, *columns: sa.schema.SchemaItem) -> None:
    owner = sa.ForeignKey("repositories.id", ondelete="CASCADE")
    op.create_table(name, sa.Column("repository_id", sa.BigInteger(), owner, primary_key=True), *columns)
