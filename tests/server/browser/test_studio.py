import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import cv2
import numpy as np
import pytest
from playwright.sync_api import expect

from hogeye.datasets.collection import Collection
from hogeye.datasets.labelled import read_dataset
from hogeye.datasets.labels import Status
from hogeye.vision.capture.sources import DEMO_CLIP


@pytest.fixture
def studio(tmp_path, open_page):
    """Starts `hogeye label`. It ends with a kill."""

    def start(*options):
        command = [
            shutil.which("hogeye", path=Path(sys.executable).parent),
            "label",
            tmp_path / "set",
            "--port",
            "0",
            "--no-browser",
        ]
        process = stack.enter_context(
            subprocess.Popen(
                [*command, "--data-dir", tmp_path / "data", *options], stdout=subprocess.PIPE, text=True
            )
        )
        stack.callback(process.kill)
        page = open_page(next(word for word in process.stdout.readline().split() if word.startswith("http")))
        page.process, page.dataset = process, Collection(tmp_path / "set")
        return page

    with ExitStack() as stack:
        yield start


@pytest.fixture
def one_photo(tmp_path, demo_picture):
    cv2.imwrite(tmp_path / "roll <b>.jpg", demo_picture)
    return tmp_path / "roll <b>.jpg"


def test_real_photos_are_labelled_with_about_one_key_each(studio, real, wait_for, screenshot):
    page, keys = studio("--add", real / "pigs/images/val", "--add", real / "pairs"), 0
    truth = {
        photo.path.name: sorted(filter(None, photo.poses))
        for name in ("pigs", "pairs")
        for photo in read_dataset(real / name, None).photos
    }
    wait_for(page.dataset.counts, lambda counts: counts[Status.PROPOSED] == len(truth))
    page.reload()
    screenshot("studio", page)
    for _ in truth:
        expect(page.locator("#name")).not_to_be_empty()
        wanted = list(truth[page.locator("#name").inner_text()])
        shown = [
            hog.pose
            for hog in page.dataset.picture(
                int(page.locator("body").get_attribute("data-picture"))
            ).labels.hogs
        ]
        presses = []
        for index, pose in enumerate(shown[: len(wanted)]):
            if pose not in wanted:
                presses += ["n"] * (index > 0) + [str(list(type(pose)).index(wanted[0]) + 1)]
            wanted.remove(pose if pose in wanted else wanted[0])
        for key in [*presses, "Enter"]:
            page.keyboard.press(key)
            keys += 1
    expect(page.locator("#counts")).to_have_text(f"{len(truth)} confirmed, 0 to go")
    labels = {each.name: sorted(hog.pose for hog in each.labels.hogs) for each in page.dataset.pictures()}
    assert all(poses in ([], labels[name]) for name, poses in truth.items())  # The pile's poses aren't known.
    assert keys <= 1.3 * len(truth)
    page.get_by_role("link", name="Grid").click()
    page.get_by_role("link", name="Snouter").click()
    expect(page.locator("#crops img")).to_have_count(sum(poses.count("snouter") for poses in labels.values()))
    expect(page.locator("#crops img").first).to_have_js_property("naturalWidth", 96)
    screenshot("grid", page)


def test_boxes_are_drawn_moved_deleted_and_undone_and_outlast_a_kill(studio, one_photo, wait_for, screenshot):
    page = studio()
    page.locator("#files").set_input_files(one_photo)
    expect(page.locator("#name")).to_have_text(one_photo.name)
    proposed = page.dataset.picture(1)
    assert (proposed.status, len(proposed.labels.hogs), len(proposed.labels.tray)) == ("proposed", 2, 4)

    def drag(start, end):
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=3)
        page.mouse.up()

    drag((60, 200), (120, 260))
    page.keyboard.press("5")
    drag((90, 230), (190, 230))
    screenshot("studio-editing", page)
    edited = wait_for(
        lambda: page.dataset.picture(1), lambda picture: picture.version == proposed.version + 3
    )
    assert (edited.status, edited.labels.hogs[2].pose) == ("edited", "snouter") and edited.labels.hogs[2].box[
        0
    ] > 180
    for key in ("Delete", "z", "p", "c", "Enter", "u", "u", "u", "Control+z", "Enter"):
        page.keyboard.press(key)
    wait_for(lambda: page.dataset.picture(1), lambda picture: picture.version == edited.version + 9)
    expect(page.locator("#counts")).to_have_text("1 confirmed, 0 to go")
    page.process.kill()
    assert studio().dataset.pictures(Status.CONFIRMED)[0].labels == edited.labels


@pytest.mark.parametrize("by_dropping", [False, True])
def test_a_large_folder_is_added_whole_and_each_bad_file_stays_listed(studio, tmp_path, by_dropping):
    (inner := tmp_path / "my pigs/more").mkdir(parents=True)
    for number in range(250):
        cv2.imwrite(inner / f"{number}.PNG", np.full((8, 8, 3), number, np.uint8))
    for name in ("bad.jpg", "worse.jpg", "._0.PNG", "notes.txt"):
        (inner.parent / name).write_text("no")
    page = studio()
    expect(page.locator("#counts")).to_have_text("0 confirmed, 0 to go")
    if by_dropping:
        chromium = page.context.new_cdp_session(page)
        data = {"items": [], "files": [str(inner.parent)], "dragOperationsMask": 1}
        for stage in ("dragEnter", "dragOver", "drop"):
            chromium.send("Input.dispatchDragEvent", {"type": stage, "x": 200, "y": 200, "data": data})
    else:
        page.locator("#folder").set_input_files(inner.parent)
    expect(page.locator("#counts")).to_have_text("0 confirmed, 250 to go")
    expect(page.locator("#problems li")).to_have_count(2)
    named = sorted(text.split(":")[0] for text in page.locator("#problems li").all_inner_texts())
    assert named == ["my pigs/bad.jpg", "my pigs/worse.jpg"]


def test_a_second_tab_cant_overwrite_a_confirmed_label_unawares(studio, one_photo, open_page):
    first = studio("--add", one_photo)
    second = open_page(first.url)
    for page in (first, second):
        expect(page.locator("#name")).to_have_text(one_photo.name)
    for key in ("5", "Enter"):
        first.keyboard.press(key)
    expect(first.locator("#counts")).to_contain_text("1 confirmed")
    # At once, so that the second key comes before the answer to the first.
    second.evaluate(
        "['3', 'Enter'].map(key => "
        "document.body.dispatchEvent(new KeyboardEvent('keydown', {key, bubbles: true})))"
    )
    expect(second.locator("#toast")).to_contain_text("changed elsewhere")
    expect(second.locator("#status")).to_have_text("confirmed")
    assert first.dataset.picture(1).labels.hogs[0].pose == "snouter"


@pytest.mark.parametrize("by_camera", [False, True])
def test_a_video_gives_one_frame_for_each_rest(studio, by_camera):
    page = studio("--source", DEMO_CLIP)
    if by_camera:
        page.get_by_role("button", name="Camera").click()
    else:
        page.locator("#files").set_input_files(
            [{"name": "bad.jpg", "mimeType": "image/jpeg", "buffer": b"no"}]
        )
        expect(page.locator("#toast")).to_contain_text("bad.jpg: not a photo")
        page.locator("#files").set_input_files(DEMO_CLIP)
    expect(page.locator("#counts")).to_have_text("0 confirmed, 5 to go")  # the empty tray, and four throws
    expect(page.locator("#camera")).to_have_attribute("aria-pressed", "false")
    assert (
        len({each.recording for each in page.dataset.pictures()}) == 1 and len(page.dataset.pictures()) == 5
    )
