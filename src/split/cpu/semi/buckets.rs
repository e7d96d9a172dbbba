//! The parts of a quarter as keys: by label, with equal ones merged.

use super::keys::KeySums;
use crate::problem::Problem;
use crate::split::model::{Quarter, bits, subsets};

/// The keys of a group.
pub(super) const GROUP: usize = 8;

/// A key, and the number of a bucket's parts that have it.
#[derive(Clone, Copy)]
pub(super) struct Merged {
    pub key: u32,
    pub parts: u32,
}

/// Keys that as many parts each have, so that one product serves them all. They go by their numbers in [`KeySums`].
#[derive(Clone, Copy)]
pub(super) struct Group {
    pub keys: [u16; GROUP],
    pub parts: u32,
}

/// A list of parts.
pub(super) struct Buckets<T> {
    quarter: Quarter,
    items: Vec<T>,
    /// Where the bucket on each set of columns starts and ends.
    spans: Vec<[u32; 2]>,
}

impl Buckets<Merged> {
    /// Those with these labels. It adds one row at a time and merges as it goes, so the work goes with the keys and not
    /// with the parts.
    pub fn new(problem: &Problem, quarter: Quarter, labels: &[u32]) -> Self {
        let mut spans = vec![[0, 1]; 1 << quarter.width()];
        let (mut merged, mut longer) = (vec![Merged { key: 0, parts: 1 }], Vec::new());
        for (depth, &row) in quarter.rows.iter().enumerate() {
            let mut next = Vec::new();
            let sets = if depth + 1 < quarter.rows.len() {
                Vec::from_iter(subsets(quarter.width(), depth + 1))
            } else {
                labels.iter().map(|&label| quarter.columns_of(label)).collect()
            };
            for columns in sets {
                longer.clear();
                for place in bits(columns.into()).filter(|&place| quarter.queen(problem, depth, place).is_some()) {
                    let ([diagonal, _], [start, end]) =
                        (quarter.diagonals(row, place), spans[columns as usize ^ 1 << place]);
                    let free = merged[start as usize..end as usize].iter().filter(|it| it.key >> diagonal & 1 == 0);
                    longer.extend(free.map(|it| Merged { key: it.key | 1 << diagonal, ..*it }));
                }
                longer.sort_by_key(|it| it.key);
                let start = next.len() as u32;
                let merge = |equal: &[Merged]| Merged { parts: equal.iter().map(|it| it.parts).sum(), ..equal[0] };
                next.extend(longer.chunk_by(|a, b| a.key == b.key).map(merge));
                spans[columns as usize] = [start, next.len() as u32];
            }
            merged = next;
        }
        merged.shrink_to_fit();
        Self { quarter, items: merged, spans }
    }

    /// The same in groups, for the same labels.
    pub fn grouped(mut self, labels: &[u32], sums: &mut KeySums) -> Buckets<Group> {
        let mut items = Vec::new();
        for &label in labels {
            let sum = self.key_sum(label);
            let span = &mut self.spans[self.quarter.columns_of(label) as usize];
            let (bucket, start) = (&mut self.items[span[0] as usize..span[1] as usize], items.len());
            bucket.sort_unstable_by_key(|it| it.parts);
            for equal in bucket.chunk_by(|a, b| a.parts == b.parts).flat_map(|equal| equal.chunks(GROUP)) {
                let keys = std::array::from_fn(|i| equal.get(i).map_or(0, |it| sums.number(it.key, sum)));
                items.push(Group { keys, parts: equal[0].parts });
            }
            *span = [start as u32, items.len() as u32];
        }
        items.shrink_to_fit();
        Buckets { quarter: self.quarter, items, spans: self.spans }
    }
}

impl<T> Buckets<T> {
    /// The bucket with one of its labels, which are halves of the even squares' column set.
    #[inline(always)]
    pub fn get(&self, label: u32) -> &[T] {
        let [start, end] = self.spans[self.quarter.columns_of(label) as usize];
        &self.items[start as usize..end as usize]
    }

    /// The sum of the diagonals' numbers in each key of that bucket.
    pub fn key_sum(&self, label: u32) -> usize {
        let leftmost = self.quarter.rows.iter().map(|&row| self.quarter.diagonals(row, 0)[0]);
        leftmost.chain(bits(self.quarter.columns_of(label).into())).sum()
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + size_of_val(&self.spans[..])
    }
}
