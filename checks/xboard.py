"""The real XBoard plays with our engine, and `match` referees Debian's XBoard engines.

Usage: xvfb-run python checks/xboard.py SYMCHESS
"""

import csv
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

# A shift, a veteran's capture to the side, and a promotion to the bishop that White has lost.
OPENING = "c2c4 e8e6 c1c2 a8a7 c2i8 i9i8 c4c5 d8d6 c5c6 a7a6 c6d6 a6a5 d6d7 a5a4 d7c8 h9g7 c8b9b"


def output(*words: object) -> str:
    return subprocess.run([str(word) for word in words], check=True, stdout=subprocess.PIPE, text=True).stdout


def wait_for(what: str, condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline, f"no {what}; XBoard's log ends:\n{log()[-1500:]}"
        time.sleep(0.05)


def log() -> str:
    return Path("xboard.debug").read_text() if Path("xboard.debug").exists() else ""


def moves() -> list[str]:
    """Those that the first engine was told of, or made."""
    return re.findall(r"(?:>first : usermove \d+ >first :|<first : move) (\S+)", log())


def click_move(window: str, move: str) -> None:
    """The board fills the window's width, and lies at its bottom."""
    width, height = map(int, re.findall(r"(\d+)x(\d+)", output("xdotool", "getwindowgeometry", window))[0])
    lifts, made = log().count("<first : highlight"), len(moves())
    for file, rank in re.findall(r"(\w)(\d)", move):
        x, y = (ord(file) - ord("a") + 0.5) * width / 9, height - (int(rank) - 0.5) * width / 9
        output("xdotool", "mousemove", "--window", window, int(x), int(y), "click", 1)
        wait_for("highlight", lambda: log().count("<first : highlight") > lifts)
    wait_for(move, lambda: len(moves()) > made)


def game_in_xboard(symchess: Path) -> None:
    """A person enters the opening by mouse, and then the engine plays both sides to the end."""
    fixed = "-variant russian -xlegal -initialMode EditGame -depth 3 -size 49 -xanimate -sweepPromotions true"
    files = "-debug -sgf game.pgn -spf final.fen -startupMessage"
    command = ["xboard", "-fcp", str(symchess), "-scp", str(symchess), *fixed.split(), *files.split(), ""]
    with subprocess.Popen(command, env={**os.environ, "HOME": str(Path.cwd())}) as xboard:
        try:
            wait_for("start", lambda: "pong" in log())
            window = output("xdotool", "search", "--sync", "--onlyvisible", "--class", "xboard").split()[0]
            time.sleep(1)
            for move in OPENING.split():
                click_move(window, move)
            output("xdotool", "windowfocus", "--sync", window, "key", "ctrl+t")
            wait_for("result", lambda: Path("final.fen").exists() and Path("final.fen").read_text())
        finally:
            xboard.kill()
    played = moves()
    assert " ".join(played).startswith(OPENING) and "Illegal" not in log(), played
    ours = json.loads(output(symchess, "show", "--json", "--moves", " ".join(played)))
    assert ours["status"] != "ongoing", ours
    assert Path("final.fen").read_text().split()[0] == ours["fen"].split()[0].replace("~", "")
    output(symchess, "import", "game.pgn", "--strict", "--out", "imported")
    [game] = csv.DictReader(Path("imported/games.csv").read_text().splitlines())
    assert game["moves"].split() == played, game
    print(f"XBoard followed {len(played)} plies of russian, to {game['result']} by {ours['status']}")


def refereed_match(symchess: Path, engine: str, variant: str) -> None:
    terms = f"--variant {variant} --games 2 --tc 2+0 --time-margin 20000 --max-plies 40 --out {engine}"
    output(
        symchess,
        "match",
        *terms.split(),
        *("--engine", "builtin nodes=500", "--engine", engine, "--option", "2:protocol=xboard"),
    )
    games = list(csv.DictReader(Path(engine, "games.csv").read_text().splitlines()))
    assert len(games) == 2 and all(int(game["plies"]) > 8 and not game["note"] for game in games), games
    print(f"{engine} played {variant} over the XBoard protocol")


def main() -> None:
    symchess = Path(sys.argv[1]).resolve()
    os.environ["PATH"] += os.pathsep + "/usr/games"
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        game_in_xboard(symchess)
        refereed_match(symchess, "fairymax", "capablanca")
        refereed_match(symchess, "sjaakii", "grand")


if __name__ == "__main__":
    main()
