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

#[test]
fn a_forfeit_is_a_draw_only_where_the_other_side_cannot_win() {
    for (on_go, limit, termination) in [
        (":", "--tc 0.3+0 --option 1:nodes=9 --time-margin 800", "time"),
        ("echo 'bestmove a1a1'", "--nodes 9", "illegal-move"),
    ] {
        let desk = Desk::new();
        mock(&desk, on_go);
        desk.write("queen.epd", "8/8/2k5/8/8/8/1Q6/6K1 w - -");
        desk.ok(&format!("{AGAINST_MOCK} --book queen.epd {limit}"));
        // The mock has the lone king in the first game, and the queen in the second.
        assert_eq!(desk.column("run/games.csv", "result"), ["1-0", "1/2-1/2"]);
        assert_eq!(desk.column("run/games.csv", "termination"), [termination; 2]);
        assert!(desk.column("run/games.csv", "note")[1].starts_with("White forfeits, but Black cannot win"));
        assert!(desk.read("run/report.html").contains("The draws include 1 forfeit"));
    }
}

/// The first move of the game in which the mock has White.
const ONE_MOVE: &str = "--book start.epd --max-plies 1";

#[test]
fn a_bound_does_not_replace_a_score() {
    let desk = Desk::new();
    desk.write("start.epd", "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq -");
    mock(
        &desk,
        "echo 'info depth 7 score cp 15 pv a2a3'; echo 'info depth 8 score mate 9 lowerbound pv a2a3'; \
         echo 'info depth 9 score cp -300 upperbound'; echo 'bestmove a2a3'",
    );
    desk.ok(&format!("{AGAINST_MOCK} {ONE_MOVE} --nodes 9"));
    let game = &desk.rows("run/games.csv")[1];
    assert_eq!([&game["scores"], &game["depths"]], ["15", "7"]);
}

#[test]
fn an_engine_is_told_what_differs_from_its_defaults() {
    let heard = |flags: &str| {
        let desk = Desk::new();
        desk.write("start.epd", "4k3/8/8/8/8/8/8/4K2R w K -");
        mock(&desk, "echo 'bestmove e1h1'");
        let offers = "echo 'option name UCI_Chess960 type check default true'; \
            echo 'option name Ponder type check default true'; \
            echo 'option name UCI_Variant type combo default shatranj var shatranj var normal'; echo uciok";
        let script = desk.read("mock.sh").replace("echo uciok", offers);
        desk.write("mock.sh", script.replace("do case", "do echo \"$line\" >> heard; case"));
        desk.ok(&format!("{AGAINST_MOCK} {ONE_MOVE} {flags}"));
        assert_eq!(desk.column("run/games.csv", "moves")[1], "e1g1");
        desk.read("heard")
    };
    let usual = heard("--tc st=2 --option 1:nodes=9");
    for command in
        ["UCI_Chess960 value false", "Ponder value false", "UCI_Variant value normal", "go movetime 2000\n"]
    {
        assert!(usual.contains(command), "{command}\n{usual}");
    }
    let chosen = heard("--nodes 9 --option 2:ponder=true");
    assert!(chosen.contains("Ponder value true") && !chosen.contains("Ponder value false"), "{chosen}");
}

/// What a match in `ours` says to symchess when that plays `theirs`, under its own name or another.
fn check(ours: &str, theirs: &str, disguised: bool) -> Result<(), String> {
    let desk = Desk::new();
    let rename = "| while read -r line; do case $line in 'id name'*) echo 'id name other';; *) echo \"$line\";; esac; done";
    desk.write("mock.sh", format!("'{BINARY}' {}", if disguised { rename } else { "" }));
    let flags = format!("{ours} --nodes 9 --max-plies 6 --option 2:Hash=1 --option 2:UCI_Variant={theirs}");
    let output = desk.command(&AGAINST_MOCK.replace("chess", &flags)).output().unwrap();
    if output.status.success() { Ok(()) } else { Err(String::from_utf8(output.stderr).unwrap()) }
}

#[test]
fn an_engine_with_the_same_rules_passes_the_check() {
    for variant in [
        "russian",
        "grand",
        "no-castling-10",
        "stalemate-win",
        "los-alamos+end.stalemate=loss+end.move_rule=0+end.repetitions=0",
        "los-alamos+end.move_rule=20+end.repetitions=2",
    ] {
        for disguised in [false, true] {
            assert_eq!(check(variant, variant, disguised), Ok(()), "{variant}");
        }
    }
    assert_eq!(check("chess", "stalemate-win", false), Ok(()), "plain chess is exempt");
}

