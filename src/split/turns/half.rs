//! The half turn keeps a square's colour, so the colour split holds for the cells of the folded board.
//!
//! ```text
//! for each placement of the light colour:  count[its loose columns] += 1
//! for each placement of the heavy colour:  sum += count[the loose columns that it leaves]
//! placements: for each choice of the row lines that take the fixed columns, run the frontier on their segments
//! ```

use std::ops::Range;

use bytemuck::Zeroable;

use super::fold::{BAND, Fold, FoldCell};
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::low_bits;
use crate::simd::shorts::{Entries, ShortVector};
use crate::simd::{Isa, Simd, dispatch};
use crate::split::frontier::{Level, Rules, ShortFrontier, room};
use crate::split::model::{Parity, bits, subsets};

/// A sweep takes about 1024 nodes.
const ROOM: usize = room(1024);

/// Of two places that are mirror images, the first.
const ONE_SIDE: u16 = 0x5555;

/// The buffers of one thread.
pub(super) struct FoldCounter {
    placer: ColourPlacer,
    /// An entry grows by one at a time, so 64 bits would last for centuries.
    table: Vec<u64>,
}

struct ColourPlacer {
    fold: Fold,
    tables: [AttackTables; 2],
    isa: Isa,
    frontier: ShortFrontier<ROOM>,
}

impl FoldCounter {
    pub fn new(fold: Fold, isa: Isa) -> Self {
        let tables = [Parity::Even, Parity::Odd].map(|colour| AttackTables::new(fold, colour));
        let placer = ColourPlacer { fold, tables, isa, frontier: ShortFrontier::new(fold.lines()) };
        Self { placer, table: vec![0; 1 << fold.loose().len()] }
    }

    pub fn bytes(fold: Fold) -> usize {
        2 * AttackTables::bytes(fold)
            + ShortFrontier::<ROOM>::bytes(fold.lines())
            + (size_of::<u64>() << fold.loose().len())
    }

    /// The solutions of a cell. A `stride` above 1 does only that share of the work, which is good for timing alone.
    pub fn solutions(&mut self, cell: FoldCell, stride: usize, cancel: &Cancel) -> Result<u128> {
        let Self { placer, table } = self;
        let fold = placer.fold;
        let mut sides = [(Parity::Even, cell), (Parity::Odd, fold.complement(cell))];
        if !sides.iter().all(|&(colour, cell)| may_fit(fold, colour, cell)) {
            return Ok(0);
        }
        sides.sort_by_key(|(_, cell)| cell.rows.count_ones());
        let [light, heavy] = sides;

        // 1. Tally the light colour.
        table.fill(0);
        let (all, mut is_empty, mut sum) = (table.len() - 1, true, 0);
        let mut tally = |labels: &[u16]| {
            labels.iter().for_each(|&label| table[usize::from(label) & all] += 1);
            is_empty = false;
        };
        let light_images = placer.place(light, stride, &mut tally, cancel)?;
        if is_empty {
            return Ok(0);
        }

        // 2. Gather for the heavy one.
        let mut gather = |labels: &[u16]| {
            sum += labels.iter().map(|&label| u128::from(table[usize::from(!label) & all])).sum::<u128>();
        };
        let heavy_images = placer.place(heavy, stride, &mut gather, cancel)?;
        Ok(sum * light_images * heavy_images)
    }
}

impl ColourPlacer {
    /// Hands over the labels of one colour's placements. Returns the number of placements that each stands for.
    fn place(
        &mut self,
        (colour, cell): (Parity, FoldCell),
        stride: usize,
        take: &mut dyn FnMut(&[u16]),
        cancel: &Cancel,
    ) -> Result<u128> {
        let (tables, fixed) = (&self.tables[colour as usize], self.fold.fixed());
        let columns = cell.columns << fixed.start | low_bits(self.fold.loose().len());
        let lines = &Vec::from_iter(bits(cell.rows.into()));
        // On an odd board a mirror keeps each colour, and so acts on its placements alone.
        let is_mirrored = self.fold.size % 2 == 1 && !lines.is_empty();
        let (mut segments, mut places) = (Vec::new(), Vec::new());
        // 1. Choose the lines that take the fixed columns, since each of those must be taken.
        for chosen in subsets(lines.len(), cell.columns.count_ones() as usize).step_by(stride) {
            let of_band = |set: u32, is_fixed| bits(set.into()).map(move |i| AttackTables::segment(lines[i], is_fixed));
            segments.clear();
            segments.extend(of_band(chosen, true).chain(of_band(chosen ^ low_bits(lines.len()), false)));
            // 2. Find the open places of their segments, and then of the other lines' loose ones.
            places.clear();
            places.extend(segments.iter().map(|&segment| tables.places(segment, columns)));
            if is_mirrored {
                places[0] &= ONE_SIDE;
            }
            // 3. Search them, unless some segment has none.
            if !places.contains(&0) {
                let (rules, places) = (&Segments { tables, segments: &segments }, places.iter().copied());
                let take = &mut |leaves: &mut Level<ROOM>| take(&leaves.lists[0].0[..leaves.len]);
                dispatch!(self.isa, simd => self.frontier.run((simd, rules, cancel), places, take))?;
            }
        }
        Ok(1 + u128::from(is_mirrored))
    }
}

