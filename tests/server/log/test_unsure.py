"""Throws whose flight the camera didn't see."""

import csv
import html
import re

import pytest

from hogeye.core.reading import Doubt
from hogeye.rules.hogs import Contact, Pose
from hogeye.server.history import all_throws, frequencies

UNSURE = Doubt("throw", None, "Was that a throw? A hand hid the flight.")
TOUCH = Doubt("contact", None, "Touching?", (Contact.APART, Contact.TOUCHING))
BOTH, FIRST, SECOND = (True, True), (True, False), (False, True)
YES, NO = ({"reason": "answer", "counts": counts} for counts in ("yes", "no"))


def game(server):
    return server.referee.position.state


def buttons(server, path="/", key="table"):
    page = server.client.get(path, params={"key": key}).text
    offered = page.partition('id="unsure"')[2].partition('class="card')[0]
    return [label for label in ("Count it", "Count it anyway", "Not a throw") if f">{label}<" in offered]


def notice(server, path="/", key="table"):
    found = re.search(
        r'id="unsure".*?>(.*?)<(div|/div)', server.client.get(path, params={"key": key}).text, re.S
    )
    return found and " ".join(html.unescape(re.sub("<.*?>", "", found[1])).split())


def play(server, kind, steps):
    """A step is a sure throw, or an action in which None stands for the first member."""
    server.post("games", {"kind": kind})
    for step in steps:
        if isinstance(step[1], dict):
            member = next(iter(server.referee.position.game.members(game(server))), None)
            server.act(
                step[0], **{name: member if value is None else value for name, value in step[1].items()}
            )
        else:
            server.see(*step)


PIG = [("create_pig", {"name": "Wilbur", "feralness": 2, "zoominess": 1})]
DECLARED = [*PIG, ("declare", {"pig": None, "attribute": "zoominess"})]
SPENT = [*DECLARED, ("side", "side"), ("side", "side wall")]
PLAYER = [("add_player", {"name": "Ann"})]
CAST = [("create_pig", {"name": "Ann"})]
CHECK = [*CAST, ("declare", {"pig": None, "stat": "hoof"})]
PLANNING = [("create_vessel", {"name": "Ann", "role": "magus"}), ("announce", {})]
# The game, what has happened, which pigs turn up, and the tap that counts them if they don't count unaided.
CASES = {
    "quick play": ("grave-danger", [], BOTH, None),
    "quick play, one pig first": ("grave-danger", [], FIRST, "anyway"),
    "quick re-roll": ("grave-danger", [("side", "side")], FIRST, None),
    "quick play after an ended roll": ("grave-danger", [("side escaped", "side escaped")], BOTH, None),
    "undeclared": ("grave-danger", PIG, BOTH, "yes"),
    "over a held throw": ("grave-danger", [*PIG, ("side", "side")], BOTH, "yes"),
    "one over a held throw": ("grave-danger", [*PIG, ("side", "side")], FIRST, "yes"),
    "declared": ("grave-danger", DECLARED, BOTH, None),
    "declared, one pig": ("grave-danger", DECLARED, FIRST, "anyway"),
    "allowed re-roll of one": ("grave-danger", [*DECLARED, ("side", "side")], FIRST, None),
    "allowed re-roll of both": ("grave-danger", [*DECLARED, ("side", "side")], BOTH, None),
    "owed re-roll": ("grave-danger", SPENT, SECOND, None),
    "not the owed hog": ("grave-danger", SPENT, FIRST, "anyway"),
    "more than is owed": ("grave-danger", SPENT, BOTH, "anyway"),
    "the live hog": ("grave-danger", [*DECLARED, ("side", "side escaped")], FIRST, None),
    "both after an escape": ("grave-danger", [*DECLARED, ("side", "side escaped")], BOTH, "anyway"),
    "kept": ("grave-danger", [*DECLARED, ("side", "side"), ("keep", {})], BOTH, "yes"),
    "kept, one pig": ("grave-danger", [*DECLARED, ("side", "side"), ("keep", {})], FIRST, "anyway"),
    "fortune": ("grave-danger", [*PIG, ("fortune", {})], BOTH, None),
    "after fortune": ("grave-danger", [("fortune", {}), ("side", "side"), *PIG], BOTH, "yes"),
    "practice": ("pass-the-pigs", [], BOTH, None),
    "a turn": ("pass-the-pigs", PLAYER, BOTH, None),
    "a turn, one pig": ("pass-the-pigs", [*PLAYER, ("side", "side")], FIRST, "anyway"),
    "no check": ("roll-pig", CAST, BOTH, "yes"),
    "a check": ("roll-pig", CHECK, BOTH, None),
    "a check, one pig": ("roll-pig", CHECK, FIRST, "anyway"),
    "after a check": ("roll-pig", [*CHECK, ("trotter", "trotter")], BOTH, "yes"),
    "planning": ("sus", PLANNING, BOTH, "yes"),
    "a rush": ("sus", [*PLANNING, ("allocate", {"vessel": None, "rush": 5})], BOTH, None),
    "a rush, one pig": ("sus", [*PLANNING, ("allocate", {"vessel": None, "rush": 5})], FIRST, "anyway"),
    "The Pig's turn": ("sus", [*PLANNING, ("allocate", {"vessel": None, "rest": 5})], BOTH, "yes"),
}


