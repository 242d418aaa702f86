"""Finding and opening cameras, and saying why one won't open."""

import os
import sys
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from ..core.errors import HogEyeError
from ..core.geometry import Array

_BACKEND = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_V4L2)
_PERMISSION = {
    "darwin": "allow your terminal under System Settings > Privacy & Security > Camera",
    "win32": "allow desktop apps under Settings > Privacy & security > Camera",
}
NO_CAMERA = "No camera found: plug one in, and check that its privacy switch is off"
_FAILED_READS = 10  # in a row, before a camera counts as gone

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


@dataclass(frozen=True)
class Camera:
    index: int
    name: str


def list_cameras() -> list[Camera]:
    return sorted(
        (Camera(found.index, found.name) for found in enumerate_cameras(_BACKEND)), key=lambda c: c.index
    )


def find_camera(wanted: str) -> Camera | None:
    """The camera with this index or name, or else the first with it in its name."""
    cameras, wanted = list_cameras(), wanted.casefold()
    exact = [camera for camera in cameras if wanted in (str(camera.index), camera.name.casefold())]
    partial = [camera for camera in cameras if wanted in camera.name.casefold() and not wanted.isdecimal()]
    return next(iter(exact + partial), None)


def open_camera(camera: Camera) -> Generator[Array, None, None]:
    """Open it now, and give its pictures until the generator is closed."""
    capture = cv2.VideoCapture(camera.index, _BACKEND)
    if not capture.isOpened():
        raise HogEyeError(f"{camera.name} won't open: {_likely_cause(camera)}")
    capture.set(cv2.CAP_PROP_FRAME_WIDTH, 1280)
    capture.set(cv2.CAP_PROP_FRAME_HEIGHT, 720)
    # Uncompressed, most USB cameras manage only 10 frames a second at this size.
    capture.set(cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    return _pictures(capture, camera)


def _pictures(capture: cv2.VideoCapture, camera: Camera) -> Generator[Array, None, None]:
    try:
        failures = 0
        while failures < _FAILED_READS:
            succeeded, picture = capture.read()
            failures = 0 if succeeded else failures + 1
            if succeeded:
                yield picture
        raise HogEyeError(f"{camera.name} sends no picture: it was unplugged, or another program is using it")
    finally:
        capture.release()


def _likely_cause(camera: Camera) -> str:
    device = Path(f"/dev/video{camera.index}")
    if device.exists() and not os.access(device, os.R_OK | os.W_OK):
        return f"you may not use {device}; join the `video` group and log in again"
    permission = _PERMISSION.get(sys.platform)
    return "close any other program that is using it" + (f", or {permission}" if permission else "")