/// As Stockfish is: it has no variants, and scores a win lower when the move rule is near.
#[test]
fn an_engine_of_chess_alone_plays_without_castling() {
    let desk = Desk::new();
    let script = format!(
        "while read -r line; do case $line in *' 96 97'*) touch late;; position*) rm -f late;; esac; echo \"$line\"; done \
         | '{BINARY}' | while read -r line; do case $line in 'id name'*) echo 'id name Stockfish';; *UCI_Variant*) ;;\n\
         *'score mate'*) if [ -e late ]; then touch shrunk; echo 'info depth 6 score cp 333'; else echo \"$line\"; fi;;\n\
         *) echo \"$line\";; esac; done"
    );
    desk.write("mock.sh", script);
    desk.ok(&AGAINST_MOCK.replace("chess", "no-castling --nodes 9 --max-plies 6"));
    assert!(desk.path("shrunk").exists());
    assert_eq!(desk.column("run/games.csv", "plies"), ["6", "6"]);
}

#[test]
fn an_engine_that_differs_in_one_rule_is_refused() {
    let refused = |ours: &str, theirs: &str, disguised: bool, cause: &str| {
        let said = check(ours, theirs, disguised).err().unwrap_or_default();
        assert!(
            said.contains("does not play") && said.contains(cause),
            "{ours} {theirs} {disguised}: {said}"
        );
    };
    for (ours, theirs, cause) in [
        ("capablanca", "capablanca+castling.king_steps=2", ""),
        ("no-castling-10", "chess", ""),
        ("capablanca", "capablanca+promotion.pieces=QARBN", ""),
        ("los-alamos+promotion.pieces=RN", "los-alamos", ""),
        ("grand", "grand+promotion.zone=2", ""),
        ("grand", "grand+promotion.lost_only=false", ""),
        ("modern", "modern+pawn.en_passant=false", ""),
        ("stalemate-win", "chess", "wins by stalemate"),
        ("los-alamos", "los-alamos+end.stalemate=win", "draws by stalemate"),
        ("los-alamos+end.stalemate=loss", "los-alamos", "loses by stalemate"),
        ("los-alamos+end.move_rule=20", "los-alamos", "move rule"),
        ("los-alamos+end.move_rule=0", "los-alamos", "move rule"),
        ("los-alamos+end.repetitions=2", "los-alamos", "repetition rule"),
        ("los-alamos+end.repetitions=0", "los-alamos", "repetition rule"),
    ] {
        [false, true].into_iter().for_each(|disguised| refused(ours, theirs, disguised, cause));
    }
    // These show only to an engine that counts its moves, or is known to mind the draws of chess.
    refused("russian", "russian+promotion.optional=true", false, "it counts");
    refused("los-alamos", "los-alamos+end.move_rule=49", false, "move rule");
    refused("los-alamos", "los-alamos+end.repetitions=0", false, "repetition rule");
}

/// The status and output of a command that may have 1.5 GB of address space.
#[cfg(target_os = "linux")]
fn with_little_memory(desk: &Desk, line: &str, input: &str) -> (Option<i32>, String) {
    let mut shell = assert_cmd::Command::new("sh");
    shell
        .args(["-c", &format!("ulimit -v 1500000 && exec \"$0\" {line}"), BINARY])
        .current_dir(desk.path(""));
    let output = shell.write_stdin(input).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
#[cfg(target_os = "linux")]
fn a_hash_beyond_the_memory_limit_is_an_error() {
    let desk = Desk::new();
    let contest = "match --engine builtin --engine builtin --nodes 9 --games 4 --out run";
    for (line, cause) in [
        ("perft --depth 3 --hash 1600".into(), "not enough memory"),
        (format!("{contest} --option 1:hash=1600 --threads 1"), "not enough memory"),
        (format!("{contest} --option hash=200 --threads 4"), "4 games at once"),
    ] {
        let (status, said) = with_little_memory(&desk, &line, "");
        assert!(status == Some(1) && said.contains(cause), "{line}\n{said}");
    }
    assert!(!desk.path("run").exists());
    let (status, said) = with_little_memory(&desk, "uci", "setoption name Hash value 1600\ngo depth 1\n");
    assert!(status == Some(0) && said.starts_with("info string error: there is not enough memory"), "{said}");
    assert!(said.contains("bestmove") && !said.contains("(none)"), "{said}");
}
