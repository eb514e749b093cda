import os
import re
import signal
import threading
from collections.abc import Callable
from pathlib import Path

import pandas
import polars
import pytest

import symchess
from symchess import _options

pytestmark = pytest.mark.filterwarnings("ignore::symchess.SymchessWarning")
SMALL = {"variant": "los-alamos", "games": 12, "nodes": 100}
FLAGS = "--variant los-alamos --games 12 --nodes 100"


def files(folder: str) -> dict[str, bytes]:
    return {
        str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()
    }


def test_every_job_writes_the_commands_files(command: Callable[..., str]) -> None:
    Path("command").mkdir(), Path("python").mkdir()
    for line in [
        f"balance {FLAGS} --variant gardner --out balance",
        f"selfplay {FLAGS} --policy 3 --quiet --shard 1/2 --out a",
        f"selfplay {FLAGS} --policy 3 --quiet --shard 2/2 --out b",
        "merge a b --out merged",
        f"match {FLAGS} --engine builtin --engine builtin --option 2:nodes=20 --sprt 0,5 --out match",
        "import merged/games.pgn --variant los-alamos --out imported",
        "analyse merged/games.pgn --nodes 50 --out analysed.pgn",
        "sweep --variant gardner --vary pieces.Q=Q/R/B/N/RN --goal edge=0 --games 40 --nodes 20 --out sweep",
        "report merged imported --out joint.html",
        "selfplay --variant los-alamos --games 100 --nodes 50 --openings neutral --adjudicate --out data",
        "tune data --epochs 2 --out w.toml",
        "train data --weights w.toml --epochs 1 --out n.safetensors",
        "values data --resamples 39 --out values.csv",
        "endgame build KRvK --variant gardner --tables tables",
    ]:
        command(line, "command")
    os.chdir("python")
    run = symchess.balance(
        ["los-alamos", symchess.Variant("gardner")], games=12, nodes=100, out=Path("balance")
    )
    for shard, out in ("1/2", "a"), ("2/2", "b"):
        symchess.selfplay(**SMALL, policy=3, quiet=True, shard=shard, out=out)
    symchess.merge(["a", "b"], out="merged")
    vary = {"pieces.Q": ["Q", "R", "B", "N", "RN"]}
    assert symchess.plan_sweep("gardner", vary=vary, nodes=20).candidates == 5
    swept = symchess.sweep("gardner", vary=vary, goals={"edge": 0}, games=40, nodes=20, out="sweep")
    assert swept and len(swept.table["variant"]) == 5
    assert symchess.analyse_pgn("merged/games.pgn", nodes=50, out="analysed.pgn") == 12
    played = symchess.match(
        **SMALL, engines=["builtin"] * 2, options={"2:nodes": 20}, sprt=(0, 5), out="match"
    )
    symchess.import_pgn("merged/games.pgn", "los-alamos", out="imported")
    joint = symchess.report(["merged", "imported"], out="joint.html")
    data = symchess.selfplay(
        "los-alamos", games=100, nodes=50, openings="neutral", adjudicate=True, out="data"
    )
    tuned = symchess.tune(data, epochs=2, out="w.toml")
    symchess.train("data", weights=tuned, epochs=1, out="n.safetensors")
    values = symchess.values("data", resamples=39, out="values.csv")
    tables = symchess.endgame.build("KRvK", variant="gardner", tables="tables")
    os.chdir("..")
    theirs, ours = files("command"), files("python")
    assert ours.keys() == theirs.keys() and [name for name in ours if ours[name] != theirs[name]] == []

    for name in "summary", "comparison", "games":
        saved = pandas.read_csv(run.folder / f"{name}.csv").dropna(axis=1, how="all")
        pandas.testing.assert_frame_equal(pandas.DataFrame(run.table(name))[saved.columns], saved)
    assert polars.DataFrame(run.summary)["games"].to_list() == [12, 12] and run.comparison["verdict"]
    assert played.table("match")["games"] == [12] and joint.summary["games"] == [12, 12]
    assert "N" in values.values["piece"] and values.phases["phase"] and tables["material"] == ["KvK", "KRvK"]
    board = symchess.Board("gardner", "k4/5/1K3/5/4R w")
    assert symchess.endgame.probe(board, tables="python/tables") == ("win", 1, board.parse_san("Re5#"))
    assert symchess.endgame.verify("KRvK", variant="gardner", tables="python/tables")["KRvK"] > 0


