//! The eight symmetries of a free board, as weighted regions. The kernel knows nothing of them.
//!
//! `docs/plan-backtrack.md` defines the regions, and journals depend on every square of them.

use super::region::{Region, bits};

/// Weights are kept in thirds, since three boards of a class may share its weight of 8.
pub(super) const THIRDS: u128 = 3;

/// The weight of a board that stands for its whole class.
const WHOLE_CLASS: u128 = 8 * THIRDS;

/// A region and what each of its solutions counts for: `weight / (1 + t)`, with queens on `t` of the `ties`.
#[derive(Clone, Debug)]
pub(super) struct Sector {
    pub region: Region,
    pub weight: u128,
    /// Rows and columns.
    pub ties: Vec<(usize, usize)>,
    /// The work of a prefix here, beside one that leaves as many squares open in another sector. Fitted to timings.
    pub effort: u64,
}

impl Sector {
    /// A region whose solutions each count once.
    pub(super) fn whole(region: Region) -> Self {
        Self { region, weight: 1, ties: Vec::new(), effort: 1 }
    }

    /// Cuts a part of this sector into settled regions whose solutions all count the same, with their weights.
    pub(super) fn cases(&self, part: Region) -> impl Iterator<Item = (Region, u128)> {
        let ties = self.ties.iter().enumerate();
        let possible = ties.clone().fold(0, |set, (tie, &(row, column))| set | (part.rows()[row] >> column & 1) << tie);
        (0..=possible).filter(move |taken| taken & !possible == 0).filter_map(move |taken: u32| {
            let mut case = part;
            for tie in bits(possible) {
                let (row, column) = self.ties[tie];
                if taken >> tie & 1 == 1 { case.place(row, column) } else { case.close(row, 1 << column) }
            }
            Some((case.settled()?, self.weight / u128::from(1 + taken.count_ones())))
        })
    }
}

/// Sectors whose weighted solutions add up to [`THIRDS`] times the count of a free board of size 2 or more.
pub(super) fn sectors(size: usize) -> Vec<Sector> {
    let corners = (2..size).map(|second| corner(size, second));
    corners.chain((1..size / 2).map(|near| edge(size, near))).collect()
}

/// A queen in the corner leaves only the flip about its diagonal, which swaps row 1's queen with column 1's.
fn corner(size: usize, second: usize) -> Sector {
    let mut region = Region::free(size);
    region.close(0, !1);
    region.close(1, !(1 << second));
    (2..second).for_each(|row| region.close(row, 1 << 1));
    Sector { region, weight: WHOLE_CLASS, ties: Vec::new(), effort: 2 }
}

/// The top queen is `near` squares from its corner, and no queen of the border is nearer to one.
fn edge(size: usize, near: usize) -> Sector {
    let (last, far) = (size - 1, size - 1 - near);
    let mut region = Region::free(size);
    region.close(0, !(1 << near));
    for outer in (0..near).chain(far + 1..size) {
        region.close(outer, 1 | 1 << last);
        region.close(last, 1 << outer);
    }
    // The rows between `near` and `far` must hold the side queens, which is soon seen to fail if they are few.
    let effort = (near + 2).min(2 * (far - near - 1)).max(1) as u64;
    Sector { region, weight: WHOLE_CLASS, ties: vec![(near, last), (far, 0), (last, far)], effort }
}
