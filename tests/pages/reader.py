"""Reads pages as their visitor does: by text and links."""

from html.parser import HTMLParser
from xml.etree.ElementTree import TreeBuilder

import aiohttp
from yarl import URL

_VOID = ("br", "input", "link", "meta")


class Reader:
    def __init__(self, origin):
        self.origin = origin

    async def get(self, path, **headers):
        async with aiohttp.request("GET", URL(self.origin + path, encoded=True), headers=headers) as answer:
            await answer.read()
            return answer

    async def status(self, path):
        return (await self.get(path)).status

    async def open(self, path):
        async with aiohttp.request("GET", URL(self.origin + path, encoded=True)) as answer:
            assert answer.status == 200, path
            return Page(await answer.text())

    async def open_all(self, path):
        """Each page that links lead to from this one, by its address."""
        seen, waiting = {}, {path}
        while waiting:
            path = waiting.pop()
            seen[path] = await self.open(path)
            waiting |= {link for link in seen[path].links() if link.startswith("/ci/")} - seen.keys()
        return seen


class Page(HTMLParser):
    """It fails on markup that is not closed in order."""

    def __init__(self, html):
        super().__init__()
        self._tree, self._open = TreeBuilder(), []
        self.feed(html)
        self.root = self._tree.close()

    def handle_starttag(self, tag, attributes):
        self._tree.start(tag, dict(attributes))
        self._open.append(tag)
        if tag in _VOID:
            self.handle_endtag(tag)

    def handle_endtag(self, tag):
        assert self._open.pop() == tag
        self._tree.end(tag)

    def handle_data(self, data):
        self._tree.data(data)

    def part(self, id):
        return self.root.find(f".//*[@id='{id}']")

    def text(self, id="main"):
        return text_of(self.part(id))

    def link(self, words, within="main"):
        return next(a.get("href") for a in self.part(within).iter("a") if words in text_of(a))

    def links(self):
        return {a.get("href", "").partition("#")[0] for a in self.part("main").iter("a")} - {""}

    def rows(self, id):
        return [list(map(text_of, row)) for row in self.part(id).findall(".//tbody/tr")]

    def grid(self):
        """The columns' names, and then each commit's cells."""
        return [list(map(text_of, row[1:])) for row in self.part("grid").iter("tr")]


def text_of(element):
    return " ".join("".join(element.itertext()).split())
