"""Ratios of interleaved pairs: single timings vary too much to compare across runs."""

import statistics
import time
from typing import Any, Callable, Iterable, NamedTuple, Optional

Work = Callable[[], Any]


class Contest(NamedTuple):
    """Two ways to do the same work, and the least that ours over the peer's speed should be."""

    work: str
    peer_name: str
    ours: Work
    peer: Work
    target: Optional[float] = None


class Result(NamedTuple):
    work: str
    peer_name: str
    target: Optional[float]
    ratio: float
    lowest: float
    highest: float


def seconds(work: Work) -> float:
    """What ``work`` returns is freed after the clock has stopped.

    Freeing a tf.data iterator can wait for the autotuner's next round, which rounds a pass up to 1.28 s, 2.56 s, ...
    """
    start = time.perf_counter()
    held = work()
    elapsed = time.perf_counter() - start
    del held
    return elapsed


def measure(contest: Contest, pairs: int) -> Result:
    contest.ours(), contest.peer()  # the warm-up
    ratios = []
    for pair in range(pairs):
        if pair % 2:  # each goes first in turn
            ours, peer = seconds(contest.ours), seconds(contest.peer)
        else:
            peer, ours = seconds(contest.peer), seconds(contest.ours)
        ratios.append(peer / ours)
    return Result(contest.work, contest.peer_name, contest.target, statistics.median(ratios), min(ratios), max(ratios))


def drain(elements: Iterable[Any]) -> Any:
    iterator = iter(elements)
    for _ in iterator:
        pass
    return iterator


def repeated(count: int, work: Work) -> Work:
    return lambda: drain(work() for _ in range(count))
