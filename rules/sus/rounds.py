"""Actions in a round: the Pattern, allocating, dice, and The Pig's strikes."""

from dataclasses import dataclass, replace

from ..play import Action, Moment, counted, found, require, within
from .countdown import moved_on, struck, with_die, with_turn
from .grit import Body, Dice
from .pools import Pool
from .state import ACTION_DICE, SLOW_BEAT, Deed, Reach, State, Turn, Vessel

_PIGLET_DICE, _PIGLET_DICE_EACH, _PIGLET_DIE = 4, 2, 8


def chance_to_act_by(vessel: Vessel, rush: int, beat: int) -> float:
    """Of acting before The Pig does on that Beat, with so many dice in Rush."""
    return float(vessel.pool(Deed.RUSH, rush).chance_of_at_least(beat) if rush else beat <= SLOW_BEAT)


@dataclass(frozen=True)
class Announce(Action[State]):
    """Start a round with the Pattern of that index. The first also rolls The Piglet's Grit."""

    at_table = follows_throws = True
    pattern: int = 0

    def apply(self, state: State, now: Moment) -> State:
        require(state.vessels, "Make a vessel first.")
        require(not state.is_over, "The fight is over.")
        require(not state.is_planning and not state.turn, "This round isn't over.")
        require(0 <= self.pattern < len(state.patterns), "There is no such Pattern.")
        pattern, dice = state.patterns[self.pattern], _PIGLET_DICE + _PIGLET_DICE_EACH * len(state.vessels)
        pig = state.pig or Body(tuple(sorted(now.roll(_PIGLET_DIE) for _ in range(dice))))
        strikes = ", ".join(f"{strike.name} on {strike.beat}" for strike in pattern.strikes)
        now.say(f"Round {state.round + 1}. The {pattern.name} Pattern: {strikes}.", "scene")
        state = replace(state, vessels=tuple(replace(vessel, plan=()) for vessel in state.vessels), pig=pig)
        return replace(
            state, round=state.round + 1, pattern=pattern, turns=(), landing=None, shown=None, held=None
        )


@dataclass(frozen=True)
class _VesselAction(Action[State]):
    at_table = follows_throws = True
    vessel: int

    def actor(self, state: State) -> int:
        return self.vessel

    def own_turn(self, state: State) -> tuple[Turn, Pool]:
        turn = found(state.turn, "No die is wanted just now.")
        whose = "The Pig" if turn.vessel is None else state.vessel(turn.vessel).name
        require(turn.vessel == self.vessel, f"It is {whose}'s turn.")
        return turn, found(state.wanted(turn), "No die is wanted just now.")


@dataclass(frozen=True)
class Allocate(_VesselAction):
    """Spend the five Action Dice. The plan can change until the last vessel has one."""

    rush: int = 0
    move: int = 0
    attack: int = 0
    defend: int = 0
    cast: int = 0
    rest: int = 0

    def apply(self, state: State, now: Moment) -> State:
        vessel = state.vessel(self.vessel)
        require(state.is_planning, "Dice are allocated once a Pattern is announced, and before the Rushes.")
        require(not vessel.body.is_dying, f"{vessel.name} is Dying.")
        plan = tuple(within(getattr(self, deed), 0, ACTION_DICE, f"The dice in {deed}") for deed in Deed)
        require(sum(plan) == ACTION_DICE, f"Allocate exactly {ACTION_DICE} dice, not {sum(plan)}.")
        return moved_on(state.with_vessel(replace(vessel, plan=plan)), now)


@dataclass(frozen=True)
class TypeDie(_VesselAction):
    """With real dice: the highest of the pool, after any re-rolls; or the next damage die."""

    value: int

    def apply(self, state: State, now: Moment) -> State:
        turn, pool = self.own_turn(state)
        value = within(self.value, 1, pool.sides, f"A d{pool.sides}")
        return moved_on(with_die(replace(state, landing=None), turn, value, now), now)


@dataclass(frozen=True)
class RollDice(_VesselAction):
    """HogEye rolls what is wanted next."""

    def apply(self, state: State, now: Moment) -> State:
        return TypeDie(self.vessel, self.own_turn(state)[1].rolled(now)).apply(state, now)


@dataclass(frozen=True)
class PigStrikes(Action[State]):
    """The Pig takes its turn. A strike at one needs a `target`. Damage that isn't typed is rolled."""

    at_table = follows_throws = True
    target: int | None = None
    damage: Dice = ()

    def apply(self, state: State, now: Moment) -> State:
        turn = found(state.turn, "It isn't The Pig's turn.")
        strike, weapon = found(turn.strike, "It isn't The Pig's turn."), state.pig_weapon
        targets = [
            vessel for vessel in state.standing if strike.reach is Reach.EVERYONE or vessel.id == self.target
        ]
        require(targets or strike.reach is Reach.NOBODY, "Name a target who isn't Dying.")
        require(
            len(self.damage) in (0, weapon.count),
            f"The Pig's damage is {counted(weapon.count, 'die', 'dice')}.",
        )
        typed = tuple(within(die, 1, weapon.sides, f"A d{weapon.sides}") for die in self.damage)
        now.say(f"Beat {strike.beat}: The Pig's {strike.name}.")
        state = with_turn(state, replace(turn, done=True))
        for vessel in targets:
            damage = typed or tuple(now.roll(weapon.sides) for _ in range(weapon.count))
            state = state.with_vessel(
                replace(vessel, body=struck(vessel.name, vessel.body, damage, False, now))
            )
        if state.is_over:
            now.say("Every vessel is Dying. The Pig wins.", "pigtastrophe")
        return moved_on(state, now)


@dataclass(frozen=True)
class SkipTurn(Action[State]):
    """The present turn comes to nothing: a strike that was dodged, or a deed that is given up."""

    at_table = follows_throws = True

    def apply(self, state: State, now: Moment) -> State:
        return moved_on(with_turn(state, replace(found(state.turn, "It is nobody's turn."), done=True)), now)


ACTIONS = (Announce, Allocate, TypeDie, RollDice, PigStrikes, SkipTurn)
