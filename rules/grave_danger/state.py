"""Everything that a game of Pigs in Grave Danger remembers."""

from dataclasses import dataclass, replace
from typing import Self

from ..hogs import Toss
from ..members import find, one_of, with_changed, without
from ..play import Moment, found, require
from .clock import Clock
from .pig import Pig, Status
from .roll import Roll


@dataclass(frozen=True)
class State:
    pigs: tuple[Pig, ...] = ()
    clocks: tuple[Clock, ...] = ()
    roll: Roll | None = None  # the latest, open or ended
    held: tuple[Toss, ...] = ()  # thrown before anyone declared
    owed: Roll | None = None  # one that the swineherd has yet to answer with a move
    pigging_out: bool = False
    narration_ends: float | None = None  # after an Ultra Pig
    scene: int = 1
    scene_title: str = ""
    show_odds: bool = True
    both_items: bool = False
    strict_wall: bool = False  # the house rule: a flat hog that touches the wall is re-rolled too

    def pig(self, id: int | None) -> Pig:
        return one_of(self.pigs, id)

    def pig_in_action(self, id: int) -> Pig:
        pig = self.pig(id)
        require(pig.status is Status.IN_ACTION, f"{pig.name} is {pig.status.replace('_', ' ')}.")
        return pig

    def name_of(self, id: int | None) -> str:
        return pig.name if (pig := find(self.pigs, id)) else ""

    def with_pig(self, changed: Pig) -> Self:
        return replace(self, pigs=with_changed(self.pigs, changed))

    @property
    def running(self) -> tuple[Clock, ...]:
        """The clocks that aren't waiting their turn in a chain."""
        full = {clock.id for clock in self.clocks if clock.is_full}
        return tuple(clock for clock in self.clocks if clock.after is None or clock.after in full)

    def find_clock(self, id: int | None) -> Clock | None:
        return find(self.clocks, id)

    def running_clock(self, id: int | None) -> Clock:
        return found(find(self.running, id), "There is no such clock.")

    def with_clock(self, changed: Clock, now: Moment | None = None) -> Self:
        """Given `now`, a move is announced, and so is a clock that it starts."""
        clocks = with_changed(self.clocks, changed)
        state, before = replace(self, clocks=clocks), {clock.id: clock.filled for clock in self.running}
        if now and before.get(changed.id, changed.filled) != changed.filled:
            changed.announce(now)
        for clock in state.running:
            if now and clock.id not in before:
                now.say(f"“{clock.public_name}” takes its place.")
        return state

    def without_clock(self, gone: Clock) -> Self:
        """What was chained to it moves up."""
        after = None if gone.is_full else gone.after
        others = without(self.clocks, gone.id)
        return replace(
            self, clocks=tuple(replace(c, after=after) if c.after == gone.id else c for c in others)
        )

    def without_full_clocks(self) -> Self:
        full = next((clock for clock in self.running if clock.is_full), None)
        return self.without_clock(full).without_full_clocks() if full else self
