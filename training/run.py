"""The recipe for both networks. Each step keeps its work in the run's folder, and resumes from there."""

from functools import cached_property
from pathlib import Path

from ..core.geometry import Array
from ..core.photos import photos_in, read_photo
from ..core.progress import Progress
from ..datasets import yolo
from ..datasets.folders import claim
from ..datasets.sim.dataset import Recipe, simulate
from ..models.crop_network import CropNetwork
from ..models.runtime import CROP_NETWORK_FILE, DETECTOR_FILE
from .crop_samples import CropSamples
from .crop_trainer import export_crop_network, train_crop_network
from .detector_tiles import PIG_PIXELS, TILE, write_tiles
from .detector_trainer import export_detector, train_detector
from .real_pigs import RealPig, outline_real_pigs

# What the shipped weights had. A run's effort scales these.
_FIRST_CLOSE_UPS, _FIRST_STEPS = 30_000, 4_000
_CLOSE_UPS, _STEPS = 100_000, 24_000
_VIEWS = 16_000
_DETECTOR_EPOCHS = 18


class Run:
    def __init__(
        self, folder: Path, photos: Path | None, effort: float, seed: int, progress: Progress
    ) -> None:
        """`photos` holds `pigs`, a YOLO folder, and may hold pigless `textures`, `clutter` and `hands`."""
        self._folder, self._effort, self._seed, self._progress = folder, effort, seed, progress
        self._pigs = photos / "pigs" if photos else None
        present = [
            photos / name for name in ("textures", "clutter", "hands") if photos and photos_in(photos / name)
        ]
        self._backgrounds = tuple(path for path in present if path.name != "hands")
        self._background_photos = [photo for path in self._backgrounds for photo in photos_in(path)]
        self._negative_photos = [photo for path in present for photo in photos_in(path)]
        real = yolo.read_split(self._pigs, "train") if self._pigs else {}
        claim(
            folder,
            {"effort": effort, "seed": seed, "real": len(real), "negatives": len(self._negative_photos)},
        )
        self.weights = folder / "weights"

    def build_crop_network(self) -> None:
        start, checkpoint = self._renders_only, self._folder / "crop-network.pt"
        samples = self._crop_samples(_CLOSE_UPS, self._real_pigs)
        train_crop_network(checkpoint, samples, self._scaled(_STEPS), self._seed + 1, self._progress, start)
        export_crop_network(checkpoint, self.weights / CROP_NETWORK_FILE)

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
        export_detector(checkpoint, self.weights / DETECTOR_FILE)

    @cached_property
    def _renders_only(self) -> Path:
        """A first crop network, taught by renders alone. It outlines the real pigs and seeds the second."""
        checkpoint = self._folder / "renders-only.pt"
        if not checkpoint.with_suffix(".onnx").exists():
            samples = self._crop_samples(_FIRST_CLOSE_UPS, [])
            train_crop_network(checkpoint, samples, self._scaled(_FIRST_STEPS), self._seed, self._progress)
            export_crop_network(checkpoint, checkpoint.with_suffix(".onnx"))
        return checkpoint

    @cached_property
    def _real_pigs(self) -> list[RealPig]:
        if self._pigs is None:
            return []
        return outline_real_pigs(self._pigs, CropNetwork(self._renders_only.with_suffix(".onnx")))

    @cached_property
    def _negatives(self) -> list[Array]:
        return [read_photo(photo) for photo in self._negative_photos]

    def _crop_samples(self, count: int, real_pigs: list[RealPig]) -> CropSamples:
        folder, count = self._folder / "close-ups", self._scaled(count)
        simulate(
            folder,
            Recipe(self._seed, (128, 128), close_ups=True, backgrounds=self._backgrounds),
            count,
            self._progress,
        )
        return CropSamples(folder, count, self._negatives, real_pigs, self._background_photos)

    def _scaled(self, amount: int) -> int:
        return max(4, round(amount * self._effort))
