"""Which tests failed in a step, and which passed on a retry. `config/tools/README.md` describes the data."""

from bot.diagnosis.ledger.ledger import Ledger
from bot.diagnosis.ledger.model import FailedTest, LedgerResult
from bot.diagnosis.ledger.tools import TRIGGERS

__all__ = ["TRIGGERS", "FailedTest", "Ledger", "LedgerResult"]
