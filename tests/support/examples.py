"""The settings of property tests."""

from hypothesis import HealthCheck, settings

from tests.support.needs import runs_all


def examples(count):
    """Seeded. CI tries `count` examples, and the quick run a quarter of them."""
    return settings(
        max_examples=count if runs_all() else count // 4,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=[HealthCheck.too_slow],
    )
