//! A position as a stack of boards.

use crate::board::{Bitboard, Board, Counting, Geometry, Passing, PieceType, Tables};
use crate::{Color, Position, Variant, with_board};

#[derive(Clone, Copy, Debug)]
enum Plane {
    Pieces(Color, PieceType),
    WhiteToMove,
    Castling,
    EnPassant,
    Clock,
    ClockHigh,
    Unmoved,
    Checks(Color),
    Count,
    CountLimit,
    CastlingBan,
    Holes,
    InHand(Color, PieceType),
    Promoted,
    Walls,
    Passed,
    Waiting,
    MovesMade,
    TurnLength,
}

/// Writes the whole state of a variant's positions as bytes, by plane, rank and file.
///
/// ```
/// use symchess_core::{Planes, Variant};
///
/// let russian = Variant::builtin("russian")?;
/// let planes = Planes::new(&russian);
/// let mut bytes = vec![0; planes.bytes()];
/// planes.write(&russian.start(), &mut bytes);
/// let bishops = planes.names().iter().position(|name| name == "B").unwrap();
/// assert_eq!(bytes[81 * bishops..][..9], [0, 0, 1, 0, 0, 0, 1, 0, 0]);
/// # Ok::<(), symchess_core::VariantError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Planes {
    variant: Variant,
    planes: Vec<Plane>,
}

impl Planes {
    /// The planes that the rules of `variant` need.
    pub fn new(variant: &Variant) -> Planes {
        let rules = variant.rules();
        let pieces = |color| rules.types().map(move |piece_type| Plane::Pieces(color, piece_type));
        let hand = |color| {
            rules.types().filter(|&own| rules.can_be_held(own)).map(move |own| Plane::InHand(color, own))
        };
        let (counts_checks, counts) = (rules.end.checks_to_win > 0, rules.end.counting != Counting::None);
        let only_turns_over = rules.has_promoted_sides()
            && rules.promotion.pieces.iter().all(|&choice| rules.piece(choice).unpromoted.is_some());
        let state = [
            (Plane::WhiteToMove, true),
            (Plane::Castling, true),
            (Plane::EnPassant, true),
            (Plane::Clock, true),
            (Plane::ClockHigh, (256..u16::MAX).contains(&rules.clock_limit)),
            (Plane::Unmoved, rules.unmoved.at_start() != 0),
            (Plane::Checks(Color::White), counts_checks),
            (Plane::Checks(Color::Black), counts_checks),
            (Plane::Count, counts),
            (Plane::CountLimit, counts),
            (Plane::CastlingBan, rules.castling_banned_plies > 0),
            (Plane::Holes, rules.holes.any()),
            (Plane::Promoted, rules.drops.is_some_and(|drops| drops.demote) && !only_turns_over),
            (Plane::Walls, rules.has_walls()),
            (Plane::Passed, rules.passing != Passing::Never),
            (Plane::Waiting, rules.turns.are_long()),
            (Plane::MovesMade, rules.turns.are_long()),
            (Plane::TurnLength, rules.turns.are_long()),
        ];
        let state = state.into_iter().filter_map(|(plane, is_needed)| is_needed.then_some(plane));
        Planes {
            variant: variant.clone(),
            planes: Color::BOTH
                .into_iter()
                .flat_map(pieces)
                .chain(state)
                .chain(Color::BOTH.into_iter().flat_map(hand))
                .collect(),
        }
    }

