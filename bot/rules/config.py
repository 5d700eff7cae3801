"""The model of `.github/whyred.yml`. The JSON Schema for editors is generated from it."""

import re
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    PrivateAttr,
    ValidationInfo,
    model_validator,
)

from bot.rules.book import RuleBook, rulebook
from bot.rules.model import Blame, Category, Role, Rule
from bot.rules.patterns import program_of
from bot.rules.problems import quoted
from bot.rules.reference import parse_reference

MAX_RULES = 200
MAX_PATTERNS = 20  # under one key of one rule
MAX_PATTERN_CHARS = 500
MAX_LIST_ITEMS = 500
MAX_ATTEMPTS = 10

Acceptable = Literal[
    "broken_on_base", "known_issue", "widespread", "infrastructure", "flaky", "outside_change", "unstable"
]


def _listed(value: object) -> object:
    return [value] if isinstance(value, str) else value


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _without_hash(value: object) -> object:
    return value.removeprefix("#") if isinstance(value, str) else value


def _one_line(text: str) -> str:
    line = text.strip("\n")  # a YAML block scalar ends with one
    if "\n" in line:
        raise ValueError(f"{quoted(line)} spans several lines, but logs are matched one line at a time")
    if not line.strip():
        raise ValueError("the text is empty")
    return line


def _pattern(text: str, info: ValidationInfo) -> str:
    if deadline := info.context:
        deadline.check(text)
    if mistake := program_of(text).mistake:
        raise ValueError(mistake)
    return text


def _ref_pattern(text: str) -> str:
    if program_of(text).groups != 1:
        raise ValueError(rf"{quoted(text)} needs exactly one group, for the pull request's number: (\d+)")
    return text


def _rule_id(text: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._/-]*", text):
        raise ValueError(f"{quoted(text)} may hold only letters, digits and - _ . /")
    return text


def _link(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>\"`\\]+", text, re.IGNORECASE) or not text.isprintable():
        raise ValueError(f"{quoted(text)} is not an http:// or https:// address")
    return text


def _reference(text: str) -> str:
    parse_reference(text)
    return text


def _plain_spaces(text: str) -> str:
    """Logs are read with plain spaces for no-break ones, which text pasted from a web page holds."""
    return text.replace("\xa0", " ")


def _flowed(text: str) -> str:
    return " ".join(text.split())


Text = Annotated[str, Field(max_length=MAX_PATTERN_CHARS), AfterValidator(_one_line)]
LogText = Annotated[Text, AfterValidator(_plain_spaces)]
Pattern = Annotated[LogText, AfterValidator(_pattern)]
RefPattern = Annotated[Text, AfterValidator(_pattern), AfterValidator(_ref_pattern)]
Example = Annotated[str, Field(max_length=4000)]

_ONE_OR_A_LIST = BeforeValidator(_listed)
Texts = Annotated[tuple[LogText, ...], Field(max_length=MAX_PATTERNS), _ONE_OR_A_LIST]
Patterns = Annotated[tuple[Pattern, ...], Field(max_length=MAX_PATTERNS), _ONE_OR_A_LIST]
RefPatterns = Annotated[tuple[RefPattern, ...], Field(max_length=MAX_PATTERNS), _ONE_OR_A_LIST]
Names = Annotated[tuple[Text, ...], Field(max_length=MAX_LIST_ITEMS), _ONE_OR_A_LIST]
ExampleList = Annotated[tuple[Example, ...], Field(max_length=50), _ONE_OR_A_LIST]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _leave_out_empty_keys(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: value for key, value in data.items() if value is not None or key not in cls.model_fields}


class Examples(Section):
    """Log lines that `whyred rules check` tries the rule on."""

    match: ExampleList = ()
    """The rule must match each of these."""
    no_match: ExampleList = ()
    """The rule must match none of these."""


class RuleConfig(Section):
    """A failure that whyred should recognise."""

    id: Annotated[str, Field(max_length=80), AfterValidator(_rule_id)]
    """A unique name, such as staging-db-down."""
    title: Annotated[str, Field(max_length=200), AfterValidator(_flowed)] | None = None
    """What happened, in one sentence. The id by default."""
    contains: Texts = ()
    """Literal text to look for in a line."""
    match: Patterns = ()
    """An RE2 pattern to look for in a line."""
    unless: Texts = ()
    """Literal text that vetoes the rule when it occurs in the same step."""
    unless_match: Patterns = ()
    """An RE2 pattern that vetoes the rule when it matches in the same step."""
    jobs: Names = ()
    """Globs of the job names that the rule applies to. All jobs by default."""
    category: Annotated[Category, BeforeValidator(_lowered)] = "other"
    """The kind of failure."""
    blame: Annotated[Blame, BeforeValidator(_lowered)] = "unclear"
    """infra: a re-run would plausibly pass. change: someone must edit code or configuration."""
    advice: Annotated[str, Field(max_length=1000), AfterValidator(_flowed)] | None = None
    """What the author should do."""
    link: Annotated[str, Field(max_length=500), AfterValidator(_link)] | None = None
    """A runbook or an issue."""
    issue: Annotated[int, Field(ge=1, le=10**9), BeforeValidator(_without_hash)] | None = None
    """The number of an issue. While that is open, the failure is a known issue."""
    examples: Examples = Examples()

    @model_validator(mode="after")
    def _looks_for_something(self) -> Self:
        if not self.contains and not self.match:
            raise ValueError('it needs "contains" or "match"')
        return self

    def rule(self) -> Rule:
        return Rule(
            **self.model_dump(exclude={"title", "examples", "issue"}),
            title=self.title or self.id,
            examples_match=self.examples.match,
            examples_no_match=self.examples.no_match,
        )


