"""The ad breaks: writing ads round the table, pitching them, and the vote."""

from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from ..play import Action, Moment, found, require, tidy
from .state import Episode, Scene, State, Timer

PARTS = ("product", "use", "twist")
PITCH_SECONDS = {Scene.AD_BREAK: 15, Scene.SECOND_AD_BREAK: 10}


class Task(NamedTuple):
    ad: int
    part: str


def tasks(episode: Episode) -> dict[int, Task]:
    """What each pig has to write now. The ads pass on once everyone has written."""
    done = min(map(len, episode.ads), default=len(PARTS))
    if episode.scene is not Scene.AD_BREAK or done == len(PARTS):
        return {}
    holds = {pig: (seat - done) % len(episode.cast) for seat, pig in enumerate(episode.cast)}
    return {pig: Task(ad, PARTS[done]) for pig, ad in holds.items() if len(episode.ads[ad]) == done}


def next_to_pitch(episode: Episode) -> int | None:
    is_time = episode.scene in PITCH_SECONDS and not tasks(episode)
    return next(iter(episode.cast[len(episode.pitched) :]), None) if is_time else None


def is_voting(episode: Episode) -> bool:
    return (
        episode.scene is Scene.AD_BREAK
        and len(episode.pitched) == len(episode.cast)
        and not episode.ad_winner
    )


@dataclass(frozen=True)
class _Advertising(Action[State]):
    at_table = True
    pig: int

    def actor(self, state: State) -> int:
        return self.pig


@dataclass(frozen=True)
class WriteAd(_Advertising):
    """The next part of the ad that this pig holds."""

    text: str

    def apply(self, state: State, now: Moment) -> State:
        task, ads = (
            found(tasks(state.episode).get(self.pig), "There is nothing for you to write just now."),
            list(state.episode.ads),
        )
        ads[task.ad] += (tidy(self.text, f"The {task.part}", 100),)
        return state.with_episode(ads=tuple(ads))


@dataclass(frozen=True)
class Pitch(_Advertising):
    """Start this pig's seconds. In the first break, it draws an ad from the pile."""

    def apply(self, state: State, now: Moment) -> State:
        episode = state.episode
        pig = state.pig(found(next_to_pitch(episode), "It isn't time for a pitch."))
        require(pig.id == self.pig, f"It is {pig.name}'s turn to pitch.")
        pile = [ad for ad in range(len(episode.ads)) if ad not in episode.pitched]
        ad = now.pick(pile) if episode.scene is Scene.AD_BREAK else episode.resold or 0
        now.say(f"{pig.name} is on the air.", "tick")
        return state.with_episode(
            pitched=(*episode.pitched, ad), timer=Timer(PITCH_SECONDS[episode.scene], now.time)
        )


@dataclass(frozen=True)
class Vote(_Advertising):
    """For another pig's pitch. The last vote names the winner, and chance breaks a tie."""

    favourite: int

    def apply(self, state: State, now: Moment) -> State:
        episode = state.episode
        require(
            is_voting(episode) and {self.pig, self.favourite} <= set(episode.cast),
            "There is no such vote to cast.",
        )
        require(self.pig != self.favourite or len(episode.cast) == 1, "Vote for another pig.")
        votes = dict(episode.votes) | {self.pig: self.favourite}
        state, tally = state.with_episode(votes=tuple(votes.items())), Counter(votes.values())
        if len(votes) < len(episode.cast):
            return state
        return Acclaim(now.pick([pig for pig in episode.cast if tally[pig] == max(tally.values())])).apply(
            state, now
        )


@dataclass(frozen=True)
class Acclaim(Action[State]):
    """Name the winner by the table's cheers. They get a random product."""

    at_table = True
    pig: int

    def apply(self, state: State, now: Moment) -> State:
        require(is_voting(state.episode) and self.pig in state.episode.cast, "There is no vote to win.")
        prize = now.pick(state.episode.ads)[0]
        now.say(f"{state.pig(self.pig).name} wins the ad break, and gets: {prize}.", "success")
        return state.with_episode(ad_winner=self.pig, prize=prize, timer=None)


ACTIONS = (WriteAd, Pitch, Vote, Acclaim)
