//! What an earlier release saved still opens, whole.

use std::fs;
use std::path::Path;

use crate::{Desk, number};

fn copy(from: &Path, to: &Path) {
    if from.is_file() {
        fs::copy(from, to).unwrap();
        return;
    }
    fs::create_dir_all(to).unwrap();
    fs::read_dir(from).unwrap().flatten().for_each(|entry| copy(&entry.path(), &to.join(entry.file_name())));
}

fn lay_out(desk: &Desk, sample: &str, folder: &str) {
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/samples").join(sample), &desk.path(folder));
}

#[test]
fn run_folders_of_format_1_report_and_merge() {
    let desk = Desk::new();
    for (sample, games) in [("balance", 4.0), ("selfplay", 2.0), ("match", 2.0), ("import", 1.0)] {
        lay_out(&desk, &format!("{sample}-format-1"), sample);
        desk.ok(&format!("report {sample}"));
        desk.ok(&format!("merge {sample} --out {sample}-merged"));
        desk.assert_same([sample, &format!("{sample}-merged")], &["run.json", "games.csv"]);
        let arms = desk.rows(&format!("{sample}/summary.csv"));
        assert_eq!(arms.iter().map(|arm| number(arm, "games")).sum::<f64>(), games);
    }
    desk.write("match/run.json", desk.read("match/run.json").replacen("\"format\": 1", "\"format\": 99", 1));
    desk.fails(1, "report match", "has format 99");
}

#[test]
fn a_finished_run_of_another_engine_takes_its_command_but_no_more_games() {
    for (sample, folder, command) in [
        ("balance-format-1", "run", "balance --nodes 50 --max-plies 20 --out run"),
        ("selfplay-format-1", "run", "selfplay --variant los-alamos --nodes 100 --adjudicate --out run"),
    ] {
        let desk = Desk::new();
        lay_out(&desk, sample, folder);
        // Another release leaves out or spells otherwise what it does not know, and means the same.
        let (manifest, games) = (format!("{folder}/run.json"), format!("{folder}/games.csv"));
        let respelt = desk
            .read(&manifest)
            .replace("sideways = false\\n", "")
            .replace("moves = \\\"Q", "moves = \\\"RB");
        assert!(respelt.contains("RB\\\"") && !respelt.contains("sideways"));
        desk.write(&manifest, &respelt);
        let played = desk.read(&games);
        desk.ok(&format!("{command} --games 2"));
        desk.fails(1, &format!("{command} --games 3"), "another version of the engine");
        assert_eq!([desk.read(&manifest), desk.read(&games)], [respelt, played.clone()]);
        desk.write(&games, played.split_inclusive('\n').take(2).collect::<String>());
        desk.fails(1, &format!("{command} --games 2"), "another version of the engine");
    }
}

#[test]
fn a_run_under_the_default_name_is_found_again() {
    let desk = Desk::new();
    lay_out(&desk, "balance-format-1", "runs/balance-0a1b2c3d");
    desk.fails(
        0,
        "balance --nodes 50 --max-plies 20 --games 2",
        "runs/balance-0a1b2c3d already holds 4 games",
    );
}

#[test]
fn a_tuning_folder_of_format_1_gives_its_weights_again() {
    let desk = Desk::new();
    lay_out(&desk, "tune-format-1", "");
    let log = desk.read("w.work/generations.csv");
    let command = "tune --variant small.toml --generations 1 --games 70 --test-games 2 --nodes 20 --epochs 2";
    desk.fails(1, "values --variant small.toml --out w.csv", "belongs to an earlier `tune`");
    desk.ok(&format!("{command} --out w.toml"));
    assert_eq!(desk.read("w.work/generations.csv"), log);
}
