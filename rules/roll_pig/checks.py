"""A check: as many d4 as the stat, keeping the highest, and stopping at a 4."""

from dataclasses import dataclass, replace

from ..hogs import Toss
from ..play import NOT_COUNTED, Action, Moment, Verdict, counted, found, require, within
from ..points import fair
from .score import Outcome, score
from .sheets import MOST_IN_STAT, Hurt, still_pig
from .state import Check, Scene, Stat, State

FINALE_FAILURES = 3


def take_throw(state: State, toss: Toss, now: Moment) -> State:
    d4 = fair(toss, score).total
    state = replace(ended(state, now) if toss.next_players else state, landing=toss.landing)
    if check := state.open_check:
        return _with_die(state, check, d4, now, toss.id)
    now.verdicts.append(Verdict(toss.id, d4, "Waiting for a check", "held"))
    return replace(state, held=(*state.held, (toss.id, d4))[-MOST_IN_STAT:])


def started(state: State, check: Check, now: Moment) -> State:
    """It claims the throws that were held, as many as it needs."""
    held, state = (
        state.held,
        replace(state, check=check, held=(), landing=state.landing if state.held else None),
    )
    for throw, d4 in held:
        if still_open := state.open_check:
            state = _with_die(state, still_open, d4, now, throw)
        else:
            now.verdicts.append(Verdict(throw, d4, NOT_COUNTED, "held"))
    return state


def ended(state: State, now: Moment) -> State:
    """With the open check's result applied. One with no die yet is dropped."""
    if not (check := state.open_check):
        return state
    if not check.outcome:
        return replace(state, check=None)
    state, pig = replace(state, check=replace(check, ended=True)), state.pig(check.pig)
    failed = check.outcome is not Outcome.SUCCESS
    now.say(
        f"{pig.name} tries {check.stat.capitalize()}: {check.outcome.label}.",
        None if now.verdicts else check.outcome.tone,
    )
    if failed and check.risky and pig.points:
        state = Hurt(pig.id).apply(state, now)
    if state.episode.scene is not Scene.FINALE:
        return state
    if not failed:
        now.say(f"{pig.name} stops the nemesis!", "victory")
        return state.with_episode(scene=Scene.CREDITS, hero=pig.id)
    state = state.with_episode(failures=state.episode.failures + 1)
    has_lost = state.episode.failures >= FINALE_FAILURES or not any(pig.points for pig in state.pigs)
    return nemesis_wins(state, now) if has_lost else state


def nemesis_wins(state: State, now: Moment) -> State:
    now.say("The nemesis wins. To be continued…", "clock_full")
    return state.with_episode(scene=Scene.CREDITS)


def _with_die(state: State, check: Check, d4: int, now: Moment, throw: int | None = None) -> State:
    check = replace(check, dice=(*check.dice, d4))
    is_last, best = d4 == 4 or len(check.dice) == check.size, Outcome.of(max(check.dice))
    if throw is not None:
        label, tone = (
            (best.label, best.tone) if is_last else (f"Die {len(check.dice)} of {check.size}", "held")
        )
        now.verdicts.append(Verdict(throw, d4, label, tone, state.pig(check.pig).name))
    state = replace(state, check=check)
    return ended(state, now) if is_last else state


@dataclass(frozen=True)
class PigAction(Action[State]):
    at_table = follows_throws = True
    pig: int

    def actor(self, state: State) -> int:
        return self.pig

    def own_check(self, state: State) -> Check:
        check = found(state.open_check, "No check is open.")
        require(check.pig == self.pig, f"It is {state.pig(check.pig).name}'s check.")
        return check


@dataclass(frozen=True)
class Declare(PigAction):
    """Start a check. That ends the last one, at its best die so far."""

    stat: Stat
    risky: bool = False

    def apply(self, state: State, now: Moment) -> State:
        require(state.episode.scene is not Scene.FINALE, "In the finale, chance picks the pig and the stat.")
        state = ended(state, now)
        return started(
            state, Check(self.pig, self.stat, still_pig(state, self.pig).rating(self.stat), self.risky), now
        )


@dataclass(frozen=True)
class Risk(PigAction):
    """Whether failing the open check costs a Pig Point."""

    risky: bool

    def apply(self, state: State, now: Moment) -> State:
        return replace(state, check=replace(self.own_check(state), risky=self.risky))


@dataclass(frozen=True)
class TypeDice(PigAction):
    """One or more real d4."""

    dice: tuple[int, ...]

    def apply(self, state: State, now: Moment) -> State:
        check = self.own_check(state)
        left = check.size - len(check.dice)
        require(1 <= len(self.dice) <= left, f"This check has {counted(left, 'd4')} left.")
        for d4 in [within(d4, 1, 4, "A d4") for d4 in self.dice]:
            state = _with_die(state, state.open_check, d4, now) if state.open_check else state
        return replace(state, landing=None)


@dataclass(frozen=True)
class RollDice(PigAction):
    """HogEye rolls the rest of the check's d4."""

    def apply(self, state: State, now: Moment) -> State:
        check = self.own_check(state)
        return TypeDice(self.pig, tuple(now.roll(4) for _ in range(check.size - len(check.dice)))).apply(
            state, now
        )


ACTIONS = (Declare, Risk, TypeDice, RollDice)
