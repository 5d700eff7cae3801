"""An outage excuses a job. The same words about the project's own service do not."""

import re
from pathlib import Path

import pytest

from bot.rules.book import rulebook
from bot.rules.model import Rule
from tests.support.joblogs import action, diagnose, failing, job, step, work
from tests.support.stories import story

RESET = "curl: (56) Recv failure: Connection reset by peer"
# What tools print in an outage, closing lines and all. Written from their known messages.
OUTAGES = re.split(r"(?m)^(?=\$ )", Path(__file__).with_name("outages.txt").read_text(encoding="utf-8"))[1:]


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("curl -f http://localhost:8080/", RESET),
        ("curl -f http://web:8080/", "curl: (52) Empty reply from server"),
        ("curl -f http://127.0.0.1:3000/api", "curl: (22) The requested URL returned error: 500"),
        ("curl -f https://pr-12.acme.io/health", "curl: (22) The requested URL returned error: 502"),
        ("./check.sh", f"Calling http://localhost:8080/\n{RESET}"),
        ("./smoke.sh", RESET),
        ("curl -f -d @a.json https://hooks.acme.io/", "curl: (22) The requested URL returned error: 500"),
        ("npm run e2e", "Error: socket hang up"),
        ("npm run migrate", "Error: getaddrinfo EAI_AGAIN db"),
        ("npm run build", "Error: connect ENETUNREACH ::1:5432"),
        ("./ci.sh", 'could not translate host name "db" to address: Temporary failure in name resolution'),
        ("./ci.sh", 'Get "http://api:8080/": dial tcp: lookup api on 127.0.0.53:53: server misbehaving'),
        ("./ci.sh", "read tcp 172.17.0.2:50122->172.17.0.3:5432: read: connection reset by peer"),
        ("./deploy.sh", "ssh: connect to host *** port 22: Connection timed out"),
        ("./deploy.sh", "Health check failed: https://staging.acme.io/ returned 502"),
    ],
)
def test_the_projects_own_service_is_no_outage(script, output):
    found = diagnose(failing(output, script))
    assert (found.cause.category, found.cause.blame, found.cause.advice) == ("network", "unclear", None)
    assert all(failure.blame != "infra" for failure in found.failures)


@pytest.mark.parametrize(
    "output",
    [
        "✗ retries on ECONNRESET",
        "Checking commit: Handle ECONNRESET in the client\nThe subject has 31 characters",
        'src/errors.py:12:    return "503 Service Unavailable"',
        f"{RESET}\nUsing the bundled copy\ndocs/widgets.md",
        "ERROR upstream: 502 Bad Gateway\ncase 7: the output differs",
        "warn - request to https://stats.acme.io failed, reason: connect ETIMEDOUT\nBuild error: no index",
    ],
)
def test_an_outage_that_is_only_mentioned_excuses_nothing(output):
    assert diagnose(failing(output)).cause.blame != "infra"


@pytest.mark.parametrize(
    ("script", "output"),
    [
        ("curl -O https://get.acme.io/a.tgz", RESET),
        (
            "cargo test",
            "error: failed to download `a`\n\nCaused by:\n  [16] Error in the HTTP2 framing layer",
        ),
        ("npm ci && npm run smoke", "npm error code ECONNRESET"),
        (
            "go test ./...",
            'go: a.io/b@v1: Get "https://proxy.acme.io/b.mod": dial tcp: lookup proxy.acme.io on '
            "127.0.0.53:53: read udp 127.0.0.1:4444->127.0.0.53:53: i/o timeout",
        ),
        (
            "apt-get update && apt-get install -y jq",
            "W: Failed to fetch http://deb.acme.io/InRelease  Temporary failure resolving 'deb.acme.io'\n"
            "E: Unable to locate package jq",
        ),
        (
            "git push",
            "remote: Internal Server Error\n ! [remote rejected] main -> main (Internal Server Error)\n"
            "error: failed to push some refs to 'https://github.com/acme/app'",
        ),
        ("./get-tools", "widgetctl: unable to download https://get.acme.io/w.zip: connection closed"),
    ],
)
def test_a_remote_hosts_trouble_is_an_outage(script, output):
    assert {failure.blame for failure in diagnose(failing(output, script)).failures} == {"infra"}


@pytest.mark.parametrize(
    ("name", "source", "blame"),
    [
        ("test_user", "    user = get_user()", "infra"),
        ("test_user", "    responses.get(URL, status=503)", "unclear"),
        ("test_retrieve_user", "    user = get_user()", "infra"),
        ("test_issue_1502", "    user = get_user()", "infra"),
        ("test_runtime_output", "    user = get_user()", "infra"),
        ("testHandles503", "    user = get_user()", "unclear"),
        ("test_retries_twice", "    user = get_user()", "unclear"),
    ],
)
def test_a_test_may_fake_the_outage_of_a_real_host(name, source, blame):
    error = "HTTPError: 503 Server Error: Service Unavailable for url: https://api.acme.io/user"
    output = [f"______ {name} ______", source, f"E   {error}", f"FAILED tests/test_a.py::{name} - {error}"]
    assert [failure.blame for failure in diagnose(failing(output, "pytest")).failures] == [blame]


