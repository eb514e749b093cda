//! Helpers for messages about users' text. Shared with the other symchess crates only.

/// `; did you mean "x"?` for the candidate nearest to `word`.
pub fn suggest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let likeness = |name: &str| {
        let whole = strsim::normalized_damerau_levenshtein(&word, &name.to_lowercase());
        let tail = name.rsplit('.').next().unwrap_or(name);
        whole.max(strsim::normalized_damerau_levenshtein(&word, tail) - 0.1)
    };
    candidates
        .into_iter()
        .map(|name| (likeness(name), name))
        .reduce(|best, next| if next.0 > best.0 { next } else { best })
        .map_or_else(String::new, |(_, name)| format!("; did you mean \"{name}\"?"))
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

/// `bytes` as UTF-8, or as Latin-1 where they are not.
pub fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    match std::str::from_utf8(bytes) {
        Ok(text) => text.into(),
        Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect::<String>().into(),
    }
}
