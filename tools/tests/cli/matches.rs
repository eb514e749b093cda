//! `match`, against the real engine and against mocks that misbehave.

use crate::{BINARY, Desk, interrupt, number, wait_until};

/// An engine that starts properly, notes its process, and does `on_go` when asked to move.
fn mock(desk: &Desk, on_go: &str) {
    let script = format!(
        "echo $$ >> pids\nwhile read -r line; do case $line in\nuci) echo 'id name =mock'; echo uciok;;\n\
         isready) echo readyok;;\ngo*) {on_go};;\nesac; done\n"
    );
    desk.write("mock.sh", script);
}

fn assert_all_ended(desk: &Desk) {
    let running = |pid: &str| {
        let state =
            std::process::Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        !state.trim_ascii().is_empty() && !state.trim_ascii().starts_with(b"Z")
    };
    wait_until(|| !desk.read("pids").lines().any(running));
}

const AGAINST_MOCK: &str =
    "match --variant chess --engine builtin --engine 'sh mock.sh' --games 2 --threads 1 --out run";

#[test]
fn an_engine_that_misbehaves_loses_and_is_restarted() {
    for (on_go, limit, termination, reason) in [
        ("echo 'bestmove a1a1'", "--nodes 99", "illegal-move", "a1a1"),
        ("echo 'bestmove 0000'", "--nodes 99", "illegal-move", "null move"),
        ("echo oops; exit 3", "--nodes 99", "crash", "exited after saying: oops"),
        ("yes 'info string and so on, and so on, and so on'", "--nodes 99", "crash", "flooded"),
        ("yes | tr -d '\\n'", "--nodes 99", "crash", "flooded"),
        ("sleep 600 & echo $! >> pids; wait", "--nodes 99 --move-timeout 0.2", "time", "no answer"),
        ("sleep 600", "--tc 0.2+0 --option 1:nodes=9 --time-margin 800", "time", "no answer"),
    ] {
        let desk = Desk::new();
        mock(&desk, on_go);
        desk.ok(&format!("{AGAINST_MOCK} {limit}"));
        assert_eq!(desk.column("run/games.csv", "result"), ["1-0", "0-1"], "{on_go}");
        for game in desk.rows("run/games.csv") {
            assert!(game["termination"] == termination && game["note"].contains(reason), "{game:?}");
        }
        let standings = &desk.rows("run/match.csv")[0];
        assert_eq!([&standings["engine2"], &standings["pairs_4"], &standings["elo"]], ["'=mock", "1", ""]);
        assert!(desk.read("pids").lines().count() >= 3);
        assert_all_ended(&desk);
    }
}

#[test]
fn an_engine_that_cannot_play_is_refused_before_any_game() {
    let desk = Desk::new();
    desk.write("mock.sh", "echo $$ >> pids; cat > /dev/null; sleep 600");
    desk.fails(
        1,
        &format!("{AGAINST_MOCK} --nodes 9 --start-timeout 0.5"),
        "\"sh mock.sh\": it did not answer uci: timeout",
    );
    assert_all_ended(&desk);
    desk.fails(
        1,
        &AGAINST_MOCK.replace("'sh mock.sh'", "./absent-engine --nodes 9"),
        "cannot start ./absent-engine",
    );
    mock(&desk, "echo 'bestmove e2e4'");
    let modern = AGAINST_MOCK.replace("chess", "modern --nodes 9");
    desk.fails(1, &modern, "no UCI_Variant option");
    desk.fails(1, &format!("{AGAINST_MOCK} --nodes 9 --option 2:Hash=1"), "no option \"Hash\"");
    let pretence = "echo 'option name UCI_Variant type combo default chess var chess var modern'; echo uciok";
    desk.write("mock.sh", desk.read("mock.sh").replace("echo uciok", pretence));
    desk.fails(1, &modern, "does not play modern");
    assert!(!desk.path("run").exists());
}

