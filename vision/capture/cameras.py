"""Finding and opening cameras, and saying why one won't open."""

import os
import sys
import time
from collections.abc import Generator
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import cv2
from cv2_enumerate_cameras import enumerate_cameras

from ...core.errors import HogEyeError
from ...core.geometry import Array

_BACKEND = {"darwin": cv2.CAP_AVFOUNDATION, "win32": cv2.CAP_DSHOW}.get(sys.platform, cv2.CAP_V4L2)
_PERMISSION = {
    "darwin": "allow your terminal under System Settings > Privacy & Security > Camera",
    "win32": "allow desktop apps under Settings > Privacy & security > Camera",
}
NO_CAMERA = "No camera found: plug one in, and check that its privacy switch is off"
_SIZES = ((1280, 720), (1920, 1080))  # the second is for a camera that rounds the first down
_PERMISSION_SECONDS = 30
# A camera is gone after so many failed reads in a row, or so long. On Linux one read can wait 10 s.
_FAILED_READS, _FAILING_SECONDS = 10, 9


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


def ask_for_permission() -> None:
    """Call it on the main thread: macOS asks its user only there, and cameras are opened on others."""
    if sys.platform != "darwin":
        return
    system, answers = import_module("AVFoundation"), []  # cv2-enumerate-cameras brings it
    devices, video = system.AVCaptureDevice, system.AVMediaTypeVideo
    if devices.authorizationStatusForMediaType_(video) == system.AVAuthorizationStatusNotDetermined:
        devices.requestAccessForMediaType_completionHandler_(video, answers.append)
        deadline = time.monotonic() + _PERMISSION_SECONDS
        while not answers and time.monotonic() < deadline:
            system.NSRunLoop.currentRunLoop().runUntilDate_(system.NSDate.dateWithTimeIntervalSinceNow_(0.1))
            time.sleep(0.05)


def open_camera(camera: Camera) -> tuple[Generator[Array, None, None], str]:
    """Its pictures, until the generator is closed; and the size, format and rate that it granted."""
    capture = cv2.VideoCapture(camera.index, _BACKEND)
    if not capture.isOpened():
        raise HogEyeError(f"{camera.name} won't open: {_likely_cause(camera)}")
    # Uncompressed, most USB cameras manage only 10 frames a second at 720p. Linux needs the format
    # before the size, and Windows forgets it with each other setting, so it is asked for twice.
    compressed = (cv2.CAP_PROP_FOURCC, cv2.VideoWriter.fourcc(*"MJPG"))
    for width, height in _SIZES:
        wishes = (
            (cv2.CAP_PROP_FRAME_WIDTH, width),
            (cv2.CAP_PROP_FRAME_HEIGHT, height),
            (cv2.CAP_PROP_FPS, 30),
        )
        for wish in (compressed, *wishes, compressed):
            capture.set(*wish)
        if capture.get(cv2.CAP_PROP_FRAME_HEIGHT) >= _SIZES[0][1]:
            break
    return _pictures(capture, camera), _granted(capture)


def _granted(capture: cv2.VideoCapture) -> str:
    names = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FPS
    width, height, code, rate = (round(capture.get(name)) for name in names)
    coding = (code % 2**32).to_bytes(4, "little").decode("ascii", "replace").strip()
    parts = [f"{width} x {height}", coding.isalnum() and coding, rate > 0 and f"{rate} frames a second"]
    return ", ".join(part for part in parts if part)


def _pictures(capture: cv2.VideoCapture, camera: Camera) -> Generator[Array, None, None]:
    try:
        failures, working_at = 0, time.monotonic()
        while failures < _FAILED_READS and time.monotonic() - working_at < _FAILING_SECONDS:
            failures += 1
            if (picture := _next_picture(capture)) is not None:
                yield picture
                failures, working_at = 0, time.monotonic()
        raise HogEyeError(f"{camera.name} sends no picture: it was unplugged, or another program is using it")
    finally:
        capture.release()


def _next_picture(capture: cv2.VideoCapture) -> Array | None:
    try:
        succeeded, picture = capture.read()
    except cv2.error:  # On Linux, a JPEG that was damaged on its way
        return None
    if not succeeded:
        return None
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2BGR) if picture.ndim == 2 else picture  # grey on Windows


def _likely_cause(camera: Camera) -> str:
    device = Path(f"/dev/video{camera.index}")
    if device.exists() and not os.access(device, os.R_OK | os.W_OK):
        return f"you may not use {device}; join the `video` group and log in again"
    permission = _PERMISSION.get(sys.platform)
    return "close any other program that is using it" + (f", or {permission}" if permission else "")
