//! Vectors of single-bit lanes, for the colour split.

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut, zeroed_vec};

use super::vector::{prefetch_address, prefetch_item};

/// The number of lanes in a block.
pub(crate) const LANES: usize = 512;

/// The bits that make a byte of a tally *crowded*: it has counted to 64 or more.
pub(super) const CROWDED: u8 = 0xc0;

/// The number of set bits in each value of four bits.
#[cfg(target_arch = "x86_64")]
pub(super) const NIBBLE_POPCOUNTS: [u8; 16] = [0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4];

/// The most times that [`Bits::tally`] may add to a tally that is not crowded. Each adds at most 8 to a byte, and
/// [`Bits::tally_bytes`] may add as much again.
pub(crate) const MAX_TALLIED: usize = CROWDED as usize / 8 - 1;

/// The most blocks in one call of [`Bits::scan`].
pub(crate) const MAX_SCANNED: usize = 128;

/// How many columns a position of 16 bits can tell apart.
pub(crate) const COLUMNS: usize = (1 << 16) / LANES;

/// One bit for each lane of a block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [u64; LANES / 64]);

/// Memory for items of any type, aligned as a block is.
#[derive(Default)]
pub(crate) struct Aligned(Vec<Lanes>);

impl Aligned {
    /// That many items, with anything in them. Their size must divide a block's, or be a multiple of it.
    pub fn items<T: Pod>(&mut self, items: usize) -> &mut [T] {
        let len = (items * size_of::<T>()).div_ceil(size_of::<Lanes>());
        if self.0.len() < len {
            // The old memory goes first, so that the two are never held together.
            self.0 = Vec::new();
            self.0 = zeroed_vec(len);
        }
        &mut cast_slice_mut(&mut self.0[..len])[..items]
    }
}

/// The operations of the joins.
pub(crate) trait Bits: Copy {
    /// The lanes that one register holds. A block is a whole number of strips.
    type Strip: Pod;

    /// The set lanes that a scan found, in a form that only this instruction set reads. It is empty when it is zeroed.
    type Queue: Zeroable;

    /// The lanes that are set in both strips.
    fn meet(self, a: Self::Strip, b: Self::Strip) -> Self::Strip;

    /// Counts the set lanes of `a` and `b`, byte by byte, onto a tally that started as zero.
    fn tally(self, tally: [Self::Strip; 2], a: Self::Strip, b: Self::Strip) -> [Self::Strip; 2];

    /// For each of a byte's bits, which of these 64 bytes have it set.
    #[inline(always)]
    fn bit_columns(self, bytes: Lanes) -> [u64; 8] {
        let mut columns = [0; 8];
        for (i, word) in bytes.0.into_iter().map(u64::from_le).enumerate() {
            for (bit, column) in columns.iter_mut().enumerate() {
                // The product gathers the lowest bits of the eight bytes in its top byte.
                *column |= (word >> bit & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56 << (8 * i);
            }
        }
        columns
    }

    /// Hints that this memory will soon be read, where stable Rust has a way to.
    #[inline(always)]
    fn prefetch<T>(self, items: &[T]) {
        for offset in (0..size_of_val(items)).step_by(size_of::<Lanes>()) {
            prefetch_address(items.as_ptr().cast::<i8>().wrapping_add(offset));
        }
    }

    /// Whether any of these tallies is crowded.
    #[inline(always)]
    fn are_crowded(self, tallies: &[[Self::Strip; 2]]) -> bool {
        any_crowded(cast_slice(tallies).iter().copied())
    }

    /// Turns a tally into two strips whose bytes add up to the counts.
    #[inline(always)]
    fn tally_bytes(self, tally: [Self::Strip; 2]) -> [Self::Strip; 2] {
        tally
    }

    /// The lanes that are set in both blocks.
    #[inline(always)]
    fn meet_lanes(self, mut a: Lanes, b: &Lanes) -> Lanes {
        for (a, b) in cast_slice_mut::<u64, Self::Strip>(&mut a.0).iter_mut().zip(cast_slice(&b.0)) {
            *a = self.meet(*a, *b);
        }
        a
    }

    /// Fills the queue with the set lanes of a block for each item. `block` gives the lanes, and a column for them.
    fn scan<T>(self, items: &[T], queue: &mut Self::Queue, block: impl FnMut(usize, &T) -> (Lanes, u8));

    /// Empties the queue into a list of positions, in any order: each a column times [`LANES`], plus a lane.
    fn positions(self, queue: &mut Self::Queue) -> &[u16];

    /// The entry of a matrix for each position: in its column, and in the row that `rows` gives for its lane. Where
    /// this takes them one by one, it also starts to fetch them.
    #[inline(always)]
    fn entries<'c, T>(
        self,
        matrix: &[T],
        rows: &[u16; LANES],
        positions: &[u16],
        entries: &'c mut EntryList,
    ) -> &'c [u32] {
        let entries = &mut entries[..positions.len()];
        for (entry, &position) in entries.iter_mut().zip(positions) {
            let position = usize::from(position);
            *entry = (usize::from(rows[position % LANES]) * COLUMNS + position / LANES) as u32;
            prefetch_item(matrix, *entry as usize);
        }
        entries
    }
}

