"""Everything that a game of Roll Pig remembers."""

from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Self

from ..hogs import Landing
from ..members import one_of, with_changed
from .score import Outcome


class Stat(StrEnum):
    HOOF = "hoof"
    SNOUT = "snout"
    SQUEAL = "squeal"
    SPECIAL = "special"


@dataclass(frozen=True)
class Pig:
    id: int
    name: str
    hoof: int
    snout: int
    squeal: int
    special: int
    kind: str  # its class
    origin: str
    coat: str
    mark: str
    quirk: str
    pronouns: str
    catch_phrase: str
    points: int  # Pig Points. With none, it is No Longer Pig.
    most_points: int

    def rating(self, stat: Stat) -> int:
        return getattr(self, stat)


@dataclass(frozen=True)
class Check:
    pig: int
    stat: Stat
    size: int  # how many d4
    risky: bool = False
    dice: tuple[int, ...] = ()
    ended: bool = False

    @property
    def outcome(self) -> Outcome | None:
        return Outcome.of(max(self.dice)) if self.dice else None


@dataclass(frozen=True)
class Timer:
    seconds: float  # that were left when it last started or stopped
    since: float | None  # None while it is paused

    def left(self, time: float) -> float:
        return max(0, self.seconds - (0 if self.since is None else time - self.since))


class Scene(StrEnum):
    CASTING = "casting"
    OPENING = "opening"
    PROBLEM = "problem"
    AD_BREAK = "ad_break"
    NEMESIS = "nemesis"
    CLIFFHANGER = "cliffhanger"
    SECOND_AD_BREAK = "second_ad_break"
    FINALE = "finale"
    CREDITS = "credits"


@dataclass(frozen=True)
class Episode:
    number: int = 1
    is_part_two: bool = False
    scene: Scene = Scene.CASTING
    prompts: tuple[tuple[str, str], ...] = ()  # each with its heading
    timer: Timer | None = None
    cast: tuple[int, ...] = ()  # who takes part in the ad break
    ads: tuple[tuple[str, ...], ...] = ()  # a product, its use and a twist, as far as they are written
    pitched: tuple[int, ...] = ()  # the ad that each of the cast has pitched so far
    votes: tuple[tuple[int, int], ...] = ()  # by whom, for whom
    ad_winner: int | None = None
    prize: str = ""  # a product that is an automatic success, until it is used
    resold: int | None = None  # the second break's ad
    price: int = 0
    shone: tuple[int, ...] = ()
    failures: int = 0
    hero: int | None = None  # who stopped the nemesis


@dataclass(frozen=True)
class State:
    pigs: tuple[Pig, ...] = ()
    episode: Episode = Episode()
    check: Check | None = None  # the latest, open or ended
    landing: Landing | None = None
    held: tuple[tuple[int, int], ...] = ()  # the id and d4 of each throw that was made before a check

    def pig(self, id: int | None) -> Pig:
        return one_of(self.pigs, id)

    def with_pig(self, changed: Pig) -> Self:
        return replace(self, pigs=with_changed(self.pigs, changed))

    def with_episode(self, **changes: object) -> Self:
        return replace(self, episode=replace(self.episode, **changes))

    @property
    def open_check(self) -> Check | None:
        return self.check if self.check and not self.check.ended else None
