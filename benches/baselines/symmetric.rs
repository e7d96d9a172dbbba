//! A scalar search with the backtracker's symmetries and cuts, which shows what the frontier alone is worth.

/// Weights are in thirds, since a class with three tied border queens is met three times.
const WHOLE_CLASS: u64 = 8 * 3;

/// Q(size), for a size from 4 to 31.
pub fn count(size: usize) -> u64 {
    let corner: u64 = (2..size).map(|column| WHOLE_CLASS * with_corner_queen(size, column).count()).sum();
    let borders = (1..size / 2).flat_map(|distance| (0..8).map(move |ties| (distance, ties)));
    let border: u64 = borders
        .map(|(distance, ties): (usize, u32)| {
            WHOLE_CLASS / u64::from(1 + ties.count_ones()) * with_border_queen(size, distance, ties).count()
        })
        .sum();
    (corner + border) / 3
}

/// A queen in the corner, and the second row's queen nearer to it than the second column's.
fn with_corner_queen(size: usize, column: usize) -> Masks {
    let mut masks = Masks::new(size);
    masks.force(0, 0);
    masks.force(1, column);
    (2..column).for_each(|row| masks.bar(row, 1));
    masks
}

/// The first row's queen at `distance` from a corner, and no border queen nearer to one. Each bit of `ties` says
/// whether another side's queen is just as near.
fn with_border_queen(size: usize, distance: usize, ties: u32) -> Masks {
    let (mut masks, last) = (Masks::new(size), size - 1);
    masks.force(0, distance);
    for near in (0..distance).flat_map(|offset| [offset, last - offset]) {
        for (row, column) in [(near, 0), (near, last), (last, near)] {
            masks.bar(row, column);
        }
    }
    for (bit, (row, column)) in (0..).zip([(distance, last), (last - distance, 0), (last, last - distance)]) {
        if ties >> bit & 1 == 1 { masks.force(row, column) } else { masks.bar(row, column) }
    }
    masks
}

/// The squares that each row may use.
struct Masks(Vec<u32>);

/// A row's allowed squares, and the columns that have none from this row down.
struct Row {
    allowed: u32,
    overdue: u32,
}

impl Masks {
    fn new(size: usize) -> Self {
        Self(vec![(1 << size) - 1; size])
    }

    fn bar(&mut self, row: usize, column: usize) {
        self.0[row] &= !(1 << column);
    }

    fn force(&mut self, row: usize, column: usize) {
        let queen = 1 << column;
        for (other, mask) in self.0.iter_mut().enumerate() {
            let gap = other.abs_diff(row);
            *mask &= if gap == 0 { queen } else { !(queen | queen << gap | queen >> gap) };
        }
    }

    fn count(&self) -> u64 {
        let all = (1 << self.0.len()) - 1;
        let overdue = |row| self.0[row..].iter().fold(all, |columns, mask| columns & !mask);
        let rows = Vec::from_iter((1..self.0.len()).map(|row| Row { allowed: self.0[row], overdue: overdue(row) }));
        complete(&rows, 0, 0, 0, self.0[0])
    }
}

/// The ways to put a queen on one of the `untried` squares and then fill the rows below.
fn complete(below: &[Row], columns: u32, rising: u32, falling: u32, mut untried: u32) -> u64 {
    let Some((next, rest)) = below.split_first() else { return untried.count_ones().into() };
    let mut ways = 0;
    while untried != 0 {
        let queen = 1 << untried.trailing_zeros();
        untried &= untried - 1;
        let (columns, rising, falling) = (columns | queen, (rising | queen) << 1, (falling | queen) >> 1);
        let open = next.allowed & !(columns | rising | falling);
        if open != 0 && next.overdue & !columns == 0 {
            ways += complete(rest, columns, rising, falling, open);
        }
    }
    ways
}
