//! Writing what a review finds into a game's notes, beside what its annotator wrote.

use symchess_core::pgn::{Notes, Variation};
use symchess_search::{Finding, Mark};

const LONGEST_BETTER_LINE: usize = 8;
const HAD_MARK: &str = " Already marked.";
const HAD_LINE: &str = " Already shown.";

/// The comment on a bad move. It says which of its mark and its line are the annotator's, so that a later
/// review takes back only its own.
struct Verdict {
    mark: Mark,
    better: String,
    had_mark: bool,
    had_line: bool,
}

impl Verdict {
    fn text(&self) -> String {
        let (mark, line) =
            (if self.had_mark { HAD_MARK } else { "" }, if self.had_line { HAD_LINE } else { "" });
        format!("{:?}. {} was better.{mark}{line}", self.mark, self.better)
    }

    fn parse(text: &str) -> Option<Verdict> {
        let (name, rest) = text.split_once(". ")?;
        let mark = [Mark::Inaccuracy, Mark::Mistake, Mark::Blunder]
            .into_iter()
            .find(|mark| format!("{mark:?}") == name)?;
        let better = rest.split_once(' ')?.0.into();
        let verdict =
            Verdict { mark, better, had_mark: text.contains(HAD_MARK), had_line: text.contains(HAD_LINE) };
        (verdict.text() == text).then_some(verdict)
    }
}

/// Removes what an earlier review said of a move. Its line stays if someone has since added to it.
fn withdraw_verdicts(notes: &mut Notes) {
    let Notes { glyphs, comments, variations, .. } = notes;
    let is_score = |text: &String| text.starts_with("[%eval") && text.ends_with(']');
    let is_bare =
        |own: &Notes| own.glyphs.is_empty() && own.variations.is_empty() && own.comments.iter().all(is_score);
    comments.retain(|text| {
        let Some(verdict) = Verdict::parse(text) else { return true };
        let Some(line) = variations.iter().position(|line| line.moves.first() == Some(&verdict.better))
        else {
            return true;
        };
        glyphs.retain(|&glyph| verdict.had_mark || glyph != verdict.mark.glyph());
        if !verdict.had_line && variations[line].notes.iter().all(is_bare) {
            variations.remove(line);
        }
        false
    });
}

/// Adds to what the game's notes say, and replaces only earlier scores and verdicts.
pub fn record(finding: Finding, notes: &mut [Notes]) {
    if finding.ply > 0 {
        let comments = &mut notes[finding.ply].comments;
        comments.retain_mut(|text| {
            let Some((before, rest)) = text.split_once("[%eval") else { return true };
            let Some((_, after)) = rest.split_once(']') else { return true };
            *text = format!("{} {}", before.trim(), after.trim()).trim().into();
            !text.is_empty()
        });
        comments.splice(..0, finding.eval.command());
    }
    let Some(after) = notes.get_mut(finding.ply + 1) else { return };
    withdraw_verdicts(after);
    let Some((mark, mut better)) = finding.fault else { return };
    let Some(first) = better.san.first().cloned() else { return };
    let had_line = after.variations.iter().any(|known| known.moves.first() == Some(&first));
    let verdict = Verdict { mark, better: first, had_mark: after.glyphs.contains(&mark.glyph()), had_line };
    after.comments.push(verdict.text());
    if !verdict.had_mark {
        after.glyphs.push(mark.glyph());
    }
    if !had_line {
        better.san.truncate(LONGEST_BETTER_LINE);
        let mut notes = vec![Notes::default(); 2];
        notes[1]
            .comments
            .extend(Some(better.eval).filter(|eval| eval.mate.is_none()).and_then(|eval| eval.command()));
        after.variations.push(Variation { moves: better.san, notes });
    }
}
