"""From a picture to a reading. Photos, videos and live cameras all come through here."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.geometry import Array, Box
from ..core.reading import Reading, SeenHog
from ..core.repaint import Repaint
from ..core.tray import Tray
from ..models import runtime
from ..models.contact_network import ContactNetwork
from ..models.crop_network import CropNetwork, Sighting
from ..models.detector import Detector
from ..models.mask_network import MaskNetwork
from ..models.pose_network import PoseNetwork
from ..rules.hogs import Contact, Place
from .changes import Changes, find_changes
from .contact import contact_chances, looked_at_again, pigs_meeting
from .doubts import confidence_in, contact_doubt, count_doubt, place_doubt, pose_doubt
from .finder import PigFinder
from .memory import Memory
from .pen import choose_pen
from .place import place_chances
from .placing import Lens
from .poses import Posed, settle_poses
from .slant import Slant
from .survey import Survey
from .tray_finder import find_trays

_PLAIN = 0.55  # a mask's crispness
_APART = np.array([contact is Contact.APART for contact in Contact], float)


class Reader:
    def __init__(self, weights: Path = runtime.SHIPPED_WEIGHTS, threads: int = runtime.THREADS) -> None:
        """One thread is best where other work keeps the cores busy."""
        self.weights = weights
        self.repaint: Repaint | None = None  # what it has been taught of its owner's pigs
        self._pose_network = PoseNetwork(weights / runtime.POSE_NETWORK_FILE, threads)
        quick_detector = Detector(weights / runtime.QUICK_DETECTOR_FILE, threads)
        detector = Detector(weights / runtime.DETECTOR_FILE, threads)
        self.crop_network = CropNetwork(weights / runtime.CROP_NETWORK_FILE, threads)
        self._contact_network = ContactNetwork(weights / runtime.CONTACT_NETWORK_FILE, threads)
        self._tray_network = MaskNetwork(weights / runtime.TRAY_NETWORK_FILE, threads)
        self._edge_network = MaskNetwork(weights / runtime.EDGE_NETWORK_FILE, threads)
        self._change_network = MaskNetwork(weights / runtime.CHANGE_NETWORK_FILE, threads)
        self._finder = PigFinder(quick_detector, detector, self.crop_network, self._pose_network)

    def repainting(self, repaint: Repaint | None) -> "Reader":
        """The same networks, taught otherwise."""
        other = copy(self)
        other.repaint = repaint
        return other

    def read(self, picture: Array, find_tray: bool = True) -> Reading:
        """A photo on its own."""
        trays = find_trays(self._tray_network, self._edge_network, picture) if find_tray else ()
        return self._settle(picture, Memory(), trays)[0]

    def survey(self, picture: Array, memory: Memory) -> Memory:
        """Find the trays again, unless they look as they did."""
        if memory.survey and memory.survey.stands_for(picture):
            return memory
        trays = find_trays(self._tray_network, self._edge_network, picture)
        # In poorer light, the network may lose a tray that is plainly still there.
        if not trays and memory.survey and memory.survey.is_still_shown_in(picture):
            trays = memory.trays
        return replace(memory, survey=Survey(picture, trays))

    def judge(self, picture: Array, memory: Memory) -> tuple[Reading, Memory]:
        """Pigs at rest, given what is known of the table; and what is known of it after them."""
        reading, slant = self._settle(picture, memory, memory.trays)
        return reading, replace(memory, slant=slant, pen=reading.tray)

    def glance(self, picture: Array, memory: Memory, thorough: bool) -> Reading:
        """A quick look, enough to follow pigs that may still be moving. It judges no contact or place."""
        picture, sightings, suspects = self._find(picture, memory, thorough)
        pigs = [Posed(pig, pig.pose_chances, pig.rotation) for pig in sightings]
        doubt = count_doubt(picture, pigs, suspects)
        return Reading(tuple(map(_seen, pigs)), doubts=(doubt,) if doubt else ())

    def changes(self, picture: Array, backdrop: Array, pig_span: float) -> Changes:
        return find_changes(self._change_network, picture, backdrop, pig_span)

    def _find(
        self, picture: Array, memory: Memory, thorough: bool
    ) -> tuple[Array, list[Sighting], list[Box]]:
        """In the picture as it is, unless a lesson's repaint shows the pigs more plainly."""
        pigs, suspects = self._finder.find(picture, memory, thorough)
        if self.repaint and _plainness(pigs)[0] < 2:
            repainted = self.repaint.applied_to(picture)
            others, other_suspects = self._finder.find(
                repainted, memory.for_repainted(self.repaint), thorough
            )
            if _plainness(others) > _plainness(pigs):
                return repainted, others, other_suspects
        return picture, pigs, suspects

    def _settle(self, picture: Array, memory: Memory, trays: Sequence[Tray]) -> tuple[Reading, Slant]:
        picture, sightings, suspects = self._find(picture, memory, thorough=True)
        pigs, slant = settle_poses(self._pose_network, picture, sightings, memory.slant)
        tray = (
            choose_pen(trays, [pig.box for pig in sightings], memory.pen) if memory.finds_tray else memory.pen
        )
        lens, normal = Lens(slant.lens, picture.shape[1::-1]), slant.normal
        places = {pig.sighting: place_chances(pig, normal, tray, lens) for pig in pigs}
        pigs, meeting = pigs_meeting(self._contact_network, picture, _in_play(pigs, places))
        contact = meeting.chances if meeting else _APART
        if meeting and pigs[0].sighting is not pigs[1].sighting:
            first, second = (
                looked_at_again(self.crop_network, self._pose_network, picture, pig, lens) for pig in pigs[:2]
            )
            contact = contact_chances(first, second, meeting, normal, lens)
        return replace(_reading(picture, pigs, places, contact, suspects), tray=tray), slant


