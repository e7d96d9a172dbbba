//! A counting problem as a tree of prefixes.

use super::region::{Line, Region, bits};
use super::sector::{Sector, THIRDS, sectors, variant_sectors};
use crate::problem::{Problem, low_bits};
use crate::types::{MAX_SIZE, Variant};

/// The first queens to be placed, in one sector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prefix {
    sector: u8,
    /// The rows that have a queen, as a mask.
    rows: u32,
    columns: [u8; MAX_SIZE],
}

impl Prefix {
    /// Their rows and columns, from the top.
    pub fn queens(&self) -> impl Iterator<Item = (usize, usize)> {
        bits(self.rows).map(|row| (row, self.columns[row].into()))
    }
}

/// A prefix with the squares that it leaves open.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Branch {
    pub prefix: Prefix,
    pub region: Region,
}

impl Branch {
    pub fn depth(&self) -> usize {
        self.prefix.rows.count_ones() as usize
    }

    /// The line for its next queen, unless the board is full.
    pub fn next_line(&self, order: Order) -> Option<Line> {
        match order {
            Order::TopDown => (self.depth() < self.region.size()).then(|| Line::row(&self.region, self.depth())),
            Order::TightestFirst => Line::tightest(&self.region, &self.region.transposed()),
        }
    }

    /// The branch with a queen on this square of its next line.
    pub fn child(mut self, (row, column): (usize, usize)) -> Self {
        self.region.place(row, column);
        self.prefix.columns[row] = column as u8;
        self.prefix.rows |= 1 << row;
        self
    }

    /// Whether it leaves an open square on every line that the order may come to.
    pub fn is_live(&self, order: Order) -> bool {
        self.region.is_live() && (order == Order::TopDown || self.region.reaches_every_column())
    }
}

/// The line on which a prefix gets its next queen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    TopDown,
    TightestFirst,
}

/// The answer is the worth of the sectors' solutions over the divisor.
pub(crate) struct Tree {
    pub board: Region,
    pub sectors: Vec<Sector>,
    pub divisor: u128,
    pub order: Order,
}

impl Tree {
    pub fn new(problem: &Problem) -> Self {
        let region = Region::new(problem);
        if problem.is_ruled_out_by_size() {
            Self { sectors: Vec::new(), ..Self::whole(region) }
        } else if !problem.is_unconstrained() && problem.variant() != Variant::Queens {
            Self::tightest_first(problem)
        } else if !problem.is_unconstrained() || problem.size() < 2 {
            Self::whole(region)
        } else if problem.has_all_symmetries() && !problem.variant().wraps() {
            Self { sectors: sectors(region), divisor: THIRDS, ..Self::whole(region) }
        } else {
            let (sectors, divisor) = variant_sectors(region);
            Self { sectors, divisor, ..Self::whole(region) }
        }
    }

    /// The one tree that a board shares with its turns and reflections.
    pub fn tightest_first(problem: &Problem) -> Self {
        Self { order: Order::TightestFirst, ..Self::whole(Region::new(problem).least_image()) }
    }

    /// One sector, whose solutions each count once.
    pub fn whole(board: Region) -> Self {
        let sector = Sector { region: board, worth: 1, ties: Vec::new(), effort: 1 };
        Self { board, sectors: vec![sector], divisor: 1, order: Order::TopDown }
    }

    pub fn size(&self) -> usize {
        self.board.size()
    }

    /// Whether the board has barred squares.
    pub fn is_constrained(&self) -> bool {
        self.board.rows().iter().any(|&open| open != low_bits(self.size()))
    }

    pub fn sector(&self, prefix: &Prefix) -> &Sector {
        &self.sectors[usize::from(prefix.sector)]
    }

    /// The empty prefix of each sector.
    pub fn roots(&self) -> impl Iterator<Item = Branch> {
        (0..self.sectors.len() as u8).map(|sector| self.root(sector))
    }

    fn root(&self, sector: u8) -> Branch {
        let prefix = Prefix { sector, rows: 0, columns: [0; MAX_SIZE] };
        Branch { prefix, region: self.sector(&prefix).region }
    }

    pub fn branch(&self, prefix: &Prefix) -> Branch {
        prefix.queens().fold(self.root(prefix.sector), Branch::child)
    }

    /// Replaces prefixes of one length by their live children, in the order of their lines' squares, until they fill the
    /// board, or their length and number are `enough`.
    pub fn lengthen(&self, prefixes: &mut Vec<Prefix>, order: Order, enough: impl Fn(usize, usize) -> bool) {
        let live_children = |prefix: &Prefix| {
            let branch = self.branch(prefix);
            let squares = branch.next_line(order).into_iter().flat_map(Line::squares);
            squares.map(move |square| branch.child(square)).filter(|child| child.is_live(order))
        };
        while let Some(depth) = prefixes.first().map(|prefix| prefix.queens().count())
            && depth < self.size()
            && !enough(depth, prefixes.len())
        {
            *prefixes = prefixes.iter().flat_map(live_children).map(|child| child.prefix).collect();
        }
    }
}