/// The moment bound. A queen's squared distances from the long diagonals add up to half those of its lines from the
/// centre, in half squares. No two queens share a diagonal, so they need lines that are far enough out.
fn may_fit(fold: Fold, colour: Parity, cell: FoldCell) -> bool {
    let queens = cell.rows.count_ones() as usize;
    let loose = queens.checked_sub(cell.columns.count_ones() as usize).filter(|&loose| loose <= fold.loose().len());
    let Some(loose) = loose else { return false };
    let fixed = bits(u64::from(cell.columns) << fold.fixed().start);
    let lines = bits(cell.rows.into()).chain(fixed).chain(fold.loose().rev().take(loose));
    let most: usize = lines.map(|line| (2 * line + 1 + fold.size % 2).pow(2)).sum();
    let least = |parity: usize| (1..=queens).map(|nth| (2 * nth - parity % 2).pow(2)).sum::<usize>();
    most >= 2 * (least(colour as usize) + least(colour as usize + fold.size + 1))
}

/// A single bit times this has top four bits that no other bit has.
const DE_BRUIJN: u16 = 0x09af;

/// A square and its image under the half turn.
#[derive(Clone, Copy)]
struct FoldedPlace {
    column: usize,
    /// How far its two diagonals are from the long ones.
    diagonals: [usize; 2],
}

/// The tables of one colour. A *segment* is the part of a row line in one band, and a set of its places is a short.
/// Tables have the entry of a place where [`DE_BRUIJN`] puts it.
struct AttackTables {
    places: Vec<Vec<FoldedPlace>>,
    /// For each segment, the loose column of each place as a bit, or 0 for a fixed one.
    labels: Vec<Entries>,
    /// For each pair of segments, the places of the second that each place of the first attacks.
    attacks: Vec<Entries>,
}

impl AttackTables {
    fn new(fold: Fold, colour: Parity) -> Self {
        let of_line = |line| [fold.loose(), fold.fixed()].map(|band| places(fold, colour, line, band));
        let places = Vec::from_iter((0..fold.lines()).flat_map(of_line));
        let label = |place: &FoldedPlace| if fold.loose().contains(&place.column) { 1 << place.column } else { 0 };
        let attacked = |a: &FoldedPlace, later: &[FoldedPlace]| {
            let shares_a_diagonal =
                |b: &FoldedPlace| a.diagonals[0] == b.diagonals[0] || a.diagonals[1] == b.diagonals[1];
            set_of(later, |b| a.column == b.column || shares_a_diagonal(b))
        };
        let pairs = places.iter().flat_map(|first| places.iter().map(move |later| (first, later)));
        Self {
            labels: places.iter().map(|segment| table(segment, label)).collect(),
            attacks: pairs.map(|(first, later)| table(first, |place| attacked(place, later))).collect(),
            places,
        }
    }

    /// About what the tables take.
    fn bytes(fold: Fold) -> usize {
        let segments = 2 * fold.lines();
        segments * ((2 * segments + 1) * size_of::<Entries>() + BAND * size_of::<FoldedPlace>())
    }

    /// The number of a segment.
    fn segment(line: usize, is_fixed: bool) -> usize {
        2 * line + usize::from(is_fixed)
    }

    /// The places of a segment that lie in these column lines.
    fn places(&self, segment: usize, columns: u32) -> u16 {
        set_of(&self.places[segment], |place| columns >> place.column & 1 == 1)
    }
}

/// The segments of one search, in order. Folding reflects diagonals, so attacks are no shifts, and come from tables.
struct Segments<'a> {
    tables: &'a AttackTables,
    segments: &'a [usize],
}