class RerunConfig(Section):
    """Automatic re-runs of jobs that failed on infrastructure or a flaky test."""

    enabled: bool = False
    """Re-run without being asked."""
    max_attempts: Annotated[int, Field(ge=1, le=MAX_ATTEMPTS)] = 2
    """GitHub's attempts of one run, the first included."""
    by_authors: bool = False
    """Let a pull request's author ask for `rerun excused`."""


class CheckConfig(Section):
    """A check run named "whyred", which a branch may require."""

    enabled: bool = False
    """Make the check run on pull requests and in the merge queue."""
    accept: Annotated[tuple[Annotated[Acceptable, BeforeValidator(_lowered)], ...], _ONE_OR_A_LIST] = (
        "broken_on_base",
        "known_issue",
        "unstable",
    )
    """The verdicts that let it pass."""
    expect: Names = ()
    """Globs of job names. It is pending until a job has reported for each."""
    _hidden: frozenset[str] = PrivateAttr(frozenset())

    def hiding(self, globs: set[str]) -> Self:
        """These come from a private file."""
        copy = self.model_copy()
        copy._hidden = frozenset(globs)
        return copy

    def name_of(self, glob: str) -> str:
        return "a job that the shared configuration expects" if glob in self._hidden else glob


class IssuesConfig(Section):
    """Issues for failures that persist on the default branch, and for recurring flakes."""

    enabled: bool = False
    """Open, edit and close them."""
    labels: Annotated[Names, Field(max_length=20)] = ("ci-failure",)
    """The labels of a new issue."""


class RepoConfig(Section):
    """A repository's settings for whyred. Every key is optional."""

    allows_excuses: ClassVar[bool] = True

    extends: Annotated[str, AfterValidator(_reference)] | None = None
    """A repository of the same owner, such as .github, whose file this one is laid over."""
    rules: Annotated[tuple[RuleConfig, ...], Field(max_length=MAX_RULES)] = ()
    """The repository's own rules."""
    disable: Names = ()
    """Ids of built-in or inherited rules to turn off."""
    ignore_jobs: Names = ()
    """Globs of job names to leave out of the comment."""
    ignore_labels: Names = ()
    """A pull request with one of these labels gets no comment."""
    skip_drafts: bool = False
    """Do not comment on draft pull requests."""
    silent: bool = False
    """Judge and record, but write nothing to this repository."""
    flaky_tests: Names = ()
    """Globs of test ids that are known to be flaky."""
    never_flaky: Names = ()
    """Globs of job names that are never excused and never re-run."""
    unstable_jobs: Names = ()
    """Globs of job names whose failures are listed apart."""
    scan_passing: bool = False
    """Also read passing jobs, for flaky tests and hidden problems."""
    pull_request_refs: RefPatterns = ()
    """RE2 patterns of pushed branches or tags that stand for a pull request. The one group is its number."""
    test_reports: Names = ()
    """Globs of the names of artifacts that hold JUnit XML or TRX."""
    app: Annotated[str, Field(pattern=r"^[A-Za-z0-9_.-]{1,100}$")] | None = None
    """The App whose verdicts `whyred status` trusts. By default, any with "whyred" in its slug."""
    rerun: RerunConfig = RerunConfig()
    check: CheckConfig = CheckConfig()
    issues: IssuesConfig = IssuesConfig()

    def book(self) -> RuleBook:
        disabled = tuple(name.lower() for name in self.disable)
        return rulebook(
            tuple(rule.rule() for rule in self.rules if rule.id.lower() not in disabled), disabled
        )


class LostConfig(RepoConfig):
    """Stands in for layers that cannot be used. They may forbid an excuse, as with `never_flaky`."""

    allows_excuses: ClassVar[bool] = False


class PackRule(RuleConfig):
    role: Role = "cause"
    split_from: str | None = None


class Pack(RepoConfig):
    """A file of built-in rules, which may also say what part each plays."""

    rules: tuple[PackRule, ...]
