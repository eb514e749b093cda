//! Start positions in which one side has something that the other lacks.

use std::collections::BTreeMap;
use std::fmt;
use std::ops::RangeInclusive;

use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use symchess_core::{Color, Position, Square, Status, Variant};

use super::features::{Asset, Features, owned};
use crate::error::{Result, bail};
use crate::seed::seeded;

/// A piece is set against the cheaper ones that leave about this many pawns or fewer to find.
const TYPICAL_PAWNS: f64 = 2.0;
const TRIES: usize = 500;

/// What the favoured side has.
#[derive(Clone, Debug, PartialEq)]
pub enum Imbalance {
    /// The first pieces, against the second.
    Trade(Vec<char>, Vec<char>),
    /// Shifts, against bishops that have spent theirs.
    Shift,
    /// Spent bishops on both colours, against spent bishops on one.
    BishopPair,
    /// One pawn on this rank, from 1, against pawns at home.
    AdvancedPawn(u8),
}

/// An imbalance, for which the favoured side gives this many pawns, or gets them if it is negative.
#[derive(Clone)]
pub struct Dealt {
    pub imbalance: Imbalance,
    pub pawns: i32,
}

impl fmt::Display for Imbalance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Dealt { imbalance: self.clone(), pawns: 0 }.fmt(f)
    }
}

/// Such as `R against NPP`.
impl fmt::Display for Dealt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [gets, gives] = [-self.pawns, self.pawns].map(|pawns| "P".repeat(pawns.max(0) as usize));
        let and_pawns =
            |thing: &str| if gets.is_empty() { thing.into() } else { format!("{thing} and {gets}") };
        let (ours, theirs) = match &self.imbalance {
            Imbalance::Trade(ours, theirs) => {
                (String::from_iter(ours) + &gets, String::from_iter(theirs) + &gives)
            }
            Imbalance::Shift => (and_pawns("shifts"), gives),
            Imbalance::BishopPair => (and_pawns("bishops on both colours"), gives),
            Imbalance::AdvancedPawn(rank) => (and_pawns(&format!("a pawn on rank {rank}")), gives),
        };
        let or_nothing = |pieces: String| if pieces.is_empty() { "nothing".into() } else { pieces };
        write!(f, "{} against {}", or_nothing(ours), or_nothing(theirs))
    }
}

/// What to value, each with the odds that `worth` guesses are level. Besides its own asset, an imbalance
/// holds only earlier ones: a piece meets the cheaper pieces that come nearest to it, and the cheapest meets pawns.
/// Only what both sides start with can be given as odds.
pub fn design(variant: &Variant, features: &Features, worth: &dyn Fn(char) -> f64) -> Vec<(Asset, Dealt)> {
    let start = variant.start();
    let at_start = |letter| {
        Color::BOTH.map(|color| owned(&start, color, letter) as usize).into_iter().min().unwrap_or(0)
    };
    if at_start('P') == 0 {
        return Vec::new();
    }
    let small = [
        (Asset::Shift, Imbalance::Shift, 1),
        (Asset::BishopPair, Imbalance::BishopPair, 2),
        (Asset::AdvancedPawn, Imbalance::AdvancedPawn(variant.pawn_rules().veteran_rank), 0),
    ];
    let small = small
        .into_iter()
        .filter(|(asset, _, bishops)| features.assets.contains(asset) && at_start('B') >= *bishops);
    let mut found: Vec<_> =
        small.map(|(asset, imbalance, _)| (asset, Dealt { imbalance, pawns: 0 })).collect();
    let mut pieces: Vec<char> = variant
        .pieces()
        .filter(|piece| !piece.is_king)
        .map(|piece| piece.letter)
        .filter(|&letter| at_start(letter) > 0)
        .collect();
    pieces.sort_by(|&a, &b| worth(a).total_cmp(&worth(b)));
    for (place, &piece) in pieces.iter().enumerate() {
        let cheaper: Vec<char> =
            pieces[..place].iter().rev().flat_map(|&letter| vec![letter; at_start(letter).min(2)]).collect();
        let choices = (1..1_u32 << cheaper.len()).filter(|chosen| chosen.count_ones() <= 3);
        let rivals = choices.map(|chosen| {
            (0..cheaper.len()).filter(|i| chosen >> i & 1 == 1).map(|i| cheaper[i]).collect::<Vec<_>>()
        });
        let rest = |rivals: &[char]| worth(piece) - rivals.iter().map(|&rival| worth(rival)).sum::<f64>();
        // Every further piece adds its own error to this one's.
        let cost = |rivals: &Vec<char>| {
            rest(rivals).abs().max(TYPICAL_PAWNS) + 0.4 * rivals.len() as f64 + 0.01 * rest(rivals).abs()
        };
        let rivals = rivals.min_by(|a, b| cost(a).total_cmp(&cost(b))).unwrap_or_default();
        found.push((
            Asset::Piece(piece),
            Dealt { pawns: rest(&rivals).round() as i32, imbalance: Imbalance::Trade(vec![piece], rivals) },
        ));
    }
    found.retain(|(_, odds)| odds.imbalance.can_be_dealt(variant, 0));
    found
}

