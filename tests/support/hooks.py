"""A chat service and a mail server on loopback, which keep what they are sent."""

import asyncio
import email
import email.policy
from collections import defaultdict
from contextlib import asynccontextmanager

from aiohttp import web

from bot.app.server import listen

SECRET = "s3cretT0ken"


class Chat:
    def __init__(self):
        self.got = defaultdict(list)  # by the first part of the path
        self.refused = defaultdict(int)
        self.dead = set()
        self.answers = asyncio.Event()
        self.answers.set()
        self.waiting = 0

    def url(self, room):
        return f"json://127.0.0.1:{self.port}/{room}/{SECRET}"

    def texts(self, room):
        return [f"{message['title']}\n{message['message']}" for message in self.got[room]]

    async def receive(self, request):
        room, message = request.path.split("/")[1], await request.json()
        if not self.answers.is_set():
            self.waiting += 1
            await self.answers.wait()
            return web.Response(status=503)
        if room in self.dead:
            self.refused[room] += 1
            return web.Response(status=404, text=f"no such hook: {request.path}")
        self.got[room].append(message)
        return web.Response(text="ok")


@asynccontextmanager
async def running_chat():
    chat, application = Chat(), web.Application()
    application.router.add_post("/{path:.*}", chat.receive)
    async with listen(application, "127.0.0.1", 0) as chat.port:
        yield chat
        chat.answers.set()


@asynccontextmanager
async def running_mail():
    """Yields its port, and the list of the messages that it takes."""
    mails = []

    async def talk(reader, writer):
        writer.write(b"220 ready\r\n")
        while (line := (await reader.readline()).upper()) and not line.startswith(b"QUIT"):
            if line.startswith(b"DATA"):
                writer.write(b"354 go on\r\n")
                data = await reader.readuntil(b"\r\n.\r\n")
                mails.append(email.message_from_bytes(data[:-3], policy=email.policy.default))
            writer.write(b"250 ok\r\n")
        writer.write(b"221 bye\r\n")
        writer.close()

    async with await asyncio.start_server(talk, "127.0.0.1", 0) as server:
        yield server.sockets[0].getsockname()[1], mails
