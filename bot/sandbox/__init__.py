"""A stateful stand-in for GitHub, shared by the demo, the tests and the benchmarks."""
