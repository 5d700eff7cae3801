from bot.diagnosis.frameworks.collector import TestCollector
from bot.diagnosis.frameworks.spec import TRIGGERS
from bot.rules.matcher import PatternSet

_TRIGGERS = PatternSet(("test", trigger) for trigger in TRIGGERS)


def read_tests(text, lines_per_block=10_000):
    """Feeds a collector only the blocks that it is owed."""
    lines = [line + b"\n" for line in text.encode().removesuffix(b"\n").split(b"\n")]
    collector, skipped = TestCollector(), None
    for start in range(0, len(lines), lines_per_block):
        block = b"".join(lines[start : start + lines_per_block]), start + 1
        if collector.wants_more or _TRIGGERS.labels_in(block[0]):
            for one in filter(None, (skipped, block)):
                collector.feed(*one)
            skipped = None
        else:
            skipped = block
    return collector.result()
