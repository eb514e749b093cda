//! Start positions in which one side has something that the other lacks.

use std::collections::BTreeMap;
use std::fmt;

use rand::seq::{IteratorRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use symchess_core::{Color, Position, Square, Status, Variant};

use super::features::{Asset, Features};
use crate::error::{Result, bail};

/// A side that lacks more pawns than this has a different game, not a handicap.
const MOST_PAWNS: usize = 3;
/// The pawn and the minor pieces get this many shares of the games, since every other value rests on them.
const FOUNDATION_SHARES: usize = 3;
const DEAREST_MINOR: f64 = 4.6;
const TRIES: usize = 500;

/// What the favoured side has.
#[derive(Clone, Debug, PartialEq)]
pub enum Imbalance {
    /// The first men, against the second.
    Trade(Vec<char>, Vec<char>),
    /// Shifts, against bishops that have spent theirs.
    Shift,
    /// Spent bishops on both colours, against spent bishops on one.
    BishopPair,
    /// One pawn on this rank, from 1, against pawns at home.
    AdvancedPawn(u8),
}

impl fmt::Display for Imbalance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Imbalance::Trade(ours, theirs) if theirs.is_empty() => {
                write!(f, "{} against nothing", String::from_iter(ours))
            }
            Imbalance::Trade(ours, theirs) => {
                write!(f, "{} against {}", String::from_iter(ours), String::from_iter(theirs))
            }
            Imbalance::Shift => f.write_str("shifts against none"),
            Imbalance::BishopPair => f.write_str("bishops on both colours against one"),
            Imbalance::AdvancedPawn(rank) => write!(f, "a pawn on rank {rank} against one at home"),
        }
    }
}

/// Sets each piece against the cheaper men that come nearest to its worth, so that a chain of near
/// balances leads from every piece down to the pawn. `worth` is a guess, in pawns.
/// An imbalance is listed once for each share of the games that it gets.
pub fn design(variant: &Variant, features: &Features, worth: &dyn Fn(char) -> f64) -> Result<Vec<Imbalance>> {
    let start = variant.start();
    let at_start = |letter| {
        Color::BOTH
            .map(|color| features.held(&start, Asset::Piece(letter), color))
            .into_iter()
            .min()
            .unwrap_or(0) as usize
    };
    if at_start('P') == 0 {
        bail!(
            Data,
            "{} starts without pawns on both sides, so there are no pawn odds to measure by",
            variant.name()
        );
    }
    let mut pieces: Vec<char> =
        variant.pieces().skip(1).map(|piece| piece.letter).filter(|&letter| at_start(letter) > 0).collect();
    pieces.sort_by(|&a, &b| worth(a).total_cmp(&worth(b)));
    let mut found = vec![Imbalance::Trade(vec!['P'], Vec::new()); FOUNDATION_SHARES];
    for (place, &piece) in pieces.iter().enumerate() {
        let cheaper: Vec<char> =
            pieces[..place].iter().flat_map(|&letter| vec![letter; at_start(letter).min(2)]).collect();
        let mut best = (f64::INFINITY, Vec::new());
        for chosen in (0..1_u32 << cheaper.len()).filter(|chosen| chosen.count_ones() <= 3) {
            for pawns in 0..=MOST_PAWNS.min(at_start('P')) {
                let mut men: Vec<char> =
                    (0..cheaper.len()).rev().filter(|i| chosen >> i & 1 == 1).map(|i| cheaper[i]).collect();
                men.extend(vec!['P'; pawns]);
                // Every further piece adds its own error to this one's.
                let cost = (worth(piece) - men.iter().map(|&man| worth(man)).sum::<f64>()).abs()
                    + 0.4 * f64::from(chosen.count_ones());
                if cost < best.0 {
                    best = (cost, men);
                }
            }
        }
        let shares = if worth(piece) <= DEAREST_MINOR { FOUNDATION_SHARES } else { 1 };
        found.extend(vec![Imbalance::Trade(vec![piece], best.1); shares]);
    }
    let has = |asset| features.assets.contains(&asset);
    found.extend((has(Asset::Shift) && at_start('B') > 0).then_some(Imbalance::Shift));
    found.extend((has(Asset::BishopPair) && at_start('B') >= 2).then_some(Imbalance::BishopPair));
    found.extend(
        has(Asset::AdvancedPawn).then_some(Imbalance::AdvancedPawn(variant.pawn_rules().veteran_rank)),
    );
    let rng = &mut crate::seed::seeded(0, format_args!("design"));
    found.retain(|imbalance| Color::BOTH.iter().all(|&color| imbalance.deal(variant, color, rng).is_ok()));
    Ok(found)
}

