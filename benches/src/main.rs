//! The speed table: symchess and its peers, side by side in one run. `speed.sh` builds and runs it.

mod fairy;
mod workloads;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fairy::Fairy;
use workloads::{CHESS, KIWIPETE, Work};

#[derive(Parser)]
struct Args {
    /// The release binary
    #[arg(long, default_value = "target/release/symchess")]
    symchess: PathBuf,
    /// This program, built for this processor
    #[arg(long, default_value = "target/native/release/symchess-benches")]
    native: PathBuf,
    /// The perft of cozy-chess, built for this processor with pext and link-time optimisation
    #[arg(long, default_value = "target/cozy/release/cozy-perft")]
    cozy: PathBuf,
    /// A current Fairy-Stockfish, built with large boards and all variants
    #[arg(long, default_value = "fairy-stockfish")]
    fairy: PathBuf,
    /// The sides take this many turns each, and the round with the middle ratio counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    rounds: u32,
    /// Run only the rows whose label holds this text
    #[arg(long, default_value = "")]
    only: String,
    /// Print the count and seconds of one workload, for a parent process
    #[arg(long, hide = true)]
    probe: Option<String>,
}

/// Enough for Fairy to take a tenth of a second.
const LEAST_PATHS: u64 = 500_000;

type Contender<'a> = &'a dyn Fn() -> Result<Work>;

fn probe(name: &str) -> Result<Work> {
    match name {
        "perft" => workloads::perft("modern", None, 6),
        _ => workloads::search("modern"),
    }
}

fn probe_in(program: &Path, args: [&str; 2], environment: &[(&str, &str)]) -> Result<Work> {
    let output = Command::new(program).args(args).envs(environment.iter().copied()).output();
    let text =
        String::from_utf8(output.with_context(|| format!("cannot run {}", program.display()))?.stdout)?;
    let (count, seconds) = text.trim().split_once(' ').context("the probe printed nothing")?;
    Ok(Work { count: count.parse()?, seconds: seconds.parse()? })
}

fn brief(rate: f64) -> String {
    match rate {
        1e8.. => format!("{:.0} M", rate / 1e6),
        1e5.. => format!("{:.2} M", rate / 1e6),
        _ => format!("{rate:.1}"),
    }
}

impl Args {
    /// `same_count` says that both sides must count the same, as in a perft of one position.
    fn row(&self, label: &str, same_count: bool, ours: Contender, peer: Contender) -> Result<()> {
        if !label.contains(&self.only) {
            return Ok(());
        }
        let mut rounds = Vec::new();
        for _ in 0..self.rounds {
            let done = [ours()?, peer()?];
            ensure!(
                !same_count || done[0].count == done[1].count,
                "{label}: {} against {}",
                done[0].count,
                done[1].count
            );
            let [ours, peer] = done.map(|work| work.count as f64 / work.seconds);
            rounds.push((ours / peer, ours, peer));
        }
        // A shared machine's speed drifts, so only turns that were taken together are compared.
        rounds.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ((ratio, ours, peer), least, most) =
            (rounds[rounds.len() / 2], rounds[0].0, rounds[rounds.len() - 1].0);
        println!("| {label} | {} | {} | {ratio:.2} | {least:.2} to {most:.2} |", brief(ours), brief(peer));
        Ok(())
    }

    /// A row for each variant that Fairy has too, but those with rows of their own.
    fn variant_rows(&self) -> Result<()> {
        let has_rows = ["chess", "modern", "capablanca", "grand"];
        for name in Fairy::shared_variants(&self.fairy)?.into_iter().filter(|name| !has_rows.contains(name)) {
            let label = format!("perft of the variant `{name}` against Fairy");
            if label.contains(&self.only) {
                let depth = workloads::depth_with_paths(name, LEAST_PATHS)?;
                let theirs = || Fairy::start(&self.fairy, name)?.perft(depth);
                self.row(&label, true, &|| workloads::repeated_perft(name, depth), &theirs)?;
            }
        }
        Ok(())
    }

