//! Who is favoured: the opening sentences, `verdict.csv`, forced wins, and how far the intervals reach.

use crate::{Desk, number};

/// White mates in 3, by Fairy-Stockfish.
const WON: &str = "capablanca+checks.to_win=1";

/// Each row of a folder's `verdict.csv`, without the name.
fn verdicts(desk: &Desk, folder: &str) -> Vec<String> {
    let rows = desk.rows(&format!("{folder}/verdict.csv"));
    rows.iter().map(|row| format!("{},{},{}", row["favoured"], row["forced"], row["moves_to_win"])).collect()
}

/// Asserts that the terminal and the page both open with `words`.
fn assert_opens_with(desk: &Desk, said: &str, folder: &str, words: &str) {
    assert!(said.starts_with(words), "{said}");
    let page = desk.page(&format!("{folder}/report.html")).replace("&#39;", "'");
    let first = page.split_once("<p>").unwrap().1.split_once("</p>").unwrap().0;
    assert_eq!(Some(first), said.lines().next());
}

#[test]
fn a_forced_win_is_the_verdict_whatever_the_games_say() {
    let desk = Desk::new();
    let odds =
        "chess+checks.to_win=1+start=rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/1NB1KBNR w Kkq - 0 1+name=odds";
    let said = desk.ok(&format!(
        "balance --variant '{odds}' --weights linear --openings neutral --games 20 --nodes 30,60 --out run"
    ));
    assert_opens_with(&desk, &said, "run", "In odds, White wins by force in 5 moves: 1. Nc3 ");
    assert!(number(&desk.rows("run/summary.csv")[1], "white_score") < 0.5);
    assert_eq!(verdicts(&desk, "run"), ["white,true,5"]);
    desk.ok("report run --out again");
    desk.assert_same(["run", "again"], &["verdict.csv"]);

    desk.fails(0, &format!("variants check {WON}"), "White wins by force in 3 moves: 1. Cg3 ");
    desk.fails(0, "variants check los-alamos", "no forced win");
}

#[test]
fn games_that_repeat_a_forced_win_get_no_warning() {
    let desk = Desk::new();
    let fools = "chess+start=rnbqkbnr/pppp1ppp/8/4p3/6P1/5P2/PPPPP2P/RNBQKBNR b KQkq - 0 2+name=fools";
    let said = desk.ok(&format!("balance --variant '{fools}' --games 8 --nodes 100 --out run"));
    assert!(said.contains("2... Qh4#") && said.contains("Those games do not change the verdict."), "{said}");
    assert_eq!(desk.column("run/summary.csv", "distinct_games"), ["1"]);
    assert!(!said.contains("are distinct"), "{said}");
}

#[test]
fn a_sweep_ranks_a_forced_win_last() {
    let desk = Desk::new();
    let sweep = "sweep --nodes 20 --weights material --max-plies 200 --finalists 1";
    // In a race, and with every candidate in the final.
    for (folder, values) in [("race", "1/3/4"), ("final", "1")] {
        let said = desk.ok(&format!(
            "{sweep} --variant capablanca --vary checks.to_win={values} --games 40 --out {folder}"
        ));
        let last = desk.rows(&format!("{folder}/sweep.csv")).pop().unwrap();
        assert_eq!(
            [&last["variant"], &last["won_by"], &last["unbeaten"]],
            [WON, "White in 3 moves", "false"]
        );
        assert_eq!(verdicts(&desk, folder).last().unwrap(), "white,true,3");
        assert!(said.contains("is won by force, for White in 3 moves: 1. Cg3 "), "{said}");
    }
    assert_eq!(desk.column("final/sweep.csv", "against_base"), ["base", "worse"]);
    let said = desk.ok(&format!("{sweep} --variant {WON} --vary checks.to_win=3 --games 160 --out cure"));
    assert!(said.contains("against a win for White in 3 moves"), "{said}");
    assert_eq!(desk.column("cure/sweep.csv", "against_base"), ["better", "base"]);
}

/// Imports games of chess that all differ, with these many wins for White, draws and wins for Black.
fn import(desk: &Desk, folder: &str, results: [usize; 3]) -> String {
    let steps =
        |ranks: [char; 2]| ('a'..='h').flat_map(move |file| ranks.map(|rank| format!("{file}{rank}")));
    let lines =
        steps(['3', '4']).flat_map(|white| steps(['6', '5']).map(move |black| format!("1. {white} {black}")));
    let ends = ["1-0", "1/2-1/2", "0-1"].into_iter().zip(results).flat_map(|(end, count)| vec![end; count]);
    desk.write(
        "games.pgn",
        lines.zip(ends).map(|(line, end)| format!("{line} {end}\n\n")).collect::<String>(),
    );
    desk.ok(&format!("import games.pgn --variant chess --out {folder}"));
    desk.ok(&format!("report {folder}"))
}

