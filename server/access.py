"""Who is asking. On a network only a secret link says so. On loopback, any role is there for the taking."""

import hmac
import secrets
from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, HTTPException, Query
from starlette.requests import HTTPConnection

from ..rules.play import Role

_SIGNATURE_LENGTH = 32


@dataclass(frozen=True)
class Viewer:
    role: Role
    phone: str | None  # a player who has none holds the link to join by
    key: str


class Keys:
    """A key is a role, a phone's id and a signature, with dots between."""

    def __init__(self, secret: str, lan: bool) -> None:
        self._secret, self.lan = secret.encode(), lan

    def signed(self, role: Role, phone: str = "") -> str:
        claim = f"{role}.{phone}"
        return f"{claim}.{hmac.digest(self._secret, claim.encode(), 'sha256').hex()[:_SIGNATURE_LENGTH]}"

    def of(self, role: Role, phone: str = "") -> str:
        return self.signed(role, phone) if self.lan else f"{role}.{phone}".rstrip(".")

    def new_phone(self) -> str:
        return self.of(Role.PLAYER, secrets.token_hex(8))

    def viewer(self, key: str) -> Viewer | None:
        name, phone, *_ = *key.split("."), ""
        if not key.isascii() or name not in list(Role) or (phone and name != Role.PLAYER):
            return None
        genuine = any(hmac.compare_digest(key, make(Role(name), phone)) for make in (self.of, self.signed))
        return Viewer(Role(name), phone or None, key) if genuine else None


def admit(connection: HTTPConnection, key: str | None, default: Role = Role.TABLE) -> Viewer:
    viewer = connection.app.state.keys.viewer(key or default)
    if not viewer:
        raise HTTPException(
            403, "This needs a secret link. Ask the swineherd for yours, or scan the table's code."
        )
    return viewer


Key = Annotated[str | None, Query(max_length=100, description="From a role's link.")]


async def _admitted(connection: HTTPConnection, key: Key = None) -> Viewer:
    return admit(connection, key)


Admitted = Annotated[Viewer, Depends(_admitted)]


def require_role(viewer: Viewer, *roles: Role) -> None:
    if viewer.role not in roles:
        raise HTTPException(403, "This screen may not do that.")


async def runs_the_camera(viewer: Admitted) -> None:
    require_role(viewer, Role.SWINEHERD, Role.TABLE)
