from bisect import bisect_right
from collections import Counter
from fractions import Fraction
from itertools import pairwise, permutations, product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from hogeye.rules.play import Moment
from hogeye.rules.sus.grit import Body, survivors
from hogeye.rules.sus.pools import BANDS, THROWS, Pool
from hogeye.rules.sus.rounds import chance_to_act_by


@pytest.fixture
def game(sitting):
    """Both have Grit 2, 4 and 6, and The Piglet has 1 to 8."""
    game = sitting("sus")
    for name, role in (("ann", "assassin"), ("bo", "berserker")):
        game.dice = [2, 4, 6]
        setattr(game, name, game.act("create_vessel", name=name.capitalize(), role=role))
    game.dice, game.sides = list(range(1, 9)), []
    game.act("announce")
    game.die = lambda value: game.act("type_die", vessel=game.state.turn.vessel, value=value)
    return game


def plan(game, ann, bo):
    game.act("allocate", vessel=game.ann, **ann)
    game.act("allocate", vessel=game.bo, **bo)


@pytest.mark.parametrize(
    ("role", "grit_die", "mana", "metres", "tricks", "incantations"),
    [
        ("assassin", 6, 3, 6, "Hamstring, Trip", "Minor Healing"),
        ("berserker", 8, 3, None, "Hamstring", "Minor Healing"),
        ("magus", 6, 5, None, "Hamstring", "Minor Healing, Misty Form"),
    ],
)
def test_a_role_sets_grit_mana_and_abilities(sitting, role, grit_die, mana, metres, tricks, incantations):
    game = sitting("sus")
    game.dice = [5, 1, 3, 3]
    game.act("create_vessel", name="V", role=role)
    [vessel] = game.state.vessels
    assert game.sides[:4] == [grit_die] * 3 + [8] and vessel.body.grit == (1, 3, 5)
    assert (vessel.mana, vessel.metres, vessel.tricks, vessel.bolt, vessel.incantations) == (
        mana,
        metres,
        tricks,
        "Cold",
        incantations,
    )
    rerolled = [deed for deed in game.game.book["deeds"] if vessel.pool(deed, 1).rerolls_ones]
    assert (
        rerolled
        == {"assassin": ["rush", "move"], "berserker": ["attack", "defend"], "magus": ["cast", "rest"]}[role]
    )


def test_the_piglet_has_4d8_and_2d8_for_each_character(game):
    assert game.sides == [8] * 8 and "Smash on 15, Move on 10, Stomp on 0" in game.said


@pytest.mark.parametrize(
    ("dice", "reason"),
    [({"attack": 4}, "not 4"), ({"attack": 3, "rush": 3}, "not 6"), ({"attack": 6, "rest": -1}, "0 to 5")],
)
def test_exactly_five_dice_are_allocated(game, dice, reason):
    with game.refused(reason):
        game.act("allocate", vessel=game.ann, **dice)


def test_rushes_come_first_then_the_count_from_twenty_with_players_winning_ties(game):
    plan(game, {"rush": 2, "move": 1, "attack": 2}, {"rest": 5})
    for vessel, value, reason in ((game.bo, 9, "Ann's turn"), (game.ann, 21, "1 to 20")):
        with game.refused(reason):
            game.act("type_die", vessel=vessel, value=value)
    game.die(15)
    timeline = [(turn.beat, turn.deed or turn.strike.name) for turn in game.state.turns if not turn.done]
    assert timeline == [(15, "move"), (15, "attack"), (15, "Smash"), (10, "Move"), (1, "rest"), (0, "Stomp")]
    for action, reason in (("announce", "isn't over"), ("pig_strikes", "isn't The Pig's")):
        with game.refused(reason):
            game.act(action)


@pytest.mark.parametrize(("attack", "left"), [(15, (1, 2, 4, 5, 6, 7, 8)), (16, (1, 2, 4, 5, 6, 7))])
def test_an_attack_always_hits_and_above_the_defense_takes_the_highest_die(game, attack, left):
    plan(game, {"rush": 1, "attack": 4}, {"rest": 5})
    for value in (20, attack, 3):
        game.die(value)
    assert game.state.pig.grit == left


def test_the_books_example():
    assert Body((1, 2, 5)).hit((3, 6), critical=False) == Body((1,))


