//! The pieces of a table, and the tables that their moves lead to.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use symchess_core::board::{Bitboard, Board, Geometry, PieceType, Rules};
use symchess_core::text::quote;
use symchess_core::{Color, Position, Variant};

use crate::Error;

use crate::scope::check_size;
use crate::symmetry::Symmetry;

/// Four bits for the number of each side's pieces of each type. The variants served have at most 12.
pub type Key = u128;

#[inline(always)]
fn key_of(color: Color, piece_type: PieceType) -> Key {
    1 << (64 * color.index() + 4 * piece_type.index())
}

#[inline(always)]
pub fn key_of_board<G: Geometry>(board: &Board<G>) -> Key {
    board.occupied().squares().map(|square| key_of(board.color_at(square), board.type_at(square))).sum()
}

/// White's pieces and Black's. Where the rules treat the colours alike, the stronger side is White.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material {
    name: String,
    /// Without the kings, strongest first.
    sides: [Vec<PieceType>; 2],
    /// Without kings, each side has at least one piece in `sides`.
    has_kings: bool,
}

/// Orders the piece types by the squares that they reach on an empty board, with the pawn last.
fn strength(rules: &Rules, piece_type: PieceType) -> (usize, PieceType) {
    let ways = rules.piece(piece_type).movement.ways();
    let reach = |&(_, step, [quiet, capture]): &(_, _, [u8; 2])| -> usize {
        let targets = |from| rules.walk(Color::White, from, step, quiet.max(capture)).count();
        rules.size.squares().map(targets).sum()
    };
    (if piece_type == PieceType::PAWN { 0 } else { ways.iter().map(reach).sum() }, piece_type)
}

/// As in FEN.
fn symbol(rules: &Rules, piece_type: PieceType) -> String {
    let is_spent = rules.shift.is_some_and(|shift| shift.spent == piece_type);
    format!(
        "{}{}",
        rules.letter(piece_type),
        if is_spent {
            "~"
        } else if rules.must_shift(piece_type) {
            "!"
        } else {
            ""
        }
    )
}

impl Material {
    /// The most pieces in a table, with the kings. Memory usually sets a lower limit.
    pub const MAX_PIECES: usize = 7;

    fn new(variant: &Variant, mut sides: [Vec<PieceType>; 2]) -> Material {
        let rules = variant.rules();
        sides
            .iter_mut()
            .for_each(|side| side.sort_by_cached_key(|&piece_type| Reverse(strength(rules, piece_type))));
        let army = |side: &[PieceType]| {
            (side.len(), Vec::from_iter(side.iter().map(|&piece_type| strength(rules, piece_type))))
        };
        if army(&sides[0]) < army(&sides[1]) && Symmetry::of_colours(variant).is_some() {
            sides.reverse();
        }
        let [white, black] =
            sides.each_ref().map(|side| String::from_iter(side.iter().map(|&k| symbol(rules, k))));
        let king = if rules.has_king { "K" } else { "" };
        Material { name: format!("{king}{white}v{king}{black}"), sides, has_kings: rules.has_king }
    }

    /// Reads a name such as `KB~NvK`, in any letter case and with a side's pieces in any order.
    pub fn parse(variant: &Variant, text: &str) -> Result<Material, Error> {
        check_size(variant)?;
        let fail = |cause: String| Error::Unsupported(format!("the material {} {cause}", quote(text)));
        let (rules, name) = (variant.rules(), text.trim().to_uppercase());
        let (white, black) = if rules.has_king {
            (name.strip_prefix('K').and_then(|rest| rest.split_once("VK"))).ok_or_else(|| {
                fail("is not like KRvK or KQvKR, where each side starts with its king".into())
            })?
        } else {
            // A piece may have the letter V, so a small one comes first.
            let middle = text.trim().find('v').filter(|_| text.is_ascii()).or(name.find('V'));
            (middle
                .map(|at| (&name[..at], &name[at + 1..]))
                .filter(|sides| !sides.0.is_empty() && !sides.1.is_empty()))
            .ok_or_else(|| fail("is not like RvN or KRvB, where each side has a piece".into()))?
        };
        let side = |letters: &str| {
            let (mut piece_types, mut letters) = (Vec::new(), letters.chars().peekable());
            while let Some(letter) = letters.next() {
                let piece = String::from_iter(
                    [letter].into_iter().chain(letters.next_if(|mark| "~!".contains(*mark))),
                );
                // As in FEN, a bishop is spent already where there is no shift.
                let piece = if piece == "B~" && rules.shift.is_none() { "B" } else { &piece };
                let known = types_of(rules).find(|&piece_type| symbol(rules, piece_type) == piece);
                piece_types.push(known.ok_or_else(|| {
                    let pieces = Vec::from_iter(types_of(rules).map(|piece_type| symbol(rules, piece_type)))
                        .join(", ");
                    fail(format!(
                        "has {}, but {}a side of {} has only {pieces}",
                        quote(piece),
                        if rules.has_king { "besides its king " } else { "" },
                        variant.name()
                    ))
                })?);
            }
            Ok(piece_types)
        };
        let sides = [side(white)?, side(black)?];
        check_count(kings(rules) + sides[0].len() + sides[1].len())?;
        Ok(Material::new(variant, sides))
    }

