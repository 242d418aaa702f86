"""Doubts, corrections, amendments and undo."""

from hogeye.core.reading import Doubt
from hogeye.datasets.collection import OWN_PIGS, Collection
from hogeye.rules.hogs import Contact, Place, Pose
from hogeye.server.history import all_throws, frequencies

TOUCH = Doubt("contact", None, "Touching?", (Contact.TOUCHING, Contact.APART))


def game(server):
    return server.referee.position.state


def answer(server, label):
    step = server.referee.position.doubted
    [chosen] = [answer for answer in step.question.answers if answer.label == label]
    return server.post(f"throws/{step.event.throw.id}/corrections", chosen.correction.model_dump())


def test_play_queues_behind_a_doubt_and_goes_on_in_order_once_it_is_answered(rolling):
    rolling.see("trotter", "side", contact="touching", doubts=(TOUCH,))
    rolling.act("keep")
    rolling.act("declare", pig=rolling.babe, attribute="calmness")
    rolling.see("razorback", "side")
    page = rolling.client.get("/").text
    assert rolling.state()["game"]["waiting_for"] == 1 and game(rolling).roll.landing is None
    assert "3 more waiting" in page and "The picture of throw 2" in page
    answer(rolling, "Just apart")
    assert (game(rolling).clocks[0].filled, game(rolling).roll.pig, game(rolling).roll.total) == (
        2,
        rolling.babe,
        5,
    )
    first = rolling.state()["throws"][0]
    assert (first["contact"], first["doubts"], first["score"]["outcome"]) == ("apart", [], "success")


def test_a_doubt_that_changes_nothing_is_not_asked(rolling):
    rolling.see("side", "razorback", doubts=(Doubt("pose", 0, "Which side?", (Pose.SIDE, Pose.SIDE_DOT)),))
    about_the_stayer = Doubt("pose", 1, "Which?", (Pose.TROTTER, Pose.SNOUTER))
    rolling.see("side", "trotter", thrown=(True, False), doubts=(about_the_stayer,))
    assert rolling.referee.position.doubted is None and game(rolling).roll.total == 5


def test_quick_play_asks_but_does_not_wait(server):
    server.see("side", "side", contact="touching", doubts=(TOUCH,))
    assert (
        "Not sure. Touching?" in server.client.get("/").text and game(server).roll.outcome == "pigtastrophe"
    )
    server.see("trotter", "side")
    assert game(server).roll.total == 11


def test_a_missing_pig_and_a_third_are_asked_about(rolling):
    rolling.see("trotter", doubts=(Doubt("count", None, "Where is the other pig?"),))
    answer(rolling, "Razorback")
    assert game(rolling).roll.total == 14 and len(rolling.state()["throws"][0]["hogs"]) == 2
    rolling.see("side", "razorback", "snouter", doubts=(Doubt("count", None, "Which two?"),))
    answer(rolling, "Razorback + Snouter")
    assert game(rolling).roll.total == 19


def test_a_correction_recomputes_all_that_followed_and_undo_brings_it_back(rolling):
    rolling.see("side", "side")
    rolling.act("keep")
    rolling.act("make_move", move="sudden_threat", name="Dogs")
    rolling.act("create_pig", name="Ham")
    before = game(rolling)
    rolling.post("throws/1/corrections", {"hog": 0, "pose": "trotter"})
    assert [(clock.name, clock.filled) for clock in game(rolling).clocks] == [("Gate", 2)]
    assert game(rolling).pigs == before.pigs, "the dice fell differently"
    rolling.post("undo")
    assert game(rolling) == before
    rolling.post("redo")
    rolling.post("throws/1/corrections", {"hog": 0, "pose": "side"})
    assert game(rolling) == before


def test_the_hog_left_in_the_pen_keeps_its_corrected_pose_whichever_is_listed_first(rolling):
    rolling.see("side", "razorback")
    rolling.post("throws/1/corrections", {"hog": 1, "pose": "trotter"})
    rolling.see("razorback", "snouter", lefts=(91, 40), thrown=(False, True))
    assert game(rolling).roll.total == 25
    rolling.see("side", "side", lefts=(5, 95), thrown=(True, False), jostled=True)
    assert game(rolling).roll.total == 2


def test_only_misreads_reach_the_frequencies(rolling):
    def counts():

        return {row.pose: row.hogs for row in frequencies(all_throws(rolling.referee.position)) if row.hogs}

    rolling.see("side", "side")
    rolling.post("throws/1/corrections", {"hog": 0, "pose": "trotter", "reason": "ruling"})
    rolling.post("throws/1/corrections", {"hog": 1, "pose": "snouter", "reason": "misread"})
    assert counts() == {"side": 1, "snouter": 1} and game(rolling).roll.total == 25
    rolling.post("undo")
    assert counts() == {"side": 2}
    rolling.post("throws/1/corrections", {"counts": "no"})
    assert counts() == {} and rolling.state()["throws"] == []


