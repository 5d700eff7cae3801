"""A private PostgreSQL cluster on loopback, which a test may stop and start."""

import itertools
import os
import shutil
import socket
import subprocess
import tempfile
from functools import cached_property
from pathlib import Path

import psycopg

from bot.store.schema import open_for_writing

_IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
RUN_AS = "nobody" if _IS_ROOT else None  # PostgreSQL refuses to run as root


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def find_postgres():
    """The folder of the server's programs, which Debian keeps off the PATH."""
    found = [*sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb")), shutil.which("initdb")]
    return next((Path(path).parent for path in reversed(found) if path), None)


class Cluster:
    def __init__(self, programs, *, durable=False):
        self._programs = programs
        self._durable = durable
        self.folder = Path(tempfile.mkdtemp(prefix="whyred-postgres-"))
        self._numbers = itertools.count()
        self.port = free_port()

    def __enter__(self):
        if _IS_ROOT:
            shutil.chown(self.folder, "nobody")
        self._run(
            "initdb", "--auth=trust", "--username=postgres", "--no-sync", "--encoding=UTF8", "--no-locale"
        )
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop("immediate")
        shutil.rmtree(self.folder)

    def start(self):
        fsync = "on" if self._durable else "off"
        options = f"-p {self.port} -h 127.0.0.1 -k {self.folder} -c fsync={fsync}"
        self._run("pg_ctl", "start", "--wait", "--log", str(self.folder / "log"), "-o", options)

    def stop(self, mode="fast"):
        self._run("pg_ctl", "stop", "--wait", f"--mode={mode}")

    def new_database(self, *, empty=False):
        """Unless `empty`, it has its tables: copying them is quicker than migrating."""
        return self._url(self._create("template1" if empty else self._migrated))

    @cached_property
    def _migrated(self):
        name = self._create("template1")
        open_for_writing(self._url(name)).close()
        return name

    def _create(self, template):
        name = f"whyred_{next(self._numbers)}"
        with psycopg.connect(self._url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def _url(self, name):
        return f"postgresql://postgres@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        subprocess.run(
            [self._programs / program, "--pgdata", self.folder / "data", *arguments],
            check=True,
            stdout=subprocess.DEVNULL,
            cwd=self.folder,
            user=RUN_AS,
        )
