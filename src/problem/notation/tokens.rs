//! Cuts statements into words, numbers and signs, for the notations that are small languages.

use super::text::{Line, is_space};
use crate::error::GridError;

/// The most characters of a token that an error quotes.
const MOST_QUOTED: usize = 24;

pub(super) struct Tokens<'a> {
    /// Each as a piece of its line, the next one last.
    rest: Vec<Line<'a>>,
    last_line: usize,
}

impl<'a> Tokens<'a> {
    /// The tokens of lines, each up to the sign that starts a comment.
    pub fn new(lines: impl IntoIterator<Item = Line<'a>>, comment: char) -> Self {
        let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
        let mut rest = Vec::new();
        for Line { number, text } in lines {
            let mut text = text.trim_start_matches(is_space);
            while let Some(first) = text.chars().next().filter(|&first| first != comment) {
                let word = text.find(|c| !is_in_word(c)).unwrap_or(text.len());
                let length = if text.starts_with("..") { 2 } else { word.max(first.len_utf8()) };
                rest.push(Line { number, text: &text[..length] });
                text = text[length..].trim_start_matches(is_space);
            }
        }
        rest.reverse();
        Self { last_line: rest.first().map_or(1, |token| token.number), rest }
    }

    pub fn is_empty(&self) -> bool {
        self.rest.is_empty()
    }

    /// The line of the next token.
    pub fn line(&self) -> usize {
        self.rest.last().map_or(self.last_line, |token| token.number)
    }

    /// Takes the next token if it is this one.
    pub fn take(&mut self, wanted: &str) -> bool {
        self.rest.pop_if(|token| token.text.eq_ignore_ascii_case(wanted)).is_some()
    }

    pub fn expect(&mut self, wanted: &str) -> Result<(), GridError> {
        if self.take(wanted) { Ok(()) } else { Err(self.unexpected(&format!("{wanted:?}"))) }
    }

    pub fn number(&mut self) -> Result<usize, GridError> {
        let number = self.rest.last().and_then(|token| token.text.parse().ok());
        let number = number.ok_or_else(|| self.unexpected("a small whole number"))?;
        self.rest.pop();
        Ok(number)
    }

    /// The error for the next token, where something else was due.
    pub fn unexpected(&self, wanted: &str) -> GridError {
        let quote = |token: &Line| format!("{:?}", String::from_iter(token.text.chars().take(MOST_QUOTED)));
        let found = self.rest.last().map_or("the end of the file".into(), quote);
        GridError::malformed(self.line(), format!("expected {wanted}, but found {found}"))
    }
}
