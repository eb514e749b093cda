//! Learning a variant before its games, and the cache of what was learnt.

use std::fs;

use crate::Desk;

const SMALL: &str = "--games 6 --nodes 30 --learning 4800";
const LEARNING: &str = "Learning ";

fn entries(desk: &Desk) -> Vec<std::path::PathBuf> {
    let entries = fs::read_dir(desk.cache().join("networks")).into_iter().flatten();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect()
}

#[test]
fn games_are_the_same_whatever_the_cache_held() {
    let desk = Desk::new();
    desk.write("mine.toml", "parent = 'gardner'");
    let play =
        |out: &str, more: &str| desk.ok(&format!("balance --variant gardner {SMALL} {more} --out {out}"));
    let said = play("first", "--threads 1");
    assert!(
        said.contains("Learning gardner from 4800 plies") && said.contains("learnt from 4800 plies"),
        "{said}"
    );
    assert_eq!(desk.column("first/summary.csv", "replicates"), ["3"]);
    assert!(!play("cached", "").contains(LEARNING));
    // It goes by the rules, and not by the name.
    assert!(!desk.ok(&format!("selfplay --variant mine.toml {SMALL} --out renamed")).contains(LEARNING));

    // A network that is changed on disk is learnt again.
    let network = entries(&desk)[0].join("2.safetensors");
    fs::write(&network, [fs::read(&network).unwrap(), vec![0]].concat()).unwrap();
    assert!(desk.ok("cache").contains("damaged"));
    assert!(play("mended", "").contains(LEARNING));
    for other in ["cached", "mended"] {
        desk.assert_same(["first", other], &["games.csv", "run.json", "networks/1/03.safetensors"]);
    }

    // The run has its own networks, and keeps its budget as it grows.
    play("one", "--replicates 1");
    assert!(desk.ok("cache").contains("gardner"));
    fs::write(desk.cache().join("networks/notes.txt"), "mine").unwrap();
    assert!(!desk.ok("cache clear").contains("gardner"));
    assert!(entries(&desk).is_empty() && desk.cache().join("networks/notes.txt").exists());
    let extended = "balance --variant gardner --games 8 --nodes 30 --replicates 1";
    assert!(!desk.ok(&format!("{extended} --out one")).contains(LEARNING));
    desk.ok(&format!("{extended} --weights one/networks/1 --out given"));
    desk.assert_same(["one", "given"], &["games.csv"]);
    assert!(!desk.ok("balance --variant gardner --games 8 --nodes 30 --out first").contains(LEARNING));
    desk.ok("balance --variant gardner --games 8 --nodes 30 --learning 4800 --out whole");
    desk.assert_same(["first", "whole"], &["games.csv"]);
    desk.fails(
        1,
        "balance --variant gardner --games 8 --nodes 30 --learning 5000 --out first",
        "learning was 4800",
    );
    desk.fails(2, "train first --out first/networks/1/01.safetensors", "would destroy");

    let kept = desk.path("first/networks/1/02.safetensors");
    let mut bytes = fs::read(&kept).unwrap();
    let lowest_of_the_last = bytes.len() - 2;
    bytes[lowest_of_the_last] ^= 1;
    fs::write(&kept, bytes).unwrap();
    let longer = "balance --variant gardner --games 10 --nodes 30 --out first";
    desk.fails(1, longer, "02.safetensors is not the network that played");
    fs::remove_file(kept).unwrap();
    desk.ok(longer);
}

