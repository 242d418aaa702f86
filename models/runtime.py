"""Opening an ONNX file in ONNX Runtime."""

import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read once, on import

import numpy as np
import onnxruntime

from ..core.errors import HogEyeError
from ..core.geometry import Array

SHIPPED_WEIGHTS = Path(__file__).parent / "weights"
DETECTOR_FILE = "detector.onnx"
CROP_NETWORK_FILE = "crop_network.onnx"
POSE_NETWORK_FILE = "pose_network.onnx"
CONTACT_NETWORK_FILE = "contact_network.onnx"
TRAY_NETWORK_FILE = "tray_network.onnx"
EDGE_NETWORK_FILE = "edge_network.onnx"
CHANGE_NETWORK_FILE = "change_network.onnx"


def open_network(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    # The networks are too small to gain from more threads.
    options.intra_op_num_threads = min(2, os.cpu_count() or 1)
    options.add_session_config_entry("session.force_spinning_stop", "1")  # or they would spin between runs
    options.log_severity_level = 4
    try:
        return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    except Exception as error:  # ONNX Runtime's errors share no narrower base.
        raise HogEyeError(f"{path}: missing, or not an ONNX network") from error


def softmax(logits: Array) -> Array:
    odds = np.exp(logits.astype(float) - logits.max())
    return odds / odds.sum()
