"""Job logs. The API redirects to storage, which must not be given our token."""

import asyncio
from typing import BinaryIO

import aiohttp
from gidgethub.sansio import format_url
from yarl import URL

from bot.github.client import Client, proxy_for
from bot.github.errors import NotFound, Unavailable

CHUNK_BYTES = 256 * 1024
LONGEST_DOWNLOAD = 15 * 60


async def download_log(client: Client, path: str, target: BinaryIO, max_bytes: int) -> bool:
    """Streams a log into `target`, and says whether it had to be cut to `max_bytes`."""
    url = format_url(path, {}, base_url=client.base_url)
    timeout = aiohttp.ClientTimeout(
        total=LONGEST_DOWNLOAD, connect=client.session.timeout.total, sock_read=client.session.timeout.total
    )
    for _ in range(3):  # a renamed repository adds a redirect inside the API
        async with client.respond("GET", url, {}, allow_redirects=False, timeout=timeout) as response:
            if response.status == 200:
                return await _copy(response, target, max_bytes)
            # The URL is signed, so it must go out exactly as it came.
            location = response.url.join(URL(response.headers.get("location", ""), encoded=True))
            if response.status != 301 or location.origin() != response.url.origin():
                break
            url = str(location)
    try:
        return await _from_storage(client.session, location, timeout, target, max_bytes)
    except (aiohttp.ClientError, TimeoutError) as error:
        # aiohttp's own message would put the signed URL in our logs.
        raise Unavailable(f"the log download broke off ({type(error).__name__})") from None


async def _from_storage(
    session: aiohttp.ClientSession, url: URL, timeout: aiohttp.ClientTimeout, target: BinaryIO, max_bytes: int
) -> bool:
    async with session.get(url, proxy=proxy_for(url), timeout=timeout) as response:
        size = response.content_length or 0
        if size <= max_bytes:
            return await _copy(response, target, max_bytes)
    # A job fails at its end, so that is the part to keep. Storage ignores the `bytes=-N` form.
    tail = {"range": f"bytes={size - max_bytes}-{size - 1}"}
    async with session.get(url, proxy=proxy_for(url), timeout=timeout, headers=tail) as response:
        await _copy(response, target, max_bytes)
    return True


async def _copy(response: aiohttp.ClientResponse, target: BinaryIO, max_bytes: int) -> bool:
    if response.status in (404, 410):
        raise NotFound(response.status, "no log")
    if response.status not in (200, 206):
        raise Unavailable(f"log storage answered {response.status}")
    room = max_bytes
    async for chunk in response.content.iter_chunked(CHUNK_BYTES):
        await asyncio.to_thread(target.write, chunk[:room])
        room -= len(chunk)
        if room < 0:
            return True
    return False
