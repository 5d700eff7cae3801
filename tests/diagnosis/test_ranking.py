"""The shapes of log in which the loudest line is not the cause."""

import io

import pytest

from bot.diagnosis.baseline import Baseline
from tests.support.joblogs import action, diagnose, failing, job, output_of, shown_text, step, work
from tests.support.outputs import BUG

REAL = "error: the manifest lists widget twice"
OUTAGE = "curl: (56) Recv failure: Connection reset by peer"


def test_a_tolerated_step_long_before_the_real_one():
    found = diagnose(
        job(step("ruff check", output_of("ruff"), 1), step("make", work(5)), step("./pack", REAL, 1))
    )
    assert (found.cause.text, found.step) == (REAL, "Run ./pack")
    assert len(found.failures) == 1
    assert "tolerated" in found.runners_up[0].why_lost


def test_a_step_that_fails_in_the_aftermath():
    upload = action("actions/upload-artifact@v4", "##[error]Failed to CreateArtifact: ECONNRESET")
    found = diagnose(job(step("./pack", REAL, 1), upload))
    assert found.cause.text == REAL
    assert [failure.blame for failure in found.failures] == ["unclear", "infra"]


def test_many_steps_that_always_run_do_not_make_a_failure_tolerated():
    always = [action("actions/upload-artifact@v4"), step("pip install boto3"), step("python send.py")]
    log = job(step("./pack", [*work(60), REAL], 1), *always, step("python ping.py", "error: no pong came", 1))
    assert diagnose(log).cause.text == REAL


def test_a_self_hosted_runners_hook_counts_only_when_it_fails():
    banner = ["A job started hook has been configured by the self-hosted runner administrator"]
    broken = diagnose(job(banner, step("'/opt/before.sh'", "the scratch volume is not mounted", 1)))
    assert (broken.step, broken.cause.rule, broken.cause.blame) == (
        "Set up runner",
        "runner-hook-failed",
        "infra",
    )
    assert broken.cause.text == "the scratch volume is not mounted"
    sound = diagnose(job(banner, step("'/opt/before.sh'", "ok"), step("./pack", REAL, 1)))
    assert (sound.cause.blame, sound.notes) == ("unclear", ())


def test_the_api_says_which_step_failed():
    log = job(step("make", REAL, 1), step("make docs", OUTAGE, 1))
    found = diagnose(log, conclusion="failure", steps=(("Build", "failure"), ("Docs", "success")))
    assert (found.cause.text, found.step, len(found.failures)) == (REAL, "Build", 1)


def test_every_step_that_the_api_calls_failed_counts():
    log = job(step("make docs", OUTAGE, 1), step("make", REAL, 1))
    found = diagnose(log, conclusion="failure", steps=(("Docs", "failure"), ("Build", "failure")))
    assert sorted(failure.blame for failure in found.failures) == ["infra", "unclear"]


def test_a_failed_step_counts_even_when_a_composite_action_hides_its_place():
    log = job(
        action("./.github/actions/all"), step("make", REAL, 1), step("make b"), step("make c", OUTAGE, 1)
    )
    found = diagnose(log, conclusion="failure", steps=(("All", "failure"), ("C", "failure")))
    assert any(failure.blame != "infra" for failure in found.failures)


def test_the_apis_conclusion_overrides_the_log():
    found = diagnose(failing(OUTAGE), conclusion="success")
    assert (found.outcome, found.cause) == ("passed", None)
    assert [note.rule for note in found.notes] == ["connection-dropped"]


def test_a_step_that_only_says_fail_speaks_for_the_one_before():
    found = diagnose(
        job(
            step("pytest || true", output_of("pytest")),
            step('echo "Tests failed"\nexit 1', "Tests failed", 1),
        )
    )
    assert found.cause.category == "test" and found.failed_tests


def test_an_echoed_script_is_not_output():
    script = 'rocminfo || echo "Error: Failed to detect GPUs on the runner"\n./pack'
    found = diagnose(failing(REAL, script))
    assert (found.cause.text, found.notes) == (REAL, ())


def test_a_group_named_run_is_not_a_step():
    found = diagnose(failing(["##[group]Run the checks", REAL, "##[endgroup]"]))
    assert (found.cause.text, found.step) == (REAL, "Run ./ci.sh")


@pytest.mark.parametrize(
    "tag", ["##[error]", "##[error]Build failed", "##[error]Command failed with exit code 1"]
)
def test_an_empty_or_generic_annotation_loses(tag):
    assert diagnose(job(action("acme/pack@v1", [REAL, *work(3), tag]))).cause.text == REAL


