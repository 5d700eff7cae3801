import json

import pytest
from pydantic import ValidationError

from bot.paths import CONFIG_DIR
from bot.rules.config import RepoConfig
from bot.rules.loader import MAX_CONFIG_BYTES, ConfigError, Problem, check_config, load_config
from bot.rules.model import Rule
from bot.rules.packs import builtin_rules

EXAMPLE = (CONFIG_DIR / "whyred.example.yml").read_text(encoding="utf-8")


def problems_of(text):
    with pytest.raises(ConfigError) as refusal:
        load_config(text if isinstance(text, bytes) else text.encode())
    return refusal.value.problems


def one_rule(**keys):
    """The rule's id is on line 2, and the keys follow it, one a line."""
    return "rules:\n  - id: mine\n" + "".join(
        f"    {key}: {json.dumps(value)}\n" for key, value in keys.items()
    )


def test_the_example_sets_every_key_and_passes_its_check():
    config = load_config(EXAMPLE.encode())

    assert config.model_fields_set == set(RepoConfig.model_fields) - {"extends"}  # it would need a parent
    assert "\n# extends: " in EXAMPLE
    assert config.never_flaky == ("lint*", "security*")
    assert config.pull_request_refs == (r"ciflow/[^/]+/(\d+)",)
    assert config.book().own[0].examples_no_match == ("connected to staging-db",)
    assert check_config(EXAMPLE.encode()) == ()


@pytest.mark.parametrize(
    "text", ["", "\n\n", "# nothing yet\n", "---\n", "{}", "rules:\nrerun:\nskip_drafts:\n"]
)
def test_empty_files_and_keys_give_the_defaults(text):
    assert load_config(text.encode()) == RepoConfig()


def test_the_defaults_are_cautious_and_frozen():
    config = RepoConfig()

    assert (config.rerun.enabled, config.rerun.max_attempts, config.scan_passing) == (False, 2, False)
    with pytest.raises(ValidationError):
        config.skip_drafts = True


def test_a_bare_rule_is_unclear_and_titled_by_its_id():
    (rule,) = load_config(one_rule(contains="licence expired").encode()).book().own

    assert rule == Rule("mine", "mine", "other", "unclear", contains=("licence expired",))


@pytest.mark.parametrize(
    "saved",
    [
        EXAMPLE.encode("utf-8-sig"),
        EXAMPLE.replace("\n", "\r\n").encode(),
        EXAMPLE.replace("\n", "\r").encode(),
        EXAMPLE.replace("\n", "\r\n").encode("utf-16"),
        EXAMPLE.encode("utf-16-le"),
        EXAMPLE.encode("utf-16-be"),
        EXAMPLE.encode("utf-32"),
        f"# {'配置说明' * 100}\n{EXAMPLE}".encode("utf-16-le"),
        f"---\n{EXAMPLE}\n---\n".encode(),
        EXAMPLE.replace("blame: infra", "Blame: INFRA").replace("rules:", "RULES:").encode(),
        EXAMPLE.replace(": false", ": No").encode(),
    ],
    ids=range(11),
)
def test_files_as_people_save_them(saved):
    assert load_config(saved) == load_config(EXAMPLE.encode())


def test_scalars_that_yaml_would_convert_stay_text():
    config = load_config(b"ignore_labels: [no, 1.10, 2026-01-01]\nignore_jobs: 3.10\n")

    assert (config.ignore_labels, config.ignore_jobs) == (("no", "1.10", "2026-01-01"), ("3.10",))


