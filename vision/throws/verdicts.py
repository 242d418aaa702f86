"""From a decision and a reading to a throw: a new one, or the last one amended."""

from dataclasses import replace

from ...core.reading import Doubt, Reading, Throw
from ...rules.hogs import Place
from .arrivals import How
from .decisions import Call, Decision, OpenThrow, decide
from .evidence import Evidence
from .thresholds import AMENDING
from .tracks import Track


class Caller:
    def __init__(self) -> None:
        self.last_call = Call.UNCHANGED  # on the pigs as they now lie
        self._last: Throw | None = None  # until a hand moves its pigs
        self._left_lying: set[Track] = set()  # the pigs that it didn't include
        self._next_id, self._open = 1, OpenThrow()

    def forget(self) -> None:
        """The picture has started afresh, so the last throw can't go on."""
        self._last, self.last_call = None, Call.UNCHANGED

    def decide(self, evidence: Evidence) -> Decision:
        return decide(evidence, self._open if self._last else OpenThrow())

    def call(self, decision: Decision, evidence: Evidence, reading: Reading) -> Throw | None:
        """The reading's first hogs are those of the arrivals."""
        moved = {each.track for each in evidence.arrivals if each.is_new}
        if decision.call is Call.SAME_THROW:
            self._left_lying -= moved
            return self._amended(evidence, reading)
        if decision.call is Call.UNCHANGED:
            return None
        present = {each.track for each in evidence.arrivals} | {
            each for each in evidence.tracks if not each.is_away
        }
        lying = present - moved
        if decision.call is Call.HANDLED:
            lying -= {each.track for each in evidence.arrivals if each.how is How.TURNED}
            self._left_lying = lying & self._left_lying if self.last_call is Call.HANDLED else lying
            self._last, self.last_call = None, decision.call
            return None
        self._left_lying, self.last_call = lying if len(lying) < 2 else set(), decision.call
        self._open = OpenThrow(
            slowness=max(evidence.rolled_for / AMENDING.usual_roll, 1), visit=evidence.visit
        )
        reading = _accounted(reading, _exits(evidence, reading))
        if decision.call is Call.UNSURE:
            doubt = Doubt("throw", None, f"Was that a throw? {decision.reason}")
            reading = replace(reading, doubts=(*reading.doubts, doubt))
        return self._verdict(evidence, reading)

    def count_anyway(self, evidence: Evidence, reading: Reading) -> Throw:
        self.last_call = Call.THROWN
        return self._verdict(evidence, _accounted(reading, 0))

    def _verdict(self, evidence: Evidence, reading: Reading, amends: Throw | None = None) -> Throw:
        left = [each for each in evidence.arrivals if each.track in self._left_lying]
        thrown = (
            [each not in left for each in evidence.arrivals]
            + [False] * len(reading.hogs[2:])
            + [True] * reading.gone
        )
        jostled = any(each.how is How.KNOCKED for each in left) or bool(amends and amends.jostled)
        self._last = Throw(
            amends.id if amends else self._next_id, evidence.time, reading, tuple(thrown), jostled
        )
        self._next_id, self._open = self._last.id + 1, self._open._replace(time=evidence.time)
        return self._last

    def _amended(self, evidence: Evidence, reading: Reading) -> Throw | None:
        """The last throw as it now lies, if that differs."""
        last = self._last
        assert last
        hows = {each.how for each in evidence.arrivals}
        # A pig that was at rest leaves the view only in a hand, unless the other hits it.
        may_exit = How.FLEW in hows or len(reading.hogs) >= len(last.reading.hogs)
        reading = _accounted(reading, _exits(evidence, reading) * may_exit + last.reading.gone)
        if How.FLEW not in hows:
            unsure = (doubt for doubt in last.reading.doubts if doubt.about == "throw")
            reading = replace(reading, doubts=(*reading.doubts, *unsure))
        is_news = _differs(reading, last.reading, has_moved=bool(hows - {How.STAYED}))
        return self._verdict(evidence, reading, last) if is_news else None


def _exits(evidence: Evidence, reading: Reading) -> int:
    """How many things flew out of view. One that was last seen in a tray may have gone behind its wall."""
    tray = reading.tray
    return sum(
        trail.has_left_the_view and not (tray and tray.holds(trail.box.centre) and not tray.runs_out_of_view)
        for trail in evidence.strays
    )


def _differs(now: Reading, before: Reading, has_moved: bool) -> bool:
    hogs, earlier = now.hogs[:2], before.hogs[:2]
    if (len(hogs), now.gone) != (len(earlier), before.gone):
        return len(hogs) + now.gone >= len(earlier) + before.gone  # With fewer, something is in the way.
    return has_moved and (
        sorted(hog.pose for hog in hogs) != sorted(hog.pose for hog in earlier)
        or sorted(hog.place for hog in hogs) != sorted(hog.place for hog in earlier)
        or now.contact is not before.contact
        or len(now.doubts) < len(before.doubts)
        or any(all(hog.box.apart(old.box) > 1 for old in earlier) for hog in hogs)
    )


def _accounted(reading: Reading, exits: int) -> Reading:
    """With the pigs that aren't seen put down as flown out of view, or else asked about."""
    missing = 2 - len(reading.hogs)
    if missing <= 0:
        return reading
    doubts = [doubt for doubt in reading.doubts if doubt.about != "count"]
    if exits < missing:
        ask = Doubt(
            "count", None, "Where is the other pig?" if missing - exits == 1 else "Where are the pigs?"
        )
        doubts.append(next((doubt for doubt in reading.doubts if doubt.about == "count"), ask))
    elif reading.tray and reading.tray.runs_out_of_view:
        question = "Is the pig that left the picture still in the tray?"
        doubts.append(Doubt("place", len(reading.hogs), question, (Place.ESCAPED, Place.INSIDE)))
    return replace(reading, gone=min(missing, exits), doubts=tuple(doubts))
