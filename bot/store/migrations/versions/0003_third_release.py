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


def _create_table(name: str, *columns: sa.schema.SchemaItem) -> None:
    owner = sa.ForeignKey("repositories.id", ondelete="CASCADE")
    op.create_table(name, sa.Column("repository_id", sa.BigInteger(), owner, primary_key=True), *columns)