/// A piece's side, capital letter, and whether it is a bishop without its shift.
type Piece = (Color, char, bool);

struct Armies {
    board: BTreeMap<Square, Piece>,
    hands: Vec<(Color, char)>,
}

impl Armies {
    /// Takes one such piece off the board.
    fn lift(&mut self, color: Color, letter: char, rng: &mut ChaCha8Rng) -> Option<(Square, Piece)> {
        let such = self.board.iter().filter(|(_, piece)| (piece.0, piece.1) == (color, letter));
        let square = *such.choose(rng)?.0;
        self.board.remove_entry(&square)
    }

    /// Takes one such piece away, and from a hand only if the board has none. False if there is none.
    fn take(&mut self, color: Color, letter: char, rng: &mut ChaCha8Rng) -> bool {
        let held = self.hands.iter().position(|&held| held == (color, letter));
        self.lift(color, letter, rng).is_some() || held.map(|index| self.hands.remove(index)).is_some()
    }
}

impl Dealt {
    /// The pieces that these odds take from each side, where they favour `color`.
    pub fn losses(&self, color: Color) -> Vec<(Color, char)> {
        let giver = if self.pawns > 0 { color } else { !color };
        let mut losses = vec![(giver, 'P'); self.pawns.unsigned_abs() as usize];
        if let Imbalance::Trade(ours, theirs) = &self.imbalance {
            losses.extend(ours.iter().map(|&letter| (!color, letter)));
            losses.extend(theirs.iter().map(|&letter| (color, letter)));
        }
        losses
    }

    /// A start position with these odds, in favour of `color`.
    pub fn deal(&self, variant: &Variant, color: Color, rng: &mut ChaCha8Rng) -> Result<Position> {
        let start = variant.start();
        let piece_at = |square| {
            start.piece_at(square).map(|piece| (square, (piece.color, piece.letter, !piece.can_shift)))
        };
        let losses = self.losses(color);
        for _ in 0..TRIES {
            let hands = Color::BOTH.into_iter().flat_map(|side| start.hand(side));
            let mut armies = Armies {
                board: variant.squares().filter_map(piece_at).collect(),
                hands: hands.map(|piece| (piece.color, piece.letter)).collect(),
            };
            if losses.iter().all(|&(loser, letter)| armies.take(loser, letter, rng))
                && self.imbalance.apply(variant, &mut armies, color, rng).is_some()
                && let Some(position) = set_up(variant, &armies)
            {
                return Ok(position);
            }
        }
        bail!(Data, "no start position of {} has {self}", variant.name())
    }
}

impl Imbalance {
    fn can_be_dealt(&self, variant: &Variant, pawns: i32) -> bool {
        let (odds, rng) = (Dealt { imbalance: self.clone(), pawns }, &mut seeded(0, format_args!("design")));
        Color::BOTH.iter().all(|&color| odds.deal(variant, color, rng).is_ok())
    }

    /// The pawns that can be given for it.
    pub fn pawn_range(&self, variant: &Variant) -> RangeInclusive<i32> {
        let most =
            |sign: i32| (1..).take_while(|&pawns| self.can_be_dealt(variant, sign * pawns)).count() as i32;
        -most(-1)..=most(1)
    }

