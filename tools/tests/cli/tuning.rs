//! `tune` and `values`.

use crate::{Desk, number};

const SMALL: &str = "--variant los-alamos --nodes 200";

#[test]
fn the_loop_beats_bare_material_and_continues() {
    let desk = Desk::new();
    let command = format!("tune {SMALL} --weights material --games 400 --test-games 100 --epochs 6");
    desk.ok(&format!("{command} --generations 1 --out w.toml"));
    let first = &desk.rows("w.work/generations.csv")[0];
    assert!(first["kept"] == "true" && number(first, "elo") > 0.0, "{first:?}");
    let games = desk.read("w.work/generation-1/games/games.csv");
    desk.ok(&format!("{command} --generations 2 --out w.toml"));
    assert_eq!(
        (desk.rows("w.work/generations.csv").len(), desk.read("w.work/generation-1/games/games.csv")),
        (2, games)
    );
    desk.fails(1, &format!("{command} --result-weight 1 --out w.toml"), "other settings");
    desk.fails(
        0,
        &format!("balance {SMALL} --games 2 --weights w.toml --out run"),
        "2 x 400 games at 200 nodes",
    );
    desk.fails(1, "balance --weights w.toml --out other", "do not fit russian");
}

#[test]
fn folders_give_weights_and_values() {
    let desk = Desk::new();
    desk.ok(&format!("selfplay {SMALL} --weights linear --games 600 --adjudicate --format csv --out run"));
    desk.ok("tune run --weights material --epochs 3 --out w.toml");
    let curve = desk.rows("w.loss.csv");
    assert!(number(&curve[3], "validation_loss") < number(&curve[0], "validation_loss"));
    assert!(desk.read("w.toml").contains("variant = \"los-alamos\""));

    desk.ok("values run --resamples 39 --out values.csv");
    assert_eq!(desk.column("values.csv", "piece"), ["P", "N", "Q", "R"]);
    let values: Vec<f64> = desk.rows("values.csv").iter().map(|row| number(row, "value")).collect();
    assert!(
        values[0] == 1.0 && 1.0 < values[1] && values[1] < values[2] && values[3] < values[2],
        "{values:?}"
    );
    assert_eq!(desk.rows("values.phases.csv").len(), 12);
    assert_eq!(desk.column("run/piece_values.csv", "value"), desk.column("values.csv", "value"));
    assert!(desk.read("values.report.html").contains(&format!("N {:.2} [", values[1])));
    assert!(desk.read("w.report.html").contains("logistic loss"));
}

#[test]
fn odds_deal_each_imbalance_to_both_colours() {
    let desk = Desk::new();
    desk.write("tiny.toml", "parent = 'russian'\nstart = 'b1k1b/ppppp/5/5/5/PPPPP/B1K1B'\nboard = { files = 5, ranks = 7 }\npawn.veteran_rank = 5\ncastling.king_steps = 0\n");
    let said = desk.ok("values --variant tiny.toml --games 40 --nodes 30 --resamples 39 --out values.csv");
    assert!(
        said.contains("shifts against nothing") && said.contains("cannot identify Q: no start position"),
        "{said}"
    );
    assert!(desk.column("values.csv", "piece").contains(&"veteran".into()));
    let starts = desk.column("values.work/imbalances/B-against-P/games.csv", "start_fen");
    let count = |fen: &str, letter| fen.split(' ').next().unwrap().matches(letter).count() as i32;
    for (fen, sign) in starts.iter().zip([1, -1].into_iter().cycle()) {
        let leads = [count(fen, 'B') - count(fen, 'b'), count(fen, 'P') - count(fen, 'p')];
        assert_eq!(leads, [sign, -sign], "{fen}");
    }
    // The trades are dealt in the course of games, and not at their start.
    assert!(starts.iter().filter(|fen| !fen.ends_with(" 1")).count() > starts.len() / 2, "{starts:?}");
}

#[test]
fn a_piece_that_no_pawns_make_up_for_gets_no_value() {
    let desk = Desk::new();
    // With no cheaper piece to set against it, a queen faces only two pawns.
    desk.write(
        "queens.toml",
        "parent = 'chess'\nstart = '3qk3/3pp3/8/8/8/8/3PP3/3QK3'\ncastling.king_steps = 0\n",
    );
    desk.ok("values --variant queens.toml --games 40 --nodes 100 --resamples 39 --out values.csv");
    let queen = desk.rows("values.csv").into_iter().find(|row| row["piece"] == "Q").unwrap();
    assert!(queen["value"].is_empty() && queen["note"].contains("nothing is extrapolated"), "{queen:?}");
    assert!(desk.read("values.report.html").contains("nothing is extrapolated"));
}

