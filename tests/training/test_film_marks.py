import pytest

from hogeye.datasets.script import Act, FilmConditions, Script, ScriptedHog
from hogeye.rules.games import GAMES
from hogeye.training.evaluation.film_figures import FilmFigures
from hogeye.training.evaluation.film_marks import mark_film

BOXES = [(0, 0, 50, 50), (100, 0, 150, 50)]


def hogs(text, boxes=BOXES):
    """From the likes of "side wall + trotter stayed"."""
    return [
        {
            "pose": None if words[0] == "unseen" else words[0],
            "place": next((word for word in words if word in ("wall", "escaped")), "inside"),
            "thrown": "stayed" not in words,
            "box": box,
        }
        for words, box in zip(map(str.split, text.split("+")), boxes, strict=False)
    ]


def throw(text="side + trotter", start=0, contact="apart", hog=None, **more):
    scripted = [ScriptedHog(**each, **(hog or {})) for each in hogs(text)]
    times = {"start": start, "release": start + 2, "rest": start + 3}
    return Act(kind="both", hogs=scripted, contact=contact, **times, **more)


def line(text="side + trotter", time=3.2, contact="apart", doubts=(), boxes=BOXES):
    doubts = [{"about": about, "hog": None, "question": "?"} for about in doubts]
    return {"time": time, "hogs": hogs(text, boxes), "contact": contact, "doubts": doubts}


def marks(acts, lines, **conditions):
    return mark_film(Script(rate=30, acts=acts, conditions=FilmConditions(**conditions)), lines, "film")


@pytest.mark.parametrize(
    ("act", "lines", "fault", "cause"),
    [
        (throw(), [line("trotter + side")], None, None),
        (throw(), [line(doubts=["throw"])], None, None),
        (throw("side wall + side"), [line("other + side")], None, None),
        (throw("unseen escaped + side"), [line("trotter escaped + side")], None, None),
        (throw(contact="touching"), [line("side + side wall", contact="touching")], None, None),
        (throw(), [line("side + snouter", doubts=["throw"])], "wrong_and_sure", "pose"),
        (throw(), [line("side_dot + trotter")], "wrong_and_sure", "which side is up"),
        (throw(), [line("side wall + trotter")], "wrong_and_sure", "a flat pig called propped"),
        (throw("side wall + trotter"), [line()], "wrong_and_sure", "a propped pig called flat"),
        (throw(), [line("side escaped + trotter")], "wrong_and_sure", "escape"),
        (throw(), [line(contact="touching")], "wrong_and_sure", "contact"),
        (
            throw("side stayed + trotter"),
            [line("side + trotter stayed")],
            "wrong_and_sure",
            "which were thrown",
        ),
        (throw(), [line(doubts=["pose"])], "asked", "pose (right)"),
        (throw(), [line("side", doubts=["count"])], "asked", "count (wrong)"),
        (throw(), [line(), line(time=4)], "doubled", "both"),
        (throw(), [], "missed", "flight in view"),
        (throw(hog={"flight_seen": 0}), [], "missed", "flight hidden, both pigs"),
        (Act(kind="place", start=0), [], None, None),
        (Act(kind="place", start=0), [line()], "false_sure_throw", "place"),
        (Act(kind="put back", start=0), [line(doubts=["throw"])], "false_unsure_throw", "put back"),
    ],
)
def test_an_act_is_marked_by_the_rulings(act, lines, fault, cause):
    [mark] = marks([act], lines)
    assert (mark.fault, mark.cause) == (fault, cause)


@pytest.mark.parametrize(
    ("lines", "faults"),
    [
        ([line(time=4.5)], [None, None, "missed"]),
        ([line(time=4.5, boxes=[(300, 0, 350, 50)] * 2)], ["missed", "false_sure_throw", "missed"]),
        ([line(), line(time=4.5)], [None, "false_sure_throw", "missed"]),
        ([line(), line(time=11), line(time=13.2)], [None, "false_sure_throw", None]),
    ],
)
def test_a_verdict_is_put_down_to_the_act_that_caused_it(lines, faults):
    acts = [throw(), Act(kind="hand", start=4), throw(start=10)]
    assert [mark.fault for mark in marks(acts, lines)] == faults


@pytest.mark.parametrize(
    ("real", "read", "tapped_in"),
    [
        ("side + side", "side + side_dot", {"roll-pig", "sus", "pass-the-pigs"}),
        ("side + trotter", "side_dot + trotter", set()),
        ("side + trotter", "side + snouter", {"grave-danger", "sus", "pass-the-pigs"}),
        ("side + trotter", "side + razorback", {"grave-danger", "roll-pig"}),
        ("side escaped + trotter", "side wall + trotter", {"grave-danger"}),
    ],
)
def test_a_slip_costs_a_tap_only_where_it_changes_the_result(real, read, tapped_in):
    games = FilmFigures(marks([throw(real)], [line(read)])).as_json()["per_game"]
    assert set(games) == set(GAMES)
    assert {name for name, game in games.items() if not game["no_tap"]} == tapped_in


def test_a_false_throw_of_one_pig_costs_a_tap_only_where_one_may_be_thrown():
    marked = marks([Act(kind="turn", start=0)], [line("side stayed + side", doubts=["throw"])])
    games = FilmFigures(marked).as_json()["per_game"]
    assert [name for name, game in games.items() if game["distractions_counted"]] == ["grave-danger"]


def test_the_figures_count_what_they_say():
    leaning, flat = {"wall_gap": 0, "lean": 30}, {"wall_gap": 0.5}
    high = marks(
        [throw("side wall + side wall", hog=leaning), throw(start=10, hog=flat, uncovered=13.5)],
        [line("other + side", time=3.4), line(time=13.7, doubts=["throw"])],
        tilt=20,
    )
    low = marks([throw(), throw(start=10)], [line()], tilt=60, lost=[(12, 13)])
    figures = FilmFigures(high + low).as_json()
    names = ("no_tap", "no_tap_up_to_45", "no_tap_low_camera", "missed", "wrong_and_sure", "unsure_throws")
    assert [figures[name] for name in names] == [0.5, 0.5, 0.5, 0.25, 0.25, 0.25]
    names = ("leaning_pigs_called", "flat_at_wall_inside", "verdict_soon")
    assert [figures[name] for name in names] == [0.5, 1, 0.5]
    assert figures["causes"]["missed"] == {"lost frames": 1}
    assert figures["per_condition"]["picture: lost frames"] == {"throws": 2, "no_tap": 0.5, "missed": 1}


def test_a_script_of_the_first_release_is_marked():
    hog = '{"pose": "side", "place": "inside", "thrown": true}'
    script = Script.model_validate_json(
        '{"rate": 30, "acts": [{"kind": "hand", "start": 0.5, "rest": null, "hogs": [], "contact": "apart"},'
        f'{{"kind": "both", "start": 2, "rest": 3, "hogs": [{hog}, {hog}], "contact": "apart"}}]}}'
    )
    figures = FilmFigures(mark_film(script, [line("side + side")])).as_json()
    assert (figures["no_tap"], figures["verdict_soon"], figures["no_tap_up_to_45"]) == (1, 1, None)
