//! The things that are valued, and how many more of each White has than Black.

use symchess_core::board::{Bits, Kind, Parts};
use symchess_core::{Color, Position, Variant};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Asset {
    /// A bishop counts here with or without its shift, and a pawn wherever it stands.
    Piece(char),
    /// A shift still to spend.
    Shift,
    /// A pawn on or past the veteran rank, whether or not the rule is on.
    AdvancedPawn,
    /// Bishops on both colours.
    BishopPair,
    White,
    Move,
}

/// For each asset, White's count less Black's.
pub type Counts = Vec<i8>;

pub struct Features {
    /// The pawn comes first.
    pub assets: Vec<Asset>,
    veteran_rank: i32,
    officers_at_start: u32,
}

impl Features {
    pub fn of(variant: &Variant) -> Features {
        let (rules, start) = (variant.rules(), variant.start());
        let has_bishop = rules.officers().any(|kind| variant.tables().parts(kind) == Parts::BISHOP);
        let mut assets = vec![Asset::Piece('P')];
        assets.extend(variant.pieces().skip(1).map(|piece| Asset::Piece(piece.letter)));
        assets.extend(rules.shift.map(|_| Asset::Shift));
        assets.extend(has_bishop.then_some(Asset::BishopPair));
        assets.extend((rules.pawn.veteran_rank != 0).then_some(Asset::AdvancedPawn));
        assets.extend([Asset::White, Asset::Move]);
        Features { assets, veteran_rank: rules.pawn.veteran_rank.into(), officers_at_start: officers(&start) }
    }

    pub fn count(&self, position: &Position) -> Counts {
        self.assets
            .iter()
            .map(|&asset| self.held(position, asset, Color::White) - self.held(position, asset, Color::Black))
            .collect()
    }

    pub fn held(&self, position: &Position, asset: Asset, color: Color) -> i8 {
        let (board, t) = (position.board(), position.variant().tables());
        let count = match asset {
            Asset::Piece(letter) => {
                t.rules.kind_of(letter).map_or(0, |kind| board.count_with_shifters(t, color, kind))
            }
            Asset::Shift => t.rules.shift.map_or(0, |shift| {
                board.men(color, shift.unspent).count().min(if shift.shared { 1 } else { u32::MAX })
            }),
            Asset::AdvancedPawn => {
                let advanced = |&square: &_| t.size().own_rank(color, square) + 1 >= self.veteran_rank;
                board.men(color, Kind::PAWN).squares().filter(advanced).count() as u32
            }
            Asset::BishopPair => {
                let bishops = u128::from_squares(
                    board.officers(color).squares().filter(|&s| t.parts(board.kind_at(s)) == Parts::BISHOP),
                );
                u32::from((bishops & t.dark).any() && (bishops & !t.dark).any())
            }
            Asset::White => u32::from(color == Color::White),
            Asset::Move => u32::from(color == position.turn()),
        };
        count as i8
    }

    /// 0, 1 or 2, by the thirds of the pieces that are gone.
    pub fn phase(&self, position: &Position) -> usize {
        (3 * self.officers_at_start.saturating_sub(officers(position)) / self.officers_at_start.max(1)).min(2)
            as usize
    }
}

fn officers(position: &Position) -> u32 {
    Color::BOTH.iter().map(|&color| position.board().officers(color).count()).sum()
}
