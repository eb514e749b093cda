//! The men of a table, and the tables that their moves lead to.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::fmt;

use symchess_core::board::{Bits, Board, Geometry, Kind, Rules};
use symchess_core::text::quote;
use symchess_core::{Color, Position, Variant};

use crate::Error;
use crate::index::Index;
use crate::symmetry::Symmetry;

/// Four bits for the number of each side's men of each kind.
pub type Key = u128;

#[inline(always)]
fn key_of(color: Color, kind: Kind) -> Key {
    1 << (64 * color.index() + 4 * kind.index())
}

#[inline(always)]
pub fn key_of_board<G: Geometry>(board: &Board<G>) -> Key {
    board.occupied().squares().map(|square| key_of(board.color_at(square), board.kind_at(square))).sum()
}

/// White's men and Black's. Where the rules treat the colours alike, the stronger side is White.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Material {
    name: String,
    /// Without the kings, strongest first.
    sides: [Vec<Kind>; 2],
}

/// Orders the kinds by the squares that they reach on an empty board, with the pawn last.
fn strength(rules: &Rules, kind: Kind) -> (usize, Kind) {
    let ways = rules.kinds[kind.index()].movement.ways();
    let reach = |&(_, step, [quiet, capture]): &(_, _, [u8; 2])| -> usize {
        let targets = |from| rules.walk(Color::White, from, step, quiet.max(capture)).count();
        rules.size.squares().map(targets).sum()
    };
    (if kind == Kind::PAWN { 0 } else { ways.iter().map(reach).sum() }, kind)
}

/// As in FEN.
fn symbol(rules: &Rules, kind: Kind) -> String {
    let is_spent = rules.shift.is_some_and(|shift| shift.spent == kind);
    format!(
        "{}{}",
        rules.letter(kind),
        if is_spent {
            "~"
        } else if rules.must_shift(kind) {
            "!"
        } else {
            ""
        }
    )
}

impl Material {
    /// The most men in a table, with the kings. Memory usually sets a lower limit.
    pub const MOST_MEN: usize = 7;

    fn new(variant: &Variant, mut sides: [Vec<Kind>; 2]) -> Material {
        let rules = variant.rules();
        sides.iter_mut().for_each(|side| side.sort_by_cached_key(|&kind| Reverse(strength(rules, kind))));
        let army =
            |side: &[Kind]| (side.len(), Vec::from_iter(side.iter().map(|&kind| strength(rules, kind))));
        if army(&sides[0]) < army(&sides[1]) && Symmetry::of_colours(variant).is_some() {
            sides.reverse();
        }
        let [white, black] =
            sides.each_ref().map(|side| String::from_iter(side.iter().map(|&k| symbol(rules, k))));
        Material { name: format!("K{white}vK{black}"), sides }
    }

    /// Reads a name such as `KB~NvK`, in any letter case and with a side's men in any order.
    pub fn parse(variant: &Variant, text: &str) -> Result<Material, Error> {
        let fail = |cause: String| Error::Unsupported(format!("the material {} {cause}", quote(text)));
        let (rules, name) = (variant.rules(), text.trim().to_uppercase());
        let (white, black) = (name.strip_prefix('K').and_then(|rest| rest.split_once("VK")))
            .ok_or_else(|| fail("is not like KRvK or KQvKR, where each side starts with its king".into()))?;
        let side = |letters: &str| {
            let (mut kinds, mut letters) = (Vec::new(), letters.chars().peekable());
            while let Some(letter) = letters.next() {
                let man = String::from_iter(
                    [letter].into_iter().chain(letters.next_if(|mark| "~!".contains(*mark))),
                );
                // As in FEN, a bishop is spent already where there is no shift.
                let man = if man == "B~" && rules.shift.is_none() { "B" } else { &man };
                let known = men_of(rules).find(|&kind| symbol(rules, kind) == man);
                kinds.push(known.ok_or_else(|| {
                    let men = Vec::from_iter(men_of(rules).map(|kind| symbol(rules, kind))).join(", ");
                    fail(format!(
                        "has {}, but besides its king a side of {} has only {men}",
                        quote(man),
                        variant.name()
                    ))
                })?);
            }
            Ok(kinds)
        };
        let sides = [side(white)?, side(black)?];
        check_men(2 + sides[0].len() + sides[1].len())?;
        Ok(Material::new(variant, sides))
    }

    /// The men of a position.
    pub fn of(position: &Position) -> Result<Material, Error> {
        check_men(position.board().occupied().count() as usize)?;
        Ok(Material::of_board(position.variant(), position.board()))
    }