#[test]
fn balance_can_tune_first_and_mixed_or_scant_data_is_refused() {
    let desk = Desk::new();
    let said = desk.ok(&format!(
        "balance {SMALL} --variant los-alamos+pawn.sideways=true --games 2 --tune --tune-generations 1 --tune-games 80 --tune-nodes 60 --theory-nodes 0 --seed 2 --out run"
    ));
    // So few games give a fit that is kept in only some of the replicates, and the others stay untuned.
    assert!(said.contains("1 x 80 games at 60 nodes") && said.contains(": untuned (linear)"), "{said}");
    assert!(said.contains("some tuning kept no fit"), "{said}");
    desk.fails(1, "tune run --out w.toml", "mixed variants");
    desk.fails(1, "values run --out v.csv", "mixed variants");
    desk.fails(1, "tune run --only los-alamos --out w.toml", "too little data");
    desk.write("run/games.csv", desk.read("run/games.csv").lines().next().unwrap());
    desk.fails(1, "values run --only los-alamos --out v.csv", "no finished games");
}

#[test]
fn a_fit_that_gains_nothing_says_so() {
    let desk = Desk::new();
    desk.ok("selfplay --variant los-alamos --games 200 --nodes 30 --out games");
    let warns = |flags: &str| desk.ok(&format!("tune games {flags}")).contains("No pass lowered");
    assert!(!warns("--weights material --out first.toml"));
    assert!(warns("--weights first.toml --epochs 1 --learning-rate 100 --out second.toml"));
}

#[test]
fn a_loop_that_keeps_no_fit_says_so() {
    let desk = Desk::new();
    let said = desk.ok("tune --variant los-alamos --generations 1 --games 120 --test-games 2 --nodes 20 \
                        --epochs 1 --learning-rate 0.01 --out w.toml");
    assert_eq!(desk.column("w.work/generations.csv", "kept"), ["false"]);
    assert!(said.contains("No generation won its test"), "{said}");
}

#[test]
fn games_are_adjudicated_only_where_a_sample_shows_that_it_is_right() {
    let desk = Desk::new();
    for (variant, is_right) in [("los-alamos", true), ("los-alamos+end.checkmate=loss", false)] {
        let command =
            format!("tune --variant {variant} --generations 1 --games 120 --test-games 10 --nodes 60");
        desk.ok(&format!("{command} --epochs 1 --out {is_right}.toml"));
        for (run, expected) in [("sample", false), ("games", is_right), ("test", is_right)] {
            let ways = desk.column(&format!("{is_right}.work/generation-1/{run}/games.csv"), "termination");
            assert_eq!(ways.contains(&"adjudication".into()), expected, "{variant}, {run}");
        }
    }
}

#[test]
fn a_policy_leaves_the_games_as_they_are_without_it() {
    let desk = Desk::new();
    let command = format!("selfplay {SMALL} --games 4 --format csv");
    desk.ok(&format!("{command} --out plain"));
    desk.ok(&format!("{command} --policy 4 --out policy"));
    for column in ["moves", "scores", "depths"] {
        assert_eq!(desk.column("plain/games.csv", column), desk.column("policy/games.csv", column));
    }
    let rows = desk.rows("policy/positions/part-00000.csv");
    assert!(rows.iter().any(|row| row["is_capture"] == "true"));
    assert!(2 * rows.iter().filter(|row| !row["policy_move_4"].is_empty()).count() > rows.len());
    for row in rows {
        let sign = if row["fen"].contains(" w ") { -1.0 } else { 1.0 };
        let ranks = (1..=4).filter(|rank| !row[&format!("policy_move_{rank}")].is_empty());
        assert!(
            ranks.map(|rank| sign * number(&row, &format!("policy_score_{rank}"))).is_sorted(),
            "{row:?}"
        );
        assert!(row["move"] == row["policy_move_1"] && row["move"] != row["policy_move_2"]);
    }
}

#[test]
fn armies_that_cannot_give_odds_are_valued_by_regression() {
    let (desk, flags) = (Desk::new(), "--games 10 --nodes 10 --resamples 39 --learning 0 --out v.csv");
    desk.fails(1, &format!("values --variant jesonmor {flags}"), "measured in pawns");
    desk.ok(&format!("values --variant spartan {flags}"));
    assert!(desk.column("v.csv", "method").iter().all(|method| method == "regression"));
    assert!(desk.column("v.csv", "piece").contains(&"H".into()));
}
