//! `train`, and networks wherever weights go.

use crate::{Desk, number};

const SMALL: &str = "--variant los-alamos --nodes 60";

#[test]
fn folders_give_a_network_that_goes_wherever_weights_do() {
    let desk = Desk::new();
    desk.ok(&format!("selfplay {SMALL} --games 600 --adjudicate --format csv --out run"));
    let train = "train run --weights material --epochs 2 --learning-rate 0.01";
    desk.ok(&format!("{train} --threads 1 --out a/n.safetensors"));
    desk.command(&format!("{train} --out b/n.safetensors"))
        .env("SYMCHESS_BASELINE_CPU", "1")
        .output()
        .unwrap();
    desk.assert_same(["a", "b"], &["n.safetensors", "n.train.loss.csv"]);
    let curve = desk.rows("a/n.train.loss.csv");
    assert!(number(&curve[2], "validation_loss") < number(&curve[0], "validation_loss"));
    assert!(desk.read("a/n.train.html").contains("<title>A network for los-alamos"));

    let play = format!("balance {SMALL} --games 6 --weights a/n.safetensors --out");
    let said = desk.ok(&format!("{play} simd"));
    let recipe = said.lines().find_map(|line| line.strip_prefix("Weights of los-alamos: ")).unwrap();
    assert!(recipe.starts_with("trained on about ") && recipe.ends_with(" (a network)"), "{said}");
    assert!(desk.read("simd/run.json").contains("from: material only"));
    desk.command(&format!("{play} plain")).env("SYMCHESS_BASELINE_CPU", "1").output().unwrap();
    desk.assert_same(["simd", "plain"], &["games.csv"]);
    desk.fails(1, &format!("balance {SMALL} --games 6 --weights material --out simd"), "network");

    let search = |file: &str| {
        let said = desk.typed(
            "uci --variant los-alamos",
            &format!("setoption name EvalFile value {file}\ngo depth 3\n"),
        );
        assert!(said.contains("bestmove") && !said.contains("error"), "{said}");
        said.split(" score ")
            .skip(1)
            .map(|rest| rest.split(" nodes").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    assert_ne!(search("a/n.safetensors"), search("material"));

    desk.fails(1, "balance --weights a/n.safetensors --out other", "a/n.safetensors: these weights are for");
    desk.write("cut.safetensors", &std::fs::read(desk.path("a/n.safetensors")).unwrap()[..50_000]);
    desk.fails(1, &format!("selfplay {SMALL} --games 2 --weights cut.safetensors --out other"), "cut short");
    desk.fails(
        2,
        "train run --weights a/n.safetensors --out a/../a/n.safetensors",
        "would destroy the input",
    );
    desk.fails(1, "tune run --out a/n.train.loss.csv", "belongs to an earlier `train`");
    desk.fails(1, "tune run --out a/n.train.toml", "a/n.train.loss.csv belongs to an earlier `train`");
    desk.ok("tune run --out a/n.toml");
    assert_eq!(desk.rows("a/n.train.loss.csv"), curve);
    desk.fails(2, "train run --out n.toml", "must end in .safetensors");
    desk.fails(2, "tune run --out n.safetensors", "symchess train");
    desk.fails(2, "train run --units 40 --out n.safetensors", "multiple of 32");
    desk.fails(1, "train run --variant chess --out n.safetensors", "no games of chess");
}

#[test]
fn the_loop_tunes_first_and_continues_after_a_kill() {
    let desk = Desk::new();
    let train =
        format!("train {SMALL} --games 60 --test-games 10 --epochs 1 --generations 2 --weights linear --out");
    desk.fails(0, &format!("{train} whole/n.safetensors"), "are not tuned for");
    assert_eq!(desk.rows("whole/n.train.work/linear/generations.csv").len(), 3);

    let mut child = desk.spawn(&format!("{train} killed/n.safetensors"));
    desk.wait_for_games("killed/n.train.work/generation-2/games", 5);
    child.kill().and_then(|()| child.wait()).unwrap();
    desk.ok(&format!("{train} killed/n.safetensors"));
    desk.assert_same(
        ["whole", "killed"],
        &["n.safetensors", "n.train.loss.csv", "n.train.work/generations.csv"],
    );
    assert!(desk.read("whole/n.train.html").contains("Loss in generation 2"));
    desk.ok(&format!("selfplay {SMALL} --games 2 --weights whole/n.safetensors --out run"));
    desk.fails(1, &format!("{train} whole/n.safetensors --units 64"), "other settings");
    desk.fails(1, &format!("{train} whole/n.safetensors --seed 7"), "seed 7");
}

#[test]
fn a_move_prior_that_gains_is_kept_where_the_evaluation_gains_nothing() {
    let desk = Desk::new();
    desk.ok("selfplay --variant los-alamos --learning 0 --games 600 --nodes 30 --format none --out games");
    // Steps as large as these only harm the evaluation.
    let said = desk.ok("train games --epochs 1 --learning-rate 0.1 --weight-decay 0 --out n.safetensors");
    assert!(said.contains("No pass lowered") && said.contains("loss of the move prior"), "{said}");
    let bench = |weights: &str| {
        desk.ok(&format!("bench --variant los-alamos --depth 6 --weights {weights}"))
            .split(' ')
            .next()
            .map(String::from)
    };
    assert_ne!(bench("n.safetensors"), bench("general"));
}

#[test]
fn training_again_and_again_keeps_the_worth_of_a_knight() {
    let desk = Desk::new();
    let knight_ahead = |weights: &str| -> f64 {
        let fen = "r1qknr/pppppp/6/6/PPPPPP/RNQKNR";
        let line =
            desk.ok(&format!("analyse --variant los-alamos --fen {fen} --nodes 2000 --weights {weights}"));
        line.split_whitespace().find_map(|word| word.strip_prefix('+')?.parse().ok()).unwrap()
    };
    let mut weights = "general".to_owned();
    for round in 1..=5 {
        desk.ok(&format!(
            "selfplay --variant los-alamos --weights {weights} --games 500 --nodes 30 --seed {round} --adjudicate \
             --format none --out {round}"
        ));
        desk.ok(&format!("train {round} --weights {weights} --out {round}.safetensors"));
        weights = format!("{round}.safetensors");
    }
    let growth = knight_ahead(&weights) / knight_ahead("general");
    assert!((0.6..1.4).contains(&growth), "{growth}");
}

#[test]
fn a_game_of_captures_alone_has_positions_to_learn_from() {
    let desk = Desk::new();
    desk.ok("selfplay --variant clobber --weights untuned --games 300 --nodes 20 --format none --out games");
    assert!(desk.ok("train games --epochs 1 --out n.safetensors").contains("positions of 300 games"));
}

#[test]
fn variants_learn_together_into_a_network_each_or_a_general_one() {
    let desk = Desk::new();
    for variant in ["gardner", "los-alamos"] {
        desk.ok(&format!(
            "selfplay --variant {variant} --weights untuned --games 300 --nodes 40 --out {variant}"
        ));
    }
    let train = "train gardner los-alamos --epochs 1";
    let gains = |name: &str| {
        let curve = desk.rows(&format!("{name}.train.loss.csv"));
        number(&curve[1], "validation_loss") < number(&curve[0], "validation_loss")
    };
    desk.fails(1, &format!("{train} --out n.safetensors"), "mixed variants");
    desk.ok(&format!(
        "{train} --learning-rate 0.01 --inputs pieces --weights material --out {{variant}}.safetensors"
    ));
    assert!(gains("gardner") && gains("los-alamos"));
    let analyse = |variant: &str, name: &str| {
        format!("analyse --variant {variant} --nodes 50 --weights {name}.safetensors")
    };
    desk.fails(0, &analyse("gardner", "gardner"), "pieces alone");
    desk.fails(1, &analyse("gardner", "los-alamos"), "do not fit");

    desk.ok(&format!("{train} --general --weights untuned --out all.safetensors"));
    assert!(gains("all"));
    desk.fails(0, &analyse("shako", "all"), "games of 2 variants");
    desk.fails(
        1,
        &format!("{train} --general --weights gardner.safetensors --out more.safetensors"),
        "no general network",
    );
    desk.fails(2, &format!("{train} --general --weights linear --out more.safetensors"), "not from linear");

    desk.ok("selfplay --variant antichess --games 200 --nodes 20 --learning 0 --format none --out antichess");
    desk.ok("train antichess gardner --general --new-rules --weights all.safetensors --out more.safetensors");
    let best = |variant, name| {
        desk.ok(&format!("analyse --variant {variant} --nodes 2000 --weights {name}.safetensors"))
            .lines()
            .next()
            .map(String::from)
    };
    assert_eq!(best("los-alamos", "more"), best("los-alamos", "all"));
    assert_ne!(best("antichess", "more"), best("antichess", "all"));
}
