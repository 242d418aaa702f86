"""Damage against Grit, and Threat Dice."""

from dataclasses import dataclass

Dice = tuple[int, ...]


@dataclass(frozen=True)
class Body:
    grit: Dice = ()
    threat: Dice = ()

    @property
    def is_dying(self) -> bool:
        return not self.grit

    def hit(self, damage: Dice, critical: bool) -> "Body":
        """A critical also takes the highest Grit Die."""
        grit = sorted(self.grit)
        left = survivors(tuple(grit[:-1] if critical else grit), survivors(damage, self.threat))
        return Body(left, tuple(sorted(damage)) if len(left) == len(grit) else ())


def survivors(dice: Dice, against: Dice) -> Dice:
    """Each die `against` them takes one that it matches or exceeds: as many as can be, then the highest."""
    left = sorted(dice)
    for strength in sorted(against, reverse=True):
        if beaten := [die for die in left if die <= strength]:
            left.remove(beaten[-1])
    return tuple(left)
