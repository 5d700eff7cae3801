"""The sets of categories that the diagnosis treats alike."""

COMPILE_OR_LINT = ("build", "lint")
CODE = (*COMPILE_OR_LINT, "test")
MACHINE = ("gpu", "resource")
ENDED_FROM_OUTSIDE = ("runner", "timeout")
STOPS_A_JOB = (*ENDED_FROM_OUTSIDE, *MACHINE)
INTERMITTENT = ("network", "resource", *ENDED_FROM_OUTSIDE)
