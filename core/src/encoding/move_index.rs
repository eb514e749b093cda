//! A number for every move that a variant could have.

use std::collections::BTreeSet;

use crate::betza::{Movement, WAZIR, reflections};
use crate::board::{Bitboard, PieceType, Rules, U256};
use crate::{Color, Gait, Move, Position, Square, Variant};

/// A move as UCI writes it: two squares, and the capital letter of any promotion. A drop has its target
/// twice, and the letter of the piece.
type Coordinates = (Square, Square, Option<char>);

/// Every move that some piece of a variant could make, ordered by origin, target and promotion letter.
/// Where the mover chooses the square of a wall, each of those has a number for every square in turn.
///
/// ```
/// use symchess_core::{MoveIndex, Variant};
///
/// let chess = Variant::builtin("chess")?;
/// let (index, [a1, b1]) = (MoveIndex::new(&chess), ["a1", "b1"].map(|name| chess.parse_square(name).unwrap()));
/// assert_eq!((index.moves().len(), index.of((a1, b1, None))), (1968, Some(0)));
/// # Ok::<(), symchess_core::VariantError>(())
/// ```
#[derive(Clone, Debug)]
pub struct MoveIndex {
    moves: Vec<Coordinates>,
    /// The squares of the board where a move has a wall to choose, and else 0.
    walls: usize,
}

impl MoveIndex {
    /// The index of `variant`, which depends on its rules alone.
    pub fn new(variant: &Variant) -> MoveIndex {
        let (rules, mut moves) = (variant.rules(), BTreeSet::new());
        let size = rules.size;
        for (color, from) in
            Color::BOTH.into_iter().flat_map(|color| size.squares().map(move |at| (color, at)))
        {
            let non_pawns = rules.piece_types[1..]
                .iter()
                .flat_map(|piece_type| [&piece_type.movement, &piece_type.first_move]);
            let beside = reflections(WAZIR).into_iter().filter(|_| variant.has_shift() || variant.has_swap());
            let plain = (non_pawns.flat_map(|movement| targets(rules, color, from, movement)))
                .chain(beside.filter_map(|step| size.step(from, step)))
                .chain(
                    rules
                        .non_pawns()
                        .chain([PieceType::KING])
                        .flat_map(|own| local_targets(rules, color, from, own)),
                )
                .chain(variant.has_passes().then_some(from))
                .chain(castling_targets(rules, from));
            let plain = Vec::from_iter(plain);
            moves.extend(plain.iter().map(|&to| (from, to, None)));
            let is_gate = rules.has_gating() && size.own_rank(color, from) == 0;
            let kings = rules.castles.iter().flatten().filter(|c| c.rook_from == from).map(|c| c.king_from);
            let gating = plain.into_iter().chain(kings).filter(|_| is_gate);
            let drop = rules.drops.filter(|drops| drops.as_move).map(|_| from);
            for to in gating.chain(drop) {
                let held = rules.types().filter(|&own| rules.can_be_held(own)).map(|own| rules.piece(own));
                let entering = held.filter(|piece| piece.drop_region[color.index()].has(from));
                for piece in entering {
                    let promoted = piece.promoted.filter(|_| rules.drops.is_some_and(|drops| drops.promoted));
                    let letters = promoted.map(|own| rules.letter(own)).into_iter().chain([piece.letter]);
                    moves.extend(letters.map(|letter| (from, to, Some(letter))));
                }
            }
            moves.extend(
                other_promotions(variant, color, from)
                    .into_iter()
                    .map(|(to, new)| (from, to, Some(rules.letter(new)))),
            );
            for piece_type in rules.promoting_pieces().types() {
                let piece = rules.piece(piece_type);
                let reach =
                    [&piece.movement, &piece.first_move].map(|moves| targets(rules, color, from, moves));
                let local = local_targets(rules, color, from, piece_type);
                let zone = U256::from_squares(reach.concat().into_iter().chain(local))
                    & rules.promotion.squares[color.index()];
                for choice in piece.promotes_to[color.index()].types() {
                    moves.extend(zone.squares().map(|to| (from, to, Some(rules.letter(choice)))));
                }
            }
            for to in pawn_targets(variant, color, from) {
                let promotes = rules.promotion.squares[color.index()].has(to);
                let letters = variant.promotion_pieces().into_iter().filter(|_| promotes).map(Some);
                moves.extend(letters.chain([None]).map(|letter| (from, to, letter)));
            }
        }
        let is_on_board = |&(from, to, _): &Coordinates| !rules.holes.has(from) && !rules.holes.has(to);
        let walls = if rules.walls.rule.is_chosen() { size.area() } else { 0 };
        MoveIndex { moves: moves.into_iter().filter(is_on_board).collect(), walls }
    }

    /// How many numbers there are.
    pub fn size(&self) -> usize {
        self.moves.len() * self.walls.max(1)
    }

