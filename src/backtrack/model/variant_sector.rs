//! The symmetries of a free board of semi-queens, and of a free torus, as sectors.
//!
//! Each symmetry brings one of a solution's queens onto the *leading row*. A solution is counted if its own queen there
//! is as far left as any of those, and shares its worth with the images that tie. A torus is first shifted to have a
//! queen in the top left corner, so its symmetries are those that keep that square, and its leading row is the second.
//!
//! `docs/plan-backtrack.md` defines the regions, and journals depend on every square of them.

use super::region::Region;
use super::sector::Sector;
use crate::types::Variant;

/// Sectors whose solutions are together worth the divisor times the count of a free board of size 2 or more, and that
/// divisor. It is the least that makes every share of a worth whole.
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
