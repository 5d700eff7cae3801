"""What `/metrics` shows. Counters belong to one process; most gauges come from the database."""

from collections.abc import Mapping

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector


class Metrics:
    def __init__(self) -> None:
        self.registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.queue_depth = Gauge("whyred_queue_depth", "Work waiting or under way", registry=registry)
        self.queue_age = Gauge(
            "whyred_queue_age_seconds", "Wait of the longest-overdue work", registry=registry
        )
        self.webhooks = Counter("whyred_webhooks", "Webhooks", ["result"], registry=registry)
        self.tasks = Counter("whyred_tasks", "Tasks run", ["task", "result"], registry=registry)
        self.verdicts = Counter("whyred_verdicts", "Verdicts given to jobs", ["verdict"], registry=registry)
        self.time_to_comment = Histogram(
            "whyred_time_to_comment_seconds",
            "From a webhook to the comment write that it caused",
            buckets=(1, 2, 3, 5, 10, 20, 30, 60, 120, 300, 900),
            registry=registry,
        )
        self.api_calls = Counter("whyred_api_calls", "Calls to GitHub", ["status"], registry=registry)
        self.api_quota = Gauge(
            "whyred_api_quota_remaining", "Calls left this hour", ["installation"], registry=registry
        )
        # Anyone who reaches the port reads these, so no label names an owner or a repository.
        self.open_incidents = Gauge("whyred_open_incidents", "Open incidents", ["kind"], registry=registry)
        self.red_branches = Gauge("whyred_red_branches", "Red default branches", registry=registry)
        self.alerts = Counter("whyred_alerts", "Tries to send a message", ["result"], registry=registry)
        self.failing_hooks = Gauge("whyred_failing_hooks", "Hooks whose last try failed", registry=registry)

    def count_response(self, installation: int, status: int, headers: Mapping[str, str]) -> None:
        self.api_calls.labels(status).inc()
        if (remaining := headers.get("x-ratelimit-remaining", "")).isdecimal():
            self.api_quota.labels(installation).set(int(remaining))
