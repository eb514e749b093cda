//! `analyse`, and the scores in our PGN.

use serde_json::Value;

use crate::Desk;

const SCHOLAR: &str = "[Event \"Club\"]\n[White \"Réti\"]\n[Annotator \"A\"]\n[Variant \"Standard\"]\n[Result \"1-0\"]\n\n\
    {before} 1. e4! {[%eval 9.99] [%clk 0:05:00] best\nby test} e5 (1... c5 $1 {sharp} 2. Nf3 (2. c3)) ; plain\n\
    2. Bc4 Nc6 3. Qh5 Nf6 4. Qxf7# 1-0\n";

#[test]
fn lines_are_in_san_with_whites_scores() {
    let desk = Desk::new();
    let call = "analyse --variant chess --moves 'f3 e5 g4' --nodes 3000 --lines 3";
    let answer: Value = serde_json::from_str(&desk.typed(&format!("{call} --json"), "")).unwrap();
    assert_eq!(answer["fen"], "rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2");
    let [best, second, _] = &answer["lines"].as_array().unwrap()[..] else { panic!("{answer}") };
    assert_eq!(
        (&best["mate"], &best["uci"][0], &best["san"][0]),
        (&(-1).into(), &"d8h4".into(), &"Qh4#".into())
    );
    assert!(second["mate"].is_null() && second["score"].as_i64() > best["score"].as_i64());
    assert!(desk.ok(call).lines().next().unwrap().ends_with("2... Qh4#"));
    assert!(desk.ok("analyse --variant chess --moves 'f3 e5 g4 Qh4'").contains("Black wins by checkmate"));
}

#[test]
fn a_game_keeps_its_notes_and_gains_scores_marks_and_lines() {
    let desk = Desk::new();
    desk.write("in.pgn", SCHOLAR);
    desk.ok("analyse in.pgn --nodes 3000 --out out.pgn");
    let text = desk.read("out.pgn").replace('\n', " ");
    for kept in [
        "[White \"Réti\"]",
        "[Annotator \"A\"]",
        "[Variant \"Standard\"]",
        "{before} 1. e4 $1 {[%eval ",
        "{[%clk 0:05:00] best by test}",
        "{plain} (1... c5 $1 {sharp} 2. Nf3 (2. c3))",
        "Nf6 $4 {[%eval #1]} {Blunder. ",
        "4. Qxf7# 1-0",
    ] {
        assert!(text.contains(kept), "{kept}\n{text}");
    }
    assert!(!text.contains("9.99") && text.matches("[Result").count() == 1, "{text}");
    assert_eq!(desk.typed("analyse out.pgn --nodes 3000 --threads 1", ""), desk.read("out.pgn"));
    let again = desk.ok("analyse out.pgn --nodes 50").replace('\n', " ");
    assert!(again.split("[%eval").all(|part| part.matches("was better").count() <= 1), "{again}");
    desk.fails(2, "analyse in.pgn --out ./in.pgn", "would destroy the input");
}

#[test]
fn a_bad_game_is_named_and_the_others_are_written() {
    let desk = Desk::new();
    desk.write(
        "in.pgn",
        format!("1. e4 e5 2. Ke3 *\n\n{SCHOLAR}\n[Variant \"russian\"]\n\n1. c4 e6 2. Bc2 *\n"),
    );
    let said = desk.exits(1, "analyse in.pgn --nodes 200");
    for part in ["in.pgn, line 1: at 2. illegal move", "Qxf7#", "Bc2 ", "1 of 3 games are left out"] {
        assert!(said.contains(part), "{part}\n{said}");
    }
}

#[test]
fn a_runs_pgn_has_the_scores_of_its_table() {
    let desk = Desk::new();
    desk.ok("match --engine builtin --engine builtin --games 2 --nodes 100 --max-plies 14 --out run");
    let [scores, depths] = ["scores", "depths"].map(|name| desk.column("run/games.csv", name).join(" "));
    let searched = scores.split(' ').zip(depths.split(' ')).filter(|(_, depth)| *depth != "0");
    let scores: Vec<f64> = searched.map(|(score, _)| score.parse::<f64>().unwrap() / 100.0).collect();
    let pgn = desk.read("run/games.pgn");
    let written = pgn.split("[%eval ").skip(1).map(|rest| rest.split(']').next().unwrap().parse().unwrap());
    assert!(!scores.is_empty());
    assert_eq!(written.collect::<Vec<f64>>(), scores);
}

#[test]
fn a_blunder_is_found_whatever_the_annotator_wrote() {
    let desk = Desk::new();
    let analysed = |notes: &str| {
        desk.write("in.pgn", format!("1. e4 e5 2. Bc4 Nc6 3. Qh5 Nf6{notes} 4. Qxf7# 1-0"));
        desk.ok("analyse in.pgn --nodes 2000 --threads 1 --out out.pgn");
        // A second analysis takes back only what the first one added.
        assert_eq!(desk.typed("analyse out.pgn --nodes 2000 --threads 1", ""), desk.read("out.pgn"));
        desk.read("out.pgn").replace('\n', " ")
    };
    let praised = analysed("!?");
    assert!(praised.contains("Nf6 $5 $4 {[%eval #1]} {Blunder. "), "{praised}");
    let known = analysed("?? (3... g6) (3... Qe7) (3... Qf6)");
    let notes = "Already marked. Already shown.} (3... g6) (3... Qe7) (3... Qf6) 4.";
    assert!(known.contains("Nf6 $4 {[%eval #1]} {Blunder. ") && known.contains(notes), "{known}");
}

#[test]
fn a_game_that_cannot_use_the_tables_is_analysed_without_them() {
    let desk = Desk::new();
    let tables = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/tables-format-1");
    let ending = "[Variant \"gardner\"]\n[FEN \"4k/5/5/5/KR3 w - - 0 1\"]\n\n1. Ka2 *\n\n";
    desk.write("in.pgn", format!("1. e4 *\n\n{ending}[Variant \"3check\"]\n\n1. d4 *\n"));
    let said = desk.ok(&format!("analyse in.pgn --nodes 10 --threads 1 --tables '{tables}'"));
    for part in
        ["1. e4 {[%eval 0", "1. Ka2 {[%eval #", "1. d4 ", "games of chess are analysed without tables"]
    {
        assert!(said.contains(part), "{part}\n{said}");
    }
    desk.fails(1, "analyse in.pgn --tables nowhere", "cannot read nowhere");
}
