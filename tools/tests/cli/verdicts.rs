//! What keeps a verdict from being one engine's: replicates, a second opinion, and named comparisons.

use crate::{BINARY, Desk, number};

const SMALL: &str = "balance --variant los-alamos --nodes 30";

#[test]
fn games_are_spread_over_replicates_and_intervals_cover_their_spread() {
    let desk = Desk::new();
    // An engine that shuns its own pieces plays another game, and far longer or shorter ones.
    std::fs::create_dir(desk.path("sets")).unwrap();
    for (name, worth) in [("greedy", 500), ("generous", -500)] {
        let terms = ["N", "R", "Q"]
            .map(|piece| format!("{piece}_material = {{ middle = [{worth}], end = [{worth}] }}\n"));
        let head = "format = 1\nvariant = 'los-alamos'\nrecipe = 'test'\nboard = [6, 6]\n\
                    pieces = { N = 'N', Q = 'Q', R = 'R' }\n[terms]\n";
        desk.write(&format!("sets/{name}.toml"), head.to_owned() + &terms.concat());
    }
    desk.ok(&format!("{SMALL} --weights sets --openings near-best --games 120 --out run"));
    let (each, all) = (desk.rows("run/replicates.csv"), &desk.rows("run/summary.csv")[0]);
    assert_eq!(desk.column("run/replicates.csv", "games"), ["60", "60"]);
    // Student's interval for two values reaches 12.706 times half their distance.
    let reach =
        12.706 * (number(&each[0], "branching_factor") - number(&each[1], "branching_factor")).abs() / 2.0;
    let reach_of = |high| number(all, high) - number(all, "branching_factor");
    assert!((reach_of("branching_factor_high") / reach - 1.0).abs() < 0.001, "{all:?}");
    assert!(reach_of("branching_factor_chance_high") < reach / 2.0);
    assert!(desk.page("run/report.html").contains("replicate 2"));

    // A copy is no third replicate.
    desk.write("sets/copy.toml", desk.read("sets/greedy.toml"));
    desk.fails(2, &format!("{SMALL} --weights sets --replicates 3"), "come to 2");
}

#[test]
fn one_replicate_says_whose_interval_it_is() {
    let desk = Desk::new();
    let said = desk.ok("balance --variant chess --nodes 30 --max-plies 60 --games 8 --out three");
    assert!(desk.column("three/summary.csv", "replicates") == ["3"] && !said.contains("this engine alone"));
    desk.fails(0, &format!("{SMALL} --games 8 --replicates 1 --out one"), "this engine alone");
    assert!(desk.page("one/report.html").contains("this engine alone"));
}

#[test]
fn a_doubtful_design_is_named() {
    let desk = Desk::new();
    let said = desk.ok(&format!("{SMALL} --games 4 --openings prepared --prepared-games 2 --out prepared"));
    assert!(
        said.contains("2 prepared plies, then 4 neutral plies") && said.contains("rests on only 2"),
        "{said}"
    );
    desk.ok(&format!("{SMALL} --games 4 --out neutral"));
    desk.fails(0, "report prepared neutral", "different kinds of openings");
    std::fs::remove_dir_all(desk.path("prepared/preparation")).unwrap();
    desk.fails(0, "report prepared", "preparation/ are missing");
}

#[test]
fn another_engine_can_play_the_arms() {
    let desk = Desk::new();
    let command = format!("{SMALL} --variant chess --games 4 --max-plies 30");
    desk.fails(0, &format!("{command} --engine '{BINARY} uci' --out theirs"), "this engine alone");
    desk.ok(&format!("{command} --openings neutral --out ours"));
    let openings = |folder| {
        let games = desk.column(&format!("{folder}/games.csv"), "moves");
        games.iter().map(|moves| moves[..19].to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(openings("theirs"), openings("ours"));
    assert!(desk.read("theirs/run.json").contains(BINARY));
    desk.fails(1, &format!("{command} --out theirs"), "other settings");
    desk.fails(2, &format!("{command} --engine '{BINARY} uci' --replicates 2"), "--engine");
}

#[test]
fn the_edge_and_drawishness_are_primary_unless_others_are_named() {
    let desk = Desk::new();
    let command = format!("{SMALL} --variant chess --games 40");
    let primary = |folder| {
        let rows = desk.rows(&format!("{folder}/comparison.csv"));
        rows.into_iter().filter(|row| row["primary"] == "true").collect::<Vec<_>>()
    };
    desk.ok(&format!("{command} --out usual"));
    assert_eq!(
        primary("usual").iter().map(|row| &row["metric"]).collect::<Vec<_>>(),
        ["edge", "drawishness"]
    );
    for arm in desk.rows("usual/summary.csv") {
        let [wins, draws, losses] = ["white_wins", "draws", "black_wins"].map(|column| number(&arm, column));
        assert!((number(&arm, "edge") - (wins / losses).ln()).abs() < 1e-5);
        assert!((number(&arm, "drawishness") - draws / (wins * losses).sqrt()).abs() < 1e-5);
    }

    desk.ok(&format!("{command} --primary draw_rate --out named"));
    let [only] = &primary("named")[..] else { panic!("one comparison was named") };
    assert_eq!([&only["metric"], &only["p_value"]], ["draw_rate", &only["adjusted_p_value"]]);
    desk.fails(1, &format!("{command} --primary mean_plies --out named"), "primary");
    desk.fails(2, &format!("{command} --primary draw_rat"), "draw_rate");
}

#[test]
fn ladders_are_compared_where_they_lose_as_many_leads() {
    let desk = Desk::new();
    let command = "balance --variant los-alamos --variant los-alamos+pawn.sideways=true --replicates 1";
    desk.fails(0, &format!("{command} --nodes 10,200 --games 100 --out run"), "errs equally often");
    let arms = desk.rows("run/summary.csv");
    let plies =
        desk.rows("run/equal_errors.csv").into_iter().find(|row| row["metric"] == "mean_plies").unwrap();
    let at_rate = |variant: &str| {
        let ends: Vec<_> = arms.iter().filter(|arm| arm["variant"] == variant).collect();
        let [(x0, y0), (x1, y1)] =
            [0, 1].map(|end| (number(ends[end], "lost_leads").ln(), number(ends[end], "mean_plies")));
        y0 + (y1 - y0) * (number(&plies, "lost_leads").ln() - x0) / (x1 - x0)
    };
    let gap = at_rate(&plies["variant"]) - at_rate(&plies["baseline"]);
    assert!((number(&plies, "difference") - gap).abs() < 0.01, "{gap} {plies:?}");
}
