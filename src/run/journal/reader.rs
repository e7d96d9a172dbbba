//! Reads one journal, trusting only the lines whose checksums are right.

use std::path::PathBuf;
use std::time::Duration;

use super::format::{Header, Line};
use super::table::{Entry, Table};
use crate::error::{FileFault, InFile, Result};
use crate::run::file::TextFile;
use crate::run::notice::Notice;
use crate::run::options::Options;

/// What one file holds beside its records.
#[derive(Clone, Debug)]
pub(super) struct Contents {
    pub path: PathBuf,
    pub has_header: bool,
    /// The number of units that it has records of.
    pub units: usize,
    /// In the order of the file. The first holds whatever comes before any start line.
    pub runs: Vec<Run>,
    pub tail: Tail,
}

/// One start of the program.
#[derive(Clone, Debug, Default)]
pub(super) struct Run {
    /// The text of its start line.
    pub start: Option<String>,
    pub first_line: usize,
    pub wall_time: Duration,
}

/// How a file ends.
#[derive(Clone, Copy, Debug)]
pub(super) enum Tail {
    Clean,
    /// The last line is to be kept, but has no line end.
    Unended,
    /// The last line, which starts here, was cut short.
    Torn(u64),
}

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

impl Contents {
    /// Adds a file's records to a table, as those of number `file`, and tells of the lines that are left out. A header
    /// other than the `expected` one is refused.
    pub fn read(
        mut text: TextFile,
        expected: Option<&Header>,
        file: usize,
        table: &mut Table,
        options: &Options,
    ) -> Result<Self> {
        let (path, header) = (text.path.clone(), header_of(&mut text)?);
        header.iter().zip(expected).try_for_each(|(header, expected)| header.expect(expected)).in_file(&path)?;
        let sealed = header.as_ref().map(|header| (header.units, header.line()));
        let (mut runs, mut torn) = (vec![Run::default()], None);
        let mut held = vec![0u64; header.as_ref().map_or(0, |header| header.units.div_ceil(64))];

        while let Some(line) = text.next_line()? {
            options.cancel.check()?;
            let (number, run) = (line.number, runs.last_mut().expect("there is a run from the start"));
            let parsed = sealed.as_ref().and_then(|(units, (_, seal))| {
                let parsed = seal.open(line.text).and_then(Line::parse);
                parsed.filter(|parsed| !matches!(parsed, Line::Unit(record) if record.unit >= *units))
            });
            match parsed {
                Some(Line::Unit(record)) => {
                    held[record.unit / 64] |= 1 << (record.unit % 64);
                    table.push(Entry::new(record, file, number)).in_file(&path)?;
                }
                Some(Line::Clock(time)) => run.wall_time = run.wall_time.max(time),
                Some(Line::Start(start)) => {
                    runs.push(Run { start: Some(start.into()), first_line: number, wall_time: Duration::ZERO });
                }
                // Journals that were joined end to end repeat their header.
                None if header.is_some() && Header::parse(line.text).ok() == header => {}
                None if line.is_unended => {
                    torn = Some(Tail::Torn(line.offset));
                    options.notify(&Notice::TornLine(text.place(number)));
                }
                None => options.notify(&Notice::DamagedLine(text.place(number))),
            }
        }
        let tail = torn.unwrap_or(if text.is_unended() { Tail::Unended } else { Tail::Clean });
        let units = held.iter().map(|word| word.count_ones() as usize).sum();
        Ok(Self { path, has_header: header.is_some(), units, runs, tail })
    }

    /// The number of the run that wrote a line.
    pub fn run_at(&self, line: usize) -> usize {
        self.runs.partition_point(|run| run.first_line <= line) - 1
    }
}
