"""How the pigs now at rest got there: thrown, put there by hand, knocked, or not moved at all."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import permutations

import numpy as np

from ...core.geometry import Array
from .history import History
from .spots import NEAR, Spot, StillPig

_FAR = 2.0  # pig lengths: no bump sends both pigs this far, each its own way
_HIT = 0.25  # pig lengths: a pig whose box has gone this far has truly moved
_LEAST_ABSENCE = 0.5  # seconds out of sight, for pigs that are picked up and thrown again


class Arrival(Enum):
    STAYED = auto()
    KNOCKED = auto()  # toppled, jostled or bumped, with no hand at it
    TURNED = auto()  # by a hand, where it lay
    PLACED = auto()
    THROWN = auto()


@dataclass(frozen=True, eq=False)
class Episode:
    """All that happened since the table last settled, and how it looks now."""

    spots: Sequence[Spot]
    history: History
    absence: float  # the longest that a pig was out of sight
    relit: bool  # since the last throw
    picture: Array
    pigs: Sequence[StillPig]

    def arrivals(self) -> list[Arrival]:
        if self._carried_along():
            return [Arrival.STAYED] * len(self.pigs)
        stirred = min((spot.left_at for spot in self.spots), default=math.inf)
        moved = [pig for pig in self.pigs if pig.since >= stirred] or self.pigs
        hops = [hop.time for pig in moved for hop in self.history.flight(pig.box, pig.since)]
        launch = min(hops + [pig.since - 0.5 for pig in moved], default=math.inf)
        origins = _paired(self.pigs, [spot for spot in self.spots if not self._was_lifted(spot, launch)])
        if len(origins) == 2 and all(pig.box.apart(spot.box) > _FAR for pig, spot in origins.items()):
            origins = {}
        # A pig that is put down doesn't send the other flying.
        hit = any(not spot.touched and pig.box.apart(spot.box) > _HIT for pig, spot in origins.items())
        return [
            self._moved(pig, origins[pig]) if pig in origins else self._came(pig, hit) for pig in self.pigs
        ]

    def _came(self, pig: StillPig, hit_the_other: bool) -> Arrival:
        if pig.lay_there and not any(spot.vacated and pig.box.apart(spot.box) <= NEAR for spot in self.spots):
            return Arrival.STAYED
        flew = self.history.was_seen_flying(pig.box, pig.since)
        flew |= hit_the_other and bool(self.history.flight(pig.box, pig.since))
        return (
            Arrival.THROWN
            if flew or not self.history.came_from_a_hand(pig.box, pig.since)
            else Arrival.PLACED
        )

    def _moved(self, pig: StillPig, spot: Spot) -> Arrival:
        if self._looks_the_same(pig, spot):
            return Arrival.STAYED
        if spot.touched:
            return Arrival.TURNED
        # In other light a pig looks different without having moved.
        return Arrival.STAYED if self.relit and pig.box.apart(spot.box) < _HIT else Arrival.KNOCKED

    def _was_lifted(self, spot: Spot, launch: float) -> bool:
        """Only a pig that was picked up can be thrown. One that lay there until the other flew was hit."""
        for pig in self.pigs:
            # Back where it lay: it was only hidden or blurred, unless it flew there or a hand changed it.
            if pig.box.apart(spot.box) <= NEAR:
                flew = spot.left_at < launch and self.history.was_seen_flying(pig.box, pig.since)
                return spot.vacated and (flew or (spot.touched and not self._looks_the_same(pig, spot)))
        # A spot that looks as it did, with no pig on it, never had one.
        return spot.touched or not launch - 0.1 <= spot.left_at < math.inf

    def _carried_along(self) -> bool:
        """With a nudged tray or a knocked camera, the pigs look as before, and have all moved alike."""
        origins = _paired(self.pigs, self.spots)
        if not 0 < len(self.pigs) == len(self.spots) or self.absence > _LEAST_ABSENCE:
            return False
        moves = [np.subtract(pig.box.centre, spot.box.centre) for pig, spot in origins.items()]
        alike = np.linalg.norm(moves[0] - moves[-1]) < 0.5 * self.pigs[0].box.span
        return bool(alike) and all(self._looks_the_same(pig, spot) for pig, spot in origins.items())

    def _looks_the_same(self, pig: StillPig, spot: Spot) -> bool:
        return spot.snapshot.matches_near(self.picture, pig.box)


def _paired(pigs: Sequence[StillPig], spots: Sequence[Spot]) -> dict[StillPig, Spot]:
    """The spot that each pig came from, for as many as there are. One that stayed is paired with its own."""
    count = min(len(pigs), len(spots))
    pairings = (
        dict(zip(some, origins, strict=True))
        for some in permutations(pigs, count)
        for origins in permutations(spots, count)
    )
    return min(pairings, key=lambda pairs: sum(map(_unlikeliness, pairs, pairs.values())))


def _unlikeliness(pig: StillPig, spot: Spot) -> float:
    distance = pig.box.apart(spot.box)
    was_there_already = distance > NEAR and pig.since < spot.left_at < math.inf
    return math.sqrt(distance) + 10 * was_there_already
