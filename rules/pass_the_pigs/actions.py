"""Entering names, and banking."""

from dataclasses import dataclass, replace

from ..members import free_name, one_of, without
from ..play import Action, Moment, found, require
from .state import Player, State

_MOST_PLAYERS = 8


@dataclass(frozen=True)
class AddPlayer(Action[State]):
    """They take their turns in the order that they were added."""

    joins = at_table = True
    name: str

    def apply(self, state: State, now: Moment) -> State:
        require(len(state.players) < _MOST_PLAYERS, f"There is room for {_MOST_PLAYERS} players.")
        player = Player(now.id, free_name(state.players, self.name, now.id))
        now.say(f"{player.name} joins the game.", "joined")
        if not state.players:
            return State((player,), player.id, hints=state.hints)
        return replace(state, players=(*state.players, player))


@dataclass(frozen=True)
class EditPlayer(Action[State]):
    """The swineherd's last word on a name or a score."""

    player: int
    name: str
    banked: int

    def apply(self, state: State, now: Moment) -> State:
        require(0 <= self.banked < 1000, "A score must be from 0 to 999.")
        name = free_name(state.players, self.name, self.player)
        return state.with_player(replace(one_of(state.players, self.player), name=name, banked=self.banked))


@dataclass(frozen=True)
class RemovePlayer(Action[State]):
    """If it was their turn, it passes on."""

    player: int

    def apply(self, state: State, now: Moment) -> State:
        now.say(f"{one_of(state.players, self.player).name} leaves the game.")
        state = state.passed(now) if state.turn == self.player else state
        turn, winner = (None if id == self.player else id for id in (state.turn, state.winner))
        return replace(state, players=without(state.players, self.player), turn=turn, winner=winner)


@dataclass(frozen=True)
class Bank(Action[State]):
    """Keep the turn's points, and pass the pigs."""

    at_table = follows_throws = True
    player: int

    def actor(self, state: State) -> int:
        return self.player

    def apply(self, state: State, now: Moment) -> State:
        thrower = found(state.thrower, "The game is over.")
        require(thrower.id == self.player, f"It is {thrower.name}'s turn.")
        require(state.points, "There is nothing to bank yet. Throw the pigs.")
        return replace(state.banked(thrower, now), landing=None, shown=None)


@dataclass(frozen=True)
class ShowHints(Action[State]):
    """Whether to say if another throw is worth it."""

    at_table = True
    shown: bool

    def apply(self, state: State, now: Moment) -> State:
        return replace(state, hints=self.shown)


@dataclass(frozen=True)
class PlayAgain(Action[State]):
    """With the same players, from nothing."""

    at_table = True

    def apply(self, state: State, now: Moment) -> State:
        require(state.players and not state.thrower, "This game isn't over.")
        now.say("A new game begins.", "scene")
        players = tuple(Player(player.id, player.name) for player in state.players)
        return State(players, players[0].id, hints=state.hints)


ACTIONS = (AddPlayer, EditPlayer, RemovePlayer, Bank, ShowHints, PlayAgain)