#[test]
fn no_engine_outlives_a_killed_runner() {
    let desk = Desk::new();
    mock(&desk, "sleep 600 & echo $! >> pids; touch thinking; wait");
    let mut runner = desk.spawn(&format!("{AGAINST_MOCK} --nodes 9"));
    wait_until(|| desk.path("thinking").exists());
    runner.kill().unwrap();
    runner.wait().unwrap();
    assert_all_ended(&desk);
}

#[test]
fn an_interrupted_match_over_uci_resumes_to_the_same_games() {
    let desk = Desk::new();
    let command = format!(
        "match --variant los-alamos+pawn.sideways=true --engine \"'{BINARY}'\" --engine builtin --option Hash=1 --nodes 2000 --games 12"
    );
    let child = desk.spawn(&format!("{command} --out resumed"));
    desk.wait_for_games("resumed", 3);
    interrupt(&child);
    child.wait_with_output().unwrap();
    desk.ok(&format!("{command} --out resumed"));
    desk.ok(&format!("{command} --out whole"));
    desk.assert_same(["whole", "resumed"], &["games.csv", "games.pgn", "match.csv"]);
    let standings = &desk.rows("resumed/match.csv")[0];
    assert_eq!((0..5).map(|points| number(standings, &format!("pairs_{points}"))).sum::<f64>(), 6.0);
    // The same engine on both sides of the pipe must play both games of a pair alike.
    assert!(desk.column("whole/games.csv", "moves").chunks(2).all(|pair| pair[0] == pair[1]));
}

#[test]
fn an_undecided_match_names_the_one_lead_that_it_plans_for() {
    let desk = Desk::new();
    mock(&desk, "echo 'bestmove 0000'");
    let one_sided = desk.ok(&format!("{AGAINST_MOCK} --nodes 9"));
    assert!(one_sided.contains("games would show a lead of this size\n"), "{one_sided}");
    let level = desk.ok("match --engine builtin --engine builtin --nodes 9 --games 2 --out level");
    assert!(level.contains("games would show a lead of 7 Elo\n"), "{level}");
}

#[test]
fn each_opening_is_played_with_both_colours() {
    let desk = Desk::new();
    let command = "match --variant chess --engine builtin --engine 'builtin weights=material name=plain' --nodes 100 --adjudicate";
    desk.write("four.pgn", "1. e4 *\n1. d4 *\n1. c4 *\n1. b4 *\n");
    assert!(!desk.ok(&format!("{command} --book four.pgn --games 8 --out four")).contains("openings repeat"));
    let games = desk.rows("four/games.csv");
    let uses: std::collections::HashSet<_> =
        games.iter().map(|game| (&game["moves"][..4], &game["white"])).collect();
    assert_eq!(uses.len(), 8);
    assert!(games.iter().any(|game| game["termination"] == "adjudication"));

    desk.write("one.epd", "4k3/7p/8/8/8/8/P7/4K3 w - -");
    desk.fails(0, &format!("{command} --book one.epd --games 4 --out one"), "openings repeat");
    assert_eq!(desk.column("one/games.csv", "start_fen"), ["4k3/7p/8/8/8/8/P7/4K3 w - - 0 1"; 4]);
    desk.write("packed.epd", b"\x1f\x8b\x08\0\0\0\0\0\0\x03");
    desk.fails(
        1,
        &format!("{command} --book packed.epd --games 4 --out none"),
        "packed.epd: it is not a text file",
    );
}

#[test]
fn a_sequential_test_stops_for_the_stronger_engine() {
    let desk = Desk::new();
    desk.ok("match --variant los-alamos --engine builtin --engine 'builtin nodes=20' --nodes 500 --games 1000 --sprt 0,50 --out run");
    let standings = &desk.rows("run/match.csv")[0];
    assert!(
        standings["verdict"] == "H1" && number(standings, "games") < 200.0 && number(standings, "llr") > 2.94
    );
}
