"""A game as it stands. It never changes, so any thread may show it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, takewhile
from typing import Any, NamedTuple, Self

from ...core.errors import HogEyeError
from ...rules.games import GAMES
from ...rules.play import NOT_COUNTED, Game, News, Refused, Role, Verdict, Who
from .steps import Step, adapter_of, parsed, trial, whose_if_counted, would_count_anyway
from .store import Entry, Store
from .throws import ThrowRecord

_RECENT_STEPS = 30


class Played(NamedTuple):
    """A throw, and the last that the game said of it."""

    step: Step
    throw: ThrowRecord
    verdict: Verdict | None

    @property
    def label(self) -> str:
        if self.verdict:
            return self.verdict.label
        return NOT_COUNTED if self.step.effect.refused else "Waiting for an answer"


class Unsure(NamedTuple):
    """An unsure throw that the live screens offer a tap for."""

    step: Step
    whose: str  # whom it counts for, or would; empty if nobody yet
    is_played_on: bool  # Then why it wasn't counted no longer holds.


@dataclass(frozen=True, eq=False)
class Position:
    store: Store
    game_id: int
    game: Game[Any]
    entry: Entry
    state: Any
    recent: tuple[Step, ...]  # the newest first
    doubted: Step | None  # the throw whose question is to be answered
    seats: dict[int, str]  # the phone that plays each member

    @classmethod
    def load(cls, store: Store, game_id: int, kind: str) -> Self:
        if kind not in GAMES:
            raise HogEyeError(f"The saved game is of {kind}, which needs a newer HogEye")
        game, entry = GAMES[kind], store.last_entry(game_id)
        state, recent = (
            state_after(store, game, entry.head),
            tuple(islice(store.lately(entry.head), _RECENT_STEPS)),
        )
        last_throw = next((step for step in recent if step.event.throw and not step.is_set_aside), None)
        blocker = recent[0].blocker if recent else None
        doubted = (
            store.step(blocker) if blocker else last_throw if last_throw and last_throw.question else None
        )
        members = game.members(state)
        seats = {member: phone for member, phone in store.seats(game_id).items() if member in members}
        return cls(store, game_id, game, entry, state, recent, doubted, seats)

    @property
    def at(self) -> str:
        """Names this position, so that a request that was made in another can be told."""
        return f"{self.game_id}.{self.entry.id}"

    @property
    def is_held_up(self) -> bool:
        return bool(self.recent and self.recent[0].blocker)

    def records(self) -> Iterator[ThrowRecord]:
        """The game's throws from the newest back, for as long as they are wanted."""
        return (step.event.throw for step in self.store.lately(self.entry.head) if step.event.throw)

    def has_throw(self, throw: int) -> bool:
        """Not if it has been undone."""
        return throw in takewhile(lambda id: id >= throw, (record.id for record in self.records()))

    @cached_property
    def public_state(self) -> Any:
        return self.game.public(self.state)

    @cached_property
    def throws(self) -> list[Played]:
        return list(played(self.recent))

    @cached_property
    def throws_in_play(self) -> list[Played]:
        """Without those that were set aside."""
        return [each for each in self.throws if not each.step.is_set_aside]

    @cached_property
    def last_step(self) -> Step | None:
        """The newest that wasn't set aside."""
        return next((step for step in self.recent if not step.is_set_aside), None)

    @cached_property
    def unsure(self) -> Unsure | None:
        """The one that is asked about, or else the latest throw, until play has left it behind."""
        step = self.doubted if self.is_held_up else self.throws[0].step if self.throws else None
        if not (step and step.event.throw and step.event.throw.is_unsure):
            return None
        if self.is_held_up:
            return Unsure(step, "", False)
        later = list(takewhile(lambda each: each.id != step.id, self.recent))[::-1]
        is_played_on = any(each.plays_on(self.game) for each in later)
        if not step.is_set_aside:
            verdict = self.throws[0].verdict
            return None if is_played_on else Unsure(step, verdict.who if verdict else "", False)
        whose = whose_if_counted(self.game, state_after(self.store, self.game, step.id), step, later)
        return None if whose is None else Unsure(step, whose, is_played_on)

    @cached_property
    def news(self) -> list[News]:
        return [news for step in self.recent for news in step.effect.news[::-1]]

    def who(self, role: Role, phone: str | None) -> Who:
        return Who(role, next((member for member, seated in self.seats.items() if seated == phone), None))

    def has_the_pigs(self, who: Who) -> bool:
        """Whether they may enter a throw."""
        if who.role is Role.PLAYER:
            return who.member is not None and who.member == self.game.roller(self.state)
        return who.role is not Role.OVERLAY

    def may_correct(self, who: Who, throw: int) -> bool:
        """A player may correct only the throw in doubt or the latest, and only if it is theirs."""
        if who.role is not Role.PLAYER:
            return self.has_the_pigs(who)
        if self.throws and self.throws[0].throw.id == throw and self.throws[0].step.is_set_aside:
            is_live = self.throws[0].step in (self.recent[0], self.unsure and self.unsure.step)
            return is_live and self.has_the_pigs(who)
        doubted, latest = self.doubted and self.doubted.event.throw, next(iter(self.throws_in_play), None)
        if latest and latest.throw.id == throw and latest.verdict and latest.verdict.who:
            return latest.verdict.who == self.game.members(self.state).get(who.member or 0)
        return self.has_the_pigs(who) and throw in (doubted and doubted.id, latest and latest.throw.id)

    def can_count_anyway(self, refused: ThrowRecord) -> bool:
        """Whether that would make a difference to the throw that has just been refused."""
        return not refused.is_void and would_count_anyway(self.game, self.state, refused.corrected())

    def may(self, who: Who, name: str, fields: dict[str, Any]) -> bool:
        """Whether the action would be taken."""
        try:
            action = parsed(self.game, name, fields)
            if not action.allows(self.state, who):
                return False
            if not (self.is_held_up and action.follows_throws):
                action.apply(self.state, trial())
        except Refused:
            return False
        return True


def state_after(store: Store, game: Game[Any], step: int | None) -> Any:
    return game.start if step is None else adapter_of(type(game.start)).validate_json(store.state_after(step))


def played(steps: Iterable[Step]) -> Iterator[Played]:
    """Both run from the newest back."""
    verdicts: dict[int, Verdict] = {}
    for step in steps:
        for verdict in step.effect.verdicts[::-1]:
            verdicts.setdefault(verdict.throw, verdict)
        if throw := step.event.throw:
            yield Played(step, throw, verdicts.get(throw.id))