    /// The pieces of a position.
    pub fn of(position: &Position) -> Result<Material, Error> {
        check_size(position.variant())?;
        check_count(position.general_board().occupied().count() as usize)?;
        let (board, has_kings) = (position.general_board(), position.variant().rules().has_king);
        let has_lost = |&color: &Color| !board.side(color).any() || (has_kings && !board.has_king(color));
        match Color::BOTH.into_iter().find(has_lost) {
            Some(color) => Err(Error::Unsupported(format!(
                "no table is needed, as {color} has lost its king or its last piece"
            ))),
            None => Ok(Material::of_board(position.variant(), board)),
        }
    }

    pub(crate) fn of_board<G: Geometry>(variant: &Variant, board: &Board<G>) -> Material {
        let side = |color| {
            (board.side(color) & !board.all_of(PieceType::KING)).squares().map(|at| board.type_at(at))
        };
        Material::new(variant, Color::BOTH.map(|color| side(color).collect()))
    }

    /// Every material of this many pieces, with the kings. The first is among the largest.
    pub fn all(variant: &Variant, pieces: usize) -> Result<impl Iterator<Item = Material>, Error> {
        check_size(variant)?;
        check_count(pieces)?;
        let slots: Vec<_> =
            types_of(variant.rules()).flat_map(|piece_type| [(0, piece_type), (1, piece_type)]).collect();
        let last = slots.len() - 1;
        // Each choice of slots once, as a list that never falls.
        let choices = std::iter::successors(
            Some(vec![0; pieces.max(2) - kings(variant.rules())]),
            move |choice: &Vec<usize>| {
                let place = choice.iter().rposition(|&slot| slot < last)?;
                let mut next = choice.clone();
                next[place..].fill(choice[place] + 1);
                Some(next)
            },
        );
        let mut seen = BTreeSet::new();
        let material = move |choice: Vec<usize>| {
            let mut sides = [Vec::new(), Vec::new()];
            choice.iter().for_each(|&slot| sides[slots[slot].0].push(slots[slot].1));
            Material::new(variant, sides)
        };
        Ok(choices
            .map(material)
            .filter(move |material| material.has_table() && seen.insert(material.clone())))
    }

    /// `wanted` and all that they lead to, each after those that it needs.
    pub fn in_building_order(variant: &Variant, wanted: &[Material]) -> Vec<Material> {
        fn visit(
            variant: &Variant,
            material: &Material,
            seen: &mut BTreeSet<Material>,
            order: &mut Vec<Material>,
        ) {
            if seen.insert(material.clone()) {
                material.successors(variant).iter().for_each(|next| visit(variant, next, seen, order));
                order.push(material.clone());
            }
        }
        let (mut seen, mut order) = (BTreeSet::new(), Vec::new());
        wanted.iter().for_each(|material| visit(variant, material, &mut seen, &mut order));
        order.sort_by_key(Material::pieces);
        order
    }

    /// With the kings.
    pub fn pieces(&self) -> usize {
        2 * usize::from(self.has_kings) + self.sides[0].len() + self.sides[1].len()
    }

    fn has_table(&self) -> bool {
        self.has_kings || self.sides.iter().all(|side| !side.is_empty())
    }

