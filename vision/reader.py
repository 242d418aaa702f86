"""From a picture to a reading. Photos, videos and live cameras all come through here."""

from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from ..core.geometry import Array, Box
from ..core.reading import Reading
from ..core.repaint import Repaint
from ..core.tray import Tray
from ..models import runtime
from ..models.contact_network import ContactNetwork
from ..models.crop_network import CropNetwork, Segmentation
from ..models.detector import Detector
from ..models.mask_network import MaskNetwork
from ..models.pose_network import PoseNetwork
from .pigs.doubts import count_doubt
from .pigs.finder import PigFinder
from .pigs.landing import LandingReader, hog_reading
from .pigs.poses import PoseEstimate
from .scene.distortion import doubted, is_likely, is_unsure
from .scene.mirror import MAY_BE_MIRRORED, MirrorJudge, is_mirrored
from .scene.model import SceneModel
from .scene.stretch import (
    MAY_BE_STRETCHED,
    UnstretchedReader,
    likeliest_stretch,
    may_be_misread,
    weighed_for_stretch,
)
from .scene.tray.finder import find_trays
from .scene.tray.search import TraySearch
from .throws.changes import Changes, find_changes

_PLAIN = 0.55  # a mask's crispness


class _Found(NamedTuple):
    picture: Array  # repainted, if that showed the pigs more plainly
    pigs: list[Segmentation]
    suspects: list[Box]
    mirrored: bool  # whether they were taken for mirror images


