//! The eight symmetries of a free board, as regions whose solutions stand for others. The kernel knows nothing of them.
//!
//! `docs/plan-backtrack.md` defines the regions, and journals depend on every square of them.

use super::region::Region;

/// Worth is kept in thirds, since three boards of a class may share its worth of 8.
pub(crate) const THIRDS: u128 = 3;

/// The worth of a board that stands for its whole class.
const WHOLE_CLASS: u128 = 8 * THIRDS;

/// A region and what each of its solutions is worth: `worth / (1 + t)`, with queens on `t` of the `ties`.
#[derive(Clone, Debug)]
pub(crate) struct Sector {
    pub region: Region,
    pub worth: u128,
    /// Rows and columns. A square that is here twice counts twice.
    pub ties: Vec<(usize, usize)>,
    /// The work of a prefix here, beside one that leaves as many squares open in another sector. Fitted to timings.
    pub effort: u64,
}

impl Sector {
    /// A region whose solutions each count once.
    pub fn whole(region: Region) -> Self {
        Self { region, worth: 1, ties: Vec::new(), effort: 1 }
    }
}

/// Sectors whose solutions are together worth [`THIRDS`] times the count of a free board of size 2 or more.
pub(crate) fn sectors(board: Region) -> Vec<Sector> {
    let corners = (2..board.size()).map(|second| corner(board, second));
    corners.chain((1..board.size() / 2).map(|near| edge(board, near))).collect()
}

/// A queen in the corner leaves only the flip about its diagonal, which swaps row 1's queen with column 1's.
fn corner(mut region: Region, second: usize) -> Sector {
    region.close(0, !1);
    region.close(1, !(1 << second));
    (2..second).for_each(|row| region.close(row, 1 << 1));
    Sector { region, worth: WHOLE_CLASS, ties: Vec::new(), effort: 2 }
}

/// The top queen is `near` squares from its corner, and no queen of the border is nearer to one.
fn edge(mut region: Region, near: usize) -> Sector {
    let size = region.size();
    let (last, far) = (size - 1, size - 1 - near);
    region.close(0, !(1 << near));
    for outer in (0..near).chain(far + 1..size) {
        region.close(outer, 1 | 1 << last);
        region.close(last, 1 << outer);
    }
    // The rows between `near` and `far` must hold the side queens, which is soon seen to fail if they are few.
    let effort = (near + 2).min(2 * (far - near - 1)).max(1) as u64;
    Sector { region, worth: WHOLE_CLASS, ties: vec![(near, last), (far, 0), (last, far)], effort }
}