    pub(crate) fn of_board<G: Geometry>(variant: &Variant, board: &Board<G>) -> Material {
        let side =
            |color| (board.side(color) & !board.all_of(Kind::KING)).squares().map(|at| board.kind_at(at));
        Material::new(variant, Color::BOTH.map(|color| side(color).collect()))
    }

    /// Every material of this many men, with the kings. The first is among the largest.
    pub fn all(variant: &Variant, men: usize) -> Result<impl Iterator<Item = Material>, Error> {
        check_men(men)?;
        let slots: Vec<_> = men_of(variant.rules()).flat_map(|kind| [(0, kind), (1, kind)]).collect();
        let last = slots.len() - 1;
        // Each choice of slots once, as a list that never falls.
        let choices =
            std::iter::successors(Some(vec![0; men.saturating_sub(2)]), move |choice: &Vec<usize>| {
                let place = choice.iter().rposition(|&slot| slot < last)?;
                let mut next = choice.clone();
                next[place..].fill(choice[place] + 1);
                Some(next)
            });
        let mut seen = BTreeSet::new();
        let material = move |choice: Vec<usize>| {
            let mut sides = [Vec::new(), Vec::new()];
            choice.iter().for_each(|&slot| sides[slots[slot].0].push(slots[slot].1));
            Material::new(variant, sides)
        };
        Ok(choices.map(material).filter(move |material| seen.insert(material.clone())))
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
        order.sort_by_key(Material::men);
        order
    }

    /// With the kings.
    pub fn men(&self) -> usize {
        2 + self.sides[0].len() + self.sides[1].len()
    }

    /// About the most bytes of memory that building its table takes.
    pub fn building_memory(&self, variant: &Variant) -> u64 {
        let entries = |material: &Material| Index::new(variant, material).len() as u64;
        // An entry takes two bytes, its marks half of one, and its file seldom more than the other half.
        3 * entries(self) + self.successors(variant).iter().map(|next| entries(next) * 5 / 2).sum::<u64>()
    }

    /// The two kings, and then White's men and Black's.
    pub(crate) fn slots(&self) -> Vec<(Color, Kind)> {
        let side = |color: Color| self.sides[color.index()].iter().map(move |&kind| (color, kind));
        let kings = Color::BOTH.map(|color| (color, Kind::KING));
        kings.into_iter().chain(side(Color::White)).chain(side(Color::Black)).collect()
    }

    pub(crate) fn key(&self) -> Key {
        self.slots().into_iter().map(|(color, kind)| key_of(color, kind)).sum()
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
                        found.insert(Material::new(variant, rest));
                    }
                }
                found.insert(Material::new(variant, sides));
            }
        }
        found.remove(self);
        found
    }
}

fn check_men(men: usize) -> Result<(), Error> {
    let most = Material::MOST_MEN;
    if men <= most {
        Ok(())
    } else {
        Err(Error::Unsupported(format!("a table holds at most {most} men, not {men}")))
    }
}

/// Every kind but the king, with the pawn first.
fn men_of(rules: &Rules) -> impl Iterator<Item = Kind> + use<> {
    [Kind::PAWN].into_iter().chain(rules.officers())
}

/// What a side's own men can be after one of its moves.
fn after_a_move(rules: &Rules, color: Color, men: &[Kind]) -> Vec<Vec<Kind>> {
    let mut results = vec![men.to_vec()];
    for (mover, &kind) in men.iter().enumerate() {
        // The mover becomes `new`, and the side's other bishops that can shift become `others`.
        let mut change = |new: Kind, others: Option<Kind>| {
            let mut men =
                Vec::from_iter(men.iter().map(|&man| others.filter(|_| rules.can_shift(man)).unwrap_or(man)));
            men[mover] = new;
            results.push(men);
        };
        let has_vacancy = |piece: Kind| {
            let held = men.iter().filter(|&&man| rules.letter(man) == rules.letter(piece)).count();
            !rules.promotion.lost_only || held < rules.start_counts[color.index()][piece.index()].into()
        };
        if kind == Kind::PAWN {
            let choices =
                rules.officers().filter(|piece| rules.promotion.by_side[color.index()] >> piece.0 & 1 == 1);
            choices.filter(|&piece| has_vacancy(piece)).for_each(|piece| change(piece, None));
        } else if let Some(shift) = rules.shift.filter(|_| rules.can_shift(kind)) {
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
