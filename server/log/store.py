"""`games.sqlite`: every game's entries and steps. docs/saved-games.md has the format."""

import secrets
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from functools import lru_cache
from pathlib import Path
from threading import RLock
from typing import Any

from ...core.errors import HogEyeError
from .steps import Effect, Event, Step

FILE, FORMAT = "games.sqlite", 2
PICTURE_BYTES = 200_000_000
_ADVICE = "Free some disk space, then do the last thing again"
_SCHEMA = f"""
BEGIN;
CREATE TABLE secret (value TEXT NOT NULL);
CREATE TABLE games (id INTEGER PRIMARY KEY, kind TEXT NOT NULL, started REAL NOT NULL,
    opened INTEGER NOT NULL, throws INTEGER NOT NULL DEFAULT 0);
CREATE TABLE entries (id INTEGER PRIMARY KEY, head INTEGER, undo INTEGER, redo INTEGER, label TEXT NOT NULL,
    request TEXT NOT NULL, game INTEGER NOT NULL, time REAL NOT NULL, corrects INTEGER);
CREATE INDEX entries_by_game ON entries (game);
CREATE TABLE steps (id INTEGER PRIMARY KEY, parent INTEGER, event TEXT NOT NULL, effect TEXT NOT NULL,
    state BLOB NOT NULL);
CREATE TABLE pictures (id INTEGER PRIMARY KEY AUTOINCREMENT, jpeg BLOB NOT NULL);
CREATE TABLE seats (game INTEGER, member INTEGER, phone TEXT NOT NULL, PRIMARY KEY (game, member),
    UNIQUE (game, phone));
PRAGMA user_version = {FORMAT};
"""
_ENTRY = "id, head, undo, redo, label, request, corrects"
_LINE = """
WITH RECURSIVE line AS (
    SELECT id, parent, event, effect FROM steps WHERE id = ?
    UNION ALL
    SELECT steps.id, steps.parent, steps.event, steps.effect FROM steps JOIN line ON steps.id = line.parent
) SELECT * FROM line
"""


class CannotSave(HogEyeError):
    pass


@dataclass(frozen=True)
class SavedGame:
    id: int
    kind: str
    started: float
    throws: int  # the highest id that one has been given


@dataclass(frozen=True)
class Entry:
    """Something that was asked of the log, and where it left the game."""

    id: int
    head: int | None  # the game's last step
    undo: int | None  # the entries that undoing and redoing go back to
    redo: int | None
    label: str  # of what undoing would take back
    request: str
    corrects: int | None = None  # the throw, if what undoing would take back is a correction


