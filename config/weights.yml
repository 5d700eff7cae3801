# What ranks the lines of a failed step. A line starts with the points of its kind, each of its features adds
# to them, and the highest total is the cause. The points only order lines: no other decision reads them.
# `whyred explain` prints `won` for the cause, and `lost` for a line that the feature held back.

kinds:
  own_rule: {points: 64, won: a rule of this repository matches it}
  test: {points: 60, won: a test failed}
  rule: {points: 56, won: a known signature}
  diagnostic: {points: 45, won: "no rule knows it, but it is an error at a place in a file, or a failed assertion"}
  error: {points: 40, won: "no rule knows it, but it is worded as an error"}
  summary: {points: 30, won: it names the tool that failed}
  trouble: {points: 24, won: "no rule knows it, but its wording suggests trouble"}
  vague: {points: 21, won: "it says that something failed, but not what"}
  last_output: {points: 17, won: "unrecognised: this is the end of the failed step"}
  warning: {points: 16, won: "a warning, in a step that shows no error"}
  wrapper: {points: -40, won: nothing was found beyond this generic line}

features:
  marked: {points: 4, won: the runner marked it as an error, lost: the runner did not mark it as an error}
  introduced: {points: 6, won: its tool introduces it as the error, lost: its tool does not introduce it as the error}
  no_error_shown: {points: -14, lost: the log does not show this test's error}
  distance: {points: -3, lost: it is further from the step's exit}
  distance_in_code: {points: -1, lost: it is further from the step's exit}
  follows: {points: -5, lost: it follows an earlier error}
  in_baseline: {points: -45, lost: it also occurs in the passing log}
  after_fault: {points: -12, lost: it follows from a fault of the machine just before it}
  not_final: {points: -13, lost: "it is only a warning, or was retried"}
  recovered: {points: -40, lost: the step went on after it}
  before_success: {points: -18, lost: the step went on after it}
  retried: {points: -25, lost: the step went on after it}
  work_followed: {points: -10, lost: the step went on after it}
  later_error: {points: -35, lost: an unrelated error follows it}
  next_error: {points: -5, lost: an unrelated error follows it}
  test_output: {points: -15, lost: it is only output from the tests}
  beside_real_failure: {points: -60, lost: a real failure in the same step outweighs it}
  interrupted: {points: -120, lost: "the step was stopped from outside, not by this"}
  tolerated_step: {points: -40, lost: "the job went on after its step, so that failure was probably tolerated"}
  later_step: {points: -30, lost: its step ran after another had failed}
  later_command: {points: -10, lost: its step ran after another had failed}
  other_step: {points: -30, lost: it is not in the step that failed}
  reported_step: {points: -5, lost: it is not in the step that failed}
