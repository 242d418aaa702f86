"""The players, their scores, and the turn."""

from dataclasses import dataclass, replace
from typing import Self

from ..hogs import Landing
from ..members import find, with_changed
from ..play import Moment, Score
from .score import Outcome

GOAL = 100


@dataclass(frozen=True)
class Player:
    id: int
    name: str
    banked: int = 0
    is_out: bool = False


@dataclass(frozen=True)
class Shown:
    """The latest throw."""

    player: int | None
    score: Score[Outcome]
    at_risk: int  # the turn's points before it


@dataclass(frozen=True)
class State:
    players: tuple[Player, ...] = ()
    turn: int | None = None
    points: int = 0  # of this turn
    landing: Landing | None = None
    shown: Shown | None = None
    winner: int | None = None
    hints: bool = False

    @property
    def thrower(self) -> Player | None:
        return find(self.players, self.turn)

    def with_player(self, changed: Player) -> Self:
        return replace(self, players=with_changed(self.players, changed))

    def banked(self, player: Player, now: Moment) -> Self:
        player = replace(player, banked=player.banked + self.points)
        now.say(f"{player.name} banks {self.points}, and has {player.banked}.", "tick")
        state = self.with_player(player)
        return state.won_by(player, now) if player.banked >= GOAL else state.passed(now)

    def passed(self, now: Moment) -> Self:
        """To the next player who is still in. The last of several wins."""
        ids = [player.id for player in self.players]
        after = ids.index(self.turn) + 1 if self.turn in ids else 0
        left = [player for player in self.players[after:] + self.players[:after] if not player.is_out]
        if len(left) == 1 < len(ids):
            return self.won_by(left[0], now)
        return replace(self, turn=left[0].id if left else None, points=0)

    def won_by(self, player: Player, now: Moment) -> Self:
        now.say(f"{player.name} wins!", "victory")
        return replace(self, winner=player.id, turn=None, points=0)
