//! Records in memory, by unit. The count of N = 29 has 5.4 million, so each byte of an entry matters.

use std::cmp::Reverse;
use std::io;
use std::num::NonZeroU64;
use std::time::Duration;

use crate::plan::Outcome;
use crate::run::scheduler::Record;

/// The units of one page. Small pages sort in the cache, and grow with no second copy of the whole table.
const PAGE_UNITS: usize = 1024;

/// A unit in conflict has two records, and a redo adds a third. Repeats of any others go only when their page is full.
const USUAL_CLAIMS: usize = 3;

/// A record, and where it came from.
#[derive(Clone, Debug)]
pub(crate) struct Entry {
    numbers: Numbers,
    unit: u32,
    round: u32,
    run: u32,
    file: u32,
    line: u32,
}

/// A record's outcome and time. Values may take 128 bits, but those of any count that can be finished take 64.
#[derive(Clone, Debug)]
enum Numbers {
    /// Since the time is never zero, the variant needs no room for its tag.
    Narrow {
        value: u64,
        witness: u64,
        microseconds_plus_one: NonZeroU64,
    },
    Wide(Box<(Outcome, Duration)>),
}

impl Numbers {
    fn narrow(Outcome { value, witness }: Outcome, time: Duration) -> Option<Self> {
        let microseconds_plus_one = NonZeroU64::MIN.checked_add(time.as_micros().try_into().ok()?)?;
        Some(Self::Narrow { value: value.try_into().ok()?, witness: witness.try_into().ok()?, microseconds_plus_one })
    }
}

impl Entry {
    pub(super) fn new(Record { unit, outcome, time, round }: Record, run: usize, file: usize, line: usize) -> Self {
        let narrow = |number| u32::try_from(number).unwrap_or(u32::MAX);
        let numbers = Numbers::narrow(outcome, time).unwrap_or_else(|| Numbers::Wide(Box::new((outcome, time))));
        Self { numbers, unit: narrow(unit), round, run: narrow(run), file: narrow(file), line: narrow(line) }
    }

    pub fn unit(&self) -> usize {
        self.unit as usize
    }

    pub fn outcome(&self) -> Outcome {
        match self.numbers {
            Numbers::Narrow { value, witness, .. } => Outcome { value: value.into(), witness: witness.into() },
            Numbers::Wide(ref wide) => wide.0,
        }
    }

    pub(super) fn record(&self) -> Record {
        let time = match &self.numbers {
            Numbers::Narrow { microseconds_plus_one, .. } => Duration::from_micros(microseconds_plus_one.get() - 1),
            Numbers::Wide(wide) => wide.1,
        };
        Record { unit: self.unit(), outcome: self.outcome(), time, round: self.round }
    }

    pub(super) fn round(&self) -> u32 {
        self.round
    }

    /// The number of the run that made it.
    pub(super) fn run(&self) -> usize {
        self.run as usize
    }

    /// The number of its file, among those that were read together.
    pub(super) fn file(&self) -> usize {
        self.file as usize
    }

    pub(super) fn line(&self) -> usize {
        self.line as usize
    }

    /// What the record says, and who says it. Of its copies, only the first is kept.
    fn statement(&self) -> (u32, u32, u32, u128, u128) {
        let Outcome { value, witness } = self.outcome();
        (self.unit, self.round, self.run, value, witness)
    }
}

/// Entries without repeats: by unit, within a unit from the latest round down, and then by file and line.
#[derive(Clone, Debug, Default)]
pub(super) struct EntryTable {
    pages: Vec<Page>,
}

impl EntryTable {
    /// Adds an entry. The table is then out of order until it is [sorted](Self::sort).
    pub fn push(&mut self, entry: Entry) -> io::Result<()> {
        let index = entry.unit() / PAGE_UNITS;
        self.pages.resize_with(self.pages.len().max(index + 1), Page::default);
        self.pages[index].push(entry)
    }

    pub fn sort(&mut self) {
        for page in &mut self.pages {
            page.drop_repeats();
            page.entries.sort_by_key(|entry| (entry.unit, Reverse(entry.round), entry.file, entry.line));
        }
    }

    /// Drops entries. The table is then out of order too.
    pub fn retain(&mut self, keep: impl Fn(&Entry) -> bool) {
        for page in &mut self.pages {
            page.entries.retain(&keep);
            page.in_order = 0;
        }
    }

    /// The entries of each unit that has some.
    pub fn units(&self) -> impl Iterator<Item = &[Entry]> {
        self.pages.iter().flat_map(|page| page.entries.chunk_by(|a, b| a.unit == b.unit))
    }

