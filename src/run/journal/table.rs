//! Records in memory, by unit. The count of N = 29 has 5.4 million, so each byte of an entry matters.

use std::cmp::Reverse;
use std::io;
use std::time::Duration;

use super::format::Record;
use crate::plan::Outcome;

/// The units of one page. Small pages sort in the cache, and grow with no second copy of the whole table.
const PAGE_UNITS: usize = 1024;

/// A record, and where it came from.
#[derive(Clone, Copy, Debug)]
#[repr(Rust, packed(8))]
pub(crate) struct Entry {
    value: u128,
    witness: u128,
    microseconds: u64,
    unit: u32,
    round: u32,
    file: u32,
    line: u32,
}

impl Entry {
    pub(super) fn new(Record { unit, outcome, time, round }: Record, file: usize, line: usize) -> Self {
        let narrow = |number| u32::try_from(number).unwrap_or(u32::MAX);
        let (value, witness, microseconds) = (outcome.value, outcome.witness, time.as_micros() as u64);
        Self { value, witness, microseconds, unit: narrow(unit), round, file: narrow(file), line: narrow(line) }
    }

    pub fn unit(&self) -> usize {
        self.unit as usize
    }

    pub fn outcome(&self) -> Outcome {
        Outcome { value: self.value, witness: self.witness }
    }

    pub(super) fn record(&self) -> Record {
        let time = Duration::from_micros(self.microseconds);
        Record { unit: self.unit(), outcome: self.outcome(), time, round: self.round }
    }

    pub(super) fn round(&self) -> u32 {
        self.round
    }

    /// The number of its file, among those that were read together.
    pub(super) fn file(&self) -> usize {
        self.file as usize
    }

    pub(super) fn line(&self) -> usize {
        self.line as usize
    }

    /// What the record says. Of those that say the same, only the first is kept.
    fn statement(&self) -> (u32, Reverse<u32>, u128, u128) {
        (self.unit, Reverse(self.round), self.value, self.witness)
    }
}

/// Entries without repeats: by unit, within a unit from the latest round down, and then by file and line.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    pages: Vec<Page>,
}

impl Table {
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

    pub fn remove_file(&mut self, file: usize) {
        for page in &mut self.pages {
            page.entries.retain(|entry| entry.file() != file);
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
    /// Repeats go before a page grows, so that journals which overlap take no more room than one.
    fn push(&mut self, entry: Entry) -> io::Result<()> {
        let room = self.entries.capacity();
        let is_full = self.entries.len() == room;
        if is_full && self.in_order < room {
            self.drop_repeats();
        }
        let is_repeat = |first: &Entry| first.statement() == entry.statement() && first.file <= entry.file;
        if self.starting_at(entry.unit()).first().is_some_and(is_repeat) {
            return Ok(());
        }
        if is_full && self.entries.len() >= room - room / 8 {
            let wanted = if room < PAGE_UNITS { (2 * room).max(4) } else { room + room / 4 };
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

/// Parts a unit's entries into those that stand, and those that a redo has superseded.
pub(super) fn part_by_round(entries: &[Entry]) -> (&[Entry], &[Entry]) {
    entries.split_at(entries.partition_point(|entry| entry.round == entries[0].round))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash;

    #[test]
    fn overlapping_files_in_any_order_take_no_more_room_than_one() {
        const UNITS: usize = 5 * PAGE_UNITS;
        let mut table = Table::default();
        for file in 0..4 {
            let mut order = Vec::from_iter(0..UNITS);
            order.sort_by_key(|&unit| hash::draw(file as u64, unit));
            for (line, unit) in order.into_iter().enumerate() {
                let outcome = Outcome { value: u128::MAX - unit as u128, witness: 1 << 100 };
                table.push(Entry::new(Record { unit, outcome, time: Duration::ZERO, round: 0 }, file, line)).unwrap();
            }
        }
        table.sort();
        let kept = table.units().flatten().map(|entry| (entry.unit(), entry.outcome().value, entry.file()));
        assert!(kept.eq((0..UNITS).map(|unit| (unit, u128::MAX - unit as u128, 0))));
        assert_eq!((table.of_unit(PAGE_UNITS)[0].unit(), table.of_unit(UNITS).len()), (PAGE_UNITS, 0));

        let bytes: usize = table.pages.iter().map(|page| page.entries.capacity() * size_of::<Entry>()).sum();
        assert_eq!(bytes, 56 * UNITS);
    }
}
