//! Finding puzzles in the games of runs.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use symchess_api::words::counted;
use symchess_core::{Game, GameResult, Position, Status, Variant, pgn};
use symchess_search::{Engine, Eval, Limits, Line, Score, Weights};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::learning::best_weights;
use crate::context::Context;
use crate::error::{Result, ensure};
use crate::files::guard::Inputs;
use crate::files::output::Output;
use crate::files::paths::has_ending;
use crate::settings::DEFAULT_SEED;
use crate::settings::flags::{ONLY_HELP, WEIGHTS_HELP};
use crate::settings::limits::within;
use crate::store::record::Record;
use crate::store::sources::{Sources, refuse_mixture, variants_in};
use crate::store::{Run, networks};

/// The solution leads by at least this many centipawns, and every other move by at most that many.
const WINNING: i32 = 300;
const NOT_WINNING: i32 = 100;
const MAX_SOLVER_MOVES: usize = 5;
/// A side that is winning anyway still has a puzzle, if just one move ends the game in this many.
const FINISHES: RangeInclusive<i32> = 2..=3;
/// The first search has this small a share of the nodes that confirm a puzzle.
const FIRST_LOOK: u64 = 16;
/// The nodes that score each position of a game that has no scores.
const GLANCE: u64 = 1000;
const MAX_GLANCED_GAMES: usize = 300;
/// The positions that are tried for each puzzle that is wanted.
const TRIES: usize = 100;
/// Positions are tried in batches of a fixed size, so that the threads change nothing.
const BATCH: usize = 8;
const HASH_BYTES: usize = 4 << 20;

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    /// Run folders
    #[arg(required = true, value_name = "DIR")]
    pub folders: Vec<PathBuf>,
    /// The file to write, ending in .epd or .pgn
    #[arg(long, value_name = "FILE")]
    pub out: PathBuf,
    /// The most puzzles to write
    #[arg(long, default_value_t = 20, value_name = "N")]
    pub count: usize,
    /// The nodes of the search that confirms each move of a solution
    #[arg(long, default_value_t = 400_000, value_name = "N")]
    pub nodes: u64,
    #[arg(long, help = ONLY_HELP, value_name = "NAME")]
    pub only: Option<String>,
    #[arg(long, help = WEIGHTS_HELP, default_value = "default", value_name = "FILE")]
    pub weights: String,
    /// The same seed gives the same puzzles
    #[arg(long, default_value_t = DEFAULT_SEED, value_name = "S")]
    pub seed: u64,
}

/// A position in which exactly one move does what its task says, and so on for each move of the solver.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Puzzle {
    /// From the position. The solver has the first move and the last.
    pub solution: Game,
    /// For the solver.
    pub score: Score,
}

impl Puzzle {
    /// Such as `White wins in 2 moves`.
    pub fn task(&self) -> String {
        let (solver, moves) = (self.solution.start().turn(), self.solution.moves().len().div_ceil(2));
        match self.solution.result() {
            GameResult::Win(_) => {
                format!("{solver} wins in {}", counted(moves, "move"))
            }
            _ if self.score.mate_in().is_some() => format!("{solver} begins a forced win"),
            _ => format!("{solver} gains a winning advantage"),
        }
    }

    /// `number` counts from 1.
    pub fn pgn(&self, number: usize) -> String {
        let tags = [("Event", self.task()), ("Round", number.to_string())];
        pgn::write(
            &self.solution,
            self.solution.result(),
            &tags.each_ref().map(|(name, value)| (*name, value.as_str())),
        )
    }

    pub fn epd(&self, number: usize) -> String {
        let (fen, mut moves) = (self.solution.start().fen(), Vec::new());
        self.solution.replay(|position, mv| moves.push(position.san(mv)));
        let (rest, move_number) = fen.rsplit_once(' ').unwrap_or_default();
        let (fields, clock) = rest.rsplit_once(' ').unwrap_or_default();
        let score = self
            .score
            .mate_in()
            .map_or(format!("ce {}", self.score.centipawns()), |moves| format!("dm {moves}"));
        format!(
            "{fields} hmvc {clock}; fmvn {move_number}; bm {}; pv {}; {score}; id \"{number}\"; c0 \"{}\";\n",
            moves[0],
            moves.join(" "),
            self.task()
        )
    }
}

