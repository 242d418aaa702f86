from dataclasses import replace

import numpy as np
from playwright.sync_api import expect

from hogeye.datasets.sim.paint import linear, mottle
from hogeye.rules.hogs import RESTING_POSES


def test_a_guided_lesson_teaches_patchy_pigs_and_one_tap_undoes_it(evening, tmp_path, hogeye):
    patches, (yellow, blue) = (
        mottle(np.random.default_rng(1), 3.5),
        linear(np.array([(250, 220, 30), (30, 60, 220)])),
    )
    evening.litter.body = replace(
        evening.litter.body, paint=lambda points: np.where(patches(points)[:, None] > 0, yellow, blue)
    )
    page = evening.open("teach")

    def take():
        with page.expect_navigation():
            page.keyboard.press("k")

    take()
    page.keyboard.press("k")
    expect(page.locator("#toast")).to_contain_text("can't make out two pigs")
    for pose in RESTING_POSES:
        for _ in range(3):
            expect(page.locator(".outcome")).to_have_text(pose.label.capitalize())
            evening.lay(pose, pose)
            take()
    evening.look("teach", page)
    expect(page.locator("#result")).to_contain_text("The lesson is kept.")
    [stats] = hogeye("dataset", "stats", tmp_path / "data/my-pigs", "--json").json
    assert stats["poses"]["snouter"] == 6

    page.goto("about:blank")
    evening.restart()
    evening.throw("trotter", "razorback")
    page = evening.open("teach")
    assert evening.server.state_when(bool)["throws"][-1]["score"]["total"] == 14
    page.get_by_role("button", name="Undo the lesson").click()
    expect(page.get_by_role("button", name="Undo the lesson")).to_have_count(0)
