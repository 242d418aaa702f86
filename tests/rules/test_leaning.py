"""Outside Grave Danger, a pig that leans on the wall is a propped one."""

import pytest

GAMES = ["pass-the-pigs", "roll-pig", "sus"]


@pytest.mark.parametrize("name", GAMES)
def test_a_leaning_pig_means_throwing_both_again_unless_it_is_counted_anyway(sitting, name):
    game, flat = sitting(name), sitting(name)
    with game.refused("leaning against the wall. Throw both again"):
        game.throw("trotter wall", "side")
    game.throw("trotter wall", "side", anyway=True)
    flat.throw("trotter touches", "side")
    assert game.now.verdicts[0].total == flat.now.verdicts[0].total


@pytest.mark.parametrize("name", GAMES)
def test_a_pile_counts_though_it_leans(sitting, name):
    game = sitting(name)
    game.throw("trotter wall", "other", "touching")
    assert game.now.verdicts


def test_a_held_throw_that_was_let_lean_is_claimed(sitting):
    game = sitting("sus")
    ann = game.act("create_vessel", name="Ann", role="magus")
    game.act("announce")
    game.throw("trotter wall", "side", may_lie_flat=(0, 1))
    game.act("allocate", vessel=ann, rush=5)
    assert game.state.shown.what == "Rush"


def test_the_house_rule_says_which_roll_it_starts_with(sitting):
    table = sitting("grave-danger")
    table.act("strict_wall", on=True)
    assert table.said == "From the next roll on, a flat hog that touches the wall is re-rolled."
    table.throw("side", "trotter touches")
    table.act("strict_wall", on=False)
    assert table.said.startswith("From this roll on") and table.state.roll.total == 11
