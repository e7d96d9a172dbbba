//! The parts of a quarter, by label, with equal keys merged.

use crate::problem::Problem;
use crate::split::model::{Quarter, bits, subsets};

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