def test_anchors_merges_and_block_scalars():
    config = load_config(b"""
never_flaky: &gates [lint]
ignore_jobs: *gates
rules:
  - &first {id: one, contains: licence expired, blame: change}
  - <<: *first
    id: two
    contains: |
      licence revoked
""")

    assert config.ignore_jobs == ("lint",)
    assert (config.rules[1].contains, config.rules[1].blame) == (("licence revoked",), "change")


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("\nignore_job: [a]", 2, 'unknown key "ignore_job"; did you mean "ignore_jobs"?'),
        ("rerun:\n  enable: true", 2, 'unknown key "enable"; did you mean "enabled"?'),
        ("rerun:\n  zzz:", 2, 'unknown key "zzz"; choose from enabled, max_attempts'),
        (one_rule(contians="x y z"), 3, 'rule "mine": unknown key "contians"; did you mean "contains"?'),
        (one_rule(regex="x y z"), 3, 'did you mean "match"?'),
        (one_rule(contains="x y z", role="note"), 4, 'unknown key "role"'),
        (
            one_rule(contains="x y z", category="netwrk"),
            4,
            'unknown category "netwrk"; did you mean "network"?',
        ),
        (one_rule(contains="x y z", blame="flaky"), 4, 'did you mean "infra"?'),
        (one_rule(contains="x y z", link="javascript:alert(1)"), 4, "is not an http:// or https:// address"),
        (one_rule(title="Nothing"), 2, 'it needs "contains" or "match"'),
        (one_rule(contains="one\ntwo"), 3, "matched one line at a time"),
        (one_rule(contains="x y z", unless=""), 4, "the text is empty"),
        (one_rule(match="(unclosed"), 3, "is not a valid RE2 pattern: missing )"),
        (one_rule(match="db(?! up)"), 3, "RE2 has no look-around"),
        (one_rule(match=r"(db) \1"), 3, "RE2 has no back-references"),
        (one_rule(match="x" * 501), 3, "longer than the limit of 500 characters"),
        ("rules:\n- id: a\n  match:\n  - db down\n  - '[x'", 5, "not a valid RE2 pattern"),
        ("rules:\n- contains: db down", 2, 'rule 1: "id" is missing'),
        ("rules:\n- db down", 2, "rule 1: it must hold keys with values"),
        ("rules:\n  id: a\n  contains: db down", 1, '"rules" must be a list'),
        ("rules:\n- id: a b\n  contains: db down", 2, "may hold only letters"),
        ("rules:\n- {id: a, contains: db down}\n- {id: A, contains: db gone}", 3, "already used on line 2"),
        ("skip_drafts: true\n\nSkip_Drafts: false", 3, "is already set on line 1"),
        ("skip_drafts: maybe", 1, 'must be true or false, not "maybe"'),
        ("rerun: {max_attempts: 0}", 1, "must be at least 1"),
        ("rerun: {max_attempts: 99}", 1, "must be at most 10"),
        ("rerun: {max_attempts: two}", 1, "must be a whole number"),
        ("pull_request_refs: ['ciflow/.*']", 1, "needs exactly one group"),
        ("pull_request_refs: ['(a)/(\\d+)']", 1, "needs exactly one group"),
        ("- a\n- b", 1, "the file must hold keys with values, not a list"),
        ("ignore_jobs:\n  - build: linux", 2, 'put quotes around text that holds ": "'),
        ("unstable_jobs:\n  - *experimental*", 2, "put quotes around text"),
        ("rerun:\n\tenabled: true", 2, "indent with spaces"),
        ('ignore_jobs: "a\\d"', 1, "put a pattern in single quotes"),
        ("ignore_jobs: 'open\nskip_drafts: true\n\n", 1, "not valid YAML"),
        ("skip_drafts: true\n---\nscan_passing: true", 2, "a second YAML document"),
        ("disable: !!python/object/apply:os.getcwd []", 1, "is not allowed"),
        ("rerun:\n  enabled:\xa0true\n  max_attempts: 2", 2, "no-break space"),
        ("\n# \x07", 2, "control character"),
        (b"\n\ndisable: caf\xe9", 3, "save the file as UTF-8"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, line, message):
    (problem,) = problems_of(text)

    assert problem.line == line
    assert message in problem.message


def test_all_mistakes_are_reported_in_order():
    text = "zzz: 1\n" + one_rule(match="(", blame="zzz") + "skip_drafts: zzz\n"

    assert [problem.line for problem in problems_of(text)] == [1, 4, 5, 6]


def test_messages_hold_no_control_characters():
    (problem,) = problems_of('"\\e[31mkey\\n": 1')

    assert problem.message.isprintable()


def rules_with(count, body):
    return "rules:\n" + "".join(f"- {{id: r{number}, {body}}}\n" for number in range(count))


