//! Splitting an engine's command into words, by the custom of the system.

use std::iter::repeat_n;

pub fn split(command: &str) -> Result<Vec<String>, shell_words::ParseError> {
    if cfg!(windows) { Ok(split_as_windows(command)) } else { shell_words::split(command) }
}

/// As Microsoft's "Parsing C command-line arguments" has it. Only double quotes group, and a
/// backslash escapes nothing but them. The program's path has no escapes at all.
fn split_as_windows(command: &str) -> Vec<String> {
    let (mut words, mut word) = (Vec::new(), None::<String>);
    let (mut chars, mut quoted) = (command.chars().peekable(), false);
    while let Some(c) = chars.next() {
        if !quoted && matches!(c, ' ' | '\t') {
            words.extend(word.take());
            continue;
        }
        let (word, is_argument) = (word.get_or_insert_default(), !words.is_empty());
        match c {
            '\\' if is_argument => {
                let count = 1 + std::iter::from_fn(|| chars.next_if_eq(&'\\')).count();
                let before_quote = chars.peek() == Some(&'"');
                word.extend(repeat_n('\\', if before_quote { count / 2 } else { count }));
                word.extend(chars.next_if(|_| before_quote && count % 2 == 1));
            }
            '"' if is_argument && quoted && chars.next_if_eq(&'"').is_some() => word.push('"'),
            '"' => quoted = !quoted,
            _ => word.push(c),
        }
    }
    words.extend(word);
    words
}

#[cfg(test)]
mod tests {
    use super::split_as_windows;

    #[test]
    fn windows_paths_keep_their_backslashes() {
        for (command, words) in [
            (r"C:\engines\fairy.exe", &[r"C:\engines\fairy.exe"][..]),
            (
                r#" "C:\Program Files\it's\e.exe"  \\host\share "" "#,
                &[r"C:\Program Files\it's\e.exe", r"\\host\share", ""],
            ),
            (r#""C:\a b\"e.exe x"#, &[r"C:\a b\e.exe", "x"]),
            (r#"builtin weights="D:\my runs\w.toml""#, &["builtin", r"weights=D:\my runs\w.toml"]),
            (r#"e "a""b c"#, &["e", r#"a"b c"#]),
            // Microsoft's examples.
            (r#"e "a b c" d e"#, &["e", "a b c", "d", "e"]),
            (r#"e "ab\"c" "\\" d"#, &["e", r#"ab"c"#, r"\", "d"]),
            (r#"e a\\\b d"e f"g h"#, &["e", r"a\\\b", "de fg", "h"]),
            (r#"e a\\\"b c d"#, &["e", r#"a\"b"#, "c", "d"]),
            (r#"e a\\\\"b c" d e"#, &["e", r"a\\b c", "d", "e"]),
        ] {
            assert_eq!(split_as_windows(command), words, "{command}");
        }
    }
}