@pytest.mark.parametrize(
    ("job", "needed"),
    [
        ("balance", {"games": 0}),
        ("selfplay", {"games": 0, "nodes": 1}),
        ("match", {"games": 0, "engines": ["a", "b"]}),
        ("tournament", {"games": 0, "engines": ["a", "b"]}),
        *((job, {"folders": "none"}) for job in ("report", "tune", "values")),
        ("train", {"folders": "none", "out": "out.safetensors"}),
    ],
)
def test_every_flag_is_a_keyword(job: str, needed: dict[str, object], command: Callable[..., str]) -> None:
    call, hinted = getattr(symchess, job), getattr(_options, job.capitalize()).__optional_keys__
    for flag in set(re.findall(r"^ +--([a-z-]+)", command(f"{job} --help"), re.MULTILINE)):
        assert {flag.replace("-", "_"), f"{flag}s"} & {*hinted, *call.__annotations__}, flag
    # The job's own refusal shows that it took every hinted keyword.
    with pytest.raises(ValueError, match="games must be|no folder"):
        call(**dict.fromkeys(hinted) | {"out": "out"} | needed)


def test_counts_are_the_published_ones() -> None:
    assert symchess.perft("chess", 4) == 197_281 and symchess.perft("chess", 2, divide=True)["e2e4"] == 20
    Path("suite.epd").write_text("4k3/8/8/8/8/8/8/4K2R w K - ;D1 15 ;D2 66")
    counts = symchess.perft_suite("chess", "suite.epd")
    assert counts["nodes"] == counts["expected"] == [15, 66]
    assert symchess.bench("chess", depth=2)[0] > 0
    Path("v.ini").write_text("[a:chess]\nmustCapture = true\n[b:chess]\ntwoBoards = true")
    written, (refusal,) = symchess.import_variants("v.ini")
    assert written == [Path("v/a.toml")] and "twoBoards (line 4)" in refusal


def test_ctrl_c_leaves_a_run_that_continues() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)

    def interrupt(stage: str, done: int, total: int) -> None:
        if done == 3:
            os.kill(os.getpid(), signal.SIGINT)

    settings = SMALL | {"games": 60, "policy": 2, "learning": 0}
    with pytest.raises(KeyboardInterrupt):
        symchess.selfplay(**settings | {"games": 10**6}, out="long", progress=interrupt)
    assert 3 <= symchess.Run("long").summary["games"][0] < 10**6
    with pytest.raises(FileExistsError, match="seed was 1"):
        symchess.selfplay(**settings, seed=2, out="long")
    with pytest.raises(KeyboardInterrupt):
        symchess.selfplay(**settings, out="stopped", progress=interrupt, threads=1)
    for out in "stopped", "whole":
        symchess.selfplay(**settings, out=out)
    assert Path("stopped/games.csv").read_bytes() == Path("whole/games.csv").read_bytes()


def test_a_search_lets_other_threads_run_and_stops_on_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    engine = symchess.Engine()
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        engine.analyse(symchess.Board(), nodes=10**12)
    assert engine.analyse(symchess.Board(), nodes=100)["pv"]


def test_a_forked_process_is_refused_and_does_not_hang(monkeypatch: pytest.MonkeyPatch) -> None:
    symchess.selfplay(**SMALL, out="parent")
    monkeypatch.setattr(os, "getpid", lambda: -1)
    with pytest.raises(OSError, match="spawn"):
        symchess.selfplay(**SMALL, out="child")


def test_warnings_come_from_the_callers_line() -> None:
    with pytest.warns(symchess.SymchessWarning, match="does nothing") as caught:
        symchess.Board("chess+goal.pieces=Q")
    assert caught[0].filename == __file__


def test_a_job_plays_the_variant_that_it_is_given_and_not_its_edited_file() -> None:
    Path("mine.toml").write_text("parent = 'gardner'")
    before = symchess.Variant("mine.toml")
    Path("mine.toml").write_text("parent = 'los-alamos'\nname = 'edited'")
    run = symchess.balance([before, symchess.Variant("mine.toml")], games=2, nodes=20, out="run")
    starts = [symchess.Variant(name).starting_fen for name in ("gardner", "los-alamos")]
    assert run.table("games")["start_fen"] == starts * 2
    Path("mine.toml").unlink()
    assert symchess.selfplay(before, games=1, nodes=20, out="data").table("games")["start_fen"] == starts[:1]


def test_a_wrong_keyword_or_type_is_a_type_error_and_a_wrong_value_a_value_error() -> None:
    for wrong in {"gmaes": 2}, {"games": "2"}, {"games": 2.5}, {"tune": "yes"}, {"engine": 3}:
        with pytest.raises(TypeError, match=next(iter(wrong))):
            symchess.balance(**wrong)
    for wrong in {"games": -1}, {"nodes": []}, {"openings": "any"}, {"tune_games": 5}, {"shard": "3/2"}:
        with pytest.raises(ValueError, match=next(iter(wrong)).split("_")[0]):
            symchess.balance(**wrong)
