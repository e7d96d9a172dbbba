//! A counting problem as a tree of prefixes.

use super::region::{Region, bits};
use super::sector::{Sector, THIRDS, sectors};
use crate::problem::{Problem, Turn, low_bits};
use crate::terms::MAX_SIZE;

/// The queens of the first rows, in one sector.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Prefix {
    sector: u8,
    len: u8,
    columns: [u8; MAX_SIZE],
}

impl Prefix {
    pub fn columns(&self) -> &[u8] {
        &self.columns[..usize::from(self.len)]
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
        usize::from(self.prefix.len)
    }

    /// The open columns of the next row; none if the board is full.
    pub fn choices(&self) -> u32 {
        self.region.rows().get(self.depth()).copied().unwrap_or(0)
    }
}

/// The answer is the worth of the sectors' solutions over the divisor.
pub(crate) struct Tree {
    pub board: Region,
    pub sectors: Vec<Sector>,
    pub divisor: u128,
    /// If set, only the solutions that this leaves unchanged count.
    pub turn: Option<Turn>,
}

impl Tree {
    pub fn new(problem: &Problem) -> Self {
        let region = Region::new(problem);
        if let Some(turn) = problem.turn() {
            Self::symmetric(problem.size(), turn)
        } else if problem.has_all_symmetries() && problem.size() >= 2 {
            Self { board: region, sectors: sectors(problem.size()), divisor: THIRDS, turn: None }
        } else {
            Self { board: region, sectors: vec![Sector::whole(region)], divisor: 1, turn: None }
        }
    }

    /// The solutions of a free board that a turn leaves unchanged.
    fn symmetric(size: usize, turn: Turn) -> Self {
        let mut sector = Sector::whole(Region::free(size));
        if size >= 2 {
            // Their mirror images are symmetric too, and a middle column belongs to the queen in the centre.
            sector.region.close(0, !low_bits(size / 2));
            sector.worth = 2;
        }
        Self { board: Region::free(size), sectors: vec![sector], divisor: 1, turn: Some(turn) }
    }

    pub fn size(&self) -> usize {
        self.board.size()
    }

    pub fn sector(&self, prefix: &Prefix) -> &Sector {
        &self.sectors[usize::from(prefix.sector)]
    }

    /// The empty prefix of each sector.
    pub fn roots(&self) -> impl Iterator<Item = Branch> {
        (0..self.sectors.len() as u8).map(|sector| self.root(sector))
    }

    fn root(&self, sector: u8) -> Branch {
        let prefix = Prefix { sector, len: 0, columns: [0; MAX_SIZE] };
        Branch { prefix, region: self.sector(&prefix).region }
    }

    pub fn branch(&self, prefix: &Prefix) -> Branch {
        prefix.columns().iter().fold(self.root(prefix.sector), |branch, &column| self.child(branch, column.into()))
    }

    /// The branch with a queen in this column of the next row.
    pub fn child(&self, mut branch: Branch, column: usize) -> Branch {
        let row = branch.depth();
        branch.region.place_orbit(self.turn, row, column);
        branch.prefix.columns[row] = column as u8;
        branch.prefix.len += 1;
        branch
    }

    /// The children that leave every row an open square, from left to right.
    pub fn live_children(&self, branch: Branch) -> impl Iterator<Item = Branch> {
        bits(branch.choices()).map(move |column| self.child(branch, column)).filter(|child| child.region.is_live())
    }
}
