"""A round's course: the Rushes, and then each Beat from 20 down to 0."""

from dataclasses import replace

from ..hogs import Landing, Toss
from ..play import Moment, Verdict, counted, require
from ..points import fair
from .grit import Body, Dice
from .pools import band_of
from .state import SLOW_BEAT, Deed, Shown, State, Turn


def take_throw(state: State, toss: Toss, now: Moment) -> State:
    fair(toss, band_of)
    require(not state.is_over, "The fight is over.")
    now.verdicts.append(Verdict(toss.id, None, "Waiting for a roll", "held"))
    return moved_on(replace(state, held=(toss.id, toss.landing), landing=toss.landing), now)


def moved_on(state: State, now: Moment) -> State:
    """As far as it goes with no more dice, and no word from the Guide."""
    standing = {vessel.id for vessel in state.standing}
    if state.is_planning and all(vessel.plan for vessel in state.standing):
        rushers = (vessel for vessel in state.standing if vessel.pool(Deed.RUSH).count)
        state = replace(state, turns=tuple(Turn(None, vessel.id, Deed.RUSH) for vessel in rushers))
        state = state if state.turns else _laid_out(state)
    while (turn := state.turn) and turn.vessel is not None and turn.vessel not in standing:
        state = with_turn(state, replace(turn, done=True))
    if state.turns and all(turn.beat is None and turn.done for turn in state.turns):
        return moved_on(_laid_out(state), now)
    if state.held and state.turn and state.turn.deed:
        return _claimed(replace(state, held=None), state.turn, *state.held, now)
    return state


def with_turn(state: State, changed: Turn) -> State:
    """In place of the present one."""
    return replace(state, turns=tuple(changed if turn is state.turn else turn for turn in state.turns))


def with_die(state: State, turn: Turn, value: int, now: Moment) -> State:
    """The turn's kept die, or its next damage die."""
    vessel, what = state.vessel(turn.vessel), str(turn.deed).capitalize() if turn.result is None else "Damage"
    state = replace(state, shown=Shown(vessel.name, what, value))
    if turn.result is None:
        is_critical = turn.deed is Deed.ATTACK and value > state.defense
        news = f"rushes to Beat {value}" if turn.deed is Deed.RUSH else f"rolls {value} to {turn.deed}"
        now.say(f"{vessel.name} {news}{': a critical!' if is_critical else '.'}")
        return with_turn(state, replace(turn, result=value, done=turn.deed is not Deed.ATTACK))
    damage = (*turn.damage, value)
    state = with_turn(
        state, replace(turn, damage=damage, done=(is_last := len(damage) >= vessel.weapon.count))
    )
    if not is_last or not state.pig:
        return state
    state = replace(state, pig=struck("The Pig", state.pig, damage, turn.result > state.defense, now))
    if state.is_over:
        now.say("The Pig is eliminated!", "victory")
    return state


def struck(name: str, body: Body, damage: Dice, critical: bool, now: Moment) -> Body:
    after = body.hit(damage, critical)
    lost, dice = len(body.grit) - len(after.grit), ", ".join(map(str, damage))
    effect = (
        f"loses {counted(lost, 'Grit Die', 'Grit Dice')}" if lost else "loses nothing, and keeps it as Threat"
    )
    now.say(f"Damage {dice}: {name} {effect}{', and is Dying' * after.is_dying}.", "oink" if lost else None)
    return after


def _claimed(state: State, turn: Turn, throw: int, landing: Landing, now: Moment) -> State:
    pool, band = state.wanted(turn), band_of(landing.standing())  # It was found fair when it was thrown.
    assert pool and band
    state = with_die(replace(state, landing=landing), turn, pool.thrown(band, now), now)
    shown = state.shown
    assert shown
    tone = (
        "success"
        if shown.value > 0.75 * pool.sides
        else "partial"
        if shown.value > pool.sides / 4
        else "failure"
    )
    now.verdicts.append(Verdict(throw, shown.value, shown.what, tone, shown.who))
    return moved_on(state, now)


def _laid_out(state: State) -> State:
    """The sort is stable, so players win ties."""
    beats = {turn.vessel: turn.result for turn in state.turns}
    turns = [
        Turn(beats.get(vessel.id) or SLOW_BEAT, vessel.id, deed)
        for vessel in state.standing
        for deed, dice in zip(Deed, vessel.plan, strict=False)
        if dice and deed is not Deed.RUSH
    ]
    turns += [Turn(strike.beat, strike=strike) for strike in (state.pattern.strikes if state.pattern else ())]
    return replace(state, turns=(*state.turns, *sorted(turns, key=lambda turn: -(turn.beat or 0))))
