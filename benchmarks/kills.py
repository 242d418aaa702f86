"""Kills a playing server at random moments, and checks that all it showed is there: kills.py [COUNT]"""

import json
import random
import sys
from contextlib import suppress
from tempfile import TemporaryDirectory
from threading import Thread, Timer

import httpx
from served import served, socket_address
from websockets import ConnectionClosed
from websockets.sync.client import ClientConnection, connect

from hogeye.rules.hogs import RESTING_POSES


def main(kills: int) -> None:
    rng, shown, lost = random.Random(0), {}, set()

    def watch(screen: ClientConnection) -> None:
        with suppress(ConnectionClosed):
            for throw in map(json.loads, screen):
                shown[throw["id"]] = throw

    with TemporaryDirectory() as folder:
        for kill in range(kills + 1):
            with served(folder) as (process, client):
                kept = {
                    row["throw"]["id"]: row["throw"]
                    for row in client.get("/api/history.json").json()["throws"]
                }
                lost |= {id for id in shown if kept.get(id) != shown[id]}
                if kill == kills:
                    break
                with connect(socket_address(client, "/api/throws")) as screen, suppress(httpx.TransportError):
                    (watcher := Thread(target=watch, args=[screen])).start()
                    Timer(rng.uniform(0.1, 0.7), process.kill).start()
                    while True:
                        at, hogs = (
                            client.get("/api/state").json()["at"],
                            [{"pose": rng.choice(RESTING_POSES)}] * 2,
                        )
                        client.post("/api/throws", params={"at": at}, json={"hogs": hogs})
                watcher.join()
    print(f"{kills} kills, {len(shown)} throws shown, {len(lost)} lost")
    sys.exit(bool(lost) or not shown)


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 100)
