//! Users' text in messages.

/// The least share of its letters that a word must have in common with a name to be a slip for it.
const NEAR: f64 = 0.6;

/// `; did you mean "x"?` for the candidate nearest to `word`, or nothing if none is near.
///
/// ```
/// use symchess_core::text::suggest;
///
/// assert_eq!(suggest("chest", ["modern", "chess"]), "; did you mean \"chess\"?");
/// assert_eq!(suggest("shogi", ["modern", "chess"]), "");
/// ```
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.trim().to_lowercase().chars().take(64).collect();
    candidates
        .into_iter()
        .map(|name| (key_likeness(&word, &name.to_lowercase()), name))
        .filter(|&(likeness, _)| likeness >= NEAR)
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map_or_else(String::new, |(_, name)| format!("; did you mean {name:?}?"))
}

/// Two keys of one table are no nearer for that, and a key is near to itself without its table.
fn key_likeness(word: &str, name: &str) -> f64 {
    let [(table, key), (its_table, its_key)] =
        [word, name].map(|text| text.rsplit_once('.').unwrap_or(("", text)));
    if table == its_table {
        return likeness(key, its_key);
    }
    let without_dot = if table.is_empty() { likeness(word, name) } else { 0.0 };
    without_dot.max(likeness(key, its_key) - 0.1 * (1.0 - likeness(table, its_table)))
}

fn likeness(word: &str, name: &str) -> f64 {
    let shortened = word.len() >= 3 && name.starts_with(word);
    strsim::normalized_damerau_levenshtein(word, name).max(if shortened { NEAR } else { 0.0 })
}

/// `text` in quotes, shortened and with control characters escaped.
pub fn quote(text: &str) -> String {
    const LONGEST: usize = 60;
    let mut shown: String = text.chars().take(LONGEST).collect();
    if shown.len() < text.len() {
        shown.push_str("...");
    }
    format!("{shown:?}")
}

/// The line, from 1, that holds byte `offset` of `text`.
pub fn line_at(text: &str, offset: usize) -> usize {
    1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
}
