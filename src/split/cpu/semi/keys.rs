//! The numbering of keys: their order in a table, the diagonals that a table needs, and the keys that a slab holds.

use crate::split::model::{MAX_ROWS, bits, subsets};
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
    /// For each upper half of a key, the place of that half alone, and where in `lower` the steps from there begin.
    upper: Vec<[u32; 2]>,
    lower: Vec<u16>,
}

/// So many rows of a table stay in the first-level cache.
const FEW_SETS: u32 = 256;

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
        let half = diagonals / 2;
        let upper = |key: u32| [place(key << half, most), (most as u32).saturating_sub(key.count_ones()) << half];
        let upper = (0..1 << (diagonals - half)).map(upper).collect();
        let lower = (0..=most).flat_map(|k| (0..1 << half).map(move |key| place(key, k) as u16)).collect();
        Self { diagonals, most, smaller, pairs: (0..=diagonals).map(pairs).collect(), upper, lower }
    }

    /// The most diagonals that lie below the highest `most - k + 1` of a key.
    fn widest(diagonals: usize, most: usize, k: usize) -> usize {
        diagonals.saturating_sub(most - k + 1)
    }

    fn longest(diagonals: usize, most: usize, k: usize) -> usize {
        SETS[Self::widest(diagonals, most, k)][k - 1] as usize
    }

    /// The memory that an order holds in its long lists.
    pub fn bytes(diagonals: usize, most: usize) -> usize {
        (1..=most).map(|k| Self::longest(diagonals, most, k) * size_of::<u32>()).sum()
    }

    /// The most rows of a table. The even colour's X never holds diagonal 0, and the odd colour has one diagonal less.
    pub fn rows(&self) -> usize {
        SETS[self.diagonals.saturating_sub(1)][self.most] as usize
    }

    /// The number of a key.
    #[inline(always)]
    pub fn place(&self, key: u32) -> usize {
        let [upper, lower] = halves(key, self.diagonals);
        let [place, steps] = self.upper[upper];
        place as usize + usize::from(self.lower[steps as usize + lower])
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

#[inline(always)]
fn halves(key: u32, diagonals: usize) -> [usize; 2] {
    [key as usize >> (diagonals / 2), key as usize % (1 << (diagonals / 2))]
}

/// The number of a key among those of at most `most` diagonals, if it is one of them.
fn place(key: u32, most: usize) -> u32 {
    let Some(spare) = most.checked_sub(key.count_ones() as usize) else { return 0 };
    bits(key.into()).zip(spare + 1..).map(|(diagonal, k)| SETS[diagonal][k]).sum()
}

fn pairs(d: usize, k: usize) -> Vec<[u16; 2]> {
    let keys = Vec::from_iter((1..=k).flat_map(|size| subsets(d, size)));
    let holding = |diagonal: usize| {
        keys.iter().filter(move |&key| key >> diagonal & 1 == 1).map(move |&key| [key ^ 1 << diagonal, key])
    };
    (0..d).flat_map(holding).map(|pair| pair.map(|key| place(key, k) as u16)).collect()
}

/// The diagonals on which two lists can clash, numbered from the middle outwards. Each one that is left out makes a table
/// about a third smaller. The outer ones are seldom held together, so coming last they leave whole blocks of it empty.
pub(super) struct SharedDiagonals {
    pub len: usize,
    diagonals: usize,
    /// What each upper half of a key comes to, and each lower.
    keys: [Vec<u32>; 2],
}

impl SharedDiagonals {
    /// Those of `held`, which one list holds, that the other list holds as well, given each of its keys.
    pub fn new(diagonals: usize, held: u32, keys: impl Iterator<Item = u32>) -> Self {
        let own = keys.fold(0, |all, key| all | key);
        let middle = own.trailing_zeros() + own.checked_ilog2().unwrap_or(0);
        let mut shared = Vec::from_iter(bits((own & held).into()));
        shared.sort_by_key(|&diagonal| (2 * diagonal).abs_diff(middle as usize));
        let keys = [diagonals / 2..diagonals, 0..diagonals / 2].map(|half| {
            let mut keys = vec![0];
            for diagonal in half {
                let bit = shared.iter().position(|&it| it == diagonal).map_or(0, |number| 1 << number);
                keys.extend(Vec::from_iter(keys.iter().map(|key| key | bit)));
            }
            keys
        });
        Self { len: shared.len(), diagonals, keys }
    }

    /// The shared diagonals of a key, by their new numbers.
    #[inline(always)]
    pub fn of(&self, key: u32) -> u32 {
        let [upper, lower] = halves(key, self.diagonals);
        self.keys[0][upper] | self.keys[1][lower]
    }
}

/// The keys that some buckets hold, by the sum of their diagonals' numbers. All keys of a bucket have the same sum.
pub(super) struct KeySums<'a> {
    pub order: &'a KeyOrder,
    /// The keys with each sum.
    pub keys: Vec<Vec<u32>>,
    /// All their diagonals.
    pub held: u32,
    /// For each key's place, its number among those with its sum. They count from 1, since 0 stands for no key.
    numbers: Vec<u16>,
}

impl<'a> KeySums<'a> {
    pub fn new(order: &'a KeyOrder) -> Self {
        let KeyOrder { diagonals, most, .. } = *order;
        let (keys, numbers) = (vec![Vec::new(); diagonals * most + 1], vec![0; SETS[diagonals][most] as usize]);
        Self { order, keys, held: 0, numbers }
    }

    /// The number of a key with this sum, which is added if it is new.
    pub fn number(&mut self, key: u32, sum: usize) -> u16 {
        let number = &mut self.numbers[self.order.place(key)];
        if *number == 0 {
            self.keys[sum].push(key);
            self.held |= key;
            *number = u16::try_from(self.keys[sum].len()).expect("at most 61,108 keys have one sum");
        }
        *number
    }

    /// A bound on the memory that they hold, for keys of at most `most` diagonals.
    pub fn bytes(diagonals: usize, most: usize) -> usize {
        let smaller = SETS[diagonals][most.saturating_sub(1)] as usize;
        SETS[diagonals][most] as usize * (size_of::<u16>() + 2 * size_of::<u32>()) - smaller * 2 * size_of::<u32>()
    }
}
