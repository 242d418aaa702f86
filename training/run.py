"""The recipe for the networks. Each step keeps its work in the run's folder, and resumes from there."""

import json
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from ..core.files import replacing
from ..core.geometry import Array
from ..core.photos import photos_in, read_photo
from ..core.pictures import shrink
from ..core.progress import Progress
from ..datasets.folders import claim
from ..datasets.labelled import confirmed_in, from_picture, read_dataset
from ..datasets.sim.dataset import Recipe, simulate
from ..models.crop_network import CropNetwork
from ..models.pose_network import PoseNetwork
from ..models.runtime import (
    CHANGE_NETWORK_FILE,
    CONTACT_NETWORK_FILE,
    CROP_NETWORK_FILE,
    DETECTOR_FILE,
    EDGE_NETWORK_FILE,
    POSE_NETWORK_FILE,
    QUICK_DETECTOR_FILE,
    SHIPPED_WEIGHTS,
    TRAY_NETWORK_FILE,
)
from .change_samples import ChangeSamples
from .contact_model import ContactModel
from .contact_samples import ContactSamples
from .crop_model import CropModel
from .crop_samples import CropSamples, hardest_views
from .cutouts import Cutouts
from .detector_samples import DetectorSamples
from .detector_tiles import PIG_PIXELS, TILE, write_tiles
from .detector_trainer import export_detector, train_detector
from .edge_model import EdgeModel
from .edge_samples import EdgeSamples
from .mask_model import ChangeModel, TrayModel
from .pose_model import PoseModel
from .pose_samples import PoseSamples
from .quick_detector_model import QuickDetectorModel
from .real_pigs import RealPig, label_real_pigs
from .renders import Renders
from .trainer import Course, export_learner, train
from .tray_renders import TrayRenders
from .tray_samples import TraySamples
from .tuning import Tuning

# A run's effort scales these. docs/model-card.md says how the shipped weights differ.
_CLOSE_UPS, _POSE_VIEWS, _VIEWS = 40_000, 120_000, 16_000
_CROP_STEPS_ON_RENDERS, _CROP_STEPS, _CROP_STEPS_ON_HARD = 4_000, 33_000, 4_500
_POSE_STEPS_ON_RENDERS, _POSE_STEPS = 14_000, 800
_CONTACT_VIEWS, _CONTACT_STEPS = 72_000, 27_000
_DETECTOR_EPOCHS, _QUICK_DETECTOR_STEPS = 18, 22_000
_CROP_ROUNDING, _POSE_ROUNDING, _CONTACT_ROUNDING, _DETECTOR_ROUNDING = 1_600, 1_000, 1_200, 500  # steps
_TRAY_VIEWS, _CUTOUTS, _TRAY_STEPS, _CHANGE_STEPS = 26_000, 400, 23_000, 7_000
_EDGE_VIEWS, _EDGE_STEPS = 7_000, 10_000


