from collections import Counter
from itertools import product

import pytest

from hogeye.rules.roll_pig import ads, tables
from hogeye.rules.roll_pig.score import score

D4 = {1: ("side", "side_dot"), 2: ("side", "side"), 3: ("razorback", "side_dot"), 4: ("trotter", "side")}


@pytest.fixture
def game(sitting):
    """Each is a Raw Pig with Hoof 3, other stats of 2, and 2 Pig Points."""
    game = sitting("roll-pig")
    game.cast = []
    for name in ("Ann", "Bo", "Cy"):
        game.dice = [2, 2, 2, 2]
        game.cast.append(game.act("create_pig", name=name, kind="Raw Pig"))
    game.ann, game.bo, game.cy = game.cast

    def go_to(scene):
        while game.state.episode.scene != scene:
            game.act("next_scene")

    game.go_to = go_to
    return game


def test_the_d4_has_the_ruled_shares_of_kerns_throws(kern):
    counts = Counter(score(landing).total for landing, _ in kern)
    assert [round(100 * counts[d4] / 6000, 1) for d4 in D4] == [21.7, 21.7, 28.0, 28.6]


@pytest.mark.parametrize(
    ("throw", "d4"),
    [
        *((throw, d4) for d4, throw in D4.items()),
        (("trotter", "other", "touching"), 1),
        (("side", "other", "piggyback"), 4),
        (("razorback",) * 2, 4),
    ],
)
def test_a_throw_is_a_d4(game, throw, d4):
    game.act("declare", pig=game.ann, stat="hoof")
    game.throw(*throw)
    assert game.state.check.dice == (d4,)


@pytest.mark.parametrize(
    ("d4", "kind", "stats", "traits", "name", "phrase"),
    [
        (1, "Roll Pig", (1, 2, 4, 4), "The Country Black Faux-hawk Talkative", "Winston", "Slop if"),
        (2, "Role Pig", (1, 2, 3, 5), "The City Red Tusks Paranoid", "Brother", "Some animals"),
        (3, "Rule Pig", (1, 3, 3, 4), "Space White Prehensile tail Angsty", "Castor", "Snuffle"),
        (4, "Raw Pig", (2, 2, 3, 4), "Dimension {P} Spotted Cool tattoo God Complex", "Messiah", "Smooth"),
    ],
)
def test_a_rolled_pig_follows_the_books_tables(game, d4, kind, stats, traits, name, phrase):
    game.dice = [1, 2, 3, 4, *[d4] * 5, 3, d4, d4, 2, d4, 2]
    id = game.act("create_pig", pronouns="they")
    pig = game.state.pig(id)
    assert (pig.kind, (pig.hoof, pig.snout, pig.squeal, pig.special), pig.name) == (kind, stats, name)
    assert f"{pig.origin} {pig.coat} {pig.mark} {pig.quirk}" == traits and pig.catch_phrase.startswith(phrase)
    assert (pig.points, pig.pronouns, set(game.sides)) == (3 + d4, "they", {4})


def test_each_d44_table_has_sixteen_different_rows_and_a_rolled_name_is_free(game):
    for table in (
        tables.NAMES,
        tables.CATCH_PHRASES,
        tables.CHARACTERS,
        tables.DEEDS,
        tables.LOCATIONS,
        tables.COMPLICATIONS,
    ):
        assert len({table[row][column] for row, column in product(range(4), repeat=2)}) == 16
    twins = game.act("create_pig"), game.act("create_pig")
    assert [game.state.pig(id).name for id in twins] == ["Wicked", "Winston"]


@pytest.mark.parametrize(
    ("dice", "outcome", "points"),
    [
        ((1, 1, 1), "absolute_failure", 1),
        ((1, 2, 1), "partial_failure", 1),
        ((3, 1, 2), "forward_failure", 1),
        ((1, 4), "success", 2),
    ],
)
def test_a_check_keeps_its_highest_die_stops_on_a_four_and_hurts_if_it_fails(game, dice, outcome, points):
    game.act("declare", pig=game.ann, stat="hoof", risky=True)
    for d4 in dice:
        assert not game.state.check.ended
        game.throw(*D4[d4])
    assert (game.state.check.ended, game.state.check.outcome, game.state.pig(game.ann).points) == (
        True,
        outcome,
        points,
    )


def test_dice_can_be_typed_or_rolled_and_bad_ones_are_refused(game):
    game.act("declare", pig=game.ann, stat="hoof")
    for pig, dice, reason in (
        (game.ann, [4, 5], "1 to 4"),
        (game.ann, [1] * 4, "3 d4s left"),
        (game.bo, [1], "Ann's check"),
    ):
        with game.refused(reason):
            game.act("type_dice", pig=pig, dice=dice)
    game.act("type_dice", pig=game.ann, dice=[2])
    game.dice = [3, 1]
    game.act("roll_dice", pig=game.ann)
    assert game.state.check.dice == (2, 3, 1) and game.state.pig(game.ann).points == 2


