"""What open pages are waiting to hear: that files have changed, or how far some work has got."""

import asyncio
import os
from contextlib import suppress
from typing import Any

_PATIENCE = 20  # seconds that a request may wait for a change


class News:
    def __init__(self, loop: asyncio.AbstractEventLoop, **first: Any) -> None:
        self._loop, self._changed, self._latest = loop, asyncio.Event(), first

    def tell(self, **changed: Any) -> None:
        """From the thread that does the work."""
        if not changed.items() <= self._latest.items():
            self._latest = self._latest | changed | {"stamp": os.urandom(6).hex()}
            self._loop.call_soon_threadsafe(self._wake)

    def _wake(self) -> None:
        self._changed.set()
        self._changed.clear()

    async def after(self, stamp: str | None) -> dict[str, Any]:
        if stamp == self._latest["stamp"]:
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), _PATIENCE)
        return self._latest
