"""A simulated camera that throws what a test tells it to, and the screens around it."""

import os
import sys
import threading
import time
from collections import deque
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import cycle
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from hogeye.core.geometry import turn_about_z, turn_between
from hogeye.datasets.script import FilmConditions
from hogeye.datasets.sim.arrange import UP, Litter, moved
from hogeye.datasets.sim.camera_faults import Exposure
from hogeye.datasets.sim.demo import felt_tray, tumbling
from hogeye.datasets.sim.feed import WebcamFeed
from hogeye.datasets.sim.film_set import FilmSet
from hogeye.datasets.sim.hands import Hand, Trajectory
from hogeye.datasets.sim.sculpt import sculpt
from hogeye.datasets.sim.stage import Stage
from hogeye.rules.hogs import Pose

# Millimetres from the tray's middle. An escaped pig lies left of the tray, and a leaning one at its far wall.
SPOTS = [(-45, 5), (40, 20), (15, -25)]
OUTSIDE = (-119, 10)
FAR_WALL, WALL_FLARE, WALL_HEIGHT, TRAY_TURN = 56, 3, 12, 0.03
SPIN, FLIGHT_SECONDS = np.array([4, 5, 3]), 0.5
HAND_SEED = 1  # for a hand that comes in from the right
# The dice are seeded, and the camera's time is counted in frames, so a busy machine plays the same game.
# A black frame stands for a lost one.
REPEATABLE = """
import random, secrets
from hogeye.cli.main import main
from hogeye.vision.capture import sources
secrets.randbelow = random.Random(0).randrange
sources._newest = lambda pictures, name: (
    sources.Frame(each, n / 10) for n, each in enumerate(pictures) if each[::64, ::64].max() > 20
)
main()
"""
SIZES = {"phone": (390, 844), "tablet": (1024, 768), "laptop": (1440, 900), "tv": (1920, 1080)}


@pytest.fixture(scope="session")
def stage():
    rng = np.random.default_rng(0)
    stage = Stage.of(felt_tray(rng, oversample=1), Litter(rng, sculpt(0), odd_share=0), rng)
    return replace(stage, exposure=Exposure(np.ones_like(stage.light), 0.47))


def is_a_post(response):
    return response.request.method == "POST"


def as_jpeg(picture):
    return cv2.imencode(".jpg", picture)[1].tobytes()