    fn balance(&self, threads: &str) -> Result<Work> {
        let folder = std::env::temp_dir().join(format!("symchess-speed-{}", std::process::id()));
        let mut command = Command::new(&self.symchess);
        command
            .args(["balance", "--games", "40", "--nodes", "1000", "--threads", threads, "--out"])
            .arg(&folder);
        let started = Instant::now();
        ensure!(command.stdout(Stdio::null()).status()?.success(), "balance failed");
        let seconds = started.elapsed().as_secs_f64();
        std::fs::remove_dir_all(&folder)?;
        Ok(Work { count: 80, seconds })
    }

    /// What `symchess bench` says of its own searches.
    fn bench(&self, threads: &str) -> Result<Work> {
        let output = Command::new(&self.symchess)
            .args(["bench", "--variant", "modern", "--depth", "15", "--threads", threads])
            .output()?;
        let numbers: Vec<u64> =
            String::from_utf8(output.stdout)?.split(' ').filter_map(|word| word.parse().ok()).collect();
        ensure!(numbers.len() == 2, "bench failed");
        Ok(Work { count: numbers[0], seconds: numbers[0] as f64 / numbers[1] as f64 })
    }
}

fn main() -> Result<()> {
    let args = Args::parse();
    if let Some(name) = &args.probe {
        let Work { count, seconds } = probe(name)?;
        println!("{count} {seconds}");
        return Ok(());
    }
    let (fairy, perft) = (|variant| Fairy::start(&args.fairy, variant), workloads::perft);
    println!(
        "| measure | a second | peer, a second | ratio | over the rounds |\n| --- | ---: | ---: | ---: | ---: |"
    );
    // Fairy's depth 6 takes minutes, and its rate is the same at depth 5.
    args.row("perft `modern` against Fairy", false, &|| perft("modern", None, 6), &|| {
        fairy("modern")?.perft(5)
    })?;
    args.row("perft `capablanca` against Fairy", true, &|| perft("capablanca", None, 5), &|| {
        fairy("capablanca")?.perft(5)
    })?;
    args.row("perft `grand` against Fairy", true, &|| perft("grand", None, 4), &|| fairy("grand")?.perft(4))?;
    args.variant_rows()?;
    args.row("perft `russian` against our `modern`", false, &|| perft("russian", None, 6), &|| {
        perft("modern", None, 6)
    })?;
    args.row(
        "perft of a file that restates `modern`, against the built-in",
        true,
        &workloads::restated_perft,
        &|| perft("modern", None, 6),
    )?;
    for (name, fen, depth) in [("start", CHESS, 6), ("kiwipete", KIWIPETE, 5)] {
        let ours = || perft("chess", Some(fen), depth);
        args.row(&format!("perft `chess`, {name}, against shakmaty"), true, &ours, &|| {
            workloads::shakmaty_perft(fen, depth)
        })?;
        let cozy = || probe_in(&args.cozy, [fen, &depth.to_string()], &[]);
        args.row(&format!("perft `chess`, {name}, against native cozy-chess"), true, &ours, &cozy)?;
    }
    args.row("search nodes, `modern`, against Fairy", false, &|| workloads::search("modern"), &|| {
        fairy("modern")?.search()
    })?;
    args.row("self-play moves, `modern`, against Fairy", false, &|| workloads::self_play("modern"), &|| {
        fairy("modern")?.self_play()
    })?;
    let this = std::env::current_exe()?;
    for name in ["perft", "search"] {
        // Both sides get a fresh process, so that neither inherits this one's heap.
        let plain = || probe_in(&this, ["--probe", name], &[]);
        let native = || probe_in(&args.native, ["--probe", name], &[]);
        let baseline = || probe_in(&this, ["--probe", name], &[("SYMCHESS_BASELINE_CPU", "1")]);
        args.row(&format!("{name}, `modern`, against a native build"), true, &plain, &native)?;
        args.row(
            &format!("{name}, `modern`, against baseline x86-64 instructions"),
            true,
            &plain,
            &baseline,
        )?;
    }
    args.row("search nodes, two threads against one", false, &|| args.bench("2"), &|| args.bench("1"))?;
    args.row("`balance` games, two threads against one", true, &|| args.balance("2"), &|| args.balance("1"))
}
