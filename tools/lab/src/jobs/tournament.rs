//! Matches among several players, and the ratings that they give.

use std::path::{Path, PathBuf};

use symchess_core::text::{quote, suggest};
use xxhash_rust::xxh3::xxh3_64;

use super::conclude;
use crate::context::Context;
use crate::error::{Result, ensure, error};
use crate::files::cells::{cell, write_csv};
use crate::files::guard::Inputs;
use crate::files::handover::Handover;
use crate::files::variant_spec::VariantSpec;
use crate::files::{PAGE, PAIRINGS, RATINGS};
use crate::play::book::Book;
use crate::play::guest::Guest;
use crate::play::referee::{EngineSpec, Entrants, Match, RANDOM_PLIES, number_namesakes};
use crate::play::standings::Standings;
use crate::report::tournament_page;
use crate::settings::flags::{SEED_HELP, TABLES_HELP, VARIANT_HELP, WEIGHTS_HELP};
use crate::settings::limits::{GAMES, NODES, within};
use crate::settings::{BookFlags, DEFAULT_SEED, EndRules, TimeControl, Timeouts};
use crate::stats::interval::Estimate;
use crate::stats::ratings::Ratings;
use crate::stats::rounded;
use crate::store::journal::Journal;
use crate::store::tournament::{self, match_folder};

const MAX_PLAYERS: usize = 100;
const MAX_WARNINGS: usize = 4;

#[derive(Clone, Debug, clap::Args)]
#[non_exhaustive]
pub struct Settings {
    #[arg(long, help = VARIANT_HELP, default_value = "russian", value_name = "V")]
    pub variant: VariantSpec,
    /// Once for each player: an engine's command, or `builtin` with its options, as in `match`
    #[arg(long = "engine", required = true, value_name = "CMD")]
    pub engines: Vec<String>,
    /// The players that [`Guest::command`] stands for among `engines`.
    #[arg(skip)]
    pub guests: Vec<Guest>,
    /// An engine's option, or nodes, name or protocol, for all engines; with its number and a colon in front, for one
    #[arg(long = "option", value_name = "[N:]NAME=VALUE")]
    pub options: Vec<String>,
    /// Games in each match, played in pairs with colours reversed
    #[arg(long, value_name = "N")]
    pub games: u32,
    /// Only the first K players meet everybody [default: all do]
    #[arg(long, value_name = "K")]
    pub gauntlet: Option<usize>,
    /// The name of the player whose rating is 0 [default: the first]
    #[arg(long, value_name = "NAME")]
    pub anchor: Option<String>,
    /// A time control, as in `match`
    #[arg(long)]
    pub tc: Option<TimeControl>,
    /// Nodes a move, in place of --tc
    #[arg(long, value_name = "N")]
    pub nodes: Option<u64>,
    /// The tournament's folder
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    #[arg(long, help = WEIGHTS_HELP, default_value = "default", value_name = "FILE")]
    pub weights: String,
    #[arg(long, help = TABLES_HELP, value_name = "DIR")]
    pub tables: Option<PathBuf>,
    #[arg(long, help = SEED_HELP, default_value_t = DEFAULT_SEED, value_name = "S")]
    pub seed: u64,
    /// Milliseconds by which a move may overstep its clock
    #[arg(long, help_heading = "Timeouts", default_value_t = 0, value_name = "MS")]
    pub time_margin: u32,
    #[command(flatten)]
    pub timeouts: Timeouts,
    #[command(flatten)]
    pub openings: BookFlags,
    #[command(flatten)]
    pub end: EndRules,
}

impl Settings {
    fn time_control(&self) -> Option<TimeControl> {
        self.tc.map(|control| TimeControl { margin_ms: self.time_margin.into(), ..control })
    }

    fn validate(&self) -> Result<()> {
        within("games", self.games, GAMES)?;
        let players = self.engines.len();
        ensure!(
            (2..=MAX_PLAYERS).contains(&players),
            Settings,
            "give --engine from 2 to {MAX_PLAYERS} times"
        );
        within("gauntlet", self.gauntlet.unwrap_or(1), 1..=players)?;
        self.nodes.map_or(Ok(()), |nodes| within("nodes", nodes, NODES))?;
        self.time_control().map_or(Ok(()), |control| control.validate())?;
        self.timeouts.validate().and(self.openings.start().validate()).and(self.end.validate())
    }

