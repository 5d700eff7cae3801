"""Which tests failed in a step, and which passed on a retry. `config/tools/README.md` describes the data."""
