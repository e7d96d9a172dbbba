//! Y as the dense join takes it: a list of probes, bucket by bucket.

use std::ops::Range;

use super::short_key::{KeyShortener, ShortKey};
use crate::simd::Simd;
use crate::simd::words::MAX_LANES;
use crate::split::cpu::joins::tables::probe;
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
pub(crate) struct Group {
    /// Zero where there is no part.
    pub short_keys: [u32; MAX_LANES],
    pub probes: [Probe; MAX_LANES],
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

    pub fn clear(&mut self) {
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
    pub fn groups(&self, bucket: &Bucket) -> &[Group] {
        &self.groups[bucket.groups.start as usize..bucket.groups.end as usize]
    }
}
