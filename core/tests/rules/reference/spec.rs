//! A variant as plain data that can also be written as a variant file.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};

use super::effects::Effects;
use super::{At, name};

#[derive(Clone, Copy, Debug)]
pub enum Gait {
    Direct,
    Lame,
    Cannon,
    Grasshopper,
    /// One step, and then on along the file or the rank.
    Gryphon,
}

/// One Betza term, and what it is meant to say.
#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub steps: Vec<At>,
    pub range: usize,
    pub gait: Gait,
    pub moves: bool,
    pub captures: bool,
}

#[derive(Clone, Debug)]
pub struct Spec {
    pub files: i32,
    pub ranks: i32,
    /// Each side's back rank, with `.` for an empty square.
    pub back_rank: Vec<char>,
    /// Each side's first ranks, unless those are `back_rank` and a row of pawns.
    pub layout: Option<Vec<String>>,
    /// The king and the pawn are here only if they differ from those of chess.
    pub pieces: BTreeMap<char, Vec<Term>>,
    pub shift: &'static str,
    pub shift_captures: bool,
    pub double_step_ranks: Vec<i32>,
    pub triple_step_ranks: Vec<i32>,
    /// The letters of the pieces that step twice and promote as pawns do.
    pub princes: &'static str,
    pub en_passant: bool,
    pub sideways: bool,
    pub backward: bool,
    pub veteran_rank: i32,
    pub veteran_captures: &'static str,
    /// This and every other pair is for White, then Black.
    pub promotions: [&'static str; 2],
    pub zone: i32,
    pub lost_only: bool,
    pub without_vacancy: &'static str,
    pub optional: bool,
    pub king_steps: i32,
    pub banned_plies: u32,
    pub self_capture: bool,
    pub stalemate: &'static str,
    pub holes: Vec<At>,
    pub first_moves: BTreeMap<char, Term>,
    pub first_move_lost_to: &'static str,
    pub leaps_through_check: bool,
    pub swap: bool,
    pub double_step_squares: Option<[Vec<At>; 2]>,
    pub promotion_squares: Option<[Vec<At>; 2]>,
    /// The king's file after castling toward the last file, and toward the first.
    pub landings: Option<[i32; 2]>,
    pub chess960: bool,
    pub must_capture: bool,
    pub checks_allowed: bool,
    pub checks_to_win: u32,
    pub goals: [Vec<At>; 2],
    pub goal_pieces: &'static str,
    pub goal_reply: bool,
    pub checkmate: &'static str,
    pub bare_king: &'static str,
    pub draw_odds: &'static str,
    pub effects: Effects,
}

impl Spec {
    /// The steps of those of a pawn's terms that are `wanted`, without a veteran's or a switch's.
    pub(super) fn pawn_steps(&self, wanted: impl Fn(&Term) -> bool) -> std::vec::IntoIter<At> {
        let term = |steps: &[At], moves: bool| {
            let (text, steps) = (String::new(), steps.into());
            Term { text, steps, range: 1, gait: Gait::Direct, moves, captures: !moves }
        };
        let chess = [term(&[(0, 1)], true), term(&[(-1, 1), (1, 1)], false)];
        let terms = self.pieces.get(&'P').map_or(&chess[..], |terms| terms);
        Vec::from_iter(terms.iter().filter(|term| wanted(term)).flat_map(|term| term.steps.clone()))
            .into_iter()
    }

    pub fn to_toml(&self, start: &str) -> String {
        let mut text = String::new();
        let mut put = |key: &str, value: &dyn Debug| writeln!(text, "{key} = {value:?}").unwrap();
        put("start", &start);
        put("self_capture", &self.self_capture);
        put("must_capture", &self.must_capture);
        put("board.files", &self.files);
        put("board.ranks", &self.ranks);
        put("bishop.shift", &self.shift);
        put("bishop.shift_captures", &self.shift_captures);
        put("bishop.swap", &self.swap);
        put("castling.king_steps", &self.king_steps);
        put("castling.banned_plies", &self.banned_plies);
        put("castling.chess960", &self.chess960);
        put("pawn.double_step_ranks", &self.double_step_ranks);
        put("pawn.triple_step_ranks", &self.triple_step_ranks);
        put("pawn.en_passant", &self.en_passant);
        put("pawn.sideways", &self.sideways);
        put("pawn.backward", &self.backward);
        put("pawn.veteran_rank", &self.veteran_rank);
        put("pawn.veteran_captures", &self.veteran_captures);
        put("promotion.pieces", &self.promotions[0]);
        put("black.promotion.pieces", &self.promotions[1]);
        put("promotion.zone", &self.zone);
        put("promotion.lost_only", &self.lost_only);
        put("promotion.without_vacancy", &self.without_vacancy);
        put("promotion.optional", &self.optional);
        put("king.first_move_lost_to", &self.first_move_lost_to);
        put("king.first_move_through_check", &self.leaps_through_check);
        put("checks.allowed", &self.checks_allowed);
        put("checks.to_win", &self.checks_to_win);
        put("goal.pieces", &self.goal_pieces);
        put("goal.reply", &self.goal_reply);
        put("end.stalemate", &self.stalemate);
        put("end.checkmate", &self.checkmate);
        put("end.bare_king", &self.bare_king);
        put("end.draw_odds", &self.draw_odds);
        let effects = &self.effects;
        put("pieces.K.royal", &effects.royal.contains('K'));
        put("pieces.Q.royal", &effects.royal.contains('Q'));
        put("royal.last", &effects.last_royals);
        put("royal.duple_check", &effects.duple_check);
        put("capture.explodes", &effects.explodes);
        put("capture.blast_spares", &effects.spared);
        put("capture.blast_immune", &effects.immune);
        put("capture.petrifies", &effects.petrifies);
        put("capture.mutually_immune", &effects.mutually_immune);
        put("drops.allowed", &effects.drops);
        put("drops.demote", &effects.demote);
        put("drops.compulsory", &effects.must_drop);
        put("walls.rule", &effects.walls.unwrap_or("none"));
        put("extinction.pieces", &effects.extinct);
        put("extinction.count", &effects.extinct_count);
        put("extinction.result", &if effects.extinction_wins { "wins" } else { "loses" });
        put("extinction.first", &if effects.opponent_dies_first { "opponent" } else { "mover" });
        put("end.stalemate_by_count", &effects.stalemate_by_count);
        put("goal.must_survive", &effects.goal_must_survive);
        for (wing, &file) in ["kingside", "queenside"].iter().zip(self.landings.iter().flatten()) {
            put(&format!("castling.{wing}"), &&name((file, 0))[..1]);
        }
        for (key, regions) in [
            ("pawn.double_step_squares", self.double_step_squares.as_ref()),
            ("promotion.squares", self.promotion_squares.as_ref()),
            ("goal.squares", Some(&self.goals)),
        ] {
            for (side, squares) in ["white", "black"].iter().zip(regions.into_iter().flatten()) {
                put(&format!("{side}.{key}"), &Vec::from_iter(squares.iter().copied().map(name)));
            }
        }
        for (letter, terms) in &self.pieces {
            let texts: Vec<&str> = terms.iter().map(|term| term.text.as_str()).collect();
            put(&format!("pieces.{letter}.moves"), &texts.join(" "));
        }
        for (letter, term) in &self.first_moves {
            put(&format!("pieces.{letter}.first_move"), &term.text);
        }
        for letter in self.princes.chars() {
            put(&format!("pieces.{letter}.first_move"), &"fnD");
            put(&format!("pieces.{letter}.pawn"), &true);
        }
        text
    }
}
