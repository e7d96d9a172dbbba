//! The solutions of a cell: one colour tallies its placements by label, and the other gathers from that table.

use super::cell::{Cell, Fold};
use super::search::Search;
use super::strikes::Strikes;
use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::low_bits;
use crate::simd::Isa;
use crate::split::model::{Parity, bits, subsets};

/// Of two places that are mirror images, the first.
const ONE_SIDE: u16 = 0x5555;

/// The buffers of one thread.
pub(super) struct Counter {
    colours: Colours,
    /// An entry grows by one at a time, so 64 bits would last for centuries.
    table: Vec<u64>,
}

struct Colours {
    fold: Fold,
    strikes: [Strikes; 2],
    search: Search,
}

impl Counter {
    pub fn new(fold: Fold, isa: Isa) -> Self {
        let strikes = [Parity::Even, Parity::Odd].map(|colour| Strikes::new(fold, colour));
        let colours = Colours { fold, strikes, search: Search::new(isa, fold.lines()) };
        Self { colours, table: vec![0; 1 << fold.loose().len()] }
    }

    pub fn bytes(fold: Fold) -> usize {
        2 * Strikes::bytes(fold) + Search::bytes(fold.lines()) + (size_of::<u64>() << fold.loose().len())
    }

    /// The solutions of a cell. A `stride` above 1 does only that share of the work, which is good for timing alone.
    pub fn solutions(&mut self, cell: Cell, stride: usize, cancel: &Cancel) -> Result<u128> {
        let Self { colours, table } = self;
        let fold = colours.fold;
        let mut sides = [(Parity::Even, cell), (Parity::Odd, fold.complement(cell))];
        if !sides.iter().all(|&(colour, cell)| may_fit(fold, colour, cell)) {
            return Ok(0);
        }
        sides.sort_by_key(|(_, cell)| cell.rows.count_ones());
        let [light, heavy] = sides;

        table.fill(0);
        let (all, mut is_empty, mut sum) = (table.len() - 1, true, 0);
        let mut tally = |labels: &[u16]| {
            labels.iter().for_each(|&label| table[usize::from(label) & all] += 1);
            is_empty = false;
        };
        let light_images = colours.place(light, stride, &mut tally, cancel)?;
        if is_empty {
            return Ok(0);
        }
        let mut gather = |labels: &[u16]| {
            sum += labels.iter().map(|&label| u128::from(table[usize::from(!label) & all])).sum::<u128>();
        };
        let heavy_images = colours.place(heavy, stride, &mut gather, cancel)?;
        Ok(sum * light_images * heavy_images)
    }
}

impl Colours {
    /// Hands over the labels of one colour's placements. Returns the number of placements that each stands for.
    fn place(
        &mut self,
        (colour, cell): (Parity, Cell),
        stride: usize,
        take: &mut dyn FnMut(&[u16]),
        cancel: &Cancel,
    ) -> Result<u128> {
        let (strikes, fixed) = (&self.strikes[colour as usize], self.fold.fixed());
        let columns = cell.columns << fixed.start | low_bits(self.fold.loose().len());
        let lines = &Vec::from_iter(bits(cell.rows.into()));
        // On an odd board a mirror keeps each colour, and so acts on its placements alone.
        let is_mirrored = self.fold.size % 2 == 1 && !lines.is_empty();
        let (mut segments, mut places) = (Vec::new(), Vec::new());
        // Each fixed column must be taken, so the lines that do so are chosen first.
        for chosen in subsets(lines.len(), cell.columns.count_ones() as usize).step_by(stride) {
            let of_band = |set: u32, is_fixed| bits(set.into()).map(move |i| Strikes::segment(lines[i], is_fixed));
            segments.clear();
            segments.extend(of_band(chosen, true).chain(of_band(chosen ^ low_bits(lines.len()), false)));
            places.clear();
            places.extend(segments.iter().map(|&segment| strikes.places(segment, columns)));
            if is_mirrored {
                places[0] &= ONE_SIDE;
            }
            self.search.run(strikes, &segments, &places, take, cancel)?;
        }
        Ok(1 + u128::from(is_mirrored))
    }
}

/// The moment bound. A queen's squared distances from the long diagonals add up to half those of its lines from the
/// centre, in half squares. No two queens share a diagonal, so they need lines that are far enough out.
fn may_fit(fold: Fold, colour: Parity, cell: Cell) -> bool {
    let queens = cell.rows.count_ones() as usize;
    let loose = queens.checked_sub(cell.columns.count_ones() as usize).filter(|&loose| loose <= fold.loose().len());
    let Some(loose) = loose else { return false };
    let fixed = bits(u64::from(cell.columns) << fold.fixed().start);
    let lines = bits(cell.rows.into()).chain(fixed).chain(fold.loose().rev().take(loose));
    let most: usize = lines.map(|line| (2 * line + 1 + fold.size % 2).pow(2)).sum();
    let least = |parity: usize| (1..=queens).map(|nth| (2 * nth - parity % 2).pow(2)).sum::<usize>();
    most >= 2 * (least(colour as usize) + least(colour as usize + fold.size + 1))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::hash::mix;
    use crate::split::turns::half::reference;

    /// No test can afford a whole cell of the biggest boards, but a colour with few queens uses every line and table.
    #[test]
    fn few_queens_of_the_biggest_boards_have_the_placements_of_the_reference() {
        let cancel = Cancel::new();
        for (fold, isa) in [37, 50, 63, 64].into_iter().flat_map(|size| Isa::all().map(move |isa| (Fold { size }, isa)))
        {
            let (mut counter, mut seen) = (Counter::new(fold, isa), 0);
            let some =
                |seed: u64, count, of: usize| (0..count).fold(0, |set, i| set | 1 << (mix(8 * seed + i) % of as u64));
            for (seed, colour) in (0..12).zip([Parity::Even, Parity::Odd].into_iter().cycle()) {
                let cell = Cell { rows: some(seed, 5, fold.lines()), columns: some(seed + 99, 2, fold.fixed().len()) };
                let mut labels = Vec::new();
                let images =
                    counter.colours.place((colour, cell), 1, &mut |some| labels.extend(some), &cancel).unwrap();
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
        let (cancel, isa) = (Cancel::new(), Isa::all().next().unwrap());
        for fold in [33, 34].map(|size| Fold { size }) {
            let is_even_split = |cell: &Cell| (2 * cell.rows.count_ones() as usize).abs_diff(fold.lines()) <= 1;
            let mut cells = (0..).map(|seed| fold.cell(mix(seed))).filter(is_even_split);
            let cell = cells.find(|&cell| fold.worth(cell) > 0).unwrap();
            let solutions = Counter::new(fold, isa).solutions(cell, 1, &cancel).unwrap();
            assert!(solutions > 0);
            assert_eq!(solutions, reference::solutions(fold, cell, &cancel).unwrap(), "{fold:?} {cell:?}");
        }
    }
}
