//! Playing a game to its end, and judging one that is not played out.

use symchess_core::{Color, Game, GameResult, Move, Status, Variant};
use symchess_search::Line;

use crate::context::Context;
use crate::error::Result;
use crate::settings::{Adjudication, EndRules};
use crate::store::record::{Record, SearchInfo, Termination};

/// A game in progress, with what the search said of each move.
pub struct GameInProgress {
    pub game: Game,
    pub infos: Vec<SearchInfo>,
}

impl From<Game> for GameInProgress {
    fn from(game: Game) -> GameInProgress {
        GameInProgress { infos: vec![SearchInfo::default(); game.moves().len()], game }
    }
}

impl Adjudication {
    /// The result that it gives a game whose moves so far have these scores.
    pub(super) fn verdict(&self, variant: &Variant, infos: &[SearchInfo]) -> Option<GameResult> {
        let held = |plies: usize, test: &dyn Fn(i32) -> bool| {
            infos.iter().rev().take(plies).filter(|t| t.depth > 0 && test(t.score.into())).count() == plies
        };
        let winner = Color::BOTH
            .into_iter()
            .find(|side| held(self.win_plies, &|score| side.sign() * score >= self.win_score.into()));
        // With draw odds, a level score says that either side may yet win.
        let drawn = variant.drawn_result() == GameResult::Draw
            && infos.len() >= self.draw_after_ply
            && held(self.draw_plies, &|score| score.abs() <= self.draw_score.into());
        winner.map(GameResult::Win).or(drawn.then_some(GameResult::Draw))
    }
}

/// What the side to move does.
pub enum Turn {
    Plays(Move, SearchInfo),
    /// It loses, for this reason, unless the other side could never win.
    Forfeits(Termination, String),
}

impl SearchInfo {
    /// `score` is for `turn`, the side that searched.
    pub fn new(turn: Color, score: i32, depth: u32) -> SearchInfo {
        SearchInfo {
            score: (turn.sign() * score.clamp(-32_000, 32_000)) as i16,
            depth: depth.clamp(1, 255) as u8,
        }
    }

    pub fn of_line(game: &Game, line: &Line, depth: u32) -> SearchInfo {
        SearchInfo::new(game.position().turn(), line.score.centipawns(), depth)
    }
}

impl EndRules {
    /// Plays on with the moves that `choose` gives. A cancelled game leaves no record.
    pub(crate) fn play_out(
        &self,
        ongoing: GameInProgress,
        players: [String; 2],
        context: &Context,
        mut choose: impl FnMut(&Game) -> Result<Turn>,
    ) -> Result<Option<Record>> {
        let GameInProgress { mut game, mut infos } = ongoing;
        let mut note = String::new();
        let (result, termination) = loop {
            let status = game.status();
            if status != Status::Ongoing {
                break (game.result(), Termination::Rules(status));
            }
            if let Some(result) =
                self.adjudication.and_then(|rule| rule.verdict(game.position().variant(), &infos))
            {
                break (result, Termination::Adjudication);
            }
            if game.moves().len() >= self.max_plies as usize {
                break (GameResult::Unknown, Termination::MoveLimit);
            }
            let turn = choose(&game)?;
            if context.is_cancelled() {
                return Ok(None);
            }
            match turn {
                Turn::Plays(mv, info) => {
                    game.play(mv)?;
                    infos.push(info);
                }
                Turn::Forfeits(termination, reason) => {
                    let offender = game.position().turn();
                    if game.position().can_win(!offender) {
                        note = reason;
                        break (GameResult::Win(!offender), termination);
                    }
                    // The result no longer tells whose fault it was.
                    note = format!("{offender} forfeits, but {} cannot win: {reason}", !offender);
                    break (game.position().variant().drawn_result(), termination);
                }
            }
        };
        Ok(Some(Record { players, game, infos, policies: None, result, termination, note }))
    }
}