@pytest.mark.parametrize(("kind", "steps", "thrown", "tap"), CASES.values(), ids=CASES)
def test_it_counts_only_if_the_rules_wait_for_it_and_one_tap_says_otherwise(server, kind, steps, thrown, tap):
    play(server, kind, steps)
    before = game(server)
    _, throw = server.see("side", "side", thrown=thrown, doubts=(UNSURE,))
    assert (game(server) != before or server.referee.position.throws[0].verdict is not None) == (tap is None)
    assert not server.referee.position.is_held_up
    counting = {None: [], "yes": ["Count it"], "anyway": ["Count it anyway"]}[tap]
    assert buttons(server) == [*counting, "Not a throw"]
    said = {None: NO, "yes": YES, "anyway": {"reason": "ruling", "counts": "anyway"}}[tap]
    server.post(f"throws/{throw}/corrections", said)
    assert bool(server.referee.position.throws[0].verdict) == bool(tap) and not buttons(server)
    assert tap or game(server) == before
    server.post("undo")
    assert buttons(server) == [*counting, "Not a throw"]


def test_the_other_doubts_of_an_uncounted_one_wait_until_it_is_counted(server):
    play(server, "grave-danger", PIG)
    server.see("trotter", "side", doubts=(UNSURE, TOUCH))
    assert server.referee.position.doubted is None and "Touching?" not in server.client.get("/").text
    server.act("declare", pig=game(server).pigs[0].id, attribute="feralness")
    assert game(server).roll.landing is None and "Count it" in buttons(server)
    server.post("throws/1/corrections", YES)
    assert server.state()["game"]["waiting_for"] == 1
    server.post("throws/1/corrections", {"reason": "answer", "contact": "apart"})
    assert game(server).roll.total == 11 and server.state()["throws"][0]["doubts"] == []


def test_one_with_a_missing_pig_holds_up_nothing_where_it_cant_count(server):
    play(server, "pass-the-pigs", PLAYER)
    server.see("trotter", doubts=(Doubt("count", None, "Where is the other pig?"), UNSURE))
    server.see("trotter", "side")
    assert game(server).points == 5


def test_a_counted_one_is_asked_about_like_any_throw_and_can_be_none_instead(rolling):
    rolling.see("trotter", "side", doubts=(UNSURE, TOUCH))
    rolling.see("razorback", "side", doubts=(UNSURE,))
    assert rolling.referee.position.doubted.question.text == "Touching?" and buttons(rolling) == [
        "Not a throw"
    ]
    rolling.post("throws/1/corrections", NO)
    assert (game(rolling).roll.total, game(rolling).roll.spent) == (5, 0)
    rolling.act("keep")
    assert not buttons(rolling), "keeping it accepts it"