#[inline(always)]
pub(super) fn any_crowded(words: impl Iterator<Item = u64>) -> bool {
    words.fold(0, |any, word| any | word) & u64::from_ne_bytes([CROWDED; 8]) != 0
}

/// The most words of 64 lanes in one scan.
pub(super) const WORDS: usize = MAX_SCANNED * LANES / 64;

/// The most set lanes that one scan can find.
pub(super) const QUEUED: usize = MAX_SCANNED * LANES;

/// Room for an entry for each set lane of a scan. Entries are numbered row by row, with [`COLUMNS`] in each.
pub(crate) type EntryList = [u32; QUEUED];

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use bytemuck::{bytes_of, zeroed_box};

    use super::*;
    use crate::hash;
    use crate::simd::{Isa, dispatch};

    /// Blocks from full down to nearly empty.
    fn blocks() -> impl Iterator<Item = Vec<Lanes>> {
        let mut state = 0;
        (0..12).map(move |thinning| {
            let mut word = |_| (0..thinning).fold(!0, |word, _| word & hash::next(&mut state));
            (0..MAX_SCANNED).map(|_| Lanes(from_fn(&mut word))).collect()
        })
    }

    #[test]
    fn bit_columns_transpose_the_bytes() {
        for (isa, block) in Isa::all().flat_map(|isa| blocks().map(move |blocks| (isa, blocks[0]))) {
            let column =
                |bit| (0..).zip(bytes_of(&block)).map(|(i, byte)| u64::from(byte >> bit & 1) << i).sum::<u64>();
            assert_eq!(dispatch!(isa, simd => simd.bit_columns(block)), from_fn(column), "{isa:?}");
        }
    }

    #[test]
    fn each_position_names_its_entry() {
        let (rows, mut entries) = (from_fn(|lane| (lane as u16).wrapping_mul(30_011)), zeroed_box::<EntryList>());
        for (isa, len) in Isa::all().flat_map(|isa| [0, 1, 31, 32, 33, 5000, QUEUED].map(|len| (isa, len))) {
            let positions: Vec<_> = (1..=len).map(|i| (i as u16).wrapping_mul(40_503)).collect();
            let entry = |&at: &u16| u32::from(rows[usize::from(at % 512)]) * 128 + u32::from(at / 512);
            let expected: Vec<_> = positions.iter().map(entry).collect();
            assert_eq!(
                dispatch!(isa, simd => simd.entries::<u16>(&[], &rows, &positions, &mut entries)),
                expected,
                "{isa:?}"
            );
        }
    }

    #[test]
    fn every_set_lane_is_visited_once() {
        fn scanned<S: Bits>(simd: S, blocks: &[Lanes]) -> Vec<u16> {
            let mut queue = zeroed_box::<S::Queue>();
            simd.scan(blocks, &mut queue, |i, &lanes| (lanes, i as u8));
            simd.positions(&mut queue).to_vec()
        }
        for (isa, blocks) in Isa::all().flat_map(|isa| blocks().map(move |blocks| (isa, blocks))) {
            let mut seen = dispatch!(isa, simd => scanned(simd, &blocks));
            seen.sort_unstable();
            let words: &[u64] = cast_slice(&blocks);
            let is_set = |at: &usize| words[at / 64] >> (at % 64) & 1 == 1;
            let mut set: Vec<_> = (0..words.len() * 64).filter(is_set).map(|at| at as u16).collect();
            set.sort_unstable();
            assert_eq!(seen, set, "{isa:?}");
        }
    }

    #[test]
    fn a_tally_takes_a_whole_run_until_it_is_crowded() {
        fn check<S: Bits>(simd: S, blocks: &[Lanes], head_start: usize) {
            let strips = &cast_slice::<_, S::Strip>(blocks)[..2 * (head_start + MAX_TALLIED)];
            let count = |pairs: usize| {
                let pairs = strips.chunks(2).take(pairs);
                pairs.fold(Zeroable::zeroed(), |tally, pair| simd.tally(tally, pair[0], pair[1]))
            };
            if simd.are_crowded(&[Zeroable::zeroed(), count(head_start)]) {
                return assert!(head_start >= 8, "it is crowded too soon");
            }
            let [a, b] = simd.tally_bytes(count(head_start + MAX_TALLIED));
            for byte in 0..size_of::<S::Strip>() {
                let expected: u32 = strips.iter().map(|strip| bytes_of(strip)[byte].count_ones()).sum();
                assert_eq!(u32::from(bytes_of(&a)[byte]) + u32::from(bytes_of(&b)[byte]), expected);
            }
        }
        for (isa, head_start) in Isa::all().flat_map(|isa| (0..=MAX_TALLIED).map(move |pairs| (isa, pairs))) {
            blocks().take(4).for_each(|blocks| dispatch!(isa, simd => check(simd, &blocks, head_start)));
        }
    }
}
