//! The small changes to a start position that might make a lopsided game fair.

use symchess_api::words::piece_name;
use symchess_core::{Color, Game, Square, Variant};
use symchess_search::{Engine, Limits, Weights};

use super::placement::Placement;
use crate::error::{Result, ensure};
use crate::play::search::hash_bytes;

const SEARCH_NODES: u64 = 50_000;
/// In centipawns.
const CLEAR_LEAD: i32 = 150;

pub struct Handicap {
    /// As the key `start` takes it.
    pub start: String,
    /// Such as `White without the pawn on a2`.
    pub description: String,
}

/// The side that short searches with two kinds of weights both see clearly ahead.
fn leader(variant: &Variant) -> Option<Color> {
    let game = Game::new(variant.start());
    let leads = [Weights::general(variant), Weights::untuned(variant)].map(|weights| {
        let found =
            Engine::new(&weights, hash_bytes(SEARCH_NODES), 1).search(&game, &Limits::nodes(SEARCH_NODES));
        found.lines.first().map_or(0, |line| game.position().turn().sign() * line.score.centipawns())
    });
    Color::BOTH.into_iter().find(|side| leads.iter().all(|lead| side.sign() * lead >= CLEAR_LEAD))
}

/// Without those that add to the material of a side that is clearly ahead, or take from the other's.
pub fn all(variant: &Variant) -> Result<Vec<Handicap>> {
    ensure!(!variant.is_shuffled(), Settings, "{} shuffles its start; add +shuffle=false", variant.name());
    let (start, usual) = (variant.start(), Placement::of(variant));
    let turn = |color| if color == Color::White { 'w' } else { 'b' };
    let (name, place) = (|letter| piece_name(variant, letter), |at| variant.square_name(at));
    let mut letters =
        Vec::from_iter(variant.pieces().map(|piece| piece.letter).filter(|own| !"KP".contains(*own)));
    letters.dedup();
    let mut found = vec![Handicap {
        start: format!("{usual} {}", turn(!start.turn())),
        description: format!("{} moves first", !start.turn()),
    }];
    let values = Weights::material(variant);
    let value = |letter: Option<char>| letter.and_then(|letter| values.piece_value(letter)).unwrap_or(0);
    let material = |side| start.men(side).map(|(_, piece)| value(Some(piece.letter))).sum::<i32>();
    // Where the side with less material leads, more material may be no help.
    let leader = leader(variant).filter(|&side| material(side) > material(!side));
    for color in Color::BOTH {
        let mut put = |at: Square, letter: Option<char>, description: String| {
            let gain = color.sign() * (value(letter) - value(start.piece_at(at).map(|piece| piece.letter)));
            if leader.is_some_and(|leader| leader.sign() * gain > CLEAR_LEAD / 3) {
                return;
            }
            let mut changed = usual.clone();
            let sign = letter.map(|own| if color == Color::White { own } else { own.to_ascii_lowercase() });
            changed.0[usize::from(variant.rank_of(at))][usize::from(variant.file_of(at))] =
                String::from_iter(sign);
            found.push(Handicap {
                start: format!("{changed} {}", turn(start.turn())),
                description: format!("{color} {description}"),
            });
        };
        let mut free = Vec::from_iter(
            variant.squares().filter(|&at| start.piece_at(at).is_none() && !variant.is_hole(at)),
        );
        // Nearest to the side's own edge, and there to the middle.
        free.sort_by_key(|&at| {
            (variant.relative_rank(color, at), (2 * variant.file_of(at)).abs_diff(variant.files() - 1))
        });
        let mut changed = vec!['K', 'P'];
        for (at, piece) in start.men(color).filter(|(_, piece)| piece.letter != 'K') {
            put(at, None, format!("without the {} on {}", name(piece.letter), place(at)));
            let is_ahead = |&&other: &&Square| {
                variant.file_of(other) == variant.file_of(at)
                    && variant.relative_rank(color, other) == variant.relative_rank(color, at) + 1
            };
            if let Some(&ahead) = free.iter().find(is_ahead).filter(|_| piece.letter == 'P') {
                put(ahead, Some('P'), format!("with a further pawn on {}", place(ahead)));
            }
            if !changed.contains(&piece.letter) {
                changed.push(piece.letter);
                for &other in letters.iter().filter(|&&other| other != piece.letter) {
                    let text =
                        format!("with its {} on {} made a {}", name(piece.letter), place(at), name(other));
                    put(at, Some(other), text);
                }
            }
        }
        for (&letter, &at) in letters.iter().zip(free.first().into_iter().cycle()) {
            put(at, Some(letter), format!("with a further {} on {}", name(letter), place(at)));
        }
    }
    Ok(found)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_change_is_what_its_words_say() {
        let found = all(&Variant::builtin("gardner+start=rnbqk/ppppp/5/PPPPP/RNB1K").unwrap()).unwrap();
        assert!(found.iter().all(|own| !own.description.starts_with("White without")));
        for (description, start) in [
            ("Black moves first", "rnbqk/ppppp/5/PPPPP/RNB1K b"),
            ("White with a further queen on d1", "rnbqk/ppppp/5/PPPPP/RNBQK w"),
            ("Black without the queen on d5", "rnb1k/ppppp/5/PPPPP/RNB1K w"),
            ("White with a further pawn on a3", "rnbqk/ppppp/P4/PPPPP/RNB1K w"),
            ("White with its rook on a1 made a queen", "rnbqk/ppppp/5/PPPPP/QNB1K w"),
        ] {
            assert_eq!(
                found.iter().find(|own| own.description == description).map(|own| &own.start[..]),
                Some(start)
            );
        }
    }
}
