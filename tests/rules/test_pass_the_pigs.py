import pytest

from hogeye.rules.hogs import Contact, Hog, Landing, Pose
from hogeye.rules.odds import THROW_COUNTS
from hogeye.rules.pass_the_pigs.score import gain_from_throwing, score


@pytest.fixture
def game(sitting):
    game = sitting("pass-the-pigs")
    game.ann, game.bo, game.cy = (game.act("add_player", name=name) for name in ("Ann", "Bo", "Cy"))
    game.standing = lambda: (
        [player.banked for player in game.state.players],
        game.state.turn,
        game.state.points,
    )
    return game


@pytest.mark.parametrize(
    ("first", "second", "points"),
    [
        ("side", "side", 1),
        ("side_dot", "side_dot", 1),
        ("side", "side_dot", 0),
        ("razorback", "side", 5),
        ("side_dot", "trotter", 5),
        ("snouter", "side", 10),
        ("leaning_jowler", "side", 15),
        ("razorback", "trotter", 10),
        ("snouter", "leaning_jowler", 25),
        ("razorback", "razorback", 20),
        ("trotter", "trotter", 20),
        ("snouter", "snouter", 40),
        ("leaning_jowler", "leaning_jowler", 60),
    ],
)
def test_points(first, second, points):
    assert score(Landing((Hog(Pose(first)), Hog(Pose(second))))).total == points


def test_all_of_kerns_scores_agree(kern):
    scores = [None if landing.contact is Contact.TOUCHING else score(landing).total for landing, _ in kern]
    assert scores == [points for _, points in kern] and len(scores) == 6000
    assert {points: scores.count(points) for points in set(scores)} == THROW_COUNTS


def test_a_turn_adds_up_until_it_is_banked_or_lost(game):
    game.throw("razorback", "side")
    game.throw("snouter", "side")
    assert game.standing() == ([0, 0, 0], game.ann, 15)
    game.act("bank", player=game.ann)
    game.throw("trotter", "trotter")
    game.throw("side", "side_dot")
    assert game.standing() == ([15, 0, 0], game.cy, 0)


def test_banking_out_of_turn_or_with_nothing_is_refused(game):
    for player, reason in ((game.bo, "Ann's turn"), (game.ann, "nothing to bank")):
        with game.refused(reason):
            game.act("bank", player=player)


@pytest.mark.parametrize(
    ("hog", "reason"), [("side escaped", "escaped"), ("other", "no pose"), ("side stayed", "Only one")]
)
def test_an_unfair_throw_is_made_again(game, hog, reason):
    with game.refused(reason):
        game.throw("trotter", hog)


def test_touching_loses_the_whole_score_and_a_piggyback_the_game(game):
    game.act("edit_player", player=game.ann, name="Ann", banked=90)
    game.throw("side", "other", "touching")
    assert game.standing() == ([0, 0, 0], game.bo, 0)
    game.throw("trotter", "other", "piggyback")
    for _ in range(2):
        game.throw("side", "side_dot")
    assert game.state.turn == game.cy
    game.throw("trotter", "other", "piggyback")
    assert game.state.winner == game.ann


def test_the_first_to_a_hundred_wins_without_banking(game):
    game.throw("leaning_jowler", "leaning_jowler")
    game.throw("snouter", "snouter")
    assert game.state.winner == game.ann and game.standing() == ([100, 0, 0], None, 0)
    with game.refused("over"):
        game.throw("side", "side")
    game.act("play_again")
    assert game.standing() == ([0, 0, 0], game.ann, 0)


def test_the_next_players_throw_banks_the_last_ones_points(game):
    game.throw("trotter", "side")
    game.throw("snouter", "side", next_players=True)
    assert game.standing() == ([5, 0, 0], game.bo, 10)


def test_a_player_who_leaves_passes_the_pigs(game):
    game.act("remove_player", player=game.ann)
    assert game.standing() == ([0, 0], game.bo, 0)


@pytest.mark.parametrize(("banked", "last_worth_it"), [(0, 21), (70, 20)])
def test_the_hint_is_to_bank_in_the_low_twenties(banked, last_worth_it):
    assert gain_from_throwing(banked, last_worth_it) > 0 > gain_from_throwing(banked, last_worth_it + 1)
