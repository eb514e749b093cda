//! Where the terms of the general tier's rules lie. A variant has only those that its rules call for.

use symchess_core::Color;
use symchess_core::board::{ByType, PieceType, Rules, Tier, Walling};

use super::fairy_layout::{DISTANCES, Steps, steps_to};
use crate::style::{Style, last_move_wins};

/// The numbers of pieces to spare, of targets and of gates that are told apart.
pub const FEW: usize = 4;
pub const ARMY_STEPS: usize = 8;
pub const NEIGHBOUR_STEPS: usize = 6;
pub const FREEDOM_STEPS: usize = 16;
pub const OFFER_STEPS: usize = 6;
pub const WAITING_STEPS: usize = 12;

/// The first index of each table about the pieces that a side can give away. A second half is for the side to move.
pub struct OfferTerms {
    /// By the squares where it could offer a piece: without having to take back, and then the others.
    pub offers: usize,
    /// By the squares where it could go without being taken.
    pub waiting_moves: usize,
    /// For each type that would have to take: one offer, several, one from which it would attack again, several such.
    pub lured: ByType<usize>,
}

impl OfferTerms {
    fn new(rules: &Rules, mut add: impl FnMut(&str, Option<PieceType>, usize, usize) -> usize) -> OfferTerms {
        let (offers, waiting_moves) =
            (add("offers", None, OFFER_STEPS, 4), add("waiting_moves", None, WAITING_STEPS, 2));
        let mut lured = [0; _];
        for piece_type in rules.non_pawns().chain([PieceType::PAWN]) {
            lured[piece_type.index()] = add("lured", Some(piece_type), FEW, 2);
        }
        OfferTerms { offers, waiting_moves, lured }
    }
}

/// The first index of each table that the variant has. A second row is for the side to move.
pub struct GeneralTerms {
    /// For each type that can die out, by how many more a side can lose.
    pub spare_pieces: Option<usize>,
    /// For each last piece of such a type that is attacked.
    pub last_piece_attacked: Option<usize>,
    /// By how many more pieces of any type a side can lose.
    pub army_left: Option<usize>,
    /// By the enemy pieces that a side could capture, where it must.
    pub forced_targets: Option<usize>,
    pub offers: Option<OfferTerms>,
    /// By its own pieces beside its king, through which that can be blown up.
    pub king_neighbours: Option<usize>,
    /// By the squares that it attacks where a capture would blow up the enemy king: empty, and then full.
    pub blast_on_king: Option<usize>,
    /// By the value of its best explosion.
    pub best_blast: Option<usize>,
    /// By its gates, for each piece that has yet to be gated.
    pub gates_left: Option<usize>,
    /// By the moves that it has, without their walls.
    pub freedom: Option<usize>,
    /// For each square that it reaches first, in one move and in more.
    pub territory: Option<usize>,
    /// By the moves that a further kind of pawn needs to promote, from 1.
    pub pawn_type_distance: Option<usize>,
    pub pawn_types: Vec<(PieceType, Steps)>,
    /// For each side, whether it has a king to shelter and to be attacked.
    pub guards_king: [bool; 2],
}

impl GeneralTerms {
    /// `add` makes a table of a name, a piece, a width and a number of rows.
    pub fn new(
        rules: &Rules,
        mut add: impl FnMut(&str, Option<PieceType>, usize, usize) -> usize,
    ) -> GeneralTerms {
        let (is_general, style) = (rules.tier() == Tier::General, Style::of(rules));
        let offers = style.offers_win.then(|| OfferTerms::new(rules, &mut add));
        let mut add =
            |wanted: bool, name, width, rows| (wanted && is_general).then(|| add(name, None, width, rows));
        let (extinction, explodes, king) =
            (rules.end.extinction, rules.captures.explodes, rules.vital_king());
        let by_type = (extinction.types[0] | extinction.types[1]).any();
        let has_others =
            (extinction.types[0] | extinction.types[1]).types().any(|own| own != PieceType::KING);
        let king_explodes = explodes && king.is_some_and(|king| !rules.captures.spared.has(king));
        let keeps_walls = ![Walling::None, Walling::Duck].contains(&rules.walls.rule);
        let pawn_types = rules.other_pawn_types().types();
        let pawn_types =
            Vec::from_iter(pawn_types.map(|own| (own, steps_to(rules, own, rules.promotion.squares))));
        let has_king = |color: Color| match king {
            Some(PieceType::KING) => rules.royal.has_king[color.index()],
            king => king.is_some_and(|king| rules.start_counts[color.index()][king.index()] > 0),
        };
        GeneralTerms {
            spare_pieces: add(has_others, "spare_pieces", FEW, 1),
            last_piece_attacked: add(by_type, "last_piece_attacked", 1, 2),
            army_left: add(extinction.of_all, "army_left", ARMY_STEPS, 1),
            forced_targets: add(style.forces_captures, "forced_targets", FEW, 2),
            offers,
            king_neighbours: add(king_explodes, "king_neighbours", NEIGHBOUR_STEPS, 1),
            blast_on_king: add(king_explodes, "blast_on_king", FEW, 4),
            best_blast: add(explodes, "best_blast", FEW, 2),
            gates_left: add(rules.has_gating(), "gates_left", FEW, 1),
            freedom: add(last_move_wins(rules), "freedom", FREEDOM_STEPS, 2),
            territory: add(last_move_wins(rules) && keeps_walls, "territory", 2, 1),
            pawn_type_distance: add(!pawn_types.is_empty(), "pawn_type_distance", DISTANCES, 1),
            pawn_types,
            guards_king: Color::BOTH.map(has_king),
        }
    }
}
