"""What the commands share: options, messages and progress bars."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from ..core.progress import Progress
from ..rules.play import Result, Score


def print_json(value: Any) -> None:
    print(json.dumps(value), flush=True)


def print_line(text: str, to_stderr: bool = False) -> None:
    """One line, whatever control characters or undecodable bytes a file's name holds."""
    line = "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
    print(line, file=sys.stderr if to_stderr else sys.stdout, flush=True)


def print_either(fields: Any, line: str, as_json: bool) -> None:
    if as_json:
        print_json(fields)
    else:
        print_line(line)


def complain(problem: str) -> None:
    print_line(f"hogeye: {problem}", to_stderr=True)


def describe_score(score: Score[Result] | None) -> str:
    return f"{score.total}, {score.outcome.label}" if score else "no score"


@contextmanager
def progress_bars(quiet_in_logs: bool = False) -> Iterator[Progress]:
    """A bar for each task on a terminal. In a log, a line for each tenth."""
    if not sys.stderr.isatty():

        def log(task: str, done: int, total: int) -> None:
            if not quiet_in_logs and 10 * done // total > 10 * (done - 1) // total:
                print_line(f"{task}: {done} of {total}", to_stderr=True)

        yield log
        return

    from rich import progress
    from rich.console import Console

    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    columns += progress.MofNCompleteColumn(), progress.TimeRemainingColumn()
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=sys.stdout.isatty()
    ) as bars:
        tasks: dict[str, progress.TaskID] = {}

        def show(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task)
            bars.update(tasks[task], completed=done, total=total)

        yield show
