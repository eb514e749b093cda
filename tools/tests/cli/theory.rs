//! Opening theory: `book`, the verdict that rests on it, and what a designer asks next.

use std::fs;

use crate::{Desk, number};

/// Bh5 pins the queen. Stockfish 15.1 gives it 479 centipawns, and the next move -14.
const QUIET: &str = "rnb1kb1r/pppp2pp/6q1/4Pp2/1P2n2P/8/P1P1BPP1/RNBQK1NR w KQkq - 0 1";
const FLIPPED: &str = "rnbqk1nr/p1p1bpp1/8/1p2N2p/4pP2/6Q1/PPPP2PP/RNB1KB1R b KQkq - 0 1";

#[test]
fn a_quiet_winning_move_decides_the_verdict_for_either_colour() {
    let desk = Desk::new();
    let both =
        format!("--variant 'chess+start={QUIET}+name=white' --variant 'chess+start={FLIPPED}+name=black'");
    desk.ok(&format!("balance {both} --theory-nodes 300000 --games 12 --nodes 200 --adjudicate --out run"));
    let (verdicts, theory) = (desk.rows("run/verdict.csv"), desk.rows("run/theory.csv"));
    for (verdict, line) in verdicts.iter().zip(["1. Bh5", "1... Bh4"]) {
        assert_eq!([&verdict["favoured"], &verdict["basis"]], [&verdict["variant"], "theory"]);
        let first = theory.iter().find(|row| row["variant"] == verdict["variant"]).unwrap();
        assert_eq!([&first["line"], &first["remark"]], [line, "only"]);
    }
    assert!(number(&verdicts[0], "white_score_low") > 0.6);
    assert!(number(&verdicts[1], "white_score_high") < 0.4);
    assert!(
        desk.column("run/games.csv", "moves")
            .iter()
            .all(|own| own.starts_with("e2h5") || own.starts_with("e7h4"))
    );
}

#[test]
fn a_search_that_no_games_have_checked_names_no_side() {
    let desk = Desk::new();
    let call = format!(
        "balance --variant 'chess+start={QUIET}' --theory-nodes 300000 --games 1 --nodes 30 --out run"
    );
    desk.fails(0, &call, "too few games to say who is favoured");
}

#[test]
fn a_book_is_read_back_and_continues() {
    let desk = Desk::new();
    let start = "rnbqkbnr/pp1p1ppp/2p5/4p3/3P4/5N2/PP2PPPP/R1BQKB1R w KQkq - 0 1";
    let book = format!("book --variant 'chess+start={start}' --weights general --theory-nodes 400000");
    desk.ok(&format!("{book} --threads 1 --out whole.pgn"));
    let said = desk.ok(&format!("{book} --out b.epd"));
    assert!(said.contains("White's rook on a1") && said.contains("Black's pawn on e5"), "{said}");
    // As a kill after the first round leaves it.
    let file = fs::read_dir(desk.path("b.book.work")).unwrap().flatten().map(|own| own.path());
    let file = file.into_iter().find(|own| own.extension().is_some()).unwrap();
    let mut stored: serde_json::Value = serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    stored["positions"].as_array_mut().unwrap().truncate(1);
    fs::write(&file, stored.to_string()).unwrap();
    desk.ok(&format!("{book} --threads 3 --out b.pgn"));
    assert_eq!(desk.read("b.pgn"), desk.read("whole.pgn"));
    for ending in ["pgn", "epd"] {
        desk.ok(&format!("selfplay --variant 'chess+start={start}' --book b.{ending} --games 2 --nodes 9 --format none --out {ending}"));
    }
    fs::write(&file, "{\"format\": 1, \"positions\": [").unwrap();
    desk.fails(1, &format!("{book} --out b.pgn"), "is damaged");
    desk.fails(2, &format!("{book} --out b.txt"), "must end in .pgn or .epd");

    let won = "book --variant capablanca+checks.to_win=1 --learning 0 --theory-nodes 30000 --out won.pgn";
    desk.fails(0, won, "White wins by force in 3 moves: 1. Cg3 ");
    // So small a theory would not find this win itself.
    let longer = "book --variant chess+checks.to_win=1 --learning 0 --theory-nodes 30000 --out long.epd";
    desk.fails(0, longer, "The main line is 1. Nc3. Its evaluation is #5.");
}