class Tabletop:
    """Films a hand and pigs in the felt tray, at ten frames a second."""

    def __init__(self, stage):
        self._rng = rng = np.random.default_rng(1)
        self.litter = Litter(rng, sculpt(0), odd_share=0)
        self.film = FilmSet(stage, WebcamFeed(FilmConditions(), stage.pig_pixels, rng), rng, 10, 0)
        self._hand = Hand(self.film, np.random.default_rng(HAND_SEED), "under")

    def throw(self, hogs, contact=None, jostles=None):
        """Picks the pigs up and throws them. With one hog, the first pig stays, unless that jostles it."""
        film = self.film
        stays = film.pigs[:1] if len(hogs) == 1 else []
        pigs = [self._lying(hog, spot) for hog, spot in zip(hogs, SPOTS[len(stays) :], strict=False)]
        if contact == "touching":
            pigs[1] = self.litter.beside(*pigs, 0)
        elif contact == "piggyback":
            pigs = self.litter.piggyback(np.zeros(3))
        yield from self._visit([pig for pig in film.pigs if pig not in stays])
        yield from film.shoot(0.8)
        if jostles:
            spot = stays[0].body.centre[:2]
            hit, pig = (
                self._lying(jostles, np.add(spot, (-22, 14))),
                self._lying(hogs[0], np.add(spot, (22, -8))),
            )
            yield from self._roll(
                [(replace(pig, body=moved(pig.body, np.array([-4, 0, 0]))), (70, -20))], 0.25
            )
            film.lay([])
            yield from self._roll([(hit, (22, -14)), (pig, (-4, 0))])
            stays, pigs = [hit], [pig]
        else:
            yield from self._roll([(pig, (0, -45)) for pig in pigs])
        film.lay(stays + pigs)

    def drop(self, hog):
        """The hand takes the second pig, and lets it fall elsewhere without showing its flight."""
        taken = self.film.pigs[1]
        spot = max(SPOTS[1:], key=lambda spot: np.linalg.norm(taken.body.centre[:2] - spot))
        yield from self._visit([taken], self._lying(hog, spot))

    def _lying(self, hog, spot):
        """A hog is a pose, and then perhaps `escaped` or `wall`."""
        pose, _, place = hog.partition(" ")
        pig = self.litter.resting(np.array(OUTSIDE if place == "escaped" else spot), Pose(pose))
        return replace(pig, body=self._leaning(pig.body)) if place == "wall" else pig

    def _leaning(self, body):
        """Tipped by 35 degrees towards the far wall, and slid up to it."""
        outward = turn_about_z(-TRAY_TURN)[:, 1]
        turned = replace(body, rotation=turn_between(UP, UP + 0.7 * outward) @ body.rotation)
        turned = moved(turned, -UP * turned.points()[:, 2].min())
        low = (points := turned.points())[points[:, 2] < WALL_HEIGHT]
        return moved(
            turned, outward * (FAR_WALL + WALL_FLARE * low[:, 2] / WALL_HEIGHT - low @ outward).min()
        )

    def _visit(self, taken, left=None):
        """The hand comes in, closes on each of those pigs, perhaps leaves one behind, and goes."""
        film, hand = self.film, self._hand
        if not (stops := [hand.over(pig.body.centre) for pig in [*taken, *filter(None, [left])]]):
            return
        at = hand.out_of_view(stops[0])
        for pig, stop in zip([*taken, left], stops, strict=False):
            yield from self._move(at, at := stop, pause=0.2)
            film.lay([*film.pigs, pig] if pig is left else [each for each in film.pigs if each is not pig])
        yield from self._move(at, hand.out_of_view(at))

    def _move(self, start, end, pause=0):
        path = Trajectory.through(start, (0.4, end), (pause, end))
        yield from self.film.shoot(path.duration, lambda picture, time: self._hand.draw(picture, path, time))

    def _roll(self, flights, seconds=FLIGHT_SECONDS):
        """Each pig tumbles to where it lies, from so far away."""

        def body_at(pig, start, time):
            return tumbling(pig, np.append(start, 0), SPIN, np.clip(1 - time / seconds, 0, 1)).body

        def draw(picture, time):
            for flight in flights:
                self.film.draw_moving(picture, partial(body_at, *flight), time)

        yield from self.film.shoot(seconds, draw)