    pub fn of_unit(&self, unit: usize) -> &[Entry] {
        let rest = self.pages.get(unit / PAGE_UNITS).map_or(&[][..], |page| page.starting_at(unit));
        &rest[..rest.iter().take_while(|entry| entry.unit() == unit).count()]
    }
}

#[derive(Clone, Debug, Default)]
struct Page {
    entries: Vec<Entry>,
    /// So many entries at the start are in the order of their units.
    in_order: usize,
}

impl Page {
    /// Repeats go before a page grows, so that copies of a journal take no more room than one.
    fn push(&mut self, entry: Entry) -> io::Result<()> {
        let room = self.entries.capacity();
        let is_full = self.entries.len() == room;
        if is_full && self.in_order < room {
            self.drop_repeats();
        }
        let is_repeat = |kept: &Entry| kept.statement() == entry.statement() && kept.file <= entry.file;
        if self.starting_at(entry.unit()).iter().take(USUAL_CLAIMS).any(is_repeat) {
            return Ok(());
        }
        if is_full && self.entries.len() >= room - room / 8 {
            // One record of each unit fills a page exactly, and so do two. All pages grow at about the same time, so
            // each step between would leave holes in the heap.
            let wanted = if room <= PAGE_UNITS { (2 * room).max(4) } else { room + room / 4 };
            self.entries.try_reserve_exact(wanted - self.entries.len())?;
        }
        self.entries.push(entry);
        Ok(())
    }

    /// The entries that are in order, from those of this unit on.
    fn starting_at(&self, unit: usize) -> &[Entry] {
        let in_order = &self.entries[..self.in_order];
        &in_order[in_order.partition_point(|entry| entry.unit() < unit)..]
    }

    fn drop_repeats(&mut self) {
        self.entries.sort_by_key(|entry| (entry.statement(), entry.file, entry.line));
        self.entries.dedup_by_key(|entry| entry.statement());
        self.in_order = self.entries.len();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash;

    const UNITS: usize = 5 * PAGE_UNITS;

    /// The table of whole files in random orders. Each adds its own error to every value.
    fn table_of(errors: &[u128]) -> EntryTable {
        let mut table = EntryTable::default();
        for (file, error) in errors.iter().enumerate() {
            let mut order = Vec::from_iter(0..UNITS);
            order.sort_by_key(|&unit| hash::draw(file as u64, unit));
            for (line, unit) in order.into_iter().enumerate() {
                let outcome = Outcome { value: unit as u128 + error, witness: 1 << 60 };
                table
                    .push(Entry::new(Record { unit, outcome, time: Duration::ZERO, round: 0 }, 1, file, line))
                    .unwrap();
            }
        }
        table.sort();
        table
    }

    fn kept(table: &EntryTable) -> impl Iterator<Item = (usize, u128, usize)> {
        table.units().flatten().map(|entry| (entry.unit(), entry.outcome().value, entry.file()))
    }

    fn bytes(table: &EntryTable) -> usize {
        table.pages.iter().map(|page| page.entries.capacity() * size_of::<Entry>()).sum()
    }

    #[test]
    fn overlapping_files_in_any_order_take_no_more_room_than_one() {
        let table = table_of(&[0; 4]);
        assert!(kept(&table).eq((0..UNITS).map(|unit| (unit, unit as u128, 0))));
        assert_eq!((table.of_unit(PAGE_UNITS)[0].unit(), table.of_unit(UNITS).len()), (PAGE_UNITS, 0));
        assert_eq!(bytes(&table), 48 * UNITS);
    }

    #[test]
    fn a_conflict_on_every_unit_takes_twice_the_room_however_often_it_is_repeated() {
        let table = table_of(&[0, 7, 7, 0]);
        assert!(kept(&table).eq((0..UNITS).flat_map(|unit| [(unit, unit as u128, 0), (unit, unit as u128 + 7, 1)])));
        assert_eq!(bytes(&table), 96 * UNITS);
    }

    #[test]
    fn numbers_of_any_width_are_kept_whole() {
        let numbers = [0, u64::MAX.into(), 1 << 64, u128::MAX];
        for outcome in numbers.into_iter().flat_map(|value| numbers.map(|witness| Outcome { value, witness })) {
            for time in [0, u64::MAX - 1, u64::MAX].map(Duration::from_micros) {
                let kept = Entry::new(Record { unit: 1, outcome, time, round: 2 }, 1, 3, 4).record();
                assert_eq!((kept.unit, kept.outcome, kept.time, kept.round), (1, outcome, time, 2));
            }
        }
    }
}