    /// The move that a number stands for, and its wall if that is chosen.
    pub fn get(&self, number: usize) -> Option<(Coordinates, Option<Square>)> {
        let wall = number.checked_rem(self.walls).map(Square::numbered);
        Some((*self.moves.get(number / self.walls.max(1))?, wall))
    }

    /// The number of a move with these coordinates and this wall.
    pub fn with_wall(&self, mv: (Square, Square, Option<char>), wall: Option<Square>) -> Option<usize> {
        match self.walls {
            0 => self.of(mv),
            squares => Some(self.of(mv)? * squares + wall?.index()),
        }
    }

    /// The number of a move of `position`, which every legal one has.
    pub fn of_move(&self, position: &Position, mv: Move) -> Option<usize> {
        self.with_wall(position.coordinates(mv), mv.wall())
    }

    /// The moves without their walls. Where no wall is chosen, this is the move that each number stands for.
    pub fn moves(&self) -> &[(Square, Square, Option<char>)] {
        &self.moves
    }

    /// The place of a move in [`MoveIndex::moves`].
    pub fn of(&self, mv: (Square, Square, Option<char>)) -> Option<usize> {
        self.moves.binary_search(&mv).ok()
    }
}

fn targets(rules: &Rules, color: Color, from: Square, movement: &Movement) -> Vec<Square> {
    let along = |(gait, (x, y), ranges): (Gait, (i32, i32), [u8; 2])| {
        let hops = matches!(gait, Gait::Cannon | Gait::Grasshopper);
        let range = if hops { usize::MAX } else { ranges[0].max(ranges[1]).into() };
        rules.size.walk(from, (x * color.sign(), y * color.sign())).take(range)
    };
    movement.ways().into_iter().flat_map(along).collect()
}

fn local_targets(rules: &Rules, color: Color, from: Square, piece_type: PieceType) -> Vec<Square> {
    let piece = rules.piece(piece_type);
    let (squares, mut reach) =
        (piece.local_squares[color.index()], targets(rules, color, from, &piece.local_moves));
    reach.retain(|&to| squares.has(from) && squares.has(to));
    reach
}

/// The moves by which a piece turns over or a pawn promotes in place, each with the new type.
fn other_promotions(variant: &Variant, color: Color, from: Square) -> Vec<(Square, PieceType)> {
    let (rules, mut found) = (variant.rules(), Vec::new());
    let zone = rules.promotion.squares[color.index()];
    for own in rules.types() {
        let Some(new) = rules.other_side(own) else { continue };
        let reach = match own {
            PieceType::PAWN => pawn_targets(variant, color, from),
            _ => [
                targets(rules, color, from, &rules.piece(own).movement),
                local_targets(rules, color, from, own),
            ]
            .concat(),
        };
        found.extend(reach.into_iter().filter(|&to| zone.has(from) || zone.has(to)).map(|to| (to, new)));
    }
    for new in rules.pawn_promotions(color).types().filter(|_| rules.promotion.in_place) {
        let reach = [
            targets(rules, color, from, &rules.piece(new).movement),
            local_targets(rules, color, from, new),
            vec![from],
        ];
        found.extend(reach.concat().into_iter().map(|to| (to, new)));
    }
    found
}

fn castling_targets(rules: &Rules, from: Square) -> Vec<Square> {
    let (size, castles) = (rules.size, rules.castles.iter().flatten());
    if !rules.chess960 {
        let own = castles.filter(|castle| castle.king_from == from);
        let all =
            own.flat_map(|&castle| castle.longer().filter(|_| rules.castles_any_distance).chain([castle]));
        return all.map(|castle| castle.written_to()).collect();
    }
    let is_home = castles.map(|castle| size.rank(castle.king_to)).any(|rank| rank == size.rank(from));
    size.walk(from, (1, 0)).chain(size.walk(from, (-1, 0))).filter(|_| is_home).collect()
}

fn pawn_targets(variant: &Variant, color: Color, from: Square) -> Vec<Square> {
    let (rules, zones) = (variant.rules(), variant.pawn_zones(color));
    if !rules.may_stand(color, PieceType::PAWN, from) {
        return Vec::new();
    }
    let reach = |step, range: u8| rules.walk(color, from, step, range);
    let longest = 1 + u8::from(zones.double_step.has(from)) + u8::from(zones.triple_step.has(from));
    if rules.has_other_pawns {
        let doubles = rules.pawn.double_steps.iter().flat_map(|&step| reach(step, longest));
        let steps = targets(rules, color, from, &rules.piece(PieceType::PAWN).movement);
        return doubles.chain(steps).chain(local_targets(rules, color, from, PieceType::PAWN)).collect();
    }
    let (sideways, backward) = (zones.sideways.has(from).into(), zones.backward.has(from).into());
    let steps = [
        ((0, 1), longest),
        ((1, 1), 1),
        ((-1, 1), 1),
        ((1, 0), sideways),
        ((-1, 0), sideways),
        ((0, -1), backward),
    ];
    steps.into_iter().flat_map(|(step, range)| reach(step, range)).collect()
}