class Evening:
    def __init__(self, stage, play, open_page, screenshot):
        self.look = screenshot
        self._play, self._open_page = play, open_page
        self._rng, self._last_id, self.pages = np.random.default_rng(1), 0, []
        self._tabletop, self._queued, self._tapped_at = Tabletop(stage), deque(), {}
        self.litter, self.is_over = self._tabletop.litter, False
        self._show([])
        evening = self

        class Stream(BaseHTTPRequestHandler):
            def do_GET(self):
                self.send_response(200)
                self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
                self.end_headers()
                with suppress(OSError):
                    while not evening.is_over:
                        jpeg = evening._queued.popleft() if evening._queued else next(evening._at_rest)
                        self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\n\r\n" + jpeg + b"\r\n")
                        time.sleep(0.01 if evening._queued else 0.1)

        self.camera = ThreadingHTTPServer(("127.0.0.1", 0), Stream)
        threading.Thread(target=self.camera.serve_forever, daemon=True).start()
        self._start(0)

    def begin(self, title, names):
        """A new game. Gives the table, the swineherd, the overlay, and a phone with each name typed."""
        table, swineherd, overlay = self.open("", "tv"), self.open("swineherd"), self.open("overlay")
        swineherd.keyboard.press("g")
        self.tap(swineherd, f"New: {title}")
        phones = [self.open("join", "phone") for _ in names]
        for phone, name in zip(phones, names, strict=True):
            phone.get_by_label("name").fill(name)
        return table, swineherd, overlay, *phones

    def correct(self, page, read, pose):
        page.get_by_role("button", name="Misread?").click()
        self.tap(page, pose, f".sheet:popover-open .fixing:has([aria-pressed=true]:text-is('{read}'))")

    def restart(self):
        self.server.process.kill()
        self.server.process.wait()
        self._start(int(self.server.address.split(":")[-1].strip("/")))
        for page in self.pages:
            expect(page.locator("#offline")).to_have_attribute("hidden", "")

    def open(self, path, size="laptop", **options):
        page = self._open_page(self.server.address + path, SIZES[size], **options)
        page.set_default_timeout(60_000)
        self.pages += [page] * (path not in ("history", "teach"))
        return page

    def throw(self, *hogs, contact=None, jostles=None, lost=False):
        """With `lost`, the camera loses every frame from before the pick-up until the pigs lie still."""
        pictures = (frame.pixels for frame in self._tabletop.throw(hogs, contact, jostles))
        self._await_throw(map(np.zeros_like, pictures) if lost else pictures)

    def drop(self, hog):
        self._await_throw(frame.pixels for frame in self._tabletop.drop(hog))

    def _await_throw(self, pictures):
        known = self.server.state_when(bool)["throws"]
        self._last_id = max(self._last_id, known[-1]["id"] if known else 0)
        self._show(pictures)
        state = self.server.state_when(
            lambda state: state["throws"] and state["throws"][-1]["id"] > self._last_id
        )
        assert state["throws"][-1]["id"] == self._last_id + 1
        self._last_id += 1
        self.catch_up()

    def _show(self, pictures):
        """Those, and then the table at rest, whose frames differ by their noise."""
        jpegs = list(map(as_jpeg, pictures))
        at_rest = [as_jpeg(frame.pixels) for frame in self._tabletop.film.shoot(0.3)]
        self._queued.extend(jpegs + at_rest * 4)
        self._at_rest = cycle(at_rest)

    def lay(self, *poses):
        """Lays the pigs out, and waits until the server shows them."""
        spots = np.add(SPOTS, self._rng.normal(0, 5, (3, 2)))
        self._tabletop.film.lay([self.litter.resting(*each) for each in zip(spots, poses, strict=False)])
        self._show([])
        wanted = cv2.imdecode(np.frombuffer(next(self._at_rest), np.uint8), cv2.IMREAD_COLOR)
        with connect(
            self.server.address.replace("http", "ws") + "live/picture", max_size=None, close_timeout=0
        ) as pictures:
            jpegs = (np.frombuffer(message, np.uint8) for message in pictures if isinstance(message, bytes))
            next(
                jpeg
                for jpeg in jpegs
                if (
                    cv2.absdiff(
                        cv2.imdecode(jpeg, cv2.IMREAD_GRAYSCALE), cv2.cvtColor(wanted, cv2.COLOR_BGR2GRAY)
                    )
                    > 30
                ).sum()
                < 50
            )

    def catch_up(self):
        """Until every open screen shows the game as it stands."""
        self.server.state_when(
            lambda state: all(page.get_attribute("#now", "data-at") == state["at"] for page in self.pages)
        )

    def tap(self, page, name, within="body", exact=True):
        with self._acting(page):
            page.locator(within).get_by_role("button", name=name, exact=exact).click()

    def press(self, page, *keys):
        with self._acting(page):
            for key in keys:
                page.keyboard.press(key)

    @contextmanager
    def _acting(self, page):
        # Any sooner after this page's last request, the same one again would be a double tap.
        page.wait_for_timeout(1000 * max(self._tapped_at.get(page, 0) + 0.5 - time.monotonic(), 0))
        with page.expect_response(is_a_post) as answer:
            yield
        self._tapped_at[page] = time.monotonic()
        assert answer.value.ok, answer.value.text()
        self.catch_up()

    def answer(self, page, *true_answers):
        """Whatever the camera happens to be unsure of."""
        while offered := page.locator("#question button").all_inner_texts():
            true = [label for label in (*true_answers, "Flat in the tray") if label in offered]
            assert true, offered
            self.tap(page, true[0], "#question")

    def _start(self, port):
        source = f"http://127.0.0.1:{self.camera.server_port}/"
        self.server = self._play(
            "--source", source, port=port, program=(sys.executable, "-P", "-c", REPEATABLE)
        )
        self.server.state_when(lambda state: state["has_tray"])


@pytest.fixture
def screenshot():
    """No screen may scroll sideways. HOGEYE_SCREENSHOTS names a folder to save them in."""

    def look(name, *pages):
        for number, page in enumerate(pages):
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
            if folder := os.environ.get("HOGEYE_SCREENSHOTS"):
                page.wait_for_timeout(300)
                page.screenshot(path=Path(folder) / f"{name}-{number}.png", omit_background=True)

    return look


@pytest.fixture
def evening(stage, play, open_page, screenshot):
    evening = Evening(stage, play, open_page, screenshot)
    yield evening
    evening.is_over = True
    evening.camera.shutdown()
    evening.camera.server_close()
