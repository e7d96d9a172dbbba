//! Turns the bytes of a board file into lines, and a line into marks and words.

use std::io::Read;
use std::sync::LazyLock;

use regex_lite::Regex;

use crate::error::GridError;
use crate::types::MAX_BOARD_BYTES;

/// What ends a cell of a table, from the strongest claim to the weakest.
pub(super) const DELIMITERS: [char; 4] = ['|', ',', ';', '\t'];
pub(super) const QUOTES: [char; 7] = ['"', '\'', '`', '“', '”', '‘', '’'];

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($($part:literal),+ $(,)?) => {
        std::sync::LazyLock::new(|| regex_lite::Regex::new(concat!($($part),+)).expect("the pattern is valid"))
    };
}
pub(super) use pattern;
pub(super) type Pattern = LazyLock<Regex>;

/// The text, with one kind of line end, space and bar, and without Markdown's code fences and bold type, or the
/// decimal points of a matrix. Boxes such as `[ ][Q]` become ruled cells.
pub(super) fn read(source: impl Read) -> Result<String, GridError> {
    static BOLD: Pattern = pattern!(r"\*\*([^*|]+)\*\*");
    static BOXES: Pattern = pattern!(r"^[ \d]*(\[[^\[\],]\] *){2,}[ \d]*$");
    static BIT: Pattern = pattern!(r"\b([01])\.0*(e\+00)?");
    let is_bit = |word: &str| BIT.find(word).is_some_and(|found| found.len() == word.len());
    let mut bytes = Vec::new();
    source.take(MAX_BOARD_BYTES + 1).read_to_end(&mut bytes).map_err(GridError::Unreadable)?;
    if bytes.len() as u64 > MAX_BOARD_BYTES {
        return Err(GridError::TooLong);
    }
    let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n").replace('\r', "\n");
    // Besides spaces: invisible characters from web pages, and the end-of-file mark of DOS.
    let is_space =
        |c: char| c.is_whitespace() && !"\t\n".contains(c) || "\u{200b}\u{fe0e}\u{fe0f}\u{feff}\x1a".contains(c);
    let text = text.replace(is_space, " ").replace(['│', '┃', '║'], "|");
    let plain = |Line { number, text }| match text.trim().strip_prefix("```") {
        _ if text.contains('\0') => Err(GridError::malformed(number, "a zero byte is no text; save the file as UTF-8")),
        Some(language) if language.chars().all(char::is_alphabetic) => Ok("\n".to_owned()),
        _ if BOXES.is_match(text) => Ok(text.replacen('[', "|", 1).replace('[', " ").replace(']', "|") + "\n"),
        _ if words(text).all(is_bit) => Ok(format!("{}\n", BIT.replace_all(text, "$1"))),
        _ if text.matches('|').count() > 2 => Ok(format!("{}\n", BOLD.replace_all(text, "  $1  "))),
        _ => Ok(format!("{text}\n")),
    };
    lines(&text).into_iter().map(plain).collect()
}

/// A line of the file or a piece of one, and its number from 1.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    (1..).zip(text.lines()).map(|(number, text)| Line { number, text }).collect()
}

pub(super) fn is_separator(character: char) -> bool {
    matches!(character, ' ' | '[' | ']') || DELIMITERS.contains(&character) || QUOTES.contains(&character)
}

/// The characters that are not separators.
pub(super) fn marks(text: &str) -> impl Iterator<Item = char> {
    text.chars().filter(|&c| !is_separator(c))
}

/// The runs of marks.
pub(super) fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(is_separator).filter(|word| !word.is_empty())
}

pub(super) fn is_blank(text: &str) -> bool {
    marks(text).next().is_none()
}

/// Whether a line is blank, or a line of a frame, such as `+---+---+` or `|:-:|`.
pub(super) fn is_rule(text: &str) -> bool {
    marks(text).all(|c| matches!(c, '-' | '+' | '=' | ':' | '~' | '─'..='╿'))
}

/// Whether a line is one sign over and over, of those that people rule off a title with.
pub(super) fn is_banner(text: &str) -> bool {
    ['*', '#', '_'].into_iter().any(|sign| text.chars().all(|c| c == sign || c == ' '))
}

/// Whether a line has a word of some language, as no row has: two different letters in a run, or one with no case.
pub(super) fn is_prose(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| {
        let mut letters = word.chars().filter(|&c| !"QqXx".contains(c));
        letters.next().is_some_and(|first| first.is_lowercase() == first.is_uppercase() || letters.any(|c| c != first))
    })
}