    /// Deals what is more than a loss of pieces.
    fn apply(&self, variant: &Variant, armies: &mut Armies, us: Color, rng: &mut ChaCha8Rng) -> Option<()> {
        match self {
            Imbalance::Trade(..) => {}
            Imbalance::Shift => armies.board.values_mut().for_each(|piece| piece.2 |= piece.0 != us),
            Imbalance::AdvancedPawn(rank) => {
                let (from, pawn) = armies.lift(us, 'P', rng)?;
                let to = variant.square(
                    variant.file_of(from),
                    if us == Color::White { rank - 1 } else { variant.ranks() - rank },
                )?;
                armies.board.insert(to, pawn).is_none().then_some(())?;
            }
            // Both sides' pieces are shuffled, so that neither has the better squares.
            Imbalance::BishopPair => {
                for color in Color::BOTH {
                    let movable =
                        armies.board.iter().filter(|(_, piece)| piece.0 == color && !"PKR".contains(piece.1));
                    let (mut squares, pieces): (Vec<Square>, Vec<char>) =
                        movable.map(|(&square, piece)| (square, piece.1)).unzip();
                    let on_both_colours = |squares: &[Square]| {
                        let bishops = || squares.iter().zip(&pieces).filter(|(_, letter)| **letter == 'B');
                        bishops().any(|(&square, _)| variant.is_dark(square))
                            && bishops().any(|(&square, _)| !variant.is_dark(square))
                    };
                    squares.shuffle(rng);
                    (on_both_colours(&squares) == (color == us)).then_some(())?;
                    armies.board.extend(
                        squares
                            .into_iter()
                            .zip(pieces)
                            .map(|(square, letter)| (square, (color, letter, true))),
                    );
                }
            }
        }
        Some(())
    }
}

/// The position of `armies`, with the walls of the start and every castling right that still has its rook.
fn set_up(variant: &Variant, armies: &Armies) -> Option<Position> {
    let start = variant.start();
    let cased =
        |color, letter: char| if color == Color::White { letter } else { letter.to_ascii_lowercase() };
    let cell = |square| match armies.board.get(&square) {
        Some(&(color, 'B', true)) if variant.has_shift() => Some(format!("{}~", cased(color, 'B'))),
        Some(&(color, letter, _)) => Some(cased(color, letter).into()),
        None => (start.is_wall(square) || variant.is_hole(square)).then(|| "*".into()),
    };
    let row = |rank: u8| {
        let cells = Vec::from_iter((0..variant.files()).map(|file| cell(variant.square(file, rank)?)));
        let runs = cells.chunk_by(|a, b| a.is_none() && b.is_none());
        String::from_iter(runs.map(|run| run[0].clone().unwrap_or_else(|| run.len().to_string())))
    };
    let mut placement = (0..variant.ranks()).rev().map(row).collect::<Vec<_>>().join("/");
    if !armies.hands.is_empty() {
        placement +=
            &format!("[{}]", String::from_iter(armies.hands.iter().map(|held| cased(held.0, held.1))));
    }
    let start = start.fen();
    let fields: Vec<&str> = start.split(' ').collect();
    let with_rights = |rights: &str| variant.position(&format!("{placement} {} {rights}", fields[1])).ok();
    let rights: String =
        fields[2].chars().filter(|right| with_rights(&right.to_string()).is_some()).collect();
    with_rights(&rights).filter(|position| position.status() == Status::Ongoing && !position.in_check())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odds_take_away_the_named_piece_and_nothing_else() {
        for (name, letter) in
            [("seirawan", 'H'), ("crazyhouse", 'Q'), ("omega", 'Q'), ("pocketknight", 'Q'), ("shogi", 'R')]
        {
            let variant = Variant::builtin(name).unwrap();
            let odds = Dealt { imbalance: Imbalance::Trade(vec![letter], Vec::new()), pawns: 0 };
            let dealt = odds.deal(&variant, Color::White, &mut seeded(1, format_args!("test"))).unwrap();
            let marks = |position: &Position| {
                let fen = position.fen();
                String::from_iter(fen.chars().take_while(|&c| c != ' ').filter(|c| !c.is_ascii_digit()))
            };
            assert_eq!(
                marks(&dealt),
                marks(&variant.start()).replace(letter.to_ascii_lowercase(), ""),
                "{name}"
            );
        }
    }
}
