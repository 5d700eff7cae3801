import io
import json

import pytest
from typer.testing import CliRunner

from bot.cli.main import app
from bot.diagnosis.versions import MAX_PACKAGES, moved_between, versions_in
from tests.support.joblogs import FIXTURES, failing, job, step, work

NPM = {"npm:@sindresorhus/is": "4.6.0", "npm:debug": "4.3.4", "npm:ms": "2.0.0 2.1.2"}
PRINTED_BY_REAL_TOOLS = {
    "pip": {"python:pyyaml": "6.0.2", "python:six": "1.17.0 1.16.0"},
    "pip-list": {"python:pyyaml": "6.0.2", "python:six": "1.16.0"},
    "uv": {"python:pyyaml": "6.0.2", "python:six": "1.17.0 1.16.0"},
    "poetry": {"python:six": "1.16.0"},
    "conda": {"conda:zlib": "1.3.1 1.3.2"},
    "mamba": {"conda:zlib": "1.3.1 1.3.2"},
    "conda-list": {"conda:zlib": "1.3.2"},
    **dict.fromkeys(("npm-ls", "npm-ls-ascii", "npm-http", "pnpm", "yarn", "yarn-berry"), NPM),
}


def versions(*lines):
    return versions_in(io.BytesIO(job(step("./ci.sh", lines)).encode()))


def moved(before, after, error=""):
    found = moved_between(versions(*before), versions(*after), error)
    return [f"{one.name} {one.before} {one.after}" for one in found]


def pip(*installs):
    return [f"Successfully installed {packages}" for packages in installs]


def cargo(*crates):
    return [f"   Compiling {crate}" for crate in crates]


@pytest.mark.parametrize("prefix", ["", "#12 3.456 "])
@pytest.mark.parametrize(("tool", "expected"), PRINTED_BY_REAL_TOOLS.items())
def test_package_managers(tool, expected, prefix):
    output = (FIXTURES.parent / "installs" / f"{tool}.txt").read_text(encoding="utf-8")
    found = versions(*(prefix + line for line in output.splitlines()))
    assert expected.items() <= found.items()
    assert not {"python:shop-left", "npm:app"} & found.keys()


@pytest.mark.parametrize(
    ("lines", "key", "version"),
    [
        ("Requirement already satisfied: idna<4,>=2.5 in ./lib (from requests) (3.7)", "python:idna", "3.7"),
        ("typing_extensions==4.12.2", "python:typing-extensions", "4.12.2"),
        ("Successfully installed torch-2.6.0+cu126", "python:torch", "2.6.0+cu126"),
        ("Successfully installed types-six-1.16.21.20240513", "python:types-six", "1.16.21.20240513"),
        ("npm warn deprecated glob@7.2.3: No longer supported", "npm:glob", "7.2.3"),
        ("warning jest > glob@7.2.3: No longer supported", "npm:glob", "7.2.3"),
        ("➤ YN0013: │ ms@npm:2.1.3 can't be found in the cache and will be fetched", "npm:ms", "2.1.3"),
        ("\x1b[1m\x1b[32m  Downloaded\x1b[0m serde v1.0.200", "cargo:serde", "1.0.200"),
        ("    Updating serde v1.0.1 -> v1.0.200", "cargo:serde", "1.0.200"),
        ("go: downloading golang.org/x/text v0.14.0", "go:golang.org/x/text", "v0.14.0"),
        ("go: upgraded golang.org/x/text v0.3.0 => v0.14.0", "go:golang.org/x/text", "v0.14.0"),
        ("Setting up libc6:amd64 (2:2.39-0ubuntu8) ...", "apt:libc6", "2:2.39-0ubuntu8"),
        ("jq is already the newest version (1.7.1-3).", "apt:jq", "1.7.1-3"),
        ("Image: ubuntu-24.04\nVersion: 20260105.1", "image:runner image", "ubuntu-24.04/20260105.1"),
        (f"Download action repository 'a/b@v4' (SHA:{'ab' * 20})", "action:a/b@v4", "abababa"),
        (
            "##[group]Download immutable action package 'a/b@v4'\nVersion: 4.2.2\nDigest: sha256:00\n"
            f"Source commit SHA: {'ab' * 20}",
            "action:a/b@v4",
            "abababa",
        ),
        ("Successfully set up CPython (3.12.4)", "toolchain:Python runtime", "3.12.4"),
    ],
)
def test_other_lines(lines, key, version):
    assert versions(*lines.split("\n")) == {key: version}


