//! Translating how pawns move and promote.

use super::Entry;
use super::betza::as_played;
use super::betza::split_initial;
use super::draft::Piece;
use super::keys::{ANY, PAWN, Type};
use super::translate::Translation;
use crate::Color;
use crate::betza::Movement;
use crate::bitboard::{Bitboard, U256};
use crate::variant::region::own_ranks;
use crate::variant::value::Value;

impl Translation<'_> {
    pub fn pawns(&mut self) {
        let (draft, size) = (self.draft, self.size);
        let pawn = draft.type_of('P').filter(|&pawn| self.is_used(pawn));
        let others = self.other_pawn_types();
        self.check_other_pawns(&others, pawn);
        let [promotes, takes_en_passant, resets] = ["promotionPawnTypes", "enPassantTypes", "nMoveRuleTypes"]
            .map(|key| self.has_role(key, pawn, &others));
        self.dead_pieces();
        let Some(pawn) = pawn else {
            self.zone(None);
            self.put("pawn.double_step_ranks", "[]".into(), draft.get("doubleStep"));
            return self.put("promotion.pieces", "\"\"".into(), draft.get("startFen"));
        };
        let piece = &draft.pieces[&pawn];
        let [moves, initial] = split_initial(&piece.moves).map(|part| as_played(&part));
        let mut fields = Vec::new();
        fields.extend((pawn != PAWN).then(|| format!("moves = {}", self.moves_of(pawn, &moves).to_toml())));
        fields.extend((!initial.is_empty()).then(|| format!("first_move = {}", initial.to_toml())));
        fields.extend(self.pawn_drop_squares(pawn).map(|squares| format!("drop_squares = {squares}")));
        fields.extend(self.roles(pawn, 'P'));
        if !fields.is_empty() {
            self.put("pieces.P", format!("{{ {} }}", fields.join(", ")), &piece.entry);
        }
        let mut doubles = self.regions("doubleStepRegion");
        let may_double = self.flag("doubleStep") && (pawn == PAWN || !initial.is_empty());
        for color in Color::BOTH {
            doubles[color.index()] &= own_ranks(size, color, |rank| may_double && rank + 2 <= size.ranks);
        }
        self.check_move_rule(&piece.entry, &moves, doubles != [U256::EMPTY; 2], resets);
        let is_in = |rank: &u8| (own_ranks(size, Color::White, |other| other == *rank) & doubles[0]).any();
        let ranks: Vec<u8> = (1..=size.ranks).filter(is_in).collect();
        if doubles == Color::BOTH.map(|color| own_ranks(size, color, |rank| ranks.contains(&rank))) {
            self.put_unless("pawn.double_step_ranks", ranks, vec![2], "doubleStepRegionWhite");
        } else {
            self.put_squares("pawn.double_step_squares", doubles, "doubleStepRegion");
        }
        if pawn == PAWN {
            self.triple_step();
        }
        let passed = self.regions("enPassantRegion");
        if passed != [U256::EMPTY; 2] && passed != [own_ranks(size, Color::White, |_| true); 2] {
            self.en_passant_ranks(doubles, passed, pawn == PAWN);
        }
        let en_passant = passed != [U256::EMPTY; 2] && (pawn == PAWN || takes_en_passant);
        self.put_unless("pawn.en_passant", en_passant, true, "enPassantRegionWhite");
        if en_passant && (pawn == PAWN || promotes) {
            self.check_en_passant(doubles, pawn == PAWN);
        }
        self.promotion(pawn, pawn == PAWN || promotes);
    }

    fn triple_step(&mut self) {
        let (size, triples) = (self.size, self.regions("tripleStepRegion"));
        let ranks = Vec::from_iter(
            (1..=size.ranks)
                .filter(|&rank| (own_ranks(size, Color::White, |own| own == rank) & triples[0]).any()),
        );
        if triples != Color::BOTH.map(|color| own_ranks(size, color, |rank| ranks.contains(&rank))) {
            let cause = "a triple step is supported only from whole ranks, and alike for both sides";
            self.refuse(self.draft.get("tripleStepRegionWhite"), cause);
        }
        self.put_unless("pawn.triple_step_ranks", ranks, Vec::new(), "tripleStepRegionWhite");
    }

    /// `regions` are where each side may capture en passant.
    fn en_passant_ranks(&mut self, doubles: [U256; 2], regions: [U256; 2], goes_straight: bool) {
        let (size, entry) = (self.size, self.draft.get("enPassantRegionWhite"));
        let mut answered = Vec::new();
        for rank in 1..size.ranks {
            let [inside, outside] = [true, false].map(|is_inside| {
                Color::BOTH.into_iter().any(|color| {
                    let from = doubles[color.index()] & own_ranks(size, color, |own| own == rank);
                    let passed = from.shift(color.sign() * i32::from(size.files));
                    let region = regions[(!color).index()];
                    (passed & if is_inside { region } else { !region }).any()
                })
            });
            if (inside && outside) || !goes_straight {
                return self
                    .refuse(entry, "en passant is supported only on whole ranks, and alike for both sides");
            }
            answered.extend(inside.then_some(rank));
        }
        self.put("pawn.en_passant_ranks", answered.to_toml(), entry);
    }

    /// The types besides the piece p that promote as pawns do.
    pub fn other_pawn_types(&mut self) -> Vec<Type> {
        let (draft, mut types) = (self.draft, Vec::new());
        for color in Color::BOTH {
            for kind in draft.set("promotionPawnTypes", color).0 {
                let is_new = kind != ANY && Some(kind) != draft.type_of('P') && !types.contains(&kind);
                if is_new && self.is_owned(color, kind) {
                    types.push(kind);
                }
            }
        }
        types
    }

    fn check_other_pawns(&mut self, others: &[Type], pawn: Option<Type>) {
        let draft = self.draft;
        for &kind in others {
            let piece = &draft.pieces[&kind];
            let owners = Vec::from_iter(Color::BOTH.into_iter().filter(|&color| self.is_owned(color, kind)));
            let is_in =
                |key: &str| owners.iter().filter(|&&color| draft.set(key, color).0.contains(&kind)).count();
            let [moves, initial] = split_initial(&piece.moves);
            let only_advances =
                Movement::parse(&moves).unwrap_or_default().quiet.keys().all(|step| step.1 > 0);
            let is_double_step = Movement::parse(&initial) == Movement::parse("mfnD");
            let has_en_passant = self.regions("enPassantRegion") != [U256::EMPTY; 2];
            let fits = pawn == Some(PAWN)
                && [is_in("promotionPawnTypes"), is_in("nMoveRuleTypes")] == [owners.len(); 2]
                && only_advances
                && !(has_en_passant
                    && (is_in("enPassantTypes") > 0 || !(initial.is_empty() || is_double_step)))
                && !(self.flag("pieceDrops") || self.flag("blastOnCapture"));
            if !fits {
                let cause = "a further kind of pawn is supported beside the usual one, if it only advances, resets \
                             the move rule and has no part in en passant, drops or explosions";
                self.refuse(&piece.entry, cause);
            }
        }
    }

    /// Whether every limit is the number of that piece on the board at the start.
    fn limits_are_vacancies(&self) -> bool {
        let draft = self.draft;
        let is_vacancy = |color, kind: &Type| {
            let limit = draft.limits.get(kind).zip(draft.pieces.get(kind));
            limit.is_some_and(|(most, piece)| {
                most.0 > 0 && most.0 as usize == self.count_at_start(color, piece.letter)
            })
        };
        let fits =
            |color| draft.set("promotionPieceTypes", color).0.iter().all(|kind| is_vacancy(color, kind));
        !self.placement.contains('[') && self.promoted_sides.is_empty() && Color::BOTH.into_iter().all(fits)
    }

    /// The limit on promotion to a type, unless `promotion.lost_only` says it.
    pub fn promotion_limit(&self, kind: Type) -> Option<u32> {
        let most = self.draft.limits.get(&kind)?.0;
        (most > 0 && !self.limits_are_vacancies()).then_some(most.min(120))
    }

    /// There, a pawn that captures en passant never promotes.
    fn check_en_passant(&mut self, doubles: [U256; 2], goes_straight: bool) {
        let (size, zones) = (self.size, self.regions("promotionRegion"));
        let enters_zone = |color: Color| {
            let mut from = doubles[color.index()];
            if !goes_straight {
                from =
                    own_ranks(size, color, |rank| (own_ranks(size, color, |own| own == rank) & from).any());
            }
            let passed = from.shift(color.sign() * i32::from(size.files));
            (passed & zones[(!color).index()]).any()
        };
        if Color::BOTH.into_iter().any(enters_zone) {
            self.put("pawn.en_passant_promotes", "false".into(), self.draft.get("promotionRegionWhite"));
        }
    }

    /// There, a pawn of `nMoveRuleTypes` resets the count by any move that one step cannot undo. Here, a
    /// pawn does so by gaining a rank, unless it can ever lose one.
    fn check_move_rule(&mut self, pawn: &Entry, moves: &str, has_double_step: bool, resets: bool) {
        let steps = Movement::parse(moves).unwrap_or_default().quiet;
        let retreats = steps.keys().any(|step| step.1 < 0);
        if !resets {
            return self.put_unless("pawn.resets_clock", retreats || steps.is_empty(), true, "nMoveRule");
        }
        let differs = |(x, y): (i32, i32)| steps.contains_key(&(-x, -y)) == (y != 0 && !retreats);
        if retreats && has_double_step {
            self.put("pawn.double_step_resets_clock", "true".into(), pawn);
        }
        if steps.keys().copied().any(differs) && self.number("nMoveRule", 0, 1000) > 0 {
            let cause = match retreats {
                true => {
                    "a pawn that can step back cannot reset the move rule by a step; add nMoveRuleTypes = -"
                }
                false => "a pawn's sideways step cannot reset the move rule",
            };
            self.refuse(pawn, cause);
        }
    }

    /// Whether the pawns are in the set `key`, which may hold only `others` besides.
    fn has_role(&mut self, key: &str, pawn: Option<Type>, others: &[Type]) -> bool {
        let mut has = Vec::new();
        for color in Color::BOTH {
            let (types, entry) = self.draft.set(key, color);
            if let Some(pawn) = pawn.filter(|&pawn| self.is_owned(color, pawn)) {
                has.push(types.contains(&pawn));
            }
            let is_foreign = |kind: &Type| Some(*kind) != pawn && !others.contains(kind);
            let mut foreign = types.iter().copied().filter(is_foreign);
            if has.first() != has.last() || foreign.any(|kind| kind == ANY || self.is_owned(color, kind)) {
                self.refuse(
                    entry,
                    "only a piece that promotes as a pawn can be here, and alike for both sides",
                );
            }
        }
        has.contains(&true)
    }

    /// The usual pawn alone is kept off its last rank by another key, which older files have.
    fn dead_pieces(&mut self) {
        let can_return = |moves: &str| {
            let quiet = Movement::parse(moves).unwrap_or_default().quiet;
            !quiet.is_empty()
                && quiet.keys().all(|&(x, y)| {
                    quiet.contains_key(&(-x, -y)) || y != 0 && quiet.keys().any(|step| step.1 == -y)
                })
        };
        let can_get_stuck =
            |(&kind, piece): (&Type, &Piece)| kind != PAWN && self.is_used(kind) && !can_return(&piece.moves);
        let is_needed = self.draft.pieces.iter().any(can_get_stuck) || !self.promoted_sides.is_empty();
        let no_dead_pieces = self.flag("immobilityIllegal") && is_needed;
        self.put_unless("no_dead_pieces", no_dead_pieces, false, "immobilityIllegal");
    }

    /// Says where pieces promote, and whether they must. `pawn` is the type that promotes as a pawn, if any.
    fn zone(&mut self, pawn: Option<Type>) {
        let (size, squares) = (self.size, self.regions("promotionRegion"));
        let of_pieces = self.promoted_sides.iter().any(|side| side.base != PAWN);
        let key = match pawn {
            Some(_) => "mandatoryPawnPromotion",
            None if of_pieces => "mandatoryPiecePromotion",
            None => return,
        };
        let last_ranks =
            |zone: u8| Color::BOTH.map(|color| own_ranks(size, color, |rank| rank + zone > size.ranks));
        match (1..size.ranks.saturating_sub(1)).find(|&zone| squares == last_ranks(zone)) {
            Some(zone) => self.put_unless("promotion.zone", zone, 1, "promotionRegionWhite"),
            None => self.put_squares("promotion.squares", squares, "promotionRegion"),
        }
        let mandatory = self.flag(key);
        self.put_unless("promotion.optional", !mandatory, false, key);
        let turns_too = self.promoted_sides.iter().any(|side| side.base != PAWN && Some(side.base) == pawn);
        if (of_pieces && mandatory != self.flag("mandatoryPiecePromotion")) || turns_too {
            let cause =
                "pawns and pieces must either both have to promote or both be free to, and each in one way";
            self.refuse(self.draft.get("mandatoryPiecePromotion"), cause);
        }
    }

    fn promotion(&mut self, pawn: Type, promotes: bool) {
        let (draft, size) = (self.draft, self.size);
        let (squares, mandatory) = (self.regions("promotionRegion"), self.flag("mandatoryPawnPromotion"));
        let no_dead_pieces = self.flag("immobilityIllegal") && self.promoted_sides.is_empty();
        self.zone(promotes.then_some(pawn));
        if !promotes {
            return self.put("promotion.pieces", "\"\"".into(), &draft.pieces[&pawn].entry);
        }
        self.put_letters("promotion.pieces", "promotionPieceTypes");
        let last_ranks =
            |zone: u8| Color::BOTH.map(|color| own_ranks(size, color, |rank| rank + zone > size.ranks));
        let in_place = pawn == PAWN && self.flag("sittuyinPromotion");
        self.put_unless("promotion.in_place", in_place, false, "sittuyinPromotion");
        let side = self.promoted_sides.iter().find(|side| side.base == pawn).map(|side| side.kind);
        if side.is_some_and(|kind| draft.limits.contains_key(&kind)) {
            self.refuse(
                &draft.promoted[&pawn].1,
                "a limit on the promoted side of the pawn is not supported",
            );
        }

        let choices = Color::BOTH.map(|color| draft.set("promotionPieceTypes", color));
        let limit = |kind: &Type| draft.limits.get(kind).filter(|limit| limit.0 > 0);
        let limited = choices.iter().flat_map(|choice| &choice.0).find_map(limit);
        if let Some((_, entry)) = limited.filter(|_| self.limits_are_vacancies()) {
            self.put("promotion.lost_only", "true".into(), entry);
        }
        let limited = limited
            .filter(|_| choices.iter().any(|choice| choice.0.iter().all(|kind| limit(kind).is_some())));
        // A pawn that must promote and cannot may not enter the zone at all.
        let may_lack_choice =
            limited.map(|limit| &limit.1).or(choices.iter().find(|set| set.0.is_empty()).map(|set| set.1));
        let is_barred = may_lack_choice
            .filter(|_| mandatory && squares != [U256::EMPTY; 2] && side.is_none() && !in_place);
        if let Some(entry) = is_barred.filter(|_| squares != last_ranks(1)) {
            self.refuse(entry, "a pawn with nothing to become can be barred only from the last rank");
        }
        if let Some(entry) =
            is_barred.or((no_dead_pieces && pawn == PAWN).then(|| draft.get("immobilityIllegal")))
        {
            self.put("promotion.without_vacancy", "\"blocked\"".into(), entry);
        }
    }
}
