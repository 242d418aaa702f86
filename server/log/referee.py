"""The one place where a game changes. Each change is on disk before any screen hears of it."""

import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import takewhile
from threading import RLock
from typing import Any

from ...core.reading import Throw
from ...rules.games import DEFAULT_GAME, GAMES
from ...rules.hogs import Toss
from ...rules.play import Refused, Role, Who, found, require
from .position import Position, state_after
from .sightings import record_of
from .steps import Event, Step, action_of, adapter_of, advance, parsed
from .store import CannotSave, Entry, Store
from .throws import Correction, ThrowRecord

_MOST_CORRECTIONS = 50
_Change = Callable[[Position, Who, Entry], Entry]


class Forbidden(Refused):
    def __init__(self) -> None:
        super().__init__("This screen may not do that.")


class Stale(Refused):
    def __init__(self) -> None:
        super().__init__("The game has just moved on. Look again.")


@dataclass(frozen=True)
class Asker:
    role: Role
    phone: str | None = None  # tells one player from another
    at: str | None = None  # the position that they saw


@dataclass(frozen=True)
class CameraThrow:
    """A throw from the camera."""

    throw: Throw
    source: str
    size: tuple[int, int]
    jpeg: bytes


class Referee:
    def __init__(self, saved: Store) -> None:
        self._lock, self.saved = RLock(), saved
        self.listeners: set[Callable[[], object]] = set()  # called after each change, on any thread
        # Each is given the throw whose correction was made, undone or redone. The camera doesn't wait.
        self.correction_followers: list[Callable[[int], object]] = []
        self.problem: str | None = None
        self.position = _resumed(self.saved)

    @property
    def is_demo(self) -> bool:
        return self.position.store is not self.saved

    def use_demo(self, wanted: bool) -> None:
        """Each run of the demo has a game of its own, which isn't saved."""
        with self._lock:
            if wanted or self.is_demo:
                self._show(_resumed(Store(None) if wanted else self.saved))

    def start_game(self, asker: Asker, kind: str) -> None:
        require(kind in GAMES, "There is no such game.")
        self._open(asker, lambda store: store.add_game(kind, time.time()))

    def open_game(self, asker: Asker, game: int) -> None:
        known = {saved.id: saved.id for saved in self.position.store.games() if saved.kind in GAMES}
        self._open(asker, lambda _: found(known.get(game), "There is no such game."))

    def act(self, asker: Asker, name: str, fields: dict[str, Any]) -> str | None:
        def change(here: Position, who: Who, entry: Entry) -> Entry:
            action = parsed(here.game, name, fields)
            _allow(action.allows(here.state, who))
            step = _taken(
                here,
                here.entry.head,
                [Event(id=entry.id, time=time.time(), by=who, action=name, fields=fields)],
            )
            require(not step.effect.refused, step.effect.refused or "")
            if action.joins and asker.phone:
                here.store.seat(here.game_id, entry.id, asker.phone)
            return replace(entry, head=step.id, label=name.replace("_", " "))

        return self._request(asker, [name, fields], change)

    def type_throw(self, asker: Asker, toss: Toss) -> str | None:
        def change(here: Position, who: Who, entry: Entry) -> Entry:
            _allow(here.has_the_pigs(who))
            record = ThrowRecord.typed(replace(toss, id=here.store.next_throw(here.game_id)))
            return _with_throw(here, entry, record, who)

        return self._request(asker, ["throw", adapter_of(Toss).dump_python(toss, mode="json")], change)

    def see(self, sighted: CameraThrow, amends: tuple[int, int] | None) -> tuple[int, int]:
        """Gives the throw's game and id, by which the camera may amend it."""
        with self._changing() as here:
            store, amended = here.store, _amendable(here, *amends) if amends else None
            if amends and not amended:
                return amends
            number = amended.id if amended else store.next_throw(here.game_id)
            throw, before = replace(sighted.throw, id=number), list(_lying_before(here, number))
            record = record_of(throw, sighted.source, sighted.size, before, amended)
            record = record.model_copy(update={"picture": store.add_picture(sighted.jpeg)})
            entry = _next_entry(here, "camera")
            if not amends:
                entry = _with_throw(here, entry, record, None)
            else:
                entry = replace(
                    entry, head=_redone(here, number, lambda _: record).id, label=f"throw {number}"
                )
                if entry.label == here.entry.label:  # One undo takes back the whole throw.
                    entry = replace(entry, undo=here.entry.undo)
            store.add_entry(here.game_id, time.time(), entry)
            return here.game_id, number

    def correct(self, asker: Asker, throw: int, correction: Correction) -> str | None:
        def corrected(record: ThrowRecord) -> ThrowRecord:
            require(
                len(record.corrections) < _MOST_CORRECTIONS, "That throw has been corrected often enough."
            )
            return record.with_correction(correction)

        def change(here: Position, who: Who, entry: Entry) -> Entry:
            _allow(here.may_correct(who, throw) and (who.role is not Role.PLAYER or correction.is_a_players))
            head = _redone(here, throw, corrected).id
            return replace(entry, head=head, label=f"correcting throw {throw}", corrects=throw)

        return self._revise(asker, ["correct", throw, correction.model_dump(exclude_none=True)], change)

    def undo(self, asker: Asker) -> str | None:
        def change(here: Position, who: Who, entry: Entry) -> Entry:
            _allow(who.role in (Role.SWINEHERD, Role.TABLE))
            earlier = here.store.entry(found(here.entry.undo, "There is nothing to undo."))
            return replace(earlier, id=entry.id, request=entry.request, redo=here.entry.id)

        return self._revise(asker, ["undo"], change)

    def redo(self, asker: Asker) -> str | None:
        def change(here: Position, who: Who, entry: Entry) -> Entry:
            _allow(who.role in (Role.SWINEHERD, Role.TABLE))
            undone = here.store.entry(found(here.entry.redo, "There is nothing to redo."))
            return replace(undone, id=entry.id, request=entry.request)

        return self._revise(asker, ["redo"], change)

    def seat(self, asker: Asker, member: int, taken: bool) -> None:
        """A phone takes a free member. It, or the swineherd, can free that again."""
        with self._changing() as here:
            require(member in here.game.members(here.state), "There is nobody of that id.")
            is_theirs = asker.phone is not None and here.seats.get(member) == asker.phone
            if taken:
                _allow(asker.phone and (is_theirs or asker.phone not in here.seats.values()))
                require(is_theirs or member not in here.seats, "Another phone plays that one.")
            else:
                _allow(is_theirs or asker.role is Role.SWINEHERD)
            here.store.seat(here.game_id, member, asker.phone if taken else None)

    def _open(self, asker: Asker, chosen: Callable[[Store], int]) -> None:
        _allow(asker.role is Role.SWINEHERD)
        with self._changing() as here:
            if asker.at != here.at:
                raise Stale
            here.store.mark_opened(chosen(here.store))

    def _revise(self, asker: Asker, what: list[Any], change: _Change) -> str | None:
        with self._lock:
            before = self.position.entry
            at = self._request(asker, what, change)
            after = self.position.entry
        revision = before if after.redo == before.id else after  # the one that was undone, or else done
        if at and (throw := revision.corrects):
            for follower in self.correction_followers:
                follower(throw)
        return at

    def _request(self, asker: Asker, what: list[Any], change: _Change) -> str | None:
        """It is carried out once, in the position that it was made in, and gives the one that it leads to.

        A repeat is taken as done, and gives None.
        """
        request = json.dumps([asker.role, asker.phone, *what], sort_keys=True)
        with self._changing() as here:
            if asker.at == here.at:
                entry = change(here, here.who(asker.role, asker.phone), _next_entry(here, request))
                here.store.add_entry(here.game_id, time.time(), entry)
                return replace(here, entry=entry).at
            if not _was_done(here, asker.at or "", request):
                raise Stale

    @contextmanager
    def _changing(self) -> Iterator[Position]:
        with self._lock:
            store = self.position.store
            try:
                with store.saving():
                    yield self.position
            except CannotSave as error:
                self._show(self.position, str(error))
                raise
            self._show(_resumed(store))

    def _show(self, position: Position, problem: str | None = None) -> None:
        self.position, self.problem = position, problem
        for listener in tuple(self.listeners):
            listener()