    /// The two kings or strongest pieces, and then White's pieces and Black's.
    pub(crate) fn slots(&self) -> Vec<(Color, PieceType)> {
        let side =
            |color: Color| self.sides[color.index()].iter().map(move |&piece_type| (color, piece_type));
        let [mut white, mut black] = Color::BOTH
            .map(|color| self.has_kings.then_some((color, PieceType::KING)).into_iter().chain(side(color)));
        let leaders = [white.next(), black.next()];
        leaders.into_iter().flatten().chain(white).chain(black).collect()
    }

    pub(crate) fn key(&self) -> Key {
        self.slots().into_iter().map(|(color, piece_type)| key_of(color, piece_type)).sum()
    }

    /// The other materials that one move can lead to.
    pub fn successors(&self, variant: &Variant) -> BTreeSet<Material> {
        let (rules, mut found) = (variant.rules(), BTreeSet::new());
        for color in Color::BOTH {
            for ours in after_a_move(rules, color, &self.sides[color.index()]) {
                let mut sides = self.sides.clone();
                sides[color.index()] = ours;
                for prey in Color::BOTH.into_iter().filter(|&prey| prey != color || rules.self_capture) {
                    for taken in 0..sides[prey.index()].len() {
                        let mut rest = sides.clone();
                        rest[prey.index()].remove(taken);
                        let losses = if rules.captures.explodes { after_a_blast(rest) } else { vec![rest] };
                        found.extend(losses.into_iter().map(|rest| Material::new(variant, rest)));
                    }
                }
                found.insert(Material::new(variant, sides));
            }
        }
        found.retain(|next| next != self && next.has_table());
        found
    }
}

fn kings(rules: &Rules) -> usize {
    2 * usize::from(rules.has_king)
}

/// `sides` without any choice of their pieces.
fn after_a_blast(sides: [Vec<PieceType>; 2]) -> Vec<[Vec<PieceType>; 2]> {
    let kept = |side: &[PieceType], bits: usize| {
        Vec::from_iter(side.iter().enumerate().filter(|piece| bits >> piece.0 & 1 == 1).map(|piece| *piece.1))
    };
    let [white, black] = &sides;
    (0..1 << (white.len() + black.len()))
        .map(|bits| [kept(white, bits), kept(black, bits >> white.len())])
        .collect()
}

fn check_count(pieces: usize) -> Result<(), Error> {
    let most = Material::MAX_PIECES;
    if pieces <= most {
        Ok(())
    } else {
        Err(Error::Unsupported(format!("a table holds at most {most} pieces, not {pieces}")))
    }
}

/// Every piece type but the king, with the pawn first.
fn types_of(rules: &Rules) -> impl Iterator<Item = PieceType> + use<> {
    [PieceType::PAWN].into_iter().chain(rules.non_pawns())
}

/// What a side's own pieces can be after one of its moves.
fn after_a_move(rules: &Rules, color: Color, pieces: &[PieceType]) -> Vec<Vec<PieceType>> {
    let mut results = vec![pieces.to_vec()];
    for (mover, &piece_type) in pieces.iter().enumerate() {
        // The mover becomes `new`, and the side's other bishops that can shift become `others`.
        let mut change = |new: PieceType, others: Option<PieceType>| {
            let mut pieces = Vec::from_iter(
                pieces.iter().map(|&piece| others.filter(|_| rules.can_shift(piece)).unwrap_or(piece)),
            );
            pieces[mover] = new;
            results.push(pieces);
        };
        let has_vacancy = |piece: PieceType| {
            let held = pieces.iter().filter(|&&own| rules.letter(own) == rules.letter(piece)).count();
            !rules.promotion.lost_only || held < rules.start_counts[color.index()][piece.index()].into()
        };
        if piece_type == PieceType::PAWN {
            let choices = rules.pawn_promotions(color).types();
            choices.filter(|&piece| has_vacancy(piece)).for_each(|piece| change(piece, None));
        } else if let Some(shift) = rules.shift.filter(|_| rules.can_shift(piece_type)) {
            change(shift.spent, (shift.shared || shift.bound.is_some()).then_some(shift.spent));
            shift.bound.into_iter().for_each(|bound| change(shift.spent, Some(bound)));
        }
    }
    results
}

impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}