@given(*[st.lists(st.integers(1, 8), max_size=5)] * 2)
def test_grit_removal_agrees_with_brute_force(grit, damage):
    def removed(order):
        return sorted((die for die, hit in zip(grit, order, strict=False) if hit >= die), reverse=True)

    best = max(
        map(removed, permutations(damage + [0] * len(grit), len(grit))), key=lambda dice: (len(dice), dice)
    )
    assert Counter(survivors(tuple(grit), tuple(damage))) == Counter(grit) - Counter(best)


def test_threat_is_gained_by_a_miss_cancels_the_highest_that_it_can_and_is_spent():
    missed = Body((5, 6)).hit((4, 1), critical=False)
    assert missed == Body((5, 6), (1, 4))
    assert Body((1, 3, 6), missed.threat).hit((2, 4, 6), critical=False) == Body((3,))
    assert Body((1,), (6,)).hit((3,), critical=False) == Body((1,), (3,))


def test_a_dying_vessel_loses_its_turn_and_the_last_one_the_fight(game):
    game.act("edit_piglet", grit="8", defense=15, weapon={"count": 3, "sides": 6})
    plan(game, {"attack": 5}, {"defend": 5})
    for fields, reason in (({}, "Name a target"), ({"target": game.ann, "damage": [6]}, "3 dice")):
        with game.refused(reason):
            game.act("pig_strikes", **fields)
    game.act("pig_strikes", target=game.ann, damage=[2, 4, 6])
    game.act("pig_strikes")
    assert game.state.turn.vessel == game.bo
    game.act("roll_dice", vessel=game.bo)
    game.dice = [6, 6, 6]
    game.act("pig_strikes")
    assert game.state.is_over and "The Pig wins" in game.said
    game.act("fight_again")
    assert len(game.state.standing) == 2 and game.state.pig is None


def test_the_guide_adds_a_pattern(game):
    game.act(
        "save_pattern",
        name="Feint",
        strikes=[{"beat": 3, "name": "Bite", "reach": "one"}, {}, {"beat": 18, "name": "Roar"}],
    )
    assert [strike.name for strike in game.state.patterns[1].strikes] == ["Roar", "Bite"]
    with game.refused("0 to 20"):
        game.act("save_pattern", name="Late", strikes=[{"beat": 21, "name": "Bite"}])


def real_dice(count, sides, rerolls_ones):
    """The chance of each result, from every way that the dice can fall."""
    one = Counter(
        second if first == 1 and rerolls_ones else first
        for first, second in product(range(1, sides + 1), repeat=2)
    )
    pool = {0: Fraction(1)}
    for _ in range(count):
        pool, before = Counter(), pool
        for (best, chance), (die, ways) in product(before.items(), one.items()):
            pool[max(best, die)] += chance * Fraction(ways, sides**2)
    return pool


@pytest.mark.parametrize("rerolls_ones", [False, True])
@pytest.mark.parametrize(("count", "sides"), [(1, 6), *((count, 20) for count in range(1, 6))])
def test_pigs_give_exactly_the_pools_odds_and_a_better_throw_never_less(count, sides, rerolls_ones):
    pool, chances, spans = Pool(count, sides, rerolls_ones), Counter(), []
    for band in BANDS.values():
        asked = []

        def result(draw, band=band, asked=asked):
            return pool.thrown(band, Moment(0, 0, lambda sides: asked.append(sides) or draw))

        spans.append((result(1), result(asked[0])))
        draws = range(1, asked[0] + 1)
        for value in range(1, sides + 1):
            ways = bisect_right(draws, value, key=result) - bisect_right(draws, value - 1, key=result)
            chances[value] += Fraction(len(band), THROWS) * Fraction(ways, len(draws))
    assert chances == real_dice(count, sides, rerolls_ones)
    assert all(worse[1] <= better[0] for worse, better in pairwise(spans))
    assert list(BANDS) == [None, 0, 1, 5, 10, 15, 20, 25, 40, 60]


def test_a_throw_stands_for_the_next_pool_even_if_it_came_first(game):
    game.throw("leaning_jowler", "leaning_jowler")
    plan(game, {"rush": 1, "attack": 4}, {"rush": 1, "rest": 4})
    game.throw("side", "side", "touching")
    assert [turn.result for turn in game.state.turns[:2]] == [20, 1]


def test_the_chance_of_acting_first(game):
    ann, bo = game.state.vessels
    assert [chance_to_act_by(bo, rush, 15) for rush in (0, 1, 2)] == pytest.approx([0, 0.3, 0.51])
    assert (
        chance_to_act_by(ann, 1, 15) == 0.315
        and chance_to_act_by(ann, 0, 1) == chance_to_act_by(ann, 2, 0) == 1
    )
