//! Translating how pawns move and promote.

use super::Entry;
use super::betza::as_played;
use super::draft::of_side;
use super::keys::{ANY, PAWN, Type};
use super::translate::Translation;
use crate::Color;
use crate::betza::Movement;
use crate::variant::region::own_ranks;
use crate::variant::value::Value;

/// A custom pawn's usual moves and its initial ones, without the letters `i` and `e`.
fn split_initial(moves: &str) -> [String; 2] {
    let (mut parts, mut initial) = ([String::new(), String::new()], false);
    let mut modifiers = String::new();
    for letter in moves.chars() {
        if letter.is_ascii_lowercase() {
            modifiers.push(letter);
            continue;
        }
        let repeats = modifiers.is_empty()
            && (letter.is_ascii_digit() || parts[usize::from(initial)].ends_with(letter));
        initial = modifiers.contains('i') || (initial && repeats);
        parts[usize::from(initial)]
            .extend(modifiers.drain(..).filter(|c| !"ie".contains(*c)).chain([letter]));
    }
    parts[0] += &modifiers;
    parts
}

impl Translation<'_> {
    pub fn pawns(&mut self) {
        let (draft, size) = (self.draft, self.size);
        let pawn = draft.type_of('P').filter(|&pawn| self.is_used(pawn));
        let [promotes, takes_en_passant, resets] =
            ["promotionPawnTypes", "enPassantTypes", "nMoveRuleTypes"].map(|key| self.has_role(key, pawn));
        let Some(pawn) = pawn else {
            self.put("pawn.double_step_ranks", "[]".into(), draft.get("doubleStep"));
            return self.put("promotion.pieces", "\"\"".into(), draft.get("startFen"));
        };
        let piece = &draft.pieces[&pawn];
        let [moves, initial] = split_initial(&piece.moves).map(|part| as_played(&part));
        if pawn != PAWN {
            let first = if initial.is_empty() {
                String::new()
            } else {
                format!(", first_move = {}", initial.to_toml())
            };
            self.put("pieces.P", format!("{{ moves = {}{first} }}", moves.to_toml()), &piece.entry);
        }
        let mut doubles = self.regions("doubleStepRegion");
        let may_double = self.flag("doubleStep") && (pawn == PAWN || !initial.is_empty());
        for color in Color::BOTH {
            doubles[color.index()] &= own_ranks(size, color, |rank| may_double && rank + 2 <= size.ranks);
        }
        self.check_move_rule(&piece.entry, &moves, doubles != [0; 2], resets);
        let is_in = |rank: &u8| own_ranks(size, Color::White, |other| other == *rank) & doubles[0] != 0;
        let ranks: Vec<u8> = (1..=size.ranks).filter(is_in).collect();
        if doubles == Color::BOTH.map(|color| own_ranks(size, color, |rank| ranks.contains(&rank))) {
            self.put_unless("pawn.double_step_ranks", ranks, vec![2], "doubleStepRegionWhite");
        } else {
            self.put_squares("pawn.double_step_squares", doubles, "doubleStepRegion");
        }
        let passed = self.regions("enPassantRegion");
        if passed != [0; 2] && passed != [own_ranks(size, Color::White, |_| true); 2] {
            self.refuse(
                draft.get("enPassantRegionWhite"),
                "en passant on only some squares is not supported",
            );
        }
        let en_passant = passed != [0; 2] && (pawn == PAWN || takes_en_passant);
        self.put_unless("pawn.en_passant", en_passant, true, "enPassantRegionWhite");
        if en_passant && (pawn == PAWN || promotes) {
            self.check_en_passant(doubles, pawn == PAWN);
        }
        self.promotion(pawn, pawn == PAWN || promotes);
    }

    /// There, a pawn that captures en passant never promotes.
    fn check_en_passant(&mut self, doubles: [u128; 2], goes_straight: bool) {
        let (size, zones) = (self.size, self.regions("promotionRegion"));
        for color in Color::BOTH {
            let mut from = doubles[color.index()];
            if !goes_straight {
                from = own_ranks(size, color, |rank| own_ranks(size, color, |own| own == rank) & from != 0);
            }
            let passed = if color == Color::White { from << size.files } else { from >> size.files };
            if passed & zones[(!color).index()] != 0 {
                let cause = "a capture en passant into the promotion zone, which Fairy-Stockfish plays \
                             without a promotion, is not supported; add enPassantRegion = -";
                self.refuse(self.draft.get(&of_side("promotionRegion", !color)), cause);
            }
        }
    }

    /// There, a pawn of `nMoveRuleTypes` resets the count by any move that one step cannot undo. Here, a
    /// pawn does so by gaining a rank, unless it can ever lose one.
    fn check_move_rule(&mut self, pawn: &Entry, moves: &str, has_double_step: bool, resets: bool) {
        let steps = Movement::parse(moves).unwrap_or_default().quiet;
        let retreats = steps.keys().any(|step| step.1 < 0);
        let differs =
            |(x, y): (i32, i32)| (resets && !steps.contains_key(&(-x, -y))) != (y != 0 && !retreats);
        let mut all = steps.keys().copied().chain(has_double_step.then_some((0, 2)));
        if all.any(differs) && self.number("nMoveRule", 0, 1000) > 0 {
            let cause = match (resets, retreats) {
                (false, _) => {
                    "piece p must be a pawn whose advance resets the move rule, as pawnTypes = p makes it"
                }
                (true, true) => {
                    "a pawn that can step back cannot reset the move rule; add nMoveRuleTypes = -"
                }
                (true, false) => "a pawn's sideways step cannot reset the move rule",
            };
            self.refuse(pawn, cause);
        }
    }

    /// Whether both sides' pawns are in the set `key`, which may hold no other piece.
    fn has_role(&mut self, key: &str, pawn: Option<Type>) -> bool {
        let sets = Color::BOTH.map(|color| self.draft.set(key, color));
        let has = [0, 1].map(|side| pawn.is_some_and(|pawn| sets[side].0.contains(&pawn)));
        for (types, entry) in &sets {
            if has[0] != has[1]
                || types.iter().any(|&kind| Some(kind) != pawn && (kind == ANY || self.is_used(kind)))
            {
                self.refuse(
                    entry,
                    "only one kind of pawn is supported, with the letter p and for both sides",
                );
            }
        }
        has[0]
    }

    fn promotion(&mut self, pawn: Type, promotes: bool) {
        let (draft, size) = (self.draft, self.size);
        let (squares, mandatory) = (self.regions("promotionRegion"), self.flag("mandatoryPawnPromotion"));
        let no_dead_pieces = self.flag("immobilityIllegal");
        let can_return = |moves: &str| {
            let quiet = Movement::parse(moves).unwrap_or_default().quiet;
            !quiet.is_empty()
                && quiet.keys().all(|&(x, y)| {
                    quiet.contains_key(&(-x, -y)) || y != 0 && quiet.keys().any(|step| step.1 == -y)
                })
        };
        if no_dead_pieces
            && draft
                .pieces
                .iter()
                .any(|(&kind, piece)| kind != PAWN && self.is_used(kind) && !can_return(&piece.moves))
        {
            self.refuse(
                draft.get("immobilityIllegal"),
                "it is supported only where no piece but the usual pawn can get stuck",
            );
        }
        if !promotes {
            return self.put("promotion.pieces", "\"\"".into(), &draft.pieces[&pawn].entry);
        }
        self.put_letters("promotion.pieces", "promotionPieceTypes");
        let last_ranks =
            |zone: u8| Color::BOTH.map(|color| own_ranks(size, color, |rank| rank + zone > size.ranks));
        match (1..size.ranks.saturating_sub(1)).find(|&zone| squares == last_ranks(zone)) {
            Some(zone) => self.put_unless("promotion.zone", zone, 1, "promotionRegionWhite"),
            None => self.put_squares("promotion.squares", squares, "promotionRegion"),
        }
        self.put_unless("promotion.optional", !mandatory, false, "mandatoryPawnPromotion");

        let choices = Color::BOTH.map(|color| draft.set("promotionPieceTypes", color));
        let limit = |kind: &Type| draft.limits.get(kind).filter(|limit| limit.0 > 0);
        let limited = choices.iter().flat_map(|choice| &choice.0).find_map(limit);
        if let Some((_, entry)) = limited {
            let is_vacancy = |color, kind: &Type| {
                limit(kind)
                    .zip(draft.pieces.get(kind))
                    .is_some_and(|(most, piece)| most.0 as usize == self.count_at_start(color, piece.letter))
            };
            if !Color::BOTH
                .into_iter()
                .all(|color| choices[color.index()].0.iter().all(|kind| is_vacancy(color, kind)))
            {
                self.refuse(
                    entry,
                    "limits are supported only where each is the number of that piece at the start",
                );
            }
            self.put("promotion.lost_only", "true".into(), entry);
        }
        // A pawn that must promote and cannot may not enter the zone at all.
        let may_lack_choice =
            limited.map(|limit| &limit.1).or(choices.iter().find(|set| set.0.is_empty()).map(|set| set.1));
        let is_barred = may_lack_choice.filter(|_| mandatory && squares != [0; 2]);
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
