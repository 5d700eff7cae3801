"""What programs and stored data depend on, read from whichever whyred is imported."""

import asyncio
import io
import json
import re
import tempfile
from pathlib import Path

import psycopg
import yaml
from typer.main import get_command
from typer.testing import CliRunner

from bot.app.commands.table import COMMANDS
from bot.cli.main import app
from bot.cli.mcp.server import build_server
from bot.diagnosis.fingerprint import fingerprint
from bot.diagnosis.pipeline import diagnose_file
from bot.rules.book import rulebook
from bot.sandbox import Sandbox
from bot.settings import Settings
from tests.compat import story
from tests.support.world import running_bot

FIXTURES = Path(__file__).parents[1] / "fixtures"

# One line for each kind of text that a fingerprint drops or keeps.
ERRORS = [
    r"C:\a\app\app\src\main.cs(12,5): error CS0103: The name 'x' does not exist",
    "file:///home/runner/work/app/app/src/index.js:10:3 failed to load",
    "/private/var/folders/ab/cd1234/T/tmpx81/data.json is missing",
    "/home/runner/work/_temp/5f1c.sh: line 4: md5sum: command not found",
    "/tmp/pytest-of-runner/pytest-3/test_a0/out.txt was not written",
    "/github/workspace/lib/a.rb:3 and /home/travis/build/acme/app/lib/b.rb:4 differ",
    "/var/lib/jenkins/workspace/app@2/src/a.c:3:1: error: unknown type name 'foo'",
    'File "/opt/venv/lib/python3.12/site-packages/lib/core.py", line 88, in run',
    "/usr/lib/python3.11/json/decoder.py raised in ./src/app.py",
    "12:3  error  Unexpected console statement  no-console",
    "TestUpload (0.53s) gave up after 30 seconds",
    "segfault at 0x7ffd3a2b1c40 in Widget@1b6d3586",
    "pid 4242 on port 51234 lost request-id: a1b2-c3",
    "==1234==ERROR: thread 'main' (77) panicked at localhost:8080 and 10.0.0.7:5432",
    "2026-01-05T12:00:01Z job 123e4567-e89b-12d3-a456-426614174000 lost 0123456789abcdef",
    "assert '2026-01-05 12:00:01' == '123e4567-e89b-12d3-a456-426614174000'",
    "expected 1234567890 but got   17",
    "Überprüfung fehlgeschlagen: 値が違います",
]


def run(*arguments, **env):
    result = CliRunner().invoke(app, [str(argument) for argument in arguments], env=env)
    assert result.exit_code == 0, result.output
    return result.stdout


def interface(root):
    """Sets of names. A later release may add to each, and must not take from any."""
    explained = [json.loads(run("explain", "--json", FIXTURES / "logs/pytest.log"))]
    explained[0]["notes"] += [dict.fromkeys(_note_fields())]
    rules = [json.loads(line) for line in run("rules", "list", "--json").splitlines()]
    schema = json.loads(run("rules", "schema"))
    sections = {"": schema, **schema["$defs"]}
    action = yaml.safe_load((root / "action.yml").read_bytes())
    return {
        **asyncio.run(_about_a_failure()),
        **asyncio.run(_mcp()),
        "comment commands": sorted(COMMANDS),
        "commands": sorted(_commands(get_command(app), "whyred")),
        "explain --json": fields(explained),
        "rules list --json": fields(rules),
        "rules test --json": fields(json.loads(run("rules", "test", "--json", FIXTURES / "logs/gcc.log"))),
        "rule ids": sorted(rule["id"] for rule in rules),
        "configuration keys": sorted(
            f"{name}.{key}" for name, section in sections.items() for key in section["properties"]
        ),
        "settings": sorted(name.upper() for name in Settings.model_fields),
        "action inputs": sorted(action["inputs"]),
        "action outputs": sorted(action["outputs"]),
    }


def fields(data, path=""):
    """The path of every key in a JSON value."""
    if isinstance(data, list):
        return sorted({field for item in data for field in fields(item, path)})
    if isinstance(data, dict):
        return sorted({f for key in data for f in (f"{path}.{key}", *fields(data[key], f"{path}.{key}"))})
    return []


def diagnose(name):
    with (FIXTURES / name).open("rb") as file:
        return next(diagnose_file(file, rulebook()))


