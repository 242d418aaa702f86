"""What the screens say of the picture, and the tap that counts pigs which were put down."""

from contextlib import closing

import numpy as np
from playwright.sync_api import expect

from hogeye.core.video_writing import write_video
from hogeye.datasets.sim.film import Film, Recipe
from hogeye.server.log.store import Store


def test_a_mirror_is_announced_and_the_rollers_phone_counts_pigs_that_were_put_down(
    play, open_page, screenshot, tmp_path
):
    film = Film(np.random.default_rng(0), [], 10, Recipe(mirror=True))
    write_video(clip := tmp_path / "selfie.mp4", film.frames(["both", "place"]), "ultrafast")
    (data := tmp_path / "data").mkdir(exist_ok=True)
    with closing(Store(data)) as store, store.saving():
        store.add_game("pass-the-pigs", 0)
    server = play("--source", clip)
    table, swineherd = open_page(server.address), open_page(f"{server.address}swineherd")
    server.state_when(lambda state: state["status"] == "ended")
    expect(table.locator("#mirror-noticed")).to_be_visible()

    phones = [open_page(f"{server.address}join", (390, 844)) for _ in range(2)]
    for phone, name in zip(phones, ("Ann", "Bo"), strict=True):
        phone.get_by_label("A player's name").fill(name)
        phone.get_by_role("button", name="Add the player").click()
        expect(phone.locator("h1")).to_have_text(name)
    ann, bo = phones
    for page, offers in ((table, 1), (swineherd, 1), (ann, 1), (bo, 0)):
        expect(page.get_by_role("button", name="Count as a throw")).to_have_count(offers)
    screenshot("set-down", table, swineherd, ann)

    ann.get_by_role("button", name="Count as a throw").click()
    _, throw = server.state_when(lambda state: len(state["throws"]) > 1)["throws"]
    put_down = film.script.acts[-1].hogs
    assert sorted(hog["pose"] for hog in throw["hogs"]) == sorted(hog.pose for hog in put_down)
    for page in (table, swineherd, ann):
        expect(page.locator("#set-down")).to_have_count(0)
