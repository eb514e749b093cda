//! `sweep`. The race itself is tested on simulated candidates, beside its code.

use std::fs;

use crate::{Desk, number, wait_until};

const SMALL: &str = "sweep --variant los-alamos --weights material --nodes 30";

fn count(desk: &Desk, space: &str) -> String {
    desk.ok(&format!("sweep {space} --nodes 1 --max-plies 6 --dry-run")).replace('\n', ", ")
}

#[test]
fn a_space_counts_each_game_once() {
    let desk = Desk::new();
    for (space, expected) in [
        // Five different pieces have 120 orders, in pairs of mirror images.
        ("--variant gardner --starts all", "candidates: 60, invalid: 0, repeats: 60,"),
        ("--variant gardner --starts all --require central-king --black rotated", "candidates: 12,"),
        // In 76 of the orders every pawn is defended. The others are unwanted, not invalid.
        ("--variant gardner --starts all --require pawns-defended", "candidates: 38, invalid: 0,"),
        ("--variant gardner --starts 7 --vary pawn.sideways=true/false", "candidates: 14,"),
        // Unequal armies are arranged apart: two pieces have 2 orders, and three have 6.
        ("--variant gardner+start=2bnk/ppppp/5/PPPPP/R3K --starts all", "candidates: 12,"),
        ("--variant gardner --vary start=k4/5/5/5/2R1K/k4/5/5/5/1R2K", "candidates: 2,"),
        // Each side has 5 pawns and 4 pieces to lose or to gain, and 12 changes. Or Black moves first.
        ("--variant gardner --handicap", "candidates: 61,"),
        // A central king has 2 files. Its bishops have 3 times 4, and the rest 5!/2!2! orders.
        (
            "--variant no-castling --starts all --require central-king,bishops-on-both-colours",
            "candidates: 360,",
        ),
        // Without a shift, it does not matter whether one may capture.
        ("--vary bishop.shift=none/each --vary bishop.shift_captures=true/false", "candidates: 3,"),
        ("--vary pieces.Q=Q/RB/QN --vary pawn.veteran_rank=5/99", "candidates: 2, invalid: 3, repeats: 1,"),
    ] {
        let said = count(&desk, space);
        assert!(said.starts_with(expected), "{space}: {said}");
    }
    desk.fails(
        2,
        "sweep --variant capablanca --starts all --dry-run",
        "453600 candidates, and the limit is 100000",
    );
    desk.fails(2, "sweep --vary pieces.M=RN/BN --dry-run", "no valid candidate besides the base");
    desk.fails(2, "sweep --vary pawn.sidewys=true --out run", "did you mean \"pawn.sideways\"");
    desk.fails(2, "sweep --variant gardner --starts all --games 100 --out run", "need at least 172 games");
    let short = count(&desk, "--variant gardner --starts all --games 100");
    assert!(short.contains("games needed: at least 172"), "{short}");
    let [quick, normal] = ["--effort quick", ""].map(|effort| {
        count(&desk, &format!("--variant gardner --starts all {effort}"))
            .split("time")
            .next()
            .map(String::from)
    });
    assert_ne!(quick, normal);
    assert!(count(&desk, "--variant gardner --starts all --games 4000").starts_with(&quick.unwrap()));
    desk.fails(2, "sweep --starts 3 --goal white_score=50 --out run", "a share from 0 to 1");
    assert!(!desk.path("run").exists());
}

#[test]
fn a_planted_even_game_wins_on_fresh_games() {
    let desk = Desk::new();
    // In all but one, a side lacks a knight.
    let rows = [
        "r1qknr/pppppp/6/6/PPPPPP/RNQKNR",
        "rnqknr/pppppp/6/6/PPPPPP/R1QKNR",
        "rnqk1r/pppppp/6/6/PPPPPP/RNQKNR",
        "rnqknr/pppppp/6/6/PPPPPP/RNQK1R",
    ];
    let list: String = rows[1..].iter().map(|start| format!("+start={start}\r\n")).collect();
    desk.write("list.txt", format!("\u{feff}# odds\r\n{list}\r\nLos-Alamos;\r\nchess+bogus=1\r\n"));
    let base = format!("los-alamos+start={}", rows[0]);
    let said = desk.ok(&format!(
        "sweep --variant {base} --list list.txt --goal white_score=0.5 --finalists 1 --games 500 --nodes 100 --weights material --out run"
    ));
    assert!(said.contains("The winner is Los-Alamos") && said.contains("list.txt, line 7: "), "{said}");
    let (rows, last) = (desk.rows("run/sweep.csv"), desk.rows("run/final/summary.csv"));
    assert_eq!(Vec::from_iter(rows.iter().map(|row| &row["against_base"])), ["better", "base", "", "", ""]);
    assert_eq!((&rows[0]["stage"][..], &rows[1]["variant"], &rows[4]["stage"][..]), ("final", &base, "1"));
    assert_eq!(rows[0]["white_score_low"], desk.rows("run/final/verdict.csv")[1]["white_score_low"]);
    for column in ["games", "draw_rate_high", "mean_plies"] {
        assert_eq!(number(&rows[0], column), number(&last[1], column), "{column}");
    }
    let files = fs::read_dir(desk.path("run/rounds"))
        .unwrap()
        .map(|file| fs::read_to_string(file.unwrap().path()).unwrap());
    let spent =
        files.map(|text| text.lines().count() - 1).sum::<usize>() + desk.rows("run/final/games.csv").len();
    assert!((496..=500).contains(&spent), "{spent}");
    desk.ok(&format!("variants check {}", rows[4]["variant"]));
}

#[test]
fn a_killed_sweep_continues_to_the_same_files_on_any_threads() {
    let desk = Desk::new();
    let call = format!("{SMALL} --starts 6 --vary pawn.sideways=false/true --games 400");
    desk.ok(&format!("{call} --threads 1 --out whole"));
    let mut child = desk.spawn(&format!("{call} --threads 3 --out cut"));
    wait_until(|| {
        fs::read_to_string(desk.path("cut/rounds/1.csv")).is_ok_and(|text| text.lines().count() > 5)
    });
    child.kill().and_then(|()| child.wait()).unwrap();
    desk.write("cut/rounds/1.csv", desk.read("cut/rounds/1.csv") + "12,1,");
    desk.ok(&format!("{call} --threads 2 --out cut"));
    desk.assert_same(
        ["whole", "cut"],
        &["sweep.csv", "effects.csv", "rounds/1.csv", "rounds/2.csv", "final/games.csv"],
    );
    let effects = desk.rows("whole/effects.csv");
    assert_eq!(
        (&effects[1]["key"][..], &effects[1]["value"][..], &effects[1]["candidates"][..]),
        ("pawn.sideways", "true", "6")
    );
    let page = desk.read("whole/report.html");
    assert!(
        ["Score and draws", "file of the queen", "start positions"].iter().all(|part| page.contains(part))
    );
    desk.fails(1, &format!("{call} --seed 2 --out whole"), "seed was 1, and is now 2");
    desk.fails(1, &format!("{call} --out whole/final"), "is not a sweep");
}
