"""HogEye's own datasets: pictures, with their labels in SQLite. docs/datasets.md has the format."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any, Self

from ..core.errors import HogEyeError
from ..core.files import replacing
from ..core.geometry import Array
from .labels import Labels, Status
from .twins import look_of

FILE, FORMAT = "dataset.sqlite", 1
OWN_PIGS = "my-pigs"  # the dataset in the data folder
_SCHEMA = f"""
BEGIN IMMEDIATE;
CREATE TABLE IF NOT EXISTS pictures (id INTEGER PRIMARY KEY AUTOINCREMENT,
    file TEXT NOT NULL, name TEXT NOT NULL,
    recording TEXT NOT NULL, split TEXT NOT NULL, width INTEGER NOT NULL, height INTEGER NOT NULL,
    status TEXT NOT NULL, labels TEXT NOT NULL, sureness REAL NOT NULL DEFAULT 0,
    version INTEGER NOT NULL DEFAULT 1, look BLOB NOT NULL);
CREATE INDEX IF NOT EXISTS by_status ON pictures (status, sureness);
CREATE INDEX IF NOT EXISTS by_file ON pictures (file);
PRAGMA user_version = {FORMAT};
COMMIT;
"""
_COLUMNS = "id, file, name, recording, split, width, height, status, labels, version"


class Conflict(HogEyeError):
    def __init__(self) -> None:
        super().__init__("That picture has just been changed elsewhere, so this change wasn't saved")


@dataclass(frozen=True)
class Picture:
    id: int
    path: Path
    name: str  # of the file that it came from
    recording: str  # pictures of one are too alike to be split up
    split: str  # or empty
    width: int
    height: int
    status: Status
    stored_labels: str
    version: int

    @cached_property
    def labels(self) -> Labels:
        return Labels.model_validate_json(self.stored_labels)


@dataclass(frozen=True)
class Incoming:
    """A picture that has been found to decode."""

    content: bytes | Path
    name: str
    recording: str
    size: tuple[int, int]
    look: bytes
    labels: Labels | None = None  # which then count as confirmed
    split: str = ""

    @classmethod
    def of(cls, content: bytes | Path, pixels: Array, name: str, recording: str, **more: Any) -> Self:
        # A file's name may hold bytes that are no text.
        name, recording = (text.encode(errors="replace").decode() for text in (name, recording))
        return cls(content, name, recording, pixels.shape[1::-1], look_of(pixels), **more)


class Collection:
    """Several processes may have one open."""

    def __init__(self, folder: Path, create: bool = False) -> None:
        self.folder, self._lock = folder, RLock()
        if not (folder / FILE).exists():
            if not create:
                raise HogEyeError(f"{folder}: not a HogEye dataset; `hogeye dataset import` makes one")
            if folder.is_dir() and any(not path.name.startswith(".") for path in folder.iterdir()):
                raise HogEyeError(
                    f"{folder}: holds other files; choose a new folder, and import them into it"
                )
            folder.mkdir(parents=True, exist_ok=True)
        with self._explained():
            self._db = sqlite3.connect(folder / FILE, timeout=60, check_same_thread=False)
            if (version := self._rows("PRAGMA user_version")[0][0]) > FORMAT:
                raise HogEyeError(f"{folder}: saved by a newer HogEye; update this one")
            self._db.executescript(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;" + ("" if version else _SCHEMA)
            )

    def close(self) -> None:
        with self._lock:
            self._db.close()

    def counts(self) -> dict[Status, int]:
        found = dict(self._rows("SELECT status, count(*) FROM pictures GROUP BY status"))
        return {status: found.get(status, 0) for status in Status}

    def pictures(self, *statuses: Status, most: int = -1, least_sure_first: bool = False) -> list[Picture]:
        """Of those statuses, or else all but the discarded."""
        statuses = statuses or tuple(status for status in Status if status is not Status.DISCARDED)
        order = "sureness, id" if least_sure_first else "id"
        return self._pictures(
            f"status IN ({','.join('?' * len(statuses))}) ORDER BY {order} LIMIT ?", *statuses, most
        )

    def picture(self, id: int) -> Picture | None:
        return next(iter(self._pictures("id = ?", id)), None)

    def named(self, name: str) -> list[Picture]:
        return self._pictures("name = ? AND status != ?", name, Status.DISCARDED)

    def looks(self) -> dict[int, bytes]:
        return dict(self._rows("SELECT id, look FROM pictures"))

    def add(self, incoming: Iterator[Incoming] | list[Incoming]) -> list[int]:
        """All of them or none. Gives the ids of those that weren't there already."""
        written, rows = list[Path](), list[tuple[Path, Incoming]]()
        try:
            for each in incoming:
                content = each.content.read_bytes() if isinstance(each.content, Path) else each.content
                path = (
                    self.folder
                    / "pictures"
                    / f"{hashlib.sha256(content).hexdigest()[:32]}{Path(each.name).suffix.lower()}"
                )
                if not path.exists():
                    path.parent.mkdir(exist_ok=True)
                    with replacing(path) as unfinished:
                        unfinished.write_bytes(content)
                    written.append(path)
                rows.append((path, each))
            with self._writing():
                newest = self._rows("SELECT coalesce(max(id), 0) FROM pictures")[0][0]
                return [id for path, each in rows if (id := self._insert(path, each, newest))]
        except BaseException:
            for path in written:
                path.unlink(missing_ok=True)
            raise

    def label(
        self, id: int, version: int, labels: Labels, status: Status, sureness: float | None = None
    ) -> None:
        """Only over the version that was seen, so that nobody's work is overwritten unawares."""
        with self._writing():
            query = "labels = ?, status = ?, sureness = coalesce(?, sureness), version = version + 1"
            values = labels.model_dump_json(), status, sureness, id, version
            if not self._db.execute(
                f"UPDATE pictures SET {query} WHERE id = ? AND version = ?", values
            ).rowcount:
                raise Conflict

    def set_splits(self, splits: dict[int, str]) -> None:
        with self._writing():
            self._db.executemany(
                "UPDATE pictures SET split = ? WHERE id = ?", zip(splits.values(), splits, strict=True)
            )

    def _insert(self, path: Path, new: Incoming, newest: int) -> int | None:
        labels, status = (new.labels, Status.CONFIRMED) if new.labels else (Labels(), Status.UNREAD)
        for old in self._pictures("file = ? AND name = ? AND id <= ?", path.name, new.name, newest):
            is_confirmed = old.status is Status.CONFIRMED
            if new.labels is None or (is_confirmed and old.labels == labels):
                return None
            if old.status in (Status.UNREAD, Status.PROPOSED):
                self._db.execute("DELETE FROM pictures WHERE id = ?", [old.id])
        values = (
            path.name,
            new.name,
            new.recording,
            new.split,
            *new.size,
            status,
            labels.model_dump_json(),
            new.look,
        )
        columns = "file, name, recording, split, width, height, status, labels, look"
        return self._db.execute(
            f"INSERT INTO pictures ({columns}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", values
        ).lastrowid

    def _pictures(self, where: str, *values: Any) -> list[Picture]:
        folder = self.folder / "pictures"
        rows = self._rows(f"SELECT {_COLUMNS} FROM pictures WHERE {where}", *values)
        return [
            Picture(
                id, folder / Path(file).name, name, recording, split, width, height, Status(status), *rest
            )
            for id, file, name, recording, split, width, height, status, *rest in rows
        ]

    def _rows(self, query: str, *values: Any) -> list[Any]:
        with self._lock, self._explained():
            return self._db.execute(query, values).fetchall()

    @contextmanager
    def _writing(self) -> Iterator[None]:
        with self._lock, self._explained(), self._db:
            self._db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            raise HogEyeError(f"{self.folder / FILE}: {error}") from error


def replace_in(folder: Path, name: str, incoming: Incoming | None) -> None:
    """Discard that dataset's pictures of this name, and add the new one."""
    with closing(Collection(folder, create=True)) as collection:
        for old in collection.named(name):
            collection.label(old.id, old.version, old.labels, Status.DISCARDED)
        collection.add([incoming] if incoming else [])
