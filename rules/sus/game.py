"""The Pig Is Sus, as the table sees it."""

from collections.abc import Hashable, Mapping
from typing import Any, ClassVar

from ..hogs import Landing, Toss
from ..members import names
from ..play import Game, Moment, Result, Score
from . import rounds, sheets
from .countdown import take_throw
from .pools import Pool, band_of
from .state import ACTION_DICE, DEFENSE_VALUE, Calling, Deed, State


class Outcome(Result):
    PLAIN = "plain"
    CRITICAL = "critical"


class Sus(Game[State]):
    name = "sus"
    title = "The Pig Is Sus"
    runner = "Guide"
    start = State()
    actions = (*rounds.ACTIONS, *sheets.ACTIONS)
    book: ClassVar[Mapping[str, Any]] = {
        "deeds": list(Deed),
        "roles": Calling,
        "dice": ACTION_DICE,
        "chance": rounds.chance_to_act_by,
        "most_strikes": sheets.MOST_STRIKES,
    }

    def score(self, landing: Landing, bonus: int) -> Score[Outcome] | None:
        """With no pool and no draw, it is one d20 at the middle of the throw's band."""
        if not (band := band_of(landing)):
            return None
        d20 = Pool(1).result_at((band.start + band.stop) * Pool(1).ways // 2)
        return Score(d20, Outcome.CRITICAL if d20 > DEFENSE_VALUE else Outcome.PLAIN)

    def throw(self, state: State, toss: Toss, now: Moment) -> State:
        return take_throw(state, toss, now)

    def waits_for_throw(self, state: State) -> bool:
        return bool(state.turn and state.turn.deed)

    def members(self, state: State) -> dict[int, str]:
        return names(state.vessels)

    def roller(self, state: State) -> int | None:
        return state.turn and state.turn.vessel

    def gist(self, state: State) -> Hashable:
        return state.landing and band_of(state.landing.standing())

    def waits_for_answers(self, state: State) -> bool:
        return state.pattern is not None
