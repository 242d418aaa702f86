"""From a picture to a reading. Photos, videos and live cameras all come through here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.geometry import Array, Box
from ..core.reading import Reading, SeenHog
from ..core.tray import Tray
from ..models import runtime
from ..models.crop_network import CropNetwork
from ..models.detector import Detector
from ..models.mask_network import MaskNetwork
from ..models.pose_network import PoseNetwork
from ..rules.hogs import Contact, Place
from .changes import Changes, find_changes
from .contact import contact_chances, pig_beneath
from .doubts import confidence_in, contact_doubt, count_doubt, place_doubt, pose_doubt
from .finder import PigFinder
from .memory import Memory
from .motion import Snapshot
from .pen import choose_pen
from .place import place_chances
from .placing import Lens, Placed
from .poses import Posed, settle_poses
from .slant import Slant
from .tray_finder import find_trays


class Reader:
    def __init__(self, weights: Path = runtime.SHIPPED_WEIGHTS) -> None:
        detector = Detector(weights / runtime.DETECTOR_FILE)
        crop_network = CropNetwork(weights / runtime.CROP_NETWORK_FILE)
        self._pose_network = PoseNetwork(weights / runtime.POSE_NETWORK_FILE)
        self._tray_network = MaskNetwork(weights / runtime.TRAY_NETWORK_FILE)
        self._change_network = MaskNetwork(weights / runtime.CHANGE_NETWORK_FILE)
        self._finder = PigFinder(detector, crop_network, self._pose_network)

    def read(self, picture: Array, find_tray: bool = True) -> Reading:
        """A photo on its own."""
        return self._settle(
            picture, Memory(trays=find_trays(self._tray_network, picture) if find_tray else ())
        )[0]

    def survey(self, picture: Array, memory: Memory) -> Memory:
        """Find the trays again. If none is found, those that still look the same are kept."""
        trays = find_trays(self._tray_network, picture)
        if not trays and memory.tray_look and memory.tray_look.matches(picture):
            return memory
        return replace(memory, trays=trays, tray_look=Snapshot(picture, trays[0].box) if trays else None)

    def judge(self, picture: Array, memory: Memory) -> tuple[Reading, Memory]:
        """Pigs at rest, given what is known of the table; and what is known of it after them."""
        reading, slant = self._settle(picture, memory)
        memory = replace(memory, slant=slant, pen=reading.tray)
        return reading, memory.having_seen(picture, [hog.box for hog in reading.hogs])

    def glance(self, picture: Array, memory: Memory) -> Reading:
        """A quick look, enough to follow pigs that may still be moving. It judges no contact or place."""
        sightings, suspects = self._finder.find(picture, memory)
        pigs = [Posed(pig, pig.pose_chances, pig.rotation) for pig in sightings]
        doubt = count_doubt(picture, pigs, suspects)
        return Reading(tuple(map(_seen, pigs)), doubts=(doubt,) if doubt else ())

    def changes(self, picture: Array, backdrop: Array, pig_span: float) -> Changes:
        return find_changes(self._change_network, picture, backdrop, pig_span)

    def _settle(self, picture: Array, memory: Memory) -> tuple[Reading, Slant]:
        sightings, suspects = self._finder.find(picture, memory)
        pigs, slant = settle_poses(self._pose_network, picture, sightings, memory.slant)
        boxes = [pig.box for pig in sightings]
        tray = choose_pen(memory.trays, boxes, memory.pen) if memory.finds_tray else memory.pen
        return _reading(picture, pigs + pig_beneath(pigs), suspects, slant, tray), slant


def _reading(
    picture: Array, pigs: list[Posed], suspects: Sequence[Box], slant: Slant, tray: Tray | None
) -> Reading:
    lens, normal = Lens(slant.lens, picture.shape[1::-1]), slant.normal
    places = {pig: np.array([place is Place.INSIDE for place in Place], float) for pig in pigs}
    if tray:
        shapes = (Placed.fitted(pig.sighting.outline, pig.rotation, lens) for pig in pigs)
        places = {
            pig: place_chances(shape, normal, tray, lens) for pig, shape in zip(pigs, shapes, strict=True)
        }
    penned = [pig for pig in pigs if list(Place)[places[pig].argmax()] is not Place.ESCAPED]
    # Spare pigs outside the tray don't count. Of the two in play, the one with the surer pose comes first.
    pigs = penned if len(penned) >= 2 else penned + [pig for pig in pigs if pig not in penned]
    pigs = sorted(pigs[:2], key=confidence_in, reverse=True) + pigs[2:]
    contact, chances = Contact.APART, None
    if len(pigs) >= 2:
        chances = contact_chances(pigs[0], pigs[1], normal, lens)
        contact = list(Contact)[chances.argmax()]
    # A pile scores the same however its pigs lie, and whether or not it is at the wall.
    piled = chances is not None and contact is not Contact.APART and contact_doubt(chances) is None
    doubts = [pose_doubt(picture, pig, index) for index, pig in enumerate(pigs) if not piled]
    doubts += [place_doubt(places[pig], pig, index, piled) for index, pig in enumerate(pigs)]
    doubts += [None if chances is None else contact_doubt(chances), count_doubt(picture, pigs, suspects)]
    hogs = tuple(_seen(pig, list(Place)[places[pig].argmax()]) for pig in pigs)
    return Reading(hogs, contact, tuple(filter(None, doubts)), tray)


def _seen(pig: Posed, place: Place = Place.INSIDE) -> SeenHog:
    outline = tuple(map(tuple, pig.sighting.outline.tolist()))
    return SeenHog(pig.pose, confidence_in(pig), pig.sighting.box, outline, place)