#[test]
fn shards_share_one_learning_which_survives_a_kill() {
    let desk = Desk::new();
    let line = |more: &str| format!("balance --variant gardner {SMALL} {more}");
    let mut killed = desk.spawn(&line("--out killed"));
    while !entries(&desk).iter().any(|entry| entry.join("work/1-2/games.csv").exists()) {
        assert!(killed.try_wait().unwrap().is_none());
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert!(desk.ok("cache list").contains("(unfinished"));

    let shards = [1, 2].map(|shard| desk.spawn(&line(&format!("--shard {shard}/2 --out {shard}"))));
    let said =
        shards.map(|shard| String::from_utf8(shard.wait_with_output().unwrap().stderr).unwrap()).concat();
    assert_eq!(said.matches(LEARNING).count(), 1, "{said}");
    desk.ok("merge 1 2 --out merged");

    // A cache that cannot be written costs only time.
    desk.write("file", "");
    let alone = desk.command(&line("--out alone")).env("SYMCHESS_CACHE", desk.path("file")).output().unwrap();
    assert!(String::from_utf8(alone.stderr).unwrap().contains("is not cached"));
    let refused = desk.command("learn --variant gardner").env("SYMCHESS_CACHE", desk.path("file")).output();
    assert_eq!(refused.unwrap().status.code(), Some(1));
    desk.assert_same(["merged", "alone"], &["games.csv", "networks/1/01.safetensors"]);
}

#[test]
fn players_use_the_best_that_was_learnt_and_say_so() {
    let desk = Desk::new();
    let said = || {
        [
            desk.ok("analyse --variant gardner --nodes 100"),
            desk.typed("play --variant gardner", "quit\n"),
            desk.typed("uci", "setoption name UCI_Variant value gardner\nisready\n"),
            desk.typed("xboard", "xboard\nprotover 2\nnew\nvariant gardner\nsd 1\ngo\nping 1\n"),
        ]
    };
    assert!(said().iter().all(|said| said.contains("gardner by a network: general")), "{:?}", said());
    for plies in [3000, 2000] {
        desk.fails(0, &format!("learn --variant gardner --learning {plies}"), "learnt from 3000 plies");
    }
    assert!(said().iter().all(|said| said.contains("learnt from 3000 plies")), "{:?}", said());
    desk.fails(0, "analyse --variant gardner --nodes 100 --weights general", "by a network: general");
    desk.fails(0, "learn --variant chess", "has a shipped network");
}

#[test]
fn every_variant_of_a_comparison_gets_the_same_care() {
    let desk = Desk::new();
    let recipes = |out: &str, flags: &str| {
        let said = desk.ok(&format!("balance --games 4 --nodes 20 --max-plies 20 {flags} --out {out}"));
        assert!(!said.contains("equal care"), "{said}");
        let lines = said.lines().filter_map(|line| line.strip_prefix("Weights of "));
        let kinds = lines.map(|line| line.split([' ', ',']).nth(1).unwrap().to_owned());
        (Vec::from_iter(kinds).join(" "), desk.column(&format!("{out}/summary.csv"), "replicates").join(" "))
    };
    assert_eq!(
        recipes("shipped", "--variant russian --variant fischerandom"),
        ("trained trained".into(), "3 3".into())
    );
    assert_eq!(
        recipes("trial", "--variant chess --variant torpedo"),
        ("general general".into(), "1 1".into())
    );
    let learnt = recipes("learnt", "--variant chess --variant gardner --learning 1000 --replicates 2");
    assert_eq!(learnt, ("learnt learnt".into(), "2 2".into()));
    desk.fails(
        0,
        "balance --games 2 --nodes 20 --weights network --weights linear --out mixed",
        "fake a difference",
    );
    desk.fails(2, "balance --weights linear --learning 2000", "for the default weights");
    desk.fails(2, "balance --learning 5", "must be 0, or from 1000");
}

#[test]
fn a_sweep_learns_once_for_all_its_candidates() {
    let desk = Desk::new();
    let sweep = "sweep --variant los-alamos+end.checkmate=loss --vary pieces.N=N/NW/NF --max-plies 60 --games 80 --nodes 20 --finalists 1 --learning 4000 --theory-nodes 0";
    let said = desk.ok(&format!("{sweep} --out race"));
    assert_eq!(said.matches(LEARNING).count(), 1, "{said}");
    assert!(desk.read("race/final/run.json").contains("learnt from 4000 plies"));
    // Only a candidate that took part in the learning is analysed with it.
    let analyse = |knight: &str| {
        format!("analyse --variant los-alamos+end.checkmate=loss+pieces.N={knight} --nodes 50")
    };
    let has_learnt =
        ["N", "NW", "NF", "ND"].map(|knight| desk.ok(&analyse(knight)).contains("learnt from 4000"));
    assert!(has_learnt[0] && has_learnt[1] != has_learnt[2] && !has_learnt[3], "{has_learnt:?}");
    desk.ok("cache clear");
    assert!(!desk.ok(&format!("{sweep} --out race")).contains(LEARNING));
}

#[test]
fn a_variant_whose_games_teach_nothing_is_still_played() {
    let desk = Desk::new();
    // No game lasts through the random plies that a learning's games open with.
    desk.write(
        "short.toml",
        "parent = 'gardner'\nstart = 'k4/5/5/5/4K'\ngoal.squares = 'c3'\nend.move_rule = 2",
    );
    desk.fails(
        0,
        &format!("balance --variant short.toml {SMALL} --opening-plies 1 --out run"),
        "The report is",
    );
}
