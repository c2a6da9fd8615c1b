"""A progress bar on standard error, for runs that someone watches and that take a while."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

_QUIET_SECONDS = 0.5


@contextmanager
def progress_bar(total_bytes: int | None, wanted: bool) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with each further amount of bytes done."""
    started, done = time.monotonic(), 0.0
    show: Callable[[float], None] | None = None

    with ExitStack() as bars:

        def advance(amount: float) -> None:
            nonlocal done, show
            done += amount
            if show is None and wanted and time.monotonic() - started >= _QUIET_SECONDS:
                show = bars.enter_context(_bar(total_bytes))
            if show:
                show(done)

        yield advance


@contextmanager
def _bar(total_bytes: int | None) -> Iterator[Callable[[float], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, DownloadColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    columns = ("Marking", BarColumn(), TaskProgressColumn(), DownloadColumn(), TimeRemainingColumn())
    # Left to itself, rich would take over standard output, where the result may be going.
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=total_bytes)
        yield lambda done: bar.update(task, completed=done)
