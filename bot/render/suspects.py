"""The words for a suspect, and its few lines of diff."""

from textwrap import dedent

from bot.render.markup import clean, code, fence, link, paragraphs, plain
from bot.verdict.model import Clue, Judgement, Suspect

DIFF_WIDTH = 160


def place_of(suspect: Suspect) -> str:
    return link(code(f"{suspect.path}:{suspect.line}" if suspect.line else suspect.path), suspect.url)


def what_it_does(suspect: Suspect) -> str:
    """Markdown that follows "This change"."""
    path, name = link(code(suspect.path), suspect.url), code(suspect.name, 80)
    place = place_of(suspect)
    match suspect.clue:
        case Clue.LINE:
            return f"adds {place}, which the error points at"
        case Clue.TRACE_LINE:
            return f"adds {place}, which is in the stack trace"
        case Clue.UNCOVERED:
            return f"adds {place}, which no test runs"
        case Clue.LOCK_FILE:
            return f"edits {path}, which does not match its manifest"
        case Clue.LOCK:
            return f"edits a dependency at {place}, and the lock file does not match"
        case Clue.GONE:
            done = f"moves {code(suspect.name)} to" if suspect.name else "deletes"
            return f"{done} {path}, and something still looks for it"
        case Clue.ADDS:
            return f"adds {name} at {place}"
        case Clue.REMOVES:
            return f"removes {name} at {place}"
        case Clue.FUNCTION:
            return f"edits {name} at {place}, which is in the stack trace"
        case Clue.DROPS_SYMBOL:
            return f"removes {name}, which the error names, at {place}"
        case Clue.ADDS_SYMBOL:
            return f"adds {name}, which the error names, at {place}"
        case Clue.FILE:
            return f"edits {place}, the file that has the error"
        case Clue.CALLED:
            return f"edits {name} at {place}, which the failing test names"
        case Clue.TESTED:
            return f"edits {place}, the file that the failing test is named after"
        case Clue.PACKAGE:
            return f"sets the version of {name}, in which the failure lies, at {place}"
        case Clue.TRACE_FILE:
            return f"edits {place}, a file in the stack trace"
        case Clue.TEST_FILE:
            return f"edits {place}, the failing test's file"
        case Clue.NAMED:
            return f"edits {place}, which the failure names"
        case Clue.STEP:
            return f"adds the failed step's command at {place}"
        case Clue.SCRIPT:
            return f"edits {place}, which the failed step runs"
        case Clue.MANIFEST:
            return f"edits {place}, which the failed tool reads"
        case Clue.ONLY_FILE:
            return f"edits {place}, and no other code"


def why(suspect: Suspect) -> str:
    return plain(f"This change {what_it_does(suspect)}.")


def first_suspect(judgement: Judgement) -> str:
    """A sentence, or nothing."""
    return "".join(f"This change {what_it_does(one)}." for one in judgement.extras.suspects[:1])


def with_diff(sentence: str, suspect: Suspect) -> str:
    # Redaction knows a secret's line, but not with a sign in front of it.
    texts = dedent("\n".join(clean(row[1:].expandtabs(4), 1000) for row in suspect.diff)).split("\n")
    rows = [f"{row[0]} {text}" for row, text in zip(suspect.diff, texts, strict=False)]
    return paragraphs(sentence, fence(rows, "diff", DIFF_WIDTH) if rows else None)
