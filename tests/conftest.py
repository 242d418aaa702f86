import json
import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager
from fractions import Fraction
from itertools import islice
from pathlib import Path
from types import SimpleNamespace

import av
import httpx
import pytest
from hypothesis import settings

from hogeye.core.video import Video
from hogeye.vision.capture.sources import DEMO_CLIP
from hogeye.vision.reader import Reader

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=60)
settings.load_profile("seeded")

HOGEYE = shutil.which("hogeye", path=Path(sys.executable).parent)


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")  # A parallel worker has none.
    if reporter and reporter.stats.get("skipped") and os.environ.get("HOGEYE_FORBID_SKIPS"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(scope="session")
def real():
    folder = os.environ.get("HOGEYE_REAL_PHOTOS")
    if not folder or not Path(folder).is_dir():
        pytest.skip("HOGEYE_REAL_PHOTOS doesn't name the folder of real photos")
    return Path(folder)


@pytest.fixture(scope="session")
def reader():
    return Reader()


@pytest.fixture(scope="session")
def demo_picture():
    """The demo's first throw at rest: a trotter and a side with the dot up."""
    return next(islice(Video.from_file(DEMO_CLIP).frames(), 100, None)).pixels


@pytest.fixture(scope="session")
def encode():
    """Writes (time, picture) pairs as some other program would."""

    def write(path, shots, codec="libx264", form="yuv420p", seekable=True, turn=(0,), muxing=None, **tags):
        quick = {
            "libx264": {"preset": "ultrafast", "crf": "18"},
            "libx265": {"preset": "ultrafast", "crf": "18", "x265-params": "log-level=none"},
            "libvpx": {"deadline": "realtime", "cpu-used": "8", "b": "3M"},
            "mjpeg": {"qmax": "3"},
        }
        kind = {"mkv": "matroska", "ts": "mpegts"}.get(path.suffix[1:].lower(), path.suffix[1:].lower())
        with path.open("wb") as file:
            target = file if seekable else SimpleNamespace(write=file.write)
            with av.open(target, "w", kind, container_options=muxing) as container:
                stream = container.add_stream(codec, 30, quick[codec])
                tick = stream.cctx.time_base = Fraction(1, 30 if kind == "avi" else 12_000)
                stream.cctx.pix_fmt, (stream.cctx.height, stream.cctx.width) = form, shots[0][1].shape[:2]
                stream.set_display_rotation(*turn)
                for name, value in tags.items():
                    setattr(stream.cctx, name, value)
                for moment, picture in shots:
                    frame = av.VideoFrame.from_ndarray(
                        picture, "bgr24" if picture.itemsize == 1 else "bgr48le"
                    )
                    frame = frame.reformat(
                        format=form,
                        dst_colorspace=tags.get("colorspace"),
                        dst_color_range=tags.get("color_range"),
                    )
                    frame.pts, frame.time_base = round(moment / tick), tick
                    container.mux(stream.encode(frame))
                container.mux(stream.encode())
        return path

    return write


@pytest.fixture(scope="session")
def installed_command():
    return HOGEYE


@pytest.fixture(scope="session")
def hogeye():
    """Runs the installed command."""

    def run(*arguments, program=HOGEYE):
        done = subprocess.run([program, *map(str, arguments)], capture_output=True, text=True, timeout=600)
        assert "Traceback" not in done.stderr, done.stderr
        objects = [json.loads(line) for line in done.stdout.splitlines()] if "--json" in arguments else None
        return SimpleNamespace(
            status=done.returncode, out=done.stdout, errors=done.stderr.splitlines(), json=objects
        )

    return run


@pytest.fixture(scope="session")
def wait_for():
    def wait(fetch, ready):
        deadline = time.monotonic() + 90
        while not ready(value := fetch()):
            assert time.monotonic() < deadline, value
            time.sleep(0.05)
        return value

    return wait


@pytest.fixture
def play(tmp_path, wait_for):
    """Starts `hogeye play` on a free port, and stops it with Ctrl-C afterwards."""

    @contextmanager
    def running(command):
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, cwd=tmp_path
        ) as process:
            try:
                yield process
            finally:
                process.send_signal(signal.SIGINT)
                errors = process.communicate(timeout=20)[1]
        assert "Traceback" not in errors, errors

    def start(*arguments, program=(HOGEYE,), port=0, command="play"):
        options = ["--port", str(port), "--no-browser", "--data-dir", tmp_path / "data"]
        process = stack.enter_context(running([*program, command, *options, *arguments]))
        address = next(word for word in process.stdout.readline().split() if word.startswith("http"))

        def state_when(ready):
            return wait_for(
                lambda: httpx.get(f"{address}api/state", trust_env=False, timeout=30).json(), ready
            )

        def stop():
            process.send_signal(signal.SIGINT)
            process.wait(20)

        return SimpleNamespace(address=address, state_when=state_when, process=process, stop=stop)

    with ExitStack() as stack:
        yield start


@pytest.fixture
def open_page():
    """Each page has a browser profile of its own. None may hit an error, or ask anything of another host."""
    from playwright.sync_api import expect, sync_playwright

    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("no chromium on PATH")
    expect.set_options(timeout=60_000)
    faults, ours = [], ("http://127.0.0.1:", "file:")

    def open_it(address=None, size=(1280, 720), **options):
        page = browser.new_page(viewport={"width": size[0], "height": size[1]}, **options)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(ours) or faults.append(request.url))
        if address:
            page.goto(address)
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield open_it
        browser.close()
    assert not faults


@pytest.fixture
def page(open_page):
    return open_page()
