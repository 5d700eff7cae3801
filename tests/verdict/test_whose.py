"""From a log and a diff to a verdict, with a base on which the job passed."""

from pathlib import Path

import pytest

from bot.verdict.model import EXCUSES, BaseResult, Verdict
from tests.support.stories import stories, story

HERE = Path(__file__).parent
REFUSED = "$ ./release\nHTTP 401: Bad credentials"
BUG = "$ python report.py\nKeyError: 'total'"


@pytest.mark.parametrize("bug", stories(HERE / "own_bugs.txt"), ids=lambda one: one.name)
def test_the_authors_own_bug_is_not_excused(bug):
    assert bug.judged().verdict not in (*EXCUSES, Verdict.LEFT_OUT)


@pytest.mark.parametrize("trouble", stories(HERE / "outside.txt"), ids=lambda one: one.name)
def test_what_an_unrelated_change_cannot_have_done_is_excused(trouble):
    assert trouble.judged().verdict in EXCUSES


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        (REFUSED, Verdict.NEEDS_LOOK),
        (f"+ .github/workflows/ci.yml: env: x\n{REFUSED}", Verdict.NEEDS_FIX),
        (f"+ lib/login.sh: x\n{REFUSED}", Verdict.NEEDS_FIX),
        ("$ ./key\nkey: line 2: md5sum: command not found", Verdict.NEEDS_LOOK),
        ("+ src/key.py: run('md5sum a')\n$ ./key\nsh: 1: md5sum: not found", Verdict.NEEDS_FIX),
        ("$ make\na.cc:9:1: fatal error: error writing to a.s: No space left on device", Verdict.NEEDS_LOOK),
        ("+ reqs/dev.in: beta\n$ pip install -r all.txt\nERROR: ResolutionImpossible", Verdict.NEEDS_LOOK),
        ("$ docker pull acme/app:3f9c2ab41d\nError: manifest unknown", Verdict.NEEDS_LOOK),
        (BUG, Verdict.NEEDS_FIX),
        (f"+ README.md: Hello\n{BUG}", Verdict.NEEDS_LOOK),
        ("$ uses acme/label@v1\n##[error]TypeError: labels is not iterable", Verdict.NEEDS_LOOK),
        ("$ ./run\nrun: line 3:  401 Segmentation fault ./app", Verdict.NEEDS_FIX),
        ("$ ./run\ntest_ops 1/1 failed! Received signal: SIGKILL", Verdict.NEEDS_LOOK),
    ],
)
def test_the_diff_decides_between_a_look_and_a_fix(text, verdict):
    assert story(f"job\n{text}").judged().verdict is verdict


def test_without_a_passing_base_each_keeps_its_own_blame():
    verdicts = [
        story(f"job\n{text}").judged(base=BaseResult("main", "unknown")).verdict for text in (REFUSED, BUG)
    ]
    assert verdicts == [Verdict.NEEDS_FIX, Verdict.NEEDS_LOOK]


def test_an_outage_that_no_rule_knows_is_excused_only_with_the_diff():
    unknown = story("job\n$ tlmgr install x\ntlmgr: the server did not respond in time")
    assert unknown.judged().verdict is Verdict.OUTSIDE_CHANGE
    assert unknown.judged(change=None).verdict is Verdict.NEEDS_LOOK


def test_a_doubted_outage_still_names_the_host_that_the_change_adds():
    host = "npm-proxy.acme.io"
    output = f"npm error request to https://{host}/a.tgz failed, reason: connect ETIMEDOUT"
    judgement = story(f"job\n+ package-lock.json: https://{host}/a.tgz\n$ npm ci\n{output}").judged()
    assert (judgement.verdict, judgement.ruling.reason.subject) == (Verdict.NEEDS_LOOK, host)
