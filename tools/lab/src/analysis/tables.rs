//! An analysis as CSV files.

use std::path::Path;

use serde::Serialize;

use super::Analysis;
use super::frame::Group;
use super::summary::ArmSummary;
use super::timeline::PLIES_IN_A_BIN;
use crate::error::Result;
use crate::files::cells::{cell, write_csv};
use crate::play::standings::Standings;
use crate::stats::interval::Estimate;
use crate::stats::rounded;
use crate::store::Run;

/// Writes files in which each row starts with its arm.
struct ByArm<'a> {
    folder: &'a Path,
    arms: &'a [ArmSummary],
}

impl<'a> ByArm<'a> {
    /// In `header`, `name*` stands for `name name_low name_high`.
    fn write<I>(&self, file: &str, header: &str, rows: impl Fn(&'a ArmSummary) -> I) -> Result<()>
    where
        I: IntoIterator<Item: Serialize>,
    {
        let expand = |name: &str| match name.strip_suffix('*') {
            Some(name) => format!(" {name} {name}_low {name}_high"),
            None => format!(" {name}"),
        };
        let header = format!("variant nodes{}", header.split_whitespace().map(expand).collect::<String>());
        let labelled =
            |s: &'a ArmSummary| rows(s).into_iter().map(move |row| (cell(&s.label), s.arm.nodes, row));
        write_csv(&self.folder.join(file), &header, self.arms.iter().flat_map(labelled))
    }

    fn results(&self) -> Result<()> {
        self.write(
            "summary.csv",
            "games distinct_games white_wins draws black_wins unfinished white_score* draw_rate* mean_plies* \
             white_elo* branching_factor* mean_depth*",
            |s| {
                let estimates =
                    [s.white_score(), s.draw_rate(), s.plies, s.white_elo(), s.branching, s.depth];
                [(
                    s.games,
                    s.distinct_games,
                    s.results,
                    s.games - s.finished(),
                    estimates.map(Estimate::cells),
                )]
            },
        )?;
        self.write("terminations.csv", "termination games share*", |s| {
            s.terminations.iter().map(|&(way, games)| (way.as_str(), games, s.share_of_games(games).cells()))
        })?;
        self.write("drama.csv", "lead_changes* comebacks* decided_ply* decided_share*", |s| {
            let drama = &s.drama;
            [[drama.lead_changes, drama.comebacks, drama.decided_ply, drama.decided_share]
                .map(Estimate::cells)]
        })?;
        self.write("piece_values.csv", "piece value low high note", |s| {
            s.values.iter().map(|value| (&value.piece, value.cells()))
        })
    }

    fn stages(&self) -> Result<()> {
        let group = |group: &'a Group| (&group.name, group.games, group.results, group.score().cells());
        self.write("first_moves.csv", "move games white_wins draws black_wins white_score*", |s| {
            s.first_moves.iter().map(group)
        })?;
        self.write("endings.csv", "ending games wins draws losses score*", |s| s.endings.iter().map(group))?;
        self.write("openings.csv", "plies distinct entropy_bits", |s| {
            (1..).zip(&s.diversity).map(|(plies, &(distinct, bits))| (plies, distinct, rounded(bits)))
        })?;
        self.write("lengths.csv", "first_ply last_ply games", |s| binned(&s.timeline.lengths))?;
        self.write("material.csv", "ply games material*", |s| {
            s.timeline.material().map(|(ply, games, share)| (ply, games, share.cells()))
        })
    }

    fn rules(&self) -> Result<()> {
        self.write("rule_usage.csv", "rule games moves game_share* move_share*", |s| {
            s.usage
                .iter()
                .map(|u| (u.rule.to_string(), u.games, u.moves, u.game_share.cells(), u.move_share.cells()))
        })?;
        self.write("rule_times.csv", "rule first_ply last_ply moves", |s| {
            let rules = s.usage.iter().zip(&s.timeline.rule_times);
            rules.flat_map(|(usage, bins)| binned(bins).map(|bin| (usage.rule.to_string(), bin)))
        })?;
        self.write("rule_squares.csv", "rule square moves", |s| {
            let size = s.arm.variant.rules().size;
            s.usage.iter().zip(&s.timeline.rule_squares).flat_map(move |(usage, counts)| {
                let used = size.squares().zip(counts).filter(|(_, moves)| **moves > 0);
                used.map(move |(square, moves)| (usage.rule.to_string(), size.name(square), moves))
            })
        })
    }
}

fn binned(counts: &[u32]) -> impl Iterator<Item = (usize, usize, u32)> {
    (0..)
        .step_by(PLIES_IN_A_BIN)
        .zip(counts)
        .map(|(first, &count)| (first, first + PLIES_IN_A_BIN - 1, count))
}

impl Analysis {
    pub(crate) fn write_tables(&self, folder: &Path) -> Result<()> {
        let by_arm = ByArm { folder, arms: &self.arms };
        by_arm.results()?;
        by_arm.stages()?;
        by_arm.rules()?;
        write_csv(
            &folder.join("comparison.csv"),
            "variant baseline nodes metric difference low high verdict games_needed p_value adjusted_p_value",
            self.differences().into_iter().map(|d| {
                let names = (cell(&d.of.label), cell(&d.baseline.label), d.of.arm.nodes, d.metric.column);
                let p_values = [d.estimate.p_value(), d.adjusted_p_value].map(rounded);
                (names, d.estimate.cells(), d.verdict(), d.needed().map(|needed| needed.1), p_values)
            }),
        )?;
        write_csv(
            &folder.join("doubling.csv"),
            "variant nodes games elo elo_low elo_high",
            self.doublings.iter().map(|d| (cell(&d.variant), d.nodes, d.games, d.elo.cells())),
        )
    }
}

pub fn write_match(standings: &Standings, run: &Run) -> Result<()> {
    let (results, outcomes) = (standings.results(), standings.outcomes());
    let bounds = standings.sprt.map(|sprt| sprt.bounds());
    let row = (
        (cell(run.arms[0].variant.name()), cell(&standings.names[0]), cell(&standings.names[1])),
        (results.iter().sum::<u32>() + standings.unfinished, results, standings.unfinished, standings.pairs),
        (rounded(outcomes.score().value), outcomes.elo().cells()),
        [outcomes.normalized_elo(), outcomes.superiority()].map(rounded),
        [standings.llr(), bounds.map(|bounds| bounds.0), bounds.map(|bounds| bounds.1)]
            .map(|value| value.and_then(rounded)),
        standings.verdict(),
    );
    let header = "variant engine1 engine2 games wins draws losses unfinished pairs_0 pairs_1 pairs_2 pairs_3 pairs_4 \
                  score elo elo_low elo_high normalized_elo los llr llr_lower llr_upper verdict";
    write_csv(&run.folder.join("match.csv"), header, [row])
}
