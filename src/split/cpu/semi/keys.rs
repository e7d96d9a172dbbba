//! The numbering of keys, and the parts of a quarter as keys: by label, with equal ones merged.

use crate::problem::Problem;
use crate::split::model::{MAX_ROWS, Quarter, bits, subsets};
use crate::types::MAX_SEMI_SIZE;

/// Numbers the sets of at most `k` out of `d` diagonals, in the order of their masks.
///
/// Those without the last diagonal come first. Those with it follow, in the order of the sets of at most `k - 1` out of
/// `d - 1`. So the order for fewer diagonals is the start of that for more.
pub(super) struct KeyOrder {
    pub diagonals: usize,
    pub most: usize,
    /// For each `k`, the places of the sets of fewer than `k` diagonals among those of at most `k`.
    smaller: Vec<Vec<u32>>,
    /// At `[d][k]`, where those sets are few: each without and with each of its diagonals, one diagonal after the other.
    pairs: Vec<Vec<Vec<[u16; 2]>>>,
}

/// So many rows of a table stay in the first-level cache.
const FEW_SETS: u32 = 512;

/// The number of sets of at most `k` out of `d` diagonals, at `[d][k]`.
pub(super) static SETS: [[u32; MAX_ROWS + 1]; MAX_SEMI_SIZE + 1] = {
    let mut sets = [[1; _]; _];
    let mut i = 0;
    while i < MAX_SEMI_SIZE * MAX_ROWS {
        let (d, k) = (i / MAX_ROWS + 1, i % MAX_ROWS + 1);
        sets[d][k] = sets[d - 1][k] + sets[d - 1][k - 1];
        i += 1;
    }
    sets
};

impl KeyOrder {
    pub fn new(diagonals: usize, most: usize) -> Self {
        let mut smaller = vec![Vec::new()];
        for k in 1..=most {
            let mut places = Vec::with_capacity(Self::longest(diagonals, most, k));
            places.push(0);
            for sets in &SETS[..Self::widest(diagonals, most, k)] {
                let with_last = smaller[k - 1].iter().take(if k > 1 { sets[k - 2] as usize } else { 0 });
                places.extend(with_last.map(|place| sets[k] + place));
            }
            smaller.push(places);
        }
        let pairs = |d: usize| (0..=most).take_while(|&k| SETS[d][k] <= FEW_SETS).map(|k| pairs(d, k)).collect();
        Self { diagonals, most, smaller, pairs: (0..=diagonals).map(pairs).collect() }
    }

    /// The most diagonals that lie below the highest `most - k + 1` of a key.
    fn widest(diagonals: usize, most: usize, k: usize) -> usize {
        diagonals.saturating_sub(most - k + 1)
    }

    fn longest(diagonals: usize, most: usize, k: usize) -> usize {
        SETS[Self::widest(diagonals, most, k)][k - 1] as usize
    }

    /// The memory that an order holds.
    pub fn bytes(diagonals: usize, most: usize) -> usize {
        (1..=most).map(|k| Self::longest(diagonals, most, k) * size_of::<u32>()).sum()
    }

    pub fn len(&self) -> usize {
        SETS[self.diagonals][self.most] as usize
    }

    /// Each set of at most `k` out of `d` diagonals without and with each of its own, unless they are too many to list.
    pub fn pairs(&self, d: usize, k: usize) -> Option<&[[u16; 2]]> {
        self.pairs[d].get(k).map(Vec::as_slice)
    }

    /// The places of the sets of fewer than `k` diagonals among those of at most `k`.
    pub fn smaller(&self, k: usize) -> &[u32] {
        &self.smaller[k]
    }
}

/// The number of a key among those of at most `most` diagonals.
pub(super) fn place(key: u32, most: usize) -> u32 {
    bits(key.into()).zip(most + 1 - key.count_ones() as usize..).map(|(diagonal, k)| SETS[diagonal][k]).sum()
}

fn pairs(d: usize, k: usize) -> Vec<[u16; 2]> {
    let keys = Vec::from_iter((1..=k).flat_map(|size| subsets(d, size)));
    let holding = |diagonal: usize| {
        keys.iter().filter(move |&key| key >> diagonal & 1 == 1).map(move |&key| [key ^ 1 << diagonal, key])
    };
    (0..d).flat_map(holding).map(|pair| pair.map(|key| place(key, k) as u16)).collect()
}

