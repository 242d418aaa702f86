import pytest

from hogeye.rules.grave_danger.pig import Status


def standing(game):
    roll = game.state.roll
    return roll.total, roll.outcome, roll.rerolls_left, roll.ended


def test_each_point_buys_a_reroll_of_one_hog_or_both_and_the_last_ends_the_roll(game):
    game.declare()
    game.throw("trotter", "side")
    assert standing(game) == (11, "success", 2, False)
    game.throw("side", "side")
    assert standing(game) == (2, "failure", 1, False)
    game.throw("side stayed", "razorback")
    assert standing(game) == (5, "partial", 0, True)
    with game.refused("That roll is over"):
        game.throw("side stayed", "trotter")


def test_a_roll_starts_with_both_hogs(game):
    game.declare()
    with game.refused("both hogs"):
        game.throw("side stayed", "trotter")
    game.throw("side stayed", "trotter", anyway=True)
    assert standing(game) == (11, "success", 2, False)


def test_help_is_one_reroll_from_another_pig_in_action(game):
    third = game.act("create_pig", name="Ham")
    game.declare()
    with game.refused("itself"):
        game.act("help", pig=game.wilbur)
    game.act("help", pig=game.babe)
    with game.refused("however many"):
        game.act("help", pig=third)
    assert game.state.roll.rerolls_left == 3
    game.act("set_status", pig=third, status="out_of_action")
    with game.refused("out of action"):
        game.declare(helper=third)


def test_one_item_counts_unless_the_table_allows_both(game):
    with game.refused("Only one item"):
        game.declare(items=["held", "worn"])
    game.declare(items=["held"])
    game.throw("side", "side")
    game.act("use_item", slot="worn")
    assert standing(game)[:2] == (4, "failure") and game.state.roll.items[0].name == "Helmet"
    game.act("allow_both_items", allowed=True)
    game.act("use_item", slot="held")
    assert standing(game)[:2] == (6, "partial")
    with game.refused("backpack gives no bonus"):
        game.act("use_item", slot="carried")


@pytest.mark.parametrize(("items", "outcome"), [([], "success"), (["held"], "super_pig")])
def test_thirty_is_a_super_pig_only_with_a_bonus(game, items, outcome):
    game.declare(items=items)
    game.throw("snouter", "snouter")
    assert game.state.roll.outcome == outcome and game.now.verdicts[0].rare == bool(items)


@pytest.mark.parametrize("loose", ["trotter wall", "other", "- unseen"])
def test_a_hog_at_the_wall_or_in_no_pose_is_thrown_again_for_free(game, loose):
    game.declare()
    game.throw("razorback", loose)
    assert game.state.roll.outcome is None
    for ending in (lambda: game.act("keep"), game.declare):
        with game.refused("thrown again"):
            ending()
    game.throw("razorback stayed", "side")
    assert standing(game) == (5, "partial", 2, False)


def test_throwing_the_other_hog_with_a_wall_hog_costs_a_point(game):
    game.declare("zoominess")
    game.throw("side", "side wall")
    game.throw("side wall", "razorback")
    assert standing(game)[2:] == (0, False)
    with game.refused("No re-roll is left"):
        game.throw("trotter", "trotter")
    game.throw("trotter", "razorback stayed")
    assert standing(game) == (14, "success", 0, True)


def test_a_flat_hog_that_touches_the_wall_counts_unless_the_house_rule_is_on(game):
    game.declare()
    game.throw("razorback", "trotter touches")
    assert standing(game) == (14, "success", 2, False)
    game.act("strict_wall", on=True)
    assert game.state.roll.loose == {1} and game.now.verdicts[-1].label == "Throw again"
    game.throw("razorback stayed", "side touches")
    game.act("let_stand", hog=1)
    assert standing(game) == (5, "partial", 2, False)


def test_dropping_the_house_rule_ends_a_roll_that_only_it_kept_open(game):
    game.act("strict_wall", on=True)
    game.throw("trotter touches", "side")
    game.act("fortune")
    assert not game.state.roll.ended
    game.act("strict_wall", on=False)
    assert game.state.roll.ended and game.state.roll.total == 11


def test_the_house_rule_leaves_an_ended_roll_alone_and_holds_in_quick_play(game, sitting):
    game.declare()
    game.throw("trotter touches", "side")
    game.act("keep")
    game.act("strict_wall", on=True)
    game.act("help", pig=game.babe)
    assert game.state.roll.outcome == "success"
    quick = sitting("grave-danger")
    quick.act("strict_wall", on=True)
    quick.throw("trotter touches", "side")
    assert quick.state.roll.loose == {0}


def test_the_swineherd_lets_a_hog_stand_and_names_a_propped_ones_pose(game):
    game.declare()
    game.throw("trotter wall", "other")
    game.act("let_stand", hog=0)
    with game.refused("Name the pose"):
        game.act("let_stand", hog=1)
    game.act("let_stand", hog=1, pose="razorback")
    assert standing(game) == (14, "success", 2, False)


def test_an_escaped_hog_is_out_for_the_roll_and_any_single_hog_is_the_live_one(game):
    game.declare("calmness")
    game.throw("trotter escaped", "side")
    assert standing(game) == (1, "failure", 3, False)
    with game.refused("Throw just one"):
        game.throw("trotter", "trotter")
    game.throw("razorback", "trotter stayed", "touching")
    assert standing(game) == (4, "failure", 2, False)
    game.throw("- unseen", "snouter")
    assert standing(game) == (15, "success", 1, False)


