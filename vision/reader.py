"""From a picture to a reading. Photos, videos and live cameras all come through here."""

from collections.abc import Mapping, Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..core.geometry import Array, Box
from ..core.reading import HogReading, Reading
from ..core.repaint import Repaint
from ..core.tray import Tray
from ..models import runtime
from ..models.contact_network import ContactNetwork
from ..models.crop_network import CropNetwork, Segmentation
from ..models.detector import Detector
from ..models.mask_network import MaskNetwork
from ..models.pose_network import PoseNetwork
from ..rules.hogs import Contact, Place
from .pigs.contact import contact_chances, looked_at_again, pigs_meeting
from .pigs.doubts import confidence_in, contact_doubt, count_doubt, place_doubt, pose_doubt
from .pigs.finder import PigFinder
from .pigs.place import place_chances
from .pigs.poses import PoseEstimate, settle_poses
from .pigs.shape_fit import Lens
from .scene.model import SceneModel
from .scene.plane import Plane
from .scene.tray.finder import find_trays
from .scene.tray.pen import choose_pen
from .scene.tray.search import TraySearch
from .throws.changes import Changes, find_changes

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
        return self._settle(picture, SceneModel(), trays)[0]

    def find_trays(self, picture: Array, scene: SceneModel) -> SceneModel:
        """Find the trays again, unless they look as they did."""
        if scene.tray_search and scene.tray_search.stands_for(picture):
            return scene
        trays = find_trays(self._tray_network, self._edge_network, picture)
        # In poorer light, the network may lose a tray that is plainly still there.
        if not trays and scene.tray_search and scene.tray_search.is_still_shown_in(picture):
            trays = scene.trays
        return replace(scene, tray_search=TraySearch(picture, trays))

    def judge(self, pictures: Sequence[Array], scene: SceneModel) -> tuple[Reading, SceneModel]:
        """Pigs at rest in these frames, the newest first; and what is known of the table after them."""
        reading, plane = self._settle(pictures[0], scene, scene.trays)
        return reading, replace(scene, plane=plane, pen=reading.tray)

    def glance(self, picture: Array, scene: SceneModel, thorough: bool) -> Reading:
        """A quick look, enough to follow pigs that may still be moving. It judges no contact or place."""
        picture, segmentations, suspects = self._find(picture, scene, thorough)
        pigs = [PoseEstimate(pig, pig.pose_chances, pig.rotation) for pig in segmentations]
        doubt = count_doubt(picture, pigs, suspects)
        return Reading(tuple(map(_seen, pigs)), doubts=(doubt,) if doubt else ())

    def changes(self, picture: Array, backdrop: Array, pig_span: float) -> Changes:
        return find_changes(self._change_network, picture, backdrop, pig_span)

    def _find(
        self, picture: Array, scene: SceneModel, thorough: bool
    ) -> tuple[Array, list[Segmentation], list[Box]]:
        """In the picture as it is, unless a lesson's repaint shows the pigs more plainly."""
        pigs, suspects = self._finder.find(picture, scene, thorough)
        if self.repaint and _plainness(pigs)[0] < 2:
            repainted = self.repaint.applied_to(picture)
            others, other_suspects = self._finder.find(repainted, scene.for_repainted(self.repaint), thorough)
            if _plainness(others) > _plainness(pigs):
                return repainted, others, other_suspects
        return picture, pigs, suspects

    def _settle(self, picture: Array, scene: SceneModel, trays: Sequence[Tray]) -> tuple[Reading, Plane]:
        picture, segmentations, suspects = self._find(picture, scene, thorough=True)
        pigs, plane = settle_poses(self._pose_network, picture, segmentations, scene.plane)
        tray = (
            choose_pen(trays, [pig.box for pig in segmentations], scene.pen)
            if scene.finds_tray
            else scene.pen
        )
        lens, normal = Lens(plane.lens, picture.shape[1::-1]), plane.normal
        places = {pig.segmentation: place_chances(pig, normal, tray, lens) for pig in pigs}
        pigs, meeting = pigs_meeting(self._contact_network, picture, _in_play(pigs, places))
        contact = meeting.chances if meeting else _APART
        if meeting and pigs[0].segmentation is not pigs[1].segmentation:
            first, second = (
                looked_at_again(self.crop_network, self._pose_network, picture, pig, lens) for pig in pigs[:2]
            )
            contact = contact_chances(first, second, meeting, normal, lens)
        return replace(_reading(picture, pigs, places, contact, suspects), tray=tray), plane


def _plainness(pigs: list[Segmentation]) -> tuple[int, float]:
    """How many are plain to see; and, only with none, how nearly. So an ordinary pig is read as ever."""
    plain = sum(pig.crispness >= _PLAIN for pig in pigs[:2])
    return plain, 0 if plain else sum(pig.crispness for pig in pigs[:2])


def _in_play(pigs: list[PoseEstimate], places: Mapping[Segmentation, Array]) -> list[PoseEstimate]:
    """Spare pigs outside the tray don't count. Of the two in play, the surer pose comes first."""
    penned = [pig for pig in pigs if list(Place)[places[pig.segmentation].argmax()] is not Place.ESCAPED]
    pigs = penned if len(penned) >= 2 else penned + [pig for pig in pigs if pig not in penned]
    return sorted(pigs[:2], key=confidence_in, reverse=True) + pigs[2:]


def _reading(
    picture: Array,
    pigs: list[PoseEstimate],
    places: Mapping[Segmentation, Array],
    contacts: Array,
    suspects: Sequence[Box],
) -> Reading:
    contact, unsure = list(Contact)[contacts.argmax()], contact_doubt(contacts)
    # A pile scores the same however its pigs lie, and whether or not it is at the wall.
    piled = contact is not Contact.APART and not unsure
    doubts = [pose_doubt(picture, pig, index) for index, pig in enumerate(pigs) if not piled]
    doubts += [place_doubt(places[pig.segmentation], pig, index, piled) for index, pig in enumerate(pigs)]
    doubts += [unsure, count_doubt(picture, pigs, suspects)]
    hogs = tuple(_seen(pig, list(Place)[places[pig.segmentation].argmax()]) for pig in pigs)
    return Reading(hogs, contact, tuple(filter(None, doubts)))


def _seen(pig: PoseEstimate, place: Place = Place.INSIDE) -> HogReading:
    outline = tuple(map(tuple, pig.segmentation.outline.tolist()))
    return HogReading(pig.pose, confidence_in(pig), pig.segmentation.box, outline, place)
