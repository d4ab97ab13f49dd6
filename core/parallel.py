"""Using every core for a batch. The kernels release the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor

from kinetrace.core.progress import Progress


def map_on_all_cores[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], stage: str, progress: Progress
) -> Generator[Result]:
    """Results in the items' order. Work runs only a little ahead, so that it stops promptly."""
    workers = os.process_cpu_count() or 1
    running: deque[Future[Result]] = deque()
    pool = ThreadPoolExecutor(workers, thread_name_prefix="kinetrace-batch")
    try:
        for done in range(len(items)):
            progress(stage, done, len(items))
            for item in items[done + len(running) : done + 2 * workers]:
                running.append(pool.submit(work, item))
            yield running.popleft().result()
        progress(stage, len(items), len(items))
    finally:
        pool.shutdown(cancel_futures=True)
