"""A package index on loopback that fails on demand."""

import hashlib
import socket
import struct
import threading
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

# Debian's packages put Maven's plugins and JUnit here, so that no build needs a real registry.
MAVEN_REPOSITORY = Path("/usr/share/maven-repo")
ARCHIVES = (".whl", ".tgz", ".zip", ".jar")
STALL_SECONDS = 20


@dataclass(frozen=True)
class World:
    outage: str | None = None  # An HTTP status, "reset", "stall" or "truncated".
    archives_only: bool = False  # The outage spares listings and metadata.
    release: str | None = None  # The kind of the dependency's new release, if it has one.


HEALTHY = World()


class Index(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.pages = {}
        self.world = HEALTHY
        self.failed = 0
        self.closing = threading.Event()

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()
        return self

    def __exit__(self, *error):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def page(self, path):
        if path.endswith(".sha1"):
            body = self.page(path.removesuffix(".sha1"))
            return body and hashlib.sha1(body).hexdigest().encode()
        file = MAVEN_REPOSITORY / path.lstrip("/")
        if path not in self.pages and ".." not in file.parts and file.is_file():
            return file.read_bytes()
        return self.pages.get(path)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        body, world = self.server.page(self.path), self.server.world
        spared = self.path not in self.server.pages or (
            world.archives_only and not self.path.endswith(ARCHIVES)
        )
        with suppress(ConnectionError):
            if body is None:
                self.answer(404, b"not found")
            elif world.outage and not spared:
                self.server.failed += 1
                self.fail(world.outage, body)
            else:
                self.answer(200, body)

    do_HEAD = do_GET

    def fail(self, outage, body):
        if outage == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
        elif outage == "stall":
            self.server.closing.wait(STALL_SECONDS)
        elif outage == "truncated":
            self.answer(200, body, sent=len(body) // 2)
        else:
            self.answer(int(outage), self.responses[int(outage)][0].encode())

    def answer(self, status, body, sent=None):
        self.send_response(status)
        self.send_header("Content-Type", "text/html" if self.path.endswith("/") else "text/plain")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body[:sent])

    def log_message(self, *args):
        pass