def _resumed(store: Store) -> Position:
    if not (games := store.games(1)):
        with store.saving():
            store.add_game(DEFAULT_GAME, time.time())
        return _resumed(store)
    return Position.load(store, games[0].id, games[0].kind)


def _allow(allowed: object) -> None:
    if not allowed:
        raise Forbidden


def _was_done(here: Position, at: str, request: str) -> bool:
    game, _, entry = at.partition(".")
    return (
        game == str(here.game_id)
        and entry.isdecimal()
        and here.store.request_after(here.game_id, int(entry)) == request
    )


def _amendable(here: Position, game: int, throw: int) -> ThrowRecord | None:
    """The throw's record, unless it has been undone, or an action has ruled on it."""
    is_ruled = False
    for step in here.recent if game == here.game_id else ():
        if (record := step.event.throw) and record.id == throw:
            return None if is_ruled else record
        is_ruled |= bool((action := action_of(here.game, step)) and action.rules_on_throw)
    return None


def _lying_before(here: Position, throw: int) -> Iterator[ThrowRecord]:
    """The throws that the hogs may lie from: the one before this, and any that were set aside since."""
    for step in here.store.lately(here.entry.head):
        if (record := step.event.throw) and record.id < throw:
            if step.is_set_aside:
                yield record
            elif not record.is_void:
                yield record
                return


def _next_entry(here: Position, request: str) -> Entry:
    return Entry(here.store.next_entry(), here.entry.head, here.entry.id, None, "", request)


def _with_throw(here: Position, entry: Entry, record: ThrowRecord, who: Who | None) -> Entry:
    step = _taken(here, here.entry.head, [Event(id=entry.id, time=time.time(), by=who, throw=record)])
    return replace(entry, head=step.id, label=f"throw {record.id}")


def _redone(here: Position, throw: int, changed: Callable[[ThrowRecord], ThrowRecord]) -> Step:
    """The game again from that throw on."""
    later = list(
        takewhile(
            lambda step: not step.event.throw or step.event.throw.id != throw,
            here.store.lately(here.entry.head),
        )
    )
    step = here.store.step(found(later[-1].parent if later else here.entry.head, "There is no such throw."))
    event = step.event.model_copy(
        update={"throw": changed(found(step.event.throw, "There is no such throw."))}
    )
    return _taken(here, step.parent, [event, *(each.event for each in later[::-1])])


def _taken(here: Position, parent: int | None, events: Sequence[Event]) -> Step:
    """The last of the new steps."""
    store, game, adapter = here.store, here.game, adapter_of(type(here.state))
    state = here.state if parent == here.entry.head else state_after(store, game, parent)
    last = None if parent is None else store.step(parent)
    for event in events:
        event, effect, state = advance(game, state, last, event)
        last = store.add_step(last and last.id, event, effect, adapter.dump_json(state))
    assert last
    return last
