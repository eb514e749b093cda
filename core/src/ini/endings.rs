//! Translating how a game ends, and which pieces must be kept from attack.

use super::keys::{ANY, KING};
use super::translate::Translation;
use crate::Color;
use crate::bitboard::{Bitboard, U256};
use crate::variant::value::Value;

impl Translation<'_> {
    pub fn endings(&mut self) {
        let draft = self.draft;
        let for_the_giver = [("win", "loss"), ("loss", "win"), ("draw", "draw")];
        let odds = [
            ("none", "none"),
            ("whitedrawodds", "white"),
            ("blackdrawodds", "black"),
            ("janggi", "none"),
            ("unweighted", "none"),
        ];
        let counts = ["none", "makruk", "cambodian", "asean"].map(|word| (word, word));
        for (ours, theirs, words, in_chess) in [
            ("end.stalemate", "stalemateValue", &for_the_giver[..], "draw"),
            ("end.checkmate", "checkmateValue", &for_the_giver, "win"),
            ("end.draw_odds", "materialCounting", &odds, "none"),
            ("end.counting", "countingRule", &counts, "none"),
        ] {
            let word = self.word(theirs, words);
            self.put_unless(ours, word, in_chess.into(), theirs);
        }
        for (ours, theirs, most, in_chess) in
            [("end.move_rule", "nMoveRule", 1000, 50), ("end.repetitions", "nFoldRule", 100, 3)]
        {
            let number = self.number(theirs, 0, most);
            self.put_unless(ours, number, in_chess, theirs);
        }
        for (ours, theirs, in_chess) in [
            ("checks.allowed", "checking", true),
            ("must_capture", "mustCapture", false),
            ("end.stalemate_by_count", "stalematePieceCount", false),
        ] {
            let flag = self.flag(theirs);
            self.put_unless(ours, flag, in_chess, theirs);
        }

        self.extinction();
        self.royalty();

        let goals = self.regions("flagRegion");
        if goals != [U256::EMPTY; 2] {
            self.put_squares("goal.squares", goals, "flagRegion");
            self.put_letters("goal.pieces", "flagPiece");
            let is_race = Color::BOTH.iter().any(|&side| draft.set("flagPiece", side).0 == [KING]);
            let (reply, survive) = (self.flag("flagMove") && is_race, self.flag("flagMove") && !is_race);
            self.put_unless("goal.must_survive", survive, false, "flagMove");
            self.put_unless("goal.reply", reply, false, "flagMove");
            let count = self.number("flagPieceCount", 1, 120);
            self.put_unless("goal.count", count, 1, "flagPieceCount");
            for (ours, theirs) in
                [("goal.must_be_safe", "flagPieceSafe"), ("goal.may_be_blocked", "flagPieceBlockedWin")]
            {
                let flag = self.flag(theirs);
                self.put_unless(ours, flag, false, theirs);
            }
            if reply && self.flag("checking") {
                self.refuse(
                    draft.get("flagMove"),
                    "a last move for Black is supported only with checking = false",
                );
            }
        }
    }

    fn extinction(&mut self) {
        let (draft, types) = (self.draft, self.draft.set("extinctionPieceTypes", Color::White).0);
        let results = [("none", ""), ("loss", "loses"), ("win", "wins"), ("draw", "draws")];
        let (entry, result) = (draft.get("extinctionValue"), self.word("extinctionValue", &results));
        // A piece that may not be left attacked is never captured.
        if result.is_empty() || types.is_empty() || self.flag("extinctionPseudoRoyal") {
            return;
        }
        self.shared_set("extinctionPieceTypes");
        let counts =
            ["extinctionPieceCount", "extinctionOpponentPieceCount"].map(|key| self.number(key, 0, 120));
        let has_kings =
            self.has_true_king() && Color::BOTH.iter().all(|&side| self.count_at_start(side, 'K') == 1);
        let is_about_kings = types == [ANY] && has_kings && !self.flag("pieceDrops");
        let bares = result == "loses" && is_about_kings;
        let is_as_stalemate = entry.value.eq_ignore_ascii_case(&draft.get("stalemateValue").value);
        match (counts, self.flag("extinctionClaim")) {
            ([1, 2], true) if bares => {
                return self.put("end.bare_king", "\"loses-after-reply\"".into(), entry);
            }
            ([1, 0..=2], false) if bares => return self.put("end.bare_king", "\"loses\"".into(), entry),
            ([1, 0], false) if result == "draws" && is_about_kings => {
                return self.put("end.bare_king", "\"draws\"".into(), entry);
            }
            _ if result == "draws" => return self.refuse(entry, "an extinction that draws is not supported"),
            ([_, 0], false) => {}
            // With no piece left on the board, the side to move is stalemated.
            ([0, 1], false) if types == [ANY] && is_as_stalemate => {
                self.put(
                    "extinction.first",
                    "\"opponent\"".into(),
                    draft.get("extinctionOpponentPieceCount"),
                );
            }
            _ => {
                return self.refuse(
                    entry,
                    "an extinction that depends on the other side's pieces is supported only for a bare king",
                );
            }
        }
        let (letters, source) = (draft.letters(&types), draft.set("extinctionPieceTypes", Color::White).1);
        if letters.chars().any(|letter| {
            letter != '*' && Color::BOTH.iter().any(|&side| self.count_at_start(side, letter) == 0)
        }) {
            self.refuse(source, "a side starts without one of these pieces, so the game is already over");
        }
        self.put("extinction.pieces", letters.to_toml(), source);
        self.put_unless("extinction.count", counts[0], 0, "extinctionPieceCount");
        self.put_unless("extinction.result", result, "loses".into(), "extinctionValue");
    }

    fn royalty(&mut self) {
        let (draft, royals) = (self.draft, self.pseudo_royals());
        let is_promotion =
            |kind| Color::BOTH.iter().any(|&side| draft.set("promotionPieceTypes", side).0.contains(&kind));
        let (king, kings) = (draft.type_of('K'), Color::BOTH.map(|side| self.count_at_start(side, 'K')));
        if self.has_true_king() && (is_promotion(KING) || kings.iter().any(|&count| count > 1)) {
            self.refuse(draft.get("startFen"), "a side can have only one king; for more, use a commoner");
        }
        let royal_king =
            king.filter(|&king| (king == KING && self.has_true_king()) || royals.contains(&king));
        let is_single = royal_king.is_some_and(|king| kings == [1; 2] && !is_promotion(king));
        if royal_king.is_some() && !is_single {
            self.put("king.count", "\"any\"".into(), draft.get("startFen"));
        }
        if royals.is_empty() {
            return;
        }
        let (entry, count) =
            (draft.get("extinctionPseudoRoyal"), self.number("extinctionPieceCount", 0, 120));
        let has_spares = !(is_single && royals.len() == 1 && king == Some(royals[0]));
        let (duple, explodes) = (self.flag("dupleCheck"), self.flag("blastOnCapture"));
        let ends_with_loss = draft.get("extinctionValue").value.eq_ignore_ascii_case("loss")
            && count == 0
            && self.number("extinctionOpponentPieceCount", 0, 120) == 0
            && !self.flag("extinctionClaim");
        let clashes = [
            (royals.contains(&ANY), "* among the extinctionPieceTypes"),
            (self.flag("checkCounting") || !self.flag("checking"), "a rule about giving check"),
            (duple && self.has_true_king(), "both dupleCheck and a king"),
            (has_spares && self.flag("capturesToHand"), "capturesToHand, if a side can have several"),
            (self.flag("gating"), "gating"),
            (
                explodes && (has_spares || !ends_with_loss),
                "explosions, unless a side has one and loses with it",
            ),
        ];
        for (_, clash) in clashes.iter().filter(|clash| clash.0) {
            self.refuse(entry, format!("pseudo-royal pieces are not supported with {clash}"));
        }
        // More than a board can hold means that all are royal.
        if has_spares && (count as usize) < self.size.area() {
            self.put("royal.last", (count + 1).to_toml(), draft.get("extinctionPieceCount"));
            self.put_unless("royal.duple_check", duple, false, "dupleCheck");
        }
    }
}