/// The keys of one size, by the sum of their diagonals' numbers. All keys of a bucket have the same sum.
pub(super) struct KeySums {
    most: usize,
    /// The places of the keys with each sum.
    pub places: Vec<Vec<u32>>,
    /// For each place of such a key, its number among those with its sum.
    numbers: Vec<u16>,
}

impl KeySums {
    pub fn new(order: &KeyOrder, size: usize) -> Self {
        let (mut places, mut numbers) = (vec![Vec::new(); order.diagonals * size + 1], vec![0; order.len()]);
        for key in subsets(order.diagonals, size) {
            let (place, equal) = (place(key, order.most), &mut places[bits(key.into()).sum::<usize>()]);
            numbers[place as usize] = u16::try_from(equal.len()).expect("at most 61,108 keys have one sum");
            equal.push(place);
        }
        Self { most: order.most, places, numbers }
    }

    /// The number of a key among those with its sum.
    pub fn number(&self, key: u32) -> u32 {
        self.numbers[place(key, self.most) as usize].into()
    }

    /// A bound on the memory that they hold, for keys of at most `most` diagonals.
    pub fn bytes(diagonals: usize, most: usize) -> usize {
        let smaller = SETS[diagonals][most.saturating_sub(1)] as usize;
        SETS[diagonals][most] as usize * (size_of::<u16>() + 2 * size_of::<u32>()) - smaller * 2 * size_of::<u32>()
    }
}

/// A key, and the number of a bucket's parts that have it.
#[derive(Clone, Copy)]
pub(super) struct Merged {
    /// The key's number. While the list is being made, it is the key itself.
    pub key: u32,
    pub parts: u32,
}

/// A list of parts.
pub(super) struct Buckets {
    quarter: Quarter,
    merged: Vec<Merged>,
    /// Where the bucket on each set of columns starts and ends.
    spans: Vec<[u32; 2]>,
}

impl Buckets {
    /// Adds one row at a time and merges as it goes, so the work goes with the keys and not with the parts.
    pub fn new(problem: &Problem, quarter: Quarter, number: impl Fn(u32) -> u32) -> Self {
        let mut spans = vec![[0, 1]; 1 << quarter.width()];
        let (mut merged, mut longer) = (vec![Merged { key: 0, parts: 1 }], Vec::new());
        for (depth, &row) in quarter.rows.iter().enumerate() {
            let mut next = Vec::new();
            for columns in subsets(quarter.width(), depth + 1) {
                longer.clear();
                for place in bits(columns.into()).filter(|&place| quarter.queen(problem, depth, place).is_some()) {
                    let ([diagonal, _], [start, end]) =
                        (quarter.diagonals(row, place), spans[columns as usize ^ 1 << place]);
                    let free = merged[start as usize..end as usize].iter().filter(|it| it.key >> diagonal & 1 == 0);
                    longer.extend(free.map(|it| Merged { key: it.key | 1 << diagonal, ..*it }));
                }
                longer.sort_unstable_by_key(|it| it.key);
                let start = next.len() as u32;
                let merge = |equal: &[Merged]| Merged { parts: equal.iter().map(|it| it.parts).sum(), ..equal[0] };
                next.extend(longer.chunk_by(|a, b| a.key == b.key).map(merge));
                spans[columns as usize] = [start, next.len() as u32];
            }
            merged = next;
        }
        merged.shrink_to_fit();
        merged.iter_mut().for_each(|it| it.key = number(it.key));
        Self { quarter, merged, spans }
    }

    /// The bucket with this label, which is a half of the even squares' column set.
    #[inline(always)]
    pub fn get(&self, label: u32) -> &[Merged] {
        let [start, end] = self.spans[self.quarter.columns_of(label) as usize];
        &self.merged[start as usize..end as usize]
    }

    /// The sum of the diagonals' numbers in each key of that bucket.
    pub fn key_sum(&self, label: u32) -> usize {
        let leftmost = self.quarter.rows.iter().map(|&row| self.quarter.diagonals(row, 0)[0]);
        leftmost.chain(bits(self.quarter.columns_of(label).into())).sum()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.merged[..]) + size_of_val(&self.spans[..])
    }
}
