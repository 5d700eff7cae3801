"""Runs a project's steps as a CI job would, and makes the output look like a hosted runner's."""

import os
import re
import shutil
import signal
import socket
import subprocess
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from benchmarks.bugs.index import HEALTHY, Index
from benchmarks.bugs.installers import WRONG_HOST
from benchmarks.bugs.project import commands, render

STEP_SECONDS = 600
WORKSPACE = "work/widget/widget"
PYTHON = "/opt/hostedtoolcache/Python/3/x64"
_PREFIX = r"(?:(?:\.\./)+|(?<![\w:/])/|(?<=file://)/)(?:[\w.@+-]+/)*?"
TOOL_PATHS = [
    (_PREFIX + r"lib/(python3\.\d+)/", rf"{PYTHON}/lib/\1/"),
    (_PREFIX + r"bin/(python[\d.]*|pip|pytest)\b", rf"{PYTHON}/bin/\1"),
    (_PREFIX + r"node_modules/", f"/home/runner/{WORKSPACE}/node_modules/"),
    (_PREFIX + r"go/src/", "/opt/hostedtoolcache/go/1/x64/src/"),
    (_PREFIX + r"\.rustup/", "/home/runner/.rustup/"),
]
# Removed before each run, so that each one installs the dependency anew.
PER_RUN = ["work", "lib", "go", ".npm", ".m2/repository/org/example"]
MAVEN_SETTINGS = """<settings><mirrors><mirror>
<id>plugins</id><mirrorOf>external:*</mirrorOf><url>{url}</url>
</mirror></mirrors></settings>"""
QUICK_JVM = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"

# A daemon makes each of Gradle's runs but the first several times cheaper. It belongs to the temporary home.
GRADLE_PROPERTIES = f"org.gradle.jvmargs={QUICK_JVM}\norg.gradle.welcome=never\norg.gradle.vfs.watch=false\n"


class UnusableError(Exception):
    """A run did not go as planned, so that its case is left out."""


@contextmanager
def open_runner(tool):
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        # The wrong host is a port that we hold and do not listen on, so no name is ever looked up.
        closed = stack.enter_context(socket.socket())
        closed.bind(("127.0.0.1", 0))
        runner = Runner(tool, home, stack.enter_context(Index()), closed.getsockname()[1])
        stack.callback(runner.clean_up)
        yield runner


