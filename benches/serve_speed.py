"""Time the answer to a move in `symchess serve`, with the engine idle and thinking.

Usage: python benches/serve_speed.py SYMCHESS
"""

import json
import random
import statistics
import subprocess
import sys
import time
from contextlib import ExitStack
from http.client import HTTPResponse
from urllib.request import ProxyHandler, Request, build_opener

GAMES, PLIES = 3, 150
DIRECT = build_opener(ProxyHandler({}))


def post(address: str, route: str, **question: object) -> HTTPResponse:
    body = json.dumps({"variant": "russian", **question}).encode()
    response: HTTPResponse = DIRECT.open(
        Request(f"{address}api/{route}", body, {"Content-Type": "application/json"})
    )
    return response


def answer_times(address: str) -> list[float]:
    """Return the milliseconds for each move of some random games."""
    rng, times = random.Random(1), []
    for _ in range(GAMES):
        moves: list[str] = []
        for _ in range(PLIES):
            started = time.perf_counter()
            with post(address, "position", moves=moves) as response:
                legal = json.load(response)["legal"]
            times.append(1000 * (time.perf_counter() - started))
            if not legal:
                break
            moves.append(rng.choice(legal)["uci"])
    return times


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with ExitStack() as stack:
        command = [sys.argv[1], "serve", "--port", "0"]
        server = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
        stack.callback(server.terminate)
        assert server.stdout is not None
        address = next(word for word in server.stdout.readline().split() if word.startswith("http"))
        for searches in (0, 1, 4):
            with ExitStack() as thinking:
                for _ in range(searches):
                    thinking.enter_context(post(address, "lines", lines=3)).readline()
                times = answer_times(address)
            middle, most = statistics.median(times), max(times)
            print(f"{searches} searches: {len(times)} moves, median {middle:.1f} ms, slowest {most:.1f} ms")


if __name__ == "__main__":
    main()
