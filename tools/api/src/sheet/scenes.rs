//! An example of each special move. They are found in random games, so they are true to the rules.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde::Serialize;
use symchess_core::{Color, Move, MoveFacts, Position, Status, Variant, Walling};

use super::Chapter;
use crate::position::{Delta, Piece};

pub const CASTLING: &str = "Castling";
pub const EN_PASSANT: &str = "En passant";
pub const PROMOTION: &str = "Promotion";
pub const SHIFT: &str = "The shift";
pub const SWAP: &str = "The swap";
pub const FIRST_LEAP: &str = "The first leap";
pub const HANDS: &str = "Pieces in hand";
pub const CAPTURES: &str = "Captures";

const GAMES: usize = 150;
const PLIES: usize = 120;

pub fn walls_title(variant: &Variant) -> &'static str {
    if variant.walling() == Walling::Duck { "The duck" } else { "Walls" }
}

/// One move, with only the pieces that take part.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Scene {
    /// The title of its chapter.
    pub chapter: &'static str,
    pub san: String,
    pub from: String,
    pub to: String,
    pub before: Vec<Piece>,
    pub after: Vec<Piece>,
    /// Those that the move puts up.
    pub walls: Vec<String>,
    /// Where the piece that is taken en passant came from.
    pub passed: Option<String>,
}

type Test = fn(&Position, Move, &MoveFacts) -> bool;

/// Each kind of move that the variant has, under the title of its chapter.
fn wanted(variant: &Variant, chapters: &[Chapter]) -> Vec<(&'static str, Test)> {
    let rules = variant.rules();
    let can_castle = |wing: usize| rules.castles[wing].or(rules.castles[2 + wing]).is_some();
    let kinds: [(&str, bool, Test); 13] = [
        (CASTLING, can_castle(0), |_, mv, facts| facts.castling && mv.to() > mv.from()),
        (CASTLING, can_castle(1), |_, mv, facts| facts.castling && mv.to() < mv.from()),
        (EN_PASSANT, true, |_, _, facts| facts.en_passant),
        (PROMOTION, true, |position, _, facts| {
            facts.promotion.is_some()
                && (facts.captured.is_none() || position.variant().rules().promotion.on_capture)
        }),
        (SHIFT, true, |_, _, facts| facts.shift),
        (SWAP, true, |_, _, facts| facts.swap),
        (FIRST_LEAP, true, |_, _, facts| facts.first_move),
        (HANDS, rules.drops.is_some_and(|drops| drops.as_move), |_, _, facts| facts.drop),
        (HANDS, rules.has_gating(), |_, _, facts| facts.gated.is_some()),
        (walls_title(variant), true, |_, _, facts| facts.captured.is_none()),
        (CAPTURES, rules.captures.explodes, |position, mv, facts| {
            facts.captured.is_some() && position.delta(mv).removed().count() > 3
        }),
        (CAPTURES, rules.captures.petrifying.any(), |position, mv, facts| {
            facts.captured.is_some() && position.delta(mv).added().next().is_none()
        }),
        (CAPTURES, rules.self_capture, |_, _, facts| {
            facts.captured.is_some_and(|taken| taken.color == facts.mover.color)
        }),
    ];
    let has_chapter =
        |title| chapters.iter().any(|chapter| chapter.title == title && chapter.letter.is_none());
    kinds
        .into_iter()
        .filter(|&(title, has, _)| has && has_chapter(title))
        .map(|(title, _, test)| (title, test))
        .collect()
}

fn scene(chapter: &'static str, position: &Position, mv: Move, last: Option<Move>) -> Option<Scene> {
    let (mut after, facts) = (position.clone(), position.facts(mv)?);
    after.play(mv).ok()?;
    let (Delta { removed, added }, name) =
        (Delta::new(position, mv), |square| position.variant().square_name(square));
    // A castling that is written as taking the rook does not end there.
    let landed = added.iter().find(|piece| facts.castling && piece.letter == facts.mover.letter);
    let double_step = last.filter(|last| removed.iter().any(|piece| piece.square == name(last.to())));
    Some(Scene {
        chapter,
        san: position.san(mv).trim_end_matches(['+', '#']).into(),
        from: name(mv.from()),
        to: landed.map_or_else(|| name(mv.to()), |king| king.square.clone()),
        before: removed,
        after: added,
        walls: after.walls().filter(|&square| !position.is_wall(square)).map(name).collect(),
        passed: double_step.filter(|_| facts.en_passant).map(|last| name(last.from())),
    })
}

/// In the order of `wanted`. A move that no game comes to has none.
pub fn find(variant: &Variant, chapters: &[Chapter]) -> Vec<Scene> {
    let (wanted, mut rng) = (wanted(variant, chapters), ChaCha8Rng::seed_from_u64(1));
    let mut found = Vec::from_iter(wanted.iter().map(|_| None));
    let partners = variant.rules().partners;
    let castles = |letter| letter == 'K' || partners.types().any(|own| variant.rules().letter(own) == letter);
    for game in 0..GAMES {
        let (mut position, mut last) = (variant.start(), None);
        for _ in 0..PLIES {
            if found.iter().all(Option::is_some) || position.status() != Status::Ongoing {
                break;
            }
            let legal = position.legal_moves();
            // One square for the wall is enough.
            let one_each = legal
                .chunk_by(|a, b| a.base() == b.base() && a.wall().is_some())
                .map(|alike| alike[alike.len() / 2]);
            let moves = Vec::from_iter(one_each.filter_map(|mv| Some((mv, position.facts(mv)?))));
            // White's moves are easier to read, so Black's serve only where White has none.
            if position.turn() == Color::White || game > GAMES / 3 {
                for (&(chapter, test), slot) in
                    wanted.iter().zip(&mut found).filter(|(_, slot)| slot.is_none())
                {
                    let fitting = moves.iter().filter(|(mv, facts)| test(&position, *mv, facts));
                    let best = fitting
                        .min_by_key(|(_, facts)| (facts.promotion != Some('Q'), facts.gated.is_some()));
                    *slot = best.and_then(|&(mv, _)| scene(chapter, &position, mv, last));
                }
            }
            // Pieces that go forward and leave the king and the rooks at home come to every special move soon.
            let eager = Vec::from_iter(
                moves
                    .iter()
                    .filter(|(_, facts)| (facts.step.1 > 0 || facts.drop) && !castles(facts.mover.letter)),
            );
            let chosen = if rng.random_ratio(1, 20) { None } else { eager.choose(&mut rng).copied() };
            let Some(&(mv, _)) = chosen.or_else(|| moves.choose(&mut rng)) else { break };
            if position.play(mv).is_err() {
                break;
            }
            last = Some(mv);
        }
    }
    found.into_iter().flatten().collect()
}