@pytest.mark.parametrize(
    "output",
    [
        "FAILED tests/test_a.py::test_b - AssertionError: assert '502 Bad Gateway' == '200 OK'",
        "AssertionError: expected 'HTTP Error 503' to equal 'ok'",
        "FAILED tests/test_a.py::test_b - ConnectionResetError: [Errno 104] Connection reset by peer",
        "--- FAIL: TestGet (0.00s)\n    a_test.go:9: https://acme.io: got 502 Bad Gateway, want 200\nFAIL",
        "Error: connect ECONNREFUSED 127.0.0.1:5432",
        "requests.exceptions.HTTPError: 503 Server Error: Service Unavailable for url: http://localhost:8000/",
    ],
)
def test_an_outage_that_a_test_quotes_or_fakes_excuses_nothing(output):
    found = diagnose(failing(output))
    assert found.cause.blame != "infra"
    assert all(failure.blame != "infra" for failure in found.failures)


def test_a_test_stopped_by_a_real_outage_is_infrastructure_but_only_that_test():
    outage = "FAILED tests/test_a.py::test_get - HTTPError: 503 Server Error: Unavailable for url: https://api.acme.io/"
    assert diagnose(failing(outage)).cause.blame == "infra"
    found = diagnose(failing([outage, "FAILED tests/test_a.py::test_sum - assert 1 == 2"]))
    assert [(one.test[-3:], one.blame) for one in found.failures] == [("sum", "change"), ("get", "infra")]


def test_too_many_retries_that_is_really_a_403():
    attempts = ["Release failed with status: 403", "retrying... (1 retries remaining)"] * 2
    found = diagnose(job(action("acme/release@v2", [*attempts, "##[error]Too many retries."])))
    assert (found.cause.rule, found.cause.blame) == ("request-forbidden", "change")


@pytest.mark.parametrize(
    "between",
    [["Retrying in 2 seconds", "Done."], ["Successfully installed widget-1.0"], work(2), work(300), []],
)
def test_an_outage_that_was_survived_excuses_nothing(between):
    found = diagnose(failing([OUTAGE, *between, REAL]))
    assert found.cause.blame != "infra"
    assert REAL in shown_text(found.excerpt)
    assert not between or found.cause.text == REAL


def test_an_outage_beside_an_error_that_needs_a_fix_excuses_nothing():
    missing = "./ci.sh: line 3: jq: command not found"
    assert diagnose(failing([missing, *work(30), OUTAGE])).cause.blame != "infra"
    survived = diagnose(failing([missing, *work(300), OUTAGE]))
    assert (survived.cause.blame, survived.notes[0].rule) == ("infra", "command-missing")


def test_a_silent_failure_long_after_an_outage_is_not_excused():
    assert diagnose(failing([OUTAGE, *work(100)])).cause.blame == "unclear"


@pytest.mark.parametrize(
    "output",
    [
        [OUTAGE],
        [OUTAGE, "gzip: stdin: unexpected end of file", "tar: Error is not recoverable: exiting now"],
        [OUTAGE, "Retrying in 2 seconds", OUTAGE, "Retrying in 4 seconds", OUTAGE],
        [
            "npm error code ECONNRESET",
            "npm error network aborted",
            "npm error A complete log is in /tmp/a.log",
        ],
        [
            "error: RPC failed; curl 92 HTTP/2 stream 0 was not closed cleanly",
            "fatal: early EOF",
            "fatal: fetch-pack: invalid index-pack output",
        ],
        [
            "WARNING: Retrying (Retry(total=0, read=1)) after connection broken by 'ReadTimeoutError()'",
            "ERROR: Could not find a version that satisfies the requirement a (from versions: none)",
            "ERROR: No matching distribution found for a",
        ],
        [
            "[ERROR] Failed to execute goal on project a: Could not resolve dependencies for project a: "
            "Could not transfer artifact b:b:jar:1 from/to central: Connection reset -> [Help 1]",
        ],
        ["ROCk module is NOT loaded, possibly no GPU devices", "Error: Failed to detect GPUs on the runner"],
    ],
)
def test_an_outage_that_ended_the_step_is_infrastructure(output):
    found = diagnose(failing([*work(5), *output]))
    assert found.cause.blame == "infra"
    assert {failure.blame for failure in found.failures} == {"infra"}


def test_a_gpu_fault_explains_the_test_and_the_signal_that_follow_it():
    fault = "test_a.py::T::test_b Memory access fault by GPU node-2 (Agent handle: 0x1) on address (nil)."
    after = [
        "Got exit code -6 (SIGIOT)",
        "FAILED CONSISTENTLY: test/test_a.py::T::test_b",
        "test_a 1/1 failed!",
    ]
    found = diagnose(failing([fault, *after]))
    assert (found.cause.rule, found.failed_tests) == ("rocm-memory-fault", ("test/test_a.py::T::test_b",))


