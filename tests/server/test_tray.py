"""The tray's outline on the page, and the mirror."""

import json

import httpx
import pytest
from playwright.sync_api import expect
from websockets.sync.client import connect

from hogeye.core.frames import Frame
from hogeye.core.video_writing import write_video


@pytest.fixture
def clip(tmp_path, demo_picture):
    write_video(tmp_path / "table.mp4", [Frame(demo_picture, time / 4) for time in range(400)], "ultrafast")
    return tmp_path / "table.mp4"


def corners(page):
    return [
        (float(handle.get_attribute("cx")), float(handle.get_attribute("cy")))
        for handle in page.locator("#tray circle").all()
    ]


def test_a_corner_can_be_dragged_and_a_tray_drawn_and_the_choice_is_kept(play, page, clip):
    page.goto((table := play("--source", clip)).address)
    expect(page.locator("#tray circle")).to_have_count(4)
    expect(page.locator("#picture")).to_have_attribute("width", "1280")  # The corners move until it is drawn.
    found = corners(page)
    page.locator("#tray circle").first.drag_to(
        page.locator("#picture"), target_position={"x": 820, "y": 470}, force=True
    )
    expect(page.locator("#source")).to_contain_text("Your tray")
    assert corners(page) != found

    page.get_by_role("button", name="Draw the tray").click()
    for x, y in [(200, 150), (700, 150), (450, 450), (200, 150)]:
        page.locator("#tray").click(position={"x": x, "y": y})
    expect(page.locator("#tray-help")).to_be_hidden()
    drawn = corners(page)

    table.stop()
    page.goto(play("--source", clip).address)
    expect(page.locator("#tray circle")).to_have_count(3)
    assert sorted(corners(page)) == [pytest.approx(corner, abs=0.5) for corner in sorted(drawn)]
    page.get_by_role("button", name="Play without it").click()
    expect(page.locator("#tray circle")).to_have_count(0)
    page.get_by_role("button", name="Find the tray").click()
    expect(page.locator("#tray circle")).to_have_count(4)


def test_an_outline_that_encloses_nothing_is_refused(play, clip, tmp_path):
    table = play("--source", clip)
    table.state_when(lambda state: state["has_tray"])
    for floor in ([], [[0, 0], [0.5, 0.5], [1, 1]], [[0, 0], [2, 0], [1, 1]], "x"):
        answer = httpx.put(
            f"{table.address}api/tray", json={"mode": "drawn", "floor": floor}, trust_env=False
        )
        assert answer.status_code == 422
    assert not (tmp_path / "data/settings.json").exists()


def test_a_mirrored_picture_is_flipped_with_one_tap_and_stays_so(play, page, tmp_path, demo_picture):
    frames = [Frame(demo_picture[:, ::-1], time / 4) for time in range(400)]
    write_video(clip := tmp_path / "selfie.mp4", frames, "ultrafast")
    page.goto((table := play("--source", clip)).address)
    page.get_by_role("button", name="More").click()
    page.get_by_role("button", name="Flip a mirrored picture").click()
    assert not table.state_when(lambda state: state["mirrored"] and state["pigs_in_view"] == 2)["throws"]
    table.stop()
    table = play("--source", clip)
    table.state_when(lambda state: state["mirrored"] and state["pigs_in_view"] == 2)
    with connect(f"ws{table.address.removeprefix('http')}live/picture", proxy=None) as pictures:
        assert sorted(pig["name"] for pig in json.loads(pictures.recv())["pigs"]) == [
            "Side, dot up",
            "Trotter",
        ]
