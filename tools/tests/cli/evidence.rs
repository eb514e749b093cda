//! What does not count as evidence: unfinished games, a book's bias, copies, and a fit without a gain.

use crate::{Desk, number};

const ONE_POSITION: &str = "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - -\n";

#[test]
fn a_verdict_holds_whichever_way_unfinished_games_would_have_gone() {
    let desk = Desk::new();
    let steps =
        |ranks: [char; 2]| ('a'..='h').flat_map(move |file| ranks.map(|rank| format!("{file}{rank}")));
    for (wins, favoured, words) in [
        (10, "unknown", "But 50 of the 60 games are unfinished, and could have gone either way."),
        (50, "white", "10 of the 60 games are unfinished, but the answer holds"),
    ] {
        let lines = steps(['3', '4'])
            .flat_map(|white| steps(['6', '5']).map(move |black| format!("1. {white} {black}")));
        let games =
            lines.zip(0..60).map(|(line, n)| format!("{line} {}\n\n", if n < wins { "1-0" } else { "*" }));
        desk.write("games.pgn", games.collect::<String>());
        desk.ok(&format!("import games.pgn --out {favoured}"));
        desk.fails(0, &format!("report {favoured}"), words);
        assert_eq!(desk.column(&format!("{favoured}/verdict.csv"), "favoured"), [favoured]);
    }
}

#[test]
fn the_bias_of_a_book_is_not_the_variants() {
    let desk = Desk::new();
    desk.write("q.epd", "rnqknr/pppppp/6/6/PPPPPP/3K2 w - -\n");
    let said = desk
        .ok("balance --variant los-alamos --book q.epd --random-plies 4 --games 20 --nodes 100 --out run");
    assert!(said.starts_with("This run gives no verdict on the start of los-alamos, because"), "{said}");
    assert!(
        said.contains("In los-alamos from the positions of the book q.epd, Black is favoured."),
        "{said}"
    );
    assert_eq!(desk.column("run/verdict.csv", "favoured"), ["unknown"]);
}

#[test]
fn the_bias_of_random_plies_is_not_the_variants() {
    let desk = Desk::new();
    let said = desk
        .ok("selfplay --variant los-alamos --random-plies 9 --games 300 --nodes 50 --format none --out run");
    assert!(number(&desk.rows("run/summary.csv")[0], "white_score_high") < 0.5, "{said}");
    assert!(said.contains("no verdict on the start of los-alamos"), "{said}");
    assert_eq!(desk.column("run/verdict.csv", "favoured"), ["unknown"]);
}

#[test]
fn copies_of_a_pair_do_not_end_a_sequential_test() {
    let desk = Desk::new();
    desk.write("one.epd", ONE_POSITION);
    let play = "match --variant los-alamos --engine 'builtin nodes=300' --engine builtin --nodes 2 --book one.epd --sprt 0,200";
    desk.ok(&format!("{play} --games 2 --out once"));
    desk.ok(&format!("{play} --games 60 --out often"));
    let [once, often] = ["once", "often"].map(|folder| desk.rows(&format!("{folder}/match.csv")).remove(0));
    assert_eq!([&often["games"], &often["verdict"], &often["llr"]], ["60", "continue", &once["llr"]]);
}

#[test]
fn copies_widen_the_effects_of_a_sweep() {
    let desk = Desk::new();
    desk.ok("sweep --variant gardner --vary checks.to_win=5/6/7/8 --finalists 1 --opening-plies 0 --weights material --games 400 --nodes 20 --out sw");
    for effect in desk.rows("sw/effects.csv") {
        assert!(number(&effect, "games") > 20.0);
        // Wilson's interval for one game of one is 79 points wide.
        assert!(number(&effect, "draw_rate_high") - number(&effect, "draw_rate_low") > 0.7, "{effect:?}");
    }
}

#[test]
fn a_sweep_that_was_begun_without_the_search_still_finds_forced_wins() {
    let desk = Desk::new();
    let sweep = "sweep --variant capablanca --vary checks.to_win=1/4 --nodes 20 --weights material --max-plies 200 --finalists 1 --goal mean_plies=max --games 40 --out sw";
    desk.ok(sweep);
    // An earlier release stored eight columns.
    let eight = |line: &str| Vec::from_iter(line.split(',').take(8)).join(",") + "\n";
    desk.write("sw/rounds/1.csv", desk.read("sw/rounds/1.csv").lines().map(eight).collect::<String>());
    desk.ok(sweep);
    let rows = desk.rows("sw/verdict.csv");
    let won = rows.iter().find(|row| row["variant"].ends_with("=1")).unwrap();
    assert_eq!([&won["favoured"], &won["forced"], &won["moves_to_win"]], ["white", "true", "3"]);
    assert_eq!(desk.column("sw/sweep.csv", "stage").last().unwrap(), "1");
}

#[test]
fn a_network_without_a_gain_is_not_called_trained() {
    let desk = Desk::new();
    desk.ok("selfplay --variant gardner --games 100 --nodes 30 --out games");
    let train = "train games --weights material --epochs 1 --learning-rate 0.1 --out n.safetensors";
    desk.fails(0, train, "No pass lowered the validation loss");
    desk.ok("balance --variant gardner --weights n.safetensors --games 2 --nodes 10 --out run");
    desk.ok("balance --variant gardner --weights material --games 2 --nodes 10 --out start");
    let recipe = |folder| {
        let run: serde_json::Value = serde_json::from_str(&desk.read(&format!("{folder}/run.json"))).unwrap();
        run["variants"][0]["weights"][0]["recipe"].as_str().unwrap().to_owned()
    };
    assert_eq!(recipe("run"), recipe("start"));
}
