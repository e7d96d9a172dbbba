//! The published partial sums.

use super::tables;

/// One of the partial sums that ColorSplit published for N = 25 to 28, if it is among the few recorded here.
///
/// ```
/// assert_eq!(nqueens::published::chunk(25, 4063), Some(384));
/// ```
pub fn chunk(size: usize, chunk: usize) -> Option<u128> {
    tables::CHUNKS.iter().find(|&&(n, j, _)| (n, j) == (size, chunk)).map(|&(_, _, sum)| sum)
}
