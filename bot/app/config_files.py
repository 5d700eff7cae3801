"""Fetches configuration files from GitHub, and follows `extends` from one to the next."""

import asyncio
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile

from bot.github.client import Client
from bot.github.errors import Refused
from bot.github.models import Repository
from bot.github.repository import RepositoryApi
from bot.rules.layers import MAX_PARENTS, Chain, Layer, parent_of
from bot.rules.reference import CONFIG_PATHS, Place, Reference
from bot.store.repositories import ConfigFile


@dataclass
class ConfigReader:
    """Lives for one task, and asks GitHub for each thing once."""

    client: Client
    proposed: Mapping[Place, bytes | None] = field(default_factory=dict)  # in place of what GitHub has
    _files: dict[Place, bytes | None] = field(default_factory=dict)
    _repositories: dict[str, Repository] = field(default_factory=dict)

    async def read(self, repo: str) -> ConfigFile:
        """The repository's own file, or else that of its owner's `.github` repository."""
        return await self.with_parents(
            repo, await self._find(repo, CONFIG_PATHS) or await self.fallback(repo)
        )

    def skip_places_before(self, repo: str, found_at: str | None) -> None:
        """Takes them to be empty still. `found_at` is the `path` of an earlier `read`."""
        shared = f"{repo.partition('/')[0]}/.github"
        places = {path: Place.of(repo, path) for path in CONFIG_PATHS}
        places |= {f"{shared}/{path}": Place.of(shared, path) for path in CONFIG_PATHS}
        if found_at is None or found_at in places:
            self._files |= {places[path]: None for path in takewhile(lambda path: path != found_at, places)}

    async def fallback(self, repo: str) -> Layer | None:
        try:
            return await self._find(f"{repo.partition('/')[0]}/.github", CONFIG_PATHS)
        except Refused as refusal:
            if refusal.lacks_permission:  # the installation does not cover that repository
                return None
            raise

    async def with_parents(self, repo: str, first: Layer | None) -> ConfigFile:
        if first is None:
            return ConfigFile(None, b"", time.time())
        path = first.path if first.repo == repo else f"{first.repo}/{first.path}"
        if not await asyncio.to_thread(parent_of, first.data):
            return ConfigFile(path, first.data, time.time())
        chain, sources = await self.follow(first)
        layers = [await self._as_seen_from(repo, layer) for layer in chain.layers]
        return ConfigFile(path, first.data, time.time(), replace(chain, layers=tuple(layers)), sources)

    async def follow(self, first: Layer) -> tuple[Chain, frozenset[Place]]:
        """With nothing hidden. Also returns the places at which a new commit may change the chain."""
        layers, sources, owner = [first], set[Place](), first.repo.partition("/")[0]
        try:
            while named := await asyncio.to_thread(parent_of, layers[-1].data):
                wanted = named._replace(owner=named.owner or owner)
                _require_owner(wanted.repo, owner)
                if len(layers) > MAX_PARENTS:
                    raise _NoParent(f"{wanted.repo} is one too many: a file can have {MAX_PARENTS} parents")
                sources |= {Place.of(wanted.repo, path) for path in wanted.paths}
                parent = await self._parent(wanted)
                _require_owner(parent.repo, owner, f"{wanted.repo} has moved, and")
                sources |= {Place.of(parent.repo, path) for path in wanted.paths}
                if Place.of(parent.repo, parent.path) in (Place.of(one.repo, one.path) for one in layers):
                    raise _NoParent(f"this is a loop: {' → '.join(one.name for one in (*layers, parent))}")
                layers.append(parent)
        except _NoParent as failure:
            return Chain(tuple(layers), str(failure)), frozenset(sources)
        return Chain(tuple(layers)), frozenset(sources)

    async def is_private(self, repo: str) -> bool:
        return (await self.describe(repo)).private is not False

    async def _parent(self, wanted: Reference) -> Layer:
        try:
            if found := await self._find(wanted.repo, wanted.paths):
                # GitHub redirects from the old name of a repository that was renamed or transferred.
                name = (await self.describe(wanted.repo)).full_name
                if renamed := await self._find(name, wanted.paths) if self.proposed else found:
                    return replace(renamed, repo=name)
        except Refused as refusal:
            if refusal.status == 401:  # that is the token's fault, not the parent's
                raise
            raise _NoParent(f"{wanted.repo} could not be read: {refusal.message}") from None
        raise _NoParent(f"{wanted.repo} has no {wanted.paths[0]}, or whyred has no access to that repository")

    async def _as_seen_from(self, repo: str, layer: Layer) -> Layer:
        if layer.repo.lower() == repo.lower() or not await self.is_private(layer.repo):
            return layer
        # A proposed file can name any path, and a mistake's message quotes the file.
        is_secret = not (await self.describe(repo)).private
        return replace(layer, is_secret=is_secret, is_quotable=layer.path in CONFIG_PATHS)

    async def _find(self, repo: str, paths: tuple[str, ...]) -> Layer | None:
        for path in paths:
            place = Place.of(repo, path)
            if place not in self._files and place not in self.proposed:
                self._files[place] = await RepositoryApi(self.client, repo).file(path)
            if (data := self.proposed.get(place, self._files.get(place))) is not None:
                return Layer(repo, path, data)
        return None

    async def describe(self, repo: str) -> Repository:
        if repo.lower() not in self._repositories:
            self._repositories[repo.lower()] = await RepositoryApi(self.client, repo).describe()
        return self._repositories[repo.lower()]


class _NoParent(Exception):
    pass


def _require_owner(repo: str, owner: str, subject: str | None = None) -> None:
    if repo.partition("/")[0].lower() != owner.lower():
        raise _NoParent(f"{subject or repo} has another owner; a parent must belong to {owner}")