#[test]
fn a_report_opens_with_who_is_favoured_and_how_certain_that_is() {
    let desk = Desk::new();
    for (folder, results, words) in [
        // Wilson's interval is 97.2% to 99.9% for 199 of 200, and 0% to 1.9% for none.
        (
            "white",
            [199, 0, 1],
            "In chess, White is favoured. In 200 games, White took 99.5% of the points, and 0% of the games were drawn. With 95% confidence, \
             White's score at this strength is between 97% and 99.9%, and the share of draws between 0% and 2%. \
             That lead is more than chance explains.",
        ),
        (
            "black",
            [10, 20, 70],
            "In chess, Black is favoured. In 100 games, White took 20% of the points, and 20% of the games were drawn.",
        ),
        (
            "neither",
            [75, 50, 75],
            "In chess, neither side is clearly favoured at this strength. In 200 games,",
        ),
        ("unknown", [3, 1, 2], "This run cannot say who is favoured in chess. In 6 games, White took 58%"),
    ] {
        let said = import(&desk, folder, results);
        assert_opens_with(&desk, &said, folder, words);
        assert_eq!(verdicts(&desk, folder), [format!("{folder},false,")]);
        // The score's standard error is the root of 0.1875 / 200, and 2.8 of them are 8.6 points.
        assert_eq!(
            said.contains("would usually have detected a side that scores 59% or more"),
            folder == "neither"
        );
    }
    assert!((number(&desk.rows("neither/verdict.csv")[0], "detectable_lead") - 0.0857).abs() < 0.002);

    desk.write("white/games.csv", desk.read("white/games.csv").lines().next().unwrap());
    assert_opens_with(&desk, &desk.ok("report white"), "white", "No game of chess has a result");
    assert_eq!(verdicts(&desk, "white"), ["unknown,false,"]);
}

#[test]
fn copies_of_a_game_are_worth_one_game() {
    let desk = Desk::new();
    desk.write("one.epd", "rnqknr/pppppp/6/6/PPPPPP/RNQKNR w - -\n");
    let balance = "balance --variant los-alamos --book one.epd --replicates 1 --nodes 20";
    desk.ok(&format!("{balance} --games 1 --out once"));
    desk.ok(&format!("{balance} --games 50 --out often"));
    let [once, often] = ["once", "often"].map(|folder| desk.rows(&format!("{folder}/summary.csv")).remove(0));
    assert_eq!([&often["games"], &often["distinct_games"]], ["50", "1"]);
    for column in ["white_score_low", "white_score_high", "draw_rate_low", "draw_rate_high", "mean_plies_low"]
    {
        assert_eq!(once[column], often[column], "{column}");
    }
    assert_eq!(verdicts(&desk, "often"), ["unknown,false,"]);
    desk.fails(0, &format!("{balance} --precision 0.05 --out precise"), "no number of them gives");

    let engines = "--engine 'builtin nodes=300' --engine builtin";
    desk.ok(&format!("match --variant los-alamos {engines} --nodes 2 --book one.epd --games 40 --out match"));
    assert_eq!(desk.column("match/match.csv", "verdict"), ["cannot-tell"]);
}

#[test]
fn a_tiny_run_has_no_interval_beyond_what_is_possible() {
    let desk = Desk::new();
    desk.ok("balance --variant los-alamos --variant gardner --games 2 --nodes 20 --max-plies 150 --out run");
    let mut bounds = 0;
    for file in ["summary", "replicates", "drama", "material", "terminations", "rule_usage", "first_moves"] {
        for (column, cell) in desk.rows(&format!("run/{file}.csv")).into_iter().flatten() {
            let name = column.trim_end_matches("_low").trim_end_matches("_high").trim_end_matches("_chance");
            let range = match name {
                _ if name == column || cell.is_empty() => continue,
                "edge" | "white_elo" => continue,
                "mean_plies" | "decided_ply" => 0.0..=150.0,
                "branching_factor" | "mean_depth" => 1.0..=f64::MAX,
                "drawishness" | "lead_changes" | "material" => 0.0..=f64::MAX,
                _ => 0.0..=1.0,
            };
            assert!(range.contains(&cell.parse().unwrap()), "{file}: {column} is {cell}");
            bounds += 1;
        }
    }
    assert!(bounds > 100);
}
