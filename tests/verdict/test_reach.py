"""From a log and a diff to a reach and a verdict, with a base on which the job passed."""

from pathlib import Path

import pytest

from bot.verdict.change import Change, ChangedFile
from bot.verdict.model import EXCUSES, Verdict
from tests.support.cases import judge
from tests.support.stories import stories, story

HERE = Path(__file__).parent
LOGIN = "$ docker login ghcr.io\nError response from daemon: unauthorized: the token has expired"
PIP = "$ pip install -r requirements.txt\nERROR: No matching distribution found for leftpad==1.2"
NPM = "$ npm ci\nnpm error code ETARGET\nnpm error notarget No matching version found for left-pad@^9.0.0."
RESET = (
    "$ npm ci\nnpm error network request to https://packages.acme.io/a.tgz failed, reason: read ECONNRESET"
)
TEST = "$ pytest\nFAILED tests/test_cart.py::test_total - assert 2 == 3"
SLOW = "$ pytest\nFAILED tests/test_cart.py::test_total - Failed: Timeout >5.0s"
HEAP = "$ npm test\nFATAL ERROR: Reached heap limit Allocation failed - JavaScript heap out of memory"
DISK = "$ make\na.cc:9:1: fatal error: error writing to a.s: No space left on device"
CONFLICT = """$ pip install -r requirements.txt
ERROR: Cannot install a==1 and b==2 because these package versions have conflicting dependencies."""
NO_GPU = "$ pytest\nFAILED tests/test_a.py::test_add - RuntimeError: No HIP GPUs are available"
NO_ACTION = """$ uses actions/checkout@v4
##[error]Failed to download action 'https://api.github.com/repos/a/b/tarball/c'. Error: It was canceled."""
FETCH = """$ python -m shop.sync
Traceback (most recent call last):
  File "/home/runner/work/app/app/shop/sync.py", line 3, in <module>
  File "/home/runner/work/app/app/shop/client.py", line 9, in get
  File "/opt/py/lib/python3.12/site-packages/requests/api.py", line 59, in request
requests.exceptions.HTTPError: 503 Server Error: Service Unavailable for url: https://data.acme.io/download"""


@pytest.mark.parametrize(
    ("edits", "log", "level"),
    [
        ("+ requirements.txt: leftpad==1.2", PIP, "LINE"),
        ("- src/dates.h: int parse(void);", "$ make\na.c:3:9: error: ‘parse’ undeclared (first use)", "LINE"),
        ('+ package.json: "jest": "^22.0.1"', HEAP, "LINE"),
        ("+ .github/workflows/ci.yml: NODE_OPTIONS: --max-old-space-size=8192", HEAP, "LINE"),
        ("- .github/workflows/ci.yml: - uses: acme/free-disk-space@v1", DISK, "LINE"),
        ("+ README.md: Hello", "$ ./check\nNo changeset found. Please add a changeset.", "LINE"),
        ("+ requirements.txt: other", PIP, "FILE"),
        ("+ tests/test_cart.py: import os", TEST, "FILE"),
        ("+ shop/sync.py: import os", FETCH, "FILE"),
        ("+ package-lock.json: https://packages.acme.io/a.tgz", RESET, "FILE"),
        ("+ test/big.test.js: it('loads it all', load)", HEAP, "FILE"),
        ("+ .github/workflows/ci.yml: env: x", LOGIN, "INPUT"),
        ("+ .github/workflows/other.yml: run: docker login ghcr.io", LOGIN, "INPUT"),
        ("+ shop/other.py: import os", TEST, "POSSIBLE"),
        ("+ shop/other.py: import os", FETCH, "POSSIBLE"),
        ("+ shop/urls.py: import os", f"$ python -m shop.sync\n{FETCH.splitlines()[-1]}", "POSSIBLE"),
        ("+ a.js: // cjs", "$ node a/b\nError: Cannot find module 'bidi/lib/cjs/mapper'", "POSSIBLE"),
        ("+ requirements.txt: other", TEST, "POSSIBLE"),
        ("+ src/b.cc: int b;", DISK, "POSSIBLE"),
        ("+ tests/fixtures/page.md: Hello", TEST, "POSSIBLE"),
        (
            "+ README.md: Hello",
            "$ pytest\nFAILED tests/test_docs.py::test_example - assert 2 == 3",
            "POSSIBLE",
        ),
        ("+ Cargo.lock: x", TEST, "UNLIKELY"),
        ("+ VERSION: 1.1", PIP, "UNLIKELY"),
        ("+ README.md: Hello", "$ ./check\nerror: the widget is bent", "UNLIKELY"),
        ("+ README.md: Hello", TEST, "NONE"),
        ("+ CHANGELOG.md: Hello\n+ .golangci.yml: x", SLOW, "NONE"),
        ("+ docs/REQUIREMENTS.md: leftpad==1.2", PIP, "NONE"),
        ("+ shop/cart.py: import os", PIP, "NONE"),
        ("+ VERSION: 1.1", LOGIN, "NONE"),
        ("+ Cargo.lock: x\n+ infra/main.tf: x\n+ .github/workflows/release.yml: on: push", NPM, "NONE"),
        ("+ locales/de.json: {}\n+ templates/cart.html: <p>", NPM, "NONE"),
        ("+ README.md: See https://packages.acme.io", RESET, "NONE"),
        ("+ package.json: other\n+ .github/workflows/ci.yml: env: x", RESET, "NONE"),
    ],
)
def test_how_near_a_change_comes(edits, log, level):
    assert story(f"job\n{edits}\n{log}").judged().decisive.reach.level.name == level