/// A man's side, capital letter, and whether it is a bishop without its shift.
type Men = BTreeMap<Square, (Color, char, bool)>;

impl Imbalance {
    /// A start position with this imbalance in favour of `color`.
    pub fn deal(&self, variant: &Variant, color: Color, rng: &mut ChaCha8Rng) -> Result<Position> {
        let start = variant.start();
        let man_at =
            |square| start.piece_at(square).map(|man| (square, (man.color, man.letter, !man.can_shift)));
        for _ in 0..TRIES {
            let mut men: Men = variant.squares().filter_map(man_at).collect();
            if self.apply(variant, &mut men, color, rng).is_some()
                && let Some(position) = set_up(variant, &men)
            {
                return Ok(position);
            }
        }
        bail!(Data, "no start position of {} has {self}", variant.name())
    }

    fn apply(&self, variant: &Variant, men: &mut Men, us: Color, rng: &mut ChaCha8Rng) -> Option<()> {
        let mut take = |men: &mut Men, color, letter| {
            let (&square, _) = men.iter().filter(|(_, man)| (man.0, man.1) == (color, letter)).choose(rng)?;
            men.remove_entry(&square)
        };
        match self {
            Imbalance::Trade(ours, theirs) => {
                for (letters, loser) in [(ours, !us), (theirs, us)] {
                    letters.iter().try_for_each(|&letter| take(men, loser, letter).map(drop))?;
                }
            }
            Imbalance::Shift => men.values_mut().for_each(|man| man.2 |= man.0 != us),
            Imbalance::AdvancedPawn(rank) => {
                let (from, pawn) = take(men, us, 'P')?;
                let to = variant.square(
                    variant.file_of(from),
                    if us == Color::White { rank - 1 } else { variant.ranks() - rank },
                )?;
                men.insert(to, pawn).is_none().then_some(())?;
            }
            // Both sides' pieces are shuffled, so that neither has the better squares.
            Imbalance::BishopPair => {
                for color in Color::BOTH {
                    let movable = men.iter().filter(|(_, man)| man.0 == color && !"PKR".contains(man.1));
                    let (mut squares, pieces): (Vec<Square>, Vec<char>) =
                        movable.map(|(&square, man)| (square, man.1)).unzip();
                    let on_both_colours = |squares: &[Square]| {
                        let bishops = || squares.iter().zip(&pieces).filter(|(_, letter)| **letter == 'B');
                        bishops().any(|(&square, _)| variant.is_dark(square))
                            && bishops().any(|(&square, _)| !variant.is_dark(square))
                    };
                    squares.shuffle(rng);
                    (on_both_colours(&squares) == (color == us)).then_some(())?;
                    men.extend(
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

/// The position of `men`, with every castling right that still has its rook.
fn set_up(variant: &Variant, men: &Men) -> Option<Position> {
    let row = |rank: u8| {
        let cells: Vec<_> = (0..variant.files()).map(|file| men.get(&variant.square(file, rank)?)).collect();
        let text = |run: &[Option<&(Color, char, bool)>]| match run[0] {
            None => run.len().to_string(),
            Some(&(color, letter, spent)) => {
                let mark = if letter == 'B' && spent { "~" } else { "" };
                format!("{}{mark}", if color == Color::White { letter } else { letter.to_ascii_lowercase() })
            }
        };
        cells.chunk_by(|a, b| a.is_none() && b.is_none()).map(text).collect::<String>()
    };
    let placement = (0..variant.ranks()).rev().map(row).collect::<Vec<_>>().join("/");
    let start = variant.start().fen();
    let fields: Vec<&str> = start.split(' ').collect();
    let with_rights = |rights: &str| variant.position(&format!("{placement} {} {rights}", fields[1])).ok();
    let rights: String =
        fields[2].chars().filter(|right| with_rights(&right.to_string()).is_some()).collect();
    with_rights(&rights).filter(|position| position.status() == Status::Ongoing && !position.in_check())
}
