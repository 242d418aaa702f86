"""A real `hogeye play`, for the benchmarks that drive one."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import httpx

HOGEYE = Path(sys.executable).with_name("hogeye")


@contextmanager
def served(
    folder: Path | str, *options: object, program: Sequence[object] = (HOGEYE,)
) -> Iterator[tuple[subprocess.Popen[str], httpx.Client]]:
    """The process, which is killed afterwards, and a client that acts as the swineherd."""
    command = [*program, "play", "--port", 0, "--no-browser", "--data-dir", folder, *options]
    with subprocess.Popen(
        list(map(str, command)), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as process:
        try:
            assert process.stdout
            address = next(word for word in process.stdout.readline().split() if word.startswith("http"))
            with httpx.Client(
                base_url=address, params={"key": "swineherd"}, trust_env=False, timeout=60
            ) as client:
                yield process, client
        finally:
            process.kill()


def socket_address(client: httpx.Client, path: str) -> str:
    return f"ws://{client.base_url.netloc.decode()}{path}"
