//! Turns the bytes of a board file into lines, whichever program saved it.

use std::io::Read;

use crate::error::GridError;
use crate::terms::MAX_BOARD_BYTES;

/// The text, with `\n` for every kind of line end, and `|` or `-` for the characters that draw boxes.
pub(super) fn read(source: impl Read) -> Result<String, GridError> {
    let mut bytes = Vec::new();
    source.take(MAX_BOARD_BYTES + 1).read_to_end(&mut bytes).map_err(GridError::Unreadable)?;
    if bytes.len() as u64 > MAX_BOARD_BYTES {
        return Err(GridError::TooLong);
    }
    // Squares are ASCII, so UTF-16 with no byte-order mark reads right once its zero bytes are gone.
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let text = text.replace(['\0', '\u{feff}'], "").replace("\r\n", "\n").replace('\r', "\n");
    let text = text.replace(['│', '┃', '║'], "|").replace(|c| ('─'..='╿').contains(&c), "-");
    Ok(text.split_inclusive('\n').map(without_bold).collect())
}

/// The stars of `| **Q** |` are Markdown's, and no barred squares.
fn without_bold(line: &str) -> String {
    let is_bold = |field: &str| {
        let inner = field.trim().strip_prefix("**").and_then(|rest| rest.strip_suffix("**"));
        inner.is_some_and(|inner| !inner.is_empty() && !inner.contains('*'))
    };
    let is_table = line.matches('|').count() > 2;
    let plain = |field: &str| if is_table && is_bold(field) { field.replace('*', " ") } else { field.to_owned() };
    Vec::from_iter(line.split('|').map(plain)).join("|")
}

/// The text with nothing left on the lines that fence a block of code in Markdown.
pub(super) fn without_fences(text: &str) -> String {
    let is_fence = |line: &str| line.trim().strip_prefix("```").is_some_and(|tag| tag.chars().all(char::is_alphabetic));
    text.lines().flat_map(|line| [if is_fence(line) { "" } else { line }, "\n"]).collect()
}

/// A line of the file, and its number from 1.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
}

pub(super) fn lines(text: &str) -> Vec<Line<'_>> {
    (1..).zip(text.lines()).map(|(number, text)| Line { number, text }).collect()
}

/// The last two are a zero-width space, from web pages, and the end-of-file mark of DOS.
pub(super) fn is_space(character: char) -> bool {
    character.is_whitespace() || "\u{200b}\u{1a}".contains(character)
}

pub(super) fn is_separator(character: char) -> bool {
    is_space(character) || ",;|[]\"'`“”‘’".contains(character)
}

impl<'a> Line<'a> {
    /// The characters that are not separators.
    pub fn marks(self) -> impl Iterator<Item = char> {
        self.text.chars().filter(|&c| !is_separator(c))
    }

    /// The runs of marks.
    pub fn words(self) -> impl Iterator<Item = &'a str> {
        self.text.split(is_separator).filter(|word| !word.is_empty())
    }

    pub fn is_blank(self) -> bool {
        self.marks().next().is_none()
    }

    /// Whether this is a line of a frame, such as `+---+---+` or `|:-:|`.
    pub fn is_rule(self) -> bool {
        !self.is_blank() && self.marks().all(|c| "-+=:~".contains(c))
    }

    /// Whether the line has more kinds of letter than a row in any notation would.
    pub fn is_prose(self) -> bool {
        let mut letters = Vec::from_iter(self.marks().filter(|&c| c.is_alphabetic() && !"QqXx".contains(c)));
        letters.sort_unstable();
        letters.dedup();
        letters.len() >= 3
    }
}