    /// Each plane's name. Those of pieces are as FEN writes them.
    pub fn names(&self) -> Vec<String> {
        let name = |&plane: &Plane| match plane {
            Plane::Pieces(color, piece_type) => {
                let mut symbol = String::new();
                crate::fen::push_piece(self.variant.rules(), color, piece_type, &mut symbol);
                symbol
            }
            Plane::WhiteToMove => "white_to_move".into(),
            Plane::Castling => "castling".into(),
            Plane::EnPassant => "en_passant".into(),
            Plane::Clock => "clock".into(),
            Plane::ClockHigh => "clock_high".into(),
            Plane::Unmoved => "unmoved".into(),
            Plane::Checks(color) => ["white_checks", "black_checks"][color.index()].into(),
            Plane::Count => "count".into(),
            Plane::CountLimit => "count_limit".into(),
            Plane::CastlingBan => "castling_ban".into(),
            Plane::Holes => "holes".into(),
            Plane::Promoted => "promoted".into(),
            Plane::Walls => "walls".into(),
            Plane::Passed => "passed".into(),
            Plane::Waiting => "waiting".into(),
            Plane::MovesMade => "moves_made".into(),
            Plane::TurnLength => "turn_length".into(),
            Plane::InHand(color, piece_type) => {
                format!(
                    "{}_hand_{}",
                    ["white", "black"][color.index()],
                    self.variant.rules().letter(piece_type)
                )
            }
        };
        self.planes.iter().map(name).collect()
    }

    /// The size of one position.
    pub fn bytes(&self) -> usize {
        self.planes.len() * self.variant.rules().size.area()
    }

    /// Writes a position of the variant into `zeros`, which must hold [`Planes::bytes`] zeros.
    pub fn write(&self, position: &Position, zeros: &mut [u8]) {
        with_board!(position, |board, t| self.write_board(board, t, zeros));
    }

    fn write_board<G: Geometry>(&self, board: &Board<G>, t: &Tables<G>, zeros: &mut [u8]) {
        let (rules, state) = (&t.rules, board.state());
        let mark = |out: &mut [u8], squares: G::Bitboard| {
            squares.squares().for_each(|square| out[square.index()] = 1)
        };
        let fill = |out: &mut [u8], value: u32| out.fill(value.min(255) as u8);
        let has_high = (256..u16::MAX).contains(&rules.clock_limit);
        for (&plane, out) in self.planes.iter().zip(zeros.chunks_exact_mut(rules.size.area())) {
            match plane {
                Plane::Pieces(color, piece_type) => mark(out, board.pieces(color, piece_type)),
                Plane::WhiteToMove => fill(out, (board.turn == Color::White).into()),
                Plane::Castling => {
                    let rights = (0..4).filter(|right| board.castling >> right & 1 == 1);
                    let rooks = rights.filter_map(|right| board.castle(t, right)).map(|c| c.rook_from);
                    mark(out, G::Bitboard::from_squares(rooks));
                }
                Plane::EnPassant => {
                    let victim = board
                        .en_passant
                        .filter(|_| t.keeps_en_passant_victim())
                        .map(|_| state.en_passant_victim);
                    mark(
                        out,
                        G::Bitboard::from_squares(board.en_passant.into_iter().chain(victim))
                            | board.passed_squares(t),
                    );
                }
                Plane::Clock => fill(out, (if has_high { board.clock % 256 } else { board.clock }).into()),
                Plane::ClockHigh => fill(out, (board.clock / 256).into()),
                Plane::Unmoved => {
                    mark(out, board.unmoved_pieces(t, Color::White) | board.unmoved_pieces(t, Color::Black));
                }
                Plane::Checks(color) => fill(out, state.checks[color.index()].into()),
                Plane::Count => fill(out, state.count.into()),
                Plane::CountLimit => fill(out, state.count_limit.into()),
                Plane::CastlingBan => fill(out, rules.castling_banned_plies.saturating_sub(board.ply)),
                Plane::Holes => mark(out, G::Bitboard::narrow(rules.holes)),
                Plane::Promoted => mark(out, board.promoted()),
                Plane::Walls => mark(out, board.walls()),
                Plane::Passed => fill(out, board.follows_a_pass().into()),
                Plane::Waiting => fill(out, board.is_waiting().into()),
                Plane::MovesMade => fill(out, state.turn.made().into()),
                Plane::TurnLength => fill(out, state.turn.length().into()),
                Plane::InHand(color, piece_type) => fill(out, board.in_hand(color, piece_type).into()),
            }
        }
    }
}