class Reader:
    def __init__(self, weights: Path = runtime.SHIPPED_WEIGHTS, threads: int = runtime.THREADS) -> None:
        """One thread is best where other work keeps the cores busy."""
        self.weights = weights
        self.repaint: Repaint | None = None  # what it has been taught of its owner's pigs
        pose_network = PoseNetwork(weights / runtime.POSE_NETWORK_FILE, threads)
        quick_detector = Detector(weights / runtime.QUICK_DETECTOR_FILE, threads)
        detector = Detector(weights / runtime.DETECTOR_FILE, threads)
        self.crop_network = CropNetwork(weights / runtime.CROP_NETWORK_FILE, threads)
        contact_network = ContactNetwork(weights / runtime.CONTACT_NETWORK_FILE, threads)
        self._tray_network = MaskNetwork(weights / runtime.TRAY_NETWORK_FILE, threads)
        self._edge_network = MaskNetwork(weights / runtime.EDGE_NETWORK_FILE, threads)
        self._change_network = MaskNetwork(weights / runtime.CHANGE_NETWORK_FILE, threads)
        self._mirror_judge = MirrorJudge(self.crop_network, pose_network)
        # Each stage twice: for pictures as they are, and for mirrored ones.
        ways = (self.crop_network, pose_network), (self.crop_network.for_mirror(), pose_network.for_mirror())
        self._finders = [PigFinder(quick_detector, detector, *networks) for networks in ways]
        self._landings = [LandingReader(*networks, contact_network) for networks in ways]
        self._unstretched = [
            UnstretchedReader(landings, crops)
            for landings, (crops, _) in zip(self._landings, ways, strict=True)
        ]

    def repainting(self, repaint: Repaint | None) -> "Reader":
        """The same networks, taught otherwise."""
        other = copy(self)
        other.repaint = repaint
        return other

    def read(self, picture: Array, find_tray: bool = True, judge_mirror: bool = True) -> Reading:
        """A photo on its own. One that is known to be the right way round needs no `judge_mirror`."""
        trays = find_trays(self._tray_network, self._edge_network, picture) if find_tray else ()
        return self._settle([picture], SceneModel(judges_mirror=judge_mirror), trays, is_photo=True)[0]

    def find_trays(self, picture: Array, scene: SceneModel) -> SceneModel:
        """Find the trays again, unless they look as they did."""
        if scene.tray_search and scene.tray_search.stands_for(picture):
            return scene
        trays = find_trays(self._tray_network, self._edge_network, picture)
        last = scene.tray_search
        return replace(
            scene, tray_search=last.followed_by(picture, trays) if last else TraySearch(picture, trays)
        )

    def judge(self, pictures: Sequence[Array], scene: SceneModel) -> tuple[Reading, SceneModel]:
        """Pigs at rest in these frames, the newest first; and what is known of the table after them."""
        return self._settle(pictures, scene, scene.trays, is_photo=False)

    def glance(self, picture: Array, scene: SceneModel, thorough: bool) -> Reading:
        """A quick look, enough to follow pigs that may still be moving. It judges no contact or place."""
        picture, segmentations, suspects, mirrored = self._find(picture, scene, is_mirrored(scene), thorough)
        pigs = [PoseEstimate(pig, pig.pose_chances, pig.rotation) for pig in segmentations]
        doubt = count_doubt(picture, pigs, suspects)
        return Reading(tuple(map(hog_reading, pigs)), doubts=(doubt,) if doubt else (), mirrored=mirrored)

    def changes(self, picture: Array, backdrop: Array, pig_span: float) -> Changes:
        return find_changes(self._change_network, picture, backdrop, pig_span)

    def _find(self, picture: Array, scene: SceneModel, mirrored: bool, thorough: bool = True) -> _Found:
        """In the picture as it is, unless a lesson's repaint shows the pigs more plainly."""
        finder = self._finders[mirrored]
        found = _Found(picture, *finder.find(picture, scene, thorough), mirrored)
        if self.repaint and _plainness(found.pigs)[0] < 2:
            repainted, its_scene = self.repaint.applied_to(picture), scene.for_repainted(self.repaint)
            other = _Found(repainted, *finder.find(repainted, its_scene, thorough), mirrored)
            if _plainness(other.pigs) > _plainness(found.pigs):
                return other
        return found

    def _settle(
        self, pictures: Sequence[Array], scene: SceneModel, trays: Sequence[Tray], is_photo: bool
    ) -> tuple[Reading, SceneModel]:
        found = self._find(pictures[0], scene, is_mirrored(scene))
        scene = self._mirror_judge.weighed(found.picture, found.pigs[:2], scene)
        if is_mirrored(scene) != found.mirrored:
            found = self._find(pictures[0], scene, is_mirrored(scene))
        # A camera is judged whatever its pigs, since its later landings gain by it.
        if not is_photo or trays or may_be_misread(found.pigs[:2]):
            scene = weighed_for_stretch(found.picture.shape[1::-1], found.pigs[:2], scene)
        _, stretch_odds = likeliest_stretch(scene)
        stretched = is_likely(stretch_odds)

        def read(found: _Found, stretched: bool) -> tuple[Reading, SceneModel]:
            # Earlier frames are of no use beside a repainted one.
            frames = pictures if found.picture is pictures[0] else [found.picture]
            landings = self._unstretched if stretched else self._landings
            return landings[found.mirrored].read(frames, found.pigs, found.suspects, scene, trays)

        reading, learned = read(found, stretched)
        if scene.judges_mirror and is_unsure(scene.mirror_odds):
            rival, _ = read(self._find(pictures[0], scene, not found.mirrored), stretched)
            reading = doubted(reading, rival, scene.mirror_odds, MAY_BE_MIRRORED)
        if is_unsure(stretch_odds):
            rival, _ = read(found, not stretched)
            reading = doubted(reading, rival, stretch_odds, MAY_BE_STRETCHED)
        return replace(reading, mirrored=found.mirrored), learned


def _plainness(pigs: list[Segmentation]) -> tuple[int, float]:
    """How many are plain to see; and, only with none, how nearly. So an ordinary pig is read as ever."""
    plain = sum(pig.crispness >= _PLAIN for pig in pigs[:2])
    return plain, 0 if plain else sum(pig.crispness for pig in pigs[:2])
