//! What a game's scores say of its timeline: who led, and when it was decided.

use symchess_core::GameResult;

use crate::store::record::SearchInfo;

/// Centipawns by which a side leads, and by which it leads clearly.
const LEAD: i32 = 100;
const CLEAR_LEAD: i32 = 200;

#[derive(Debug, PartialEq, Eq)]
pub struct Leads {
    pub lead_changes: u32,
    /// How many of the sides ever led clearly.
    pub clear_leaders: u32,
    /// In a won game: whether the loser once led clearly.
    pub comeback: Option<bool>,
    /// In a won game: the plies played before the winner led clearly for good.
    pub decided_at: Option<u32>,
}

impl Leads {
    /// None for a game without scores.
    pub fn of(infos: &[SearchInfo], result: GameResult) -> Option<Leads> {
        // A lead counts only where both players' searches see it, which leaves out one-move illusions.
        let agreed: Vec<(u32, i32)> = (0..)
            .zip(infos.windows(2))
            .filter(|(_, pair)| pair.iter().all(|info| info.depth > 0))
            .map(|(ply, pair)| {
                let (first, second) = (i32::from(pair[0].score), i32::from(pair[1].score));
                (ply, 0.clamp(first.min(second), first.max(second)))
            })
            .collect();
        let first_ply = agreed.first()?.0;
        let mut leaders: Vec<bool> =
            agreed.iter().filter(|(_, score)| score.abs() >= LEAD).map(|&(_, score)| score > 0).collect();
        leaders.dedup();
        let winner = if let GameResult::Win(color) = result { Some(color.sign()) } else { None };
        let led_clearly = |sign: i32| agreed.iter().any(|(_, score)| sign * score >= CLEAR_LEAD);
        let last_in_doubt = |sign: i32| agreed.iter().rfind(|(_, score)| sign * score < CLEAR_LEAD);
        Some(Leads {
            lead_changes: leaders.len().saturating_sub(1) as u32,
            clear_leaders: u32::from(led_clearly(1)) + u32::from(led_clearly(-1)),
            comeback: winner.map(|sign| led_clearly(-sign)),
            decided_at: winner.map(|sign| last_in_doubt(sign).map_or(first_ply, |(ply, _)| ply + 1)),
        })
    }
}

#[cfg(test)]
mod tests {
    use symchess_core::Color::{Black, White};

    use super::*;

    fn leads(scores: &[i16], result: GameResult) -> Option<(u32, Option<bool>, Option<u32>)> {
        let infos: Vec<_> = scores.iter().map(|&score| SearchInfo { score, depth: 5 }).collect();
        Leads::of(&infos, result).map(|leads| (leads.lead_changes, leads.comeback, leads.decided_at))
    }

    #[test]
    fn leads_need_both_players_to_agree() {
        let swing = [0, 250, 220, 50, -120, -150, -300, -900];
        assert_eq!(leads(&swing, GameResult::Win(Black)), Some((1, Some(true), Some(6))));
        assert_eq!(leads(&swing, GameResult::Draw), Some((1, None, None)));
        let illusion = [120, 150, -500, 130, 400, 500];
        assert_eq!(leads(&illusion, GameResult::Win(White)), Some((0, Some(false), Some(4))));
        assert_eq!(leads(&[], GameResult::Draw), None);
    }
}
