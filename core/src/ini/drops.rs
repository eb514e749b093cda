//! Translating pieces in hand, their drops and gating.

use super::keys::{ANY, PAWN, Type, type_named};
use super::translate::Translation;
use crate::Color;
use crate::bitboard::{Bitboard, U256};
use crate::variant::region::{Region, own_ranks};
use crate::variant::value::Value;

impl Translation<'_> {
    pub fn drops(&mut self) {
        let (draft, size) = (self.draft, self.size);
        let [drops, gates, captured] =
            ["pieceDrops", "seirawanGating", "capturesToHand"].map(|key| self.flag(key));
        if !drops && !gates {
            if captured {
                self.refuse(draft.get("capturesToHand"), "hands that nothing can leave are not supported");
            }
            return;
        }
        self.put_unless("drops.allowed", drops, false, "pieceDrops");
        self.put_unless("drops.gating", gates, false, "seirawanGating");
        self.put_unless("drops.captured", captured, true, "capturesToHand");
        let demote = !self.flag("dropLoop");
        self.put_unless("drops.demote", demote, true, "dropLoop");
        for (ours, theirs) in [
            ("drops.compulsory", "mustDrop"),
            ("drops.opposite_bishops", "dropOppositeColoredBishop"),
            ("castling.by_drop", "castlingDroppedPiece"),
        ] {
            let flag = self.flag(theirs) && drops;
            self.put_unless(ours, flag, false, theirs);
        }
        let has_true_bishop = draft.type_of('B') == type_named("bishop");
        if drops && self.flag("dropOppositeColoredBishop") && !has_true_bishop {
            self.refuse(draft.get("dropOppositeColoredBishop"), "the bishop's letter must be b");
        }
        // Fairy-Stockfish pockets a king that its own side blows up, and may so give the other side's back.
        if captured
            && self.shared_set("extinctionPieceTypes").0.iter().any(|&kind| kind != ANY)
            && self.flag("blastOnCapture")
        {
            self.refuse(
                draft.get("capturesToHand"),
                "the extinction of one type is not supported with both explosions and this",
            );
        }

        let region = self.drop_region();
        if region != own_ranks(size, Color::White, |_| true) {
            self.put("drops.squares", Region::of(size, region).to_toml(), draft.get("dropRegionWhite"));
        }
    }

    /// Whether each side can ever have a piece in hand.
    fn holders(&mut self) -> [bool; 2] {
        let (hands, captured) =
            (self.placement.split_once('[').unwrap_or_default().1, self.flag("capturesToHand"));
        [char::is_uppercase, char::is_lowercase].map(|is_own| captured || hands.contains(is_own))
    }

    /// Where White may drop.
    pub fn drop_region(&mut self) -> U256 {
        let (regions, holders) = (self.regions("dropRegion"), self.holders());
        self.reflected(regions, holders).unwrap_or_else(|| {
            let cause = "Black's region for drops must be the reflection of White's";
            self.refuse(self.draft.get("dropRegionBlack"), cause);
            regions[0]
        })
    }

    /// Where a pawn is dropped, if that is not where the default puts it.
    pub fn pawn_drop_squares(&mut self, pawn: Type) -> Option<String> {
        if !self.flag("pieceDrops") && !self.flag("seirawanGating") {
            return None;
        }
        let (size, zones, regions) = (self.size, self.regions("promotionRegion"), self.regions("dropRegion"));
        // Only the usual pawn is kept off its first rank and the promotion zone.
        let [low, high] =
            ["firstRankPawnDrops", "promotionZonePawnDrops"].map(|key| self.flag(key) || pawn != PAWN);
        if self.drops_per_file(pawn) == Some(0) {
            return Some("\"none\"".into());
        }
        let (no_dead_pawns, mobility) = (self.flag("immobilityIllegal") && pawn == PAWN, self.mobility(pawn));
        let squares = Color::BOTH.map(|color| {
            let (side, fits) =
                (color.index(), |rank| (low || rank > 1) && !(no_dead_pawns && rank == size.ranks));
            regions[side]
                & mobility[side]
                & own_ranks(size, color, fits)
                & if high { U256::FULL } else { !zones[side] }
        });
        let holders = self.holders();
        let white = self.reflected(squares, holders);
        if (low || high) && white.is_none() {
            let cause = "Black's pawns must be dropped on the reflection of White's squares";
            self.refuse(&self.draft.pieces[&pawn].entry, cause);
        }
        white.filter(|_| low || high).map(|white| Region::of(size, white).to_toml())
    }
}
