"""Does independent jobs side by side. Typst lets go of the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar

# Typst spreads a document's pages over the cores itself, and these fill the gaps that it leaves.
# More would push each other's layouts out of its cache, which they share.
_THREADS = 2

T = TypeVar("T")
R = TypeVar("R")


class Workers:
    """No thread starts until there are several jobs, and several cores to do them."""

    def __init__(self) -> None:
        self._pool = ThreadPoolExecutor(_THREADS, "gkdsl-typeset")

    def map(self, work: Callable[[T], R], jobs: Sequence[T]) -> Iterator[R]:
        """The results in order. Only a few are made ahead, since they may be large."""
        if len(jobs) < 2 or (os.cpu_count() or 1) < 2:
            yield from map(work, jobs)
            return
        started: deque[Callable[[], R]] = deque()
        for job in jobs:
            started.append(self._start(partial(work, job)))
            if len(started) > _THREADS:
                yield started.popleft()()
        while started:
            yield started.popleft()()

    def _start(self, work: Callable[[], R]) -> Callable[[], R]:
        """What to call for the result."""
        try:
            return self._pool.submit(work).result
        except RuntimeError:  # no thread can be started, so the caller does the work
            return work

    def close(self) -> None:
        """Drops the jobs that have not begun, and waits for those that have."""
        self._pool.shutdown(cancel_futures=True)
