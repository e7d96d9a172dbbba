//! Vectors of single-bit lanes, for the colour split.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};

/// The number of lanes in a block.
pub(crate) const LANES: usize = 512;

/// The most times that [`Bits::tally`] may add to one tally: each time adds at most 8 to a byte.
pub(crate) const MOST_TALLIED: usize = 31;

/// The most blocks in one call of [`Bits::for_each_lane`], so that a lane's position fits 16 bits.
pub(crate) const MOST_SCANNED: usize = 128;

/// One bit for each lane of a block.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Lanes(pub [u64; LANES / 64]);

/// The operations of the joins.
pub(crate) trait Bits: Copy {
    /// The lanes that one register holds. A block is a whole number of strips.
    type Strip: Pod;

    /// The lanes that are set in both strips.
    fn meet(self, a: Self::Strip, b: Self::Strip) -> Self::Strip;

    /// Counts the set lanes of `a` and `b`, byte by byte, onto a tally that started as zero.
    fn tally(self, tally: [Self::Strip; 2], a: Self::Strip, b: Self::Strip) -> [Self::Strip; 2];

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

    /// Queues the words of a block that are not zero, from `tail` on, and returns the new tail. `position` is that of
    /// the block's first lane.
    #[inline(always)]
    fn queue_words(self, block: Lanes, position: usize, queue: &mut Queue, mut tail: usize) -> usize {
        for (i, word) in block.0.into_iter().enumerate() {
            tail = queue.push(tail, word, (position + 64 * i) as u16);
        }
        tail
    }

    /// Calls `visit` with `i * LANES + lane` for every set lane of `block(i)`, for `i` below `blocks`, in any order.
    ///
    /// A loop over each word's bits would end on a mispredicted branch for nearly every word. Instead words wait in a
    /// queue; each gives up its lowest bit, and goes to the back if it has more.
    #[inline(always)]
    fn for_each_lane(
        self,
        blocks: usize,
        queue: &mut Queue,
        block: impl Fn(usize) -> Lanes,
        mut visit: impl FnMut(usize),
    ) {
        assert!(blocks <= MOST_SCANNED);
        let (mut head, mut tail) = (0, 0);
        for i in 0..blocks {
            tail = self.queue_words(block(i), i * LANES, queue, tail);
        }
        while head < tail {
            let (word, position) = (queue.words[head % RING], queue.positions[head % RING]);
            visit(usize::from(position | word.trailing_zeros() as u16));
            tail = queue.push(tail, word & word.wrapping_sub(1), position);
            head += 1;
        }
    }
}

/// Words of 64 lanes wait in a ring with room for twice as many as one scan can find.
const RING: usize = 2 * MOST_SCANNED * LANES / 64;

/// A queue that does not wrap needs room for every lane, and for a vector's worth of overshoot.
const QUEUED: usize = MOST_SCANNED * LANES + 32;

/// Scratch space for [`Bits::for_each_lane`].
#[derive(Clone, Copy, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Queue {
    words: [u64; QUEUED / 4],
    /// The position of each word's first lane.
    positions: [u16; QUEUED],
}

impl Queue {
    /// Adds a word to the ring unless it is zero, without a branch, and returns the new tail.
    #[inline(always)]
    fn push(&mut self, tail: usize, word: u64, position: u16) -> usize {
        self.words[tail % RING] = word;
        self.positions[tail % RING] = position;
        tail + usize::from(word != 0)
    }
}

#[cfg(test)]
mod tests {
    use bytemuck::{bytes_of, zeroed_box};

    use super::*;
    use crate::simd::{Isa, dispatch};

    /// Blocks from full down to nearly empty.
    fn blocks() -> impl Iterator<Item = Vec<Lanes>> {
        let mut state = 1u64;
        let mut random = move || {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            state ^ state >> 29
        };
        (0..12).map(move |thinning| {
            let mut word = |_| (0..thinning).fold(!0, |word, _| word & random());
            (0..MOST_SCANNED).map(|_| Lanes(std::array::from_fn(&mut word))).collect()
        })
    }

    #[test]
    fn every_set_lane_is_visited_once() {
        let mut queue = zeroed_box::<Queue>();
        for (isa, blocks) in Isa::all().flat_map(|isa| blocks().map(move |blocks| (isa, blocks))) {
            let mut seen = Vec::new();
            dispatch!(isa, simd => simd.for_each_lane(blocks.len(), &mut queue, |i| blocks[i], |at| seen.push(at)));
            seen.sort_unstable();
            let words: &[u64] = cast_slice(&blocks);
            let set: Vec<_> = (0..words.len() * 64).filter(|at| words[at / 64] >> (at % 64) & 1 == 1).collect();
            assert_eq!(seen, set, "{isa:?}");
        }
    }

    #[test]
    fn a_full_tally_does_not_wrap() {
        fn check<S: Bits>(simd: S, blocks: &[Lanes]) {
            let strips = &cast_slice::<_, S::Strip>(blocks)[..2 * MOST_TALLIED];
            let tally = strips.chunks(2).fold(Zeroable::zeroed(), |tally, pair| simd.tally(tally, pair[0], pair[1]));
            let [a, b] = simd.tally_bytes(tally);
            for byte in 0..size_of::<S::Strip>() {
                let expected: u32 = strips.iter().map(|strip| bytes_of(strip)[byte].count_ones()).sum();
                assert_eq!(u32::from(bytes_of(&a)[byte]) + u32::from(bytes_of(&b)[byte]), expected);
            }
        }
        for isa in Isa::all() {
            blocks().for_each(|blocks| dispatch!(isa, simd => check(simd, &blocks)));
        }
    }
}
