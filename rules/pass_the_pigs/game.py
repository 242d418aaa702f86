"""Pass the Pigs, as the table sees it."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from ..hogs import Landing, Toss
from ..members import names
from ..play import Game, Moment, Score, Verdict, require
from ..points import fair
from .actions import ACTIONS
from .score import Outcome, gain_from_throwing, score
from .state import GOAL, Player, Shown, State

_TONES = {Outcome.POINTS: "success", Outcome.PIG_OUT: "failure"}
_RARE_POINTS = 40


def tone_of(result: Score[Outcome]) -> str:
    return "super_pig" if result.total >= _RARE_POINTS else _TONES.get(result.outcome, "pigtastrophe")


class PassThePigs(Game[State]):
    name = "pass-the-pigs"
    title = "Pass the Pigs"
    start = State()
    actions = ACTIONS
    book: ClassVar[Mapping[str, Any]] = {"goal": GOAL, "gain": gain_from_throwing, "tone": tone_of}

    def score(self, landing: Landing, bonus: int) -> Score[Outcome] | None:
        return score(landing)

    def throw(self, state: State, toss: Toss, now: Moment) -> State:
        result = fair(toss, score)
        if toss.next_players and state.thrower and state.points:
            state = state.banked(state.thrower, now)
        require(state.thrower or not state.players, "The game is over.")
        player, tone = state.thrower, tone_of(result)
        label = f"{result.total} points" if result.total >= _RARE_POINTS else result.outcome.label
        now.verdicts.append(
            Verdict(toss.id, result.total, label, tone, player.name if player else "", tone == "super_pig")
        )
        state = replace(state, landing=toss.landing, shown=Shown(state.turn, result, state.points))
        return _after(state, player, result, now) if player else state

    def waits_for_throw(self, state: State) -> bool:
        return bool(state.thrower or not state.players)

    def members(self, state: State) -> dict[int, str]:
        return names(state.players)

    def roller(self, state: State) -> int | None:
        return state.turn

    def may_be_next_players(self, state: State, toss: Toss, verdict: Verdict | None) -> bool:
        return bool(verdict and state.shown and state.shown.at_risk and len(state.players) > 1)

    def gist(self, state: State) -> Hashable:
        return replace(state, landing=None)

    def waits_for_answers(self, state: State) -> bool:
        return bool(state.players)


def _after(state: State, player: Player, result: Score[Outcome], now: Moment) -> State:
    if result.outcome is Outcome.POINTS:
        state = replace(state, points=state.points + result.total)
        return state.banked(player, now) if player.banked + state.points >= GOAL else state
    if result.outcome is Outcome.PIG_OUT:
        now.say(f"{player.name} pigs out" + (f", and loses {state.points}." if state.points else "."))
    elif result.outcome is Outcome.TOUCHING:
        now.say(f"The pigs are touching: {player.name} is back to nothing.")
        state = state.with_player(replace(player, banked=0))
    else:
        now.say(f"A piggyback: {player.name} is out of the game.")
        state = state.with_player(replace(player, is_out=True))
    return state.passed(now)
