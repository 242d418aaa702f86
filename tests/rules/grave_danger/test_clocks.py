import pytest

from hogeye.rules.grave_danger.herding import FAILURE_MOVES, PARTIAL_MOVES, moves_offered


def roll(game, *hogs, **declared):
    game.declare(**declared)
    game.throw(*hogs)
    if not game.state.roll.ended:
        game.act("keep")


@pytest.mark.parametrize("fields", [{"size": 5}, {"size": 4, "filled": 4}, {"filled": -1}, {"after": 99}])
def test_a_clock_has_four_six_or_eight_segments_and_room_to_fill(game, fields):
    with game.refused("segments|full|no such"):
        game.act("add_clock", name="Gate", **fields)


@pytest.mark.parametrize(
    ("reduces", "start", "end", "news"),
    [(False, 0, 2, "2 of 4"), (False, 3, 4, "is full"), (True, 3, 1, "1 of 4"), (True, 1, 0, "has emptied")],
)
def test_success_moves_the_named_clock_by_two_and_no_further_than_its_ends(game, reduces, start, end, news):
    clock = game.act("add_clock", name="The chase", size=4, filled=start)
    roll(game, "trotter", "side", clock=clock, reduces=reduces)
    assert game.filled(clock) == end and news in game.said and not moves_offered(game.state)


def test_a_chained_clock_takes_the_place_of_a_full_one_which_no_roll_can_undo(game):
    first = game.act("add_clock", name="The sleuth", kind="mystery", size=4)
    second = game.act("add_clock", name="Cornered", kind="threat", after=first)
    assert [clock.name for clock in game.game.public(game.state).clocks] == ["A mystery"] and not game.said
    game.declare()
    game.act("move_clock", clock=first, steps=9)
    assert "is full" in game.said and "“Cornered” takes its place" in game.said and "sleuth" not in game.said
    with game.refused("it has happened"):
        game.act("use_clock", clock=first, reduces=True)
    game.declare()
    assert [clock.id for clock in game.state.clocks] == [clock.id for clock in game.state.running] == [second]


def test_a_clock_can_be_revealed_resized_and_removed(game):
    clock = game.act("add_clock", name="The sleuth", kind="mystery", size=8, filled=5)
    later = game.act("add_clock", name="Cornered", after=clock)
    game.act("edit_clock", clock=clock, name="The sleuth", kind="threat", size=6)
    assert game.game.public(game.state).clocks[0].name == "The sleuth" and game.filled(clock) == 5
    game.act("remove_clock", clock=clock)
    assert [clock.id for clock in game.state.running] == [later]


PARTIAL, FAILURE, PIGTASTROPHE = ("razorback", "side"), ("side", "side"), ("side", "side", "touching")


@pytest.mark.parametrize(
    ("throw", "move", "filled"),
    [
        (PARTIAL, "less_effective", [1, 0]),
        (PARTIAL, "new_threat", [0, 0, 0]),
        (PARTIAL, "lose_something", [0, 0]),
        (PARTIAL, "threat_advances", [0, 1]),
        (PARTIAL, "complication", [0, 0]),
        (FAILURE, "lose_something_critical", [0, 0]),
        (FAILURE, "major_setback", [0, 0]),
        (FAILURE, "threat_surges", [0, 3]),
        (PIGTASTROPHE, "sudden_threat", [0, 0, 2]),
        (PIGTASTROPHE, "grave_complication", [0, 0]),
    ],
)
def test_a_setback_offers_the_books_moves_and_one_is_made(game, throw, move, filled):
    gate, guards = game.act("add_clock", name="Gate"), game.act("add_clock", name="Guards", kind="threat")
    roll(game, *throw, clock=gate)
    assert moves_offered(game.state) == (PARTIAL_MOVES if throw == PARTIAL else FAILURE_MOVES)
    game.act("declare", pig=game.babe, attribute="calmness")
    game.act("make_move", move=move, clock=guards, name="Dogs")
    assert [clock.filled for clock in game.state.clocks] == filled
    with game.refused("isn't on offer"):
        game.act("make_move", move=move, clock=guards, name="Dogs")


def test_pigging_out_offers_both_lists(game):
    game.act("pig_out", waiting=True)
    assert moves_offered(game.state) == PARTIAL_MOVES + FAILURE_MOVES and "wait and see" in game.said
    game.act("no_move")
    assert not moves_offered(game.state)