def test_a_table_may_span_blocks_and_ends_with_its_rows():
    rows = [f"package{number:<60} 1.{number}" for number in range(1_000)]
    assert len(versions("Package   Version", "------- -------", *rows, "All done", "took 12")) == 1_000


def test_the_result_is_bounded_and_holds_no_secret():
    token = "AKIA" + "B7" * 8
    found = versions(f"{token}==1.0", *(f"package{number}==1.0" for number in range(3 * MAX_PACKAGES)))
    assert MAX_PACKAGES - 1 <= len(found) <= MAX_PACKAGES
    assert token.lower() not in str(found).lower()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (pip("six-1.0", "six-2.0"), pip("six-1.5", "six-2.0")),
        (pip("pip-23.0", "pip-25.0"), pip("pip-23.0")),
        (pip("six-1.0", "six-2.0"), pip("six-2.0", "six-1.0")),
        (pip("PyYAML-6.0"), pip("pyyaml-6.0")),
        (pip("six-1.0"), pip("idna-2.0")),
        (pip("app-1.1.dev3+g1a2b3c4"), pip("app-1.1.dev4+g9f8e7d6")),
        (pip("torch-2.2.0a0+git932b957"), pip("torch-2.2.0a0+gitb253fc9")),
        (["  Created wheel for my_app: size=1", *pip("my-app-1.0")], pip("my-app-1.1")),
        (pip("redis-5.0"), ["Setting up redis (7.0) ..."]),
        (cargo("syn v1.0.9", "syn v2.0.1"), cargo("syn v2.0.1", "syn v1.0.9")),
        (cargo("syn v1.0.9", "syn v2.0.1"), cargo("syn v1.0.9")),
        (cargo("app v0.1.0 (/src/app)"), cargo("app v0.2.0 (/src/app)")),
        (["+ app@0.0.0-1a2b3c4"], ["+ app@0.0.0-9f8e7d6"]),
    ],
)
def test_what_is_no_difference(before, after):
    assert moved(before, after) == []


@pytest.mark.parametrize(
    ("before", "after", "expected"),
    [
        (pip("PyYAML-5.4"), pip("pyyaml-6.0"), "pyyaml 5.4 6.0"),
        (pip("pip-23.0", "pip-24.0"), pip("pip-23.0", "pip-25.0"), "pip 24.0 25.0"),
        (pip("pip-23.0", "pip-25.0"), pip("pip-23.1"), "pip 23.0 23.1"),
        (cargo("syn v1.0.9", "syn v2.0.1"), cargo("syn v2.0.2"), "syn 2.0.1 2.0.2"),
        (
            pip("lxml-5.0"),
            ["Collecting lxml", "  Created wheel for lxml: size=1", *pip("lxml-6.0")],
            "lxml 5.0 6.0",
        ),
    ],
)
def test_what_is_one(before, after, expected):
    assert moved(before, after) == [expected]


def test_what_the_error_mentions_comes_first_and_then_the_bigger_steps():
    before = pip("attrs-1.0.0 certifi-2025.1.1 idna-1.0.0 six-1.0.0 zope.event-1.0.0")
    after = pip("attrs-1.0.1 certifi-2026.1.1 idna-1.1.0 six-2.0.0 zope.event-1.0.1")
    names = [one.split()[0] for one in moved(before, after, "in src/attrs/x.py: zope.event has no `notify`")]
    assert names == ["zope-event", "six", "idna", "attrs", "certifi"]


def test_explain_with_a_baseline(tmp_path):
    (tmp_path / "green.log").write_text(job(step("./ci.sh", [*pip("numpy-2.2.1"), *work(3)])))
    (tmp_path / "red.log").write_text(failing([*pip("numpy-2.3.0"), "AttributeError: no `numpy.row`"]))

    def explain(*options):
        arguments = ["explain", *options, "--baseline", tmp_path / "green.log", tmp_path / "red.log"]
        return CliRunner().invoke(app, list(map(str, arguments))).stdout

    assert json.loads(explain("--json"))["moved_versions"] == [
        {"name": "numpy", "before": "2.2.1", "after": "2.3.0"}
    ]
    assert "`numpy` went from `2.2.1` to `2.3.0` since the passing log." in explain("--markdown")
    assert "numpy went from 2.2.1 to 2.3.0" in explain()
