//! Playing a game to its end, and judging one that is not played out.

use anyhow::Result;
use serde::{Deserialize, Serialize};
use symchess_core::{Color, Game, GameResult, Move, Status};
use symchess_search::Line;

use super::Ongoing;
use crate::interrupt;
use crate::run::record::{Record, Termination, Thought};

pub const DEFAULT_MAX_PLIES: u32 = 1000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct EndRules {
    pub max_plies: u32,
    pub adjudication: Option<Adjudication>,
}

/// A game is won, or drawn, when every score of its last plies says so.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Adjudication {
    pub win_score: i16,
    pub win_plies: usize,
    pub draw_score: i16,
    pub draw_plies: usize,
    pub draw_after_ply: usize,
}

impl Adjudication {
    pub const USUAL: Adjudication =
        Adjudication { win_score: 1000, win_plies: 6, draw_score: 10, draw_plies: 16, draw_after_ply: 80 };

    fn verdict(&self, thoughts: &[Thought]) -> Option<GameResult> {
        let held = |plies: usize, test: &dyn Fn(i32) -> bool| {
            thoughts.iter().rev().take(plies).filter(|t| t.depth > 0 && test(t.score.into())).count() == plies
        };
        let winner = Color::BOTH
            .into_iter()
            .find(|side| held(self.win_plies, &|score| side.sign() * score >= self.win_score.into()));
        let drawn = thoughts.len() >= self.draw_after_ply
            && held(self.draw_plies, &|score| score.abs() <= self.draw_score.into());
        winner.map(GameResult::Win).or(drawn.then_some(GameResult::Draw))
    }
}

/// What the side to move does.
pub enum Turn {
    Plays(Move, Thought),
    /// It loses, for this reason.
    Forfeits(Termination, String),
}

impl Thought {
    /// `score` is for `turn`, the side that searched.
    pub fn new(turn: Color, score: i32, depth: u32) -> Thought {
        Thought {
            score: (turn.sign() * score.clamp(-32_000, 32_000)) as i16,
            depth: depth.clamp(1, 255) as u8,
        }
    }

    pub fn of_line(game: &Game, line: &Line, depth: u32) -> Thought {
        Thought::new(game.position().turn(), line.score.centipawns(), depth)
    }
}

impl EndRules {
    /// For games whose only use is their result.
    pub const QUICK: EndRules =
        EndRules { max_plies: DEFAULT_MAX_PLIES, adjudication: Some(Adjudication::USUAL) };

    /// Plays on with the moves that `choose` gives. An interrupt leaves no record.
    pub fn play_out(
        &self,
        ongoing: Ongoing,
        players: [String; 2],
        mut choose: impl FnMut(&Game) -> Result<Turn>,
    ) -> Result<Option<Record>> {
        let Ongoing { mut game, mut thoughts } = ongoing;
        let mut note = String::new();
        let (result, termination) = loop {
            let status = game.status();
            if status != Status::Ongoing {
                break (game.result(), Termination::Rules(status));
            }
            if let Some(result) = self.adjudication.and_then(|rule| rule.verdict(&thoughts)) {
                break (result, Termination::Adjudication);
            }
            if game.moves().len() >= self.max_plies as usize {
                break (GameResult::Unknown, Termination::MoveLimit);
            }
            let turn = choose(&game)?;
            if interrupt::requested() {
                return Ok(None);
            }
            match turn {
                Turn::Plays(mv, thought) => {
                    game.play(mv)?;
                    thoughts.push(thought);
                }
                Turn::Forfeits(termination, reason) => {
                    note = reason;
                    break (GameResult::Win(!game.position().turn()), termination);
                }
            }
        };
        Ok(Some(Record { players, game, thoughts, result, termination, note }))
    }
}
