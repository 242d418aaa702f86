"""The screens' frame, with no camera."""

import re
import socket
import subprocess
import sys
from pathlib import Path

import cv2
import httpx
import numpy as np
import pytest
from playwright.sync_api import expect

from hogeye.core.frames import Frame
from hogeye.core.video_writing import write_video

SUPER_PIG = {"hogs": [{"pose": "leaning_jowler"}] * 2}


@pytest.fixture
def start(play, tmp_path, demo_picture):
    write_video(tmp_path / "still.mp4", [Frame(demo_picture, 0), Frame(demo_picture, 0.1)], "ultrafast")

    def start_it(**options):
        server = play("--source", tmp_path / "still.mp4", **options)

        def post(path, body=None):
            query = {"key": "swineherd", "at": server.state_when(bool)["at"]}
            httpx.post(
                f"{server.address}api/{path}", params=query, json=body, trust_env=False
            ).raise_for_status()

        server.post = post
        server.state_when(lambda state: state["status"] == "ended")
        return server

    return start_it


def test_a_game_goes_on_by_keyboard_and_a_double_tap_applies_once(start, open_page):
    server = start()
    page = open_page(server.address + "swineherd")
    page.keyboard.press("t")
    for keys in (["Tab", "Tab", "Space"], ["Tab", "Tab", *["ArrowRight"] * 3], ["Enter"]):
        for key in keys:
            page.keyboard.press(key)
    expect(page.locator(".total")).to_have_text("11")
    expect(page.locator("#typing")).to_be_hidden()
    server.post("actions/add_clock", {"name": "Gate"})
    page.get_by_role("button", name="+1").dblclick(delay=60)
    expect(page.get_by_role("button", name="+1")).to_be_focused()
    page.keyboard.press("p")
    expect(page.locator("#moves")).to_be_visible()
    expect(page.locator("#main article.clock")).to_contain_text("1 of 6")


def test_taps_that_outrun_the_screen_follow_each_other_but_not_another_screens(start, open_page):
    server = start()
    server.post("actions/add_clock", {"name": "Gate"})
    page = open_page(server.address + "swineherd")
    page.route_web_socket("**/live?*", lambda socket: None)  # so that the page never hears of a change
    page.reload()

    def tap(name):
        with page.expect_response(lambda response: response.request.method == "POST") as answer:
            page.get_by_role("button", name=name, exact=True).click()
        return answer.value.status

    assert [tap("+1"), tap("Pigging out"), tap("+1")] == [204] * 3
    [clock] = server.state_when(bool)["game"]["state"]["clocks"]
    assert clock["filled"] == 1
    server.post("actions/add_clock", {"name": "Fence"})
    assert tap("Both items may count") == 409


def test_a_refusal_is_told_and_keeps_what_was_typed(start, open_page):
    server = start()
    server.post("actions/create_pig", {"name": "Babe"})
    page = open_page(server.address + "join")
    page.get_by_label("Your pig's name").fill("babe")
    page.get_by_role("button", name="Make the pig").click()
    expect(page.locator("#toast")).to_have_text("The name babe is taken.")
    expect(page.get_by_label("Your pig's name")).to_have_value("babe")
    page.get_by_role("button", name="I play Babe").click()
    page.get_by_role("button", name="Sheet").click()
    page.get_by_label("Name", exact=True).fill("Lady B")
    page.get_by_role("button", name="Save the pig").click()
    expect(page.locator("h1")).to_have_text("Lady B")


def test_a_refused_tap_can_be_tried_again_at_once(start, open_page):
    page = open_page(start().address + "swineherd")
    page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', {value: 0}); 0")
    page.route("**/api/actions/*", lambda route: route.fulfill(status=422, json={"detail": "No."}), times=1)
    page.get_by_role("button", name="Pigging out").click()
    expect(page.locator("#toast")).to_have_text("No.")
    with page.expect_response(lambda response: response.request.method == "POST") as answer:
        page.get_by_role("button", name="Pigging out").click()
    assert answer.value.ok


def test_a_celebration_respects_reduced_motion_and_sound_can_be_muted(start, open_page):
    server = start()
    lively, calm = open_page(server.address), open_page(server.address, reduced_motion="reduce")
    for page, taps in ((lively, 2), (calm, 1)):
        for _ in range(taps):
            page.get_by_role("button", name="Sound is").click()
        page.evaluate("window.notes = 0; window.GainNode = class extends GainNode { n = notes++ }; 0")
    server.post("throws", SUPER_PIG)
    for page in (lively, calm):
        expect(page.locator("#party")).to_have_text("Super Pig!")
        assert page.evaluate("[document.getAnimations().length > 0, notes > 0]") == [page is lively] * 2


def test_the_overlays_file_waits_for_hogeye_and_recovers_from_a_restart(start, open_page, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    server = start(port=port)
    (file := tmp_path / "overlay.html").write_bytes(
        httpx.get(f"{server.address}overlay.html?picture=1", trust_env=False).content
    )
    server.stop()
    page = open_page(file.as_uri())
    expect(page.locator("iframe")).to_be_hidden()
    overlay = page.frame_locator("iframe")
    for total, throw in ((2, {"hogs": [{"pose": "side"}] * 2}), (8, {"hogs": [{"pose": "razorback"}] * 2})):
        (server := start(port=port)).post("throws", throw)
        expect(overlay.locator(".total")).to_have_text(str(total))
        expect(overlay.locator("#picture")).to_have_attribute("width", "1280")
        corner = page.screenshot(omit_background=True, clip={"x": 0, "y": 0, "width": 1, "height": 1})
        assert cv2.imdecode(np.frombuffer(corner, np.uint8), cv2.IMREAD_UNCHANGED)[0, 0, 3] == 0
        server.stop()
        expect(overlay.locator(".total")).to_be_hidden()


def test_an_old_verdict_is_corrected_from_the_history(start, open_page):
    server = start()
    server.post("throws", SUPER_PIG)
    page = open_page(server.address + "history")
    server.post("throws", SUPER_PIG)
    page.get_by_role("button", name="Ruling").click()
    page.get_by_role("button", name="Touching").click()
    expect(page.locator("#throw-1")).to_contain_text("Ruling: touching")
    expect(page.locator(".past > li > div > h3")).to_have_text(["40 Super Pig", "40 Pigtastrophe"])


def test_the_example_in_the_docs_prints_throws_as_they_happen(start):
    server = start()
    [example] = re.findall(
        r"```python\n(.*?)```", (Path(__file__).parents[3] / "docs/api.md").read_text("utf-8"), re.S
    )
    example = example.replace("127.0.0.1:8747/", server.address.removeprefix("http://"))
    with subprocess.Popen(
        [sys.executable, "-u", "-c", example], stdout=subprocess.PIPE, text=True
    ) as listener:
        assert listener.stdout.readline().startswith("Listening")
        server.post("throws", SUPER_PIG)
        line = listener.stdout.readline()
        listener.kill()
    assert line.startswith("1 leaning_jowler leaning_jowler") and "super_pig" in line