    /// A newcomer's matches come last, so that a longer list of players first finds the old ones done.
    fn pairings(&self) -> Vec<[usize; 2]> {
        let earlier = |player: usize| 0..player.min(self.gauntlet.unwrap_or(player));
        (0..self.engines.len()).flat_map(|player| earlier(player).map(move |other| [player, other])).collect()
    }
}

/// One player's standing.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rated {
    pub name: String,
    /// The lead over the anchor.
    pub elo: Estimate,
    /// The likelihood that it is stronger than the next in the list.
    pub superiority: Option<f64>,
    /// Wins, draws and losses.
    pub results: [u32; 3],
    pub unfinished: u32,
}

#[non_exhaustive]
pub struct Tournament {
    /// Best first.
    pub players: Vec<Rated>,
    pub anchor: String,
    pub matches: Vec<Standings>,
    /// What in the games may mislead.
    pub warnings: Vec<String>,
    /// The HTML page.
    pub page: PathBuf,
}

impl Tournament {
    /// What the ratings show, in sentences.
    pub fn finding(&self) -> String {
        let [first, second, ..] = &self.players[..] else { return String::new() };
        let verdict = if first.superiority > Some(0.975) {
            format!(
                "{} is the strongest, and its lead over {} is more than chance explains",
                first.name, second.name
            )
        } else {
            format!("{} leads, but these games cannot tell it from {}", first.name, second.name)
        };
        format!("{verdict}. The ratings are Elo above {}, with 95% intervals.", self.anchor)
    }

    fn write(&self, folder: &Path, variant: &str) -> Result<()> {
        let ratings = self.players.iter().map(|Rated { name, elo, superiority, results, unfinished }| {
            let games = results.iter().sum::<u32>() + unfinished;
            (cell(name), elo.cells(), superiority.and_then(rounded), games, results, unfinished)
        });
        let header = "player elo elo_low elo_high los games wins draws losses unfinished";
        write_csv(&folder.join(RATINGS), header, ratings)?;
        let pairings = self.matches.iter().map(|standings| {
            let (names, outcomes) = (standings.names.each_ref().map(String::as_str), standings.outcomes());
            let place = match_folder(names).to_string_lossy().replace('\\', "/");
            let counts = (standings.results(), standings.unfinished);
            (names.map(cell), counts, rounded(outcomes.score().value), outcomes.elo().cells(), place)
        });
        let header = "engine1 engine2 wins draws losses unfinished score elo elo_low elo_high folder";
        write_csv(&folder.join(PAIRINGS), header, pairings)?;
        let findings = [self.finding()].into_iter().chain(self.warnings.clone()).collect();
        let ratings = self.players.iter().map(|player| (player.name.clone(), player.elo)).collect();
        tournament_page(variant, findings, ratings, &self.matches)?.write(&self.page)
    }
}

fn rate(
    names: &[String],
    anchor: usize,
    pairings: &[[usize; 2]],
    matches: &[Standings],
) -> Result<Vec<Rated>> {
    let played = || pairings.iter().copied().zip(matches);
    let outcomes = Vec::from_iter(played().map(|(players, standings)| (players, standings.outcomes())));
    for (player, name) in names.iter().enumerate() {
        ensure!(
            outcomes.iter().any(|(players, pairs)| players.contains(&player) && pairs.total() > 0.0),
            TooLittleData,
            "{name} has finished no pair of games, so it cannot be rated; give more --max-plies or --games"
        );
    }
    let ratings = Ratings::fit(names.len(), &outcomes)
        .ok_or_else(|| error!(TooLittleData, "the games give no ratings"))?;
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by(|&a, &b| ratings.lead(b, anchor).value.total_cmp(&ratings.lead(a, anchor).value));
    let rated = |(place, &player): (usize, &usize)| {
        let (mut results, mut unfinished) = ([0; 3], 0);
        for (players, standings) in played().filter(|(players, _)| players.contains(&player)) {
            let [wins, draws, losses] = standings.results();
            let own = if players[0] == player { [wins, draws, losses] } else { [losses, draws, wins] };
            results = std::array::from_fn(|kind| results[kind] + own[kind]);
            unfinished += standings.unfinished;
        }
        let superiority = order.get(place + 1).map(|&next| ratings.superiority(player, next));
        Rated {
            name: names[player].clone(),
            elo: ratings.lead(player, anchor),
            superiority,
            results,
            unfinished,
        }
    };
    Ok(order.iter().enumerate().map(rated).collect())
}

