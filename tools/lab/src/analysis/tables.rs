//! An analysis as CSV files.

use std::path::Path;

use serde::Serialize;

use super::Analysis;
use super::comparison::verdict;
use super::metric::Metric;
use super::summary::{ArmSummary, Group};
use super::timeline::PLIES_IN_A_BIN;
use crate::error::Result;
use crate::files::cells::{cell, write_csv};
use crate::learn::values::Value;
use crate::play::standings::Standings;
use crate::stats::design::{Contrast, Figure};
use crate::stats::rounded;
use crate::store::Run;

/// Writes files in which each row starts with its arm.
struct ByArm<'a> {
    folder: &'a Path,
    arms: &'a [ArmSummary],
}

/// Cells that follow the released ones, so that those keep their places.
fn chance(figure: Figure) -> [Option<f64>; 2] {
    [figure.chance.low, figure.chance.high].map(rounded)
}

fn whole(figure: Figure) -> [Option<f64>; 3] {
    figure.estimate.cells()
}

impl<'a> ByArm<'a> {
    /// In `header`, `name*` stands for `name name_low name_high`, and `name?` for
    /// `name_chance_low name_chance_high`.
    fn write<I>(&self, file: &str, header: &str, rows: impl Fn(&'a ArmSummary) -> I) -> Result<()>
    where
        I: IntoIterator<Item: Serialize>,
    {
        let expand = |word: &str| match word.split_at(word.len() - 1) {
            (name, "*") => format!(" {name} {name}_low {name}_high"),
            (name, "?") => format!(" {name}_chance_low {name}_chance_high"),
            _ => format!(" {word}"),
        };
        let header = format!("variant nodes{}", header.split_whitespace().map(expand).collect::<String>());
        let labelled =
            |s: &'a ArmSummary| rows(s).into_iter().map(move |row| (cell(&s.label), s.arm.nodes, row));
        write_csv(&self.folder.join(file), &header, self.arms.iter().flat_map(labelled))
    }

    fn results(&self) -> Result<()> {
        self.write(
            "summary.csv",
            "games distinct_games white_wins draws black_wins unfinished white_score* draw_rate* mean_plies* white_elo* \
             branching_factor* mean_depth* edge* drawishness* lost_leads* replicates white_score? draw_rate? mean_plies? \
             white_elo? branching_factor? mean_depth? edge? drawishness? lost_leads?",
            |s| {
                let mut figures: Vec<Figure> = Metric::ALL.iter().map(|&metric| s.figure(metric)).collect();
                figures.insert(3, s.white_elo());
                let (wholes, chances): (Vec<_>, Vec<_>) = figures.into_iter().map(|f| (whole(f), chance(f))).unzip();
                [(s.games, s.distinct_games, s.results, s.games - s.finished(), wholes, s.arm.replicates, chances)]
            },
        )?;
        let metrics: String = Metric::ALL.iter().map(|metric| format!(" {}*", metric.column())).collect();
        self.write(
            "replicates.csv",
            &format!("replicate weights games white_wins draws black_wins{metrics}"),
            |s| {
                s.replicates.iter().filter(|_| !s.is_match).map(|one| {
                    let cells: Vec<_> =
                        Metric::ALL.iter().map(|&metric| one.estimate(metric).cells()).collect();
                    (
                        one.number,
                        s.weights.get(one.number - 1).map(|hash| format!("x{hash}")),
                        one.games,
                        one.results,
                        cells,
                    )
                })
            },
        )?;
        self.write("terminations.csv", "termination games share* share?", |s| {
            s.terminations
                .iter()
                .filter(|row| row.0.applies_to(&s.arm.variant))
                .map(|&(way, games, share)| (way.as_str(), games, whole(share), chance(share)))
        })?;
        self.write(
            "drama.csv",
            "lead_changes* comebacks* decided_ply* decided_share* lead_changes? comebacks? decided_ply? decided_share?",
            |s| {
                let figures = [s.drama.lead_changes, s.drama.comebacks, s.drama.decided_ply, s.drama.decided_share];
                [(figures.map(whole), figures.map(chance))]
            },
        )?;
        self.write("piece_values.csv", &format!("piece {}", Value::COLUMNS), |s| {
            s.values.iter().map(|value| (&value.piece, value.cells()))
        })
    }

    fn stages(&self) -> Result<()> {
        let group = |group: &'a Group| {
            (&group.name, group.games, group.results, whole(group.score), chance(group.score))
        };
        self.write(
            "first_moves.csv",
            "move games white_wins draws black_wins white_score* white_score? twin",
            |s| s.first_moves.iter().map(|mv| (group(mv), &mv.twin)),
        )?;
        self.write("endings.csv", "ending games wins draws losses score* score?", |s| {
            s.endings.iter().map(group)
        })?;
        self.write(
            "opening_tree.csv",
            "replicate plies line games white_wins draws black_wins white_score* chosen",
            |s| {
                (1..).zip(&s.trees).flat_map(|(replicate, tree)| {
                    tree.iter().map(move |b| {
                        (
                            replicate,
                            b.line.len(),
                            b.line.join(" "),
                            b.games,
                            b.results,
                            b.white_score().cells(),
                            b.is_chosen,
                        )
                    })
                })
            },
        )?;
        self.write("openings.csv", "plies distinct entropy_bits", |s| {
            (1..).zip(&s.diversity).map(|(plies, &(distinct, bits))| (plies, distinct, rounded(bits)))
        })?;
        self.write("lengths.csv", "first_ply last_ply games", |s| binned(&s.timeline.lengths))?;
        self.write("material.csv", "ply games material*", |s| {
            s.timeline.material().map(|(ply, games, share)| (ply, games, share.cells()))
        })
    }

    fn rules(&self) -> Result<()> {
        self.write(
            "rule_usage.csv",
            "rule games moves game_share* move_share* game_share? move_share?",
            |s| {
                s.usage.iter().map(|usage| {
                    let shares = [usage.game_share, usage.move_share];
                    (usage.rule.to_string(), usage.games, usage.moves, shares.map(whole), shares.map(chance))
                })
            },
        )?;
        self.write("rule_times.csv", "rule first_ply last_ply moves", |s| {
            let rules = s.usage.iter().zip(&s.timeline.rule_times);
            rules.flat_map(|(usage, bins)| binned(bins).map(|bin| (usage.rule.to_string(), bin)))
        })?;
        self.write("rule_squares.csv", "rule square moves", |s| {
            let variant = &s.arm.variant;
            s.usage.iter().zip(&s.timeline.rule_squares).flat_map(move |(usage, counts)| {
                let used = variant.squares().zip(counts).filter(|(_, moves)| **moves > 0);
                used.map(move |(square, moves)| (usage.rule.to_string(), variant.square_name(square), moves))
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
            "variant baseline nodes metric difference low high verdict games_needed p_value adjusted_p_value \
             chance_low chance_high chance_p_value primary paired",
            self.differences().into_iter().map(|d| {
                let names = (cell(&d.of.label), cell(&d.baseline.label), d.of.arm.nodes, d.metric.column());
                let Contrast { figure, p_value, chance_p_value } = d.contrast;
                let (needed, p_values) =
                    (d.needed().map(|needed| needed.1), [p_value, d.adjusted_p_value].map(rounded));
                let design = (d.is_primary, d.of.pairing(d.baseline).blocks);
                (
                    names,
                    whole(figure),
                    d.verdict(),
                    needed,
                    p_values,
                    chance(figure),
                    rounded(chance_p_value),
                    design,
                )
            }),
        )?;
        write_csv(
            &folder.join("equal_errors.csv"),
            "variant baseline lost_leads metric difference low high verdict p_value chance_low chance_high",
            self.at_equal_errors().iter().flat_map(|equal| {
                equal.contrasts.iter().map(|&(metric, Contrast { figure, p_value, .. })| {
                    let names = (
                        cell(equal.label),
                        cell(equal.baseline),
                        equal.rate.and_then(rounded),
                        metric.column(),
                    );
                    (names, whole(figure), verdict(figure.estimate), rounded(p_value), chance(figure))
                })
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
