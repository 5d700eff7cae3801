"""Which tests failed in a step, and which passed on a retry. `config/tools/README.md` describes the data."""

from bot.diagnosis.runners.collector import TestCollector
from bot.diagnosis.runners.model import FailedTest, TestResults
from bot.diagnosis.runners.spec import TRIGGERS

__all__ = ["TRIGGERS", "FailedTest", "TestCollector", "TestResults"]