/// Plays the tournament, or continues it. Players may be added or left out, and `games` may grow.
pub fn run(settings: &Settings, context: &Context) -> Result<Tournament> {
    settings.validate()?;
    let Settings { nodes, timeouts, end, ref out, ref engines, ref guests, ref options, .. } = *settings;
    let (variant, time_control) =
        (Inputs::default().variant(&settings.variant, context)?, settings.time_control());
    let entrants =
        Entrants { engines, guests, options, weights: &settings.weights, tables: settings.tables.as_deref() };
    let mut specs = entrants.parse(&variant, time_control, nodes)?;
    let (games, handover) = (settings.games.next_multiple_of(2), Handover::new(&settings.variant, &variant)?);
    let contest = |engines: [EngineSpec; 2], seed, context: &Context| -> Result<Match> {
        let (book, opening) =
            Book::for_run(&variant, &settings.openings.start(), RANDOM_PLIES, seed, games / 2, context)?;
        let (variant, reference) = (variant.clone(), handover.reference.clone());
        Ok(Match {
            variant,
            reference,
            engines,
            time_control,
            nodes,
            sprt: None,
            book,
            opening,
            end,
            timeouts,
        })
    };

    // Every engine must start before any plays. What is wrong with the openings is said once, here.
    let first = contest([specs[0].clone(), specs[1].clone()], settings.seed, context)?;
    let name = |spec| Ok(first.describe(spec, games, context)?.name);
    let mut names = specs.iter().map(name).collect::<Result<Vec<String>>>()?;
    number_namesakes(&mut names);
    specs.iter_mut().zip(&names).for_each(|(spec, name)| spec.name = Some(name.clone()));
    let wanted = settings.anchor.as_deref().unwrap_or(&names[0]);
    let anchor = names.iter().position(|name| name == wanted).ok_or_else(|| {
        let hint = suggest(wanted, names.iter().map(String::as_str));
        error!(Settings, "--anchor names {}, which is none of the players{hint}", quote(wanted))
    })?;

    let (_lock, silent) = (tournament::open(out)?, context.clone().with_listener(|_| ()));
    let (pairings, mut matches, mut warnings) = (settings.pairings(), Vec::new(), Vec::new());
    for (number, players) in (1..).zip(&pairings) {
        let own = players.map(|player| names[player].as_str());
        // The intervals take the matches to be independent, so each has openings of its own.
        let seed = xxh3_64(format!("{} {}", settings.seed, own.join("\n")).as_bytes()) >> 32;
        let contest = contest(players.map(|player| specs[player].clone()), seed, &silent)?;
        let manifest = contest.manifest(games, seed, context)?;
        let mut journal = Journal::open(&out.join(match_folder(own)), manifest, context)?;
        let label = format!("match {number} of {}, {}", pairings.len(), own.join(" v "));
        let last = contest.fill(&mut journal, &label, context)?;
        let analysis = context.install(|| conclude(journal.close(last, context)?, context))?.analysis;
        context.check()?;
        warnings.extend(analysis.warnings().iter().map(|text| format!("{}: {text}", own.join(" v "))));
        matches.extend(analysis.matches);
    }
    if warnings.len() > MAX_WARNINGS {
        let more = warnings.split_off(MAX_WARNINGS - 1).len();
        warnings.push(format!("the pages of the matches have {more} more such warnings"));
    }
    let players = rate(&names, anchor, &pairings, &matches)?;
    let result =
        Tournament { players, anchor: names[anchor].clone(), matches, warnings, page: out.join(PAGE) };
    tournament::record(out, &names)?;
    result.write(out, variant.name()).map(|()| result)
}
