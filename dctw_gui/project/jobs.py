"""Long work on a background thread, one job at a time."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from dctw_gui.core.progress import Progress, Update

T = TypeVar("T")


@dataclass(eq=False)
class Job(Generic[T]):
    """Its future ends with the result, with `Cancelled`, or with the error that stopped the work."""

    title: str
    progress: Progress
    future: Future[T]
    cancelled: bool = False
    """It was told to stop, which it may not have noticed yet."""

    def cancel(self) -> None:
        self.cancelled = True
        self.progress.cancel()


class JobQueue:
    def __init__(self) -> None:
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix="dctw-job")
        self._jobs: list[Job[Any]] = []

    @property
    def unfinished(self) -> list[Job[Any]]:
        """The running job, then those that wait."""
        return [job for job in self._jobs if not job.future.done()]

    def submit(
        self, title: str, work: Callable[[Progress], T], listener: Callable[[Update], None] | None = None
    ) -> Job[T]:
        progress = Progress(listener)

        def start() -> T:
            progress.report(0, title)
            return work(progress)

        job = Job(title, progress, self._worker.submit(start))
        self._jobs = [*self.unfinished, job]
        return job

    def cancel_all(self) -> None:
        for job in self.unfinished:
            job.cancel()

    def close(self) -> None:
        self.cancel_all()
        self._worker.shutdown()
