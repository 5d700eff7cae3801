"""What failures in different repositories have in common."""

import pytest

from bot.diagnosis.shared_cause import is_outage, outage_of, signature_of
from tests.support.joblogs import diagnose, failing
from tests.support.outputs import pytest_output

REMOVED = "AttributeError: module 'arrays' has no attribute 'float_'"


def failure_in(output, script="./ci.sh"):
    return diagnose(failing(output, script)).failures[0]


def failed_test(test, error):
    return failure_in(pytest_output(**{test: error}), "pytest")


@pytest.mark.parametrize(
    ("script", "output"),
    [
        (
            "npm ci",
            "npm error code E503\n"
            "npm error 503 Service Unavailable - GET https://registry.example.org/left-pad",
        ),
        (
            "pip install -r requirements.txt",
            "ERROR: Could not install packages due to an OSError: "
            "HTTPSConnectionPool(host='registry.example.org', port=443): Read timed out.",
        ),
        (
            "docker pull registry.example.org/db:16",
            'Error response from daemon: Get "https://Registry.example.org/v2/": context deadline exceeded',
        ),
        (
            "git fetch",
            "fatal: unable to access 'https://***@registry.example.org/a.git/': "
            "The requested URL returned error: 502",
        ),
    ],
)
def test_an_outage_is_known_by_its_host_whatever_tool_met_it(script, output):
    failure = failure_in(output, script)
    assert outage_of(failure) == signature_of(failure) == "registry.example.org"


def test_the_hosts_of_one_service_share_its_outage():
    def at(host):
        return signature_of(
            failure_in(f'Get "https://{host}/v2/": context deadline exceeded', "docker pull db")
        )

    assert at("one.docker.io") == at("another.docker.io") != at("docker.io.example.org")


def test_an_outage_while_fetching_needs_no_host():
    failure = failure_in("curl: (56) Recv failure: Connection reset by peer", 'curl -fsSLO "$TOOL"')
    assert is_outage(failure)
    assert outage_of(failure) is None
    assert signature_of(failure)


@pytest.mark.parametrize(
    "error",
    [
        "ConnectionResetError: [Errno 104] Connection reset by peer",
        "HTTPError: 503 Service Unavailable for url: http://localhost:8000/cart",
        "HTTPError: 503 Service Unavailable for url: http://orders:8000/cart",
        "HTTPError: 404 Client Error: Not Found for url: https://registry.example.org/a",
    ],
)
def test_a_tests_own_server_or_a_final_answer_is_no_outage(error):
    assert not is_outage(failed_test("test_cart", error))


def test_an_error_is_the_same_in_any_test_or_file():
    assert signature_of(failed_test("test_mix", REMOVED)) == signature_of(failed_test("test_rank", REMOVED))
    one, other = (
        failure_in(f"{place}: error: Library stubs not installed for 'yaml'  [import-untyped]", "mypy .")
        for place in ("shop/cart.py:3", "audio/io/read.py:14")
    )
    assert one.fingerprint != other.fingerprint
    assert signature_of(one) == signature_of(other) is not None


def test_another_error_has_another_signature():
    other = REMOVED.replace("float_", "int_")
    assert signature_of(failed_test("test_mix", REMOVED)) != signature_of(failed_test("test_mix", other))


def test_an_error_that_says_nothing_has_none():
    assert signature_of(failed_test("test_mix", "AssertionError")) is None