def test_an_unknown_error_after_the_tests_is_a_failure_of_its_own():
    found = diagnose(failing([*output_of("pytest-reruns"), *work(3), REAL]))
    assert found.failures[-1].text == REAL and found.failures[0].test


def test_a_cause_thousands_of_lines_up():
    found = diagnose(failing([*work(20_000), *output_of("clang"), *work(60_000), "Error: the build failed"]))
    assert found.cause.rule == "c-compile-error"


@pytest.mark.parametrize("error", ["docs/a.adoc:12:3: the heading is too long", "AssertionError", REAL])
def test_an_error_that_no_rule_knows_is_read_in_the_middle_of_a_long_step(error):
    found = diagnose(failing([*work(3000), error, *work(3000)]))
    assert error in shown_text(found.excerpt)


def test_hundreds_of_expected_errors_in_passing_tests():
    noise = [
        "ERROR app: Connection reset by peer",
        "Error: No space left on device",
        "ValueError: bad input",
    ] * 200
    found = diagnose(failing([*noise, *output_of("jest")[:-6], *noise, *output_of("jest")[-6:]]))
    assert found.cause.category == "test"
    assert all(failure.test for failure in found.failures)


@pytest.mark.parametrize(
    "prefix", ["#14 3.215 ", "web:build: ", "@acme/web: ", "api-1  | ", "[10:00:01] ", "packages/web build: "]
)
@pytest.mark.parametrize("tool", ["rustc", "pytest"])
def test_prefixes_change_nothing(prefix, tool):
    plain = diagnose(failing(output_of(tool)))
    found = diagnose(failing([prefix + line for line in output_of(tool)]))
    assert (found.cause.line, found.cause.text) == (plain.cause.line, plain.cause.text)
    assert [one.fingerprint for one in found.failures] == [one.fingerprint for one in plain.failures]


def test_a_progress_bar_shows_its_last_state():
    assert diagnose(failing([f" 10%\r 55%\r\x1b[K{REAL}"])).cause.text == REAL


@pytest.mark.parametrize("line", ["cannot open {}", "{} is invalid"])
def test_either_end_of_a_long_line_can_tell_of_trouble(line):
    output = [*work(2000), line.format("data " * 1000), *work(200), *["." * 100] * 280]

    assert diagnose(failing(output)).cause.line == 2006


def test_a_long_line_is_shown_where_it_matches():
    found = diagnose(failing(["word " * 100_000 + "write: no space left on device " + "word " * 500]))
    assert "no space left" in found.cause.text and len(found.cause.text) <= 500
    assert found.cause.line == 6


def test_a_full_disk_is_intermittent_and_not_blamed_on_a_self_hosted_runner():
    log = failing("cp: error writing 'a.img': No space left on device")
    (failure,) = diagnose(log, self_hosted=True).failures
    assert (failure.blame, failure.transient, failure.phase) == ("change", True, None)


def test_each_separate_compile_error_is_listed_up_to_a_limit():
    errors = [f"f{number}.c:1:1: error: unknown type name 't'" for number in range(80)]
    few, many = diagnose(failing(errors[:3] * 2)), diagnose(failing(errors))
    assert (len(few.failures), few.more_failures) == (3, False)
    assert (len(many.failures), many.more_failures) == (50, True)


def test_a_baseline_rules_out_errors_that_a_passing_run_has_too():
    usual = "error: cache entry 4f2a91 is stale after {} ms"
    log = failing([REAL, *work(40), usual.format(31)])
    baseline = Baseline.from_log(io.BytesIO(job(step("./ci.sh", usual.format(950))).encode()))
    assert diagnose(log).cause.text != REAL
    found = diagnose(log, baseline=Baseline.from_bytes(baseline.to_bytes()))
    assert found.cause.text == REAL
    assert found.runners_up[0].why_lost == "it also occurs in the passing log"
    assert b"cache" not in baseline.to_bytes()


def test_bytes_that_are_no_baseline_are_refused():
    with pytest.raises(ValueError, match="not a stored baseline"):
        Baseline.from_bytes(b"nonsense")


@pytest.mark.parametrize(
    "log",
    [
        job(
            action("re-actors/alls-green@v1"),
            step("python x", "Some of the required to succeed jobs failed", 1),
        ),
        failing("", 'if [[ "failure" != "success" ]]; then\n  exit 1\nfi'),
        failing("One or more required jobs failed", "python gate.py"),
    ],
)
def test_a_gate_job_is_known(log):
    assert diagnose(log).gate


