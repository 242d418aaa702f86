"""Reading a file of limited size, and writing one so that it is never found half written."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .errors import HogEyeError

MOST_LABEL_MEGABYTES = 200
VIDEO_SUFFIXES = {".mp4", ".mov", ".m4v", ".mkv", ".webm", ".avi", ".ts", ".mts", ".3gp", ".mjpeg", ".mjpg"}


def read_within(path: Path, megabytes: float = MOST_LABEL_MEGABYTES) -> bytes:
    try:
        if path.stat().st_size > megabytes * 1e6:
            raise HogEyeError(f"{path}: larger than the limit of {megabytes:g} MB for such a file")
        return path.read_bytes()
    except OSError as error:
        raise HogEyeError(f"{path}: {error.strerror}") from error


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `path` once the block has ended well."""
    unfinished = path.with_name(f"{path.name}.part")
    try:
        yield unfinished
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
