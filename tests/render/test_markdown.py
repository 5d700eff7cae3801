from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.diagnosis.model import Cause, Line, Note, RunnerUp
from bot.render.comment import MARKER, MAX_BYTES, summary_comment
from bot.render.explanation import judgement_markdown
from bot.render.markup import code, prose
from bot.rules.config import RepoConfig
from bot.verdict.facts import BaseResult
from bot.verdict.model import Judgement, Verdict
from bot.verdict.summary import BrokenConfig, JobLink, Rerun, Summary
from tests.support.cases import GREEN_BASE, case, failure, judge_all
from tests.support.examples import examples
from tests.support.markdown import Rendered, assert_inert

SHA = "65d155c" + "0" * 33
PIECES = [
    *("@octocat", "#1", "GH-2", "acme/app#3", "https://evil.example", "www.evil.example", "a@evil.example"),
    *("`", "``", "```", "~~~", "\\", "\n", "\n\n", "\r", "\t", " ", "    ", "\0", "\x1b[31m", "\u2028"),
    *("[x](y)", "![x](y)", "]", "(", "<img src=x>", "</details>", "</summary>", "</code>", "<!--", "-->"),
    *("&#64;x", "&commat;x", "*", "**", "_", "|", "# ", "> ", "- ", "1. ", "===", "$", "@", "#", "x", "é"),
]
hostile = st.lists(st.sampled_from(PIECES), max_size=8).map("".join) | st.text(max_size=20)


def comment_on(*cases, **details):
    return summary_comment(Summary(SHA, tuple(judge_all(cases, RepoConfig())), **details), "whyred")


@examples(300)
@given(hostile, hostile, st.sampled_from([v for v in Verdict if v is not Verdict.LEFT_OUT]))
def test_no_text_can_mention_link_or_break_out(text, other, verdict):
    lines = (Line(1, text), Line(5, other))
    diagnosis = {
        "step": other,
        "cause": Cause(1, text, "other", "unclear", "rule", title=text, advice=other, signals=(text,)),
        "brief": lines,
        "excerpt": lines,
        "failed_tests": (text,),
        "reproduce": other,
        "notes": (Note(1, text, other, title=other, advice=text),),
        "runners_up": (RunnerUp(2, other, text),),
        "warnings": (text,),
        "sure": True,
    }
    failures = failure(text=text), failure("f2", test=other)
    base = BaseResult(other, "failed", SHA, fixed_in=SHA)
    judgement = Judgement(case(*failures, name=text, diagnosis=diagnosis, base=base), verdict)
    link = JobLink(other, "http://127.0.0.1/" + text)
    summary = Summary(
        SHA,
        (judgement, Judgement(case(failure("f3", test=text), name=other), verdict)),
        passed_on_rerun=(link,),
        passing=((link, judgement.case.diagnosis),),
        reruns=(Rerun(1, 1, (text,), "started"),),
        broken_config=BrokenConfig(other, ((1, text), (0, other))),
    )

    assert_inert(summary_comment(summary, "whyred"))
    assert_inert(summary_comment(replace(summary, judgements=()), "whyred"))
    assert_inert(judgement_markdown(judgement))


def test_text_reads_as_it_was_written():
    assert Rendered(code("a `b` *c*")).code == "a `b` *c*"
    advice = Rendered(prose("1. Use `md5 -r` <here> & *not* snake_case"))
    assert (" ".join(advice.live_text.split()), advice.code) == ("1. Use <here> & *not* snake_case", "md5 -r")


def test_the_worst_case_fits_and_keeps_its_marker_and_fences():
    wide = "𝕏`" * 400
    brief = tuple(Line(number, wide) for number in range(10))
    judgements = tuple(
        Judgement(case(failure(f"f{n}", test=wide), name=f"{n}{wide}", diagnosis={"brief": brief}), verdict)
        for n in range(70)
        for verdict in Verdict
    )

    comment = summary_comment(Summary(SHA, judgements), "whyred")

    assert comment.startswith(MARKER)
    assert len(comment.encode()) <= MAX_BYTES
    assert "more" in assert_inert(comment).live_text


def test_five_hundred_jobs_with_one_failure_are_one_entry_with_every_name():
    comment = comment_on(
        *(case(failure(), name=f"leg {number:03}", base=GREEN_BASE) for number in range(500))
    )

    assert "### ❌ 1 failure probably needs a fix" in comment
    assert comment.count("```text") == 1
    assert all(f"`leg {number:03}`" in comment for number in range(500))


def test_what_needs_a_fix_is_open_and_the_rest_is_folded():
    comment = comment_on(case(failure("f2", "infra"), name="a"), case(failure(), name="b", base=GREEN_BASE))

    assert comment.index("error f1") < comment.index("<details>") < comment.index("error f2")


def test_jobs_of_one_name_are_told_apart_by_their_workflows():
    comment = comment_on(case(failure(), workflow="Linux"), case(failure(), workflow="macOS"))

    assert "`Linux / test`" in comment
    assert "`macOS / test`" in comment


@pytest.mark.parametrize("root", ["/home/runner/work/app/app/", "/__w/app/app/", "D:\\a\\app\\app\\"])
def test_paths_are_shown_from_the_repositorys_root(root):
    assert "\nsrc/a.c:3: error\n" in comment_on(case(failure(text=f"{root}src/a.c:3: error")))


@pytest.mark.parametrize(
    ("test", "title"),
    [
        ("tests/test_a.py::TestA::test_b[x::y]", "TestA::test_b[x::y]"),
        ("src/a.test.ts > cart > adds", "cart > adds"),
        ("parser::tests::empty", "parser::tests::empty"),
        ("com.acme.CartTest > adds()", "com.acme.CartTest > adds()"),
        ("x" * 100 + "end", "…" + "x" * 76 + "end"),
    ],
)
def test_a_tests_title_leaves_out_only_its_file(test, title):
    assert f"**`{title}` fails**" in comment_on(case(failure(test=test)))


def test_more_errors_of_one_kind_are_counted_and_other_failures_are_named():
    errors = [failure(f"f{number}", category="build", rule="compiler") for number in range(4)]

    comment = comment_on(case(*errors, failure("t", test="test_b")))

    assert "Also failing: `test_b`. The log has 3 more errors of this kind." in comment
