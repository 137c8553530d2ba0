"""Running ahead of a consumer while keeping order and bounding memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")


class Pending(NamedTuple, Generic[T]):
    """Work that has been started. `result` waits for it."""

    done: Callable[[], bool]
    result: Callable[[], T]


def ready(value: T) -> Pending[T]:
    """Work that needed no waiting."""
    return Pending(lambda: True, lambda: value)


def in_order(started: Iterable[Pending[T]], window: int) -> Iterator[T]:
    """The results in order. More is started only while the next is unfinished, up to `window`."""
    queue: deque[Pending[T]] = deque()
    for work in started:
        queue.append(work)
        while queue and (len(queue) >= window or queue[0].done()):
            yield queue.popleft().result()
    while queue:
        yield queue.popleft().result()
