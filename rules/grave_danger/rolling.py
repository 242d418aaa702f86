"""Actions that declare, change and end a roll."""

from dataclasses import dataclass, replace

from ..hogs import RESTING_POSES, Hog, Landing, Pose
from ..play import Action, Moment, found, require
from .course import end_open_roll, go_on, reopened, start_roll
from .pig import Attribute, Item, Pig, Slot
from .roll import Purpose, Roll
from .score import Outcome
from .state import State


class _Rolling(Action[State]):
    at_table = follows_throws = True

    def actor(self, state: State) -> int | None:
        return state.roll and state.roll.pig


@dataclass(frozen=True)
class Declare(_Rolling):
    """Start a pig's roll. That ends the last one."""

    pig: int
    attribute: Attribute
    items: tuple[Slot, ...] = ()
    helper: int | None = None
    clock: int | None = None
    reduces: bool = False

    def actor(self, state: State) -> int:
        return self.pig

    def apply(self, state: State, now: Moment) -> State:
        state = end_open_roll(state, now).without_full_clocks()
        pig = state.pig_in_action(self.pig)
        roll = Roll(
            Purpose.ACTION,
            pig.id,
            self.attribute,
            pig.rating(self.attribute),
            _in_use(state, pig, self.items),
        )
        roll = _helped(state, _aimed(state, roll, self.clock, self.reduces), self.helper)
        return start_roll(state, roll, now)


@dataclass(frozen=True)
class Fortune(Action[State]):
    """Fortune Favours the Hog: one throw, for its total."""

    at_table = follows_throws = True

    def apply(self, state: State, now: Moment) -> State:
        return start_roll(end_open_roll(state, now).without_full_clocks(), Roll(Purpose.FORTUNE), now)


class _Change(_Rolling):
    """It reopens a roll that has ended."""

    def changed(self, state: State, roll: Roll) -> Roll:
        raise NotImplementedError

    def apply(self, state: State, now: Moment) -> State:
        state, roll = reopened(state)
        require(roll.purpose is Purpose.ACTION, "This is no pig's roll.")
        roll = self.changed(state, roll)
        require(roll.rerolls_left >= 0, "More re-rolls have been spent than that would allow.")
        return go_on(state, roll, now)


@dataclass(frozen=True)
class UseAttribute(_Change):
    """Change the roll's attribute."""

    attribute: Attribute

    def changed(self, state: State, roll: Roll) -> Roll:
        return replace(roll, attribute=self.attribute, rating=state.pig(roll.pig).rating(self.attribute))


@dataclass(frozen=True)
class UseItem(_Change):
    """Take up, or put away, the held or the worn item."""

    slot: Slot
    used: bool = True

    def changed(self, state: State, roll: Roll) -> Roll:
        others = tuple(item for item in roll.items if item.slot is not self.slot)
        if not self.used:
            return replace(roll, items=others)
        taken = _in_use(state, state.pig(roll.pig), (self.slot,))
        return replace(roll, items=others + taken if state.both_items else taken)


@dataclass(frozen=True)
class UseClock(_Change):
    """Name the clock that success moves, or none."""

    clock: int | None = None
    reduces: bool = False

    def changed(self, state: State, roll: Roll) -> Roll:
        return _aimed(state, roll, self.clock, self.reduces)


@dataclass(frozen=True)
class Help(_Change):
    """Another pig helps, for one more re-roll; or stops helping."""

    pig: int
    helps: bool = True

    def actor(self, state: State) -> int:
        return self.pig

    def changed(self, state: State, roll: Roll) -> Roll:
        require(self.helps or roll.helper == self.pig, "That pig isn't helping.")
        require(not self.helps or roll.helper is None, "Help adds one re-roll, however many pigs help.")
        return _helped(state, roll, self.pig if self.helps else None)


@dataclass(frozen=True)
class Keep(_Rolling):
    """End the roll as it lies."""

    def apply(self, state: State, now: Moment) -> State:
        roll = state.roll
        is_open = roll and roll.landing and not roll.ended and roll.purpose is not Purpose.QUICK
        require(is_open, "There is no roll to keep.")
        return end_open_roll(state, now)


@dataclass(frozen=True)
class LetStand(Action[State]):
    """Count a hog that would be thrown again. One that is propped needs a pose."""

    rules_on_throw = True
    hog: int
    pose: Pose | None = None

    def apply(self, state: State, now: Moment) -> State:
        roll = found(state.roll, "No roll has been declared.")
        require(self.hog in roll.loose, "That hog stands already.")
        landing = found(roll.landing, "Nothing has been thrown.")
        pose = self.pose or landing.hogs[self.hog].pose
        require(pose in RESTING_POSES, "Name the pose that the propped hog counts as.")
        first, second = (Hog(pose) if index == self.hog else hog for index, hog in enumerate(landing.hogs))
        return go_on(state, replace(roll, landing=Landing((first, second), landing.contact)), now)


@dataclass(frozen=True)
class Overrule(Action[State]):
    """Give the latest roll this outcome, whatever was thrown."""

    outcome: Outcome

    def apply(self, state: State, now: Moment) -> State:
        state, roll = reopened(state)
        require(roll.landing and roll.purpose is not Purpose.FORTUNE, "There is no outcome to overrule.")
        return go_on(state, replace(roll, ruled=self.outcome), now)


@dataclass(frozen=True)
class CallOff(Action[State]):
    """Drop the open roll, with no effect: the action was impossible."""

    def apply(self, state: State, now: Moment) -> State:
        require(
            state.roll and not state.roll.ended and state.roll.purpose is not Purpose.QUICK,
            "No roll is open.",
        )
        now.say("The roll is called off.")
        return replace(state, roll=None)


def _in_use(state: State, pig: Pig, slots: tuple[Slot, ...]) -> tuple[Item, ...]:
    require(Slot.CARRIED not in slots, "An item in the backpack gives no bonus.")
    require(len(set(slots)) <= 1 + state.both_items, "Only one item counts for a roll.")
    return tuple(found(pig.item_in(slot), f"{pig.name} has no {slot} item.") for slot in dict.fromkeys(slots))


def _aimed(state: State, roll: Roll, clock: int | None, reduces: bool) -> Roll:
    require(clock is None or not state.running_clock(clock).is_full, "That clock is full: it has happened.")
    return replace(roll, clock=clock, reduces=reduces and clock is not None)


def _helped(state: State, roll: Roll, helper: int | None) -> Roll:
    require(helper is None or state.pig_in_action(helper).id != roll.pig, "A pig can't help itself.")
    return replace(roll, helper=helper)


ACTIONS = (Declare, Fortune, UseAttribute, UseItem, UseClock, Help, Keep, LetStand, Overrule, CallOff)
