"""Seeded evenings of random requests, most of them sensible."""

import random
import typing
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import reduce

import pytest

from hogeye.core.reading import Doubt
from hogeye.rules.games import GAMES
from hogeye.rules.hogs import Contact, Hog, Landing, Motion, Place, Pose, Toss
from hogeye.rules.play import Refused, Role
from hogeye.server.access import Viewer
from hogeye.server.log import steps
from hogeye.server.log.referee import Asker
from hogeye.server.log.throws import Correction
from hogeye.server.screens import Screens

SECRET = "s3cret"


def check_grave_danger(state):
    roll = state.roll
    assert not roll or roll.purpose == "quick" or 0 <= roll.spent <= roll.rating + (roll.helper is not None)
    assert all(clock.size in (4, 6, 8) and 0 <= clock.filled <= clock.size for clock in state.clocks)
    assert all(clock.after is None or state.find_clock(clock.after) for clock in state.clocks)


def check_roll_pig(state):
    assert all(0 <= pig.points <= pig.most_points for pig in state.pigs) and state.episode.failures <= 3
    assert not state.check or (len(state.check.dice) <= state.check.size and 4 not in state.check.dice[:-1])


def check_sus(state):
    assert all(sum(vessel.plan) in (0, 5) for vessel in state.vessels)
    beats = [turn.beat for turn in state.turns if turn.beat is not None]
    assert beats == sorted(beats, reverse=True)


def check_pass_the_pigs(state):
    assert state.turn is None or not (state.winner or state.thrower.is_out)


CHECKS = {
    "grave-danger": check_grave_danger,
    "roll-pig": check_roll_pig,
    "sus": check_sus,
    "pass-the-pigs": check_pass_the_pigs,
}


def value_for(rng, name, kind, position):
    options = typing.get_args(kind)
    if typing.get_origin(kind) is tuple:
        return [value_for(rng, name, options[0], position) for _ in range(rng.choice([0, 1, 2, 2]))]
    if options:
        return value_for(rng, name, rng.choice(options), position)
    if is_dataclass(kind):
        return {field.name: value_for(rng, field.name, field.type, position) for field in fields(kind)}
    if issubclass(kind, Enum):
        return rng.choice(list(kind)).value
    if name in ("pig", "helper", "player", "vessel", "target", "favourite") and kind is int:
        return rng.choice([*position.game.members(position.state)] or [0])
    if name in ("clock", "after") and kind is int:
        return rng.choice([clock.id for clock in position.state.clocks] or [0])
    if kind is str and name in ("kind", "grit", "threat"):
        return "Raw Pig" if name == "kind" else rng.choice(["", "1 2 5", "8 8"])
    numbers = [4, 6, 8] if name == "size" else [-1, 0, 0, 1, 1, 1, 2, 2, 3, 4]
    return rng.choice({int: numbers, bool: [True, False], str: [f"<i>{rng.random():.4f}"]}.get(kind, [None]))


def random_request(rng, server):
    referee, here, chance = server.referee, server.referee.position, rng.random()
    asker, poses = Asker(Role.SWINEHERD, at=here.at), rng.choices(list(Pose), (6, 6, 4, 3, 2, 2, 1), k=2)
    contact = rng.choices(list(Contact), (30, 2, 1))[0]
    if here.is_held_up and chance < 0.4:
        referee.correct(
            asker, here.doubted.event.throw.id, rng.choice(here.doubted.question.answers).correction
        )
    elif chance < 0.12:
        doubts = (Doubt("pose", 0, "Which?", (poses[0], Pose.SNOUTER)),) * (rng.random() < 0.3)
        doubts += (Doubt("throw", None, "Was it thrown?"),) * (rng.random() < 0.4)
        hogs = [pose + rng.choices(["", " wall", " touches"], (8, 1, 1))[0] for pose in poses]
        amends = (here.game_id, here.throws[0].throw.id) if here.throws and rng.random() < 0.15 else None
        thrown = (True, rng.random() < 0.7)
        if amends and here.entry.label == f"throw {amends[1]}":
            amends = None  # It would share that throw's undo.
        server.see(*hogs, contact=contact, doubts=doubts, thrown=thrown, amends=amends)
    elif chance < 0.3:
        hogs = tuple(Hog(pose, rng.choices(list(Place), (12, 1, 1))[0]) for pose in poses)
        referee.type_throw(
            asker, Toss(0, Landing(hogs, contact), tuple(rng.choices(list(Motion), (9, 1, 2, 0), k=2)))
        )
    elif chance < 0.35 and here.throws:
        counts = rng.choice([None, "yes", "no", "anyway", "next_player"])
        referee.correct(
            asker, rng.choice(here.throws).throw.id, Correction(hog=0, pose=poses[0], counts=counts)
        )
    else:
        for _ in range(40):
            action = rng.choice(here.game.actions)
            given = value_for(rng, "", action, here)
            if given.get("kind") == "mystery" or given.get("mystery"):
                given["name"] = SECRET
            tears_down = action.key().startswith(("remove", "call_off", "set_status")) and rng.random() < 0.8
            if not tears_down and here.may(here.who(Role.SWINEHERD, None), action.key(), given):
                break
        referee.act(asker, action.key(), given)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("kind", GAMES)
def test_random_play(open_table, monkeypatch, kind, seed):
    rng, server = random.Random(seed), open_table(folder=None)
    monkeypatch.setattr(steps.secrets, "randbelow", rng.randrange)
    server.post("games", {"kind": kind})
    referee, screens, states = server.referee, Screens(server.table, server.keys, ""), []
    for _ in range(350):
        before = referee.position
        try:
            random_request(rng, server)
        except Refused:
            assert (referee.position.at, referee.position.state) == (before.at, before.state)
            continue
        states += [before.state] * (referee.position.at != before.at)
        CHECKS[kind](referee.position.state)
        for member in list(before.game.members(referee.position.state))[:1]:
            server.store.seat(before.game_id, member, "phone")
        role = rng.choice(list(Role))
        page = screens.body(Viewer(role, "phone" if role is Role.PLAYER else None, role))
        assert "<i>" not in page and (role is Role.SWINEHERD or SECRET not in page)
    here = referee.position
    for path in ("/history", "/api/history.json", "/api/history.csv", "/api/state"):
        answer = server.client.get(path)
        assert answer.status_code == 200 and SECRET not in answer.text

    def replayed(so_far, step):
        event, effect, state = steps.advance(here.game, *so_far, step.event)
        assert (event, effect) == (step.event, step.effect)
        return state, step

    assert (
        reduce(replayed, list(server.store.line(here.entry.head))[::-1], (here.game.start, None))[0]
        == here.state
    )
    assert len(states) > 150
    for earlier in states[::-1]:
        referee.undo(Asker(Role.TABLE, at=referee.position.at))
        assert referee.position.state == earlier