def failure_of_line(line):
    """Of a job that prints only this line, and fails."""
    log = f"{line}\n##[error]Process completed with exit code 1.\n"
    return next(iter(next(diagnose_file(io.BytesIO(log.encode()), rulebook())).failures), None)


def fingerprint_of_line(line):
    return (failure := failure_of_line(line)) and failure.fingerprint


def error_fingerprints():
    return {error: fingerprint("subject", error) for error in ERRORS}


def procrastinate_schema(url):
    """Its columns, indexes, triggers, enums and functions' signatures, as PostgreSQL describes them."""
    query = """
        SELECT concat_ws(' ', table_name, column_name, udt_name, is_nullable)
            FROM information_schema.columns WHERE table_name LIKE 'procrastinate%'
        UNION SELECT indexname FROM pg_indexes WHERE tablename LIKE 'procrastinate%'
        UNION SELECT tgname FROM pg_trigger WHERE tgname LIKE 'procrastinate%'
        UNION SELECT enumtypid::regtype || ' ' || enumlabel FROM pg_enum
        UNION SELECT oid::regprocedure::text FROM pg_proc WHERE proname LIKE 'procrastinate%'
    """
    with psycopg.connect(url) as connection:
        return sorted(row[0] for row in connection.execute(query))


async def _about_a_failure():
    """What a program finds in the check run, the comment and `status` when one job has failed."""
    with tempfile.TemporaryDirectory() as scratch:
        async with Sandbox() as github, running_bot(github, f"sqlite:///{scratch}/whyred.db") as bot:
            repo = github.repository("acme/app")
            await repo.commit({".github/whyred.yml": "check: {enabled: true}"})
            pull = await repo.open_pull()
            await story.whole_run(pull, story.FLAKE)
            comment = await bot.summary(pull)
            env = {"GH_API_URL": github.api_url, "GH_TOKEN": github.personal_token()}
            env |= {"HOME": scratch, "XDG_CACHE_HOME": scratch}
            status = await asyncio.to_thread(run, "status", pull.html_url, "--json", **env)
    check = max(pull.checks, key=lambda check: check.id)
    return {
        "status --json": fields(json.loads(status)),
        "check names": [check.name],
        "check run's JSON": fields(json.loads(re.search(r"```json\n(.*)\n```", check.text)[1])),
        "comment markers": re.findall(r"<!-- (whyred:\w+)", comment),
    }


async def _mcp():
    tools = {tool.name: tool for tool in await build_server().list_tools()}
    status = tools["ci_status"].output_schema
    return {
        "MCP tools": sorted(tools),
        # An argument that becomes required breaks its callers too.
        "MCP arguments": sorted(
            f"{name} {argument}" + " (optional)" * (argument not in tool.input_schema.get("required", ()))
            for name, tool in tools.items()
            for argument in tool.input_schema["properties"]
        ),
        "MCP results": sorted(
            f"{name} {field}" for name, tool in tools.items() for field in _properties(tool.output_schema)
        ),
        "states": sorted(status["properties"]["state"]["enum"]),
        "verdicts": sorted(status["$defs"]["Verdict"]["enum"]),
    }


def _properties(schema, root=None, path=""):
    """The path of every key that a JSON schema describes."""
    root = root or schema
    if "$ref" in schema:
        schema = root["$defs"][schema["$ref"].rpartition("/")[2]]
    for inner in filter(None, [schema.get("items"), *schema.get("anyOf", ())]):
        yield from _properties(inner, root, path)
    for key, inner in schema.get("properties", {}).items():
        yield f"{path}.{key}"
        yield from _properties(inner, root, f"{path}.{key}")


def _note_fields():
    log = "##[group]Run ci\n##[endgroup]\nci: line 4: md5sum: command not found\n"
    log += "Cleaning up orphan processes"
    return json.loads(CliRunner().invoke(app, ["explain", "--json", "-"], input=log).stdout)["notes"][0]


def _commands(command, name):
    yield name
    for parameter in command.params:
        if parameter.param_type_name == "option":
            yield from (f"{name} {flag}" for flag in parameter.opts + parameter.secondary_opts)
    for word, inner in getattr(command, "commands", {}).items():
        yield from _commands(inner, f"{name} {word}")
