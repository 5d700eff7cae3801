"""What release 0.3.0 adds. No stored row changes."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("runner", sa.Text()))
    op.add_column("jobs", sa.Column("rerun_runner", sa.Text()))
    op.add_column("sightings", sa.Column("recovered_at", sa.Double()))
    op.add_column("sightings", sa.Column("signature", sa.Text()))
    op.create_index("sightings_by_signature", "sightings", ["signature", "at"])
    op.add_column("repositories", sa.Column("config_chain", sa.LargeBinary()))
    op.add_column("repositories", sa.Column("config_sources", sa.JSON()))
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
    op.add_column("repositories", sa.Column("config_search_at", sa.Double()))
    op.add_column("pulls", sa.Column("last_write", sa.JSON()))
    op.add_column("commits", sa.Column("branch", sa.Text()))
    _add_outcomes()
    _add_alerts()
    _add_sign_in()
    _add_incidents()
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
    op.create_index("pull_states_open", "pull_states", ["repository_id", "is_open", "at"])


def _add_alerts() -> None:
    op.create_table(
        "alert_hooks",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("told", sa.JSON(), nullable=False),
        *_columns(sa.Double, "sent_at failing_since", required="looked_at digest_at due_at"),
        *_columns(sa.Integer, required="streak failures"),
        sa.Column("error", sa.Text()),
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
    op.create_index("outcomes_by_end", "outcomes", ["repository_id", "outcome_at"])
    op.create_index("outcomes_by_key", "outcomes", ["repository_id", "key"])
    graded = ["repository_id", "verdict", "outcome", "correction", "confidence", "rule", "at"]
    op.create_index("outcomes_by_grade", "outcomes", graded)
    op.create_index("outcomes_by_merge", "outcomes", ["repository_id", "merged_as"])
    _create_table(
        "disputes",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("login", sa.Text(), primary_key=True),
        sa.Column("pull", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.Text(), nullable=False) for name in ("name", "verdict", "why", "url")),
        sa.Column("at", sa.Double(), nullable=False),
    )


def _add_incidents() -> None:
    """The server fills these from `jobs`, where `is_indexed` is null."""
    for column in (
        *_columns(sa.Double, "rerun_at"),
        *_columns(sa.BigInteger, "workflow_id"),
        *_columns(sa.Text, "workflow_path"),
        *_columns(sa.JSON, "moved"),
        *_columns(sa.Boolean, "is_live is_unstable is_indexed"),
    ):
        op.add_column("jobs", column)
    op.create_index("jobs_to_index", "jobs", ["repository_id", "is_indexed", "at"])
    _create_table(
        "failures",
        sa.Column("job_key", sa.Text(), primary_key=True),
        sa.Column("place", sa.Integer(), primary_key=True),
        *_columns(sa.Double, "rerun_at", required="at seconds"),
        *_columns(sa.BigInteger, "pull issue workflow_id branch_run"),
        *_columns(
            sa.Boolean, "rerun_passed on_bad_runner", required="from_fork is_live failed_job recovered"
        ),
        *_columns(sa.Integer, "step", required="day"),
        *_columns(sa.Text, "job_class verdict runner rerun_runner test title fingerprint rule blame"),
        *_columns(sa.Text, "recurs_as error broke_on cause incident", required="name url sha text words"),
        *_columns(sa.JSON, "clues"),
    )
    op.create_index("failures_by_time", "failures", ["repository_id", "at"])
    by_test = ["repository_id", "test", "at", "recovered", "failed_job", "sha"]
    op.create_index("failures_by_test", "failures", by_test)
    by_issue, only = ["repository_id", "issue", "at"], sa.text("issue IS NOT NULL")
    op.create_index("failures_with_issues", "failures", by_issue, sqlite_where=only, postgresql_where=only)
    op.create_index("failures_by_words", "failures", ["repository_id", "at", "words"])
    op.create_index("failures_by_incident", "failures", ["incident", "at"])
    op.create_index("failures_by_error", "failures", ["error", "at"])
    op.create_index("failures_by_cause", "failures", ["cause", "repository_id"])
    by_day = ["repository_id", "day", "job_class", "place", "verdict", "seconds"]
    op.create_index("failures_by_day", "failures", by_day)
    op.create_index("runner_counts_by_time", "runner_counts", ["repository_id", "at"])
    op.create_index("failures_by_step", "failures", ["repository_id", "step"])
    _create_table(
        "incidents",
        sa.Column("id", sa.Text(), primary_key=True),
        *_columns(sa.Text, "test", required="kind cause title job_key url text"),
        *_columns(sa.Double, "ended passed_at", required="began last_at"),
        *_columns(sa.Boolean, required="is_settled is_live is_stale"),
        *_columns(sa.JSON, "owners merged", required="days suspects paths"),
    )
    op.create_index("incidents_by_cause", "incidents", ["cause"])
    op.create_index("incidents_by_id", "incidents", ["id"])
    _create_table(
        "incident_aliases",
        sa.Column("id", sa.Text(), primary_key=True),
        *_columns(sa.Text, required="now_id"),
        *_columns(sa.Double, required="at"),
    )
    _create_table(
        "code_owners", *_columns(sa.LargeBinary, required="data"), *_columns(sa.Double, required="read_at")
    )


def _columns(kind: Any, optional: str = "", required: str = "") -> list[sa.Column[Any]]:
    return [
        *(sa.Column(name, kind, nullable=False) for name in required.split()),
        *(sa.Column(name, kind) for name in optional.split()),
    ]


def _add_sign_in() -> None:
    op.add_column("installations", sa.Column("suspended", sa.Boolean()))
    op.add_column("repositories", sa.Column("public", sa.Boolean()))
    op.add_column("repositories", sa.Column("visibility_at", sa.Double()))
    op.create_table(
        "sessions",
        sa.Column("key", sa.Text(), primary_key=True),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("login", sa.Text(), nullable=False),
        sa.Column("repositories", sa.JSON(), nullable=False),
        sa.Column("expires_at", sa.Double(), nullable=False),
    )


def _create_table(name: str, *columns: sa.schema.SchemaItem) -> None:
    owner = sa.ForeignKey("repositories.id", ondelete="CASCADE")
    op.create_table(name, sa.Column("repository_id", sa.BigInteger(), owner, primary_key=True), *columns)
