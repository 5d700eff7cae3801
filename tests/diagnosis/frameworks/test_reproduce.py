"""One command runs all the failed tests."""

import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from bot.diagnosis.frameworks.reproduce import MAX_CHARS, command_for, command_of_job
from bot.diagnosis.frameworks.spec import TRIGGER_OF, load_tool
from bot.diagnosis.frameworks.templates import command
from bot.diagnosis.model import Failure
from bot.logs.clean import is_safe_command
from tests.support.joblogs import FIXTURES, diagnose, failing, fixture

JOINED = {
    "go-test": "go test example.com/app/cart example.com/app/owner "
    "-run '^TestDiscount$|^TestSizes$/^very_large$|^TestOwner$'",
    "rspec": "bundle exec rspec spec/cart_spec.rb:4 spec/cart_spec.rb:8",
    "mocha": "npx mocha --grep 'cart has an owner|cart with a coupon applies a discount'",
    "ctest": r"ctest --output-on-failure -R '^(cart\.discount|export|hangs)$'",
    "minitest": "ruby -Itest test/cart_test.rb -n '/^(test_discount|test_owner)$/'",
    "maven-rerun": "mvn test '-Dtest=com.example.CartTest#parses,com.example.CartTest#discount'",
    "jest": "npx jest jest/cart.test.js jest/import.test.js",  # one of them did not load
    "cargo-test": "cargo test --no-fail-fast -- --exact tests::discount tests::parses tests::refuses "
    "tests::settles; cargo test --doc total",
    "rspec-load-error": "bundle exec rspec unloadable/coupon_spec.rb",
    "rspec-helper-error": "bundle exec rspec",
}


def failures(*commands):
    return [
        Failure(None, "", "test", "change", test=f"t{n}", reproduce=one) for n, one in enumerate(commands)
    ]


@pytest.mark.parametrize("name", JOINED)
def test_a_real_log(name):
    assert command_of_job(diagnose(fixture(name))) == JOINED[name]


def test_explain_offers_it():
    explain = [sys.executable, "-m", "bot", "explain", "--json", FIXTURES / "rspec.log"]
    assert json.loads(subprocess.check_output(explain))["reproduce"] == JOINED["rspec"]


def test_pytest_runs_just_the_tests_that_failed():
    words = shlex.split(command_of_job(diagnose(fixture("pytest"))))
    options = ["-q", "--tb=no", "-p", "no:cacheprovider", "--noconftest", "-c", "/dev/null", "--rootdir", "."]
    project = Path(FIXTURES.parent, "projects", "python")
    done = subprocess.run([sys.executable, "-B", "-m", *words, *options], cwd=project, capture_output=True)
    assert done.stdout.decode().splitlines()[-1].startswith("3 failed, 1 error in")


@pytest.mark.parametrize("name", TRIGGER_OF)
def test_each_runners_commands_can_be_joined(name):
    files = dict.fromkeys(("script", "file"), "a")
    for template in load_tool(name).reproduce:
        fields = [dict.fromkeys(re.findall(r"\{(\w+)", template), value) | files for value in "bc"]
        assert ";" not in command_for(failures(*(command([template], one) for one in fields))), template


def test_too_many_tests_are_run_by_their_files():
    many = (f"pytest tests/test_{number % 2}.py::test_number_{number}" for number in range(50))
    assert command_for(failures(*many)) == "pytest tests/test_0.py tests/test_1.py"


def test_past_the_limit_the_first_tests_are_run():
    joined = command_for(failures(*(f"bazel test //shop/cart:test_{number}" for number in range(50))))
    assert joined.startswith("bazel test //shop/cart:test_0 //shop/cart:test_1 ")
    assert MAX_CHARS - 25 < len(joined) <= MAX_CHARS


def test_a_name_stays_one_word_and_an_unsafe_command_is_left_out():
    name = "a.py::test[x'; touch y; ']"
    joined = command_for(failures("pytest a.py::b", shlex.join(["pytest", name]), "pytest 'a.py::c[***]'"))
    assert shlex.split(joined) == ["pytest", "a.py::b", name]


@pytest.mark.parametrize("text", ["a;b", "a ; b", "a;; b", "a; $(b)", "a && b", "a; 'b", "a;"])
def test_only_whole_quoted_commands_may_be_joined(text):
    assert not is_safe_command(text, None)


def test_a_compile_error_is_not_reproduced_by_a_test():
    assert command_for([Failure(None, "", "build", "change"), *failures("pytest a.py::b")]) is None


@pytest.mark.parametrize(
    ("printed", "expected"),
    [
        ("/home/runner/work/app/app/spec/a_spec.rb", "bundle exec rspec spec/a_spec.rb"),
        ("/srv/build/spec/a_spec.rb", "bundle exec rspec"),
        ("./vendor/bundle/ruby/3.1.0/gems/shared-1.0/lib/a_spec.rb", "bundle exec rspec"),
        ("rails_helper", "bundle exec rspec"),
    ],
)
def test_a_path_is_one_that_the_checkout_has(printed, expected):
    assert command_of_job(diagnose(failing(f"An error occurred while loading {printed}."))) == expected
