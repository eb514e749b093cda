//! What a job has stored stays its own.

use crate::Desk;

#[test]
fn no_output_replaces_the_results_of_another_job() {
    let desk = Desk::new();
    desk.write("g.pgn", "1. e4 *\n");
    desk.ok("sweep --variant gardner --vary checks.to_win=7 --games 8 --nodes 10 --out sw");
    desk.ok("selfplay --variant gardner --games 2 --nodes 10 --out sp");
    desk.ok("endgame build --variant gardner KRvK --tables tb");
    for file in ["sw/sweep.csv", "sw/verdict.csv", "sp/positions.json", "sp/summary.csv", "tb/tables.csv"] {
        let before = desk.read(file);
        desk.fails(2, &format!("analyse g.pgn --nodes 10 --out {file}"), "would destroy");
        desk.typed("play", &format!("save {file}\nquit\n"));
        assert_eq!(desk.read(file), before, "{file}");
    }
    desk.fails(2, "report sp --out sw", "would destroy the results of a sweep");
    // A file of the user's may lie among them, and each job writes its own again.
    for _ in 0..2 {
        desk.ok("analyse g.pgn --nodes 10 --out sp/notes.pgn");
    }
    desk.ok("report sp");
    desk.ok("endgame build --variant gardner KRvK --tables tb");
}

#[test]
fn a_run_continues_under_another_spelling_of_its_variant() {
    let desk = Desk::new();
    let balance = "balance --nodes 10 --max-plies 30 --variant";
    desk.ok(&format!("{balance} gardner+pieces.N=lfNbN --games 4 --out whole"));
    desk.ok(&format!("{balance} gardner+pieces.N=lfNbN --games 2 --out run"));
    desk.ok(&format!("{balance} gardner+pieces.N=bNlfN --games 4 --out run"));
    desk.assert_same(["whole", "run"], &["games.csv", "run.json"]);
    desk.fails(1, &format!("{balance} gardner+pieces.N=flNbN --games 4 --out run"), "other settings");
}
