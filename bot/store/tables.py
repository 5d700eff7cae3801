"""The schema as it is now. Times are seconds since the epoch. A change here needs a migration."""

from typing import Any

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Dialect,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    TypeDecorator,
    text,
)


class AnyText(TypeDecorator[str]):
    """Text that may come from a log. PostgreSQL refuses NUL, and both back ends refuse lone surrogates."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and value.replace("\0", "").encode(errors="replace").decode()


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


def _repository(primary_key: bool = True) -> Column[int]:
    owner = ForeignKey("repositories.id", ondelete="CASCADE")
    return Column("repository_id", BigInteger, owner, primary_key=primary_key, nullable=False)


metadata = MetaData()

installations = Table(
    "installations",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    _required("paused_until", Double),
    _required("next_write_at", Double),
    Column("permissions_changed_at", Double),
    Column("suspended", Boolean),
)

repositories = Table(
    "repositories",
    metadata,
    Column("id", BigInteger, primary_key=True, autoincrement=False),
    Column("installation", BigInteger, ForeignKey("installations.id", ondelete="CASCADE"), nullable=False),
    _required("full_name", AnyText),
    _required("default_branch", AnyText),
    _required("seen_at", Double),
    _required("scan_passing", Boolean),
    Column("config", LargeBinary),
    Column("config_path", Text),
    Column("config_read_at", Double),
    Column("config_search_at", Double),
    Column("config_chain", LargeBinary),  # for a file with `extends`: its layers
    Column("config_sources", JSON(none_as_null=True)),  # and the repositories and paths that they come from
    Column("check_enabled", Boolean),
    Column("issues_enabled", Boolean),
    Column("silent", Boolean),
    Column("public", Boolean),  # null until GitHub has said, which counts as private
    Column("visibility_at", Double),  # when it said so
    Index("repositories_by_installation", "installation"),
)

pulls = Table(
    "pulls",
    metadata,
    _repository(),
    Column("number", BigInteger, primary_key=True),
    Column("head_sha", AnyText),
    Column("head_label", AnyText),  # owner:branch
    _required("red", Boolean),  # it has had a failure or a comment, so green news matters
    _required("failed_jobs", JSON),
    _required("writes", Integer),  # comment writes for this head
    _required("written_at", Double),
    _required("asked_at", Double),
    Column("sweep_at", Double),
    Column("last_write", JSON),
    Index("pulls_by_head", "repository_id", "head_label"),
    Index("pulls_to_sweep", "sweep_at"),
)

# What the pages say of a pull request that has been judged.
pull_states = Table(
    "pull_states",
    metadata,
    _repository(),
    Column("number", BigInteger, primary_key=True),
    _required("title", AnyText),
    _required("author", AnyText),
    _required("head_sha", AnyText),
    _required("is_open", Boolean),
    _required("at", Double),  # when it last changed, by GitHub's clock
    Column("red_sha", AnyText),  # its head, if that had a failed job when it was last judged
    Index("pull_states_open", "repository_id", "is_open", "at"),
)

# Which pull request a commit belongs to. Number 0 marks a commit on which something has failed.
commits = Table(
    "commits",
    metadata,
    _repository(),
    Column("sha", AnyText, primary_key=True),
    Column("pull", BigInteger, primary_key=True),
    _required("in_merge_queue", Boolean),
    _required("at", Double),
    Column("branch", AnyText),  # the pull request's, if its webhook told of this commit
    Index("commits_by_pull", "repository_id", "pull"),
)

# Runs that have had a red job. One can still conclude "success", through `continue-on-error`.
red_runs = Table(
    "red_runs",
    metadata,
    _repository(),
    Column("run_id", BigInteger, primary_key=True),
    Column("pull", BigInteger, primary_key=True),
    Column("target_workflow", BigInteger),  # its workflow, if the event was `pull_request_target`
    _required("at", Double),
    Index("red_runs_by_pull", "repository_id", "pull"),
)

# Runs that webhooks told of, because GitHub's list of a commit's runs can lag.
announced_runs = Table(
    "announced_runs",
    metadata,
    _repository(),
    Column("sha", AnyText, primary_key=True),
    Column("run_id", BigInteger, primary_key=True),
    _required("at", Double),  # when it last changed, by GitHub's clock
)

# Pull requests to refresh when a job that is broken on base passes there, or when issue "#N" changes.
base_waits = Table(
    "base_waits",
    metadata,
    _repository(),
    Column("pull", BigInteger, primary_key=True),
    Column("job", AnyText, primary_key=True),
    _required("branch", AnyText),
    _required("at", Double),
)

jobs = Table(
    "jobs",
    metadata,
    _repository(),
    Column("key", Text, primary_key=True),
    Column("job_id", BigInteger),  # null for another CI system's check
    _required("name", AnyText),
    _required("url", AnyText),
    _required("conclusion", AnyText),
    _required("sha", AnyText),
    Column("pull", BigInteger),
    _required("author", AnyText),
    _required("from_fork", Boolean),
    Column("base", AnyText),
    _required("at", Double),
    _required("seconds", Double),
    _required("rules_digest", Text),
    _required("facts", JSON),
    _required("diagnosis", JSON),
    Column("gap", Text),
    _required("tries", Integer),
    _required("read_at", Double),
    Column("verdict", Text),
    Column("rerun_passed", Boolean),  # null until a re-run of it has ended
    Column("issue", BigInteger),  # the known issue that its verdict named
    Column("versions", JSON),  # what its log says was installed
    Column("runner", AnyText),  # if it is self-hosted
    Column("rerun_runner", AnyText),  # that of the next attempt
    Column("rerun_at", Double),  # when that ended
    Column("workflow_id", BigInteger),
    Column("workflow_path", AnyText),
    Column("moved", JSON),  # the versions that differ from its last pass on base
    Column("is_live", Boolean),  # it was read as news, and not from the past
    Column("is_unstable", Boolean),  # `unstable_jobs` names it
    Column("is_indexed", Boolean),  # null while `failures` lacks something that is known of it
    Index("jobs_by_time", "repository_id", "at"),
    Index("jobs_to_index", "repository_id", "is_indexed", "at"),
)

# Each fingerprinted failure of each job: the history.
sightings = Table(
    "sightings",
    metadata,
    _repository(),
    Column("job_key", Text, primary_key=True),
    Column("fingerprint", Text, primary_key=True),
    _required("failed_job", Boolean),  # false for a test that passed on retry inside the job
    _required("recovered", Boolean),
    _required("at", Double),
    Column("untouched", Boolean),  # its pull request left the failure's file alone; null if that is not known
    Column("recovered_at", Double),  # when the re-run passed
    Column("signature", Text),  # what it can have in common with a failure in another repository
    Index("sightings_by_signature", "signature", "at"),
    Index("sightings_by_time", "repository_id", "fingerprint", "at"),
    Index("sightings_recovered", "repository_id", "fingerprint", "recovered", "at"),
)

_HAS_ISSUE = text("issue IS NOT NULL")

# Each failure of each job, without its diagnosis, for sums and searches. It is made from `jobs`.
# Place 0 stands for the job: a job that failed has it even if nothing is known of why.
failures = Table(
    "failures",
    metadata,
    _repository(),
    Column("job_key", Text, primary_key=True),
    Column("place", Integer, primary_key=True),
    # Of its job.
    _required("at", Double),
    _required("day", Integer),  # since the epoch, in UTC
    _required("name", AnyText),
    _required("url", AnyText),
    _required("sha", AnyText),
    Column("pull", BigInteger),
    _required("from_fork", Boolean),
    _required("seconds", Double),
    Column("job_class", Text),  # as in the report; null if the job passed
    Column("verdict", Text),
    Column("issue", BigInteger),
    Column("rerun_passed", Boolean),
    Column("rerun_at", Double),
    Column("runner", AnyText),
    Column("rerun_runner", AnyText),
    Column("workflow_id", BigInteger),
    Column("branch_run", BigInteger),  # the run of the default branch whose result it is
    _required("is_live", Boolean),
    # Of the failure.
    _required("failed_job", Boolean),  # false for a test that passed on retry inside the job
    _required("recovered", Boolean),  # on that retry, or on a re-run
    Column("test", AnyText),
    Column("title", AnyText),  # its rule's, if it is the job's cause
    _required("text", AnyText),
    _required("words", AnyText),
    Column("fingerprint", Text),
    Column("rule", AnyText),
    Column("blame", Text),
    Column("recurs_as", Text),  # in the report's recurring causes
    Column("error", Text),  # failures that share it are compared; null if it can be in no incident
    Column("clues", JSON),
    # What was made of it.
    Column("broke_on", AnyText),  # the commit on which the default branch began to fail so
    Column("on_bad_runner", Boolean),
    Column("cause", Text),
    Column("incident", Text),
    Column("step", Integer),  # the next that it needs; null when it has had them all
    Index("failures_by_time", "repository_id", "at"),
    Index("failures_by_test", "repository_id", "test", "at", "recovered", "failed_job", "sha"),
    Index(
        "failures_with_issues",
        "repository_id",
        "issue",
        "at",
        sqlite_where=_HAS_ISSUE,
        postgresql_where=_HAS_ISSUE,
    ),
    Index("failures_by_words", "repository_id", "at", "words"),  # a search reads this alone
    Index("failures_by_incident", "incident", "at"),
    Index("failures_by_error", "error", "at"),
    Index("failures_by_cause", "cause", "repository_id"),
    Index("failures_by_day", "repository_id", "day", "job_class", "place", "verdict", "seconds"),
    Index("failures_by_step", "repository_id", "step"),
)

# Each repository's part of each incident. `bot.insights.incidents.Part` describes the columns.
incidents = Table(
    "incidents",
    metadata,
    _repository(),
    Column("id", AnyText, primary_key=True),
    _required("kind", Text),
    _required("cause", Text),
    _required("title", AnyText),
    _required("began", Double),
    _required("last_at", Double),
    _required("days", JSON),
    _required("job_key", Text),
    _required("url", AnyText),
    _required("text", AnyText),
    Column("test", AnyText),
    Column("ended", Double),
    Column("passed_at", Double),
    _required("is_settled", Boolean),
    _required("is_live", Boolean),
    _required("suspects", JSON),
    _required("paths", JSON),
    Column("owners", JSON(none_as_null=True)),
    Column("merged", JSON(none_as_null=True)),
    _required("is_stale", Boolean),  # it is to be summed up again
    Index("incidents_by_cause", "cause"),
    Index("incidents_by_id", "id"),
)

# Incidents that turned out to be part of another, so that links to them still work.
incident_aliases = Table(
    "incident_aliases",
    metadata,
    _repository(),
    Column("id", AnyText, primary_key=True),
    _required("now_id", Text),
    _required("at", Double),
)

# The default branch's CODEOWNERS file, which is empty if there is none.
code_owners = Table(
    "code_owners", metadata, _repository(), _required("data", LargeBinary), _required("read_at", Double)
)

# The newest assessment of each head that has had a red job. `change` and `facts` are compressed JSON.
assessments = Table(
    "assessments",
    metadata,
    _repository(),
    Column("pull", BigInteger, primary_key=True),
    Column("sha", AnyText, primary_key=True),
    _required("at", Double),
    Column("change", LargeBinary),
    _required("facts", LargeBinary),
    _required("verdicts", JSON),
    Index("assessments_by_time", "repository_id", "at"),
)

# Each judged failure of a pull request, with what happened next.
outcomes = Table(
    "outcomes",
    metadata,
    _repository(),
    Column("pull", BigInteger, primary_key=True),
    Column("key", Text, primary_key=True),
    _required("sha", AnyText),
    _required("name", AnyText),
    _required("url", AnyText),
    Column("workflow_id", BigInteger),
    _required("from_fork", Boolean),
    _required("started_at", Double),  # when its run was created
    _required("at", Double),
    _required("verdict", Text),
    Column("confidence", Text),
    Column("likely", Text),  # the verdict that the table called likely, even if outcomes put it in doubt
    _required("rule", AnyText),
    Column("cause", AnyText),
    _required("title", AnyText),
    Column("merged_as", AnyText),
    Column("outcome", Text),  # null while one may still come
    Column("outcome_url", AnyText),
    Column("outcome_at", Double),
    Column("correction", Text),
    Index("outcomes_by_time", "repository_id", "at"),
    Index("outcomes_by_rule", "repository_id", "rule", "at"),
    Index("outcomes_by_cause", "repository_id", "cause", "at"),
    Index("outcomes_by_end", "repository_id", "outcome_at"),
    Index("outcomes_by_key", "repository_id", "key"),
    Index(
        "outcomes_by_grade", "repository_id", "verdict", "outcome", "correction", "confidence", "rule", "at"
    ),
    Index("outcomes_by_merge", "repository_id", "merged_as"),
)

# Who said `@bot wrong` of which verdict.
disputes = Table(
    "disputes",
    metadata,
    _repository(),
    Column("key", Text, primary_key=True),
    Column("login", AnyText, primary_key=True),
    _required("pull", BigInteger),
    _required("name", AnyText),
    _required("verdict", Text),
    _required("why", AnyText),
    _required("url", AnyText),
    _required("at", Double),
)

# For each run that was looked at: {runner: [jobs, failed jobs]}.
runner_counts = Table(
    "runner_counts",
    metadata,
    _repository(),
    Column("run_id", BigInteger, primary_key=True),
    _required("counts", JSON),
    _required("at", Double),
    Index("runner_counts_by_time", "repository_id", "at"),
)

baselines = Table(
    "baselines",
    metadata,
    _repository(),
    Column("name", AnyText, primary_key=True),  # workflow, branch and job
    _required("job_id", BigInteger),
    _required("digest", LargeBinary),
    _required("at", Double),
    Column("versions", JSON),
)

reruns = Table(
    "reruns",
    metadata,
    _repository(),
    Column("run_id", BigInteger, primary_key=True),
    Column("attempt", Integer, primary_key=True),
    _required("sha", AnyText),
    _required("jobs", JSON),
    _required("state", Text),
    Column("command", BigInteger),
    _required("at", Double),
    Column("by_author", Boolean),
    Index("reruns_by_commit", "repository_id", "sha"),
    Index("reruns_by_time", "repository_id", "at"),
)

commands = Table(
    "commands",
    metadata,
    _repository(),
    Column("key", Text, primary_key=True),
    _required("pull", BigInteger),
    _required("throttle", AnyText),
    _required("done", Boolean),
    _required("at", Double),
    Index("commands_by_pull", "repository_id", "pull", "at"),
)

# What people with write permission have said of failures: "known", "real", "flaky" or "waive".
marks = Table(
    "marks",
    metadata,
    _repository(),
    Column("pull", BigInteger, primary_key=True),  # 0 if it holds in every pull request
    Column("kind", Text, primary_key=True),
    Column(
        "subject", Text, primary_key=True
    ),  # a fingerprint, or the digest of one job's failures on one commit
    _required("login", AnyText),
    Column("issue", BigInteger),
    Column("note", AnyText),  # a waiver's reason, or the rule or verdict whose excuse was withdrawn
    _required("at", Double),
)

# Runs of the default branch that have ended.
branch_runs = Table(
    "branch_runs",
    metadata,
    _repository(),
    Column("run_id", BigInteger, primary_key=True),
    _required("workflow_id", BigInteger),
    _required("workflow", AnyText),
    _required("sha", AnyText),
    _required("url", AnyText),
    _required("conclusion", AnyText),
    _required("at", Double),  # when it was created
    _required("ended_at", Double),
    _required("listed", Boolean),  # its jobs are in `branch_jobs`
    Column("attempt", Integer),
    Column("subject", AnyText),  # of its commit's message
    Column("author", AnyText),  # of its commit
    Index("branch_runs_by_workflow", "repository_id", "workflow_id", "at"),
    Index("branch_runs_by_time", "repository_id", "at"),
)

# The jobs of red runs there, and of the runs that follow one.
branch_jobs = Table(
    "branch_jobs",
    metadata,
    _repository(),
    Column("run_id", BigInteger, primary_key=True),
    Column("job_key", Text, primary_key=True),
    _required("workflow_id", BigInteger),
    _required("job", AnyText),  # its name without the shard
    _required("passed", Boolean),
    _required("at", Double),  # when its run was created
    Column("name", AnyText),  # with the shard
    Column("failed_before", Text),  # the key of its last earlier attempt that failed
    Index("branch_jobs_by_job", "repository_id", "workflow_id", "job", "at"),
    Index("branch_jobs_by_key", "repository_id", "job_key"),
)

# How far back each repository's past has been read.
backfills = Table(
    "backfills",
    metadata,
    _repository(),
    _required("since", Double),
    _required("reached", Double),  # runs created after this are not to be read
    _required("runs", Integer),
    Column("due_at", Double),  # null once it is done
    Column("walked", Double),  # all that happened up to this time has been read
)

tracking_issues = Table(
    "tracking_issues",
    metadata,
    _repository(),
    Column("key", Text, primary_key=True),  # in the issue's marker
    _required("kind", Text),
    _required("members", JSON),  # {job or flake: its failure}
    Column("number", BigInteger),  # null from before it is asked for until GitHub's answer is recorded
    _required("is_open", Boolean),
    _required("digest", Text),  # of what was last written
    _required("opened_at", Double),
    _required("at", Double),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("guid", AnyText, primary_key=True),
    _required("received", Boolean),
    _required("asked_again", Integer),
    Column("asked_for", BigInteger),  # the failed try that was last asked for again
    _required("at", Double),
    Index("deliveries_by_time", "at"),
)

# Who is signed in to the pages.
sessions = Table(
    "sessions",
    metadata,
    Column("key", Text, primary_key=True),  # a hash of the id in the cookie
    _required("user_id", BigInteger),
    _required("login", AnyText),
    _required("repositories", JSON),  # [[installation, repository]]
    _required("expires_at", Double),
)

# Each hook of WHYRED_ALERTS, by its name: see `HookState`.
alert_hooks = Table(
    "alert_hooks",
    metadata,
    Column("name", Text, primary_key=True),
    _required("told", JSON),
    _required("looked_at", Double),
    _required("digest_at", Double),
    _required("due_at", Double),
    Column("sent_at", Double),
    _required("streak", Integer),
    _required("failures", Integer),
    Column("failing_since", Double),
    Column("error", Text),
)

# When each periodic chore last got to its end.
chores = Table("chores", metadata, Column("name", Text, primary_key=True), _required("at", Double))

# Work that kept killing its process, by its key in the queue.
set_aside = Table("set_aside", metadata, Column("key", Text, primary_key=True), _required("at", Double))

# The embedded queue. On PostgreSQL it stays empty, and Procrastinate's tables hold the work.
work = Table(
    "work",
    metadata,
    Column("id", Integer, primary_key=True),
    _required("key", Text),
    _required("lock", Text),
    _required("installation", BigInteger),
    _required("priority", Integer),
    _required("run_at", Double),
    _required("running", Boolean),
    _required("payload", Text),
    Index("work_waiting", "key", unique=True, sqlite_where=text("running = 0")),
    Index("work_in_order", "running", text("priority DESC"), "id"),
    Index("work_by_installation", "installation"),
)
