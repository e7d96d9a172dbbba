//! The value of one row set by plain depth-first search, written from its definition.
//!
//! This is the check on the fast evaluators, so it shares no code with them: sets are whole masks here, and queens go on the
//! board one at a time.

use crate::cancel::Cancel;
use crate::error::Result;
use crate::problem::Problem;

const EVEN: u32 = 0x5555_5555;

/// On a free board, the weighted value of the row set; on any other, the number of solutions that have it. Only
/// the column sets count whose odd columns, as a mask, are `wanted`.
pub(crate) fn value(problem: &Problem, rows: u32, wanted: &dyn Fn(u32) -> bool, cancel: &Cancel) -> Result<u128> {
    let sets = Sets { n: problem.size() as u32 };
    let weight = |columns| match (problem.is_unconstrained(), problem.has_all_symmetries()) {
        (false, _) => 1,
        (true, true) => sets.weight(rows, columns),
        (true, false) => sets.semi_weight(rows, columns),
    };
    let odd_sets = Vec::from_iter(sets.like(rows, !EVEN).into_iter().filter(|&set| wanted(set)));
    let mut total = 0;
    for even_columns in sets.like(rows, EVEN) {
        cancel.check()?;
        let wanted: Vec<u32> = odd_sets.iter().map(|odd| even_columns | odd).filter(|&set| weight(set) > 0).collect();
        if wanted.is_empty() {
            continue;
        }
        let search = |rows, colour, columns| PlainColourSearch::run(problem, rows, colour, columns, cancel);
        let even = search(rows, 0, wanted.iter().fold(0, |any, set| any | set))?;
        let odd = search(sets.complement(rows), 1, wanted.iter().fold(0, |any, &set| any | sets.complement(set)))?;
        for columns in wanted {
            let pairs = u128::from(even.found(columns)) * u128::from(odd.found(sets.complement(columns)));
            total += weight(columns) * pairs;
        }
    }
    Ok(total * if problem.has_all_symmetries() { sets.orbit(rows) } else { 1 })
}

/// Sets of rows or of columns on one board.
struct Sets {
    n: u32,
}

impl Sets {
    fn complement(&self, set: u32) -> u32 {
        set ^ ((1u64 << self.n) - 1) as u32
    }

    fn reverse(&self, set: u32) -> u32 {
        set.reverse_bits().checked_shr(32 - self.n).unwrap_or(0)
    }

    /// The subsets of `within` that have as many members there as `model`.
    fn like(&self, model: u32, within: u32) -> Vec<u32> {
        let within = within & self.complement(0);
        let all = std::iter::successors(Some(within), |set: &u32| Some(set.checked_sub(1)? & within));
        all.filter(|set| set.count_ones() == (model & within).count_ones()).collect()
    }

    fn orbit(&self, set: u32) -> u128 {
        let mut images = vec![set, self.reverse(set)];
        if self.n.is_multiple_of(2) {
            images.extend([self.complement(set), self.complement(self.reverse(set))]);
        }
        images.sort_unstable();
        images.dedup();
        images.len() as u128
    }

    fn rank(&self, set: u32) -> (u32, u32) {
        let odd = !EVEN & self.complement(0);
        if self.n % 2 == 1 {
            return (set & odd, set & EVEN).min((self.reverse(set) & odd, self.reverse(set) & EVEN));
        }
        let [u, v] = [set & odd, self.reverse(set & EVEN)].map(|half| half.min(half ^ odd));
        (u.min(v), u.max(v))
    }

    fn weight(&self, rows: u32, columns: u32) -> u128 {
        let (own, other) = (self.rank(rows), self.rank(columns));
        u128::from(other >= own) + u128::from(other > own)
    }

    fn semi_weight(&self, rows: u32, columns: u32) -> u128 {
        let ranks = [rows, self.reverse(rows), columns, self.reverse(columns)].map(|set| set & !EVEN);
        let ties = ranks.iter().filter(|&&rank| rank == ranks[0]).count() as u128;
        if ranks.iter().all(|&rank| rank >= ranks[0]) { 12 / ties } else { 0 }
    }
}

/// Counts the placements of one colour on given rows. The even columns are fixed, so the odd ones tell them apart.
struct PlainColourSearch<'a> {
    /// Each row, with the squares that it may use.
    rows: Vec<(usize, u32)>,
    /// All ones if the piece has the falling diagonals too.
    falling: u32,
    counts: Vec<u64>,
    cancel: &'a Cancel,
}

impl<'a> PlainColourSearch<'a> {
    fn run(problem: &Problem, rows: u32, colour: usize, columns: u32, cancel: &'a Cancel) -> Result<Self> {
        let n = problem.size();
        let squares = |row: usize| problem.allowed()[row] & columns & EVEN << ((row + colour) % 2);
        let mut rows: Vec<_> = (0..n).filter(|row| rows >> row & 1 == 1).map(|row| (row, squares(row))).collect();
        // The rows with the least choice go first, and of those the central ones, which attack the most.
        rows.sort_by_key(|&(row, squares)| (squares.count_ones(), (2 * row + 1).abs_diff(n)));
        let falling = if problem.variant().is_mirror_symmetric() { !0 } else { 0 };
        let mut search = Self { rows, falling, counts: vec![0; 1 << (n / 2)], cancel };
        search.place(0, 0, 0, 0)?;
        Ok(search)
    }

    fn place(&mut self, depth: usize, columns: u32, rising: u64, falling: u64) -> Result<()> {
        let Some(&(row, squares)) = self.rows.get(depth) else {
            self.counts[odd_columns(columns)] += 1;
            return Ok(());
        };
        self.cancel.check()?;
        let mut free = squares & !(columns | (rising >> row) as u32 | (falling >> (31 - row)) as u32 & self.falling);
        while free != 0 {
            let queen = free & free.wrapping_neg();
            free ^= queen;
            let square = u64::from(queen);
            self.place(depth + 1, columns | queen, rising | square << row, falling | square << (31 - row))?;
        }
        Ok(())
    }

    fn found(&self, columns: u32) -> u64 {
        self.counts[odd_columns(columns)]
    }
}

/// A number below `2^(n/2)` that differs for every set of odd columns.
fn odd_columns(columns: u32) -> usize {
    let mut packed = columns >> 1 & EVEN;
    for (shift, kept) in [(1, 0x3333_3333), (2, 0x0f0f_0f0f), (4, 0x00ff_00ff), (8, 0x0000_ffff)] {
        packed = (packed | packed >> shift) & kept;
    }
    packed as usize
}