class Store:
    def __init__(self, folder: Path | None) -> None:
        """With no folder, nothing is saved."""
        self._lock = RLock()
        self.step = lru_cache(512)(self._step)
        try:
            self._db = _opened(folder)
            self.secret: str = self._rows("SELECT value FROM secret")[0][0]
            self._picture_bytes = self._measure_pictures()
        except sqlite3.Error as error:
            if error.sqlite_errorname == "SQLITE_BUSY":
                raise HogEyeError(
                    f"{folder}: another HogEye is using this folder; stop it, or use --data-dir"
                ) from error
            raise HogEyeError(f"{folder and folder / FILE}: can't be opened ({error})") from error

    def close(self) -> None:
        with self._lock:
            self._db.close()

    @contextmanager
    def saving(self) -> Iterator[None]:
        """All that the block writes is on disk once it ends, or else none of it is."""
        with self._lock:
            try:
                with self._db:
                    yield
            except BaseException as error:
                self.step.cache_clear()  # The ids that were rolled back will be used again.
                self._picture_bytes = self._measure_pictures()
                if isinstance(error, sqlite3.OperationalError):
                    raise CannotSave(
                        f"The game can't be saved ({error}), so it has stopped. {_ADVICE}"
                    ) from error
                raise

    def renew_secret(self) -> None:
        with self.saving():
            self.secret = secrets.token_hex()
            self._write("UPDATE secret SET value = ?", self.secret)
            self._write("DELETE FROM seats")

    def games(self, most: int = -1) -> list[SavedGame]:
        """The last to be opened first."""
        rows = self._rows("SELECT id, kind, started, throws FROM games ORDER BY opened DESC LIMIT ?", most)
        return [SavedGame(*row) for row in rows]

    def add_game(self, kind: str, time: float) -> int:
        game = self._write("INSERT INTO games (kind, started, opened) VALUES (?, ?, 0)", kind, time)
        self.add_entry(game, time, Entry(self.next_entry(), None, None, None, "", "start"))
        return game

    def mark_opened(self, game: int) -> None:
        self._write("UPDATE games SET opened = (SELECT max(opened) + 1 FROM games) WHERE id = ?", game)

    def next_throw(self, game: int) -> int:
        self._write("UPDATE games SET throws = throws + 1 WHERE id = ?", game)
        return self._rows("SELECT throws FROM games WHERE id = ?", game)[0][0]

    def next_entry(self) -> int:
        return self._rows("SELECT coalesce(max(id), 0) + 1 FROM entries")[0][0]

    def add_entry(self, game: int, time: float, entry: Entry) -> None:
        self._write(
            f"INSERT INTO entries ({_ENTRY}, game, time) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
            *astuple(entry),
            game,
            time,
        )

    def entry(self, id: int) -> Entry:
        return Entry(*self._rows(f"SELECT {_ENTRY} FROM entries WHERE id = ?", id)[0])

    def last_entry(self, game: int) -> Entry:
        return self.entry(self._rows("SELECT max(id) FROM entries WHERE game = ?", game)[0][0])

    def request_after(self, game: int, entry: int) -> str | None:
        rows = self._rows(
            "SELECT request FROM entries WHERE game = ? AND id > ? ORDER BY id LIMIT 1", game, entry
        )
        return rows[0][0] if rows else None

    def add_step(self, parent: int | None, event: Event, effect: Effect, state: bytes) -> Step:
        texts = event.model_dump_json(), effect.model_dump_json()
        id = self._write("INSERT INTO steps VALUES (NULL, ?, ?, ?, ?)", parent, *texts, zlib.compress(state))
        return Step(id, parent, event, effect)

    def state_after(self, step: int) -> bytes:
        return zlib.decompress(self._rows("SELECT state FROM steps WHERE id = ?", step)[0][0])

    def lately(self, head: int | None) -> Iterator[Step]:
        """Back from `head`, for as long as they are wanted."""
        while head is not None:
            yield (step := self.step(head))
            head = step.parent

    def line(self, head: int | None) -> Iterator[Step]:
        """All the way back, in one go."""
        return map(_step_of, self._rows(_LINE, head))

    def add_picture(self, jpeg: bytes) -> int:
        """The oldest ones make room for it."""
        self._picture_bytes += len(jpeg)
        while self._picture_bytes > PICTURE_BYTES:
            [(id, size)] = self._rows("SELECT id, length(jpeg) FROM pictures ORDER BY id LIMIT 1")
            self._write("DELETE FROM pictures WHERE id = ?", id)
            self._picture_bytes -= size
        return self._write("INSERT INTO pictures (jpeg) VALUES (?)", jpeg)

    def picture(self, id: int) -> bytes | None:
        return next((jpeg for (jpeg,) in self._rows("SELECT jpeg FROM pictures WHERE id = ?", id)), None)

    def oldest_picture(self) -> int:
        return self._rows("SELECT coalesce(min(id), 0) FROM pictures")[0][0]

    def seats(self, game: int) -> dict[int, str]:
        return dict(self._rows("SELECT member, phone FROM seats WHERE game = ?", game))

    def seat(self, game: int, member: int, phone: str | None) -> None:
        self._write("DELETE FROM seats WHERE game = ? AND (member = ? OR phone = ?)", game, member, phone)
        if phone:
            self._write("INSERT INTO seats VALUES (?, ?, ?)", game, member, phone)

    def _step(self, id: int) -> Step:
        return _step_of(self._rows("SELECT id, parent, event, effect FROM steps WHERE id = ?", id)[0])

    def _measure_pictures(self) -> int:
        return self._rows("SELECT coalesce(sum(length(jpeg)), 0) FROM pictures")[0][0]

    def _rows(self, query: str, *values: Any) -> list[Any]:
        with self._lock:
            return self._db.execute(query, values).fetchall()

    def _write(self, query: str, *values: Any) -> int:
        return self._db.execute(query, values).lastrowid or 0


def _opened(folder: Path | None) -> sqlite3.Connection:
    if folder:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / FILE).touch(0o600)  # It holds the camera's pictures and the links' secret.
    db = sqlite3.connect(folder / FILE if folder else ":memory:", timeout=0, check_same_thread=False)
    try:
        # The lock is held until the process ends, however it ends.
        db.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
        version = db.execute("PRAGMA user_version").fetchone()[0]
        if version > FORMAT:
            raise HogEyeError(f"{folder and folder / FILE}: saved by a newer HogEye; update this one")
        db.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON")
        if not version:
            db.executescript(f"{_SCHEMA} INSERT INTO secret VALUES ('{secrets.token_hex()}'); COMMIT")
        elif version < FORMAT:
            # Format 2 only adds fields, whose defaults give format 1's rows their meaning.
            db.execute(f"PRAGMA user_version = {FORMAT}")
    except BaseException:
        db.close()
        raise
    return db


def _step_of(row: tuple[int, int | None, str, str]) -> Step:
    return Step(row[0], row[1], Event.model_validate_json(row[2]), Effect.model_validate_json(row[3]))
