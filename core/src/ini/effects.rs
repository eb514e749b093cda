//! Translating explosions, stones and walls.

use super::keys::{ANY, PAWN, Type};
use super::translate::Translation;
use crate::Color;
use crate::bitboard::Bitboard;
use crate::variant::region::{Region, own_ranks};
use crate::variant::value::Value;

impl Translation<'_> {
    pub fn effects(&mut self) {
        let (draft, explodes) = (self.draft, self.flag("blastOnCapture"));
        let has_pseudo_royals = !self.pseudo_royals().is_empty();
        self.put_unless("capture.explodes", explodes, false, "blastOnCapture");
        if explodes && self.has_true_king() {
            self.refuse(
                draft.get("blastOnCapture"),
                "Fairy-Stockfish needs a commoner in place of the king for this",
            );
        }
        if explodes && !draft.pieces.contains_key(&PAWN) {
            self.put("capture.blast_spares", "\"none\"".into(), draft.get("blastOnCapture"));
        }
        for (ours, theirs) in [
            ("capture.blast_immune", "blastImmuneTypes"),
            ("capture.mutually_immune", "mutuallyImmuneTypes"),
            ("capture.petrifies", "petrifyOnCaptureTypes"),
        ] {
            let (types, entry) = self.shared_set(theirs);
            let [is_immunity, is_mutual] =
                ["blastImmuneTypes", "mutuallyImmuneTypes"].map(|key| theirs == key);
            if types.is_empty() || (is_immunity && !explodes) {
                continue;
            }
            let has_pawn = draft.type_of('P').is_some_and(|pawn| types.contains(&pawn));
            let cause = match () {
                _ if types.contains(&ANY) => "name the pieces by their letters",
                _ if self.has_true_king()
                    || (has_pseudo_royals && (is_immunity || is_mutual || explodes)) =>
                {
                    "Fairy-Stockfish does not heed this when it looks for checks, so it is not supported with royal pieces"
                }
                _ if is_mutual && has_pawn => "pawns that cannot capture pawns are not supported",
                _ if !is_mutual && (has_pawn || explodes) && self.promotes_across(&types, has_pawn) => {
                    "a pawn and all that it promotes to must be either among these pieces or not"
                }
                _ => {
                    self.put(ours, draft.letters(&types).to_toml(), entry);
                    continue;
                }
            };
            self.refuse(entry, cause);
        }
        self.walls(has_pseudo_royals);
    }

    /// Fairy-Stockfish judges a pawn that promotes by a capture as its new piece, and we judge it as a pawn.
    fn promotes_across(&self, types: &[Type], has_pawn: bool) -> bool {
        let mut choices =
            Color::BOTH.into_iter().flat_map(|color| self.draft.set("promotionPieceTypes", color).0);
        choices.any(|choice| types.contains(&choice) != has_pawn)
    }

    fn walls(&mut self, has_pseudo_royals: bool) {
        let (draft, size) = (self.draft, self.size);
        let words = [
            ("none", "none"),
            ("duck", "duck"),
            ("static", "anywhere"),
            ("arrow", "arrow"),
            ("past", "trail"),
        ];
        let (entry, rule) = (draft.get("wallingRule"), self.word("wallingRule", &words));
        if ["", "none"].contains(&rule.as_str()) {
            return;
        }
        let [white, black] = self.regions("wallingRegion");
        let banned = own_ranks(size, Color::White, |_| true) & !white;
        let clashes = [
            (self.has_true_king() || has_pseudo_royals, "royal pieces"),
            (self.flag("pieceDrops"), "drops"),
            (self.flag("blastOnCapture"), "explosions"),
            (white != black, "a region for each side"),
            (rule == "trail" && banned.any(), "a region, where they go on the square that a piece leaves"),
            (rule == "duck" && self.placement.matches('*').count() > 1, "several ducks"),
        ];
        if let Some((_, clash)) = clashes.iter().find(|clash| clash.0) {
            self.refuse(entry, format!("in a variants.ini, walls are not supported with {clash}"));
        }
        self.put("walls.rule", rule.to_toml(), entry);
        if banned.any() {
            self.put("walls.never_on", Region::of(size, banned).to_toml(), draft.get("wallingRegionWhite"));
        }
    }
}
