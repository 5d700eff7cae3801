"""Which places in a change are named for a failure."""

from dataclasses import replace

import pytest

from bot.diagnosis.model import Line, Place
from bot.render.suspects import why, with_diff
from bot.rules.config import RepoConfig
from bot.verdict.change import Change, ChangedFile
from bot.verdict.decide import decide
from bot.verdict.facts import BaseResult, Facts, GreenRun
from bot.verdict.model import Clue, Suspect
from bot.verdict.suspects import rank_changes, suspects_for
from tests.support.cases import GREEN_BASE, case, change, failure
from tests.support.markdown import assert_inert

NOISE = {"README.md": "@@ -1 +1 @@\n-Shop\n+The shop", "shop/colours.py": "@@ -1,0 +2 @@\n+RED = 1"}
TOTAL = "@@ -10,3 +10,3 @@ def total(prices):\n     check(prices)\n-    net = sum(prices)\n+    net = sum(prices[1:])\n     return net / len(prices)"  # noqa: E501
CART = {"shop/cart.py": TOTAL}
TEST = {"test": "tests/test_cart.py::test_sum", "path": "tests/test_cart.py", "path_line": 5}
STALE = {"category": "dependency", "rule": "lockfile-stale", "in_code": False}
MANIFEST = '@@ -2,2 +2,4 @@\n-  "version": "1.0.0",\n+  "version": "1.1.0",\n   "dependencies": {\n+    "dayjs": "^1.11.0",\n+    "left-pad": "^1.3.0"'  # noqa: E501
UNPLACED = {"category": "other", "in_code": False}


def found(failed, diff, pushed=None, **details):
    its = case(failed, **{"base": GREEN_BASE} | details)
    diff = diff if isinstance(diff, Change) else change(NOISE | diff)
    facts = Facts("", 0, (its,), diff, {"green": change(pushed)} if pushed else {})
    return suspects_for(decide(facts, RepoConfig()), facts)[0]


def step(command):
    return {"diagnosis": {"step": f"Run {command}", "step_paths": tuple(command.split())}}


@pytest.mark.parametrize(
    ("failed", "diff", "details", "expected"),
    [
        (failure(path="shop/cart.py", path_line=11), CART, {}, ("shop/cart.py", 11, Clue.LINE)),
        (failure(path="/app/shop/cart.py", path_line=11), CART, {}, ("shop/cart.py", 11, Clue.LINE)),
        (
            failure(**TEST, trace=(Place("shop/cart.py", 11),)),
            CART,
            {},
            ("shop/cart.py", 11, Clue.TRACE_LINE),
        ),
        (failure(**TEST, trace=(Place("shop/cart.py", 12),)), CART, {}, ("shop/cart.py", 11, Clue.FUNCTION)),
        (failure(**TEST, text="assert total([1, 2]) == 3"), CART, {}, ("shop/cart.py", 11, Clue.CALLED)),
        (failure(**TEST), CART, {}, ("shop/cart.py", 11, Clue.TESTED)),
        (
            failure(test="com.acme.CartTest > adds()"),
            {"src/main/java/Cart.java": "@@ -7 +7 @@\n-int n = 0;\n+int n = 1;"},
            {},
            ("src/main/java/Cart.java", 7, Clue.TESTED),
        ),
        (
            failure(text="cannot import name 'total' from 'shop.cart'", path="shop/till.py", path_line=1),
            {"shop/cart.py": "@@ -9 +9 @@\n-def total(prices):\n+def amount(prices):"},
            {},
            ("shop/cart.py", 9, Clue.REMOVES),
        ),
        (
            failure(
                text="No matching version found for left-pad@^1.3.0", category="dependency", phase="install"
            ),
            {"package.json": MANIFEST, "app.js": "@@ -0,0 +1 @@\n+require('left-pad')"},
            step("npm install"),
            ("package.json", 5, Clue.ADDS),
        ),
        (
            failure(text="Out of sync. Missing: left-pad@1.3.0 from lock file", **STALE),
            {"package.json": MANIFEST},
            step("npm ci"),
            ("package.json", 5, Clue.LOCK),
        ),
        (
            failure(text="pnpm-lock.yaml is not up to date with package.json", **STALE),
            {"package.json": MANIFEST},
            step("pnpm install"),
            ("package.json", 4, Clue.LOCK),
        ),
        (
            failure(text="Killed", blame="unclear", category="resource", rule="exit-killed", transient=True),
            {"gradle.properties": "@@ -3 +3 @@\n-org.gradle.jvmargs=-Xmx2g\n+org.gradle.jvmargs=-Xmx16g"},
            step("gradlew test"),
            ("gradle.properties", 3, Clue.ADDS),
        ),
        (
            failure(text="Coverage failure: total of 99 is less than fail-under=100"),
            CART,
            {"diagnosis": {"excerpt": (Line(3, "shop/cart.py      20      2    90%   4, 11-12"),)}},
            ("shop/cart.py", 11, Clue.UNCOVERED),
        ),
        (
            failure(text="no luck", **UNPLACED),
            {"ci/pack.sh": "@@ -4,0 +5 @@\n+du -s out"},
            step("ci/pack.sh"),
            ("ci/pack.sh", 5, Clue.SCRIPT),
        ),
        (
            failure(text="no luck", **UNPLACED),
            {".github/workflows/ci.yml": "@@ -8,0 +9 @@\n+      - run: git push origin HEAD"},
            step("git push origin HEAD"),
            (".github/workflows/ci.yml", 9, Clue.STEP),
        ),
        (
            failure(test="sends mail", packages=("jest-circus", "dayjs")),
            {"package.json": MANIFEST},
            {},
            ("package.json", 4, Clue.PACKAGE),
        ),
        (
            failure(**TEST),
            {"uv.lock": "+x = 1", "shop/tax.py": "+# Tax."},
            {},
            ("shop/colours.py", 2, Clue.ONLY_FILE),
        ),
        (failure(**TEST), {}, {}, ("shop/colours.py", 2, Clue.ONLY_FILE)),
    ],
)
def test_the_first_suspect(failed, diff, details, expected):
    assert found(failed, diff, **details)[0][:3] == expected