def _plainness(pigs: list[Sighting]) -> tuple[int, float]:
    """How many are plain to see; and, only with none, how nearly. So an ordinary pig is read as ever."""
    plain = sum(pig.crispness >= _PLAIN for pig in pigs[:2])
    return plain, 0 if plain else sum(pig.crispness for pig in pigs[:2])


def _in_play(pigs: list[Posed], places: Mapping[Sighting, Array]) -> list[Posed]:
    """Spare pigs outside the tray don't count. Of the two in play, the surer pose comes first."""
    penned = [pig for pig in pigs if list(Place)[places[pig.sighting].argmax()] is not Place.ESCAPED]
    pigs = penned if len(penned) >= 2 else penned + [pig for pig in pigs if pig not in penned]
    return sorted(pigs[:2], key=confidence_in, reverse=True) + pigs[2:]


def _reading(
    picture: Array,
    pigs: list[Posed],
    places: Mapping[Sighting, Array],
    contacts: Array,
    suspects: Sequence[Box],
) -> Reading:
    contact, unsure = list(Contact)[contacts.argmax()], contact_doubt(contacts)
    # A pile scores the same however its pigs lie, and whether or not it is at the wall.
    piled = contact is not Contact.APART and not unsure
    doubts = [pose_doubt(picture, pig, index) for index, pig in enumerate(pigs) if not piled]
    doubts += [place_doubt(places[pig.sighting], pig, index, piled) for index, pig in enumerate(pigs)]
    doubts += [unsure, count_doubt(picture, pigs, suspects)]
    hogs = tuple(_seen(pig, list(Place)[places[pig.sighting].argmax()]) for pig in pigs)
    return Reading(hogs, contact, tuple(filter(None, doubts)))


def _seen(pig: Posed, place: Place = Place.INSIDE) -> SeenHog:
    outline = tuple(map(tuple, pig.sighting.outline.tolist()))
    return SeenHog(pig.pose, confidence_in(pig), pig.sighting.box, outline, place)