def test_an_amended_throw_keeps_its_id_and_is_undone_whole(rolling):
    before, logged = game(rolling), rolling.see("snouter", "side")
    rolling.see("side", "side", amends=logged)
    assert [(throw["id"], throw["score"]["total"]) for throw in rolling.state()["throws"]] == [(1, 2)]
    assert game(rolling).roll.spent == 0
    rolling.post("undo")
    rolling.see("trotter", "side", amends=logged)
    assert game(rolling) == before and rolling.see("side", "side")[1] == 2


def test_a_correction_stays_with_its_hog_when_the_camera_amends_the_throw(rolling):
    logged = rolling.see("snouter", "side")
    rolling.post("throws/1/corrections", {"reason": "ruling", "hog": 0, "pose": "trotter"})
    rolling.see("side", "side_dot", lefts=(90, 16), amends=logged)
    assert [hog.pose for hog in game(rolling).roll.landing.hogs] == ["trotter", "side"]
    rolling.see("razorback", "side_dot", lefts=(88, 16), amends=logged)
    assert game(rolling).roll.total == 14, "nobody has said anything of the other hog"
    rolling.post("throws/1/corrections", {"counts": "no"})
    rolling.see("side", "side", amends=logged)
    assert game(rolling).roll.landing is None


def test_a_hog_that_was_let_stand_is_not_amended(rolling):
    logged = rolling.see("trotter wall", "side")
    rolling.act("let_stand", hog=0)
    rolling.see("side", "side", amends=logged)
    assert game(rolling).roll.total == 11


def test_touching_the_wall_is_called_and_corrected_under_the_house_rule(rolling):
    def offers_it():
        return "Touching the wall" in rolling.client.get("/").text

    rolling.see("trotter touches", "side")
    assert not offers_it()
    rolling.act("strict_wall", on=True)
    assert offers_it() and "House rule: throw the hog that touches" in rolling.client.get("/").text
    rolling.post("throws/1/corrections", {"hog": 0, "touches_wall": False})
    assert game(rolling).roll.outcome == "success"
    rolling.post("throws/1/corrections", {"hog": 1, "touches_wall": True})
    assert game(rolling).roll.loose == {1}
    leans = Doubt("place", 1, "Leaning?", (Place.INSIDE, Place.WALL))
    rolling.see("trotter", "side touches", thrown=(False, True), doubts=(leans,))
    assert rolling.referee.position.doubted is None and game(rolling).roll.loose == {1}


def test_a_forbidden_throw_is_shown_with_its_reason_and_can_be_counted(rolling):
    rolling.see("trotter", "side", thrown=(True, False))
    page = rolling.client.get("/").text
    assert "Not counted." in page and "Throw them both" in page and "Count it anyway" in page
    rolling.post("throws/1/corrections", {"reason": "ruling", "counts": "anyway"})
    assert game(rolling).roll.total == 11


def test_a_leaning_pig_can_be_counted_anyway_once_it_has_a_pose(server):
    server.post("games", {"kind": "pass-the-pigs"})
    server.see("other wall", "side")
    assert "Count it anyway" not in server.client.get("/").text
    server.post("throws/1/corrections", {"reason": "ruling", "hog": 0, "pose": "snouter"})
    assert "Count it anyway" in server.client.get("/").text
    server.post("throws/1/corrections", {"reason": "ruling", "counts": "anyway"})
    assert game(server).shown.score.total == 10


def test_a_typed_throw_counts_like_any_other(rolling):
    rolling.post("throws", {"hogs": [{"pose": "trotter"}, {"pose": "side", "place": "wall"}]})
    rolling.post("throws", {"hogs": [{"thrown": False}, {"pose": "razorback"}]})
    assert (game(rolling).roll.total, game(rolling).roll.spent) == (14, 0)
    assert rolling.post("throws", {"hogs": [{}, {}]}).status_code == 422
    assert (
        rolling.post("throws/9/corrections", {"contact": "apart"}).json()["detail"]
        == "There is no such throw."
    )


def test_a_repeated_request_applies_once_and_a_rival_is_refused(rolling):
    at, step = rolling.state()["at"], {"clock": game(rolling).clocks[0].id, "steps": 1}
    assert [rolling.post("actions/move_clock", step, at=at).status_code for _ in range(2)] == [204, 204]
    assert rolling.post("actions/move_clock", step, at=at, key=rolling.phone()).status_code == 409
    assert rolling.post("undo", at=at).status_code == 409
    assert game(rolling).clocks[0].filled == 1


def test_only_misreads_reach_the_owners_dataset_and_undo_withdraws_them(rolling, tmp_path):
    def labelled():
        return [
            [hog.pose for hog in each.labels.hogs]
            for each in Collection(tmp_path / OWN_PIGS, create=True).pictures()
        ]

    rolling.see("side", "side")
    rolling.post("throws/1/corrections", {"hog": 0, "pose": "trotter", "reason": "ruling"})
    assert labelled() == []
    for pose in ("snouter", "razorback"):
        rolling.post("throws/1/corrections", {"hog": 1, "pose": pose})
    for request, poses in (
        ("undo", ["razorback"]),
        ("undo", ["snouter"]),
        ("redo", []),
        ("undo", ["snouter"]),
    ):
        assert labelled() == [["side", pose] for pose in poses]
        rolling.post(request)