class Runner:
    def __init__(self, tool, home, index, closed_port):
        self.tool, self.home, self.index = tool, home, index
        self.url = f"http://127.0.0.1:{index.server_port}"
        self.ports = (
            {tool.installer.host: index.server_port, WRONG_HOST: closed_port} if tool.installer else {}
        )
        self.results = {}
        (home / ".npmrc").write_text(
            f"registry={self.url}/\naudit=false\nfund=false\nupdate-notifier=false\n"
        )
        (home / ".gradle").mkdir()
        (home / ".gradle/gradle.properties").write_text(GRADLE_PROPERTIES)
        (home / ".m2").mkdir()
        (home / ".m2/settings.xml").write_text(MAVEN_SETTINGS.format(url=self.url))

    def run(self, project, world=HEALTHY):
        """Each step's command, output and exit code. A step after a failed one has no exit code."""
        files, steps = render(project, self.tool), commands(project, self.tool)
        key = (tuple(files.items()), tuple(steps), world)
        if key not in self.results:
            if self.tool.warm_up and not self.results:
                self._job(project, files, steps, world)
            self.results[key] = self._job(project, files, steps, world)
        return self.results[key]

    def clean_up(self):
        if self.tool.clean_up and (self.home / WORKSPACE).exists():
            self._step(self.tool.clean_up, HEALTHY)

    def _job(self, project, files, steps, world):
        self._check_out(files)
        self._publish(project, world)
        results = []
        for step in steps:
            skipped = results and results[-1]["exit"] != 0
            output, code = ("", None) if skipped else self._step(self._to_loopback(step), world)
            results.append({"run": step, "output": self._to_public(output), "exit": code})
        if world.outage and not self.index.failed:
            raise UnusableError("no request met the outage")
        return results

    def _check_out(self, files):
        for folder in PER_RUN:
            shutil.rmtree(self.home / folder, ignore_errors=True)
        for name, text in files.items():
            path = self.home / WORKSPACE / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(self._to_loopback(text), encoding="utf-8")
            # Caches that go by size and time must not take one run's file for another's.
            os.utime(path, (1e9 + 10 * len(self.results),) * 2)

    def _publish(self, project, world):
        self.index.world, self.index.failed = world, 0
        if self.tool.installer:
            releases = {project.version: "good"}
            if world.release:
                releases[f"1.{int(project.version.split('.')[1]) + 1}.0"] = world.release
            self.index.pages = self.tool.installer.pages(project.dependency, releases, self.url)

    def _step(self, command, world):
        with subprocess.Popen(
            ["nice", "bash", "-e", "-c", command],
            cwd=self.home / WORKSPACE,
            env=self._environment(world),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            process_group=0,
        ) as process:
            try:
                output, _ = process.communicate(timeout=STEP_SECONDS)
            except subprocess.TimeoutExpired:
                raise UnusableError(f"`{command}` took over {STEP_SECONDS} seconds") from None
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
        code = process.returncode
        return output.decode(errors="replace"), code if code >= 0 else 128 - code

    def _environment(self, world):
        """Nothing of the caller's but where the tools are, so that every installer knows only our index."""
        home, wait = self.home, 2 if world.outage == "stall" else 15
        packages = f"{home}/lib/python3.11/site-packages"
        return {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "CI": "true",
            "LANG": "C.UTF-8",
            "NO_COLOR": "1",
            "PYTHONUNBUFFERED": "1",
            "PYTHONPATH": packages,
            "MYPY_CACHE_DIR": f"{home}/.mypy",
            "PIP_CONFIG_FILE": os.devnull,
            "PIP_INDEX_URL": f"{self.url}/simple",
            "PIP_TARGET": packages,
            "PIP_NO_CACHE_DIR": "1",
            "PIP_RETRIES": "2",
            "PIP_TIMEOUT": str(wait),
            "PIP_ROOT_USER_ACTION": "ignore",
            "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "npm_config_fetch_retries": "0",
            "npm_config_fetch_timeout": str(wait * 1000),
            "GOPROXY": self.url,
            "GOSUMDB": "off",
            "GOTOOLCHAIN": "local",
            "GOFLAGS": "-mod=mod -modcacherw -count=1 -vet=off",
            # The caller's, since compiling Go's standard library takes longer than all the cases.
            "GOCACHE": os.environ.get("GOCACHE", str(Path.home() / ".cache/go-build")),
            "CGO_ENABLED": "0",
            "RUSTUP_HOME": os.environ.get("RUSTUP_HOME", str(Path.home() / ".rustup")),
            "RUST_TEST_THREADS": "1",
            "CARGO_NET_OFFLINE": "true",
            "MAVEN_OPTS": f"{QUICK_JVM} -Duser.home={home}",
            "GRADLE_USER_HOME": f"{home}/.gradle",
            "GRADLE_OPTS": QUICK_JVM,
        }

    def _to_loopback(self, text):
        for host, port in self.ports.items():
            text = text.replace(f"https://{host}", f"http://127.0.0.1:{port}")
        return text

    def _to_public(self, text):
        for host, port in self.ports.items():
            text = text.replace(f"http://127.0.0.1:{port}", f"https://{host}")
            text = text.replace(f"host='127.0.0.1', port={port}", f"host='{host}', port=443")
            text = re.sub(
                rf"(?<=tcp )127\.0\.0\.1:{port}|(?<=->)127\.0\.0\.1:{port}", "203.0.113.10:443", text
            )
            text = text.replace(f"127.0.0.1:{port}", f"{host}:443").replace(f"port: {port}", "port: 443")
        text = text.replace("127.0.0.1", "203.0.113.10").replace(str(self.home), "/home/runner")
        for pattern, replacement in TOOL_PATHS:
            text = re.sub(pattern, replacement, text)
        for folder in self._local_folders():
            if re.search(rf"(?<![\w-]){re.escape(folder)}/", text):
                raise UnusableError(f"the output names {folder}")
        return text

    def _local_folders(self):
        """Where the tools and the caller live, but for the system's folders, which a runner has too."""
        folders = {Path.home(), *(Path(shutil.which(program)).parents[1] for program in self.tool.needs)}
        return {str(folder) for folder in folders} - {"/", "/usr", "/usr/local", "/home/runner"}
