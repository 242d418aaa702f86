"""Times the table through a real server: from a verdict to 20 screens, and a game of 10,000 events."""

import asyncio
import random
import socket
import statistics
import time
from collections.abc import Callable
from contextlib import AsyncExitStack, closing, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
from served import served, socket_address
from websockets.asyncio.client import ClientConnection, connect

from hogeye.rules.hogs import RESTING_POSES, Hog, Landing, Toss
from hogeye.rules.play import Refused, Role
from hogeye.server.log.referee import Asker, Referee
from hogeye.server.log.store import Store

PIGS, ROUNDS = 5, 200
SCREENS = ["swineherd", *["table"] * 6, *["overlay"] * 3, *[f"player.{phone}" for phone in range(PIGS)] * 2]
rng = random.Random(0)


def prepare(folder: str, events: int) -> list[int]:
    """Five pigs on five phones, three clocks, and so many events of ordinary play."""
    with closing(Store(Path(folder))) as store:
        referee = Referee(store)

        def asker(role: Role = Role.SWINEHERD, phone: str | None = None) -> Asker:
            return Asker(role, phone, referee.position.at)

        for phone in range(PIGS):
            referee.act(asker(Role.PLAYER, str(phone)), "create_pig", {"name": f"Pig {phone}"})
        for kind in ("obstacle", "threat", "mystery"):
            referee.act(asker(), "add_clock", {"name": kind, "kind": kind})
        pigs = [pig.id for pig in referee.position.state.pigs]
        while referee.position.entry.id < events:
            referee.act(asker(), "declare", {"pig": rng.choice(pigs), "attribute": "calmness"})
            referee.type_throw(
                asker(), Toss(0, Landing((Hog(rng.choice(RESTING_POSES)), Hog(RESTING_POSES[0]))))
            )
            with suppress(Refused):
                referee.act(asker(), "keep", {})
        return pigs


async def play(client: httpx.Client, pigs: list[int], keys: list[str]) -> list[float]:
    """Seconds from sending each throw until the last screen has its verdict."""
    async with AsyncExitStack() as stack:
        screens = [
            await stack.enter_async_context(connect(socket_address(client, f"/live?key={key}")))
            for key in keys
        ]
        # One more screen that never reads.
        stalled = stack.enter_context(
            socket.create_connection((client.base_url.host, client.base_url.port or 0))
        )
        await stack.enter_async_context(
            connect(
                socket_address(client, "/live?key=swineherd"),
                sock=stalled,
                max_queue=1,
                close_timeout=0,
                ping_interval=None,
            )
        )
        at, delays = client.get("/api/state").json()["at"], []

        async def shown(screen: ClientConnection, entry: str) -> None:
            while f'data-at="{entry}"' not in str(await screen.recv()):
                pass

        for _ in range(ROUNDS):
            declaration = {"pig": rng.choice(pigs), "attribute": "calmness"}
            throw = {"hogs": [{"pose": rng.choice(RESTING_POSES)} for _ in range(2)]}
            for path, body in (("/api/actions/declare", declaration), ("/api/throws", throw)):
                await asyncio.sleep(0.02)
                game, entry = at.split(".")
                start, after = time.perf_counter(), f"{game}.{int(entry) + 1}"
                client.post(path, params={"at": at, "key": "swineherd"}, json=body).raise_for_status()
                await asyncio.gather(*(shown(screen, at := after) for screen in screens))
            delays.append(time.perf_counter() - start)
        return delays


def timed(work: Callable[[], object]) -> str:
    start = time.perf_counter()
    work()
    return f"{1000 * (time.perf_counter() - start):.0f} ms"


def report(what: str, delays: list[float]) -> None:
    median, worst = statistics.median(delays), statistics.quantiles(delays, n=20)[-1]
    print(f"  {what}: median {1000 * median:.1f} ms, 95th percentile {1000 * worst:.1f} ms", flush=True)


def measure(events: int) -> None:
    with TemporaryDirectory() as folder:
        pigs = prepare(folder, events)
        print(
            f"A game of {max(events, 9):,} events, {Path(folder, 'games.sqlite').stat().st_size / 1e6:.1f} MB"
        )
        start = time.perf_counter()
        with served(folder) as (_, client):
            client.get("/swineherd").raise_for_status()
            print(f"  From `hogeye play` to its page: {time.perf_counter() - start:.2f} s")

            def post(path: str, body: object) -> None:
                at = client.get("/api/state").json()["at"]
                client.post(path, params={"at": at, "key": "swineherd"}, json=body).raise_for_status()

            post("/api/games", {"kind": "grave-danger"})
            print(
                "  Opening it from another game:",
                timed(lambda: (post("/api/games/open", {"game": 1}), client.get("/swineherd"))),
            )
            post("/api/actions/pig_out", {})
            for path in ("/api/state", "/history", "/api/history.csv", "/api/history.json"):
                print(f"  {path}:", timed(lambda path=path: client.get(path).raise_for_status()))
            report("A verdict to one screen", asyncio.run(play(client, pigs, ["table"])))
            report(f"A verdict to all of {len(SCREENS)} screens", asyncio.run(play(client, pigs, SCREENS)))


if __name__ == "__main__":
    for size in (0, 10_000):
        measure(size)