class Run:
    def __init__(
        self,
        folder: Path,
        photos: Path | None,
        effort: float,
        seed: int,
        progress: Progress,
        datasets: Sequence[Path] = (),
    ) -> None:
        """`photos` holds `pigs`, a YOLO folder, and may hold pigless `textures`, `clutter` and `hands`."""
        self._folder, self._effort, self._seed, self._progress = folder, effort, seed, progress
        kinds = {name: photos_in(photos / name) for name in ("textures", "clutter", "hands") if photos}
        self._backgrounds = tuple(photos / name for name in ("textures", "clutter") if photos and kinds[name])
        self._background_photos = [photo for path in self._backgrounds for photo in kinds[path.name]]
        self._negative_photos = [photo for found in kinds.values() for photo in found]
        self._labelled = read_dataset(photos / "pigs", "train").photos if photos else []
        self._bare_photos = [photo.path for photo in self._labelled[::5]]  # which show no tray
        for dataset in datasets:
            self._labelled += [
                from_picture(each) for each in confirmed_in(dataset) if each.split in ("", "train")
            ]
        counts = {"real": len(self._labelled), "negatives": len(self._negative_photos)}
        claim(folder, {"effort": effort, "seed": seed, **counts})
        self.weights = folder / "weights"

    def build_crop_network(self) -> None:
        samples, rough = self._crop_samples(self._real_pigs), self._folder / "crop.onnx"
        steps, start = self._scaled(_CROP_STEPS), self._crop_on_renders
        self._teach("crop", Course(CropModel, samples.batch, steps, self._seed + 1, start=start), rough)
        samples = replace(samples, hard_views=self._hard_views(rough))
        steps, start = self._scaled(_CROP_STEPS_ON_HARD), rough.with_suffix(".pt")
        course = Course(CropModel, samples.batch, steps, self._seed + 4, 4e-4, start)
        self._teach("crop-hard", course, self.weights / CROP_NETWORK_FILE, _CROP_ROUNDING)

    def build_contact_network(self) -> None:
        if not (self.weights / CROP_NETWORK_FILE).exists():
            self.build_crop_network()
        recipe = Recipe(self._seed + 8, (120, 120), framing="contact", backgrounds=self._backgrounds)
        samples = ContactSamples(
            self._renders("contact-views", recipe, _CONTACT_VIEWS), self._close_ups, self._real_pigs
        )
        steps, start = self._scaled(_CONTACT_STEPS), self._folder / "crop-hard.pt"
        course = Course(ContactModel, samples.batch, steps, self._seed + 8, 8e-4, start)
        self._teach("contact", course, self.weights / CONTACT_NETWORK_FILE, _CONTACT_ROUNDING)

    def build_pose_network(self) -> None:
        self._finish_pose_network("pose", self._real_pigs, self.weights)

    def build_detector(self) -> None:
        views = self._folder / "views"
        recipe = Recipe(self._seed + 1, (TILE, TILE), PIG_PIXELS, backgrounds=self._backgrounds)
        simulate(views, recipe, self._scaled(_VIEWS), self._progress)
        tiles = write_tiles(
            self._folder / "tiles",
            views,
            self._real_pigs,
            self._negatives,
            self._background_photos,
            self._seed,
            self._progress,
        )
        checkpoint = train_detector(
            self._folder / "detector", tiles, _DETECTOR_EPOCHS, self._seed, self._progress
        )
        batch = DetectorSamples(tiles.parent).batch
        tuning = Tuning(batch, self._scaled(_DETECTOR_ROUNDING), self._progress)
        if not (self.weights / DETECTOR_FILE).exists():
            export_detector(checkpoint, self.weights / DETECTOR_FILE, tuning)
        course = Course(QuickDetectorModel, batch, self._scaled(_QUICK_DETECTOR_STEPS), self._seed + 10, 3e-3)
        self._teach("quick-detector", course, self.weights / QUICK_DETECTOR_FILE, _DETECTOR_ROUNDING)

    def build_tray_network(self) -> None:
        bare = self._negatives + [read_photo(photo) for photo in self._bare_photos]
        samples = TraySamples(self._tray_views, self._cutouts, _small(bare))
        course = Course(TrayModel, samples.batch, self._scaled(_TRAY_STEPS), self._seed + 5, batch_size=24)
        self._teach("tray", course, self.weights / TRAY_NETWORK_FILE)

    def build_edge_network(self) -> None:
        samples = EdgeSamples((self._edge_views, self._edge_views, self._tray_views), self._cutouts)
        course = Course(
            EdgeModel, samples.batch, self._scaled(_EDGE_STEPS), self._seed + 9, 3e-3, batch_size=16
        )
        self._teach("edge", course, self.weights / EDGE_NETWORK_FILE)

    def build_change_network(self) -> None:
        hands = [photo for photo in self._negative_photos if photo not in self._background_photos]
        photos = (_small(map(read_photo, kind)) for kind in (self._background_photos, hands))
        samples = ChangeSamples(self._tray_views, self._cutouts, *photos)
        steps = self._scaled(_CHANGE_STEPS)
        course = Course(ChangeModel, samples.batch, steps, self._seed + 6, batch_size=32)
        self._teach("change", course, self.weights / CHANGE_NETWORK_FILE)

    def weights_without(self, shoot: str) -> Path:
        """A folder of weights whose crop and pose networks have seen no pig of that shoot."""
        folder = self._folder / f"without-{shoot}"
        leave_out = shutil.ignore_patterns(POSE_NETWORK_FILE)
        shutil.copytree(self.renders_only, folder, ignore=leave_out, dirs_exist_ok=True)
        others = [pig for pig in self._real_pigs if pig.shoot != shoot]
        self._finish_pose_network(
            "pose" if others == self._real_pigs else f"pose-without-{shoot}", others, folder
        )
        return folder

    @cached_property
    def renders_only(self) -> Path:
        """Weights whose crop and pose networks have seen no real pig. The others are the shipped ones."""
        folder = self._crop_on_renders.with_name("renders-only")
        _ = self._pose_on_renders
        for path in SHIPPED_WEIGHTS.glob("*.onnx"):
            if path.name not in (CROP_NETWORK_FILE, POSE_NETWORK_FILE):
                shutil.copy(path, folder)
        return folder

    @cached_property
    def _crop_on_renders(self) -> Path:
        path = self._folder / "renders-only" / CROP_NETWORK_FILE
        if not path.exists():
            course = Course(
                CropModel, self._crop_samples([]).batch, self._scaled(_CROP_STEPS_ON_RENDERS), self._seed
            )
            self._teach("crop-renders-only", course, path, _CROP_ROUNDING)
        return self._folder / "crop-renders-only.pt"

    @cached_property
    def _pose_on_renders(self) -> Path:
        path = self._folder / "renders-only" / POSE_NETWORK_FILE
        if not path.exists():
            steps = self._scaled(_POSE_STEPS_ON_RENDERS)
            course = Course(PoseModel, self._pose_samples([]).batch, steps, self._seed + 2, peak_rate=1.2e-3)
            self._teach("pose-renders-only", course, path, _POSE_ROUNDING)
        return self._folder / "pose-renders-only.pt"

    def _hard_views(self, crop_network: Path) -> list[int]:
        path = self._folder / "hard-views.json"
        if not path.exists():
            hardest = hardest_views(self._pose_views, CropNetwork(crop_network), self._progress)
            with replacing(path) as unfinished:
                unfinished.write_text(json.dumps(hardest))
        return json.loads(path.read_text())

    def _finish_pose_network(self, name: str, real_pigs: list[RealPig], folder: Path) -> None:
        start, samples = self._pose_on_renders, self._pose_samples(real_pigs)
        course = Course(PoseModel, samples.batch, self._scaled(_POSE_STEPS), self._seed + 3, 1.5e-4, start)
        self._teach(name, course, folder / POSE_NETWORK_FILE, _POSE_ROUNDING)

    def _teach(self, name: str, course: Course, result: Path, rounding_steps: int = 0) -> None:
        """With any `rounding_steps`, the result computes in 8 bits."""
        if result.exists():
            return
        checkpoint = self._folder / f"{name}.pt"
        train(checkpoint, course, self._progress)
        tuning = (
            Tuning(course.batch, self._scaled(rounding_steps), self._progress) if rounding_steps else None
        )
        export_learner(course.learner, checkpoint, result, tuning)

    @cached_property
    def _real_pigs(self) -> list[RealPig]:
        if not self._labelled:
            return []
        teachers = self.renders_only
        networks = CropNetwork(teachers / CROP_NETWORK_FILE), PoseNetwork(teachers / POSE_NETWORK_FILE)
        return label_real_pigs(self._labelled, *networks)

    @cached_property
    def _negatives(self) -> list[Array]:
        return [read_photo(photo) for photo in self._negative_photos]

    @cached_property
    def _close_ups(self) -> Renders:
        recipe = Recipe(self._seed, (128, 128), framing="close", backgrounds=self._backgrounds)
        return self._renders("close-ups", recipe, _CLOSE_UPS)

    @cached_property
    def _pose_views(self) -> Renders:
        recipe = Recipe(self._seed + 2, (116, 116), framing="pose", backgrounds=self._backgrounds)
        return self._renders("pose-views", recipe, _POSE_VIEWS)

    @cached_property
    def _tray_views(self) -> TrayRenders:
        return self._tray_renders("tray-views", self._seed + 5, 224, _TRAY_VIEWS)

    @cached_property
    def _edge_views(self) -> TrayRenders:
        return self._tray_renders("edge-views", self._seed + 9, 448, _EDGE_VIEWS)

    def _tray_renders(self, name: str, seed: int, side: int, count: int) -> TrayRenders:
        recipe = Recipe(seed, (side, side), framing="tray", backgrounds=self._backgrounds)
        simulate(self._folder / name, recipe, self._scaled(count), self._progress)
        return TrayRenders(self._folder / name, self._scaled(count))

    @cached_property
    def _cutouts(self) -> Cutouts:
        return Cutouts.drawn(self._seed, self._scaled(_CUTOUTS))

    def _renders(self, name: str, recipe: Recipe, count: int) -> Renders:
        simulate(self._folder / name, recipe, self._scaled(count), self._progress)
        return Renders(self._folder / name, self._scaled(count))

    def _crop_samples(self, real_pigs: list[RealPig]) -> CropSamples:
        return CropSamples(
            self._close_ups, self._pose_views, self._negatives, real_pigs, self._background_photos
        )

    def _pose_samples(self, real_pigs: list[RealPig]) -> PoseSamples:
        names = sorted({pig.shoot for pig in real_pigs})
        shoots = [[pig for pig in real_pigs if pig.shoot == name] for name in names]
        return PoseSamples(self._pose_views, self._close_ups.without_pigs(), self._negatives, shoots)

    def _scaled(self, amount: int) -> int:
        return max(4, round(amount * self._effort))


def _small(pictures: Iterable[Array]) -> list[Array]:
    return [shrink(picture, 256 / min(picture.shape[:2])) for picture in pictures]
