//! Reads one journal, trusting only the lines whose checksums are right.

use std::io::Read;
use std::path::Path;
use std::time::Duration;

use super::format::{Header, Line, Record};
use crate::error::FileFault;
use crate::run::file;
use crate::run::file::TextLine;
use crate::run::notice::Notice;
use crate::run::options::Options;
use crate::terms::Place;

/// What one file holds.
#[derive(Debug, Default)]
pub(crate) struct Contents {
    /// The header, unless the file is empty or ends inside it, as when its first run has only just begun.
    pub header: Option<Header>,
    pub runs: Vec<Run>,
    pub tail: Tail,
    damaged_lines: Vec<usize>,
}

/// One start of the program, and the work that followed.
#[derive(Debug, Default)]
pub(crate) struct Run {
    /// The text of its start line, if that is intact.
    pub start: Option<String>,
    pub wall_time: Duration,
    /// Its records, each with its line number.
    pub records: Vec<(usize, Record)>,
}

/// How a file ends.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Tail {
    #[default]
    Clean,
    /// The last line is whole, but has no line end.
    Unended,
    /// The last line was cut short.
    Torn { line: usize, offset: u64 },
}

impl Contents {
    pub fn read(source: impl Read) -> Result<Self, FileFault> {
        let bytes = file::read_if(source, |first| header(first).map(drop))?;
        let mut contents = Self::default();
        let mut lines = file::lines(&bytes);
        let Some(first) = lines.next() else { return Ok(contents) };
        contents.header = header(first)?;
        contents.mark(first, contents.header.is_some());
        let Some(header) = &contents.header else { return Ok(contents) };

        let (units, (_, seal)) = (header.units, header.line());
        for line in lines {
            // Journals that were joined end to end repeat their header.
            let is_sound = line.text == first.text
                || match seal.open(line.text).and_then(Line::parse) {
                    Some(Line::Unit(record)) if record.unit >= units => false,
                    Some(parsed) => {
                        contents.add(line.number, parsed);
                        true
                    }
                    None => false,
                };
            contents.mark(line, is_sound);
        }
        Ok(contents)
    }

    /// Tells of the lines that were left out.
    pub fn report(&self, path: &Path, options: &Options) {
        let place = |line| Place { path: path.to_owned(), line };
        self.damaged_lines.iter().for_each(|&line| options.notify(&Notice::DamagedLine(place(line))));
        if let Tail::Torn { line, .. } = self.tail {
            options.notify(&Notice::TornLine(place(line)));
        }
    }

    fn add(&mut self, number: usize, line: Line) {
        if matches!(line, Line::Start(_)) || self.runs.is_empty() {
            self.runs.push(Run::default());
        }
        let run = self.runs.last_mut().expect("there is a run by now");
        match line {
            Line::Start(text) => run.start = Some(text.into()),
            Line::Clock(time) => run.wall_time = run.wall_time.max(time),
            Line::Unit(record) => run.records.push((number, record)),
        }
    }

    fn mark(&mut self, line: TextLine, is_sound: bool) {
        match (is_sound, line.ended) {
            (true, true) => {}
            (true, false) => self.tail = Tail::Unended,
            (false, true) => self.damaged_lines.push(line.number),
            (false, false) => self.tail = Tail::Torn { line: line.number, offset: line.offset as u64 },
        }
    }
}

/// The header on a first line, or `None` if that is only the beginning of one.
fn header(first: TextLine) -> Result<Option<Header>, FileFault> {
    match Header::parse(first.text) {
        Err(FileFault::DamagedHeader | FileFault::NotAJournal) if !first.ended && Header::may_begin(first.text) => {
            Ok(None)
        }
        parsed => parsed.map(Some),
    }
}
