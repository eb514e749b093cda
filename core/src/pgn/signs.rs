//! The signs that annotators put after a move, and the numeric annotation glyphs that they stand for.

use super::notes::Note;

const SIGNS: [(&str, u8); 37] = [
    ("!", 1),
    ("?", 2),
    ("!!", 3),
    ("‼", 3),
    ("??", 4),
    ("⁇", 4),
    ("!?", 5),
    ("⁉", 5),
    ("?!", 6),
    ("⁈", 6),
    ("□", 7),
    ("=", 10),
    ("∞", 13),
    ("+=", 14),
    ("+/=", 14),
    ("⩲", 14),
    ("=+", 15),
    ("=/+", 15),
    ("⩱", 15),
    ("+/-", 16),
    ("±", 16),
    ("-/+", 17),
    ("∓", 17),
    ("+-", 18),
    ("-+", 19),
    ("⨀", 22),
    ("⟳", 32),
    ("↑", 36),
    ("→", 40),
    ("=/∞", 44),
    ("=∞", 44),
    ("⇆", 132),
    ("⇄", 132),
    ("∆", 140),
    ("Δ", 140),
    ("∇", 141),
    ("⌓", 142),
];
/// A remark of the editor, a novelty and a diagram. These count only as words of their own.
const LETTERS: [(&str, u8); 4] = [("RR", 145), ("N", 146), ("TN", 146), ("D", 201)];
const DASHES: [char; 2] = ['−', '–'];

/// The replacement character is what a sign such as `±` becomes in a file that is read in another encoding.
fn is_sign(symbol: char) -> bool {
    !symbol.is_ascii_alphanumeric()
        && (["#\u{fffd}"].into_iter().chain(SIGNS.map(|sign| sign.0)).any(|text| text.contains(symbol))
            || DASHES.contains(&symbol))
}

fn longest_sign(text: &str) -> Option<(&'static str, u8)> {
    SIGNS.into_iter().filter(|sign| text.starts_with(sign.0)).max_by_key(|sign| sign.0.len())
}

/// The move that `word` begins with, which may be empty, and the notes that its signs give.
/// Signs that have no glyph become a comment.
pub fn split(word: &str) -> (&str, Vec<Note>) {
    if let Some(number) = word.strip_prefix('$') {
        let note = number.parse().map_or_else(|_| Note::Comment(word.into()), Note::Glyph);
        return ("", vec![note]);
    }
    let lettered = LETTERS.into_iter().find_map(|(letters, glyph)| {
        let rest = word.strip_suffix(letters).filter(|rest| rest.is_empty() || rest.ends_with(['!', '?']))?;
        Some((rest, Note::Glyph(glyph)))
    });
    let (word, last) = lettered.map_or((word, None), |(rest, note)| (rest, Some(note)));
    let mut end = word.trim_end_matches(is_sign).len();
    if end == 0 && word.starts_with("--") {
        end = 2;
    }
    let signs = word[end..].replace(DASHES, "-");
    let (mut rest, mut notes) = (signs.as_str(), Vec::new());
    while rest.starts_with(['+', '#']) && longest_sign(rest).is_none() {
        (rest, end) = (&rest[1..], end + usize::from(end > 0));
    }
    while let Some((text, glyph)) = longest_sign(rest) {
        notes.push(Note::Glyph(glyph));
        rest = &rest[text.len()..];
    }
    notes.extend((!rest.is_empty()).then(|| Note::Comment(rest.into())));
    notes.extend(last);
    (&word[..end], notes)
}
