//! One way to place the queens.

use std::fmt;

use crate::types::{MAX_SIZE, Square};

/// A full board of queens, none of which attacks another.
///
/// Solutions of one size are ordered by their columns, top row first. One is displayed as rows of `.` and `Q`.
///
/// ```
/// let first = nqueens::solutions(&nqueens::Board::new(4)?).next().unwrap();
/// assert_eq!(first.columns(), [1, 3, 0, 2]);
/// assert_eq!(first.to_string(), ".Q..\n...Q\nQ...\n..Q.");
/// # Ok::<(), nqueens::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Solution {
    size: u8,
    columns: [u8; MAX_SIZE],
}

impl Solution {
    /// A board with every queen in column 0, to be put right by [`Solution::set`].
    pub(crate) fn blank(size: usize) -> Self {
        Self { size: size as u8, columns: [0; MAX_SIZE] }
    }

    pub(crate) fn set(&mut self, row: usize, column: usize) {
        self.columns[row] = column as u8;
    }

    /// The column of each row's queen: top row first, and from 0 at the left.
    pub fn columns(&self) -> &[u8] {
        &self.columns[..usize::from(self.size)]
    }

    /// The square of each row's queen, top row first.
    ///
    /// ```
    /// let first = nqueens::solutions(&nqueens::Board::new(4)?).next().unwrap();
    /// assert!(first.squares().map(|square| square.to_string()).eq(["b4", "d3", "a2", "c1"]));
    /// # Ok::<(), nqueens::Error>(())
    /// ```
    pub fn squares(&self) -> impl ExactSizeIterator<Item = Square> + DoubleEndedIterator + use<> {
        let Self { size, columns } = *self;
        (0..usize::from(size)).map(move |row| Square::new(columns[row].into(), usize::from(size) - 1 - row))
    }

    /// The rows from the top, as strings of `.` and `Q`.
    pub fn rows(&self) -> Vec<String> {
        let row = |&queen: &u8| (0..self.size).map(|column| if column == queen { 'Q' } else { '.' }).collect();
        self.columns().iter().map(row).collect()
    }

    /// Whether no turn or reflection of the board gives a lesser solution.
    pub(crate) fn is_least_of_class(&self) -> bool {
        let mut transposed = *self;
        self.columns().iter().enumerate().for_each(|(row, &column)| transposed.set(column.into(), row));
        let (own, mirrored) = (|| self.columns().iter().copied(), |column: u8| self.size - 1 - column);
        [self, &transposed].into_iter().all(|image| {
            let image = || image.columns().iter().copied();
            own().le(image())
                && own().le(image().rev())
                && own().le(image().map(mirrored))
                && own().le(image().rev().map(mirrored))
        })
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.rows().join("\n"))
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solution").field(&self.columns()).finish()
    }
}
