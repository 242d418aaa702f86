"""The course of a roll: taking throws, ending with its effects, and reopening without them."""

from contextlib import suppress
from dataclasses import replace

from ..hogs import Toss
from ..play import NOT_COUNTED, Moment, Refused, Verdict, require
from .pig import Status
from .roll import Purpose, Roll
from .score import Outcome
from .state import State

SUCCESS_STEPS, NARRATION_SECONDS = 2, 300
_SUCCESSES = (Outcome.SUCCESS, Outcome.SUPER_PIG)
_SETBACKS = (Outcome.PARTIAL, Outcome.FAILURE, Outcome.PIGTASTROPHE)
_RARE = (Outcome.SUPER_PIG, Outcome.ULTRA_PIG)
_STATUS_AFTER = {Outcome.PIGTASTROPHE: Status.OUT_OF_ACTION, Outcome.ULTRA_PIG: Status.RETIRED}
_MOST_HELD = 8


def take_throw(state: State, toss: Toss, now: Moment) -> State:
    roll, both = state.roll, len(toss.thrown) == 2
    is_open = roll is not None and not roll.ended
    if not state.pigs and not (roll and is_open and roll.purpose is Purpose.FORTUNE) and (both or not roll):
        return go_on(state, Roll(Purpose.QUICK, strict_wall=state.strict_wall).after(toss), now)
    if toss.next_players:
        state, is_open = end_open_roll(state, now), False
    elif roll and toss.anyway and not is_open:
        state, roll = reopened(state)
        is_open = True
    if roll and is_open:
        return go_on(replace(state, held=()), roll.after(toss), now)
    require(both or state.held, _why_not(roll))
    require(both or len(state.held) < _MOST_HELD, "Say whose roll this is first.")
    now.verdicts.append(Verdict(toss.id, None, "Waiting for a declaration", "held"))
    return replace(state, held=(toss,) if both else (*state.held, toss))


def start_roll(state: State, roll: Roll, now: Moment) -> State:
    """It claims the throws that were held, as far as they are allowed."""
    roll = replace(roll, strict_wall=state.strict_wall)
    held, state = state.held, replace(state, roll=roll, held=(), pigging_out=False, narration_ends=None)
    for toss in held:
        with suppress(Refused):
            if state.roll and not state.roll.ended:
                state = go_on(state, state.roll.after(toss), now)
                continue
        now.verdicts.append(Verdict(toss.id, None, NOT_COUNTED, "held"))
    return state


def go_on(state: State, roll: Roll, now: Moment) -> State:
    """With the roll as it now stands, ended if nothing more can be thrown."""
    state = replace(state, roll=roll)
    if roll.landing:
        label = roll.outcome.label if roll.outcome else "Throw again" if roll.loose else "Fortune"
        who, tone = state.name_of(roll.pig), roll.outcome or "held"
        now.verdicts.append(Verdict(roll.throw, roll.total, label, tone, who, roll.outcome in _RARE))
    return end_open_roll(state, now) if roll.is_final else state


def end_open_roll(state: State, now: Moment) -> State:
    """Its effects apply now. One that was never thrown is dropped."""
    roll = state.roll
    if not roll or roll.ended:
        return state
    if not roll.landing or (roll.loose and roll.purpose is Purpose.QUICK):
        return replace(state, roll=None)
    require(not roll.loose, "A hog still has to be thrown again, unless the swineherd lets it stand.")
    state, outcome = replace(state, roll=(roll := replace(roll, ended=True))), roll.outcome
    if roll.purpose is Purpose.FORTUNE:
        now.say(f"Fortune favours the hog by {roll.total}.")
    if roll.purpose is not Purpose.ACTION or not outcome:
        return state
    pig = state.pig(roll.pig)
    now.say(f"{pig.name} rolls {roll.total} for {roll.attribute}: {outcome.label}.")
    if outcome in _SUCCESSES:
        state = move_named_clock(state, roll, SUCCESS_STEPS, now)
    if outcome in _SETBACKS:
        state = replace(state, owed=roll)
    if outcome is Outcome.PIGTASTROPHE:
        now.say(f"{pig.name} is out of action until the next scene.")
    if outcome is Outcome.ULTRA_PIG:
        now.say(f"{pig.name} has the story for five minutes, and then leaves it for good.")
        state = replace(state, narration_ends=now.time + NARRATION_SECONDS)
    return state.with_pig(replace(pig, status=_STATUS_AFTER.get(outcome, pig.status)))


def move_named_clock(state: State, roll: Roll, steps: int, now: Moment) -> State:
    clock = state.find_clock(roll.clock)
    if not clock:
        return state
    moved = clock.moved(-steps if roll.reduces else steps)
    if roll == state.roll:
        state = replace(state, roll=replace(roll, clock_moved=moved.filled - clock.filled))
    return state.with_clock(moved, now)


def reopened(state: State) -> tuple[State, Roll]:
    """The latest roll, with what it did taken back. The swineherd's other moves stand."""
    roll = state.roll
    if not roll:
        raise Refused("No roll has been declared.")
    if not roll.ended:
        return state, roll
    if clock := state.find_clock(roll.clock):
        state = state.with_clock(clock.moved(-roll.clock_moved))
    if roll.purpose is Purpose.ACTION and roll.outcome in _STATUS_AFTER:
        state = replace(
            state.with_pig(replace(state.pig(roll.pig), status=Status.IN_ACTION)), narration_ends=None
        )
    owed, roll = None if state.owed == roll else state.owed, replace(roll, ended=False, clock_moved=0)
    return replace(state, roll=roll, owed=owed), roll


def _why_not(roll: Roll | None) -> str:
    if roll and roll.outcome is Outcome.PIGTASTROPHE:
        return "A Pigtastrophe has no re-roll. Throw both hogs for the next roll."
    return ("That roll is over. " if roll else "") + "Throw both hogs for a new roll."
