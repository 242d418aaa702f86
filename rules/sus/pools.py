"""Pools of dice that keep their highest, and a throw of the pigs that stands for one, with the same odds."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import accumulate

from ..hogs import Landing
from ..odds import THROW_COUNTS
from ..play import Moment
from ..points import pile_in, points_for, resting_poses

ACTION_DIE = 20
THROWS = sum(THROW_COUNTS.values())
# Each rank's part of Kern's throws, from the worst up.
BANDS = {
    points: range(end - count, end)
    for (points, count), end in zip(THROW_COUNTS.items(), accumulate(THROW_COUNTS.values()), strict=True)
}


def band_of(landing: Landing) -> range | None:
    """Kern saw no piggyback, so it goes with the other piles."""
    if pile_in(landing):
        return BANDS[None]
    poses = resting_poses(landing)
    return BANDS[points_for(*poses)] if poses else None


@dataclass(frozen=True)
class Pool:
    count: int
    sides: int = ACTION_DIE
    rerolls_ones: bool = False  # each, once

    @property
    def ways(self) -> int:
        """How many equally likely ways it can fall, with two rolls of each die."""
        return self.sides ** (2 * self.count)

    def ways_up_to(self, result: int) -> int:
        one_die = (result - 1) * self.sides + result if self.rerolls_ones else result * self.sides
        return max(one_die, 0) ** self.count

    def chance_of_at_least(self, result: int) -> Fraction:
        return 1 - Fraction(self.ways_up_to(max(result, 1) - 1), self.ways)

    def result_at(self, point: int) -> int:
        """For a point from 0 up to THROWS times `ways`."""
        return next(result for result in range(1, self.sides + 1) if point < THROWS * self.ways_up_to(result))

    def thrown(self, band: range, now: Moment) -> int:
        return self.result_at(band.start * self.ways + now.roll(len(band) * self.ways) - 1)

    def rolled(self, now: Moment) -> int:
        dice = [now.roll(self.sides) for _ in range(self.count)]
        return max(now.roll(self.sides) if die == 1 and self.rerolls_ones else die for die in dice)