def test_a_repositorys_own_rule_may_excuse_its_own_service():
    rule = Rule(
        "db-down", "No database", contains=("EAI_AGAIN staging-db",), category="network", blame="infra"
    )
    book = rulebook((rule,))
    assert diagnose(failing("Error: getaddrinfo EAI_AGAIN staging-db"), book).cause.blame == "infra"


def test_the_last_attempt_is_shown_rather_than_one_that_was_retried():
    reason = "bad response Service Unavailable 503 (https://gems.acme.io/a.gem)"
    output = [f"Retrying download due to error (2/4): {reason}", f"Could not download gem: {reason}"]
    assert diagnose(failing(output)).cause.text == output[1]


@pytest.mark.parametrize(
    ("log", "category", "blame"),
    [
        (failing("Error: the theme has no index", "hugo --minify"), "build", "unclear"),
        (failing("error: the widget is bent\nerror: could not compile `cart`"), "build", "change"),
        (failing("Error: the SHOP_TOKEN environment variable is empty", "npm test"), "config", "unclear"),
        (failing("Error: unable to connect to the shop"), "network", "unclear"),
        (failing([*work(3), "AssertionError: 3 != 4"]), "test", "unclear"),
        (
            job(action("acme/label@v1", "##[error]Give exactly one of `add` and `remove`")),
            "config",
            "unclear",
        ),
        (failing("Error: the widget is bent"), "other", "unclear"),
    ],
    ids=lambda value: value if len(value) < 20 else "log",
)
def test_what_no_rule_knows_gets_a_category_but_no_excuse(log, category, blame):
    cause = diagnose(log).cause
    assert (cause.rule, cause.category, cause.blame) == (None, category, blame)


@pytest.mark.parametrize("transcript", OUTAGES, ids=lambda text: text.split("\n")[1].strip()[:40])
def test_a_tools_outage_is_not_cancelled_by_its_closing_lines(transcript):
    found = diagnose(story(f"outage\n{transcript}").log)
    assert {found.cause.blame, *(failure.blame for failure in found.failures)} == {"infra"}
    assert "re-run" in found.cause.advice.lower()


@pytest.mark.parametrize(
    ("script", "blame"),
    [("./get latest", "infra"), ("./attest", "infra"), ("./run_tests", "unclear"), ("./runTests", "unclear")],
)
def test_only_the_whole_word_marks_a_script_as_tests(script, blame):
    assert diagnose(failing(RESET, script)).cause.blame == blame


NO_GPU = step("./show-gpus", "hipInfo: no ROCm-capable device is detected")
NO_DEVICE = "FAILED tests/test_a.py::test_add - RuntimeError: invalid device ID"
WRONG_SUM = "FAILED tests/test_a.py::test_add - assert 1 == 2"
HUNG = "HW Exception by GPU node-2 (Agent handle: 0x55d0) reason :GPU Hang"
GATEWAY = "ERROR: HTTPSConnectionPool(host='{}', port=443): too many 502 error responses"


@pytest.mark.parametrize(
    ("steps", "blame"),
    [
        ([NO_GPU, step("pytest", NO_DEVICE, 1)], "unclear"),
        ([NO_GPU, step("pytest", WRONG_SUM, 1)], "change"),
        ([step("pytest", [GATEWAY.format("pypi.org"), WRONG_SUM], 1)], "unclear"),
        ([step("pytest", [GATEWAY.format("localhost"), WRONG_SUM], 1)], "change"),
        ([step("pytest", [GATEWAY.format("pypi.org"), *work(60), WRONG_SUM], 1)], "change"),
        ([step("./run", [HUNG, "FAILED CONSISTENTLY: test/test_a.py::A::test_b"], 1)], "unclear"),
        ([step("./get", RESET), step("jq .", "run.sh: line 1: jq: command not found", 127)], "unclear"),
        ([step("./get", [RESET, *work(20)]), step("jq .", "sh: 1: jq: not found", 127)], "change"),
    ],
)
def test_a_fault_before_or_inside_a_failure_makes_it_unclear(steps, blame):
    found = diagnose(job(*steps))
    assert "infra" not in {failure.blame for failure in found.failures}
    assert found.cause.blame == blame
    assert blame == "change" or "re-run will not help" not in found.cause.advice


@pytest.mark.parametrize(
    ("line", "fits", "does_not"),
    [
        ("hdiutil: create failed - Resource busy", "hdiutil", "Android"),
        ("Unable to boot the Simulator.", "simctl", "KVM"),
        ("This repository exceeded its LFS budget.", "LFS", "artifacts"),
        (
            "User: arn:aws:iam::1:user/ci is not authorized to perform: s3:PutObject",
            "account",
            "permissions:",
        ),
        ("Dependencies lock file is not found in /src", "files", "Quote"),
        ("sudo: apt-get: command not found", "Debian", "brew"),
    ],
)
def test_advice_fits_the_tool(line, fits, does_not):
    advice = diagnose(failing(line)).cause.advice
    assert fits in advice and does_not not in advice
