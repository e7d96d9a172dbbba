//! The textbook search: recursion over three bitboards, with the mirror image as its only symmetry.

/// Q(size), for a size from 4 to 31.
pub fn count(size: usize) -> u64 {
    let all = (1u32 << size) - 1;
    let with_first_queen_in = |squares| complete(all, 0, 0, 0, squares);
    let left_half = (1 << (size / 2)) - 1;
    let middle = (size as u32 % 2) << (size / 2);
    2 * with_first_queen_in(left_half) + with_first_queen_in(middle)
}

/// The ways to finish a board whose next queen stands on one of the `untried` squares.
fn complete(all: u32, columns: u32, rising: u32, falling: u32, mut untried: u32) -> u64 {
    let mut ways = 0;
    while untried != 0 {
        let queen = 1 << untried.trailing_zeros();
        untried &= untried - 1;
        let (columns, rising, falling) = (columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
        match all & !(columns | rising | falling) {
            0 => ways += u64::from(columns == all),
            open => ways += complete(all, columns, rising, falling, open),
        }
    }
    ways
}