LAUGHS = "k0: &k0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"k{level}: &k{level} [{', '.join([f'*k{level - 1}'] * 9)}]\n" for level in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("#" * (MAX_CONFIG_BYTES + 1), "larger than the limit of 128 KB"),
        ("disable: " + "[" * 50_000, "nested more than 10 deep"),
        (LAUGHS, "more than 20,000 values"),
        (f"a: &a {'x' * 50_000}\nb: [{'*a, ' * 50}]", "aliases expand the file"),
        ("disable: &loop [*loop]", "has no anchor before it"),
        (rules_with(201, "contains: db down"), "more items than the limit of 200"),
        (rules_with(200, "match: [db down, db gone, db lost]"), "more patterns than the limit of 500"),
        (rules_with(200, "contains: db down, examples: {match: [a, b, c, d, e, f]}"), "more examples than"),
        (rules_with(100, "match: 'db [a-z]{900}'"), "too complex to match together"),
    ],
    ids=range(9),
)
def test_input_past_a_limit_is_refused(text, message):
    (problem,) = problems_of(text)

    assert message in problem.message


def test_a_file_at_the_limits_has_all_its_rules_in_force():
    book = load_config(rules_with(65, "match: 'db [a-z]{900}'").encode()).book()

    assert (len(book.own), book.warnings) == (65, ())


@pytest.mark.parametrize(
    "keys",
    [
        *({"contains": text} for text in ("error", "Error:", "FAILED", "e", " ", "exit code", "##[error]")),
        {"contains": "Process completed with exit code 1"},
        {"contains": "The operation was canceled"},
        {"contains": "Please contact your self hosted runner administrator"},
        {"contains": ["db down", "failed"]},
        {"contains": "error", "unless": "db up", "jobs": "deploy"},
        *({"match": text} for text in (".*", ".", "^", r"\w+", r"\d+", "(?i)error", "db down|", ".{100}")),
        *(
            {"match": text}
            for text in (r"exit code \d+", r"(?i)build fail", r"^make: \*\*\*", "[a-z]+ [a-z]+")
        ),
        {"contains": "AssertionError", "blame": "infra"},
        {"match": r"error TS\d+", "blame": "infra"},
    ],
    ids=str,
)
def test_a_rule_that_matches_nearly_anything_is_refused(keys):
    (problem,) = problems_of(one_rule(**keys))

    assert problem.line == 3
    assert problem.message.startswith('rule "mine": ')
    assert any(words in problem.message for words in ("too broad", "too short", "empty"))


@pytest.mark.parametrize(
    "keys",
    [
        {"contains": "ECONNRESET", "blame": "infra"},
        {"contains": "exit code 75", "blame": "infra"},
        {"match": r"error: cannot reach db-\d+", "blame": "infra"},
        {"match": r"error TS\d+", "blame": "change"},
        {"contains": "数据库连接失败", "blame": "infra"},
    ],
    ids=str,
)
def test_a_specific_rule_is_accepted(keys):
    assert check_config(one_rule(**keys).encode()) == ()


def test_a_rule_is_tested_against_its_counter_examples():
    text = b"""\
rules:
  - id: db
    contains: connect to db
    unless: password
    examples:
      match:
        - cannot connect to db
        - cannot reach db
        - "cannot connect to db: wrong password"
      no_match:
        - connected
        - will connect to db
"""

    assert check_config(text) == (
        Problem(8, 'rule "db": the example "cannot reach db" does not match'),
        Problem(9, 'rule "db": the example "cannot connect to db: wrong password" is vetoed by unless'),
        Problem(12, 'rule "db": the no_match example "will connect to db" matches'),
    )
    assert load_config(text).rules[0].id == "db"


def test_a_pattern_that_would_backtrack_is_harmless():
    # A backtracking engine needs about 2**3000 steps for this example.
    text = one_rule(match="^(x+x+)+y$", examples={"no_match": "x" * 3000, "match": "xxy"})

    assert check_config(text.encode()) == ()


def test_a_pattern_too_costly_to_compile_is_refused_by_name():
    (problem,) = problems_of(one_rule(match=r"db \pL{900}"))

    assert problem.message.startswith('rule "mine": match: ')
    assert "too large" in problem.message or "too complex" in problem.message


def test_disable_turns_a_built_in_rule_off_in_any_letter_case():
    name = builtin_rules()[0].id
    text = f"disable: {name.upper()}".encode()

    assert name not in {rule.id for rule in load_config(text).book().rules}
    assert check_config(text) == ()


def test_an_unknown_id_in_disable_loads_but_fails_the_check():
    name = builtin_rules()[0].id
    text = f"disable:\n  - {name}\n  - {name}x".encode()

    assert len(load_config(text).disable) == 2
    assert check_config(text) == (
        Problem(3, f'disable: no rule has the id "{name}x"; did you mean "{name}"?'),
    )