def test_an_uncounted_one_leaves_the_last_throw_its_question_and_its_tools(server):
    server.see("side", "side", contact="touching", doubts=(TOUCH,))
    server.see("trotter", "side", thrown=FIRST, doubts=(UNSURE,))
    page = server.client.get("/").text
    assert "Not sure. Touching?" in page and "misread-1" in page and "misread-2" not in page
    server.post("throws/1/corrections", {"reason": "answer", "contact": "apart"})
    assert game(server).roll.total == 11, "now a re-roll was allowed"


def test_only_the_throwers_phone_may_settle_it(server):
    server.post("games", {"kind": "pass-the-pigs"})
    ann, bo = phones = server.phone(), server.phone()
    for phone, name in zip(phones, ("Ann", "Bo"), strict=True):
        server.post("actions/add_player", {"name": name}, key=phone)
    server.see("side", "side_dot", doubts=(UNSURE,))
    assert [buttons(server, "/player", phone) for phone in phones] == [["Not a throw"], []]
    assert "Counted, though" in server.client.get("/overlay").text
    assert server.post("throws/1/corrections", NO, key=bo).status_code == 403
    assert server.post("throws/1/corrections", NO, key=ann).status_code == 204
    server.see("trotter", "side")
    server.see("snouter", "side", thrown=FIRST, doubts=(UNSURE,))
    assert "Not counted" in server.client.get("/overlay").text
    assert server.post("throws/3/corrections", {"counts": "anyway"}, key=ann).status_code == 403
    assert server.post("throws/2/corrections", {"hog": 0, "pose": "snouter"}, key=ann).status_code == 204
    assert game(server).points == 10


@pytest.mark.parametrize("stayer", [("trotter", 90), ("trotter", 130)], ids=["as it fell", "as it was moved"])
def test_the_hog_left_in_the_pen_keeps_its_index_across_an_uncounted_one(server, stayer):
    play(server, "grave-danger", [*DECLARED, ("side", "side"), ("side wall", "trotter")])
    server.see("trotter", "side", lefts=(130, 12), doubts=(UNSURE,))
    server.see(stayer[0], "razorback", lefts=(stayer[1], 40), thrown=SECOND)
    assert game(server).roll.total == 14


def test_the_order_holds_when_a_counted_one_turns_out_to_be_none(rolling):
    rolling.see("side", "trotter")
    rolling.see("trotter", "side", lefts=(92, 12), doubts=(UNSURE,))
    rolling.see("trotter", "razorback", lefts=(92, 40), thrown=SECOND)
    rolling.post("throws/2/corrections", NO)
    assert (game(rolling).roll.total, game(rolling).roll.spent) == (14, 1)


def test_the_camera_may_add_or_drop_the_doubt_until_a_person_has_spoken(server):
    play(server, "grave-danger", PIG)
    logged = server.see("trotter", "side", doubts=(UNSURE,))
    for doubts in ((), (UNSURE,)):
        server.see("trotter", "side", doubts=doubts, amends=logged)
        assert bool(game(server).held) == (not doubts)
    for said in (NO, YES):
        server.post("throws/1/corrections", said)
        for doubts in ((), (UNSURE,)):
            server.see("trotter", "side", doubts=doubts, amends=logged)
            assert bool(game(server).held) == (said is YES)
    logged = server.see("side", "side")
    server.post("throws/2/corrections", {"hog": 0, "pose": "snouter"})
    server.see("side", "side", doubts=(UNSURE,), amends=logged)
    assert game(server).held[0].landing.hogs[0].pose == "snouter"