/// Writes the puzzles, and fails if the games have none.
pub fn run(settings: &Settings, context: &Context) -> Result<Vec<Puzzle>> {
    let Settings { folders, out, count, nodes, seed, .. } = settings;
    let is_pgn = has_ending(out, "pgn");
    ensure!(is_pgn || has_ending(out, "epd"), Settings, "{} must end in .pgn or .epd", out.display());
    within("count", *count, 1..=10_000)?;
    within("nodes", *nodes, 1000..=1_000_000_000)?;
    let variants = variants_in(folders, settings.only.as_deref())?;
    refuse_mixture(&variants)?;
    let (variant, mut inputs) = (&variants[0], Inputs::default());
    inputs.add_runs(folders);
    let weights = match settings.weights.as_str() {
        "default" => network_of(folders, variant, context)?,
        other => inputs.weights(variant, other)?,
    };
    let output = Output::open(out, &inputs)?;
    let miner = Miner { weights: &weights, count: *count, nodes: *nodes, seed: *seed };
    let puzzles = context.install(|| miner.mine(&Sources::open(folders, variant)?, context))?;
    ensure!(
        !puzzles.is_empty(),
        TooLittleData,
        "these games of {} have no position in which just one move wins; play more",
        variant.name()
    );
    output.write(text(&puzzles, if is_pgn { Puzzle::pgn } else { Puzzle::epd }))?;
    Ok(puzzles)
}

pub(super) fn text(puzzles: &[Puzzle], write: fn(&Puzzle, usize) -> String) -> String {
    puzzles.iter().zip(1..).map(|(puzzle, number)| write(puzzle, number)).collect()
}

/// The network that a run has learnt for `variant`, or else the best at hand.
pub(super) fn network_of(folders: &[PathBuf], variant: &Variant, context: &Context) -> Result<Weights> {
    let learnt = |folder: &Path| -> Result<Option<Weights>> {
        let run = Run::open(folder)?;
        let arm = run.arms.iter().position(|arm| arm.variant.same_rules(variant));
        let Some(arm) = arm.filter(|_| run.manifest.learning > Some(0)) else { return Ok(None) };
        Ok(networks::kept(folder, (arm / run.manifest.nodes.len(), variant), 1)?
            .and_then(|mut kept| kept.pop()))
    };
    for folder in folders.iter().filter(|_| !Weights::has_shipped_networks(variant)) {
        if let Some(weights) = learnt(folder)? {
            return Ok(weights);
        }
    }
    Ok(best_weights(variant, context))
}

pub(super) struct Miner<'a> {
    pub weights: &'a Weights,
    pub count: usize,
    pub nodes: u64,
    pub seed: u64,
}

