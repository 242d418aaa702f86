"""Pigs in Grave Danger, as the table sees it."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from ..hogs import Landing, Place, Toss
from ..members import names
from ..play import Game, Moment, Score, Verdict
from . import clock, herding, odds, pig, rolling, sheets, tables
from .course import take_throw
from .roll import Purpose, is_against_wall
from .score import POINTS, Outcome, score
from .state import State


class GraveDanger(Game[State]):
    name = "grave-danger"
    title = "Pigs in Grave Danger"
    has_bonuses = True
    start = State()
    actions = (*rolling.ACTIONS, *sheets.ACTIONS, *herding.ACTIONS)
    book: ClassVar[Mapping[str, Any]] = {
        "tables": tables,
        "pig": pig,
        "clock": clock,
        "herding": herding,
        "odds": odds.choices,
        "points": POINTS,
        "outcomes": Outcome,
    }

    def score(self, landing: Landing, bonus: int) -> Score[Outcome] | None:
        return score(landing, bonus)

    def throw(self, state: State, toss: Toss, now: Moment) -> State:
        return take_throw(state, toss, now)

    def waits_for_throw(self, state: State) -> bool:
        return not state.pigs or bool(state.roll and not state.roll.ended)

    def members(self, state: State) -> dict[int, str]:
        return names(state.pigs)

    def roller(self, state: State) -> int | None:
        return state.roll and state.roll.pig

    def may_be_next_players(self, state: State, toss: Toss, verdict: Verdict | None) -> bool:
        roll = state.roll
        is_reroll = bool(roll and roll.purpose is Purpose.ACTION and (roll.spent or not verdict))
        return is_reroll and len(toss.thrown) == 2 and not state.held

    def minds_touching_the_wall(self, state: State) -> bool:
        return state.strict_wall

    def public(self, state: State) -> State:
        shown = {running.id for running in state.running}
        clocks = (replace(each, name=each.public_name) for each in state.clocks if each.id in shown)
        return replace(state, clocks=tuple(clocks))

    def gist(self, state: State) -> Hashable:
        """The two sides score alike, an escaped hog's pose doesn't count, and nor does a pile's place."""
        roll = state.roll
        held = tuple(
            (toss.motions, toss.landing.contact, _worth(toss.landing, state.strict_wall))
            for toss in state.held
        )
        if not roll or not roll.landing:
            return held
        lie = (roll.outcome, roll.total) if roll.is_final else _worth(roll.landing, roll.strict_wall)
        return held, roll.throw, roll.spent, lie

    def waits_for_answers(self, state: State) -> bool:
        return bool(state.pigs)  # In quick play, no roll depends on an earlier one.


def _worth(landing: Landing, strict_wall: bool) -> Hashable:
    return tuple(
        None if hog.place is Place.ESCAPED else (POINTS.get(hog.pose), is_against_wall(hog, strict_wall))
        for hog in landing.hogs
    )