def test_a_check_of_its_own_is_no_gate():
    assert not diagnose(failing("The title is too long", "if [ ${#TITLE} -gt 72 ]; then exit 1; fi")).gate


def test_a_cancellation_after_a_round_time_looks_like_a_time_out():
    log = job(step("make", ["ERROR: a test of errors", "##[error]The operation was canceled."]))
    late = log.replace("10:00:00.0000000Z ##[error]", "10:30:08.0000000Z ##[error]")
    assert [diagnose(one).cause.category for one in (log, late)] == ["other", "timeout"]
    assert diagnose(late).outcome == "cancelled"


@pytest.mark.parametrize(
    ("script", "blame"),
    [
        ("sudo apt-get install -y jq", "infra"),
        ("timeout 5m sudo DEBIAN_FRONTEND=noninteractive apt-get install -y jq", "infra"),
        ("retry 3 bash -c 'apt-get update && apt-get install -y jq'", "infra"),
        ("retry 3 bash -c 'apt-get update && make'", "unclear"),
        ("make && sh -c 'apt-get update'", "unclear"),
        ("make", "unclear"),
    ],
)
def test_a_time_out_is_infrastructure_only_in_a_step_that_just_downloads(script, blame):
    log = job(step(script, "##[error]The action 'Step' has timed out after 10 minutes."))
    cause = diagnose(log.replace("10:00:00.0000000Z ##[error]", "10:10:00.0000000Z ##[error]")).cause
    assert (cause.category, cause.blame) == ("timeout", blame)


def test_a_silent_step_shows_its_script_and_what_was_new_before_it():
    baseline = Baseline.from_log(io.BytesIO(job(step("./version", "1.0")).encode()))
    found = diagnose(job(step("./version", REAL), step('[ -n "$VERSION" ]', "", 1)), baseline=baseline)
    assert found.wrapper_only
    assert found.brief[0].text == '[ -n "$VERSION" ]' and found.brief[0].line == 8
    assert REAL in shown_text(found.excerpt)


@pytest.mark.parametrize("runner", ["pytest-second-run", "pytest-reruns"])
def test_another_runners_failure_is_not_lost_among_named_tests(runner):
    doctest = ["Failed example:", "    total([1])", "Expected:", "    1", "Got:", "    2"]
    found = diagnose(failing([*doctest, *work(100), *output_of(runner)]))
    assert "Failed example:" in [failure.text for failure in found.failures]


def test_an_outage_that_a_passing_run_has_too_excuses_nothing():
    baseline = Baseline.from_log(io.BytesIO(job(step("./ci.sh", OUTAGE)).encode()))
    assert diagnose(failing(OUTAGE), baseline=baseline).cause.blame == "unclear"


def test_a_download_that_breaks_a_configure_step_is_an_outage():
    output = [
        "CMake Error at zlib-subbuild/download.cmake:170 (message):",
        "  Each download failed!",
        "  The requested URL returned error: 502",
        "CMake Error at /usr/share/cmake/Modules/FetchContent.cmake:1679 (message):",
        "  Build step for zlib failed: 2",
    ]
    assert [failure.blame for failure in diagnose(job(step("cmake .", output, 1))).failures] == ["infra"]


@pytest.mark.parametrize(
    "goodbye", ["+ exit 1", "info Visit https://example.com/cli/run for documentation about this command."]
)
def test_a_tools_goodbye_is_not_the_steps_last_word(goodbye):
    assert diagnose(job(step("./check", ["src/widget.js", goodbye], 1))).cause.text == "src/widget.js"


def test_gradles_reason_beats_the_line_that_names_the_task():
    output = ["* What went wrong:", "Execution failed for task ':pack'.", "> The widget has two handles"]
    assert diagnose(job(step("gradle pack", output, 1))).cause.text == "> The widget has two handles"


def test_a_doctest_is_not_shown_by_its_expected_heading():
    assert not diagnose(job(step("pytest", output_of("pytest-doctest"), 1))).cause.text.endswith(":")


def test_a_baseline_shows_a_failure_that_left_no_mark():
    def outcome(output, usual="done"):
        baseline = Baseline.from_log(io.BytesIO(job(action("acme/pack@v1", usual)).encode()))
        return diagnose(job(action("acme/pack@v1", output)), baseline=baseline).outcome

    assert outcome(REAL) == "failed"
    assert outcome(REAL, usual=REAL) == outcome([REAL, *work(30)]) == outcome("packed 3 widgets") == "passed"


def test_the_brief_keeps_the_statement_between_a_tests_place_and_its_error():
    found = diagnose(failing(BUG.splitlines()))
    assert "    check(result)" in [line.text for line in found.brief]