impl Miner<'_> {
    fn engine(&self) -> Result<Engine> {
        Ok(Engine::try_new(self.weights, HASH_BYTES, 1)?)
    }

    /// White's score before each move, where a search gave one.
    fn scores(&self, record: &Record) -> Result<Vec<Option<i32>>> {
        if !record.infos.is_empty() {
            return Ok(record
                .infos
                .iter()
                .map(|info| (info.depth > 0).then_some(info.score.into()))
                .collect());
        }
        let (mut engine, mut scores) = (self.engine()?, Vec::new());
        record.game.replay(|position, _| {
            let report = engine.search(&Game::new(position.clone()), &Limits::nodes(GLANCE));
            scores.push(report.lines.first().map(|line| position.turn().sign() * line.score.centipawns()));
        });
        Ok(scores)
    }

    /// The positions in which a side has just been given a win, or first sees a finish.
    fn chances(&self, record: &Record) -> Result<Vec<Position>> {
        let (scores, mut found, mut ply) = (self.scores(record)?, Vec::new(), 0_usize);
        record.game.replay(|position, _| {
            let own = |ply: usize| Some(position.turn().sign() * (*scores.get(ply)?)?);
            // The players may have seen the point only a move or two later.
            let soon = (ply..ply + 3).filter_map(own).max();
            let before = ply.checked_sub(1).and_then(own);
            let is_sudden = |(before, soon)| {
                before < WINNING && soon >= WINNING && soon - before >= WINNING - NOT_WINNING
            };
            let is_finish = |ply: Option<usize>| {
                let moves = ply.and_then(own).and_then(|score| Eval::new(score).mate);
                moves.is_some_and(|moves| FINISHES.contains(&moves))
            };
            if before.zip(soon).is_some_and(is_sudden)
                || (is_finish(Some(ply)) && !is_finish(ply.checked_sub(2)))
            {
                found.push(position.clone());
            }
            ply += 1;
        });
        Ok(found)
    }

    /// At most `count`, from different games, the shortest first.
    pub fn mine(&self, sources: &Sources, context: &Context) -> Result<Vec<Puzzle>> {
        let (most, mut tries, mut unscored) = (TRIES * self.count, Vec::new(), Vec::new());
        let place = |position: &Position| xxh3_64_with_seed(position.fen().as_bytes(), self.seed);
        let mut add = |game: u64, chances: Vec<Position>| {
            tries.extend(chances.into_iter().map(|position| (place(&position), game, position)));
            if tries.len() > 2 * most {
                tries.sort_by_key(|&(place, game, _)| (place, game));
                tries.truncate(most);
            }
        };
        let study = |game, record: &Record| (game, (!record.infos.is_empty()).then(|| self.chances(record)));
        sources.study_games(context, study, |_, record, (game, chances)| {
            match chances {
                Some(chances) => add(game, chances?),
                None if unscored.len() < MAX_GLANCED_GAMES.max(most) => unscored.push((game, record)),
                None => {}
            }
            Ok(())
        })?;
        let glance = |(game, record): &(u64, Record)| {
            context.check().and_then(|()| Ok((*game, self.chances(record)?)))
        };
        for (game, chances) in unscored.par_iter().map(glance).collect::<Result<Vec<_>>>()? {
            add(game, chances);
        }
        tries.sort_by_key(|&(place, game, _)| (place, game));
        tries.truncate(most);

        let (mut puzzles, mut games, mut looks) = (Vec::new(), HashSet::new(), HashSet::new());
        let mut finishes = 0;
        let progress = context.progress("finding puzzles", 0, self.count as u64);
        for batch in tries.chunks(BATCH) {
            context.check()?;
            if puzzles.len() == self.count {
                break;
            }
            let fresh = batch.par_iter().filter(|(_, game, _)| !games.contains(game));
            let solved: Result<Vec<_>> = fresh
                .map(|(_, game, position)| Ok((*game, self.solve(position, 2 * finishes < self.count)?)))
                .collect();
            for (game, (puzzle, is_finish)) in
                solved?.into_iter().filter_map(|(game, puzzle)| Some((game, puzzle?)))
            {
                // Nearly every won game has a finish, and they would crowd out the rest.
                let has_room = puzzles.len() < self.count && (!is_finish || 2 * finishes < self.count);
                if has_room && !games.contains(&game) && looks.insert(look(puzzle.solution.start())) {
                    finishes += usize::from(is_finish);
                    games.insert(game);
                    puzzles.push(puzzle);
                    progress.step("");
                }
            }
        }
        puzzles.sort_by_key(|puzzle| puzzle.solution.moves().len());
        Ok(puzzles)
    }

    /// The best move, if a first look and a deeper search agree on it and `is_alone` holds for its score and the next.
    fn only_move(
        &self,
        engine: &mut Engine,
        game: &Game,
        is_alone: impl Fn(Score, Score) -> bool,
    ) -> Option<(Line, Score)> {
        let mut search = |nodes| {
            let mut limits = Limits::nodes(nodes);
            limits.lines = 2;
            engine.new_game();
            let mut lines = engine.search(game, &limits).lines.into_iter();
            let (best, next) = (lines.next()?, lines.next().map_or(Score::from_mate(-1), |line| line.score));
            is_alone(best.score, next).then_some((best, next))
        };
        let (first, _) = search(self.nodes / FIRST_LOOK)?;
        search(self.nodes).filter(|(deeper, _)| deeper.moves[0] == first.moves[0])
    }

    /// With whether it is only a finish.
    fn solve(&self, position: &Position, may_be_finish: bool) -> Result<Option<(Puzzle, bool)>> {
        let wins_alone =
            |best: Score, next: Score| best.centipawns() >= WINNING && next.centipawns() <= NOT_WINNING;
        let begins = |best: Score, next: Score| {
            let finishes = may_be_finish && best.mate_in().is_some_and(|moves| FINISHES.contains(&moves));
            wins_alone(best, next) || (finishes && next.mate_in().is_none())
        };
        let (mut engine, mut game) = (self.engine()?, Game::new(position.clone()));
        let first = (position.legal_move_count() > 1).then(|| self.only_move(&mut engine, &game, begins));
        let Some((mut line, next)) = first.flatten() else { return Ok(None) };
        let (score, is_finish) = (line.score, !wins_alone(line.score, next));
        let goes_on = |best: Score, next: Score| {
            wins_alone(best, next)
                || (best.mate_in().is_some_and(|moves| (1..*FINISHES.end()).contains(&moves)) && next < best)
        };
        loop {
            game.play(line.moves[0])?;
            let has_room = game.status() == Status::Ongoing && game.moves().len() + 2 < 2 * MAX_SOLVER_MOVES;
            let Some(&reply) = line.moves.get(1).filter(|_| has_room) else { break };
            let mut answered = game.clone();
            answered.play(reply)?;
            let found = (answered.status() == Status::Ongoing)
                .then(|| self.only_move(&mut engine, &answered, goes_on));
            let Some((further, _)) = found.flatten() else { break };
            (game, line) = (answered, further);
        }
        // One move that wins nothing yet shows no idea, and nor does taking a piece that was left hanging.
        let is_whole = game.status() != Status::Ongoing || (game.moves().len() > 1 && !is_finish);
        Ok(is_whole.then_some((Puzzle { solution: game, score }, is_finish)))
    }
}

/// What a position shares with its mirror image.
fn look(position: &Position) -> (u32, Vec<Vec<char>>) {
    let sorted = |rank: &str| {
        let mut signs = Vec::from_iter(rank.chars());
        signs.sort_unstable();
        signs
    };
    (
        position.move_number(),
        position.fen().split(' ').next().unwrap_or_default().split('/').map(sorted).collect(),
    )
}
