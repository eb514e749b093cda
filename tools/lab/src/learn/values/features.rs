//! The things that are valued, and how many more of each White has than Black.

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

impl Asset {
    /// Whether it is on the board, as the colour and the move are not.
    pub fn is_material(self) -> bool {
        !matches!(self, Asset::White | Asset::Move)
    }
}

/// For each asset, White's count less Black's.
pub type Counts = Vec<i8>;

pub struct Features {
    /// The pawn comes first.
    pub assets: Vec<Asset>,
    /// The letter of the piece that moves as a knight.
    pub knight: Option<char>,
    /// The letters of the pieces that move as a bishop.
    bishops: Vec<char>,
    veteran_rank: u8,
    non_pawn_pieces_at_start: u32,
}

impl Features {
    pub fn of(variant: &Variant) -> Features {
        let (veteran_rank, start) = (variant.pawn_rules().veteran_rank, variant.start());
        let bishops: Vec<char> =
            variant.pieces().filter(|piece| piece.moves_as_bishop()).map(|piece| piece.letter).collect();
        let mut assets = vec![Asset::Piece('P')];
        assets
            .extend(variant.pieces().filter(|piece| !piece.is_king).map(|piece| Asset::Piece(piece.letter)));
        assets.extend(variant.has_shift().then_some(Asset::Shift));
        assets.extend((!bishops.is_empty()).then_some(Asset::BishopPair));
        assets.extend((veteran_rank != 0).then_some(Asset::AdvancedPawn));
        assets.extend([Asset::White, Asset::Move]);
        let knight = variant.pieces().find(|piece| piece.moves_as("N")).map(|piece| piece.letter);
        Features { assets, knight, bishops, veteran_rank, non_pawn_pieces_at_start: non_pawn_pieces(&start) }
    }

    /// Whether there are pawns to measure by, and anything else to measure.
    pub fn can_be_valued(variant: &Variant) -> bool {
        let has_pawns = Color::BOTH.iter().any(|&color| owned(&variant.start(), color, 'P') > 0);
        has_pawns && variant.pieces().any(|piece| !piece.is_king)
    }

    pub fn count(&self, position: &Position) -> Counts {
        self.assets
            .iter()
            .map(|&asset| self.held(position, asset, Color::White) - self.held(position, asset, Color::Black))
            .collect()
    }

    pub fn held(&self, position: &Position, asset: Asset, color: Color) -> i8 {
        let variant = position.variant();
        let count = match asset {
            Asset::Piece(letter) => owned(position, color, letter),
            Asset::Shift => position.shifts_left(color),
            Asset::AdvancedPawn => {
                let pawns = position.men(color).filter(|(_, piece)| piece.letter == 'P');
                pawns
                    .filter(|&(square, _)| variant.relative_rank(color, square) + 1 >= self.veteran_rank)
                    .count() as u32
            }
            Asset::BishopPair => {
                let bishops =
                    || position.men(color).filter(|(_, piece)| self.bishops.contains(&piece.letter));
                u32::from(
                    [true, false]
                        .iter()
                        .all(|&dark| bishops().any(|(square, _)| variant.is_dark(square) == dark)),
                )
            }
            Asset::White => u32::from(color == Color::White),
            Asset::Move => u32::from(color == position.turn()),
        };
        count as i8
    }

    /// 0, 1 or 2, by the thirds of the pieces that are gone.
    pub fn phase(&self, position: &Position) -> usize {
        (3 * self.non_pawn_pieces_at_start.saturating_sub(non_pawn_pieces(position))
            / self.non_pawn_pieces_at_start.max(1))
        .min(2) as usize
    }
}

/// How many such pieces a side has, on the board and in hand.
pub fn owned(position: &Position, color: Color, letter: char) -> u32 {
    position.count(color, letter) + position.hand(color).filter(|piece| piece.letter == letter).count() as u32
}

fn non_pawn_pieces(position: &Position) -> u32 {
    Color::BOTH.iter().map(|&color| position.officer_count(color)).sum()
}
