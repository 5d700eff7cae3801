"""Room on disk for a download."""

import asyncio
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import BinaryIO


@asynccontextmanager
async def scratch_file() -> AsyncIterator[BinaryIO]:
    """An unnamed file: memory stays flat, a second pass needs no download, and a crash leaves nothing."""
    file = await asyncio.to_thread(tempfile.TemporaryFile)
    try:
        yield file
    finally:
        await asyncio.to_thread(file.close)  # freeing a large file would hold up webhooks