def test_early_throws_are_held_and_the_next_players_ends_a_check(game):
    game.throw(*D4[2])
    game.act("declare", pig=game.ann, stat="hoof")
    game.throw(*D4[4], next_players=True)
    assert (game.state.check.dice, game.state.check.ended) == ((2,), True)
    game.act("declare", pig=game.bo, stat="snout")
    assert game.state.check.outcome == "success"


def test_with_no_pig_points_a_pig_is_no_longer_pig_until_it_recovers(game):
    with game.refused("as Pig as can be"):
        game.act("recover", pig=game.ann)
    for _ in range(2):
        game.act("hurt", pig=game.ann)
    with game.refused("No Longer Pig"):
        game.act("declare", pig=game.ann, stat="hoof")
    game.act("recover", pig=game.ann)
    assert game.state.pig(game.ann).points == 1


def test_each_scene_has_its_prompts_and_timer(game):
    def staged(*dice):
        game.dice = list(dice)
        game.act("next_scene")
        episode = game.state.episode
        return [words for _, words in episode.prompts], episode.timer and episode.timer.seconds / 60

    assert staged(1, 2, 3, 4, 3) == (["At home", "Playing", "Chasing", "A mystery"], 3)
    assert staged(2, 3, 4, 2) == (["Government Agents", "Vivisect"], 10)
    game.dice = [4, 4]
    game.act("roll_victims")
    assert game.state.episode.prompts[-1][1] == "Pigbearman"
    assert staged() == ([], None)
    assert staged(4, 1, 3, 4) == (["Cafe with Big Couch", "Secret twin"], 8)


def test_a_timer_is_paused_and_extended_and_forces_nothing(game):
    game.go_to("problem")
    game.time += 100
    game.act("set_timer", running=False)
    game.time += 5000
    game.act("set_timer", running=True, extra=60)
    assert game.state.episode.timer.left(game.time + 10) == 550
    game.time += 5000
    game.act("declare", pig=game.ann, stat="hoof")
    assert game.state.episode.scene == "problem"


def test_ads_pass_round_are_pitched_and_win_a_success_in_the_third_scene(game):
    game.go_to("ad_break")
    for part in ads.PARTS:
        for pig in game.cast:
            game.act("write_ad", pig=pig, text=f"{part} {game.state.pig(pig).name}")
            if pig == game.ann:
                with game.refused("nothing for you"):
                    game.act("write_ad", pig=pig, text="more")
    assert game.state.episode.ads[0] == ("product Ann", "use Bo", "twist Cy")
    with game.refused("Ann's turn"):
        game.act("pitch", pig=game.bo)
    game.dice = [2, 2, 1]
    for pig in game.cast:
        game.act("pitch", pig=pig)
    assert (game.state.episode.pitched, game.state.episode.timer.seconds) == ((1, 2, 0), 15)
    with game.refused("another pig"):
        game.act("vote", pig=game.ann, favourite=game.ann)
    game.dice = [1, 3]
    for pig, favourite in ((game.ann, game.bo), (game.bo, game.ann), (game.cy, game.bo)):
        game.act("vote", pig=pig, favourite=favourite)
    assert (game.state.episode.ad_winner, game.state.episode.prize) == (game.bo, "product Cy")
    with game.refused("third scene only"):
        game.act("use_product", pig=game.bo)
    game.act("next_scene")
    game.act("use_product", pig=game.bo)
    assert "automatic Success" in game.said
    with game.refused("only once"):
        game.act("use_product", pig=game.bo)

    game.go_to("cliffhanger")
    game.dice = [2, 73]
    game.act("next_scene")
    game.act("pitch", pig=game.ann)
    episode = game.state.episode
    assert (episode.resold, episode.price, game.sides[-1], episode.timer.seconds) == (1, 73, 100, 10)


def test_a_moment_to_shine_is_a_forward_failure_with_no_throw(game):
    with game.refused("third scene"):
        game.act("shine", pig=game.ann)
    game.go_to("nemesis")
    game.act("shine", pig=game.ann)
    assert "Forward Failure" in game.said and (game.state.episode.shone, game.state.check) == (
        (game.ann,),
        None,
    )


@pytest.mark.parametrize("last", [3, 4])
def test_the_finale_draws_pig_and_stat_until_a_success_or_three_failures(game, last):
    game.go_to("second_ad_break")
    game.dice = [2, 4]
    game.act("next_scene")
    assert (game.state.check.pig, game.state.check.stat) == (game.bo, "special")
    for action, fields in (("declare", {"pig": game.ann, "stat": "hoof"}), ("next_scene", {})):
        with game.refused("finale"):
            game.act(action, **fields)
    for d4 in (1, 3, last):
        if game.state.check.ended:
            game.act("draw_champion")
        game.act("type_dice", pig=game.state.check.pig, dice=[d4] * game.state.check.size)
    assert (game.state.episode.scene, game.state.episode.hero) == ("credits", game.ann if last == 4 else None)
    game.act("next_scene")
    assert (game.state.episode.scene, game.state.episode.is_part_two) == ("opening", last != 4)
