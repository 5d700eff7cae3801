import pytest

from bot.rules.layers import Chain, Layer, check_chain, combine, parent_of
from bot.rules.loader import ConfigError, check_config
from bot.rules.reference import Reference

PATH = ".github/whyred.yml"


def chain(*texts, secret=(), failure=None):
    names = ["acme/app", "acme/team", "acme/.github"]
    layers = (
        Layer(name, PATH, text.encode(), name in secret) for name, text in zip(names, texts, strict=False)
    )
    return Chain(tuple(layers), failure)


def rule(name, title="", more=""):
    return f"{{id: {name}, title: '{title or name}', contains: the {name} is jammed, {more}}}"


def test_rules_go_by_id_and_say_where_they_came_from():
    layered = combine(
        chain(
            f"extends: team\nrules: [{rule('Gate', 'Ours')}]\ndisable: [PUMP]",
            f"extends: .github\nrules: [{rule('valve', 'The team')}]",
            f"rules: [{rule('gate', more='blame: infra')}, {rule('valve')}, {rule('pump')}, {rule('belt')}]",
        )
    )

    assert [(r.title, r.blame) for r in layered.config.book().own] == [
        ("Ours", "unclear"),
        ("The team", "unclear"),
        ("belt", "unclear"),
    ]
    assert layered.origins == {"Gate": "acme/app", "valve": "acme/team", "belt": "acme/.github"}


def test_lists_are_joined_and_the_nearer_value_wins_even_if_it_is_the_default():
    config = combine(
        chain(
            "_extends: team\nignore_jobs: [docs, lint]\nskip_drafts: false\nsilent:\n"
            "rerun: {max_attempts: 4}",
            "ignore_jobs: lint\nnever_flaky: audit\nskip_drafts: true\nsilent: true\n"
            "rerun: {enabled: true, max_attempts: 3}",
        )
    ).config

    assert (config.ignore_jobs, config.never_flaky) == (("docs", "lint"), ("audit",))
    assert (config.skip_drafts, config.silent) == (False, True)
    assert (config.rerun.enabled, config.rerun.max_attempts) == (True, 4)


@pytest.mark.parametrize(
    ("near", "far", "accepted"),
    [
        ("{accept: []}", "{enabled: true}", ()),
        ("{enabled: true}", "{accept: flaky}", ("flaky",)),
        ("{accept: known_issue}", "{accept: flaky}", ("known_issue", "flaky")),
    ],
)
def test_a_default_joins_no_list(near, far, accepted):
    assert combine(chain(f"extends: team\ncheck: {near}", f"check: {far}")).config.check.accept == accepted


def test_a_file_can_define_a_rule_that_its_parent_disables():
    config = combine(chain(f"extends: team\nrules: [{rule('gate')}]", "disable: [gate]")).config

    assert [one.id for one in config.book().own] == ["gate"]


def test_another_repositorys_issue_number_excuses_nothing_here():
    files = (
        f"extends: team\nrules: [{rule('gate', more='issue: 3')}]",
        f"rules: [{rule('pump', more='issue: 4')}]",
    )

    assert [one.issue for one in combine(chain(*files)).config.rules] == [3, None]


def test_a_private_parent_keeps_its_effect_and_loses_its_words():
    more = "blame: infra, advice: Ask falcon, link: 'http://127.0.0.1/falcon'"
    private = f"rules: [{rule('falcon', more=more)}]\ncheck: {{expect: [falcon, test]}}"
    layered = combine(chain("extends: team\ncheck: {expect: test}", private, secret=["acme/team"]))

    (hidden,), check = layered.config.rules, layered.config.check
    assert (hidden.blame, hidden.contains) == ("infra", ("the falcon is jammed",))
    shown = (
        hidden.id,
        hidden.title,
        hidden.advice,
        hidden.link,
        layered.origins,
        *map(check.name_of, check.expect),
    )
    assert "falcon" not in str(shown)
    assert "team" not in str(shown)
    assert (check.expect, check.name_of("test")) == (("test", "falcon"), "test")


@pytest.mark.parametrize(("secret", "is_named"), [((), True), (["acme/team"], False)])
def test_a_parents_mistake_is_one_on_the_line_of_extends(secret, is_named):
    with pytest.raises(ConfigError) as raised:
        combine(chain("silent: false\n_extends: team", "\n\nfalcon: 1", secret=secret))

    (problem,) = raised.value.problems
    assert problem.line == 2
    assert (f'acme/team/{PATH}, line 3: unknown key "falcon"' in problem.message) is is_named
    assert ("falcon" in problem.message or "team" in problem.message) is is_named


def test_the_limit_on_rules_holds_for_all_layers_together():
    near, far = (", ".join(rule(f"{side}{n}") for n in range(101)) for side in ("near", "far"))

    (problem,) = check_chain(chain(f"extends: team\nrules: [{near}]", f"rules: [{far}]"))

    assert "more than 200 rules" in problem.message


def test_disable_may_name_an_inherited_rule():
    own = "extends: team\ndisable: [gate, gaet]"

    (problem,) = check_chain(chain(own, f"rules: [{rule('gate')}]"))

    assert '"gaet"' in problem.message
    assert check_config(own.encode()) == ()


@pytest.mark.parametrize(
    ("text", "reference"),
    [
        (b"extends: .github", Reference(None, ".github")),
        ("_Extends: ' Acme/ci-rules '\r\n".encode("utf-16"), Reference("Acme", "ci-rules")),
        (b"extends: ci:teams/audio.yaml", Reference(None, "ci", "teams/audio.yaml")),
        (b"_extends:", None),
    ],
)
def test_the_ways_to_name_a_parent(text, reference):
    assert parent_of(text) == reference


@pytest.mark.parametrize(
    "value", ["..", "acme/..", "a/b/c", "ci:../x.yml", "ci:.env", "ci@main", "''", "[a, b]", "a\n_extends: b"]
)
def test_what_names_no_parent_is_a_mistake(value):
    (problem,) = check_config(f"extends: {value}".encode())

    assert "extends" in problem.message
