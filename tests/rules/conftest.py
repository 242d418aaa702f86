import csv
import itertools

import pytest

from hogeye.rules.games import GAMES
from hogeye.rules.hogs import Contact, Hog, Landing, Motion, Place, Pose, Toss
from hogeye.rules.play import Moment, Refused
from hogeye.server.log.steps import parsed


class Sitting:
    """A game with loaded dice: they show `dice` in turn, and then 1."""

    def __init__(self, name):
        self.game, self.state, self.ids = GAMES[name], GAMES[name].start, itertools.count(1)
        self.dice, self.sides, self.time = [], [], 1000.0

    def act(self, action, /, **fields):
        self.state = parsed(self.game, action, fields).apply(self.state, self._moment())
        return self.now.id

    def throw(self, first, second, contact="apart", **flags):
        """A hog is its pose or `-`, then any of wall, touches, escaped, stayed, jostled and unseen."""
        hogs, motions = [], []
        for pose, *more in (first.split(), second.split()):
            place = next((Place(word) for word in more if word in list(Place)), Place.INSIDE)
            hogs.append(Hog(None if pose == "-" else Pose(pose), place, "touches" in more))
            motions.append(next((Motion(word) for word in more if word in list(Motion)), Motion.THROWN))
        now = self._moment()
        toss = Toss(now.id, Landing(tuple(hogs), Contact(contact)), tuple(motions), **flags)
        self.state = self.game.throw(self.state, toss, now)

    @staticmethod
    def refused(reason):
        return pytest.raises(Refused, match=reason)

    @property
    def said(self):
        return " ".join(news.text for news in self.now.news)

    def _moment(self):
        def roll(sides):
            self.sides.append(sides)
            return self.dice.pop(0) if self.dice else 1

        self.now = Moment(next(self.ids), self.time, roll)
        return self.now


@pytest.fixture
def sitting():
    return Sitting


@pytest.fixture(scope="session")
def kern(real):
    """Each of Kern's throws, with its points: None for touching."""
    with (real / "kern_rolls.csv").open() as file:
        rows = list(csv.DictReader(file))
    touching = Landing((Hog(Pose.SIDE), Hog(Pose.SIDE)), Contact.TOUCHING), None
    return [
        touching
        if row["score"] == "-1"
        else (Landing((Hog(Pose(row["first"])), Hog(Pose(row["second"])))), int(row["score"]))
        for row in rows
    ]
