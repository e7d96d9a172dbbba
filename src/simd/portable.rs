//! Plain Rust. Bits and entries are in a shape that compilers turn into 128-bit vector code. Shorts and words have one
//! lane, with which a frontier still beats recursion, since packing needs no branch.

use std::array::from_fn;
use std::num::Wrapping;

use bytemuck::{Zeroable, cast, cast_slice_mut};

use super::bits::{Bits, LANES, Lanes, MAX_SCANNED, QUEUED, WORDS, any_crowded};
use super::shorts::{BITS, Entries, ShortVector, Shorts};
use super::token::Portable;
use super::vector::Lanewise;
use super::words::{WordVector, Words};

type Strip = [u64; 2];

/// The blocks of a scan, and which of their words of 64 lanes are not zero. NEON has this queue too.
#[derive(Zeroable)]
pub(crate) struct WordQueue {
    blocks: [Lanes; MAX_SCANNED],
    columns: [u8; MAX_SCANNED],
    words: [u16; WORDS],
    positions: [u16; QUEUED],
    len: usize,
}

impl Bits for Portable {
    type Strip = Strip;
    type Queue = WordQueue;

    #[inline(always)]
    fn meet(self, a: Strip, b: Strip) -> Strip {
        from_fn(|i| a[i] & b[i])
    }

    /// A carry-save adder halves the popcounts: one strip holds each lane's odd bit, the other counts the carries.
    #[inline(always)]
    fn tally(self, [odd, carries]: [Strip; 2], a: Strip, b: Strip) -> [Strip; 2] {
        let one: Strip = from_fn(|i| a[i] ^ b[i]);
        [from_fn(|i| odd[i] ^ one[i]), from_fn(|i| carries[i] + byte_popcounts(a[i] & b[i] | one[i] & odd[i]))]
    }

    #[inline(always)]
    fn are_crowded(self, tallies: &[[Strip; 2]]) -> bool {
        any_crowded(tallies.iter().flat_map(|&[_, carries]| carries))
    }

    #[inline(always)]
    fn tally_bytes(self, [odd, carries]: [Strip; 2]) -> [Strip; 2] {
        [carries, from_fn(|i| carries[i] + byte_popcounts(odd[i]))]
    }

    #[inline(always)]
    fn scan<T>(self, items: &[T], queue: &mut WordQueue, mut block: impl FnMut(usize, &T) -> (Lanes, u8)) {
        assert!(items.len() <= MAX_SCANNED);
        let mut len = 0;
        for (i, item) in items.iter().enumerate() {
            let (lanes, column) = block(i, item);
            (queue.blocks[i], queue.columns[i]) = (lanes, column);
            for (at, word) in (8 * i as u16..).zip(lanes.0) {
                queue.words[len % WORDS] = at;
                len += usize::from(word != 0);
            }
        }
        queue.len = len;
    }

    /// A loop over each word's bits would end on a mispredicted branch for nearly every word. Instead each word gives
    /// up its lowest bit, and stays for the next round if it has more.
    #[inline(always)]
    fn positions(self, queue: &mut WordQueue) -> &[u16] {
        let (bits, mut done): (&mut [u64], _) = (cast_slice_mut(&mut queue.blocks), 0);
        while queue.len > 0 {
            let (len, mut kept) = (queue.len.min(WORDS), 0);
            for (i, position) in queue.positions[done..][..len].iter_mut().enumerate() {
                let at = usize::from(queue.words[i]) % WORDS;
                let lane = at * 64 % LANES + bits[at].trailing_zeros() as usize;
                *position = (usize::from(queue.columns[at / 8]) * LANES + lane) as u16;
                bits[at] &= bits[at].wrapping_sub(1);
                queue.words[kept % WORDS] = at as u16;
                kept += usize::from(bits[at] != 0);
            }
            (done, queue.len) = (done + len, kept);
        }
        &queue.positions[..done]
    }
}

#[inline(always)]
fn byte_popcounts(word: u64) -> u64 {
    let pairs = word - (word >> 1 & 0x5555_5555_5555_5555);
    let nibbles = (pairs & 0x3333_3333_3333_3333) + (pairs >> 2 & 0x3333_3333_3333_3333);
    (nibbles + (nibbles >> 4)) & 0x0f0f_0f0f_0f0f_0f0f
}

impl Shorts for Portable {
    type ShortVector = Wrapping<u16>;
    type Sums = [u32; 16];

    #[inline(always)]
    fn increment(self, entries: &mut Entries, mask: u16) {
        entries.0 = std::array::from_fn(|i| entries.0[i].saturating_add(u16::from(mask & BITS.0[i] != 0)));
    }

    #[inline(always)]
    fn add_selected(self, sums: [u32; 16], entries: [&Entries; 2], masks: &[u16; 2]) -> [u32; 16] {
        let selected = |which: usize, i: usize| entries[which].0[i] * u16::from(masks[which] & BITS.0[i] != 0);
        // Two entries of 15 bits fit in a short.
        std::array::from_fn(|i| sums[i] + u32::from(selected(0, i) + selected(1, i)))
    }
}

impl ShortVector for Wrapping<u16> {
    type Choice = ();

    #[inline(always)]
    fn shifted_right(self, bits: u16) -> Self {
        Self((u32::from(self.0) >> bits) as u16)
    }

    #[inline(always)]
    fn look_up(self, entries: &Entries) -> Self {
        Self(entries.0[usize::from(self.0 % 16)])
    }

    #[inline(always)]
    fn sparser_first(self, other: Self) -> [Self; 2] {
        std::hint::select_unpredictable(self.0.count_ones() > other.0.count_ones(), [other, self], [self, other])
    }

    #[inline(always)]
    fn choose(self) -> ((), usize) {
        ((), usize::from(self.0 != 0))
    }

    #[inline(always)]
    fn pack(self, (): (), to: &mut [u16]) {
        self.store(to);
    }
}

/// Implements [`Lanewise`] for a number, whose difference wraps by this function.
macro_rules! one_lane {
    ($vector:ty, $lane:ty, $minus:path) => {
        impl Lanewise for $vector {
            type Lane = $lane;
            type Token = Portable;

            #[inline(always)]
            fn splat(_: Portable, lane: $lane) -> Self {
                cast(lane)
            }

            #[inline(always)]
            fn load(_: Portable, lanes: &[$lane]) -> Self {
                cast(lanes[0])
            }

            #[inline(always)]
            fn store(self, to: &mut [$lane]) {
                to[0] = cast(self);
            }

            #[inline(always)]
            fn without(self, other: Self) -> Self {
                self & !other
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                $minus(self, other)
            }

            #[inline(always)]
            fn least(self, other: Self) -> Self {
                self.min(other)
            }
        }
    };
}

one_lane!(u32, u32, u32::wrapping_sub);
one_lane!(Wrapping<u16>, u16, std::ops::Sub::sub);

impl Words for Portable {
    type WordVector = u32;
}

impl WordVector for u32 {
    type Choice = ();

    #[inline(always)]
    fn bit_position(self) -> Self {
        self.trailing_zeros()
    }

    #[inline(always)]
    fn choose(self, veto: Self) -> ((), usize) {
        ((), usize::from((self != 0) & (veto == 0)))
    }

    #[inline(always)]
    fn pack(self, (): (), to: &mut [u32]) {
        self.store(to);
    }
}
