//! Reads one journal, trusting only the lines whose checksums are right.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::format::{Header, Line};
use super::runs::{Fields, Runs, UNNAMED};
use super::table::{Entry, Table};
use super::text_file::TextFile;
use crate::error::{FileFault, InFile, Result};
use crate::run::notice::Notice;
use crate::run::options::Options;

/// What one file holds beside its records.
#[derive(Clone, Debug)]
pub(super) struct Contents {
    pub path: PathBuf,
    pub has_header: bool,
    /// The number of units that it has records of.
    pub units: usize,
    /// What each run has written here, by its number.
    pub runs: BTreeMap<usize, Written>,
    /// The number of the last run, and its start as the file has it.
    pub last_run: (usize, String),
    pub tail: Tail,
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Written {
    pub records: usize,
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
        all_runs: &mut Runs,
        options: &Options,
    ) -> Result<Self> {
        let (path, header) = (text.path.clone(), header_of(&mut text)?);
        header.iter().zip(expected).try_for_each(|(header, expected)| header.expect(expected)).in_file(&path)?;
        let sealed = header.as_ref().map(|header| (header.units, header.line()));
        let (mut runs, mut last_run, mut torn) = (BTreeMap::<_, Written>::new(), (UNNAMED, String::new()), None);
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
                None if line.is_unended => {
                    torn = Some(Tail::Torn(line.offset));
                    options.notify(&Notice::TornLine(text.place(number)));
                }
                None => {
                    let holds = |word: &str| line.text.windows(word.len()).any(|it| it == word.as_bytes());
                    // A faulty machine may well damage the line that tells of its failure.
                    if holds("failed") || holds("evidence=") {
                        all_runs.add_failure_of(Fields(&last_run.1));
                    }
                    // The records after a damaged start are not the last run's, or a sound copy would confirm them.
                    if holds("start") || holds("time=") {
                        last_run = (UNNAMED, String::new());
                    }
                    options.notify(&Notice::DamagedLine(text.place(number)));
                }
            }
        }
        runs.entry(last_run.0).or_default();
        let tail = torn.unwrap_or(if text.is_unended() { Tail::Unended } else { Tail::Clean });
        let units = held.iter().map(|word| word.count_ones() as usize).sum();
        Ok(Self { path, has_header: header.is_some(), units, runs, last_run, tail })
    }
}
