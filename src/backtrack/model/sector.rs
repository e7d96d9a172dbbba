//! The symmetries of a free board, as regions whose solutions stand for others. The kernel knows nothing of them.
//!
//! `docs/plan-backtrack.md` defines the regions, and journals depend on every square of them.

use super::region::Region;
use crate::types::Variant;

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

/// Sectors whose solutions are together worth the divisor times the count of a free board of size 2 or more, and that
/// divisor. It is the least that makes every share of a worth whole. This is for semi-queens, and for a torus.
///
/// Each symmetry brings one of a solution's queens onto the *leading row*. A solution is counted if its own queen there
/// is as far left as any of those, and shares its worth with the images that tie. A torus is first shifted to have a
/// queen in the top left corner, so its symmetries are those that keep that square, and its leading row is the second.
pub(crate) fn variant_sectors(mut board: Region) -> (Vec<Sector>, u128) {
    let (size, variant) = (board.size(), board.variant());
    let divisor = match variant {
        Variant::Torus => 3,
        Variant::TorusSemi => 10,
        _ => 1,
    };
    let (leading_row, shifts) = if variant.wraps() { (1, size) } else { (0, 1) };
    if variant.wraps() {
        board.close(0, !1);
    }
    let mut sectors = Vec::new();
    for column in 0..size {
        let images = images(variant, size, leading_row, column);
        let mut region = board;
        region.close(leading_row, !(1 << column));
        if region.is_live() {
            let worth = (shifts * images.len()) as u128 * divisor;
            sectors.push(Sector { region, worth, ties: images[1..].to_vec(), effort: 1 });
        }
        images.into_iter().for_each(|(row, column)| board.close(row, 1 << column));
    }
    (sectors, divisor)
}

/// Where each symmetry takes a square, the identity first.
fn images(variant: Variant, size: usize, row: usize, column: usize) -> Vec<(usize, usize)> {
    let opposite = |line: usize| if variant.wraps() { (size - line) % size } else { size - 1 - line };
    let squares = match variant {
        Variant::Torus => vec![(row, column), (row, opposite(column))],
        // Rows, columns and diagonals are three alike families of lines, so any two can serve as rows and columns.
        Variant::TorusSemi => {
            let diagonal = opposite((row + column) % size);
            vec![(row, column), (column, diagonal), (diagonal, row)]
        }
        _ => vec![(row, column)],
    };
    let transposed = squares.into_iter().flat_map(|(row, column)| [(row, column), (column, row)]);
    transposed.flat_map(|(row, column)| [(row, column), (opposite(row), opposite(column))]).collect()
}
