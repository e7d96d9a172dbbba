//! The probes of Y that leave some diagonals free, which are all that a layer sharing those has to meet.
//!
//! The layers of a family's row sets choose much the same diagonals, so what is filtered for one serves the others.

use std::collections::HashMap;
use std::ops::Range;

use super::probes::{Probe, Probes};
use super::short_key::ShortKey;
use crate::simd::Simd;
use crate::simd::bits::MAX_TALLIED;
use crate::simd::words::MAX_LANES;
use crate::simd::words::WordVector;
use crate::split::cpu::joins::tables::NO_PROBE;

/// Two probes, or the head of a run.
type Pair = [Probe; 2];

/// Runs of one bucket's probes, each as many pairs as a tally can take at once, or fewer.
///
/// A run's head holds its label and its length. They go by length, so that the branch predictor knows when each ends.
#[derive(Clone, Copy)]
pub(crate) struct Runs<'a>(&'a [Pair]);

impl Runs<'_> {
    /// The label of the next run.
    #[inline(always)]
    pub fn upcoming(&self) -> Option<usize> {
        self.0.first().map(|&[label, _]| label as usize)
    }
}

impl<'a> Iterator for Runs<'a> {
    type Item = (usize, &'a [Pair]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let &[label, len] = self.0.split_off_first()?;
        Some((label as usize, self.0.split_off(..len as usize)?))
    }
}

/// A list of Y, and what has been filtered from it.
#[derive(Default)]
pub(crate) struct ProbeFilter {
    y: Probes,
    /// The most pairs that are kept, beside those of the last pass.
    room: usize,
    pairs: Vec<Pair>,
    /// Where the runs lie for a piece of Y and some diagonals.
    kept: HashMap<(usize, ShortKey), Range<usize>>,
    last: (usize, ShortKey),
    /// The survivors of one pass, bucket by bucket.
    probes: Vec<Probe>,
    /// The label and the first pair of each of their runs, by its length.
    starts: [Vec<[u32; 2]>; MAX_TALLIED + 1],
}

impl ProbeFilter {
    /// Forgets everything, and lends the empty list to be filled. What is filtered from it may take this many bytes.
    pub fn restart(&mut self, bytes: usize) -> &mut Probes {
        self.room = bytes / size_of::<Pair>();
        self.pairs.clear();
        self.kept.clear();
        self.y.clear();
        &mut self.y
    }

    pub fn list(&self) -> &Probes {
        &self.y
    }

    /// Those probes of a piece that have none of the diagonals in `shared`.
    pub fn survivors<S: Simd>(&mut self, simd: S, piece: usize, shared: ShortKey) -> Runs<'_> {
        if !self.kept.contains_key(&(piece, shared)) {
            if self.pairs.len() > self.room
                && let Some(last) = self.kept.remove(&self.last)
            {
                self.pairs.truncate(last.start);
            }
            let start = self.pairs.len();
            self.filter(simd, piece, shared);
            self.keep();
            self.last = (piece, shared);
            self.kept.insert(self.last, start..self.pairs.len());
        }
        Runs(&self.pairs[self.kept[&(piece, shared)].clone()])
    }

    fn filter<S: Simd>(&mut self, simd: S, piece: usize, shared: ShortKey) {
        let (y, buckets) = (&self.y, self.y.piece(piece));
        let room = (buckets.iter().map(|bucket| y.groups(bucket).len()).sum::<usize>() + 1) * MAX_LANES;
        self.probes.resize(room.max(self.probes.len()), 0);
        let (to, starts) = (&mut self.probes[..], &mut self.starts);
        simd.vectorize(
            #[inline(always)]
            move || {
                let (shared, mut len) = (simd.splat_word(shared.into()), 0);
                for bucket in buckets {
                    let mut first = len / 2;
                    for group in y.groups(bucket) {
                        for lane in (0..MAX_LANES).step_by(S::WordVector::LANES) {
                            let short_keys = simd.load_words(&group.short_keys[lane..]);
                            let (choice, count) = short_keys.choose(short_keys & shared);
                            simd.load_words(&group.probes[lane..]).pack(choice, &mut to[len..]);
                            len += count;
                        }
                    }
                    to[len] = Probe::from(NO_PROBE).to_le();
                    len += len % 2;
                    while len / 2 - first > MAX_TALLIED {
                        starts[MAX_TALLIED].push([bucket.label, first as u32]);
                        first += MAX_TALLIED;
                    }
                    starts[len / 2 - first].push([bucket.label, first as u32]);
                }
            },
        );
    }

    /// Moves the survivors of a pass to the pairs that are kept.
    fn keep(&mut self) {
        self.starts[0].clear();
        for (len, starts) in self.starts.iter_mut().enumerate() {
            for [label, first] in starts.drain(..) {
                self.pairs.push([label, len as u32]);
                self.pairs.extend_from_slice(&self.probes.as_chunks().0[first as usize..][..len]);
            }
        }
    }
}
