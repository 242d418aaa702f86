"""The swineherd's actions: clocks, moves, scenes and the table's options."""

from dataclasses import dataclass, replace
from enum import StrEnum

from ..play import Action, Moment, found, require, tidy, within
from .clock import SIZES, Clock, Kind
from .course import end_open_roll, go_on, move_named_clock
from .pig import Status
from .score import Outcome
from .state import State

_MOST_CLOCKS = 12


@dataclass(frozen=True)
class AddClock(Action[State]):
    """Start a clock, or chain it `after` another."""

    name: str
    kind: Kind = Kind.OBSTACLE
    size: int = 6
    filled: int = 0
    after: int | None = None

    def apply(self, state: State, now: Moment) -> State:
        require(len(state.clocks) < _MOST_CLOCKS, f"There is room for {_MOST_CLOCKS} clocks.")
        require(self.after is None or state.find_clock(self.after), "There is no such clock to follow.")
        clock = _checked(Clock(now.id, self.name, self.kind, self.size, self.filled, self.after))
        require(not clock.is_full, "A clock can't start full.")
        state = replace(state, clocks=(*state.clocks, clock))
        if clock in state.running:
            now.say(f"A new clock: “{clock.public_name}”, at {clock.filled} of {clock.size}.", "tick")
        return state


@dataclass(frozen=True)
class EditClock(Action[State]):
    """Giving a mystery another kind reveals its name."""

    clock: int
    name: str
    kind: Kind
    size: int

    def apply(self, state: State, now: Moment) -> State:
        old = found(state.find_clock(self.clock), "There is no such clock.")
        clock = replace(
            old, name=self.name, kind=self.kind, size=self.size, filled=min(old.filled, self.size)
        )
        return state.with_clock(_checked(clock), now)


@dataclass(frozen=True)
class MoveClock(Action[State]):
    """Fill a clock by so many segments, or with a negative number reduce it."""

    clock: int
    steps: int

    def apply(self, state: State, now: Moment) -> State:
        clock = state.running_clock(self.clock)
        require(clock.moved(self.steps) != clock, "That clock can go no further.")
        return state.with_clock(clock.moved(self.steps), now)


@dataclass(frozen=True)
class RemoveClock(Action[State]):
    """For one that no longer matters."""

    clock: int

    def apply(self, state: State, now: Moment) -> State:
        return state.without_clock(found(state.find_clock(self.clock), "There is no such clock."))


class Move(StrEnum):
    LESS_EFFECTIVE = "less_effective"
    NEW_THREAT = "new_threat"
    LOSE_SOMETHING = "lose_something"
    THREAT_ADVANCES = "threat_advances"
    COMPLICATION = "complication"
    LOSE_SOMETHING_CRITICAL = "lose_something_critical"
    MAJOR_SETBACK = "major_setback"
    THREAT_SURGES = "threat_surges"
    SUDDEN_THREAT = "sudden_threat"
    GRAVE_COMPLICATION = "grave_complication"


PARTIAL_MOVES, FAILURE_MOVES = tuple(Move)[:5], tuple(Move)[5:]
MOVE_WORDS = {
    Move.LESS_EFFECTIVE: "It only half works",
    Move.NEW_THREAT: "A new threat",
    Move.LOSE_SOMETHING: "The pigs lose something",
    Move.THREAT_ADVANCES: "A threat draws nearer",
    Move.COMPLICATION: "A complication",
    Move.LOSE_SOMETHING_CRITICAL: "The pigs lose something critical",
    Move.MAJOR_SETBACK: "A major setback",
    Move.THREAT_SURGES: "A threat closes in",
    Move.SUDDEN_THREAT: "A threat out of nowhere",
    Move.GRAVE_COMPLICATION: "A grave complication",
}
ADVANCES = {Move.THREAT_ADVANCES: 1, Move.THREAT_SURGES: 3}
STARTS_AT = {Move.NEW_THREAT: 0, Move.SUDDEN_THREAT: 2}


def moves_offered(state: State) -> tuple[Move, ...]:
    if state.pigging_out:
        return tuple(Move)
    return (PARTIAL_MOVES if state.owed.outcome is Outcome.PARTIAL else FAILURE_MOVES) if state.owed else ()


