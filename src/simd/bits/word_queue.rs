//! The queue of the instruction sets that list set lanes in scalar code.

use bytemuck::{Zeroable, cast_slice_mut};

use super::{LANES, Lanes, MAX_SCANNED, QUEUED, WORDS};

/// The blocks of a scan, and which of their words of 64 lanes are not zero.
#[derive(Zeroable)]
pub(crate) struct WordQueue {
    blocks: [Lanes; MAX_SCANNED],
    columns: [u8; MAX_SCANNED],
    words: [u16; WORDS],
    positions: [u16; QUEUED],
    len: usize,
}

impl WordQueue {
    #[inline(always)]
    pub fn scan<T>(&mut self, items: &[T], mut block: impl FnMut(usize, &T) -> (Lanes, u8)) {
        assert!(items.len() <= MAX_SCANNED);
        let mut len = 0;
        for (i, item) in items.iter().enumerate() {
            let (lanes, column) = block(i, item);
            (self.blocks[i], self.columns[i]) = (lanes, column);
            for (at, word) in (8 * i as u16..).zip(lanes.0) {
                self.words[len % WORDS] = at;
                len += usize::from(word != 0);
            }
        }
        self.len = len;
    }

    /// A loop over each word's bits would end on a mispredicted branch for nearly every word. Instead each word gives
    /// up its lowest bit, and stays for the next round if it has more.
    #[inline(always)]
    pub fn positions(&mut self) -> &[u16] {
        let (bits, mut done): (&mut [u64], _) = (cast_slice_mut(&mut self.blocks), 0);
        while self.len > 0 {
            let (len, mut kept) = (self.len.min(WORDS), 0);
            for (i, position) in self.positions[done..][..len].iter_mut().enumerate() {
                let at = usize::from(self.words[i]) % WORDS;
                let lane = at * 64 % LANES + bits[at].trailing_zeros() as usize;
                *position = (usize::from(self.columns[at / 8]) * LANES + lane) as u16;
                bits[at] &= bits[at].wrapping_sub(1);
                self.words[kept % WORDS] = at as u16;
                kept += usize::from(bits[at] != 0);
            }
            (done, self.len) = (done + len, kept);
        }
        &self.positions[..done]
    }
}
