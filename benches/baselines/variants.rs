//! The textbook search for each variant: recursion over bitboards, with the mirror image where that is a symmetry. On a
//! torus the first queen is fixed, and stands for all N.

/// Semi-queens, for a size from 4 to 31.
pub fn semi(size: usize) -> u64 {
    fn complete(all: u32, columns: u32, diagonals: u32, untried: u32) -> u64 {
        sum_over(untried, |queen| {
            let (columns, diagonals) = (columns | queen, (diagonals | queen) >> 1);
            match all & !(columns | diagonals) {
                0 => u64::from(columns == all),
                open => complete(all, columns, diagonals, open),
            }
        })
    }
    let all = (1 << size) - 1;
    complete(all, 0, 0, all)
}

/// Superqueens, for a size from 4 to 31.
pub fn superqueens(size: usize) -> u64 {
    fn complete(all: u32, columns: u32, rising: u32, falling: u32, above: u32, untried: u32) -> u64 {
        sum_over(untried, |queen| {
            let (columns, rising, falling) = (columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
            match all & !(columns | rising | falling | queen << 2 | queen >> 2 | above << 1 | above >> 1) {
                0 => u64::from(columns == all),
                open => complete(all, columns, rising, falling, queen, open),
            }
        })
    }
    let with_first_queen_in = |squares| complete((1 << size) - 1, 0, 0, 0, 0, squares);
    2 * with_first_queen_in((1 << (size / 2)) - 1) + with_first_queen_in((size as u32 % 2) << (size / 2))
}

/// Queens on a torus, for a size from 4 to 31.
pub fn torus(size: usize) -> u64 {
    fn complete(last: u32, columns: u32, rising: u32, falling: u32, untried: u32) -> u64 {
        let all = (2 << last) - 1;
        sum_over(untried, |queen| {
            let (columns, rising, falling) = (columns | queen, rising | queen, falling | queen);
            let (rising, falling) = ((rising << 1 | rising >> last) & all, (falling >> 1 | falling << last) & all);
            match all & !(columns | rising | falling) {
                0 => u64::from(columns == all),
                open => complete(last, columns, rising, falling, open),
            }
        })
    }
    // The first queen is in column 0, so the mirror takes the second from column c to column N - c.
    let last = size as u32 - 1;
    let with_second_queen_in = |squares| complete(last, 1, 1 << 1, 1 << last, squares);
    let (left_half, middle) = ((1 << size.div_ceil(2)) - 4, (last % 2) << (size / 2));
    size as u64 * (2 * with_second_queen_in(left_half) + with_second_queen_in(middle))
}

/// Semi-queens on a torus, for a size from 4 to 31.
pub fn torus_semi(size: usize) -> u64 {
    fn complete(last: u32, columns: u32, diagonals: u32, untried: u32) -> u64 {
        let all = (2 << last) - 1;
        sum_over(untried, |queen| {
            let (columns, diagonals) = (columns | queen, diagonals | queen);
            let diagonals = (diagonals >> 1 | diagonals << last) & all;
            match all & !(columns | diagonals) {
                0 => u64::from(columns == all),
                open => complete(last, columns, diagonals, open),
            }
        })
    }
    size as u64 * complete(size as u32 - 1, 0, 0, 1)
}

/// Adds up the ways to go on from each of the `untried` squares.
#[inline(always)]
fn sum_over(mut untried: u32, ways_from: impl Fn(u32) -> u64) -> u64 {
    let mut ways = 0;
    while untried != 0 {
        ways += ways_from(1 << untried.trailing_zeros());
        untried &= untried - 1;
    }
    ways
}
