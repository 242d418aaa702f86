"""From a picture to a reading. Photos, videos and live cameras all come through here."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..core.geometry import Array, Box
from ..core.reading import Reading, SeenHog
from ..models.crop_network import CropNetwork
from ..models.detector import Detector
from ..models.pose_network import PoseNetwork
from ..models.runtime import CROP_NETWORK_FILE, DETECTOR_FILE, POSE_NETWORK_FILE, SHIPPED_WEIGHTS
from ..rules.hogs import Contact, Pose
from .contact import contact_chances
from .doubts import confidence_in, contact_doubt, count_doubt, pose_doubt
from .finder import PigFinder
from .memory import Memory
from .poses import Posed, settle_poses
from .slant import Slant


class Reader:
    def __init__(self, weights: Path = SHIPPED_WEIGHTS) -> None:
        detector, crop_network = Detector(weights / DETECTOR_FILE), CropNetwork(weights / CROP_NETWORK_FILE)
        self._pose_network = PoseNetwork(weights / POSE_NETWORK_FILE)
        self._finder = PigFinder(detector, crop_network, self._pose_network)

    def read(self, picture: Array) -> Reading:
        """A photo on its own."""
        return self._settle(picture, Memory())[0]

    def judge(self, picture: Array, memory: Memory) -> tuple[Reading, Memory]:
        """Pigs at rest, given what is known of the table; and what is known of it after them."""
        reading, slant = self._settle(picture, memory)
        return reading, replace(memory, slant=slant).having_seen(picture, [hog.box for hog in reading.hogs])

    def glance(self, picture: Array, memory: Memory) -> Reading:
        """A quick reading, good enough to follow pigs that may still be moving."""
        sightings, suspects = self._finder.find(picture, memory)
        pigs = [Posed(pig, pig.pose_chances, pig.rotation) for pig in sightings]
        return _reading(picture, pigs, suspects, memory.slant)

    def _settle(self, picture: Array, memory: Memory) -> tuple[Reading, Slant]:
        sightings, suspects = self._finder.find(picture, memory)
        pigs, slant = settle_poses(self._pose_network, picture, sightings, memory.slant)
        return _reading(picture, pigs, suspects, slant), slant


def _reading(picture: Array, pigs: list[Posed], suspects: Sequence[Box], slant: Slant) -> Reading:
    # The two likeliest to be pigs are in play. Of those, the one with the surer pose comes first.
    pigs = sorted(pigs[:2], key=confidence_in, reverse=True) + pigs[2:]
    doubts, contact = [pose_doubt(picture, pig, index) for index, pig in enumerate(pigs)], Contact.APART
    if len(pigs) >= 2:
        chances = contact_chances(pigs[0], pigs[1], slant, picture.shape[1::-1])
        contact = list(Contact)[chances.argmax()]
        doubts.append(contact_doubt(chances))
    doubts.append(count_doubt(picture, pigs, suspects))
    return Reading(tuple(map(_seen, pigs)), contact, tuple(filter(None, doubts)))


def _seen(pig: Posed) -> SeenHog:
    outline = tuple(map(tuple, pig.sighting.outline.tolist()))
    return SeenHog(list(Pose)[pig.chances.argmax()], confidence_in(pig), pig.sighting.box, outline)