@pytest.mark.parametrize("text", ["No module named 'shop.cart'", "NoSuchFileException: ../shop/cart.py"])
def test_a_file_that_is_gone(text):
    moved = ChangedFile("shop/basket.py", "renamed", "", "shop/cart.py")

    (suspect,) = found(failure(text=text), Change((moved, *change(NOISE).files), True))

    assert (
        why(suspect) == "This change moves shop/cart.py to shop/basket.py, and something still looks for it."
    )


@pytest.mark.parametrize(
    "failed",
    [
        failure(test="tests/test_mail.py::test_send"),
        failure(text="OSError: Readme file does not exist: README.md", category="dependency"),
        failure(text="No changeset found for shop/cart.py", category="lint", rule="pull-request-policy"),
        failure(path="vendor/lib/shop/cart.py", path_line=11),
    ],
    ids=["no clue", "prose", "what the change lacks", "a namesake"],
)
def test_nothing_is_guessed(failed):
    assert found(failed, CART) == ()


def test_prose_is_a_suspect_where_the_error_lies_in_it():
    assert found(failure(category="lint", path="README.md"), CART)[0][:2] == ("README.md", 1)


def test_an_excused_failure_has_none():
    failed = failure(**TEST)

    assert found(failed, CART, base=BaseResult("main", "failed", failures=(failed,), ran_through=True)) == ()


def test_only_what_was_pushed_since_a_green_commit_counts():
    tax = {"shop/tax.py": "@@ -1 +1 @@\n-RATE = 1\n+RATE = 2"}
    from_base = {"shop/mail.py": "@@ -1 +1 @@\n-A = 1\n+A = 2"}

    suspects = found(failure(**TEST), CART | tax, tax | from_base, last_green=GreenRun("green", ""))

    assert [suspect.path for suspect in suspects] == ["shop/tax.py"]


def test_pull_requests_are_ranked_by_their_best_clue():
    failed = failure(**TEST, trace=(Place("shop/tax.py", 1),))
    changes = {1: change(NOISE), 2: change(CART), 3: change({"shop/tax.py": "@@ -0,0 +1 @@\n+RATE = 1 / 0"})}

    assert [number for number, _ in rank_changes(failed, case(failed), changes)] == [3, 2]


def test_a_line_removed_from_the_end_of_a_file_is_placed_inside_it():
    diff = {"shop/cart.py": "@@ -1,2 +1 @@\n A = 1\n-TAX_RATE = 2"}

    assert found(replace(failure(**TEST), text="name 'TAX_RATE' is not defined"), diff)[0].line == 1


@pytest.mark.parametrize("clue", Clue)
def test_a_diff_is_redacted_bounded_and_stays_in_its_fence(clue):
    token = "ghp_" + "a1B2" * 9
    suspect = Suspect("@a/`b`.py", 1, clue, "#1", (f"+token = '{token}'", "-```", " @octocat " + "x" * 999))

    shown = with_diff("", suspect)

    assert_inert(shown)
    assert token not in shown and len(shown) < 300
    assert "@a/`b`.py" in why(suspect)
