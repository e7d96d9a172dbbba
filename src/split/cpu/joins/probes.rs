//! Y as the dense join takes it: a list of probes, bucket by bucket.

use std::collections::HashMap;
use std::ops::Range;

use super::layers::{KeyShortener, ShortKey};
use super::tables::{NO_PROBE, probe};
use crate::simd::Simd;
use crate::simd::bits::MAX_TALLIED;
use crate::simd::words::{MAX_LANES, WordVector};
use crate::split::cpu::parts::Parts;

/// The dense join's parts have at most eight rows, and so need at most four tables. Stored little-endian.
pub(crate) type Probe = u32;

/// The groups in a piece of Y, whose tallies stay in the second-level cache while all the layers of a stripe go by.
const PIECE: usize = 4096;

/// Marks the short key of a real part, as against padding.
const PRESENT: u32 = 1 << ShortKey::BITS;

/// As many parts of one bucket as the widest vector holds.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Group {
    /// Zero where there is no part.
    short_keys: [u32; MAX_LANES],
    probes: [Probe; MAX_LANES],
}

/// The parts of Y with one label.
pub(crate) struct Bucket {
    pub label: u32,
    groups: Range<u32>,
}

/// A list of Y.
#[derive(Default)]
pub(crate) struct Probes {
    groups: Vec<Group>,
    /// Those with any parts, by size, so that the branch predictor knows when each ends.
    buckets: Vec<Bucket>,
    /// Where each piece of the buckets ends.
    ends: Vec<usize>,
}

impl Probes {
    /// The memory for a bucket of this many parts, in a list that has grown by doubling.
    pub fn bucket_bytes(parts: usize) -> usize {
        2 * parts.div_ceil(MAX_LANES) * size_of::<Group>()
    }

    fn clear(&mut self) {
        self.groups.clear();
        self.buckets.clear();
        self.ends.clear();
    }

    /// Adds a bucket, from a quarter of this width.
    pub fn push<S: Simd>(&mut self, simd: S, label: usize, parts: &Parts, width: usize, shortener: KeyShortener) {
        let start = self.groups.len() as u32;
        simd.vectorize(
            #[inline(always)]
            || {
                for first in (0..parts.len()).step_by(MAX_LANES) {
                    let (mut group, span) = (Group { short_keys: [0; _], probes: [0; _] }, first..first + MAX_LANES);
                    let real = (parts.len() - first) as u32;
                    for (short_key, key) in group.short_keys.iter_mut().zip(parts.keys(span.clone())) {
                        *short_key = u32::from(shortener.short_key(key)) | PRESENT;
                    }
                    for (lane, short_key) in (0..).zip(&mut group.short_keys) {
                        *short_key = if lane < real { *short_key } else { 0 };
                    }
                    for (to, places) in group.probes.iter_mut().zip(parts.places(span)) {
                        *to = (probe(places, width) as Probe).to_le();
                    }
                    self.groups.push(group);
                }
            },
        );
        if parts.len() > 0 {
            self.buckets.push(Bucket { label: label as u32, groups: start..self.groups.len() as u32 });
        }
    }

    /// Ends the list, and cuts it into pieces of about equal size.
    pub fn finish(&mut self) {
        self.buckets.sort_by_key(|bucket| bucket.groups.len());
        let share = self.groups.len().div_ceil(self.groups.len().div_ceil(PIECE).max(1));
        let mut groups = 0;
        for (end, bucket) in (1..).zip(&self.buckets) {
            groups += bucket.groups.len();
            if groups >= share || end == self.buckets.len() {
                self.ends.push(end);
                groups = 0;
            }
        }
    }

    pub fn pieces(&self) -> usize {
        self.ends.len()
    }

    pub fn piece(&self, piece: usize) -> &[Bucket] {
        &self.buckets[piece.checked_sub(1).map_or(0, |last| self.ends[last])..self.ends[piece]]
    }

    #[inline(always)]
    fn groups(&self, bucket: &Bucket) -> &[Group] {
        &self.groups[bucket.groups.start as usize..bucket.groups.end as usize]
    }
}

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

/// A list of Y, and the probes of it that leave some diagonals free: all that a layer sharing those has to meet.
///
/// The layers of a family's row sets choose much the same diagonals, so what is filtered for one serves the others.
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
