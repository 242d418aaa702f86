"""Games under a fixed webcam, for testing: a picture of each throw at rest."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from ...core.geometry import Array, unit
from ...core.progress import Progress, silent
from ...rules.hogs import RESTING_POSES, Contact, Place
from ...rules.odds import POSE_SHARES, TOUCHING_SHARE
from ..folders import claim
from ..labelled import LIST_FILE, write_list
from ..trials import Trial
from .arrange import TOUCHING_GAP, UP, contact_of, gap_between, moved
from .camera_faults import degrade
from .chance import Rng, pick
from .compose import hides
from .dataset import background_photos, write_image
from .physics import Launch, Physics
from .scene import Pig
from .stage import SIZE, Stage

_NEAR = (1.5, 10)  # millimetres between pigs that nearly touch
_NEAR_WALL = 5  # millimetres
_TOUCHING_SHARES = {Trial.PAIRS: 0.5, Trial.GAPS: 0.3, Trial.PLACES: 0}


@dataclass(frozen=True)
class Games:
    seed: int
    trial: Trial = Trial.KERN
    backgrounds: tuple[Path, ...] = ()


def simulate_games(folder: Path, games: Games, throws: int, progress: Progress = silent) -> None:
    """A folder for each game, with its pictures and their list. Games that are there already are kept."""
    photos = background_photos(games.backgrounds)
    claim(folder, asdict(games) | {"backgrounds": [photo.name for photo in photos], "throws": throws})
    length = 50 if games.trial in (Trial.KERN, Trial.EQUAL) else 20
    for number, first in enumerate(range(0, throws, length)):
        last, place = min(first + length, throws), folder / f"game{number:03}"
        if not (place / LIST_FILE).exists():
            place.mkdir(exist_ok=True)
            game = _Game(np.random.default_rng([games.seed, number]), photos, games.trial)
            names = [f"{throw:02}.jpg" for throw in range(last - first)]
            write_list(place, {name: game.throw(place / name) for name in names})
        progress("Rendering throws", last, throws)


class _Game:
    """One camera, table, light and pair of pigs."""

    def __init__(self, rng: Rng, photos: Sequence[Path], trial: Trial) -> None:
        self._rng, self._trial, in_tray = rng, trial, trial is Trial.PLACES
        self._shares = None if trial is Trial.EQUAL else [POSE_SHARES[pose] for pose in RESTING_POSES]
        most_tilt = 50 if trial in (Trial.KERN, Trial.EQUAL) else 45
        self._stage = Stage.random(rng, photos, most_tilt, 1 if in_tray else 0.7, framed=in_tray)
        self._optics_seed = int(rng.integers(2**31))
        self._physics = Physics(self._stage.litter, self._stage.tray, rng) if in_tray else None

    def throw(self, path: Path) -> dict[str, object]:
        stage, places = self._stage, [Place.INSIDE] * 2
        if self._trial is Trial.PLACES:
            places = [pick(self._rng, list(Place)) for _ in places]
        contact = self._contact()
        while not (pigs := self._landing(contact, places)):
            pass
        optics, picture = np.random.default_rng(self._optics_seed), stage.with_pigs(pigs, self._rng)
        write_image(path, degrade(picture, optics, most_blur=stage.pig_pixels / 35, shake_share=0))
        gap = gap_between(*(pig.body for pig in pigs))
        return {
            "poses": [pig.pose for pig in pigs],
            "boxes": [list(map(round, stage.box_of(pig))) for pig in pigs],
            "places": places,
            "contact": contact_of(gap) if contact is Contact.APART else contact,
            "gap": round(gap, 2) if contact is Contact.APART else 0,
            "leans": [
                round(self._lean(pig) or 0, 1) if place is Place.WALL else 0
                for pig, place in zip(pigs, places, strict=True)
            ],
            "wall_gaps": [
                round(stage.wall_gap(pig), 2) if stage.tray and place is not Place.ESCAPED else None
                for pig, place in zip(pigs, places, strict=True)
            ],
        }

    def _contact(self) -> Contact:
        if self._trial is Trial.PILES:
            return pick(self._rng, (Contact.PIGGYBACK, Contact.TOUCHING))
        share = _TOUCHING_SHARES.get(self._trial, TOUCHING_SHARE)
        return Contact.TOUCHING if self._rng.random() < share else Contact.APART

    def _landing(self, contact: Contact, places: list[Place]) -> list[Pig] | None:
        """One try at it."""
        litter, (first, second) = self._stage.litter, map(self._lying, places)
        if contact is Contact.PIGGYBACK:
            first, second = litter.piggyback(first.body.centre)
        elif self._trial is Trial.PILES:
            first, second = litter.heap(first.body.centre)
        elif contact is Contact.TOUCHING:
            second = litter.beside(first, second, 0)
        elif self._trial is Trial.PAIRS:
            second = litter.apart_by(first, second, self._rng.uniform(*_NEAR))
        elif self._trial is Trial.GAPS:  # most often where it is hardest
            second = litter.apart_by(first, second, _NEAR[1] * self._rng.random() ** 2)
        elif np.linalg.norm(first.body.centre - second.body.centre) < 32:
            # Surfaces that seem to touch may have been laid inside each other.
            least = _NEAR[1] if self._trial is Trial.PLACES else TOUCHING_GAP
            if gap_between(first.body, second.body) <= least:
                return None
        return [first, second] if all(map(self._is_fair, (first, second), places)) else None

    def _lying(self, place: Place) -> Pig:
        pose = RESTING_POSES[self._rng.choice(len(RESTING_POSES), p=self._shares)]
        at_wall = self._trial is Trial.PLACES and place is Place.INSIDE and self._rng.random() < 0.6
        gap = max(self._rng.uniform(-1.5, _NEAR_WALL), 0)  # so nearly a quarter of those touch it
        camera, flat = self._stage.scene.camera, self._stage.litter.resting(np.zeros(3), pose)
        while True:
            if place is Place.WALL:
                pigs = self._leaning()
            elif at_wall:
                pigs = [self._slid_to_wall(self._stage.litter.resting(np.zeros(3), pose), gap)[0]]
            else:
                spot: Array = camera.on_table(camera.rays(self._rng.uniform(0, SIZE)))[0]
                pigs = [replace(flat, body=moved(flat.body, spot * (1, 1, 0)))]
            for pig in pigs:
                if self._is_fair(pig, place):
                    return pig

    def _slid_to_wall(self, pig: Pig, gap: float) -> tuple[Pig, Array]:
        """From the tray's middle until it is `gap` from the wall, and the way that it went."""
        heading = np.append(unit(self._rng.normal(size=2)), 0)
        for _ in range(20):  # never further than is clear, so it can't pass through
            pig = replace(pig, body=moved(pig.body, heading * (self._stage.wall_gap(pig) - gap)))
        return pig, heading

    def _leaning(self) -> list[Pig]:
        """Two pigs tumble into the wall. These are the ones that end up leaning on it, if any do."""
        assert self._physics
        rng, launches = self._rng, []
        for _ in range(2):
            pig, heading = self._slid_to_wall(self._stage.litter.propped(np.zeros(3)), 1)
            launches.append(
                Launch(moved(pig.body, UP * 2), heading * rng.uniform(0, 200), rng.normal(0, 5, 3))
            )
        if np.linalg.norm(launches[0].body.centre - launches[1].body.centre) < 60:
            return []  # They might hold each other up.
        pigs = [flight.pig for flight in self._physics.fly(launches)]
        return [pig for pig in pigs if not self._stage.has_escaped(pig) and self._lean(pig) is not None]

    def _lean(self, pig: Pig) -> float | None:
        return self._physics.lean_on_wall(pig.body) if self._physics else None

    def _is_fair(self, pig: Pig, place: Place) -> bool:
        """In its place, in the picture, and not mostly behind a wall."""
        if tray := self._stage.tray:
            gap = tray.clearance(pig.body.points(every=7))
            is_there = {
                Place.INSIDE: gap > -0.01,
                Place.WALL: True,
                Place.ESCAPED: gap < 0 and tray.is_outside(pig.body.points(every=7)),
            }
            if not is_there[place] or hides(tray.walls, pig.body, self._stage.scene.camera):
                return False
        return self._stage.shows(pig)