@pytest.mark.parametrize(
    ("path", "is_excused"), [("package-lock.json", False), ("docs/big.json", True), ("a.js", True)]
)
def test_an_unread_patch_matters_only_if_the_step_reads_its_file(path, is_excused):
    unread = Change((ChangedFile(path, "modified", None),), all_listed=True)

    assert (judge(story(f"job\n{RESET}").case(), change=unread).verdict in EXCUSES) is is_excused


def test_the_authors_own_bugs_get_no_confirmed_excuse_and_few_likely_ones():
    judged = {bug.name: bug.judged() for bug in stories(HERE / "own_bugs.txt")}

    excused = {
        name: one.confidence for name, one in judged.items() if one.verdict in (*EXCUSES, Verdict.LEFT_OUT)
    }

    assert set(excused.values()) <= {"likely"}
    assert len(excused) <= 0.05 * len(judged), excused


@pytest.mark.parametrize("trouble", stories(HERE / "outside.txt"), ids=lambda one: one.name)
def test_what_an_unrelated_change_cannot_have_done_is_excused(trouble):
    assert trouble.judged().verdict in EXCUSES


@pytest.mark.parametrize(
    ("edit", "log", "rule", "verdict"),
    [
        (
            "",
            NO_ACTION,
            "action-download-failed",
            "infrastructure",
        ),
        (
            "",
            CONFLICT,
            "pip-conflict",
            "outside_change",
        ),
        (
            "+ requirements.txt: b==2",
            CONFLICT,
            "pip-conflict",
            "needs_fix",
        ),
        ("", "$ ./key\nkey: line 2: md5sum: command not found", "md5sum-missing", "outside_change"),
        ("+ src/key.py: run('md5sum a')", "$ ./key\nsh: 1: md5sum: not found", "md5sum-missing", "needs_fix"),
        (
            "",
            NO_GPU,
            "rocm-no-gpu",
            "infrastructure",
        ),
        (
            "+ src/a.py: env['HIP_VISIBLE_DEVICES'] = ''",
            NO_GPU,
            "rocm-no-gpu",
            "needs_look",
        ),
        (
            "",
            "$ ./test.sh\ntest_ops 1/1 failed! Received signal: SIGIOT",
            "pytorch-test-signal",
            "needs_look",
        ),
    ],
)
def test_runner_setup_pip_conflicts_md5sum_and_rocm_exits(edit, log, rule, verdict):
    judgement = story(f"job\n{edit}\n{log}").judged()

    assert (judgement.failure.rule, judgement.verdict) == (rule, verdict)