def test_history_and_exports_tell_which_were_counted(rolling):
    rolling.see("trotter", "side", thrown=FIRST, doubts=(UNSURE,))
    rolling.see("razorback", "razorback", doubts=(UNSURE,))
    rows = csv.DictReader(rolling.client.get("/api/history.csv").text.splitlines())
    assert [(row["verdict"], row["unsure"]) for row in rows] == [
        ("Not counted", "1"),
        ("Partial Success", "1"),
    ]
    assert [doubt["about"] for throw in rolling.state()["throws"] for doubt in throw["doubts"]] == [
        "throw"
    ] * 2
    thrown = {row.pose for row in frequencies(all_throws(rolling.referee.position)) if row.hogs}
    assert thrown == {Pose.RAZORBACK}
    page = rolling.client.get("/history").text
    assert page.count("A hand hid the flight.") == 2 and page.count(">Count it anyway<") == 1


def test_one_with_no_pig_in_sight_holds_up_no_declared_roll(rolling):
    rolling.see(doubts=(Doubt("count", None, "Where are the pigs?"), UNSURE))
    assert not rolling.referee.position.is_held_up and "Count it" in buttons(rolling)
    rolling.see("trotter", "side")
    assert game(rolling).roll.total == 11


def test_the_notice_states_what_was_done_and_why_and_asks_nothing(rolling):
    rolling.see("trotter", "side", doubts=(UNSURE,))
    assert notice(rolling) == "Counted as Wilbur's throw. A hand hid the flight."
    rolling.see("trotter", "side", doubts=(UNSURE, TOUCH))
    assert notice(rolling) == "Taken as a throw. A hand hid the flight."


def test_an_uncounted_re_roll_is_named_and_leaves_with_the_next_declaration(rolling):
    phone = rolling.phone()
    rolling.post("seats/take", {"member": rolling.babe}, key=phone)
    rolling.see("trotter", "side")
    rolling.act("keep")
    rolling.see("trotter", "snouter", thrown=SECOND, doubts=(UNSURE,))
    rolling.act("add_clock", name="Dusk")
    assert notice(rolling).startswith("Not counted as Wilbur's throw.")
    rolling.act("declare", pig=rolling.babe, attribute="calmness")
    assert notice(rolling) is None and notice(rolling, "/player", phone) is None
    assert rolling.post("throws/2/corrections", NO, key=phone).status_code == 403
    assert ">Count it anyway<" in rolling.client.get("/history").text


def test_an_uncounted_one_leaves_with_a_bank(server):
    play(server, "pass-the-pigs", [*PLAYER, ("add_player", {"name": "Bo"}), ("trotter", "side")])
    server.see("trotter", "snouter", thrown=SECOND, doubts=(UNSURE,))
    assert notice(server).startswith("Not counted as Ann's throw.")
    server.act("bank", player=game(server).turn)
    assert notice(server) is None


@pytest.mark.parametrize(
    ("kind", "steps", "name"), [("grave-danger", DECLARED, "Wilbur"), ("roll-pig", CHECK, "Ann")]
)
def test_one_that_came_just_before_a_declaration_is_offered_to_that_roll(server, kind, steps, name):
    play(server, kind, steps[:1])
    server.see("trotter", "side", doubts=(UNSURE,))
    assert notice(server).startswith("Not counted as a throw.") and "No throw was due" in notice(server)
    [member] = server.referee.position.game.members(game(server))
    server.act("declare", **steps[1][1] | {"pig": member})
    assert notice(server).startswith(f"Not counted as {name}'s throw.") and notice(server).endswith(
        "came early."
    )
    server.post("throws/1/corrections", YES)
    assert server.referee.position.throws[0].verdict.who == name


def test_an_early_one_isnt_offered_to_the_roll_after_next(server):
    play(server, "grave-danger", PIG)
    server.see("trotter", "side", doubts=(UNSURE,))
    for attribute, offered in (("feralness", True), ("calmness", False)):
        server.act("declare", pig=game(server).pigs[0].id, attribute=attribute)
        assert bool(notice(server)) == offered
