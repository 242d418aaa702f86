"""Roll Pig Game, as the table sees it."""

from collections.abc import Hashable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

from ..hogs import Landing, Toss
from ..members import names
from ..play import Game, Moment, Score, Verdict
from . import ads, checks, scenes, sheets, tables
from .score import Outcome, score
from .state import Stat, State


class RollPig(Game[State]):
    name = "roll-pig"
    title = "Roll Pig Game"
    start = State()
    actions = (*sheets.ACTIONS, *checks.ACTIONS, *scenes.ACTIONS, *ads.ACTIONS)
    book: ClassVar[Mapping[str, Any]] = {
        "tables": tables,
        "stats": Stat,
        "titles": scenes.TITLES,
        "ads": ads,
        "sheets": sheets,
        "finale_failures": checks.FINALE_FAILURES,
    }

    def score(self, landing: Landing, bonus: int) -> Score[Outcome] | None:
        return score(landing)

    def throw(self, state: State, toss: Toss, now: Moment) -> State:
        return checks.take_throw(state, toss, now)

    def waits_for_throw(self, state: State) -> bool:
        return state.open_check is not None

    def members(self, state: State) -> dict[int, str]:
        return names(state.pigs)

    def roller(self, state: State) -> int | None:
        return state.check and state.check.pig

    def may_be_next_players(self, state: State, toss: Toss, verdict: Verdict | None) -> bool:
        return bool(verdict and state.check and len(state.check.dice) > 1 and not state.held)

    def gist(self, state: State) -> Hashable:
        return replace(state, landing=None)

    def waits_for_answers(self, state: State) -> bool:
        return bool(state.pigs)