@dataclass(frozen=True)
class MakeMove(Action[State]):
    """Answer a roll, or pigs that are pigging out. A move may need a `clock`, or a new threat's `name`."""

    move: Move
    clock: int | None = None
    name: str = ""
    size: int = 6
    mystery: bool = False

    def apply(self, state: State, now: Moment) -> State:
        require(self.move in moves_offered(state), "That move isn't on offer.")
        roll, state = state.owed, replace(state, owed=None, pigging_out=False)
        now.say(f"{MOVE_WORDS[self.move]}.")
        if self.move is Move.LESS_EFFECTIVE:
            require(roll and roll.outcome is Outcome.PARTIAL, "That move is for a partial success.")
            return move_named_clock(state, roll, 1, now) if roll else state
        if self.move in ADVANCES:
            require(state.running_clock(self.clock).kind is not Kind.OBSTACLE, "That clock is no threat.")
            return MoveClock(self.clock or 0, ADVANCES[self.move]).apply(state, now)
        if self.move in STARTS_AT:
            kind = Kind.MYSTERY if self.mystery else Kind.THREAT
            return AddClock(self.name, kind, self.size, STARTS_AT[self.move]).apply(state, now)
        return state


@dataclass(frozen=True)
class NoMove(Action[State]):
    """Let the pigs off."""

    def apply(self, state: State, now: Moment) -> State:
        require(moves_offered(state), "No move is owed.")
        return replace(state, owed=None, pigging_out=False)


@dataclass(frozen=True)
class PigOut(Action[State]):
    """The pigs dawdle, or worse, wait and see. Every move is on offer."""

    waiting: bool = False

    def apply(self, state: State, now: Moment) -> State:
        now.say(
            "The pigs wait and see. This will not end well." if self.waiting else "The pigs are pigging out.",
            "oink",
        )
        return replace(state, pigging_out=True)


@dataclass(frozen=True)
class NextScene(Action[State]):
    """Pigs that were out of action are back."""

    follows_throws = True
    title: str = ""

    def apply(self, state: State, now: Moment) -> State:
        title = tidy(self.title, "The scene's title", optional=True)
        state = end_open_roll(state, now).without_full_clocks()
        now.say(f"Scene {state.scene + 1}" + (f": {title}" if title else " begins."), "scene")
        for pig in state.pigs:
            if pig.status is Status.OUT_OF_ACTION:
                state = state.with_pig(replace(pig, status=Status.IN_ACTION))
        return replace(
            state, scene=state.scene + 1, scene_title=title, roll=None, held=(), narration_ends=None
        )


@dataclass(frozen=True)
class ShowOdds(Action[State]):
    """On every screen."""

    at_table = True
    shown: bool

    def apply(self, state: State, now: Moment) -> State:
        return replace(state, show_odds=self.shown)


@dataclass(frozen=True)
class AllowBothItems(Action[State]):
    """Whether the held and the worn item may count in one roll."""

    allowed: bool

    def apply(self, state: State, now: Moment) -> State:
        return replace(state, both_items=self.allowed)


@dataclass(frozen=True)
class StrictWall(Action[State]):
    """The house rule: whether a flat hog that touches the wall is re-rolled, from the open roll on."""

    on: bool

    def apply(self, state: State, now: Moment) -> State:
        state, before = replace(state, strict_wall=self.on), state.roll
        rule, first = (
            "is re-rolled" if self.on else "counts",
            "this" if before and not before.ended else "the next",
        )
        now.say(f"From {first} roll on, a flat hog that touches the wall {rule}.")
        if not before or before.ended:
            return state
        roll = replace(before, strict_wall=self.on)
        return replace(state, roll=roll) if roll.loose == before.loose else go_on(state, roll, now)


def _checked(clock: Clock) -> Clock:
    require(clock.size in SIZES, "A clock has 4, 6 or 8 segments.")
    within(clock.filled, 0, clock.size, "The filled segments")
    return replace(clock, name=tidy(clock.name, "The clock's name", 60))


ACTIONS = (
    AddClock,
    EditClock,
    MoveClock,
    RemoveClock,
    MakeMove,
    NoMove,
    PigOut,
    NextScene,
    ShowOdds,
    AllowBothItems,
    StrictWall,
)
