"""What a followed film would cost the table in each game, were the game always waiting for a throw."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

from ...rules.grave_danger.score import POINTS
from ...rules.hogs import Landing, Pose
from ...rules.pass_the_pigs import score as pass_the_pigs
from ...rules.roll_pig import score as roll_pig
from ...rules.sus.pools import band_of
from .film_marks import Landed, MarkedAct, landing_of, lie_of, pile_of


@dataclass(frozen=True)
class GameTaps:
    result_of: Callable[[Landed], object]  # all that the game makes of a throw
    counts_one_pig: bool = False

    def counts(self, landed: Landed) -> bool:
        """A throw that the rules forbid is shown as not counted, which needs no tap."""
        return self.counts_one_pig or all(hog.thrown for hog in landed.hogs[:2])

    def needs_no_tap(self, mark: MarkedAct) -> bool:
        """An unsure throw counts like any other, so one that a distraction gave costs a tap."""
        counted = [throw for throw in mark.throws if self.counts(throw)]
        if not mark.is_throw:
            return not counted
        if len(counted) != 1 or counted[0].asks_about or len(counted[0].hogs) < 2:
            return False
        return self.result_of(counted[0]) == self.result_of(mark.act)


def _grave_danger(landed: Landed) -> object:
    """Each hog's own points matter, since either may be kept while the other is re-rolled."""
    if pile := pile_of(landed):
        return pile, sum(hog.thrown for hog in landed.hogs[:2])
    lies = ((lie_of(hog), hog.thrown) for hog in landed.hogs[:2])
    return Counter((POINTS.get(lie, lie) if isinstance(lie, Pose) else lie, thrown) for lie, thrown in lies)


def _by_both(worth_of: Callable[[Landing], object]) -> GameTaps:
    return GameTaps(lambda landed: (landing := landing_of(landed)) and worth_of(landing))


TAPS = {
    "grave-danger": GameTaps(_grave_danger, counts_one_pig=True),
    "roll-pig": _by_both(roll_pig.score),
    "sus": _by_both(band_of),
    "pass-the-pigs": _by_both(pass_the_pigs.score),
}
