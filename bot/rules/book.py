"""The rules in force for one repository: its own, then the built-in ones that it keeps."""

from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from bot.paths import CONFIG_DIR
from bot.rules.globs import matches_any
from bot.rules.matcher import PatternError, PatternSet, labelled_patterns
from bot.rules.model import Rule
from bot.rules.packs import builtin_rules

ENGINE_VERSION = 3  # raise it when a change to the code should renew stored diagnoses


@dataclass(frozen=True, eq=False)
class RuleBook:
    own: tuple[Rule, ...]
    builtin: tuple[Rule, ...]
    own_patterns: PatternSet | None
    asked: tuple[tuple[Rule, ...], tuple[str, ...]]  # the repository's rules, and the ids that it disables
    warnings: tuple[str, ...]

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.own + self.builtin

    @cached_property
    def by_id(self) -> dict[str, tuple[int, Rule]]:
        """Each rule, with its place among them."""
        return {rule.id: (place, rule) for place, rule in enumerate(self.rules)}

    @cached_property
    def digest(self) -> str:
        return _sha256(ascii((ENGINE_VERSION, _shipped_digest(), *self.asked)).encode())


@lru_cache(maxsize=16)
def rulebook(rules: tuple[Rule, ...] = (), disable: tuple[str, ...] = ()) -> RuleBook:
    """A repository's rule replaces a built-in one with the same id."""
    wanted = tuple(rule for rule in rules if rule.id not in disable)
    own, patterns = _compiled(wanted)
    used = {rule.id for rule in own}
    builtin = tuple(rule for rule in builtin_rules() if rule.id not in used and rule.id not in disable)
    unused = (rule.id for rule in wanted if rule.id not in used)
    warnings = tuple(f"Rule {name} was not used: its pattern is invalid or too large." for name in unused)
    return RuleBook(own, builtin, patterns, (rules, disable), warnings)


def applies_to(rule: Rule, job: str | None) -> bool:
    """A log with no job name, such as a file given to `explain`, gets every rule."""
    return not rule.jobs or job is None or matches_any(job, rule.jobs)


def _compiled(rules: tuple[Rule, ...]) -> tuple[tuple[Rule, ...], PatternSet | None]:
    """The rules that compile together, and their patterns."""
    if not (patterns := _patterns_of(rules)):
        rules = tuple(rule for rule in rules if _patterns_of((rule,)))
        while rules and not (patterns := _patterns_of(rules)):
            rules = rules[: len(rules) * 3 // 4]
    return rules, patterns


def _patterns_of(rules: tuple[Rule, ...]) -> PatternSet | None:
    try:
        return PatternSet(labelled_patterns(rules)) if rules else None
    except PatternError:
        return None


@cache
def _shipped_digest() -> str:
    paths = [CONFIG_DIR]
    for path in paths:
        paths += sorted(path.iterdir(), key=str) if path.is_dir() else []
    return _sha256(b"".join(path.read_bytes() for path in paths if path.name.endswith(".yml")))


def _sha256(data: bytes) -> str:
    import hashlib  # it loads OpenSSL, and `explain` needs no digest

    return hashlib.sha256(data).hexdigest()
