"""What release 0.2.0 adds. No stored row changes."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("installations", sa.Column("permissions_changed_at", sa.Double()))
    _create_table(
        "announced_runs",
        sa.Column("sha", sa.Text(), primary_key=True),
        sa.Column("run_id", sa.BigInteger(), primary_key=True),
        sa.Column("at", sa.Double(), nullable=False),
    )


def _create_table(name: str, *columns: sa.schema.SchemaItem) -> None:
    owner = sa.ForeignKey("repositories.id", ondelete="CASCADE")
    op.create_table(name, sa.Column("repository_id", sa.BigInteger(), owner, primary_key=True), *columns)
