"""Runs whyred's commands, in this process or in one of their own."""

import asyncio
import json
import logging
import os
import signal
import sys
import time
import weakref
from contextlib import chdir, contextmanager

import aiohttp
import structlog
from typer.testing import CliRunner

from bot.cli.main import app

# The same behaviour as in production, with shorter waits.
QUICK = {
    "HOST": "127.0.0.1",
    "PORT": "0",
    "WHYRED_DEBOUNCE_SECONDS": "0.01",
    "WHYRED_RETRY_SECONDS": "0.02",
    "WHYRED_WRITE_GAP_SECONDS": "0",
}


# The sandboxes in use. While they get requests that they have not had before, work is going on.
WATCHED = weakref.WeakSet()


async def eventually(check, patience=60, pause=0.01):
    """Returns what `check`, plain or async, gives once it is true. Only a lack of progress fails it."""
    progress, deadline = None, time.monotonic() + patience / 2
    while True:
        result = check()
        if result := await result if asyncio.iscoroutine(result) else result:
            return result
        if time.monotonic() > deadline:
            before, progress = progress, {(r.method, r.path) for each in WATCHED for r in each.requests}
            assert progress != before, "waited in vain"
            deadline = time.monotonic() + patience
        await asyncio.sleep(pause)


async def whyred(*arguments, env, cwd):
    """Runs a command to its end. Returns its exit status, output and error output.

    It borrows this process's folder, environment and streams, so run one at a time.
    """
    with chdir(cwd), logging_restored():
        result = await asyncio.to_thread(
            CliRunner().invoke,
            app,
            list(map(str, arguments)),
            env=env,
            catch_exceptions=False,
            prog_name="whyred",
        )
    return result.exit_code, result.stdout, result.stderr


@contextmanager
def logging_restored():
    """A command sends the log to the standard error of its moment."""
    config, handlers = structlog.get_config(), logging.root.handlers[:]
    try:
        yield
    finally:
        structlog.configure(**config)
        logging.root.handlers[:] = handlers


async def whyred_process(*arguments, env, cwd):
    """`whyred` in a real process, which takes a second to start."""
    process = await spawn(arguments, env, cwd, stdout=asyncio.subprocess.PIPE)
    out, err = await process.communicate()
    return process.returncode, out.decode(), err.decode()


class Server:
    def __init__(self, *arguments, env, cwd, program=None):
        self._arguments, self._env, self._cwd = arguments or ("serve",), env, cwd
        self._program = program
        self.lines = []
        self.port = None

    async def __aenter__(self):
        return await self.start()

    async def __aexit__(self, *exception):
        await self.stop(signal.SIGKILL)

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    @property
    def records(self):
        return [json.loads(line) for line in self.lines]

    async def start(self):
        self.process = await spawn(self._arguments, self._env, self._cwd, self._program)
        while line := (await asyncio.wait_for(self.process.stderr.readline(), 120)).decode():
            self.lines.append(line)
            if '"started"' in line:
                self.port = json.loads(line)["port"]
                self._reader = asyncio.create_task(self._keep_reading())
                return self
        raise AssertionError("it did not start:\n" + "".join(self.lines))

    async def stop(self, how=signal.SIGTERM):
        if self.process.returncode is None:
            self.process.send_signal(how)
        await asyncio.wait_for(self._reader, 60)
        return await self.process.wait()

    async def metric(self, name):
        async with aiohttp.ClientSession() as session, session.get(f"{self.url}/metrics") as response:
            lines = (await response.text()).splitlines()
        return sum(float(line.split()[-1]) for line in lines if line.startswith((f"{name} ", f"{name}{{")))

    async def idle(self, patience=60):
        async def is_idle():
            return await self.metric("whyred_queue_depth") == 0

        await eventually(is_idle, patience, pause=0.1)  # each look costs both processes some milliseconds

    async def _keep_reading(self):
        async for line in self.process.stderr:
            self.lines.append(line.decode())


async def spawn(arguments, env, cwd, program=None, **options):
    return await asyncio.create_subprocess_exec(
        *(program or (sys.executable, "-m", "bot")),
        *arguments,
        env=os.environ | env,
        cwd=cwd,
        stderr=asyncio.subprocess.PIPE,
        limit=2**22,
        **options,
    )
