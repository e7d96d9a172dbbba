//! Reads one journal, whichever system saved it, trusting only the lines whose checksums are right. Checkpoints are read
//! as the same kind of text.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::format::{CRASHED, Header, Line};
use super::records::{FileSummary, Records, RunSummary, Tail};
use super::runs::{Fields, UNNAMED};
use super::table::Entry;
use crate::error::{FileFault, InFile, Result};
use crate::run::feedback::Notice;
use crate::run::options::Options;
use crate::types::Place;

/// The header of a file that is yet to be read. There is none if the file is empty or ends inside it, as when its first
/// run has only just begun.
pub(crate) fn header_of(text: &mut TextFile) -> Result<Option<Header>> {
    let Some(first) = text.peek()? else { return Ok(None) };
    let is_cut_short = first.is_unended && Header::may_begin(first.text);
    match Header::parse(first.text) {
        Err(FileFault::DamagedHeader | FileFault::NotAJournal) if is_cut_short => Ok(None),
        parsed => parsed.map(Some).in_file(&text.path),
    }
}

impl Records {
    /// Reads a file as number `file`, which is a new one or takes the place of an earlier reading, and tells of the
    /// lines that are left out. A header other than the `expected` one is refused. The records are then yet to be
    /// [settled](Self::settle).
    pub fn read(
        &mut self,
        file: usize,
        mut text: TextFile,
        expected: Option<&Header>,
        options: &Options,
    ) -> Result<()> {
        let Self { files, runs: all_runs, table } = self;
        if file < files.len() {
            table.retain(|entry| entry.file() != file);
        }
        let (path, header) = (text.path.clone(), header_of(&mut text)?);
        header.iter().zip(expected).try_for_each(|(header, expected)| header.expect(expected)).in_file(&path)?;
        let sealed = header.as_ref().map(|header| (header.units, header.line()));
        let (mut runs, mut last_run, mut torn) = (BTreeMap::<_, RunSummary>::new(), (UNNAMED, String::new()), None);
        let mut held = vec![0u64; header.as_ref().map_or(0, |header| header.units.div_ceil(64))];

        while let Some(line) = text.next_line()? {
            options.cancel.check()?;
            let (number, written) = (line.number, runs.entry(last_run.0).or_default());
            let parsed = sealed.as_ref().and_then(|(units, (_, seal))| {
                let parsed = seal.open(line.text).and_then(Line::parse);
                parsed.filter(|parsed| !matches!(parsed, Line::Unit(record) if record.unit >= *units))
            });
            match parsed {
                Some(Line::Unit(record)) => {
                    held[record.unit / 64] |= 1 << (record.unit % 64);
                    written.records += 1;
                    table.push(Entry::new(record, last_run.0, file, number)).in_file(&path)?;
                }
                Some(Line::Clock(time)) => written.wall_time = written.wall_time.max(time),
                Some(Line::Start(start)) => last_run = (all_runs.add_start(Fields(start)), start.into()),
                Some(Line::Failed(failed)) => all_runs.add_failure(Fields(failed)),
                // Journals that were joined end to end repeat their header.
                None if header.is_some() && Header::parse(line.text).ok() == header => {}
                None if line.text == CRASHED.trim().as_bytes() => {
                    all_runs.add_failure_of(Fields(&last_run.1), written.wall_time, "the program crashed");
                }
                None if line.is_unended && !line.text.starts_with(b"failed") => {
                    torn = Some(Tail::Torn(line.offset));
                    options.notify(&Notice::TornLine(text.place(number)));
                }
                None => {
                    let holds = |word: &str| line.text.windows(word.len()).any(|it| it == word.as_bytes());
                    // A faulty machine may well damage the line that tells of its failure.
                    if holds("failed") || holds("evidence=") {
                        all_runs.add_failure_of(Fields(&last_run.1), written.wall_time, "its record is damaged");
                    }
                    // The records after a damaged start are not the last run's, or a sound copy would confirm them.
                    if holds("start") || holds("time=") || !["unit", "redo", "clock"].into_iter().any(holds) {
                        last_run = (UNNAMED, String::new());
                    }
                    options.notify(&Notice::DamagedLine(text.place(number)));
                }
            }
        }
        runs.entry(last_run.0).or_default();
        let tail = torn.unwrap_or(if text.is_unended() { Tail::Unended } else { Tail::Clean });
        let units = held.iter().map(|word| word.count_ones() as usize).sum();
        let summary = FileSummary { path, has_header: header.is_some(), units, runs, last_run, tail };
        match files.get_mut(file) {
            Some(earlier) => *earlier = summary,
            None => files.push(summary),
        }
        Ok(())
    }
}

/// Far more than any true line needs. The rest of a longer one is skipped, so that no file can fill the memory.
const MAX_LINE_BYTES: usize = 1 << 16;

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
        let source = BufReader::with_capacity(MAX_LINE_BYTES, Box::new(source) as Box<dyn Read>);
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
        let is_unended = self.is_unended() && self.raw.len() < MAX_LINE_BYTES;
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
            let bytes = &bytes[..bytes.len().min(MAX_LINE_BYTES - self.raw.len())];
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
        let text = format!("\u{feff} a\r\n\rb\r{}\n\nc", "x".repeat(3 * MAX_LINE_BYTES));
        let (length, mut lines) = (text.len() as u64, Vec::new());
        let mut file = TextFile::new(Path::new("f"), io::Cursor::new(text));
        assert_eq!(file.peek().unwrap().unwrap().text, b"a");
        while let Some(line) = file.next_line().unwrap() {
            lines.push((line.number, line.offset, line.text.len(), line.is_unended));
        }
        assert_eq!(
            lines,
            [(1, 0, 1, false), (3, 8, 1, false), (4, 10, MAX_LINE_BYTES, false), (6, length - 1, 1, true)]
        );
    }
}
