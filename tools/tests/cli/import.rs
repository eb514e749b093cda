//! `import`.

use crate::Desk;

#[test]
fn bad_games_are_reported_and_good_ones_kept() {
    let desk = Desk::new();
    desk.write(
        "club.pgn",
        b"[White \"M\xfcller, \\\"=X\\\"\"]\n[Black \"=cmd()\"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n\n\
          [White \"b\"]\n\n1. e4 e5\n2. Ke3 1-0\n\n[White \"c\"]\n\n1. e4\n",
    );
    desk.fails(1, "import club.pgn --variant chess --strict --out run", "nothing is imported");
    assert!(!desk.path("run").exists());
    desk.fails(
        0,
        "import club.pgn --variant chess --out run",
        "club.pgn, line 9: at 2. illegal move \"Ke3\"",
    );
    let games = desk.rows("run/games.csv");
    assert_eq!([&games[0]["white"], &games[0]["black"]], ["Müller, \"=X\"", "'=cmd()"]);
    assert_eq!(desk.column("run/games.csv", "termination"), ["checkmate", "unknown"]);
    assert_eq!(["draws", "unfinished"].map(|column| desk.column("run/summary.csv", column)), [["0"], ["1"]]);
    assert!(desk.read("run/games.pgn").contains("[Black \"=cmd()\"]"));
    desk.fails(1, "import club.pgn --variant russian --out none --strict", "club.pgn, line 4");
    desk.write("empty.pgn", "");
    desk.fails(1, "import empty.pgn --out none", "no game of russian");
}

#[test]
fn the_pgn_of_every_variant_reads_back_the_same() {
    let desk = Desk::new();
    for name in symchess_core::Variant::builtin_names() {
        desk.ok(&format!("selfplay --variant {name} --games 2 --nodes 40 --format csv --out {name}"));
        desk.ok(&format!("import {name}/games.pgn --variant {name} --strict --out {name}-back"));
        for column in ["moves", "result", "termination", "start_fen"] {
            assert_eq!(
                desk.column(&format!("{name}/games.csv"), column),
                desk.column(&format!("{name}-back/games.csv"), column)
            );
        }
    }
}
