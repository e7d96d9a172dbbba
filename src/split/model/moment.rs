//! The moment bound, which rules out lopsided row sets and labels without a join.
//!
//! `q` queens of one colour need `q` diagonals, two apart, in each direction. So the squared distances of their rows
//! and of their columns from the means add up to at least `q (q² - 1) / 3`. Everything here is scaled by `3 q`, to stay
//! in integers: the bound can hold with equality.

use std::ops::Add;

/// The count, the sum and the sum of squares of some rows or columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Moments {
    count: i32,
    sum: i32,
    squares: i32,
}

impl Moments {
    pub fn of(members: impl Iterator<Item = usize>) -> Self {
        members
            .map(|member| member as i32)
            .map(|x| Self { count: 1, sum: x, squares: x * x })
            .fold(Self::default(), Add::add)
    }

    /// Those of the `count` rows of a board that are spread the widest.
    pub fn widest(n: usize, count: usize) -> Self {
        Self::of((0..count / 2).chain(n - count.div_ceil(2)..n))
    }

    /// Of sets that are equal in size, those that spread wider than any other with their sum.
    pub fn frontier(mut all: Vec<Self>) -> Vec<Self> {
        all.sort_unstable_by(|a, b| b.cmp(a));
        all.dedup_by_key(|moments| moments.sum);
        all
    }

    /// How far they are spread.
    pub fn spread(self) -> i32 {
        3 * (self.count * self.squares - self.sum * self.sum)
    }

    /// The spread that columns need to go with these rows.
    pub fn shortfall(self) -> i32 {
        self.count.pow(2) * (self.count.pow(2) - 1) - self.spread()
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { count: self.count + other.count, sum: self.sum + other.sum, squares: self.squares + other.squares }
    }
}
