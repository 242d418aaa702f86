"""Sharing work among the processor's cores."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import cv2

Item = TypeVar("Item")
Result = TypeVar("Result")

CORES = cv2.getNumberOfCPUs()  # Unlike os.cpu_count, this heeds a container's limit.
_MOST_WORKERS = 4  # More would only wait for Python's lock.

cv2.setNumThreads(0)  # Its threads spin between calls, and our pictures are too small to gain from them.


@contextmanager
def side_by_side(work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Iterator[Result]]:
    """The results, in order. Work that has not begun when the block ends is dropped."""
    workers = ThreadPoolExecutor(min(CORES, _MOST_WORKERS))
    try:
        yield workers.map(work, items)
    finally:
        workers.shutdown(cancel_futures=True)


def read_ahead(items: Iterator[Item], count: int) -> Iterator[Item]:
    """So many are made on another thread, while the earlier ones are used. None of them may be None."""
    worker = ThreadPoolExecutor(1)
    try:
        coming = deque(worker.submit(next, items, None) for _ in range(count))
        while (item := coming.popleft().result()) is not None:
            coming.append(worker.submit(next, items, None))
            yield item
    finally:
        worker.shutdown(cancel_futures=True)