impl Rules for Segments<'_> {
    const LEAF_ROWS: usize = 0;
    /// Nearly all nodes are in the last levels.
    const UNROLLED: usize = 8;
    type Strike = Entries;

    #[inline(always)]
    fn strike(&self, left: usize, row: usize) -> Entries {
        let (AttackTables { labels, attacks, .. }, segments) =
            (self.tables, &self.segments[self.segments.len() - left..]);
        if row == 0 { labels[segments[0]] } else { attacks[segments[0] * labels.len() + segments[row]] }
    }

    #[inline(always)]
    fn attacked<S: Simd>(simd: S, queen: S::ShortVector, table: &Entries) -> S::ShortVector {
        (queen * simd.splat_short(DE_BRUIJN)).shifted_right(12).look_up(table)
    }

    #[inline(always)]
    fn label<S: Simd>(simd: S, [label, queen]: [S::ShortVector; 2], table: &Entries, _: bool) -> S::ShortVector {
        label | Self::attacked(simd, queen, table)
    }
}

/// Two lines meet in two places, which are mirror images. On an odd board they have one colour, and are listed together.
fn places(fold: Fold, colour: Parity, line: usize, band: Range<usize>) -> Vec<FoldedPlace> {
    let meet = |column: usize| {
        let (sum, difference) = (line + column + 1 + fold.size % 2, line.abs_diff(column));
        [[sum, difference], [difference, sum]].map(|diagonals| FoldedPlace { column, diagonals })
    };
    // A queen on a long diagonal would attack its own image.
    let sound = band.filter(|&column| column != line).flat_map(meet);
    sound.filter(|place| (place.diagonals[0] + fold.size - 1) % 2 == colour as usize).collect()
}

fn set_of(places: &[FoldedPlace], is_member: impl Fn(&FoldedPlace) -> bool) -> u16 {
    places.iter().rev().fold(0, |set, place| set << 1 | u16::from(is_member(place)))
}

fn table(places: &[FoldedPlace], entry: impl Fn(&FoldedPlace) -> u16) -> Entries {
    let mut table = Entries::zeroed();
    for (index, place) in places.iter().enumerate() {
        table.0[usize::from(DE_BRUIJN << index >> 12)] = entry(place);
    }
    table
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;
    use crate::split::turns::reference;

    /// No test can afford a whole cell of the biggest boards, but a colour with few queens uses every line and table.
    #[test]
    fn few_queens_of_the_biggest_boards_have_the_placements_of_the_reference() {
        let cancel = Cancel::new();
        for (fold, isa) in [37, 50, 63, 64].into_iter().flat_map(|size| Isa::all().map(move |isa| (Fold { size }, isa)))
        {
            let (mut counter, mut seen) = (FoldCounter::new(fold, isa), 0);
            let some =
                |seed: u64, count, of: usize| (0..count).fold(0, |set, i| set | 1 << (mix(8 * seed + i) % of as u64));
            for (seed, colour) in (0..12).zip([Parity::Even, Parity::Odd].into_iter().cycle()) {
                let cell =
                    FoldCell { rows: some(seed, 5, fold.lines()), columns: some(seed + 99, 2, fold.fixed().len()) };
                let mut labels = Vec::new();
                let images = counter.placer.place((colour, cell), 1, &mut |some| labels.extend(some), &cancel).unwrap();
                let mut expected = reference::placements(fold, colour as usize, cell, &cancel).unwrap();
                seen += expected.len();
                labels.into_iter().for_each(|label: u16| *expected.get_mut(&label.into()).unwrap() -= images);
                assert!(expected.values().all(|&left| left == 0), "{fold:?} {cell:?} on {isa:?}");
            }
            assert!(seen > 0);
        }
    }

    #[test]
    fn whole_cells_beyond_the_published_sizes_equal_the_reference() {
        let (cancel, isa) = (Cancel::new(), Isa::fastest());
        for fold in [33, 34].map(|size| Fold { size }) {
            let is_even_split = |cell: &FoldCell| (2 * cell.rows.count_ones() as usize).abs_diff(fold.lines()) <= 1;
            let mut cells = (0..).map(|seed| fold.cell(mix(seed))).filter(is_even_split);
            let cell = cells.find(|&cell| fold.worth(cell) > 0).unwrap();
            let solutions = FoldCounter::new(fold, isa).solutions(cell, 1, &cancel).unwrap();
            assert!(solutions > 0);
            assert_eq!(solutions, reference::cell_solutions(fold, cell, &cancel).unwrap(), "{fold:?} {cell:?}");
        }
    }
}