def test_two_escapes_fail_whatever_the_item(game):
    game.declare(items=["held"])
    game.throw("- escaped", "trotter escaped")
    assert standing(game) == (0, "failure", 2, True)


@pytest.mark.parametrize(
    ("left", "total"), [("trotter stayed", 5), ("trotter jostled", 11), ("side jostled escaped", 1)]
)
def test_the_hog_left_in_the_pen_changes_only_if_it_was_jostled(game, left, total):
    game.declare()
    game.throw("razorback", "side")
    game.throw(left, "side")
    assert (game.state.roll.total, game.state.roll.spent) == (total, 1)


def test_a_pigtastrophe_comes_before_the_wall_has_no_reroll_and_lasts_the_scene(game):
    game.declare()
    game.throw("trotter wall", "other", "touching")
    assert standing(game)[1:] == ("pigtastrophe", 2, True) and game.state.owed
    with game.refused("no re-roll"):
        game.throw("side", "side stayed")
    with game.refused("out of action"):
        game.declare()
    game.act("next_scene", title="The moat")
    game.declare()
    assert (game.state.scene, game.state.scene_title) == (2, "The moat")


def test_an_ultra_pig_narrates_for_five_minutes_and_is_gone_for_good(game):
    game.declare()
    game.throw("trotter wall", "other", "piggyback")
    assert standing(game)[1::2] == ("ultra_pig", True) and game.state.narration_ends == game.time + 300
    game.act("next_scene")
    assert game.state.pig(game.wilbur).status is Status.RETIRED


@pytest.mark.parametrize("contact", ["apart", "touching", "piggyback"])
def test_fortune_is_one_throw_and_its_total(game, contact):
    game.act("fortune")
    game.throw("trotter", "razorback", contact)
    assert standing(game) == (14, None, 0, True) and "14" in game.said and not game.state.owed


def test_fortune_keeps_the_wall_rule(game):
    game.act("fortune")
    game.throw("trotter", "side wall")
    with game.refused("No re-roll"):
        game.throw("side", "side")
    game.throw("trotter stayed", "snouter")
    assert standing(game) == (25, None, 0, True)


def test_a_throw_before_the_declaration_is_held_for_it(game):
    game.throw("side", "side")
    game.throw("trotter", "side")
    game.throw("trotter stayed", "razorback")
    assert game.state.roll is None
    game.declare()
    assert standing(game) == (14, "success", 1, False) and not game.state.held


def test_the_next_players_throw_keeps_the_last_result_and_moves(game):
    game.declare()
    game.throw("trotter", "side")
    game.throw("razorback", "side", next_players=True)
    assert standing(game) == (11, "success", 2, True)
    game.act("declare", pig=game.babe, attribute="feralness")
    assert standing(game) == (5, "partial", 3, False)


def test_a_forbidden_throw_can_be_counted_anyway_and_overspends_nothing(game):
    game.declare("zoominess")
    game.throw("side", "side")
    game.throw("side", "side")
    game.throw("side stayed", "trotter", anyway=True)
    assert standing(game) == (11, "success", 0, True) and not game.state.owed


def test_the_next_declaration_ends_a_roll_and_its_effects_apply_once(game):
    clock = game.act("add_clock", name="The gate")
    game.declare(clock=clock)
    game.throw("trotter", "side")
    assert game.filled(clock) == 0
    game.act("declare", pig=game.babe, attribute="calmness")
    game.declare()
    assert game.filled(clock) == 2


def test_a_change_reopens_a_roll_and_takes_back_its_effects(game):
    gate, guards = (
        game.act("add_clock", name="Gate", size=4, filled=3),
        game.act("add_clock", name="Guards", filled=3),
    )
    game.declare("zoominess", clock=gate)
    game.throw("side", "side")
    game.throw("trotter", "side")
    assert game.state.roll.ended and game.filled(gate) == 4
    game.act("use_clock", clock=guards, reduces=True)
    assert game.state.roll.ended and (game.filled(gate), game.filled(guards)) == (3, 1)
    game.act("help", pig=game.babe)
    assert standing(game)[2:] == (1, False) and game.filled(guards) == 3
    game.throw("side", "side")
    with game.refused("have been spent"):
        game.act("help", pig=game.babe, helps=False)
    game.act("use_attribute", attribute="calmness")
    assert standing(game) == (2, "failure", 2, False) and not game.state.owed


def test_the_swineherd_can_overrule_or_call_off_a_roll(game):
    game.declare()
    game.throw("side", "side", "touching")
    game.act("overrule", outcome="partial")
    assert (
        standing(game)[1::2] == ("partial", True) and game.state.pig(game.wilbur).status is Status.IN_ACTION
    )
    game.declare()
    game.act("call_off")
    assert game.state.roll is None


def test_in_quick_play_both_hogs_are_a_new_roll_and_one_is_a_reroll(sitting):
    game = sitting("grave-danger")
    game.throw("side", "side wall")
    game.throw("trotter", "side")
    for _ in range(9):
        game.throw("side stayed", "razorback")
    assert game.state.roll.total == 14
    game.throw("side", "side", "touching")
    with game.refused("no re-roll"):
        game.throw("side stayed", "razorback")
