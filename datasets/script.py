"""What really happened in a video: its throws, and what only looked like one."""

from pydantic import BaseModel

from ..rules.hogs import Contact, Place, Pose


class ScriptedHog(BaseModel):
    pose: Pose | None  # None out of view
    place: Place
    thrown: bool


class Act(BaseModel):
    kind: str
    start: float
    # For a throw: the time of its last movement, and how it ended.
    rest: float | None = None
    hogs: list[ScriptedHog] = []
    contact: Contact = Contact.APART


class Script(BaseModel):
    rate: int
    acts: list[Act] = []
