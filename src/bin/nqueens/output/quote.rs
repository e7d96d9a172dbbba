//! Makes any text safe to show, and any word safe to paste into a shell. Files and their names may hold any bytes.

use std::ffi::{OsStr, OsString};
use std::path::Path;

use super::text::joined;

/// The text on one line, with each control character written as JSON would. A terminal would obey them.
pub fn line(text: &str) -> String {
    let shown = |letter: char| match letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}') {
        true => format!("\\u{:04x}", u32::from(letter)),
        false => letter.to_string(),
    };
    text.chars().map(shown).collect()
}

/// The same for several lines.
pub fn lines(text: &str) -> String {
    joined(text.split('\n').map(line), "\n")
}

/// A file's name, for a text of several lines.
pub fn path(path: &Path) -> String {
    line(&path.to_string_lossy())
}

/// Words as a line to paste into a shell.
pub fn command(words: impl IntoIterator<Item = OsString>) -> String {
    joined(words.into_iter().map(|text| word(&text)), " ")
}

/// A path as an argument that cannot be taken for an option.
pub fn argument(path: &Path) -> OsString {
    if path.as_os_str().as_encoded_bytes().starts_with(b"-") { Path::new(".").join(path).into() } else { path.into() }
}

fn word(word: &OsStr) -> String {
    if let Some(text) = word.to_str().filter(|text| !text.contains(char::is_control)) {
        return shlex::try_quote(text).expect("only NUL cannot be quoted").into();
    }
    // No quotes that every shell knows can spell such bytes, but `printf` can, save for line ends at the very end.
    let bytes = word.as_encoded_bytes();
    let line_ends = bytes.iter().rev().take_while(|&&byte| byte == b'\n').count();
    let spell = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"./_".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("\\{byte:03o}"),
    };
    let spelled = String::from_iter(bytes[..bytes.len() - line_ends].iter().map(spell));
    format!("\"$(printf '{spelled}')\"{}", "$'\\n'".repeat(line_ends))
}
