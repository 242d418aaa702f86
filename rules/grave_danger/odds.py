"""The chance of each outcome for each choice in a roll, if it is played for success from then on."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from math import prod
from typing import NamedTuple

from ..odds import POSE_SHARES, TOUCHING_SHARE
from .roll import Purpose, Roll
from .score import POINTS, Outcome, outcome_of

# A hog's points, or None for one that has escaped.
Points = tuple[int | None, int | None]

_POINT_SHARES: dict[int | None, float] = {
    points: sum(share for pose, share in POSE_SHARES.items() if POINTS[pose] == points)
    for points in POINTS.values()
}


class Chances(NamedTuple):
    success: float = 0  # a Super Pig too
    partial: float = 0
    failure: float = 0
    pigtastrophe: float = 0

    @property
    def merit(self) -> tuple[float, ...]:
        """Success comes first, then a partial one, then staying in action."""
        return round(self.success, 12), round(self.partial, 12), round(self.failure, 12)


@dataclass(frozen=True)
class Choice:
    thrown: tuple[int, ...]  # the hogs to throw: none, to keep the roll
    chances: Chances


def choices(roll: Roll) -> list[Choice]:
    if roll.ended or roll.is_final or roll.purpose is Purpose.FORTUNE:
        return []
    if not roll.landing:
        return [Choice((0, 1), _throwing((0, 0), (0, 1), roll.rerolls_left, roll.bonus))]
    first, second = (
        POINTS.get(hog.pose, 0) if index in roll.live else None for index, hog in enumerate(roll.landing.hogs)
    )
    found = [] if roll.loose else [Choice((), _keeping((first, second), roll.bonus))]
    for thrown in _ways_to_throw((first, second)):
        left = roll.rerolls_left - (not roll.loose.issuperset(thrown))
        if left >= 0 and roll.loose.issubset(thrown):
            found.append(Choice(thrown, _throwing((first, second), thrown, left, roll.bonus)))
    return found


def _ways_to_throw(points: Points) -> list[tuple[int, ...]]:
    return [way for way in ((0,), (1,), (0, 1)) if all(points[index] is not None for index in way)]


def _keeping(points: Points, bonus: int) -> Chances:
    outcome = outcome_of(sum(filter(None, points)) + bonus)
    return Chances(**{Outcome.SUCCESS if outcome is Outcome.SUPER_PIG else outcome: 1})


@lru_cache(4096)
def _at_best(points: Points, left: int, bonus: int) -> Chances:
    ways = _ways_to_throw(points) if left else []
    options = [_keeping(points, bonus), *(_throwing(points, way, left - 1, bonus) for way in ways)]
    return max(options, key=lambda chances: chances.merit)


def _throwing(points: Points, thrown: tuple[int, ...], left: int, bonus: int) -> Chances:
    first, second = (0 if index in thrown else value for index, value in enumerate(points))
    return _landing((first, second), thrown, left, bonus)


@lru_cache(4096)
def _landing(lying: Points, thrown: tuple[int, ...], left: int, bonus: int) -> Chances:
    touching = 0 if None in lying else TOUCHING_SHARE
    sums = Chances(pigtastrophe=touching)
    for first, second in product(*(_POINT_SHARES if index in thrown else [lying[index]] for index in (0, 1))):
        share = (1 - touching) * prod(_POINT_SHARES[(first, second)[index]] for index in thrown)
        later = _at_best((first, second), left, bonus)
        sums = Chances(*(so_far + share * chance for so_far, chance in zip(sums, later, strict=True)))
    return sums
