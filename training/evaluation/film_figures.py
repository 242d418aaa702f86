"""The figures for a folder of films. docs/evaluating.md defines each."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from .film_marks import SOON, Fault, MarkedAct
from .shares import Share, spoken
from .taps import TAPS
from .wall_figures import wall_shares

_TIMED_RATE = 30


class FilmFigures:
    def __init__(self, marks: Sequence[MarkedAct]) -> None:
        throws = [mark for mark in marks if mark.is_throw]
        others = [mark for mark in marks if not mark.is_throw]
        self.faults = [mark for mark in marks if mark.fault]
        self.counts = {
            "films": len({mark.film for mark in marks}),
            "throws": len(throws),
            "distractions": len(others),
        }
        delays = [mark.delay for mark in throws if mark.script.rate == _TIMED_RATE]
        tilted = [mark for mark in throws if mark.script.conditions.tilt is not None]
        self.shares = {
            "no_tap": _no_tap(throws),
            "no_tap_up_to_45": _no_tap([mark for mark in tilted if not mark.script.conditions.is_low]),
            "no_tap_low_camera": _no_tap([mark for mark in tilted if mark.script.conditions.is_low]),
            **_shares_of(throws, Fault.MISSED, Fault.DOUBLED, Fault.WRONG_AND_SURE, Fault.ASKED),
            "unsure_throws": Share.true_among(any(each.is_unsure for each in mark.throws) for mark in throws),
            **_shares_of(others, Fault.FALSE_SURE_THROW, Fault.FALSE_UNSURE_THROW),
            **wall_shares([call for mark in throws for call in mark.wall_calls]),
            "verdict_soon": Share.true_among(delay <= SOON for delay in delays if delay is not None),
        }
        self.games = {
            name: {
                "no_tap": Share.true_among(
                    game.needs_no_tap(mark) for mark in throws if game.counts(mark.act)
                ),
                "distractions_counted": Share.true_among(not game.needs_no_tap(mark) for mark in others),
            }
            for name, game in TAPS.items()
        }
        groups = defaultdict[str, list[MarkedAct]](list)
        for mark in throws:
            for condition in _conditions_of(mark):
                groups[condition].append(mark)
        self.conditions = {
            name: (_no_tap(group), Counter(mark.fault for mark in group if mark.fault))
            for name, group in sorted(groups.items())
        }
        self.causes = {
            fault: dict(Counter(mark.cause for mark in self.faults if mark.fault is fault).most_common())
            for fault in Fault
        }

    def lines(self) -> list[tuple[str, str]]:
        """Each figure's name and value, for people."""
        return [(spoken(name), str(value)) for name, value in (self.counts | self.shares).items()]

    def tables(self) -> dict[str, list[tuple[str, str]]]:
        """The breakdowns, each under its heading."""
        return {
            "No tap, by game": [
                (name, f"{game['no_tap']}; distractions counted: {game['distractions_counted'].count}")
                for name, game in self.games.items()
            ],
            "No tap, by condition": [
                (name, "; ".join(filter(None, [str(no_tap), _tally(faults)])))
                for name, (no_tap, faults) in self.conditions.items()
            ],
            "Faults, by cause": [
                (spoken(fault), "; ".join(f"{cause}: {count}" for cause, count in causes.items()))
                for fault, causes in self.causes.items()
                if causes
            ],
        }

    def as_json(self) -> dict[str, Any]:
        return {
            **self.counts,
            **{name: share.value for name, share in self.shares.items()},
            "intervals": {name: share.interval for name, share in self.shares.items()},
            "per_game": {
                name: {figure: share.value for figure, share in game.items()}
                for name, game in self.games.items()
            },
            "per_condition": {
                name: {"throws": no_tap.of, "no_tap": no_tap.value, **faults}
                for name, (no_tap, faults) in self.conditions.items()
            },
            "causes": self.causes,
            "faults": [mark.as_json() for mark in self.faults],
        }


def _no_tap(throws: Sequence[MarkedAct]) -> Share:
    return Share.true_among(not mark.fault for mark in throws)


def _shares_of(marks: Sequence[MarkedAct], *faults: Fault) -> dict[str, Share]:
    return {fault.value: Share.true_among(mark.fault is fault for mark in marks) for fault in faults}


def _conditions_of(mark: MarkedAct) -> Iterator[str]:
    conditions = mark.script.conditions
    troubles = {
        "bands": conditions.bands,
        "lost frames": conditions.lost,
        "mirror": conditions.mirror,
        "sway": conditions.sway,
    }
    yield from [f"picture: {name}" for name, present in troubles.items() if present] or ["picture: clean"]
    if conditions.distortion:
        yield "lens: distorted"
    if conditions.tray is not None:
        yield "pen: tray" if conditions.tray else "pen: open table"
    yield "at rest: a pig hidden" if mark.hides_a_pig else "at rest: none hidden"
    if mark.act.style:
        yield f"style: {mark.act.style}"
    yield from (f"throw: {mark.act.kind}", f"rate: {mark.script.rate}")


def _tally(faults: Counter[Fault]) -> str:
    return ", ".join(f"{count} {spoken(fault).lower()}" for fault, count in faults.most_common())
