# What ranks the lines of a failed step. A line starts with the points of its kind, each of its features adds
# to them, and the highest total is the cause. The points only order lines: no other decision reads them.
# `whyred explain` prints `won` for the cause, and `lost` for a line that a feature held back.
# bot/diagnosis/ranking/ decides which kind and features a line has.

kinds:
  own_rule: {points: 64, won: a rule of this repository matches it}
  test: {points: 60, won: a test failed}
  rule: {points: 56, won: a known signature}
  diagnostic: {points: &unknown_error 40, won: "no rule knows it, but it is an error at a place in a file, or a failed assertion"}
  error: {points: *unknown_error, won: "no rule knows it, but it is worded as an error"}
  summary: {points: 30, won: it names the tool that failed}
  trouble: {points: 24, won: "no rule knows it, but its wording suggests trouble"}
  vague: {points: 21, won: "it says that something failed, but not what"}
  last_output: {points: &weak 17, won: "unrecognised: this is the end of the failed step"}
  warning: {points: *weak, won: "a warning, in a step that shows no error"}
  wrapper: {points: -40, won: nothing was found beyond this generic line}

features:
  marked: {points: 4, won: the runner marked it as an error, lost: the runner did not mark it as an error}
  introduced: {points: 6, won: its tool introduces it as the error, lost: its tool does not introduce it as the error}

  # For each doubling of the distance. Builds and test runs go on long after their first error, so those lose less.
  distance: {points: -3, lost: &further it is further from the step's exit}
  distance_in_code: {points: -1, lost: *further}
  follows: {points: -5, lost: it follows an earlier error}

  # Reasons for doubt.
  no_error_shown: {points: &doubt -13, lost: the log does not show this test's error}
  after_fault: {points: *doubt, lost: it follows from a fault of the machine just before it}
  not_final: {points: *doubt, lost: "it is only a warning, or was retried"}
  test_output: {points: *doubt, lost: it is only output from the tests}
  quarantined: {points: *doubt, lost: a later step says that this test is quarantined}
  # An outage with many ordinary lines after it.
  work_followed: {points: -10, lost: the step went on after it}
  # An outage with an unrelated error right after it is still the best line to show, though it excuses nothing.
  next_error: {points: 0, lost: an unrelated error follows it}

  # Reasons that all but rule a line out.
  later_step: {points: &lesser_step -30, lost: its step ran after another had failed}
  other_step: {points: *lesser_step, lost: "the job went on after its step, so any failure there was probably tolerated"}
  recovered: {points: &ruled_out -40, lost: the step went on after it}
  later_error: {points: *ruled_out, lost: an unrelated error follows it}
  in_baseline: {points: *ruled_out, lost: it also occurs in the passing log}
  beside_real_failure: {points: -60, lost: a real failure in the same step outweighs it}
  interrupted: {points: -120, lost: "the step was stopped from outside, not by this"}
