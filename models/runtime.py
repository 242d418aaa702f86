"""Running an ONNX file in ONNX Runtime."""

import os
from collections.abc import Sequence
from copy import copy
from pathlib import Path
from typing import ClassVar, Self

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import

import cv2
import numpy as np
import onnxruntime

from ..core.cores import CORES
from ..core.errors import HogEyeError
from ..core.geometry import Array

onnxruntime.disable_telemetry_events()  # Windows has events of its own

SHIPPED_WEIGHTS = Path(__file__).parent / "weights"
DETECTOR_FILE = "detector.onnx"
QUICK_DETECTOR_FILE = "quick_detector.onnx"
CROP_NETWORK_FILE = "crop_network.onnx"
POSE_NETWORK_FILE = "pose_network.onnx"
CONTACT_NETWORK_FILE = "contact_network.onnx"
TRAY_NETWORK_FILE = "tray_network.onnx"
EDGE_NETWORK_FILE = "edge_network.onnx"
CHANGE_NETWORK_FILE = "change_network.onnx"
THREADS = 2  # The networks are too small to gain from more.


class Network:
    """From a batch of 8-bit pictures to a list of arrays. Several threads may run one at once."""

    outputs: ClassVar[Sequence[str] | None] = None  # by name, or else all of them

    def __init__(self, path: Path, threads: int = THREADS) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = min(threads, CORES)
        options.add_session_config_entry("session.force_spinning_stop", "1")  # or they spin between runs
        # Each network would hold on to the most memory that it ever needed.
        options.enable_mem_pattern = options.enable_cpu_mem_arena = False
        options.log_severity_level = 4
        try:
            self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # ONNX Runtime's errors share no narrower base.
            raise HogEyeError(f"{path}: missing, or not an ONNX network") from error
        [given] = self._session.get_inputs()
        self._input, self._takes_bgra = given.name, given.shape[-1] == 4  # as the 8-bit networks do

    def run(self, pictures: Array) -> list[Array]:
        if self._takes_bgra:
            padded = cv2.cvtColor(pictures.reshape(-1, *pictures.shape[2:]), cv2.COLOR_BGR2BGRA)
            pictures = padded.reshape(*pictures.shape[:3], 4)
        return list(map(np.asarray, self._session.run(self.outputs, {self._input: pictures})))


class HandedNetwork(Network):
    """One that tells a pig's left from its right."""

    mirrored = False

    def for_mirror(self) -> Self:
        """The same network, for mirrored pictures: it flips each crop, and flips its answers back.

        Outlines stay in the picture's coordinates. Rotations become reflections, with a determinant of -1,
        which place the figurine's mirror image. So the stages that follow needn't know of the mirror.
        """
        other = copy(self)
        other.mirrored = True
        return other


def softmax(logits: Array) -> Array:
    odds = np.exp(logits.astype(float) - logits.max())
    return odds / odds.sum()