#[test]
fn shards_of_a_ladder_merge_with_their_theory_and_doubling() {
    let desk = Desk::new();
    let call = "balance --variant gardner --games 4 --max-plies 12";
    desk.fails(0, &format!("{call} --out whole"), "doubling 500 nodes");
    assert_eq!(desk.column("whole/summary.csv", "nodes"), ["125", "500", "2000"]);
    [1, 2].iter().for_each(|shard| _ = desk.ok(&format!("{call} --shard {shard}/2 --out {shard}")));
    desk.ok("merge 2 1 --out merged");
    desk.assert_same(["whole", "merged"], &["games.csv", "theory/1.json", "verdict.csv", "doubling.csv"]);
    desk.fails(2, "book --out whole/theory/1.pgn", "would destroy");
}

#[test]
fn a_trial_that_is_outgrown_begins_again_and_keeps_its_games() {
    let desk = Desk::new();
    let call = "balance --variant gardner --weights material --nodes 10000 --max-plies 6";
    desk.ok(&format!("{call} --games 2 --out run"));
    let trial = desk.read("run/games.csv");
    desk.fails(1, &format!("{call} --games 8 --seed 2 --out run"), "seed was 1");
    desk.fails(0, &format!("{call} --games 8 --out run"), "began as a trial");
    desk.ok(&format!("{call} --games 8 --out new"));
    desk.assert_same(["run", "new"], &["run.json", "games.csv"]);
    assert_eq!(desk.read("run/trials/1/games.csv"), trial);
}

#[test]
fn each_piece_is_followed_through_castling_and_capture() {
    let desk = Desk::new();
    desk.write("game.pgn", "1. e4 d5 2. exd5 Qxd5 3. Nf3 Qd8 4. Be2 e6 5. O-O *");
    desk.ok("import game.pgn --out run");
    let rows = desk.rows("run/piece_activity.csv");
    let of = |square: &str| {
        let row = rows.iter().find(|row| row["square"] == square).unwrap();
        ["first_ply", "moves", "lifetime", "survived"].map(|column| row[column].as_str()).join(" ")
    };
    assert_eq!(
        ["e2", "d8", "h1", "a1"].map(of),
        ["1.0 2.0 4.0 0.0", "4.0 2.0 9.0 1.0", "9.0 1.0 9.0 1.0", " 0.0 9.0 1.0"]
    );
}

#[test]
fn a_child_of_chess960_takes_any_of_its_starts() {
    let desk = Desk::new();
    let start = "fischerandom+start=rkrnnqbb/pppppppp/8/8/8/8/PPPPPPPP/RKRNNQBB";
    // The king lands on c1 and the rook on d1, wherever they began.
    let fen = "rkr5/8/8/8/8/8/8/RKR5 w CAca - 0 1";
    let said = desk.ok(&format!("show --variant {start} --fen '{fen}' --moves 'Rc2 Rc7 O-O-O'"));
    assert!(said.contains("/2KR4 b"), "{said}");
    desk.ok(&format!("selfplay --variant {start} --games 2 --nodes 9 --format none --out run"));
    assert!(desk.column("run/games.csv", "start_fen").iter().all(|fen| fen.starts_with("rkrnnqbb/")));
}

#[test]
fn variants_that_differ_only_in_their_start_learn_once() {
    let desk = Desk::new();
    let both = "--variant gardner --variant gardner+start=rnbkq/ppppp/5/PPPPP/RNBKQ";
    let said = desk.ok(&format!("balance {both} --learning 1000 --games 2 --nodes 20 --out run"));
    assert_eq!(said.matches("Learning ").count(), 1, "{said}");
}

#[test]
fn the_places_of_a_duck_are_not_different_openings() {
    let said = Desk::new().ok("book --variant duck --learning 0 --theory-nodes 60000 --out duck.epd");
    let mean = said.split_once("mean number of good moves is ").unwrap().1.split_once(' ').unwrap().0;
    // Chess has twenty first moves, and few more soon after.
    assert!((1.0..30.0).contains(&mean.parse::<f64>().unwrap()), "{said}");
}
