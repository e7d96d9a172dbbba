//! Reads the lines of journals and checkpoints, whichever system saved them.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use crate::error::{FileFault, InFile, Result};
use crate::types::Place;

/// Far more than any true line needs. The rest of a longer one is skipped, so that no file can fill the memory.
const LONGEST_LINE: usize = 1 << 16;

/// A line that is not blank.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextLine<'a> {
    /// Its number, from 1.
    pub number: usize,
    /// Where it starts in the file.
    pub offset: u64,
    /// Its bytes, without a byte-order mark or space at either end.
    pub text: &'a [u8],
    /// Whether the file ends inside it, so that it may have been cut short.
    pub is_unended: bool,
}

/// A file that is read once, a line at a time. It may thus be a pipe, or larger than the memory.
pub(crate) struct TextFile {
    pub path: PathBuf,
    source: BufReader<Box<dyn Read>>,
    /// The current line as it is in the file, which is empty before the first and after the last.
    raw: Vec<u8>,
    number: usize,
    offset: u64,
    last_byte: u8,
    is_peeked: bool,
}

impl TextFile {
    pub fn new(path: &Path, source: impl Read + 'static) -> Self {
        let source = BufReader::with_capacity(LONGEST_LINE, Box::new(source) as Box<dyn Read>);
        Self { path: path.into(), source, raw: Vec::new(), number: 0, offset: 0, last_byte: b'\n', is_peeked: false }
    }

    /// Opens a file that the user named as input.
    pub fn open(path: &Path) -> Result<Self> {
        let file = if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { File::open(path) };
        Ok(Self::new(path, file.map_err(FileFault::Unreadable).in_file(path)?))
    }

    pub fn next_line(&mut self) -> Result<Option<TextLine<'_>>> {
        if !std::mem::take(&mut self.is_peeked) {
            self.advance().in_file(&self.path)?;
        }
        Ok(self.line())
    }

    /// The line that [`next_line`](Self::next_line) will give.
    pub fn peek(&mut self) -> Result<Option<TextLine<'_>>> {
        self.next_line()?;
        self.is_peeked = true;
        Ok(self.line())
    }

    /// Whether what has been read so far lacks its last line end.
    pub fn is_unended(&self) -> bool {
        !is_line_end(&self.last_byte)
    }

    pub fn place(&self, line: usize) -> Place {
        Place { path: self.path.clone(), line }
    }

    fn line(&self) -> Option<TextLine<'_>> {
        let text = self.raw.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.raw).trim_ascii();
        let is_unended = self.is_unended() && self.raw.len() < LONGEST_LINE;
        (!text.is_empty()).then_some(TextLine { number: self.number, offset: self.offset, text, is_unended })
    }

    fn advance(&mut self) -> Result<(), FileFault> {
        loop {
            let before = self.last_byte;
            self.read_raw()?;
            match (before, &self.raw[..]) {
                (_, []) => return Ok(()),
                (_, [0xff, 0xfe, ..] | [0xfe, 0xff, ..]) if self.offset == 0 => return Err(FileFault::Utf16),
                (b'\r', b"\n") => continue,
                (b'\r' | b'\n', _) => self.number += 1,
                _ => continue,
            }
            if self.line().is_some() {
                return Ok(());
            }
        }
    }

    /// Reads up to and with the next line end, or as much as a line may hold.
    fn read_raw(&mut self) -> io::Result<()> {
        self.offset += self.raw.len() as u64;
        self.raw.clear();
        loop {
            let bytes = match self.source.fill_buf() {
                Err(error) if error.kind() == ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            let bytes = &bytes[..bytes.len().min(LONGEST_LINE - self.raw.len())];
            let taken = bytes.iter().position(is_line_end).map_or(bytes.len(), |end| end + 1);
            self.raw.extend(&bytes[..taken]);
            self.source.consume(taken);
            self.last_byte = self.raw.last().copied().unwrap_or(self.last_byte);
            if taken == 0 || !self.is_unended() {
                return Ok(());
            }
        }
    }
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_keep_their_numbers_past_any_line_end_and_any_length() {
        let text = format!("\u{feff} a\r\n\rb\r{}\n\nc", "x".repeat(3 * LONGEST_LINE));
        let (length, mut lines) = (text.len() as u64, Vec::new());
        let mut file = TextFile::new(Path::new("f"), io::Cursor::new(text));
        assert_eq!(file.peek().unwrap().unwrap().text, b"a");
        while let Some(line) = file.next_line().unwrap() {
            lines.push((line.number, line.offset, line.text.len(), line.is_unended));
        }
        assert_eq!(lines, [(1, 0, 1, false), (3, 8, 1, false), (4, 10, LONGEST_LINE, false), (6, length - 1, 1, true)]);
    }
}
